// The two forms of a trace. The text is a table for people:
//
//   step  at      block  operation             what it did
//      3  2:19    B0     b := a                place b, value a = 2; stores 2
#include "tools/stepper/trace.h"

#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "tools/stepper/model/follow.h"

enum {
    LONGEST_IN_TEXT = 60,
    LONGEST_IN_JSON = 1000,
    OPERATION_WIDTH = 28,
    NARROWEST_BLOCK = 4,
    WIDEST_BLOCK = 16,
    DEEPEST_INDENT = 20, // deeper calls give their depth as a number, so that lines stay short
};

typedef struct {
    FILE *out;
    const Debuggee *debuggee;
    Buffer line;
    size_t clauses_start;
    int block_width;
} Tracer;

// The parts of "what it did" are separated by semicolons.
static Buffer *clause(Tracer *tracer)
{
    buffer_add_string(&tracer->line, tracer->line.length > tracer->clauses_start ? "; " : "");
    return &tracer->line;
}

static void write_operand(Buffer *line, const StepOperand *operand)
{
    bool is_named = operand->name && !text_equals(text_of(operand->name), operand->value);
    buffer_format(line, "%s%s", is_named ? operand->name : "",
                  is_named && operand->value.bytes ? " = " : "");
    buffer_add(line, operand->value);
}

// The operands are separated by commas.
static Buffer *list_item(Tracer *tracer)
{
    buffer_add_string(&tracer->line, tracer->line.length > tracer->clauses_start ? ", " : "");
    return &tracer->line;
}

// `place xs[0] (xs = [1, 2], i = 0)`: the operands that lead to a place follow it. Gives their
// number.
static uint32_t write_found_place(Buffer *line, const Step *step)
{
    buffer_format(line, "place %.*s", TEXT_ARGUMENTS(step->found_place));
    uint32_t count = 0;
    for (; count < step->operands.count && step->operands.items[count].is_place; count++) {
        buffer_add_string(line, count == 0 ? " (" : ", ");
        write_operand(line, &step->operands.items[count]);
    }
    buffer_add_string(line, ")");
    return count;
}

static void write_operands(Tracer *tracer, const Step *step)
{
    Text stored = step->outcome.place, found = step->found_place;
    if (stored.bytes && !text_equals(stored, found))
        buffer_format(list_item(tracer), "place %.*s", TEXT_ARGUMENTS(stored));
    uint32_t first = found.bytes ? write_found_place(list_item(tracer), step) : 0;
    for (uint32_t i = first; i < step->operands.count; i++) {
        const StepOperand *operand = &step->operands.items[i];
        if (!operand->is_place && !operand->value.bytes)
            continue;
        buffer_add_string(list_item(tracer), operand->is_place ? "place " : "value ");
        write_operand(&tracer->line, operand);
    }
}

static bool hands_over(const Step *step)
{
    return step->transfers &&
           (step->transfer == TRANSFER_RETURN || step->transfer == TRANSFER_YIELD);
}

static void write_outcome(Tracer *tracer, const Step *step)
{
    const StepResult *outcome = &step->outcome;
    if (step->transfers && !hands_over(step))
        buffer_format(clause(tracer), "%s %s",
                      step->transfer == TRANSFER_CALL ? "calls" : "resumes", step->callee->name);
    else if (outcome->value.bytes && !hands_over(step))
        buffer_format(clause(tracer), "%s %.*s", outcome->place.bytes ? "stores" : "gives",
                      TEXT_ARGUMENTS(outcome->value));
    if (!step->completes)
        return;
    const StepResult *completion = &step->completion;
    buffer_format(clause(tracer), "step %" PRIu64 " %s %.*s", step->completes,
                  completion->place.bytes ? "stores" : "gives", TEXT_ARGUMENTS(completion->value));
    if (completion->place.bytes)
        buffer_format(&tracer->line, " in %.*s", TEXT_ARGUMENTS(completion->place));
}

static void write_skipped(Buffer *buffer, const Debuggee *debuggee, const Term *term, size_t limit)
{
    source_write_on_one_line(buffer, range_text(debuggee->bytecode->sources, term->range), limit);
}

static void write_effects(Tracer *tracer, const Step *step)
{
    for (uint32_t i = 0; i < step->skipped.count; i++) {
        const Term *term = step->skipped.items[i];
        buffer_format(clause(tracer), "%s skips ", term->parent->label);
        write_skipped(&tracer->line, tracer->debuggee, term, LONGEST_IN_TEXT);
    }
    if (step->output.length > 0) {
        buffer_add_string(clause(tracer), "prints ");
        constant_write(&tracer->line,
                       (Constant){.kind = CONSTANT_STRING, .string = buffer_text(&step->output)});
    }
    if (step->error) {
        buffer_add_string(clause(tracer), "fails: ");
        buffer_add_visible(&tracer->line, text_of(step->error));
    }
}

static void pad_operation(Buffer *line, size_t start)
{
    int width = 0;
    for (size_t offset = start; offset < line->length; width++)
        utf8_read(buffer_text(line), &offset);
    buffer_format(line, "%*s", width < OPERATION_WIDTH ? OPERATION_WIDTH + 2 - width : 2, "");
}

