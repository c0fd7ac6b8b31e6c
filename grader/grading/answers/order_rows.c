// Outcomes are a set: their order and their repetition mean nothing.
#include "grader/grading/answers/order_rows.h"

#include <ctype.h>

#include "base/table.h"
#include "grader/difference.h"
#include "stepper/orders/explore.h"

#define NO_OUTPUT "(no output)"

typedef struct {
    Arena *arena;
    Rows rows;
    Table seen;
    Buffer words; // of the outcome being put together
} Outcomes;

static void add_words(Outcomes *outcomes, Text text)
{
    text = with_plain_spaces(outcomes->arena, text);
    for (size_t i = 0; i < text.length; i++) {
        if (isspace((unsigned char)text.bytes[i]))
            continue;
        if (outcomes->words.length && (i == 0 || isspace((unsigned char)text.bytes[i - 1])))
            buffer_add_string(&outcomes->words, " ");
        buffer_add(&outcomes->words, text_slice(text, i, i + 1));
    }
}

static void end_outcome(Outcomes *outcomes)
{
    Text words = buffer_finish(&outcomes->words, outcomes->arena);
    const char *key =
        arena_format(outcomes->arena, "the outcome `%s`", words.length ? words.bytes : NO_OUTPUT);
    uint32_t *place = table_at(outcomes->arena, &outcomes->seen, text_of(key));
    if (*place == NO_INDEX)
        VECTOR_PUSH(outcomes->arena, &outcomes->rows, (Row){.key = key});
    *place = 0;
}

const char *order_rows(Arena *arena, const Test *test, const Ast *ast, Rows *rows)
{
    MemoryHost input = {.input = test->input};
    Exploration found = explore_orders(arena, &(OrderSearch){.ast = ast,
                                                             .held = &test->options.order,
                                                             .options = &test->options.run,
                                                             .input = memory_host(&input),
                                                             .budget = DEFAULT_ORDER_BUDGET});
    Outcomes outcomes = {.arena = arena};
    for (uint32_t i = 0; i < found.outcomes.count; i++) {
        add_words(&outcomes, found.outcomes.items[i].output);
        add_words(&outcomes, text_of(found.outcomes.items[i].error ? "error" : ""));
        end_outcome(&outcomes);
    }
    *rows = outcomes.rows;
    return found.is_complete ? NULL : "this program has too many operand orders to try them all";
}

static bool is_report(Text text)
{
    for (Text line; text_take_line(&text, &line);)
        if (text_starts_with(line, "outcome 1:"))
            return true;
    return false;
}

static void read_report(Outcomes *outcomes, Text text)
{
    bool is_in_outcome = false;
    for (Text line; text_take_line(&text, &line);) {
        line = text_trim(line);
        if (text_starts_with(line, "outcome ")) {
            if (is_in_outcome)
                end_outcome(outcomes);
            is_in_outcome = true;
        } else if (text_starts_with(line, "|")) {
            add_words(outcomes, text_slice(line, 1, line.length));
        } else if (text_starts_with(line, "status ")) {
            add_words(outcomes, text_of("error"));
        }
    }
    end_outcome(outcomes);
}

Rows order_rows_read(Arena *arena, Text text)
{
    Outcomes outcomes = {.arena = arena};
    if (is_report(text)) {
        read_report(&outcomes, text);
        return outcomes.rows;
    }
    for (Text line; text_take_line(&text, &line);) {
        add_words(&outcomes, line);
        if (outcomes.words.length)
            end_outcome(&outcomes);
    }
    return outcomes.rows;
}
