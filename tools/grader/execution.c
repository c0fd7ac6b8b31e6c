// A test passes when everything that it expects happens, and nothing else does.
#include "tools/grader/execution.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "codegen/bytecode/assemble.h"
#include "driver/driver.h"
#include "parser/recovery.h"
#include "tools/grader/difference.h"
#include "tools/orders/explore.h"

enum { SHOWN_ERRORS = 5 };

CompiledProgram compile_files(Arena *arena, const NamedText *files, uint32_t count,
                              const Order *order)
{
    Diagnostics *diagnostics = diagnostics_new(arena);
    Compilation compilation = {
        .arena = arena, .diagnostics = diagnostics, .order = *order, .recovery = recover};
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(arena, &compilation.files,
                    sources_add(arena, diagnostics->sources, files[i].path, files[i].text));
    if (count > 0 && path_has_extension(files[0].path, ".ita"))
        compilation.bytecode = assemble(arena, compilation.files.items[0], diagnostics);
    else
        compile(&compilation, STAGE_BYTECODE);
    return (CompiledProgram){diagnostics, compilation.ast, compilation.cfg, compilation.bytecode};
}

Execution run_hosted(Arena *arena, const Bytecode *bytecode, const RunOptions *options, Host host,
                     const Observer *observer)
{
    Diagnostics diagnostics = {.arena = arena, .sources = bytecode->sources};
    Vm *vm = vm_new(bytecode, options, host, observer);
    Execution outcome = {.end = vm_run(vm, &diagnostics), .sources = bytecode->sources};
    outcome.output = text_of("");
    outcome.stats = vm_stats(vm);
    // A run may also give warnings, such as those of leaks under `--gc manual`.
    for (uint32_t i = 0; i < diagnostics.list.count && !outcome.problem; i++)
        if (diagnostics.list.items[i]->severity == SEVERITY_ERROR)
            outcome.problem = diagnostics.list.items[i];
    const Site *site = vm_top_level_site(vm);
    outcome.top_level_file = site->range.file;
    outcome.top_level_line = site->at.line;
    vm_free(vm);
    return outcome;
}

Execution run_with_input(Arena *arena, const Bytecode *bytecode, const RunOptions *options,
                         Text input, const Observer *observer)
{
    MemoryHost memory = {.input = input};
    Execution outcome = run_hosted(arena, bytecode, options, memory_host(&memory), observer);
    outcome.output = buffer_finish(&memory.output, arena);
    return outcome;
}

void print_errors(FILE *out, Diagnostics *diagnostics)
{
    uint32_t errors = 0;
    diagnostics_sort(diagnostics);
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const Diagnostic *diagnostic = diagnostics->list.items[i];
        if (diagnostic->severity == SEVERITY_ERROR && errors++ < SHOWN_ERRORS)
            diagnostic_print(out, diagnostics->sources, diagnostic, MESSAGES_PLAIN);
    }
    if (errors > SHOWN_ERRORS)
        fprintf(out, "and %u more\n", errors - SHOWN_ERRORS);
}

static bool is_announced_by(const Diagnostic *problem, const Directive *expectation, uint32_t file)
{
    if (file != NO_INDEX &&
        (problem->range.file != file || problem->at.line != expectation->comment.range.start.line))
        return false;
    Text part = text_trim(expectation->value), message = text_of(problem->message);
    for (size_t start = 0; start + part.length <= message.length; start++)
        if (text_equals(text_slice(message, start, start + part.length), part))
            return true;
    return false;
}

static void print_missing(FILE *out, const char *what, const Directive *expectation, uint32_t file)
{
    Text part = text_trim(expectation->value);
    fprintf(out, "expected %s", what);
    if (file != NO_INDEX)
        fprintf(out, " on line %u", expectation->comment.range.start.line);
    if (part.length) {
        fputs(" whose message contains `", out);
        print_visible(out, part);
        fputc('`', out);
    }
    fputc('\n', out);
}

