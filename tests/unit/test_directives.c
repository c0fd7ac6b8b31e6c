// Which comments are directives, which are slips, and which are prose.
#include "tests/unit/support.h"

#include "tools/grader/test_file.h"

static uint32_t count_errors(const char *text)
{
    Arena arena = {0};
    Diagnostics *diagnostics = diagnostics_new(&arena);
    directives_parse(&arena, text_of(text), diagnostics);
    uint32_t count = diagnostics->error_count;
    arena_free(&arena);
    return count;
}

static void slips_are_reported(void **state)
{
    (void)state;
    static const char *const slips[] = {
        "// expct: 1",           "// Expect: 1",    "// expected: 1",    "// expect 1",
        "// expect eror: x",     "// expect error", "// expect fail: x", "// inptu: 1",
        "// option: --gc x",     "// order: all",   "// exact: yes",     "// Exact",
        "// wiht: a.ite",        "// run a.ite",    "// point: 2",       "// points 2",
        "// visability: hidden", "// requires: if", "// forbids: if",    "// name: a\n// name: b",
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        if (count_errors(slips[i]) != 1)
            fail_msg("not reported: %s", slips[i]);
}

static void prose_is_left_alone(void **state)
{
    (void)state;
    static const char *const prose[] = {
        "// note: a",  "// prints: 1",          "// same: b",    "// run the loop twice",
        "// gives: 3", "// exactly once",       "// with care.", "//",
        "//:",         "// we expect: nothing",
    };
    for (size_t i = 0; i < COUNT_OF(prose); i++)
        if (count_errors(prose[i]) != 0)
            fail_msg("reported: %s", prose[i]);
}

static void comments_know_their_place(void **state)
{
    (void)state;
    Arena arena = {0};
    Comments comments =
        find_comments(&arena, text_of("#! // no\r\"//\" /* //\n */ α //a\r\n\"open //b\n/* //c"));
    assert_int_equal(comments.count, 3);
    assert_true(range_equals(comments.items[0].range, (Range){{3, 7}, {3, 10}, 0}));
    assert_true(text_equals(comments.items[1].text, text_of("b")));
    assert_int_equal(comments.items[2].range.start.line, 5);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slips_are_reported),
        cmocka_unit_test(prose_is_left_alone),
        cmocka_unit_test(comments_know_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
