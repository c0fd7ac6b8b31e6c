// The keys by which a label can name a step: its lines, and its operation as Ite writes it.
#include <string.h>

#include "cfg/notation.h"
#include "tools/compare/model/model.h"

// Of an operation that spans many lines, such as a function expression.
enum { MOST_LINES_OF_A_STEP = 100 };

static void mention(Model *model, uint32_t step, Text text, Polarity polarity)
{
    uint32_t *slot = table_at(model->arena, &model->key_indexes, text);
    if (*slot == NO_INDEX) {
        *slot = model->keys.count;
        VECTOR_PUSH(model->arena, &model->keys, (Key){0});
    }
    Indexes *steps = &model->keys.items[*slot].steps;
    if (steps->count > 0 && VECTOR_LAST(steps) == step && polarity == POLARITY_UNKNOWN)
        return;
    VECTOR_PUSH(model->arena, steps, step);
    VECTOR_PUSH(model->arena, &model->steps.items[step].mentions, (StepMention){*slot, polarity});
}

// No code starts with a NUL.
typedef struct {
    uint32_t zero, line;
} LineKey;

void model_add_line_key(Model *model, uint32_t step, uint32_t line)
{
    LineKey key = {0, line};
    if (line > 0)
        mention(model, step, (Text){(const char *)&key, sizeof key}, POLARITY_UNKNOWN);
}

uint32_t model_line_key(const Model *model, uint32_t line)
{
    LineKey key = {0, line};
    return table_get(&model->key_indexes, (Text){(const char *)&key, sizeof key});
}

// A hash that ignores the order of the words. It also ignores which way a comparison points, and
// how `=` is spelled.
static uint64_t anagram_of(Text code)
{
    uint64_t sum = 0;
    for (size_t start = 0, end = 0; start < code.length; start = ++end) {
        while (end < code.length && code.bytes[end] != ' ')
            end++;
        if (!strchr("<>=!:", code.bytes[start]))
            sum += text_hash(text_slice(code, start, end));
    }
    return sum;
}

bool model_has_anagram(const Model *model, Words words)
{
    Buffer code = {0};
    words_write_code(&code, words, &model->names, EQUALS_AS_WRITTEN);
    uint64_t anagram = anagram_of(buffer_text(&code));
    buffer_free(&code);
    return table_get(&model->anagrams, (Text){(const char *)&anagram, sizeof anagram}) != NO_INDEX;
}

// `polarity` is for the step `test` alone.
void model_add_code_key(Model *model, const Indexes *steps, Text code, uint32_t test,
                        Polarity polarity)
{
    Arena scratch = {0};
    Words words = words_of_source(&scratch, code);
    Buffer key = {0};
    for (Equals equals = 0; equals < EQUALS_COUNT; equals++) {
        words_write_code(&key, words, &model->names, equals);
        // `k = 0` is far more likely a store to a renamed variable than a test of a temporary.
        if (equals == EQUALS_ALSO_COMPARES && text_starts_with(buffer_text(&key), "_ = "))
            break;
        for (uint32_t i = 0; key.length > 0 && i < steps->count; i++)
            mention(model, steps->items[i], buffer_text(&key),
                    steps->items[i] == test ? polarity : POLARITY_UNKNOWN);
        if (!strchr(buffer_string(&key), '='))
            break;
    }
    uint64_t anagram = anagram_of(buffer_text(&key));
    *table_at(model->arena, &model->anagrams, (Text){(const char *)&anagram, sizeof anagram}) = 1;
    buffer_free(&key);
    arena_free(&scratch);
}

uint32_t model_code_key(const Model *model, Words words)
{
    Buffer text = {0};
    words_write_code(&text, words, &model->names, EQUALS_AS_WRITTEN);
    uint32_t key = text.length ? table_get(&model->key_indexes, buffer_text(&text)) : NO_INDEX;
    buffer_free(&text);
    return key;
}

static void add_code(Model *model, uint32_t step, Text code, Polarity polarity)
{
    model_add_code_key(model, &(Indexes){&step, 1, 1}, code, step, polarity);
}

