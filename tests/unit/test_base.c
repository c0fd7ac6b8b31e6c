#include "tests/unit/support.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#include "base/diagnostics.h"
#include "base/file.h"
#include "base/json.h"
#include "base/suggest.h"
#include "base/table.h"
#include "base/text.h"
#include "tools/os/process.h"

static void assert_text(Text text, const char *expected)
{
    assert_int_equal(text.length, strlen(expected));
    assert_memory_equal(text.bytes, expected, text.length);
}

static void every_character_survives_utf8(void **state)
{
    (void)state;
    for (int32_t code = 0; code <= 0x10FFFF; code++) {
        char bytes[UTF8_LONGEST];
        size_t offset = 0;
        Text text = {bytes, utf8_write(code, bytes)};
        assert_int_equal(utf8_read(text, &offset), is_unicode_character(code) ? code : NOT_UTF8);
    }
}

static void bad_bytes_and_control_characters_become_visible(void **state)
{
    (void)state;
    Buffer buffer = {0};
    buffer_add_visible(&buffer, text_of("\xC0\xAF|\xE2\x82|\033[\t\xC2\x9B"));
    assert_text(buffer_text(&buffer), "\uFFFD\uFFFD|\uFFFD|\\u{1B}[\\t\\u{9B}");
    buffer_free(&buffer);
}

static void lines_end_in_three_ways_and_columns_count_characters(void **state)
{
    (void)state;
    Arena arena = {0};
    Sources sources = {0};
    sources_add(&arena, &sources, "a.ite", text_of("\xEF\xBB\xBFone\r\ngröße\r\rlast"));
    const char *const lines[] = {"one", "größe", "", "last", ""};
    for (uint32_t i = 0; i < COUNT_OF(lines); i++)
        assert_text(source_line(sources.items[0], i + 1), lines[i]);
    assert_text(range_text(&sources, (Range){{2, 4}, {2, 99}, 0}), "ße");
    arena_free(&arena);
}

static void a_table_keeps_every_key_as_it_grows(void **state)
{
    (void)state;
    Arena arena = {0};
    Table table = {0};
    for (uint32_t i = 0; i < 1000; i++)
        *table_at(&arena, &table, (Text){(const char *)&i, sizeof i}) = i;
    for (uint32_t i = 0; i <= 1000; i++)
        assert_int_equal(table_get(&table, (Text){(const char *)&i, sizeof i}),
                         i < 1000 ? i : NO_INDEX);
    arena_free(&arena);
}

static void the_closest_name_is_suggested(void **state)
{
    (void)state;
    Suggestion near = {.typed = "pritn"}, far = {.typed = "x"};
    const char *const names[] = {"y", "write", "print", "prints"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        suggestion_offer(&near, names[i]);
        suggestion_offer(&far, names[i]);
    }
    assert_string_equal(near.best, "print");
    assert_null(far.best);
}

static void json_escapes_what_it_must(void **state)
{
    (void)state;
    Arena arena = {0};
    Capture capture;
    JsonWriter json = {.out = capture_open(&capture), .for_html = true};
    json_begin_array(&json, NULL);
    json_put_text(&json, NULL, (Text){"\"\\\0</ö\xFF", 8});
    json_put_int(&json, NULL, -1);
    json_end_array(&json);
    assert_text(capture_close(&capture, &arena), "[\"\\\"\\\\\\u0000\\u003c/ö\\ufffd\", -1]\n");
    arena_free(&arena);
}

static void an_underline_stands_under_its_characters(void **state)
{
    (void)state;
    Arena arena = {0};
    Sources sources = {0};
    Capture capture;
    sources_add(&arena, &sources, "a.ite", text_of("\tö := 数 + 1;"));
    print_excerpt(capture_open(&capture), &sources, (Range){{1, 7}, {1, 12}, 0}, (Position){1, 9},
                  false);
    assert_text(capture_close(&capture, &arena), "    1 |     ö := 数 + 1;\n"
                                                 "      |          ~~~^~~\n");
    arena_free(&arena);
}

static ProcessResult run_script(Arena *arena, const char *script, Text input)
{
    const char *const arguments[] = {"sh", "-c", script, NULL};
    return process_run(
        arena, &(ProcessRequest){
                   .arguments = arguments, .input = input, .seconds = 120, .max_output = 1 << 22});
}

static void a_child_ends_in_each_way(void **state)
{
    (void)state;
    Arena arena = {0};
    Text large = {arena_allocate(&arena, 1 << 20, 1), 1 << 20};
    assert_int_equal(run_script(&arena, "cat", large).output.length, large.length);
    assert_int_equal(run_script(&arena, "exit 7", large).code, 7);
    assert_int_equal(run_script(&arena, "kill $$", large).code, SIGTERM);
    assert_int_equal(run_script(&arena, "yes", large).end, PROCESS_FLOODED);
    assert_text(run_script(&arena, "sleep 999 & echo left >&2", large).errors, "left\n");

    const char *const missing[] = {"no such program", NULL}, *const slow[] = {"sleep", "999", NULL};
    assert_int_equal(
        process_run(&arena, &(ProcessRequest){.arguments = missing, .seconds = 1}).code, ENOENT);
    assert_int_equal(process_run(&arena, &(ProcessRequest){.arguments = slow, .seconds = 1}).end,
                     PROCESS_TIMED_OUT);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_character_survives_utf8),
        cmocka_unit_test(bad_bytes_and_control_characters_become_visible),
        cmocka_unit_test(lines_end_in_three_ways_and_columns_count_characters),
        cmocka_unit_test(a_table_keeps_every_key_as_it_grows),
        cmocka_unit_test(the_closest_name_is_suggested),
        cmocka_unit_test(json_escapes_what_it_must),
        cmocka_unit_test(an_underline_stands_under_its_characters),
        cmocka_unit_test(a_child_ends_in_each_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
