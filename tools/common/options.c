// An option is known only by its whole name. What its value means is up to the caller.
#include "tools/common/options.h"

#include <string.h>

#include "base/suggest.h"

Options list_options(Arena *arena, const Option *array)
{
    Options options = {0};
    for (const Option *option = array; option->name; option++)
        VECTOR_PUSH(arena, &options, option);
    return options;
}

const Option *find_option(Options options, const char *name)
{
    for (uint32_t i = 0; i < options.count; i++)
        if (strcmp(options.items[i]->name, name) == 0)
            return options.items[i];
    return NULL;
}

ScannedOption scan_option(Arena *arena, Options known, Names words, uint32_t *next)
{
    const char *word = words.items[(*next)++];
    size_t length = strcspn(word, "=");
    ScannedOption scanned = {.written = arena_copy(arena, word, length),
                             .value = word[length] ? word + length + 1 : NULL};
    if (text_starts_with(text_of(word), "--"))
        scanned.option = find_option(known, scanned.written + 2);
    if (!scanned.option)
        return scanned;

    bool takes_value = scanned.option->value != NULL;
    if (takes_value && !scanned.value && *next < words.count)
        scanned.value = words.items[(*next)++];
    scanned.is_malformed = takes_value != (scanned.value != NULL);
    return scanned;
}

const char *describe_malformed(Arena *arena, ScannedOption scanned)
{
    return arena_format(arena, "`%s` %s", scanned.written,
                        scanned.option->value ? "needs a value" : "takes no value");
}

const char *describe_unknown(Arena *arena, Options known, const char *written, const char *owner)
{
    Suggestion suggestion = {.typed = written};
    for (uint32_t i = 0; i < known.count; i++)
        suggestion_offer(&suggestion, arena_format(arena, "--%s", known.items[i]->name));
    if (suggestion.best)
        return arena_format(arena, "unknown option `%s`; did you mean `%s`?", written,
                            suggestion.best);
    return arena_format(arena, "`%s` is no option of %s", written, owner);
}
