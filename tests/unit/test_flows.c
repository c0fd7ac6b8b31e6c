// The test of soundness must be able to fail: here it meets graphs that are wrong for the program.
#include "codegen/generate.h"
#include "driver/front_end.h"
#include "tests/unit/support.h"
#include "tools/draw/flows/flows.h"

static Cfg *cfg_of(Arena *arena, const char *source)
{
    Diagnostics diagnostics = {.arena = arena, .sources = ARENA_NEW(arena, Sources)};
    uint32_t file = sources_add(arena, diagnostics.sources, "test.ite", text_of(source));
    Ast *ast = front_end(arena, &file, 1, &diagnostics);
    assert_non_null(ast);
    return compile_tree(arena, ast, NULL, STAGE_CFG).cfg;
}

// Runs one program over the graphs of another, which has the same blocks.
static void assert_verdict(const char *drawn, const char *run, const char *expected)
{
    Arena arena = {0};
    RunOptions options = run_options_default();
    const char *fault =
        flows_check(&arena, cfg_of(&arena, drawn), generate_bytecode(&arena, cfg_of(&arena, run)),
                    &options, text_of(""));
    assert_string_equal(fault ? fault : "sound", expected);
    arena_free(&arena);
}

static void a_program_fits_its_own_graphs(void **state)
{
    (void)state;
    const char *source = "func f(x) {} func g() { yield f; } for h in g() { h(1); }";
    assert_verdict(source, source, "sound");
}

static void a_wrong_branch_is_found(void **state)
{
    (void)state;
    assert_verdict("var c := true; if c { print(1); } else { print(2); }",
                   "var c := true; if !c { print(1); } else { print(2); }",
                   "the CFG lacks a `true` edge from <top>:B0 to <top>:B2");
}

static void a_missing_target_is_found(void **state)
{
    (void)state;
    assert_verdict("func f() {} func g() {} var h := f; h();",
                   "func f() {} func g() {} var h := g; h();",
                   "the ICFG lacks a `call` edge from <top>:B0.1 to g:B0");
}

static void a_missing_cut_is_found(void **state)
{
    (void)state;
    assert_verdict("func f() {} var h := print; h();", "func f() {} var h := f; h();",
                   "the ICFG lacks a `call` edge from <top>:B0 to f:B0");
}

static void a_missing_way_past_a_built_in_is_found(void **state)
{
    (void)state;
    assert_verdict("func f() {} var h := f; h();", "func f() {} var h := print; h();",
                   "the ICFG lacks a `next` edge from <top>:B0.1 to <top>:B0.2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_fits_its_own_graphs),
        cmocka_unit_test(a_wrong_branch_is_found),
        cmocka_unit_test(a_missing_target_is_found),
        cmocka_unit_test(a_missing_cut_is_found),
        cmocka_unit_test(a_missing_way_past_a_built_in_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
