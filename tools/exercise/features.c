#include "tools/exercise/features.h"

#include <string.h>

#include "base/suggest.h"

static const struct {
    const char *name, *text;
} known[] = {
#define X(kind, name, text) {name, text},
    EXERCISE_FEATURES(X)
#undef X
};

static Features feature_named(const char *name)
{
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        bool is_operator = 1U << i == WITH_AND || 1U << i == WITH_OR;
        if (strcmp(name, known[i].name) == 0 || (is_operator && strcmp(name, known[i].text) == 0))
            return 1U << i;
    }
    return 0;
}

static const char *describe_unknown(Arena *arena, const char *name)
{
    Suggestion suggestion = {.typed = name};
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        suggestion_offer(&suggestion, known[i].name);
    if (suggestion.best)
        return arena_format(arena, "there is no feature `%s`; did you mean `%s`?", name,
                            suggestion.best);
    return arena_format(arena, "there is no feature `%s`; the features are %s", name,
                        features_list(arena, ~0U));
}

const char *features_read(Arena *arena, const char *list, Features *features)
{
    if (!list[strspn(list, ", ")])
        return "--with takes features, such as `while,break`";
    while (*(list += strspn(list, ", "))) {
        const char *name = arena_copy(arena, list, strcspn(list, ", "));
        if (!feature_named(name))
            return describe_unknown(arena, name);
        *features |= feature_named(name);
        list += strlen(name);
    }
    return NULL;
}

const char *features_list(Arena *arena, Features features)
{
    Buffer list = {0};
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        if (features >> i & 1)
            buffer_format(&list, "%s%s", list.length ? ", " : "", known[i].name);
    return buffer_finish(&list, arena).bytes;
}

static unsigned occurrences(const char *code, const char *text)
{
    unsigned count = 0;
    for (; (code = strstr(code, text)); code++)
        count++;
    return count;
}

Features features_of_phrase(const char *code)
{
    Features features = 0;
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        if (known[i].text && strstr(code, known[i].text))
            features |= 1U << i;
    // The `while` that ends a `do` is no loop of its own.
    if (occurrences(code, "while ") == occurrences(code, "do {"))
        features &= ~(Features)WITH_WHILE;
    return features;
}
