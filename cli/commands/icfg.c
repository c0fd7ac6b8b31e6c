// `ite icfg`: the functions' graphs joined by their calls.
#include "cli/graph/graph.h"

static View *make_view(Invocation *invocation, const Cfg *cfg, uint32_t function)
{
    Arena *arena = invocation->arena;
    if (option_given(invocation, "calls"))
        return view_of_calls(arena, cfg, find_targets(arena, cfg), function);
    return view_of_icfg(arena, icfg_build(arena, cfg), function,
                        !option_given(invocation, "no-summary"));
}

static Status run(Invocation *invocation)
{
    if (option_given(invocation, "calls") && option_is(invocation, "blocks", "minimal"))
        return usage_error(invocation, "`--calls` shows functions, so it has no minimal blocks");
    return show_graph(invocation, make_view);
}

const Command icfg_command = {
    .name = "icfg",
    .rank = 60,
    .operands = "FILE",
    .summary = "draw the interprocedural control-flow graph",
    .details = "A call ends its block, and has an edge to each function that it can reach. A flow "
               "analysis finds those for closures, methods and generators. `--from run`, "
               "`--counts` and `--path` run the program once for each `--input`, and drop what it "
               "prints.",
    .examples = "ite icfg program.ite -o program.svg\n"
                "ite icfg program.ite --calls --format text\n"
                "ite icfg program.ite --function main --no-summary --brief -o main.pdf\n"
                "ite icfg program.ite --counts --input numbers.txt -o coverage.png",
    .formats = "dot|text|svg|png|pdf|tikz|json",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {.name = "function",
             .value = "NAME",
             .help = "only this function and what it can reach"},
            {.name = "from", .value = "source|run", .help = "how the graph is found"},
            {.name = "calls", .help = "the call graph alone: a node for each function"},
            {.name = "no-summary", .help = "leave out the edges from a call to what follows it"},
            GRAPH_OPTIONS,
            {0},
        },
    .run = run,
};