static void write_where(Buffer *line, const Step *step, int block_width)
{
    char at[32];
    Position position = step->plan->site->range.start;
    snprintf(at, sizeof at, "%" PRIu32 ":%" PRIu32, position.line, position.column);
    buffer_format(line, "%6" PRIu64 "  %-7s %-*s ", step->number, position.line ? at : "-",
                  block_width, step->plan->block_name);
    size_t start = line->length;
    buffer_format(line, "%*s",
                  2 * (int)(step->depth < DEEPEST_INDENT ? step->depth : DEEPEST_INDENT), "");
    if (step->depth > DEEPEST_INDENT)
        buffer_format(line, "[%" PRIu32 "] ", step->depth);
    buffer_add_string(line, step->plan->text);
    pad_operation(line, start);
}

static bool write_text(void *context, const Step *step)
{
    Tracer *tracer = context;
    Buffer *line = &tracer->line;
    buffer_clear(line);
    write_where(line, step, tracer->block_width);
    tracer->clauses_start = line->length;
    write_operands(tracer, step);
    write_outcome(tracer, step);
    write_effects(tracer, step);
    if (step->starts_finalizer)
        buffer_format(clause(tracer), "the finalizer %s starts here",
                      plan_code(tracer->debuggee, step->plan)->name);
    while (line->bytes[line->length - 1] == ' ')
        line->length--;
    fprintf(tracer->out, "%.*s\n", TEXT_ARGUMENTS(buffer_text(line)));
    return !ferror(tracer->out);
}

static void write_json_operands(JsonWriter *json, const Step *step)
{
    json_begin_array(json, "operands");
    for (uint32_t i = 0; i < step->operands.count; i++) {
        const StepOperand *operand = &step->operands.items[i];
        json_begin_object(json, NULL);
        if (operand->name)
            json_put_string(json, "text", operand->name);
        json_put_string(json, "wanted", operand->is_place ? "place" : "value");
        if (operand->value.bytes)
            json_put_text(json, "value", operand->value);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_json_outcome(JsonWriter *json, const StepResult *outcome)
{
    if (outcome->value.bytes) {
        json_put_text(json, "value", outcome->value);
        json_put_string(json, "type", outcome->type);
    }
    if (outcome->place.bytes)
        json_put_text(json, "stored_in", outcome->place);
}

static void write_json_skipped(JsonWriter *json, Tracer *tracer, const Step *step)
{
    json_begin_array(json, "skipped");
    for (uint32_t i = 0; i < step->skipped.count; i++) {
        buffer_clear(&tracer->line);
        write_skipped(&tracer->line, tracer->debuggee, step->skipped.items[i], LONGEST_IN_JSON);
        json_put_text(json, NULL, buffer_text(&tracer->line));
    }
    json_end_array(json);
}

static void write_json_control(JsonWriter *json, const Step *step)
{
    static const char *const keys[] = {[TRANSFER_CALL] = "calls",
                                       [TRANSFER_RESUME] = "resumes",
                                       [TRANSFER_RETURN] = "returns_from",
                                       [TRANSFER_YIELD] = "yields_from"};
    if (step->starts_finalizer)
        json_put_bool(json, "starts_finalizer", true);
    if (step->edge)
        json_put_string(json, "edge", edge_kind_name(step->edge->kind));
    if (step->transfers)
        json_put_string(json, keys[step->transfer], step->callee->name);
    if (step->completes) {
        json_begin_object(json, "completes");
        json_put_int(json, "step", (int64_t)step->completes);
        write_json_outcome(json, &step->completion);
        json_end_object(json);
    }
}

static bool write_json(void *context, const Step *step)
{
    Tracer *tracer = context;
    const StepPlan *plan = step->plan;
    JsonWriter json = {.out = tracer->out};
    json_begin_object(&json, NULL);
    json_put_int(&json, "step", (int64_t)step->number);
    json_put_string(&json, "function", plan_code(tracer->debuggee, plan)->name);
    json_put_string(&json, "block", plan->block_name);
    json_put_int(&json, "index", plan->site->operation);
    json_put_int(&json, "line", plan->site->range.start.line);
    json_put_int(&json, "col", plan->site->range.start.column);
    json_put_int(&json, "depth", step->depth);
    json_put_string(&json, "text", plan->text);
    write_json_operands(&json, step);
    write_json_outcome(&json, &step->outcome);
    if (step->skipped.count > 0)
        write_json_skipped(&json, tracer, step);
    write_json_control(&json, step);
    if (step->output.length > 0)
        json_put_text(&json, "output", buffer_text(&step->output));
    if (step->error)
        json_put_string(&json, "error", step->error);
    json_end_object(&json);
    return !ferror(tracer->out);
}

// A listing's labels, and the ids of a JSON CFG, may be longer than `B12`.
static int block_column_width(const Bytecode *bytecode)
{
    size_t width = NARROWEST_BLOCK;
    for (uint32_t i = 0; i < bytecode->functions.count; i++) {
        const Names *names = &bytecode->functions.items[i]->block_names;
        for (uint32_t k = 0; k < names->count; k++) {
            size_t length = strlen(names->items[k]);
            if (length > width && length <= WIDEST_BLOCK)
                width = length;
        }
    }
    return (int)width;
}

RunEnd trace_run(FILE *out, TraceFormat format, const Debuggee *debuggee, const RunOptions *options,
                 Host input, Diagnostics *diagnostics)
{
    Tracer tracer = {
        .out = out, .debuggee = debuggee, .block_width = block_column_width(debuggee->bytecode)};
    Following following = {
        .debuggee = debuggee,
        .options = options,
        .input = input,
        .longest_value = format == TRACE_JSON ? LONGEST_IN_JSON : LONGEST_IN_TEXT,
        .listener = {.context = &tracer, .step = format == TRACE_JSON ? write_json : write_text},
    };
    RunEnd end = follow_run(&following, diagnostics);
    buffer_free(&tracer.line);
    return end;
}
