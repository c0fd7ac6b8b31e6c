// The manual's table of instructions is the opcode table. When they differ, this prints the rows.
#include "tests/unit/support.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "codegen/bytecode/opcodes.h"

static void write_row(Buffer *table, Opcode opcode)
{
    static const char *const arguments[] = {
        [ARG_NONE] = "",
        [ARG_COUNT] = " N",
        [ARG_CONSTANT] = " CONSTANT",
        [ARG_NAME] = " NAME",
        [ARG_GLOBAL] = " GLOBAL",
        [ARG_FUNCTION] = " FUNCTION",
        [ARG_CLASS] = " CLASS",
        [ARG_CLOSURE] = " FUNCTION",
        [ARG_BUILTIN] = " BUILTIN",
        [ARG_SLOT] = " SLOT",
        [ARG_LOOP] = " LOOP",
        [ARG_CAPTURE] = " CAPTURE",
        [ARG_TARGET] = " LABEL",
        [ARG_TABLE] = "",
        [ARG_METHOD] = " TYPE[SLOT]",
    };
    const OpcodeInfo *info = opcode_info(opcode);
    buffer_format(table, "| %d | `%s%s%s` | `", opcode, info->mnemonic, arguments[info->a],
                  arguments[info->b]);
    for (const char *next = info->effect; *next; next++)
        buffer_format(table, "%s%c", *next == '|' ? "\\" : "", *next);
    buffer_format(table, "` | %s |\n", info->meaning);
}

static void test_the_manual_lists_the_instructions(void **state)
{
    (void)state;
    Arena arena = {0};
    Text manual;
    assert_int_equal(file_read(&arena, "docs/bytecode.md", 1 << 20, &manual), 0);
    Buffer table = {0};
    buffer_add_string(&table, "---|\n");
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        write_row(&table, opcode);
    buffer_add_string(&table, "\n");
    if (!strstr(manual.bytes, table.bytes)) {
        fputs(table.bytes, stdout);
        fail_msg("docs/bytecode.md should have the rows above");
    }
    buffer_free(&table);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_manual_lists_the_instructions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
