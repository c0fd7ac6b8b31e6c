// The options of a graph apply in a fixed order: runs fill in the counts, the counts become marks,
// the path is held against what is left, and last the picture is cut down.
#include "cfg/minimal.h"
#include "cli/console.h"
#include "cli/graph/graph.h"
#include "cli/picture.h"
#include "codegen/generate.h"
#include "tools/draw/flows/flows.h"

enum { DEFAULT_RADIUS = 2, STEPS_OF_AN_UNASKED_RUN = 10000000 };

static bool shows_runs(const Invocation *invocation)
{
    return option_is(invocation, "from", "run") || option_given(invocation, "counts");
}

bool graph_is_reworked(const Invocation *invocation)
{
    return shows_runs(invocation) || option_given(invocation, "path") ||
           option_given(invocation, "around") || option_given(invocation, "brief") ||
           option_given(invocation, "statements");
}

static Status check_options(Invocation *invocation)
{
    if (option_given(invocation, "radius") && !option_given(invocation, "around"))
        return usage_error(invocation, "`--radius` needs `--around BLOCK`");
    if (option_given(invocation, "input") && !shows_runs(invocation) &&
        !option_given(invocation, "path"))
        return usage_error(invocation, "nothing reads `--input`: the program runs only under "
                                       "`--from run`, `--counts` and `--path`");
    return STATUS_FINE;
}

static Status read_blocks(Invocation *invocation, View *view, Indexes *centre)
{
    Status status = find_named_nodes(invocation, view, "path", &view->path);
    if (status == STATUS_FINE)
        status = find_named_nodes(invocation, view, "around", centre);
    if (status == STATUS_FINE && view->path.count > LONGEST_PATH)
        return usage_error(invocation, "`--path` takes at most %d blocks", LONGEST_PATH);
    if (status == STATUS_FINE && centre->count > 1)
        return usage_error(invocation, "`--around` takes one block");
    return status;
}

// A path alone is a question about the graph, which an endless or failing program must not spoil.
static Status run_once(Invocation *invocation, View *view, const Bytecode *bytecode,
                       const char *input)
{
    Host host;
    Status status = console_host(invocation, input, NULL, &host);
    if (status != STATUS_FINE)
        return status;
    bool is_asked_for = input || shows_runs(invocation);
    RunOptions options = invocation->run_options;
    if (!is_asked_for && !option_given(invocation, "max-steps"))
        options.max_steps = STEPS_OF_AN_UNASKED_RUN;
    Diagnostics ignored = {.arena = invocation->arena, .sources = &invocation->sources};
    RunEnd end = flows_run(view, bytecode, &options, host,
                           is_asked_for ? &invocation->diagnostics : &ignored);
    VECTOR_LAST(&view->runs).input = input;
    if (invocation->input_failed)
        return STATUS_USAGE;
    return is_asked_for ? run_end_status(end) : STATUS_FINE;
}

// Gives the status of the first run that did not finish, or STATUS_USAGE for an unreadable input.
static Status run_all(Invocation *invocation, View *view, const Bytecode *bytecode)
{
    if (!shows_runs(invocation) && view->path.count == 0)
        return STATUS_FINE;
    if (!bytecode)
        bytecode = generate_bytecode(invocation->arena, view->cfg);
    Names inputs = option_values(invocation, "input");
    if (inputs.count == 0)
        return run_once(invocation, view, bytecode, NULL);
    Status first = STATUS_FINE;
    for (uint32_t i = 0; i < inputs.count; i++) {
        Status status = run_once(invocation, view, bytecode, inputs.items[i]);
        if (status == STATUS_USAGE)
            return status;
        first = first == STATUS_FINE ? status : first;
    }
    return first;
}

static void mark_view(Invocation *invocation, View *view, const Indexes *centre)
{
    if (option_given(invocation, "counts"))
        view_show_counts(view);
    if (option_is(invocation, "from", "run") && centre->count > 0 &&
        view->nodes.items[centre->items[0]].count == 0)
        report_warning(&invocation->diagnostics, NOWHERE, "%s never ran, so it is not shown",
                       option_value(invocation, "around"));
    if (option_is(invocation, "from", "run"))
        view_show_overlay(view, option_is(invocation, "blocks", "maximal"));
    view_mark_path(view);
    view_add_reports(view);
    if (centre->count > 0)
        view_keep_around(view, centre->items[0],
                         option_number(invocation, "radius", DEFAULT_RADIUS));
    view->has_listing = option_given(invocation, "listing");
    view->is_brief = option_given(invocation, "brief") || view->has_listing;
}

Status choose_code(Invocation *invocation, View *view)
{
    if (!option_given(invocation, "statements"))
        return STATUS_FINE;
    if (format_is(invocation, "json"))
        return usage_error(invocation, "JSON always holds operations, so it has no `--statements`");
    if (option_given(invocation, "ssa") || option_given(invocation, "calls"))
        return usage_error(invocation, "`--statements` and `--%s` do not go together",
                           option_given(invocation, "ssa") ? "ssa" : "calls");
    if (!view->cfg || stage_of_file(invocation, VECTOR_LAST(&invocation->operands)) >= STAGE_CFG)
        return usage_error(invocation, "`--statements` needs a graph that comes from the source");
    view_show_statements(view);
    return STATUS_FINE;
}

static Status write_view(Invocation *invocation, View *view)
{
    if (format_is_picture(invocation))
        return write_view_picture(
            invocation, view,
            "draw less with `--function NAME`, `--around BLOCK` or `--brief`, or "
            "use `--format text`");
    view_merge_joined(view);
    if (format_is(invocation, "json"))
        view_write_json(invocation->out, view);
    else
        view_write_text(invocation->out, view);
    return STATUS_FINE;
}

Status show_view(Invocation *invocation, View *view, const Bytecode *bytecode)
{
    Indexes centre = {0};
    Status status = check_options(invocation);
    if (status == STATUS_FINE)
        status = read_blocks(invocation, view, &centre);
    if (status == STATUS_FINE)
        status = run_all(invocation, view, bytecode);
    if (status == STATUS_USAGE)
        return status;

    mark_view(invocation, view, &centre);
    if (choose_code(invocation, view) != STATUS_FINE)
        return STATUS_USAGE;
    invocation->output_is_whole = true; // also the graph of a run that failed
    Status written = write_view(invocation, view);
    return written == STATUS_FINE ? status : written;
}

Status show_graph(Invocation *invocation, ViewMaker *make_view)
{
    Compilation program;
    uint32_t function = NO_INDEX;
    Status status = load_graph(invocation, invocation->operands.items[0], &program);
    if (status == STATUS_FINE)
        status = chosen_function(invocation, program.cfg, &function);
    if (status != STATUS_FINE)
        return status;
    if (option_is(invocation, "blocks", "maximal"))
        return show_view(invocation, make_view(invocation, program.cfg, function), NULL);

    View *view = make_view(invocation, cfg_make_minimal(invocation->arena, program.cfg), function);
    view_group_by_maximal(view, program.cfg);
    return show_view(invocation, view, NULL);
}
