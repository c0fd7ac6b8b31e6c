// A fact is cut into tokens. Its shape is what is left when the variable that it is about, its
// blocks and its literals are each replaced by a mark of their kind.
#include "tools/grader/grading/answers/facts.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "cfg/analysis/dataflow.h"
#include "cfg/analysis/effects.h"
#include "tools/grader/grading/answers/fields.h"
#include "tools/grader/grading/answers/marks.h"

static bool is_among(const char *word, const char *const *words)
{
    while (*words && strcmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

static size_t binding_sign_length(const char *text)
{
    static const char *const signs[] = {":=", ":", "->", "→", "↦", "∈"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return strlen(signs[i]);
    return 0;
}

// A minus belongs to a number unless it follows an operand.
static const char *token_end(const char *text, bool follows_operand)
{
    if (*text == '"')
        return skip_piece(text);
    text += *text == '-' && isdigit((unsigned char)text[1]) && !follows_operand;
    if (!is_word_byte(*text) && (unsigned char)*text < 128)
        return text + 1;
    bool is_number = isdigit((unsigned char)*text++);
    while (is_word_byte(*text) || (is_number && *text == '.'))
        text++;
    return text;
}

static bool ends_in_word(const char *token)
{
    return is_word_byte(token[strlen(token) - 1]);
}

// Books write an interval without a bound as [-inf, +inf], which `ite analyze` calls [min, max].
static size_t open_bound_length(const char *text, const char *before, const char **bound)
{
    bool is_low = strcmp(before, "[") == 0;
    if (is_low ? *text != '-' : strcmp(before, ",") != 0)
        return 0;
    size_t sign = *text == (is_low ? '-' : '+');
    *bound = is_low ? "min" : "max";
    bool is_open = strncmp(text + sign, "inf", strlen("inf")) == 0 ||
                   strncmp(text + sign, "∞", strlen("∞")) == 0;
    return is_open ? sign + strlen(text[sign] == 'i' ? "inf" : "∞") : 0;
}

static Names tokens_of(Arena *arena, const char *text)
{
    Names tokens = {0};
    while (*(text = skip_any(text, " \t"))) {
        const char *spelling = "=";
        size_t sign = tokens.count == 1 ? binding_sign_length(text) : 0;
        if (tokens.count > 1)
            sign = open_bound_length(text, VECTOR_LAST(&tokens), &spelling);
        const char *end = sign
                              ? text + sign
                              : token_end(text, tokens.count && ends_in_word(VECTOR_LAST(&tokens)));
        VECTOR_PUSH(arena, &tokens,
                    sign ? spelling : arena_copy(arena, text, (size_t)(end - text)));
        text = end;
    }
    return tokens;
}

static const char *joined(Arena *arena, Names tokens)
{
    Buffer key = {0};
    for (uint32_t i = 0; i < tokens.count; i++) {
        bool needs_space = i && ends_in_word(tokens.items[i - 1]) && is_word_byte(*tokens.items[i]);
        buffer_format(&key, "%s%s", needs_space ? " " : "", tokens.items[i]);
    }
    return buffer_finish(&key, arena).bytes;
}

const char *fact_key(Arena *arena, const char *fact)
{
    return joined(arena, tokens_of(arena, with_plain_signs(arena, text_of(fact)).bytes));
}

const char *fact_name(Arena *arena, const Column *column, uint32_t item)
{
    return column->names ? column->names[item] : arena_format(arena, "%u", item);
}

static bool has(const Table *table, const char *key)
{
    return table_get(table, text_of(key)) != NO_INDEX;
}

static bool is_literal(const char *token)
{
    const char *digits = token + (*token == '-');
    return *token == '"' ||
           (isdigit((unsigned char)*digits) && !*skip_any(digits, "0123456789.")) ||
           is_among(token, (const char *[]){"true", "false", "nil", "min", "max", "bool", "done",
                                            "int", "float", "number", "string", "list", "map",
                                            "range", "func", NULL});
}

// Only the first variable is replaced, so `b + a` is not taken for a mistake where the program has
// `a + b`. No token can look like one of the marks.
static const char *shape_of(Arena *arena, const Vocabulary *vocabulary, Names tokens)
{
    Names shape = {0};
    for (uint32_t i = 0; i < tokens.count; i++) {
        const char *token = tokens.items[i];
        if (i == 0 && has(&vocabulary->variables, token))
            token = "\nvariable";
        else if (has(vocabulary->blocks, token))
            token = "\nblock";
        else if (is_literal(token))
            token = "\nliteral";
        VECTOR_PUSH(arena, &shape, token);
    }
    return joined(arena, shape);
}

static void add_shape(Arena *arena, Vocabulary *vocabulary, uint32_t column, const char *fact)
{
    Names tokens = tokens_of(arena, with_plain_signs(arena, text_of(fact)).bytes);
    *table_at(arena, &vocabulary->shapes[column], text_of(shape_of(arena, vocabulary, tokens))) = 0;
}

// The solver knows every fact that it met, also those that reach no block's edge.
static void add_shapes(Arena *arena, Vocabulary *vocabulary, uint32_t index)
{
    const AnalysisTable *table = vocabulary->table;
    const Column *column = &table->columns.items[index];
    if (table->flow && column->names && column->names == table->fact_names) {
        for (uint32_t i = 0; i < table->flow->facts.count; i++)
            add_shape(arena, vocabulary, index, table->fact_names[i]);
        return;
    }
    for (uint32_t r = 0; r < table->rows.count; r++) {
        const Indexes *cell = &column->cells[table->rows.items[r]];
        for (uint32_t i = 0; i < cell->count; i++)
            add_shape(arena, vocabulary, index, fact_name(arena, column, cell->items[i]));
    }
}

Vocabulary *vocabulary_new(Arena *arena, const Sharing *sharing, const AnalysisTable *table,
                           const Table *blocks)
{
    Vocabulary *vocabulary = ARENA_NEW(arena, Vocabulary);
    *vocabulary =
        (Vocabulary){table, blocks, .shapes = ARENA_ARRAY(arena, Table, table->columns.count)};
    const Effects *effects = effects_of(arena, sharing, table->function_index);
    for (uint32_t i = 0; i < effects->names.count; i++)
        *table_at(arena, &vocabulary->variables, text_of(effects->names.items[i])) = i;
    for (uint32_t c = 0; c < table->columns.count; c++)
        add_shapes(arena, vocabulary, c);
    return vocabulary;
}

// Where the analysis has no fact at all to go by, any that keeps to the program's words is wrong.
static bool has_only_known_words(const Vocabulary *vocabulary, Names tokens)
{
    bool has_name = false;
    for (uint32_t i = 0; i < tokens.count; i++) {
        const char *token = tokens.items[i];
        bool is_name = has(&vocabulary->variables, token) || has(vocabulary->blocks, token);
        if (!is_name && !is_literal(token) && (ends_in_word(token) || strchr("?{[(", *token)))
            return false;
        has_name |= is_name;
    }
    return has_name;
}

static bool means_nothing(const Vocabulary *vocabulary, const char *item)
{
    static const char *const signs[] = {"",     "-",    "--",  "∅",     "Ø",   "ø",    "{}",
                                        "none", "null", "nil", "empty", "n/a", "set()"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcasecmp(item, signs[i]) == 0)
            return !has(&vocabulary->variables, item);
    return false;
}

static bool read_fact(Arena *arena, const Vocabulary *vocabulary, uint32_t column, const char *item,
                      Names *facts)
{
    Names tokens = tokens_of(arena, item);
    for (uint32_t i = 0; i < tokens.count; i++) {
        const char *rest = tokens.items[i], *block = take_block(arena, &rest);
        if (block && !*rest && !has(&vocabulary->variables, tokens.items[i]))
            tokens.items[i] = block;
    }
    const Table *shapes = &vocabulary->shapes[column];
    if (shapes->count ? !has(shapes, shape_of(arena, vocabulary, tokens))
                      : !has_only_known_words(vocabulary, tokens))
        return false;
    VECTOR_PUSH(arena, facts, joined(arena, tokens));
    return true;
}

static const char *without_brackets(Arena *arena, const char *cell)
{
    static const char opening[] = "{[(", closing[] = "}])";
    const char *bracket = *cell ? strchr(opening, *cell) : NULL, *end = cell + strlen(cell);
    if (bracket && skip_piece(cell) == end && end[-1] == closing[bracket - opening])
        return copy_trimmed(arena, cell + 1, end - 1);
    return cell;
}

// Commas part the facts. So do spaces, in a part that is not one fact.
const char *facts_read(Arena *arena, const Vocabulary *vocabulary, uint32_t column,
                       const char *cell, Names *facts)
{
    Names items = split_at(arena, without_brackets(arena, cell), ",;");
    for (uint32_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        if (means_nothing(vocabulary, item) || read_fact(arena, vocabulary, column, item, facts))
            continue;
        Names words = split_at(arena, item, " \t");
        for (uint32_t w = 0; w < words.count; w++)
            if (*words.items[w] && !read_fact(arena, vocabulary, column, words.items[w], facts))
                return item;
    }
    // Where something is counted, nothing is 0.
    if (facts->count == 0 && vocabulary->table->columns.items[column].kind == CELL_NUMBER)
        VECTOR_PUSH(arena, facts, "0");
    return NULL;
}
