// `ite opt`: the program after the optimiser, or after each of its passes.
#include "cli/load.h"
#include "cli/picture.h"
#include "tools/draw/passes.h"
#include "tools/os/graphviz.h"

static Status draw(Invocation *invocation, View *view)
{
    return write_view_picture(
        invocation, view, "draw less with `--function NAME` or `--passes`, or use `--format text`");
}

static Status show_result(Invocation *invocation, View *view)
{
    if (format_is_picture(invocation))
        return draw(invocation, view);
    if (format_is(invocation, "json"))
        view_write_json(invocation->out, view);
    else
        view_write_text(invocation->out, view);
    return STATUS_FINE;
}

static Status show_each(Invocation *invocation, const PassStory *story, const char *title)
{
    if (format_is_picture(invocation))
        return draw(invocation, story_whole_view(story));
    const char *warning = NULL;
    if (format_is(invocation, "html"))
        warning = story_write_html(invocation->out, story, title, graphviz_run);
    else if (format_is(invocation, "json"))
        story_write_json(invocation->out, story);
    else
        story_write_text(invocation->out, story);
    if (warning)
        report_warning(&invocation->diagnostics, NOWHERE, "%s", warning);
    return STATUS_FINE;
}

static Status run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    const char *list = option_value(invocation, "passes");
    OptPasses passes = list ? (OptPasses){0} : default_opt_passes(arena);
    if (list && !parse_opt_passes(arena, list, &passes, &invocation->diagnostics))
        return STATUS_USAGE;
    Compilation program;
    uint32_t function;
    Status status =
        load_program(invocation, invocation->operands.items[0], STAGE_CFG, STAGE_CFG, &program);
    if (status == STATUS_FINE)
        status = chosen_function(invocation, program.cfg, &function);
    if (status != STATUS_FINE)
        return status;

    PassRecords records = {0};
    bool shows_each = option_given(invocation, "each") || format_is(invocation, "html");
    schedule_optimisation(&program, passes,
                          (OptSettings){.stays_in_ssa = option_given(invocation, "ssa"),
                                        .records = shows_each ? &records : NULL});
    status = compile(&program, STAGE_CFG);
    if (status != STATUS_FINE)
        return status;
    if (!shows_each)
        return show_result(invocation, view_of_cfg(arena, program.cfg, function));
    return show_each(invocation, &(PassStory){arena, &records, function},
                     invocation->sources.items[program.files.items[0]]->path);
}

const Command opt_command = {
    .name = "opt",
    .rank = 75,
    .operands = "FILE",
    .summary = "optimise a program, and explain each change",
    .details = "The passes are constants, copies, local-values, values, dead-code, simplify, licm "
               "and inline. They work on SSA form, which is entered before the first and left "
               "after the last. The JSON without `--each` is a program that `ite run` takes. The "
               "HTML page always steps through the passes.",
    .examples = "ite opt program.ite\n"
                "ite opt program.ite --passes constants,dead-code --each\n"
                "ite opt program.ite --function f -o passes.html",
    .formats = "text|json|dot|svg|png|pdf|tikz|html",
    .takes = TAKES_ORDER | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {.name = "passes",
             .value = "A,B,C",
             .help = "run these passes in this order, in place of those of `ite run -O`"},
            {.name = "each", .help = "show the graph after each pass, with the reasons"},
            {.name = "ssa", .help = "stay in SSA form at the end"},
            {.name = "function", .value = "NAME", .help = "show only this function"},
            {0},
        },
    .run = run,
};
