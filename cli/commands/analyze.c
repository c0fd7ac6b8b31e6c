// `ite analyze`: dominators, loops and dataflow.
#include "base/suggest.h"
#include "cfg/minimal.h"
#include "cli/graph/graph.h"
#include "cli/picture.h"
#include "tools/draw/analysis/picture.h"

static Status unknown_analysis(Invocation *invocation, const char *name)
{
    Suggestion suggestion = {.typed = name};
    Buffer names = {0};
    for (size_t i = 0; analysis_at(i); i++) {
        suggestion_offer(&suggestion, analysis_at(i)->name);
        buffer_format(&names, "%s%s", i > 0 ? ", " : "", analysis_at(i)->name);
    }
    const char *all = buffer_finish(&names, invocation->arena).bytes;
    Diagnostics *diagnostics = &invocation->diagnostics;
    Diagnostic *error = report_error(diagnostics, NOWHERE, "there is no analysis `%s`", name);
    if (suggestion.best)
        add_hint(diagnostics, error, "did you mean `%s`?", suggestion.best);
    else
        add_hint(diagnostics, error, "choose one of %s", all);
    return STATUS_USAGE;
}

static Status check_options(Invocation *invocation, const Analysis *analysis)
{
    bool has_rounds = option_given(invocation, "rounds"),
         is_tree = option_given(invocation, "tree");
    if (has_rounds && !analysis->problem)
        return usage_error(invocation,
                           "--rounds does not apply to `%s`, which is computed without rounds",
                           analysis->name);
    if (has_rounds && (is_tree || format_is_picture(invocation)))
        return usage_error(invocation,
                           "--rounds prints tables: use it with text, latex or json, and "
                           "without --tree");
    if (is_tree && !(analysis->tabulate && analysis->problem))
        return usage_error(invocation, "--tree is for `dominators` and `postdominators`");
    if (is_tree && leaves_blank(invocation, "facts"))
        return usage_error(invocation, "a tree has no facts to leave blank");
    bool needs_blocks = is_tree && format_is(invocation, "latex");
    needs_blocks |= option_given(invocation, "statements") || leaves_blank(invocation, "code");
    if (needs_blocks && !format_is_picture(invocation))
        return usage_error(
            invocation,
            "a table shows no tree and no code: choose a picture, such as `--format tikz`");
    return STATUS_FINE;
}

static Status draw(Invocation *invocation, const Cfg *cfg, const AnalysisTables *tables)
{
    View *view =
        option_given(invocation, "tree")
            ? view_of_trees(invocation->arena, cfg, tables)
            : view_of_analysis(invocation->arena, cfg, tables, leaves_blank(invocation, "facts"));
    if (choose_code(invocation, view) != STATUS_FINE)
        return STATUS_USAGE;
    return write_view_picture(invocation, view,
                              "draw one function with --function, or use --format text");
}

static void print(Invocation *invocation, const AnalysisTables *tables)
{
    for (uint32_t i = 0; i < tables->count; i++) {
        if (i > 0)
            putc('\n', invocation->out);
        if (format_is(invocation, "latex"))
            analysis_write_latex(invocation->out, tables->items[i],
                                 leaves_blank(invocation, "facts"));
        else if (option_given(invocation, "tree"))
            analysis_write_tree(invocation->out, tables->items[i]);
        else
            analysis_write_text(invocation->out, tables->items[i]);
    }
}

static Status report(Invocation *invocation, const Analysis *analysis, const Cfg *cfg,
                     uint32_t function)
{
    if (option_is(invocation, "blocks", "minimal"))
        cfg = cfg_make_minimal(invocation->arena, cfg);
    Analyzer analyzer = {.arena = invocation->arena, .cfg = cfg};
    AnalysisTables tables = {0};
    bool with_rounds = option_given(invocation, "rounds");
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        if (function == NO_INDEX || function == i)
            VECTOR_PUSH(invocation->arena, &tables, analyze(&analyzer, analysis, i, with_rounds));
    }
    if (format_is_picture(invocation))
        return draw(invocation, cfg, &tables);
    if (format_is(invocation, "json"))
        analysis_write_json(invocation->out, analysis, &tables);
    else
        print(invocation, &tables);
    return STATUS_FINE;
}

static Status run_analyze(Invocation *invocation)
{
    const Analysis *analysis = analysis_find(invocation->operands.items[0]);
    if (!analysis)
        return unknown_analysis(invocation, invocation->operands.items[0]);
    // A file.tex holds a table, unless a tree is asked for.
    if (format_is(invocation, "latex") && !option_given(invocation, "format") &&
        option_given(invocation, "tree"))
        invocation->format = "tikz";
    Compilation program;
    uint32_t function;
    Status status = check_options(invocation, analysis);
    if (status == STATUS_FINE)
        status = load_graph(invocation, invocation->operands.items[1], &program);
    if (status == STATUS_FINE)
        status = chosen_function(invocation, program.cfg, &function);
    return status == STATUS_FINE ? report(invocation, analysis, program.cfg, function) : status;
}

static const Option options[] = {
    {.name = "function", .value = "NAME", .help = "only this function"},
    {.name = "blocks", .value = "maximal|minimal", .help = "minimal gives each operation a row"},
    {.name = "ssa", .help = "analyse the program in SSA form"},
    {.name = "rounds", .help = "show gen, kill and each round of the solver"},
    {.name = "tree", .help = "show dominators or post-dominators as a tree"},
    STATEMENTS_OPTION,
    {.name = "blank",
     .value = "facts|code",
     .help = "leave this for a student to fill in, in the style print",
     .is_repeatable = true},
    {0},
};

const Command analyze_command = {
    .name = "analyze",
    .rank = 70,
    .operands = "WHAT FILE",
    .first_operands = "dominators|postdominators|frontiers|loops|live|reaching|available|constants|"
                      "busy|intervals|points-to|types|phis",
    .summary = "compute dominators, loops or dataflow facts",
    .details = "WHAT is dominators, postdominators, frontiers, loops, live, reaching, available, "
               "constants, busy, intervals, points-to, types or phis. The result is a table for "
               "each function, "
               "with a row for each reachable "
               "block; a picture puts it beside the blocks.",
    .examples = "ite analyze live program.ite\n"
                "ite analyze reaching program.ite --function f --rounds\n"
                "ite analyze live program.ite --function f --blank facts -o table.tex\n"
                "ite analyze dominators program.ite --tree -o tree.svg",
    .formats = "text|json|dot|svg|png|pdf|latex|tikz",
    .takes = TAKES_ORDER | TAKES_OUTPUT,
    .options = options,
    .run = run_analyze,
};
