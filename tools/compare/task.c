// Help for those who set a drawing as a task: a blank sheet, and a check of the task itself.
#include "tools/compare/match/match.h"

// The check compares a whole function for each test that it tries.
enum { MOST_TESTS_TRIED = 32 };

void compare_write_sheet(FILE *out, const CompareOptions *options)
{
    static const char *const blocks[] = {"a maximal basic block", "one operation or statement",
                                         "a basic block"};
    fprintf(out, "// Draw the %scontrol-flow graph", options->icfg ? "interprocedural " : "");
    if (options->function)
        fprintf(out, " of `%s`", options->function);
    fprintf(out, " between the braces.\n// Each node is %s. It %s list its lines or its code:\n",
            blocks[options->blocks], options->lines ? "must" : "may");
    fputs("//     a [label=\"lines 3-5\"];    b [label=\"x := x + 1\\nif x < n\"];\n"
          "// An edge, and the edges of a test. T means that the condition holds as written:\n"
          "//     a -> b;    b -> c [label=T];    b -> d [label=F];\n"
          "// The edges of a switch:\n"
          "//     s -> c [label=\"case 1\"];    s -> d [label=default];\n",
          out);
    if (options->icfg)
        fputs("// Between functions:\n//     c -> f [label=call];    f -> d [label=return];\n",
              out);
    fprintf(out, "// `a && b` and `a || b` are %s. Entry and exit nodes are optional.\n",
            options->whole_conditions ? "one test each" : "two tests each");
    fputs("digraph {\n    node [shape=box];\n\n}\n", out);
}

// Draws the function with bare nodes, and with `true` and `false` exchanged in one block.
static bool passes_swapped(Arena *arena, const Model *model, const Function *function,
                           uint32_t swapped)
{
    Drawing drawing = {.arena = arena, .model = model};
    for (uint32_t b = 0; b < function->blocks.count; b++)
        drawing_add_node(&drawing, (Node){.name = "", .function = NO_INDEX, .is_ours = true});
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; i < block->edges.count; i++) {
            const Edge *edge = &block->edges.items[i];
            unsigned ways = (WAY(edge->kind) & WAYS_OF_IF) ^ (b == swapped ? WAYS_OF_IF : 0);
            drawing_add_arrow(&drawing, (Arrow){b, edge->to, .label = ways ? "" : NULL,
                                                .ways = ways, .guard = NO_INDEX});
        }
    }
    return match_exactly(drawing_interpret(&drawing, READING_STRICT),
                         placement_new(arena, model)) == MATCH_FOUND;
}

const char *compare_task_warning(Arena *arena, Reference reference, const CompareOptions *options)
{
    const Cfg *cfg = reference.cfg;
    uint32_t tried = 0;
    for (uint32_t f = 0; !options->lines && f < cfg->functions.count; f++) {
        const Function *function = cfg->functions.items[f];
        if (options->function && cfg_find_function(cfg, options->function) != f)
            continue;
        const Model *model = NULL;
        for (uint32_t b = 0; b < function->blocks.count && tried < MOST_TESTS_TRIED; b++) {
            const Block *block = &function->blocks.items[b];
            if (block->edges.count != 2 || !(WAY(block->edges.items[0].kind) & WAYS_OF_IF) ||
                block->edges.items[0].to == block->edges.items[1].to || !block->is_reachable)
                continue;
            tried++;
            if (!model)
                model = model_build(arena, reference, &(CompareOptions){0}, FORM_DRAWN, f);
            if (passes_swapped(arena, model, function, b))
                return arena_format(arena,
                                    "the two arms of the test at line %u have the same shape, so a "
                                    "drawing that swaps them passes unless its nodes list their "
                                    "code; add `--lines`",
                                    block_last_operation(block)->range.start.line);
        }
    }
    return NULL;
}
