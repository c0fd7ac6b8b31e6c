// Fusing must be invisible. Each program here runs fused, plain and observed, and all three runs
// must agree in everything that can be seen: output, message, place, steps and heap.
#include "tests/unit/support.h"

#include <inttypes.h>

#include "base/file.h"
#include "driver/front_end.h"
#include "vm/observer.h"

typedef struct {
    Arena arena;
    Sources sources;
    Text source;
    const Bytecode *bytecode;
} Subject;

static void prepare(Subject *subject, Text source)
{
    Arena *arena = &subject->arena;
    Diagnostics diagnostics = {.arena = arena, .sources = &subject->sources};
    uint32_t file = sources_add(arena, &subject->sources, "subject.ite", source);
    const Ast *ast = front_end(arena, &file, 1, &diagnostics);
    assert_non_null(ast);
    subject->source = source;
    subject->bytecode = compile_tree(arena, ast, NULL, STAGE_BYTECODE).bytecode;
}

static RunEnd run(Subject *subject, RunOptions options, const Observer *observer, Buffer *record)
{
    Diagnostics diagnostics = {.arena = &subject->arena, .sources = &subject->sources};
    MemoryHost memory = {0};
    Vm *vm = vm_new(subject->bytecode, &options, memory_host(&memory), observer);
    RunEnd end = vm_run(vm, &diagnostics);
    RunStats stats = vm_stats(vm);
    buffer_format(record,
                  "%.*s\n%send %d, %" PRIu64 " steps, %" PRIu64 " calls, %" PRIu64 " deep, %" PRIu64
                  " collections, %" PRIu64 " bytes\n",
                  TEXT_ARGUMENTS(subject->source), buffer_string(&memory.output), (int)end,
                  stats.steps, stats.calls, stats.peak_depth, stats.collections, stats.peak_heap);
    for (uint32_t i = 0; i < diagnostics.list.count; i++) {
        const Diagnostic *error = diagnostics.list.items[i];
        buffer_format(record, "%u:%u %s, %u notes\n", error->at.line, error->at.column,
                      error->message, error->notes.count);
    }
    if (end == RUN_STEP_LIMIT)
        assert_int_equal(stats.steps, options.max_steps);
    vm_free(vm);
    buffer_free(&memory.output);
    return end;
}

static RunEnd compare_loops(Subject *subject, RunOptions options, bool observes)
{
    Buffer fused = {0}, other = {0};
    RunEnd end = run(subject, options, NULL, &fused);
    options.fuse = false;
    run(subject, options, observes ? &(Observer){0} : NULL, &other);
    assert_string_equal(buffer_string(&fused), buffer_string(&other));
    buffer_free(&fused);
    buffer_free(&other);
    return end;
}

static const char *const operators[] = {"+",  "-",  "*",  "/",  "%", "&",  "|", "^",
                                        "<<", ">>", "==", "!=", "<", "<=", ">", ">="};
static const char *const operands[] = {"0",    "-7",  "4",   "3",     "-9223372036854775808",
                                       "-0.0", "4.0", "nan", "\"a\"", "\"ab\"",
                                       "nil",  "true"};

// Each function first meets ints and floats, so that it is quickened when the real operands come.
static void compare_operation(const char *a, const char *op, const char *b)
{
    Subject subject = {0};
    Buffer source = {0};
    buffer_format(&source, "var nan := 0.0 / 0.0;\nfunc f(a, b) { return a %s b; }\n", op);
    buffer_format(&source, "func g(a, b) { return [%s %s b, a %s %s]; }\n", a, op, op, b);
    if (operator_is_comparison(operator_find(op, false)))
        buffer_format(&source,
                      "func h(a, b) { if a %s b { write(1); } if !(a %s b) { write(2); }\n"
                      "if a %s %s { write(3); } if !(%s %s b) { write(4); } }\n"
                      "h(%s, %s); h(%s, %s);\n",
                      op, op, op, b, a, op, a, b, a, b);
    const char *warm = operator_find(op, false) <= OPERATOR_MOD ? "1.5" : "2";
    buffer_format(&source, "print(f(1, 1), f(%s, 1), f(%s, %s), g(%s, %s), f(1, 1));", warm, a, b,
                  a, b);
    prepare(&subject, buffer_text(&source));
    compare_loops(&subject, run_options_default(), false);
    buffer_free(&source);
    arena_free(&subject.arena);
}

static void test_every_operator_on_every_pair_of_values(void **state)
{
    (void)state;
    for (size_t op = 0; op < COUNT_OF(operators); op++)
        for (size_t a = 0; a < COUNT_OF(operands); a++)
            for (size_t b = 0; b < COUNT_OF(operands); b++)
                compare_operation(operands[a], operators[op], operands[b]);
}

static void test_places_whose_types_keep_changing(void **state)
{
    (void)state;
    Subject subject = {0};
    prepare(&subject,
            text_of("func g() { yield 1; }\n"
                    "var m := map(); m[0] := 0;\n"
                    "for i in range(9) {\n"
                    "  for x in [[1], \"é\", m] { write(x[i - i]); }\n"
                    "  for x in [[1], m] { x[i - i] := i; write(x); }\n"
                    "  for x in [1, 1.5, \"ab\"] { write(x + x); if x <= x { write(x); } }\n"
                    "  for s in [[1], \"a\", range(2), g(), iter([2])] {\n"
                    "    for x in s { write(x); } }\n"
                    "}"));
    assert_int_equal(compare_loops(&subject, run_options_default(), false), RUN_FINISHED);
    arena_free(&subject.arena);
}

// Raises one limit until the tour gets to the error in its last line. Gives how often it stopped.
static uint64_t sweep(RunOptions *options, uint64_t *limit, uint64_t stride, RunEnd stop)
{
    Subject subject = {0};
    Text source;
    assert_int_equal(file_read(&subject.arena, "tests/data/vm/tour.ite", 1 << 20, &source), 0);
    prepare(&subject, source);
    RunEnd end = stop;
    for (*limit = 0; end == stop; *limit += stride)
        end = compare_loops(&subject, *options, *limit / stride % 2);
    assert_int_equal(end, RUN_FAILED);
    arena_free(&subject.arena);
    return *limit / stride - 1;
}

static void test_every_step_limit(void **state)
{
    (void)state;
    RunOptions options = run_options_default();
    assert_in_range(sweep(&options, &options.max_steps, 1, RUN_STEP_LIMIT), 500, 2000);
    options.gc_stress = true;
    assert_in_range(sweep(&options, &options.max_steps, 7, RUN_STEP_LIMIT), 70, 300);
}

static void test_every_other_limit(void **state)
{
    (void)state;
    RunOptions depth = run_options_default(), heap = depth, output = depth;
    assert_int_equal(sweep(&depth, &depth.max_depth, 1, RUN_DEPTH_LIMIT), 4);
    assert_in_range(sweep(&heap, &heap.max_heap, 8, RUN_HEAP_LIMIT), 100, 1000);
    assert_in_range(sweep(&output, &output.max_output, 1, RUN_OUTPUT_LIMIT), 16, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_operator_on_every_pair_of_values),
        cmocka_unit_test(test_places_whose_types_keep_changing),
        cmocka_unit_test(test_every_step_limit),
        cmocka_unit_test(test_every_other_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