static void add_notation(Model *model, const Cfg *cfg, uint32_t index, const Operation *operation,
                         Polarity polarity)
{
    Buffer text = {0};
    operation_write(&text, cfg, cfg->functions.items[model->steps.items[index].function],
                    operation);
    add_code(model, index, buffer_text(&text), polarity);
    buffer_free(&text);
}

// `n > i` for `i < n`.
static void add_mirrored(Model *model, const Cfg *cfg, uint32_t index, Operation test,
                         Polarity polarity)
{
    static const Operator pairs[][2] = {{OPERATOR_LT, OPERATOR_GT}, {OPERATOR_LE, OPERATOR_GE}};
    Operator written = test.op;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (written == pairs[i][0] || written == pairs[i][1])
            test.op = pairs[i][written == pairs[i][0]];
    }
    Operand swapped[] = {test.operands[1], test.operands[0]};
    test.operands = swapped;
    add_notation(model, cfg, index, &test, polarity);
}

// Three-address code often tests the opposite, and jumps past the body.
static void add_other_comparisons(Model *model, const Cfg *cfg, uint32_t index)
{
    static const Operator pairs[][2] = {
        {OPERATOR_EQ, OPERATOR_NE}, {OPERATOR_LT, OPERATOR_GE}, {OPERATOR_GT, OPERATOR_LE}};
    Operation opposite = *model->steps.items[index].operation;
    add_mirrored(model, cfg, index, opposite, POLARITY_SAME);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (opposite.op == pairs[i][0] || opposite.op == pairs[i][1]) {
            opposite.op = pairs[i][opposite.op == pairs[i][0]];
            add_notation(model, cfg, index, &opposite, POLARITY_FLIPPED);
            add_mirrored(model, cfg, index, opposite, POLARITY_FLIPPED);
        }
    }
}

static void add_operation_keys(Model *model, const Cfg *cfg, uint32_t index)
{
    const Operation *operation = model->steps.items[index].operation;
    if (operation->kind != OP_BINARY || operation->op != OPERATOR_NONE)
        add_notation(model, cfg, index, operation, POLARITY_SAME);
    if (operation->kind == OP_IF && operation->operand_count == 2)
        add_other_comparisons(model, cfg, index);
    if (operation->kind == OP_RETURN)
        add_code(model, index, text_of("return"), POLARITY_UNKNOWN);
    if (operation->kind == OP_RETURN && operation->operand_count == 0)
        add_code(model, index, text_of("return nil"), POLARITY_UNKNOWN);
    model_add_line_key(model, index, operation->at.line);
    model_add_line_key(model, index, operation->store_range.start.line);
}

static void add_lines(Model *model, uint32_t index)
{
    const ModelStep *step = &model->steps.items[index];
    uint32_t first = step->range.start.line;
    uint32_t last = step_is_border(step) ? first : step->range.end.line;
    for (uint32_t line = first; line <= last && line - first < MOST_LINES_OF_A_STEP; line++)
        model_add_line_key(model, index, line);
}

void model_add_step_keys(Model *model, const Cfg *cfg)
{
    for (uint32_t i = 0; i < model->steps.count; i++) {
        StepKind kind = model->steps.items[i].kind;
        add_lines(model, i);
        if (kind == STEP_OPERATION)
            add_operation_keys(model, cfg, i);
        else if (kind == STEP_EXIT)
            add_code(model, i, text_of("return"), POLARITY_UNKNOWN);
        else if (kind == STEP_CONSTANT_TEST)
            add_notation(model, cfg, i, model->steps.items[i].operation, POLARITY_SAME);
    }
}

void model_finish_keys(Model *model)
{
    for (uint32_t k = 0; k < model->keys.count; k++) {
        Key *key = &model->keys.items[k];
        key->first_needed_in = key->last_needed_in = NO_INDEX;
        for (uint32_t i = 0; i < key->steps.count; i++) {
            const ModelStep *step = &model->steps.items[key->steps.items[i]];
            key->is_written |= !step->is_optional;
            if (!step_is_needed(step))
                continue;
            key->last_needed_in = step->function;
            if (key->first_needed_in == NO_INDEX)
                key->first_needed_in = step->function;
        }
    }
}
