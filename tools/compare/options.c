// The options of `ite compare`, as a test's comment gives them.
#include <string.h>

#include "base/suggest.h"
#include "tools/compare/compare.h"

static const char *set_value(Arena *arena, const char *name, const char *value,
                             CompareOptions *options)
{
    static const char *const blocks[] = {"maximal", "minimal", "any"};
    if (strcmp(name, "--function") == 0) {
        options->function = value;
        return NULL;
    }
    if (strcmp(name, "--conditions") == 0) {
        options->whole_conditions = strcmp(value, "whole") == 0;
        if (options->whole_conditions || strcmp(value, "split") == 0)
            return NULL;
        return arena_format(arena, "`--conditions` is `split` or `whole`, not `%s`", value);
    }
    for (ComparedBlocks i = 0; i < COUNT_OF(blocks); i++) {
        options->blocks = i;
        if (strcmp(value, blocks[i]) == 0)
            return NULL;
    }
    return arena_format(arena, "`--blocks` is `maximal`, `minimal` or `any`, not `%s`", value);
}

// Gives NULL for an option that there is.
static const char *check_name(Arena *arena, const char *name)
{
    static const char *const names[] = {"--function", "--icfg", "--blocks", "--conditions",
                                        "--lines"};
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0)
            return NULL;
        suggestion_offer(&suggestion, names[i]);
    }
    if (suggestion.best)
        return arena_format(arena, "there is no option `%s`; did you mean `%s`?", name,
                            suggestion.best);
    return arena_format(arena, "`%s` is no option of `ite compare`", name);
}

const char *compare_options_parse(Arena *arena, Names words, CompareOptions *options)
{
    const char *problem = NULL;
    for (uint32_t i = 0; i < words.count && !problem; i++) {
        const char *word = words.items[i], *equals = strchr(word, '=');
        const char *name = arena_copy(arena, word, strcspn(word, "="));
        bool is_icfg = strcmp(name, "--icfg") == 0, is_lines = strcmp(name, "--lines") == 0;
        options->icfg |= is_icfg;
        options->lines |= is_lines;
        problem = check_name(arena, name);
        if (problem)
            break;
        if (is_icfg || is_lines)
            problem = equals ? arena_format(arena, "`%s` takes no value", name) : NULL;
        else if (equals || i + 1 < words.count)
            problem = set_value(arena, name, equals ? equals + 1 : words.items[++i], options);
        else
            problem = arena_format(arena, "`%s` needs a value", name);
    }
    return problem;
}
