// The list of passes: where a program joins and leaves it, and what can be done after each pass.
#include <string.h>

#include "base/file.h"
#include "driver/inspect.h"
#include "tests/unit/support.h"

static Compilation compilation_of(Arena *arena, const char *source)
{
    Diagnostics *diagnostics = ARENA_NEW(arena, Diagnostics);
    *diagnostics = (Diagnostics){.arena = arena, .sources = ARENA_NEW(arena, Sources)};
    Compilation compilation = {.arena = arena, .diagnostics = diagnostics};
    VECTOR_PUSH(arena, &compilation.files,
                sources_add(arena, diagnostics->sources, "test.ite", text_of(source)));
    return compilation;
}

// Keeps each dump as a warning, where the test can find it.
static bool dump_and_check(const Compilation *compilation, const Pass *pass)
{
    Capture capture;
    dump_pass(capture_open(&capture), compilation, pass);
    Text dump = capture_close(&capture, compilation->arena);
    report_warning(compilation->diagnostics, NOWHERE, "%s", dump.bytes);
    return check_pass(compilation, pass);
}

static void each_pass_runs_once_and_can_be_dumped(void **state)
{
    (void)state;
    Arena arena = {0};
    Compilation compilation = compilation_of(&arena, "var n := 3; print(n - 1);");
    compilation.after_pass = dump_and_check;
    assert_int_equal(compile(&compilation, STAGE_CFG), STATUS_FINE);
    assert_null(compilation.bytecode);
    assert_int_equal(compile(&compilation, STAGE_BYTECODE), STATUS_FINE);

    static const char *const expected[][2] = {
        {"// after parse", "binary -"}, {"// after resolve", "binary -"},
        {"// after order", "binary -"}, {"// after lower", "ite-cfg"},
        {"// after generate", "sub"},
    };
    assert_int_equal(compilation.diagnostics->list.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const char *dump = compilation.diagnostics->list.items[i]->message;
        assert_true(text_starts_with(text_of(dump), expected[i][0]));
        assert_non_null(strstr(dump, expected[i][1]));
    }
    arena_free(&arena);
}

static bool break_and_check(const Compilation *compilation, const Pass *pass)
{
    if (pass->stage == STAGE_CFG)
        compilation->cfg->functions.items[0]->blocks.items[0].edges.count = 0;
    return check_pass(compilation, pass);
}

static void a_faulty_pass_is_named_and_ends_the_list(void **state)
{
    (void)state;
    Arena arena = {0};
    Compilation compilation = compilation_of(&arena, "var n := 3; if n > 1 { print(n); }");
    compilation.after_pass = break_and_check;
    assert_int_equal(compile(&compilation, STAGE_BYTECODE), STATUS_REFUSED);
    assert_null(compilation.bytecode);
    assert_string_equal(VECTOR_LAST(&compilation.diagnostics->list)->message,
                        "the pass `lower` broke an invariant");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pass_runs_once_and_can_be_dumped),
        cmocka_unit_test(a_faulty_pass_is_named_and_ends_the_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