// Errors and expectations are both in the order of their lines, so one walk pairs them.
bool errors_are_expected(const Test *test, const CompiledProgram *compiled, uint32_t file,
                         FILE *feedback)
{
    const DirectiveList *expected = &test->directives.of[DIRECTIVE_EXPECT_ERROR];
    Diagnostics *all = compiled->diagnostics;
    Diagnostics unexpected = {.arena = all->arena, .sources = all->sources};
    bool *is_met = ARENA_ARRAY(all->arena, bool, expected->count);
    diagnostics_sort(all);
    for (uint32_t i = 0, next = 0; i < all->list.count; i++) {
        Diagnostic *error = all->list.items[i];
        if (error->severity != SEVERITY_ERROR)
            continue;
        while (error->range.file == file && next < expected->count &&
               expected->items[next].comment.range.start.line < error->at.line)
            next++;
        if (next < expected->count && is_announced_by(error, &expected->items[next], file))
            is_met[next] = true;
        else
            VECTOR_PUSH(all->arena, &unexpected.list, error);
    }
    bool agree = unexpected.list.count == 0;
    for (uint32_t i = 0; i < expected->count; i++) {
        if (!is_met[i])
            print_missing(feedback, "a compile error", &expected->items[i], file);
        agree &= is_met[i];
    }
    print_errors(feedback, &unexpected);
    return agree;
}

// An error inside a student's function counts for the test's line that called it.
static bool fails_as_announced(const Execution *outcome, const Directive *expected, uint32_t file)
{
    const Diagnostic *problem = outcome->problem;
    if (!problem || file == NO_INDEX || problem->range.file == file)
        return problem && is_announced_by(problem, expected, file);
    uint32_t line = expected->comment.range.start.line;
    bool is_called_there = outcome->top_level_file == file && outcome->top_level_line == line;
    for (uint32_t i = 0; i < problem->notes.count; i++) {
        Range call = problem->notes.items[i].range;
        is_called_there |= call.file == file && call.start.line <= line && line <= call.end.line;
    }
    return is_called_there && is_announced_by(problem, expected, NO_INDEX);
}

bool ending_is_expected(const Test *test, const Execution *outcome, uint32_t file, FILE *feedback)
{
    const Directive *expected = directive_find(&test->directives, DIRECTIVE_EXPECT_FAILURE);
    const Diagnostic *problem = outcome->problem;
    if (expected ? fails_as_announced(outcome, expected, file) : !problem)
        return true;
    if (expected)
        print_missing(feedback, "a run-time error", expected, file);
    if (problem)
        diagnostic_print(feedback, outcome->sources, problem, MESSAGES_PLAIN);
    return false;
}

bool outcome_is_expected(const Test *test, const Execution *outcome, uint32_t file, FILE *feedback)
{
    bool ends_well = ending_is_expected(test, outcome, file, feedback);
    if (test_expects_output(test, outcome->output))
        return ends_well;
    // Output that an error only cut short is no second mistake.
    bool is_cut_short =
        !ends_well && outcome->problem && outcome->output.length <= test->output.length &&
        text_equals(text_slice(test->output, 0, outcome->output.length), outcome->output);
    if (!is_cut_short)
        print_difference(feedback, test->output, outcome->output, test->is_exact);
    return false;
}

bool all_orders_are_expected(const Test *test, const CompiledProgram *compiled, uint32_t file,
                             const RunOptions *options, uint64_t budget, bool *is_complete,
                             FILE *feedback)
{
    MemoryHost input = {.input = test->input};
    OrderSearch search = {.ast = compiled->ast,
                          .held = &test->options.order,
                          .options = options,
                          .input = memory_host(&input),
                          .budget = budget,
                          .tells_errors_apart = true};
    Exploration found = explore_orders(compiled->diagnostics->arena, &search);
    *is_complete = found.is_complete;
    for (uint32_t i = 0; i < found.outcomes.count; i++) {
        const OrderOutcome *each = &found.outcomes.items[i];
        Execution outcome = {each->end, each->output, each->error,
                             .sources = compiled->ast->sources};
        if (outcome_is_expected(test, &outcome, file, feedback))
            continue;
        fputs(each->order_values.count ? "this is under" : "this is from left to right", feedback);
        for (uint32_t k = 0; k < each->order_values.count; k++)
            fprintf(feedback, " --order %s", each->order_values.items[k]);
        fputc('\n', feedback);
        for (uint32_t k = 0; k < each->causes.count; k++)
            fprintf(feedback, "because %s\n", each->causes.items[k].cause);
        return false;
    }
    return true;
}
