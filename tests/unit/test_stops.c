// The stops work out the order of evaluation from the syntax tree, and the VM runs code that was
// generated from the CFG. Over whole programs, the two must agree on every operand.
#include <glob.h>
#include <string.h>

#include "base/file.h"
#include "driver/front_end.h"
#include "tests/unit/support.h"
#include "tools/stepper/model/follow.h"

enum { MOST_STEPS = 5000, MOST_OPERANDS = 8, LONGEST_VALUE = 60 };

typedef struct {
    const char *path;
    Debuggee debuggee;
    uint64_t step_stops, steps, operands_compared;
    Buffer expected[MOST_OPERANDS];
} Check;

// A list may change between its turn and the step that uses it.
static bool can_change(Text value)
{
    return text_starts_with(value, "[") || text_starts_with(value, "{");
}

static void expect_operands(Check *check, const Stop *stop)
{
    const Operation *operation = stop->plan->operation;
    if (operation->kind == OP_CLOSURE)
        return;
    for (uint32_t i = 0; i < operation->operand_count && i < MOST_OPERANDS; i++) {
        const Term *term = terms_find(&check->debuggee.terms, operation->operands[i].range);
        bool is_sum = term && term == stop->plan->term && stop->plan->computes;
        if (term && !is_sum && term->kind != TERM_CONSTANT &&
            evaluation_state(stop->evaluation, term) == TERM_HAS_VALUE)
            buffer_add(&check->expected[i], evaluation_value(stop->evaluation, term));
    }
}

static bool check_stop(void *context, const Stop *stop)
{
    Check *check = context;
    if (stop->kind != STOP_STEP)
        return true;
    assert_int_equal(stop->step, ++check->step_stops);
    for (uint32_t i = 0; i < MOST_OPERANDS; i++)
        buffer_clear(&check->expected[i]);
    if (!stop->term)
        return true;
    for (uint32_t i = 0; stop->plan->computes && i < stop->term->operand_count; i++)
        if (evaluation_state(stop->evaluation, stop->term->operands[i]) == TERM_WAITING)
            fail_msg("%s:%u: `%s` comes before its operand", check->path, stop->range.start.line,
                     stop->plan->text);
    expect_operands(check, stop);
    return true;
}

static bool check_step(void *context, const Step *step)
{
    Check *check = context;
    assert_int_equal(step->number, ++check->steps);
    for (uint32_t i = 0; i < step->operands.count && i < MOST_OPERANDS; i++) {
        Text expected = buffer_text(&check->expected[i]), actual = step->operands.items[i].value;
        if (expected.length == 0 || !actual.bytes || can_change(actual) ||
            actual.length >= LONGEST_VALUE)
            continue;
        check->operands_compared++;
        if (!text_equals(expected, actual))
            fail_msg("%s:%u: `%s` got %s, but the stops showed %s", check->path,
                     step->plan->site->range.start.line, step->plan->text, actual.bytes,
                     expected.bytes);
    }
    return true;
}

static uint64_t steps_of_plain_run(const Bytecode *bytecode, const RunOptions *options,
                                   Diagnostics *diagnostics)
{
    MemoryHost memory = {0};
    Vm *vm = vm_new(bytecode, options, memory_host(&memory), NULL);
    vm_run(vm, diagnostics);
    uint64_t steps = vm_stats(vm).steps;
    vm_free(vm);
    buffer_free(&memory.output);
    return steps;
}

static void check_run(Check *check, Diagnostics *diagnostics)
{
    RunOptions options = run_options_default();
    options.max_steps = MOST_STEPS;
    options.max_heap = 1 << 20;
    MemoryHost memory = {0};
    Following following = {.debuggee = &check->debuggee,
                           .options = &options,
                           .input = memory_host(&memory),
                           .longest_value = LONGEST_VALUE,
                           .listener = {.context = check, .stop = check_stop, .step = check_step}};
    follow_run(&following, diagnostics);
    assert_int_equal(check->steps, check->step_stops);
    assert_int_equal(check->steps,
                     steps_of_plain_run(check->debuggee.bytecode, &options, diagnostics));
    for (uint32_t i = 0; i < MOST_OPERANDS; i++)
        buffer_free(&check->expected[i]);
}

// Gives the number of operands that were compared: none for a program that is meant to be refused.
static uint64_t check_program(const char *path, const Order *order)
{
    Arena arena = {0};
    Sources sources = {0};
    Diagnostics diagnostics = {.arena = &arena, .sources = &sources};
    Text text;
    assert_int_equal(file_read(&arena, path, MAX_SOURCE_SIZE, &text), 0);
    uint32_t file = sources_add(&arena, &sources, path, text);
    Check check = {.path = path, .debuggee.ast = front_end(&arena, &file, 1, &diagnostics)};
    if (check.debuggee.ast) {
        Compilation compilation = compile_tree(&arena, check.debuggee.ast, order, STAGE_BYTECODE);
        check.debuggee.cfg = compilation.cfg;
        check.debuggee.bytecode = compilation.bytecode;
        debuggee_link(&arena, &check.debuggee, order);
        check_run(&check, &diagnostics);
    }
    arena_free(&arena);
    return check.operands_compared;
}

static void check_programs(Order order)
{
    glob_t found;
    assert_int_equal(glob("tests/conformance/*.ite", 0, NULL, &found), 0);
    assert_int_equal(glob("tests/language/*/*.ite", GLOB_APPEND, NULL, &found), 0);
    assert_int_equal(glob("tests/data/stepping/*.ite", GLOB_APPEND, NULL, &found), 0);
    uint64_t compared = 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        compared += check_program(found.gl_pathv[i], &order);
    globfree(&found);
    assert_true(compared > 1000);
}

static void stops_agree_with_steps_left_to_right(void **state)
{
    (void)state;
    check_programs((Order){0});
}

static void stops_agree_with_steps_right_to_left(void **state)
{
    (void)state;
    check_programs((Order){.right_to_left = true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stops_agree_with_steps_left_to_right),
        cmocka_unit_test(stops_agree_with_steps_right_to_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
