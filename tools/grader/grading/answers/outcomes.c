// Outcomes are a set: their order and their repetition mean nothing.
#include "tools/grader/grading/answers/outcomes.h"

#include <ctype.h>
#include <string.h>

#include "base/table.h"
#include "base/text.h"
#include "tools/grader/grading/answers/fields.h"
#include "tools/orders/explore.h"

#define NO_OUTPUT "(no output)"

typedef struct {
    Arena *arena;
    Names all;
    Table seen; // gives the number of the line where an outcome stands first, or 0
    uint32_t line;
    bool has_gap, has_adjacent_lines;
    Buffer stream; // every word of the answer, each followed by a space
    Buffer words;  // of the outcome being put together
} Outcomes;

static void add_words(Outcomes *outcomes, Text text)
{
    text = with_plain_signs(outcomes->arena, text);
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
    const char *key = words.length ? words.bytes : NO_OUTPUT;
    uint32_t *place = table_at(outcomes->arena, &outcomes->seen, text_of(key));
    if (*place != NO_INDEX)
        return;
    VECTOR_PUSH(outcomes->arena, &outcomes->all, key);
    *place = outcomes->line;
}

const char *outcomes_find(Arena *arena, const Test *test, const Ast *ast, Names *all)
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
    *all = outcomes.all;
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

static Outcomes read_outcomes(Arena *arena, Text text)
{
    Outcomes outcomes = {.arena = arena};
    if (is_report(text)) {
        read_report(&outcomes, text);
        return outcomes;
    }
    uint32_t last_filled = 0;
    for (Text line; text_take_line(&text, &line);) {
        outcomes.line++;
        if (!is_sheet_key(line))
            add_words(&outcomes, line);
        if (outcomes.words.length == 0)
            continue;
        outcomes.has_gap |= last_filled && last_filled + 1 < outcomes.line;
        outcomes.has_adjacent_lines |= last_filled && last_filled + 1 == outcomes.line;
        last_filled = outcomes.line;
        buffer_format(&outcomes.stream, "%s ", buffer_string(&outcomes.words));
        end_outcome(&outcomes);
    }
    return outcomes;
}

// Takes the next word off `rest`, and gives it with each number as `0`.
static Text take_word_shape(Arena *arena, const char **rest)
{
    Buffer shape = {0};
    for (; **rest && **rest != ' '; ++*rest) {
        const char *at = *rest;
        bool starts_digits = isdigit((unsigned char)at[1]);
        if (!isdigit((unsigned char)*at) && !(starts_digits && strchr("-.", *at)))
            buffer_add(&shape, (Text){at, 1});
        else if (!text_ends_with(buffer_text(&shape), "0"))
            buffer_add_string(&shape, "0");
    }
    *rest += **rest == ' ';
    return buffer_finish(&shape, arena);
}

static void add_word_shapes(Arena *arena, Table *shapes, const char *words)
{
    while (*words)
        *table_at(arena, shapes, take_word_shape(arena, &words)) = 0;
}

// The words that the program could be thought to print: values, and those of its strings.
static Table printable_words(Arena *arena, const Test *test, Names expected)
{
    Table shapes = {0};
    add_word_shapes(arena, &shapes, "0 true false nil error " NO_OUTPUT);
    for (uint32_t i = 0; i < expected.count; i++)
        add_word_shapes(arena, &shapes, expected.items[i]);
    for (const char *quote = strchr(test->source.text.bytes, '"'); quote;) {
        const char *end = skip_piece(quote);
        if (end - quote > 2)
            add_word_shapes(arena, &shapes, copy_trimmed(arena, quote + 1, end - 1));
        quote = strchr(end, '"');
    }
    return shapes;
}

// A line such as `6 or 10` is no wrong outcome, but an answer in another form.
static bool is_printable(Arena *arena, const Table *shapes, const char *outcome)
{
    while (*outcome)
        if (table_get(shapes, take_word_shape(arena, &outcome)) == NO_INDEX)
            return false;
    return true;
}

// Whether the words are right outcomes one after another, if line breaks are put elsewhere.
static bool divides_into(Arena *arena, Text stream, Names expected)
{
    size_t longest = 0;
    for (uint32_t i = 0; i < expected.count; i++)
        longest += strlen(expected.items[i]) + 1;
    if (stream.length == 0 || stream.length > longest)
        return false;
    bool *is_boundary = ARENA_ARRAY(arena, bool, stream.length + 1);
    is_boundary[0] = true;
    for (size_t at = 0; at < stream.length; at++) {
        for (uint32_t i = 0; is_boundary[at] && i < expected.count; i++) {
            size_t length = strlen(expected.items[i]);
            if (strncmp(stream.bytes + at, expected.items[i], length) == 0 &&
                stream.bytes[at + length] == ' ')
                is_boundary[at + length + 1] = true;
        }
    }
    return is_boundary[stream.length];
}

void outcomes_mark(Marks *marks, const Test *test, Names expected, Text answer)
{
    Arena *arena = marks->arena;
    Outcomes given = read_outcomes(arena, answer);
    Table shapes = printable_words(arena, test, expected), right = {0};
    for (uint32_t i = 0; i < expected.count; i++)
        *table_at(arena, &right, text_of(expected.items[i])) = i;
    bool may_be_laid_out_otherwise =
        divides_into(arena, buffer_finish(&given.stream, arena), expected) ||
        (given.has_gap && given.has_adjacent_lines);
    marks->total = expected.count > given.all.count ? expected.count : given.all.count;
    for (uint32_t i = 0; i < given.all.count; i++) {
        Text outcome = text_of(given.all.items[i]);
        uint32_t line = table_get(&given.seen, outcome);
        if (table_get(&right, outcome) != NO_INDEX)
            marks->right++;
        else if (!is_printable(arena, &shapes, outcome.bytes))
            marks_leave_unread(marks, line, outcome, "does not look like what this program prints");
        else if (may_be_laid_out_otherwise)
            marks_leave_unread(marks, line, outcome, "may be more or less than one outcome");
        else
            marks_add_mistake(marks, "an outcome does not belong", outcome, (Text){0});
    }
    for (uint32_t i = 0; i < expected.count; i++)
        if (table_get(&given.seen, text_of(expected.items[i])) == NO_INDEX)
            marks_add_mistake(marks, "an outcome is missing", (Text){0},
                              text_of(expected.items[i]));
}
