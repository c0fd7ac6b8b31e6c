#include "tests/random/checks/specimen.h"

#include <inttypes.h>
#include <string.h>

enum { EVALUATOR_EFFORT = 20000, SHOWN_BYTES = 40 };

void specimen_fault(Specimen *specimen, const char *format, ...)
{
    Finding *finding = &specimen->finding;
    if (finding->check[0])
        return;
    snprintf(finding->check, sizeof finding->check, "%s", specimen->check);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
}

bool specimen_accepted(Specimen *specimen, bool succeeded)
{
    if (!succeeded) {
        const Diagnostic *error = VECTOR_LAST(&specimen->diagnostics.list);
        specimen_fault(specimen, "refused at %" PRIu32 ":%" PRIu32 ": %s", error->at.line,
                       error->at.column, error->message);
    }
    return succeeded;
}

Run specimen_run(Specimen *specimen, const Bytecode *bytecode, const RunOptions *options,
                 const Observer *observer)
{
    MemoryHost memory = {.input = SPECIMEN_INPUT};
    Diagnostics diagnostics = {.arena = specimen->arena, .sources = bytecode->sources};
    Vm *vm = vm_new(bytecode, options, memory_host(&memory), observer);
    Run run = {.end = vm_run(vm, &diagnostics)};
    run.stats = vm_stats(vm);
    run.store = run.end == RUN_FINISHED ? store_of(specimen, vm) : text_of("");
    vm_free(vm);
    run.output = buffer_finish(&memory.output, specimen->arena);

    Buffer message = {0};
    for (uint32_t i = 0; i < diagnostics.list.count; i++) {
        const Diagnostic *error = diagnostics.list.items[i];
        if (error->severity == SEVERITY_WARNING)
            continue; // of a leak under `--gc manual`
        run.at = error->at;
        buffer_format(&message, "%" PRIu32 ":%" PRIu32 ": %s", run.at.line, run.at.column,
                      error->message);
        for (uint32_t n = 0; n < error->notes.count; n++)
            buffer_format(&message, "; %" PRIu32 ": %s", error->notes.items[n].range.start.line,
                          error->notes.items[n].message);
    }
    run.message = buffer_finish(&message, specimen->arena).bytes;
    return run;
}

static const char *excerpt(Specimen *specimen, Text text, size_t from)
{
    Buffer shown = {0};
    buffer_add_visible(
        &shown, text_slice(text, from,
                           text.length < from + SHOWN_BYTES ? text.length : from + SHOWN_BYTES));
    return buffer_finish(&shown, specimen->arena).bytes;
}

void expect_same_output(Specimen *specimen, Text expected, Text found, const char *how)
{
    if (text_equals(expected, found))
        return;
    size_t same = 0;
    while (same < expected.length && same < found.length &&
           expected.bytes[same] == found.bytes[same])
        same++;
    size_t from = same < SHOWN_BYTES / 2 ? 0 : same - SHOWN_BYTES / 2;
    specimen_fault(specimen, "%s prints `%s`, not `%s`", how, excerpt(specimen, found, from),
                   excerpt(specimen, expected, from));
}

void expect_same_run(Specimen *specimen, const Run *expected, Run found, const char *how)
{
    if (found.end != expected->end || strcmp(found.message, expected->message) != 0)
        specimen_fault(specimen, "%s ends with `%s`, not `%s`", how, found.message,
                       expected->message);
    expect_same_output(specimen, expected->output, found.output, how);
    expect_same_output(specimen, expected->store, found.store,
                       arena_format(specimen->arena, "the store of %s", how));
    if (found.stats.steps != expected->stats.steps)
        specimen_fault(specimen, "%s takes %" PRIu64 " steps, not %" PRIu64, how, found.stats.steps,
                       expected->stats.steps);
}

Evaluated specimen_evaluate(Specimen *specimen, const Order *order)
{
    return evaluate_program(specimen->arena, specimen->ast,
                            &(EvaluationOptions){order, SPECIMEN_INPUT, specimen->options.arguments,
                                                 specimen->options.max_depth, EVALUATOR_EFFORT});
}

void expect_as_evaluated(Specimen *specimen, Evaluated expected, const Run *found, const char *how)
{
    static const struct {
        RunEnd end;
        const char *name;
    } ends[] = {[EVALUATION_FINISHED] = {RUN_FINISHED, "finishes"},
                [EVALUATION_FAILED] = {RUN_FAILED, "fails"},
                [EVALUATION_TOO_DEEP] = {RUN_DEPTH_LIMIT, "passes the limit on calls"}};
    Text output = found->output;
    if (expected.end == EVALUATION_GAVE_UP) {
        // Both may have been cut short, so only what both printed can be compared.
        if (output.length > expected.output.length)
            output.length = expected.output.length;
        else if (found->end == RUN_STEP_LIMIT)
            expected.output.length = output.length;
    } else if (found->end != ends[expected.end].end ||
               (expected.at.line && position_compare(expected.at, found->at) != 0)) {
        specimen_fault(specimen, "%s ends with `%s`, but the evaluator %s at %" PRIu32 ":%" PRIu32,
                       how, found->message, ends[expected.end].name, expected.at.line,
                       expected.at.column);
    }
    expect_same_output(specimen, expected.output, output, how);
}
