// The options of `ite compare`, which the command line and a test's comment give in the same words.
#include <string.h>

#include "tools/compare/compare.h"

const Option compare_option_table[] = {
    {.name = "function", .value = "NAME", .help = "only this function"},
    {.name = "icfg", .help = "the graph is the interprocedural one"},
    {.name = "blocks",
     .value = "maximal|minimal|any",
     .help = "where blocks must end; `any` takes every valid partition"},
    {.name = "conditions", .value = "split|whole", .help = "whether `a && b` is two tests or one"},
    {.name = "lines", .help = "each node must list its source lines or its code"},
    {0},
};

const char *compare_options_set(Arena *arena, CompareOptions *options, const char *name,
                                const char *value)
{
    if (strcmp(name, "function") == 0)
        options->function = value;
    options->icfg |= strcmp(name, "icfg") == 0;
    options->lines |= strcmp(name, "lines") == 0;
    if (strcmp(name, "conditions") == 0) {
        options->whole_conditions = strcmp(value, "whole") == 0;
        if (!options->whole_conditions && strcmp(value, "split") != 0)
            return arena_format(arena, "`--conditions` is `split` or `whole`, not `%s`", value);
    }
    if (strcmp(name, "blocks") != 0)
        return NULL;
    static const char *const blocks[] = {"maximal", "minimal", "any"};
    for (options->blocks = 0; options->blocks < COUNT_OF(blocks); options->blocks++) {
        if (strcmp(value, blocks[options->blocks]) == 0)
            return NULL;
    }
    return arena_format(arena, "`--blocks` is `maximal`, `minimal` or `any`, not `%s`", value);
}

const char *compare_options_parse(Arena *arena, Names words, CompareOptions *options)
{
    Options known = list_options(arena, compare_option_table);
    const char *problem = NULL;
    for (uint32_t next = 0; next < words.count && !problem;) {
        ScannedOption scanned = scan_option(arena, known, words, &next);
        if (!scanned.option)
            problem = describe_unknown(arena, known, scanned.written, "`ite compare`");
        else if (scanned.is_malformed)
            problem = describe_malformed(arena, scanned);
        else
            problem = compare_options_set(arena, options, scanned.option->name, scanned.value);
    }
    return problem;
}
