// `ite compare`: marks a graph that someone drew or computed.
#include "base/json.h"
#include "cli/load.h"
#include "cli/picture.h"
#include "tools/compare/drawing/drawing.h"
#include "tools/os/graphviz.h"

// The values have been checked against the table already.
static CompareOptions read_options(const Invocation *invocation)
{
    CompareOptions options = {0};
    for (uint32_t i = 0; i < invocation->options.count; i++) {
        GivenOption given = invocation->options.items[i];
        compare_options_set(invocation->arena, &options, given.option->name, given.value);
    }
    return options;
}

static void write_text(const Invocation *invocation, const Comparison *comparison)
{
    FILE *out = invocation->out;
    uint32_t count = comparison->messages.count;
    const Names *functions = &comparison->functions;
    for (uint32_t i = 0; i < count; i++)
        fprintf(out, "%s\n", comparison->messages.items[i]);
    if (comparison->note)
        fprintf(out, "%s\n", comparison->note);
    if (comparison->end == COMPARISON_UNREAD)
        fputs("unread: the graph is not marked as right or wrong\n", out);
    else if (count > 0) // rounded down, so that no mistake shows as 100%
        fprintf(out, "%u mistake%s; credit %d%%\n", count, count == 1 ? "" : "s",
                (int)(comparison->credit * 100 + 1e-9));
    else if (functions->count == 1)
        fprintf(out, "the graph of `%s` is correct\n", functions->items[0]);
    else
        fprintf(out, "the graph of %u functions is correct\n", functions->count);
}

static void write_mistake(JsonWriter *json, const Comparison *comparison,
                          const GraphMistake *mistake)
{
    json_begin_object(json, NULL);
    json_put_string(json, "kind", mistake->kind);
    if (mistake->line)
        json_put_int(json, "line", mistake->line);
    else
        json_put_null(json, "line");
    json_begin_array(json, "nodes");
    for (uint32_t i = 0; i < mistake->nodes.count; i++)
        json_put_string(json, NULL, comparison->drawing->nodes.items[mistake->nodes.items[i]].name);
    json_end_array(json);
    json_put_int(json, "cost", mistake->weight);
    json_put_string(json, "message", mistake->message);
    json_end_object(json);
}

static void write_json(FILE *out, const Comparison *comparison)
{
    JsonWriter json = {.out = out, .broken_depth = 2};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", "ite-comparison");
    json_put_int(&json, "version", 1);
    bool is_right = comparison->end == COMPARISON_RIGHT;
    bool is_certain = is_right || comparison->end == COMPARISON_WRONG;
    json_put_string(&json, "verdict", is_right ? "right" : is_certain ? "wrong" : "unread");
    json_put_bool(&json, "correct", is_right);
    json_put_number(&json, "credit", comparison->credit);
    json_put_bool(&json, "certain", is_certain);
    json_begin_array(&json, "notes");
    for (uint32_t i = 0; !is_certain && i < comparison->messages.count; i++)
        json_put_string(&json, NULL, comparison->messages.items[i]);
    if (comparison->note)
        json_put_string(&json, NULL, comparison->note);
    json_end_array(&json);
    json_begin_array(&json, "functions");
    for (uint32_t i = 0; i < comparison->functions.count; i++)
        json_put_string(&json, NULL, comparison->functions.items[i]);
    json_end_array(&json);
    json_begin_array(&json, "mistakes");
    for (uint32_t i = 0; i < comparison->details.count; i++)
        write_mistake(&json, comparison, &comparison->details.items[i]);
    json_end_array(&json);
    json_end_object(&json);
}

static Status report(Invocation *invocation, const Comparison *comparison)
{
    bool is_invalid = comparison->end == COMPARISON_INVALID;
    if (!comparison->drawing) {
        report_error(&invocation->diagnostics, NOWHERE, "%s", comparison->messages.items[0]);
        if (!is_invalid || !format_is(invocation, "json"))
            return is_invalid ? STATUS_REFUSED : STATUS_USAGE;
    }
    invocation->output_is_whole = true;
    Status status = STATUS_FINE;
    if (format_is_picture(invocation)) {
        status = write_view_picture(invocation, view_of_comparison(invocation->arena, comparison),
                                    "use `--format text`");
    } else if (format_is(invocation, "json")) {
        write_json(invocation->out, comparison);
    } else {
        write_text(invocation, comparison);
    }
    if (status != STATUS_FINE || comparison->end == COMPARISON_RIGHT)
        return status;
    return comparison->end == COMPARISON_WRONG ? STATUS_FAILED : STATUS_REFUSED;
}

static Status run(Invocation *invocation)
{
    Compilation program;
    Text graph;
    uint32_t function;
    const char *path = invocation->operands.items[1];
    invocation->omits_warnings = true;
    Status status =
        load_program(invocation, invocation->operands.items[0], STAGE_AST, STAGE_CFG, &program);
    if (status == STATUS_FINE)
        status = chosen_function(invocation, program.cfg, &function);
    if (status == STATUS_FINE)
        status = load_text(invocation, path, &graph);
    if (status != STATUS_FINE)
        return status;
    CompareOptions options = read_options(invocation);
    Reference reference = {program.ast, program.cfg, &invocation->order};
    Comparison comparison =
        compare_graph(invocation->arena, reference, path, graph, &options, graphviz_run);
    return report(invocation, &comparison);
}

const Command compare_command = {
    .name = "compare",
    .rank = 135,
    .operands = "FILE GRAPH",
    .summary = "mark a drawn or computed graph against the program's",
    .details =
        "GRAPH is a drawing in dot, or JSON as `ite cfg` and `ite icfg` write it. Its nodes "
        "may have any names, and may list their source lines or their code. Each mistake "
        "gets one message, and the picture formats show it in the drawing. The status is 1 "
        "if there is a mistake, and 3 if the verdict hangs on something that cannot be read.",
    .examples = "ite compare program.ite drawing.dot --function gcd\n"
                "ite compare program.ite drawing.dot --lines --blocks any -o marked.svg\n"
                "ite compare program.ite computed.json --icfg --format json",
    .formats = "text|json|dot|svg|png|pdf|tikz",
    .takes = TAKES_ORDER | TAKES_OUTPUT,
    .options = compare_option_table,
    .run = run,
};
