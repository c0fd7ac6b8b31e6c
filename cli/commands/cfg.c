// `ite cfg`: each function's own graph, found in any of the lecture's three ways.
#include "cli/graph/graph.h"
#include "cli/picture.h"
#include "codegen/recover.h"
#include "tools/draw/flows/flows.h"

static View *make_view(Invocation *invocation, const Cfg *cfg, uint32_t function)
{
    return view_of_cfg(invocation->arena, cfg, function);
}

// Bytecode may come without a CFG, and choosing a function takes only the names of one.
static Status chosen_code(Invocation *invocation, const Bytecode *bytecode, uint32_t *function)
{
    Cfg names = {0};
    Function *functions = ARENA_ARRAY(invocation->arena, Function, bytecode->functions.count);
    for (uint32_t i = 0; i < bytecode->functions.count; i++) {
        functions[i].name = bytecode->functions.items[i]->name;
        VECTOR_PUSH(invocation->arena, &names.functions, &functions[i]);
    }
    return chosen_function(invocation, &names, function);
}

static void print_cuts(FILE *out, const Bytecode *bytecode, uint32_t function)
{
    for (uint32_t i = 0; i < bytecode->functions.count; i++) {
        fputs(function == NO_INDEX && i > 0 ? "\n" : "", out);
        if (function == NO_INDEX || function == i)
            recovered_print(out, bytecode, bytecode->functions.items[i]);
    }
}

static Status show_recovered(Invocation *invocation)
{
    if (option_is(invocation, "blocks", "minimal") || option_given(invocation, "ssa"))
        return usage_error(invocation,
                           "`%s` needs a CFG's operations, and bytecode has only instructions",
                           option_given(invocation, "ssa") ? "--ssa" : "--blocks minimal");
    Compilation program;
    uint32_t function = NO_INDEX;
    Status status = load_program(invocation, invocation->operands.items[0], STAGE_BYTECODE,
                                 STAGE_BYTECODE, &program);
    if (status == STATUS_FINE)
        status = chosen_code(invocation, program.bytecode, &function);
    if (status != STATUS_FINE)
        return status;
    if (format_is(invocation, "text") && !graph_is_reworked(invocation)) {
        print_cuts(invocation->out, program.bytecode, function);
        return STATUS_FINE;
    }
    View *view = view_of_bytecode(invocation->arena, program.bytecode, function);
    return show_view(invocation, view, program.bytecode);
}

static Status show_listing(Invocation *invocation)
{
    if (option_given(invocation, "from") && !option_is(invocation, "from", "bytecode"))
        return usage_error(invocation, "`--listing` goes only with `--from bytecode`");
    if (option_given(invocation, "around") || leaves_blank(invocation, "code"))
        return usage_error(invocation, "`--listing` shows whole functions with their code, so it "
                                       "goes with neither `--around` nor `--blank code`");
    if (!format_is_picture(invocation))
        return usage_error(
            invocation, "`--listing` is for pictures; as text, `--from bytecode` shows the cuts");
    return show_recovered(invocation);
}

static Status run(Invocation *invocation)
{
    bool is_bytecode = stage_of_file(invocation, invocation->operands.items[0]) == STAGE_BYTECODE;
    if (option_given(invocation, "listing"))
        return show_listing(invocation);
    if (option_is(invocation, "from", "bytecode") ||
        (is_bytecode && !option_given(invocation, "from")) ||
        (is_bytecode && option_is(invocation, "from", "run")))
        return show_recovered(invocation);
    return show_graph(invocation, make_view);
}

const Command cfg_command = {
    .name = "cfg",
    .rank = 50,
    .operands = "FILE",
    .summary = "draw the control-flow graph of each function",
    .details = "The graph comes from lowering the source, from cutting the bytecode at its jumps, "
               "or from laying runs over each other. `--from run`, `--counts` and `--path` run the "
               "program once for each `--input`, and drop what it prints. The JSON of a whole "
               "program from source is a program that `ite run` takes.",
    .examples = "ite cfg program.ite -o program.svg\n"
                "ite cfg program.ite --function gcd --blocks minimal --format text\n"
                "ite cfg program.ite --from bytecode --format text\n"
                "ite cfg program.ite --function gcd --listing -o cuts.svg\n"
                "ite cfg program.ite --function gcd --statements --blank labels -o exam.tex\n"
                "ite cfg program.ite --from run --input a.txt --input b.txt -o runs.png\n"
                "ite cfg program.ite --counts --path gcd:B0,B1,B3 -o coverage.pdf",
    .formats = "dot|text|svg|png|pdf|tikz|json",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {.name = "function", .value = "NAME", .help = "only this function"},
            {.name = "from", .value = "source|bytecode|run", .help = "how the graph is found"},
            {.name = "listing",
             .help = "draw the bytecode's listing, with its cuts, beside its graph"},
            GRAPH_OPTIONS,
            {0},
        },
    .run = run,
};
