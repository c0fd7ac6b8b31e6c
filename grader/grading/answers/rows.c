// Rows are paired by their keys, so their order is free wherever a key is not a line's number.
#include "grader/grading/answers/rows.h"

#include "base/table.h"
#include "grader/difference.h"

enum { SHOWN_ROWS = 5 };

typedef struct {
    FILE *out;
    uint32_t count;
} Complaints;

static void complain(Complaints *complaints, const Row *row, const char *what, const Row *right)
{
    if (complaints->count++ >= SHOWN_ROWS)
        return;
    print_visible(complaints->out, text_of(row->key));
    fprintf(complaints->out, " %s", what);
    if (row != right && row->value.length) {
        fputs(": ", complaints->out);
        print_visible(complaints->out, row->value);
    }
    if (right && right->value.length) {
        fputs("\n  expected: ", complaints->out);
        print_visible(complaints->out, right->value);
    }
    fputc('\n', complaints->out);
}

// A row without a value is all key, so naming it would give it away.
static void complain_of_missing(Complaints *complaints, const Row *row, bool shows_right,
                                bool keys_are_answers)
{
    if (shows_right)
        complain(complaints, row, "is missing", row);
    else
        complain(complaints, &(Row){.key = keys_are_answers ? "a row" : row->key}, "is missing",
                 NULL);
}

double rows_compare(Arena *arena, Rows expected, Rows given, bool shows_right, FILE *feedback)
{
    Table places = {0};
    for (uint32_t i = 0; i < expected.count; i++)
        *table_at(arena, &places, text_of(expected.items[i].key)) = i;
    bool *is_given = ARENA_ARRAY(arena, bool, expected.count);
    Complaints complaints = {.out = feedback};
    uint32_t right = 0;
    for (uint32_t i = 0; i < given.count; i++) {
        const Row *row = &given.items[i];
        uint32_t place = table_get(&places, text_of(row->key));
        if (place == NO_INDEX || is_given[place]) {
            complain(&complaints, row, place == NO_INDEX ? "does not belong" : "is repeated", NULL);
            continue;
        }
        is_given[place] = true;
        if (text_equals(row->value, expected.items[place].value))
            right++;
        else
            complain(&complaints, row, "is wrong", shows_right ? &expected.items[place] : NULL);
    }
    for (uint32_t i = 0; i < expected.count; i++)
        if (!is_given[i])
            complain_of_missing(&complaints, &expected.items[i], shows_right,
                                !expected.items[i].value.bytes);
    uint32_t count = expected.count > given.count ? expected.count : given.count;
    if (right == count)
        return 1;
    fprintf(feedback, "%u of %u rows are right\n", right, count);
    return (double)right / count;
}

Rows output_rows(Arena *arena, Text text)
{
    Rows rows = {0};
    text = with_plain_spaces(arena, text);
    for (Text line; text_take_line(&text, &line);) {
        Row row = {arena_format(arena, "line %u", rows.count + 1), without_trailing_spaces(line)};
        if (rows.count > 0 || row.value.length > 0)
            VECTOR_PUSH(arena, &rows, row);
    }
    while (rows.count && VECTOR_LAST(&rows).value.length == 0)
        rows.count--;
    return rows;
}
