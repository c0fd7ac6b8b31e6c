// Gives each step the keys by which a label can name it: its lines, its operation as Ite writes it,
// and each phrase of the source (a statement or an expression) that it lies in. The syntax tree
// also tells which steps make one statement, and which tests stand under `!`.
#include <stdlib.h>

#include "ast/walk.h"
#include "cfg/notation.h"
#include "tools/compare/model/model.h"

// Keys for every part of a huge expression would take quadratic time.
enum { LONGEST_INNER_PHRASE = 300, MOST_LINES_OF_A_STEP = 100 };

uint32_t model_key(const Model *model, uint64_t hash)
{
    return table_get(&model->key_indexes, BYTES_OF(hash));
}

static void add_mention(Model *model, uint32_t index, uint64_t hash, StepMention mention)
{
    uint32_t *key = table_at(model->arena, &model->key_indexes, BYTES_OF(hash));
    if (*key == NO_INDEX) {
        *key = model->keys.count;
        VECTOR_PUSH(model->arena, &model->keys, (Indexes){0});
    }
    mention.key = *key;
    ModelStep *step = &model->steps.items[index];
    for (uint32_t i = 0; i < step->mentions.count; i++) {
        StepMention *known = &step->mentions.items[i];
        if (known->key == mention.key) {
            known->is_fragment &= mention.is_fragment;
            known->last_step =
                mention.last_step > known->last_step ? mention.last_step : known->last_step;
            known->polarity = known->polarity ? known->polarity : mention.polarity;
            return;
        }
    }
    VECTOR_PUSH(model->arena, &model->keys.items[mention.key], index);
    VECTOR_PUSH(model->arena, &step->mentions, mention);
}

// A test is also named by the opposite condition.
static void add_code(Model *model, uint32_t step, LabelCode code, StepMention mention)
{
    *table_at(model->arena, &model->loose_hashes, BYTES_OF(code.loose_hash)) = 1;
    add_mention(model, step, code.hash, mention);
    if (mention.polarity == POLARITY_UNKNOWN)
        return;
    mention.polarity = mention.polarity == POLARITY_SAME ? POLARITY_FLIPPED : POLARITY_SAME;
    add_mention(model, step, code.hash ^ CODE_NEGATED, mention);
}

static LabelCode code_of_text(const Model *model, Text text)
{
    Arena scratch = {0};
    LabelCode code = code_of(words_of_source(&scratch, text), &model->names, false);
    arena_free(&scratch);
    return code;
}

static void add_step_keys(Model *model, const Cfg *cfg, uint32_t index)
{
    ModelStep *step = &model->steps.items[index];
    const Operation *operation = step->operation;
    StepMention mention = {.last_step = index};
    uint32_t first = step->range.start.line;
    uint32_t last = step_is_border(step) ? first : step->range.end.line;
    for (uint32_t line = first; line <= last && line - first < MOST_LINES_OF_A_STEP; line++)
        add_mention(model, index, line, mention);
    if (step->kind == STEP_OPERATION || step->kind == STEP_CONSTANT_TEST) {
        add_mention(model, index, operation->at.line, mention);
        if (range_is_known(operation->store_range))
            add_mention(model, index, operation->store_range.start.line, mention);
        Buffer text = {0};
        if (operation->kind != OP_BINARY || operation->op != OPERATOR_NONE)
            operation_write(&text, cfg, cfg->functions.items[step->function], operation);
        mention.polarity = operation->kind == OP_IF ? POLARITY_SAME : POLARITY_UNKNOWN;
        if (text.length > 0)
            add_code(model, index, code_of_text(model, buffer_text(&text)), mention);
        buffer_free(&text);
    }
    if (step->kind == STEP_EXIT || step_does(step, OP_RETURN)) {
        mention.is_fragment = operation && operation->operand_count > 0;
        add_code(model, index, code_of_text(model, text_of("return")), mention);
        if (operation && !mention.is_fragment)
            add_code(model, index, code_of_text(model, text_of("return nil")), mention);
    }
}

// ---- Phrases ------------------------------------------------------------------------------------

typedef struct {
    Position start;
    uint32_t step;
} Placed;

typedef struct {
    Model *model;
    VECTOR(Placed) placed; // one function's steps, by position
    Indexes found;
} Phrasing;

static int compare_placed(const void *first, const void *second)
{
    const Placed *a = first, *b = second;
    int order = position_compare(a->start, b->start);
    return order ? order : (a->step > b->step) - (a->step < b->step);
}

// Valid until the next call.
static const Indexes *steps_within(Phrasing *phrasing, Range range)
{
    uint32_t low = 0, high = phrasing->placed.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (position_compare(phrasing->placed.items[middle].start, range.start) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    phrasing->found.count = 0;
    for (; low < phrasing->placed.count; low++) {
        Placed placed = phrasing->placed.items[low];
        if (position_compare(placed.start, range.end) >= 0)
            break;
        if (range_contains(range, phrasing->model->steps.items[placed.step].range))
            VECTOR_PUSH(phrasing->model->arena, &phrasing->found, placed.step);
    }
    return &phrasing->found;
}

static uint32_t last_of(const Indexes *steps)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < steps->count; i++)
        last = steps->items[i] > last ? steps->items[i] : last;
    return last;
}

static void add_phrase(Phrasing *phrasing, const Indexes *steps, Text text)
{
    LabelCode code = steps->count ? code_of_text(phrasing->model, text) : (LabelCode){0};
    StepMention mention = {.last_step = last_of(steps)};
    for (uint32_t i = 0; i < steps->count; i++)
        add_code(phrasing->model, steps->items[i], code, mention);
}

static Text text_in(const Phrasing *phrasing, Range range)
{
    return range_text(phrasing->model->sources, range);
}

static void add_abbreviation(Phrasing *phrasing, Range range, Range start, const char *rest)
{
    Text text = text_in(phrasing, start);
    const char *phrase = arena_format(phrasing->model->arena, "%.*s%s", TEXT_ARGUMENTS(text), rest);
    add_phrase(phrasing, steps_within(phrasing, range), text_of(phrase));
}

static void add_statement(Phrasing *phrasing, Range range)
{
    const Indexes *steps = steps_within(phrasing, range);
    add_phrase(phrasing, steps, text_in(phrasing, range));
    for (uint32_t i = 0; i < steps->count; i++) {
        phrasing->model->steps.items[steps->items[i]].statement = steps->items[0];
        phrasing->model->steps.items[steps->items[i]].statement_range = range;
    }
}

// Unless they branch, or leave the function in an ICFG.
static void make_optional(Phrasing *phrasing, Range range)
{
    Model *model = phrasing->model;
    const Indexes *steps = steps_within(phrasing, range);
    for (uint32_t i = 0; model->form == FORM_DRAWN && i < steps->count; i++) {
        ModelStep *step = &model->steps.items[steps->items[i]];
        step->is_optional |=
            step->out.count == 1 && model->arcs.items[step->out.items[0]].ways == WAY(EDGE_NEXT);
    }
}

static bool is_negation(const AstNode *node)
{
    return node->kind == AST_UNARY && node->unary.op == OPERATOR_NOT;
}

static void add_inner_phrase(Phrasing *phrasing, const AstNode *node, bool is_negated)
{
    const AstNode *core = node;
    bool flips = false;
    for (; is_negation(core); core = core->unary.operand)
        flips = !flips;
    const Indexes *steps = steps_within(phrasing, node->range);
    if (steps->count == 0)
        return;
    Model *model = phrasing->model;
    LabelCode code = code_of_text(model, text_in(phrasing, node->range));
    uint32_t last = last_of(steps);
    LabelCode opposite = code;
    opposite.hash ^= CODE_NEGATED;
    bool is_condition = step_does(&model->steps.items[last], OP_IF) &&
                        range_equals(model->steps.items[last].range, core->range);
    for (uint32_t i = 0; i < steps->count; i++) {
        ModelStep *step = &model->steps.items[steps->items[i]];
        const Operation *operation = step->operation;
        StepMention mention = {.last_step = last};
        if (operation && operation->kind == OP_IF && range_equals(step->range, core->range)) {
            mention.polarity = flips ? POLARITY_FLIPPED : POLARITY_SAME;
            // The outermost `!` comes first, and its phrase is the condition as written.
            step->is_inverted |= flips && !step->is_negated;
            step->is_negated |= is_negated || core != node;
            model->has_negated_test |= step->is_negated;
        }
        // In an ICFG, the store of a call's result may be drawn after the call.
        mention.is_fragment = operation && range_is_known(operation->store_range) &&
                              !range_contains(node->range, operation->store_range) &&
                              step->out.count == 1;
        add_code(model, steps->items[i], code, mention);
        if (is_condition && steps->items[i] != last)
            add_code(model, steps->items[i], opposite, mention);
    }
}

static void visit_expression(Phrasing *phrasing, const AstNode *node, bool is_negated)
{
    if (text_in(phrasing, node->range).length <= LONGEST_INNER_PHRASE) {
        add_inner_phrase(phrasing, node, is_negated);
        if (node->kind == AST_CALL)
            add_abbreviation(phrasing, node->range, node->call.callee->range, "(…)");
    }
    bool is_logic = node->kind == AST_AND || node->kind == AST_OR;
    is_negated = is_negation(node) || (is_logic && is_negated);
    for (AstWalk walk = ast_walk(node); node->kind != AST_LAMBDA && ast_walk_next(&walk);)
        visit_expression(phrasing, walk.child, is_negated);
}

static void visit_declarator(Phrasing *phrasing, const AstDeclarator *declarator)
{
    Range name = declarator->name.range;
    Range whole = declarator->value ? range_between(name, declarator->value->outer_range) : name;
    add_statement(phrasing, whole);
    if (declarator->value)
        visit_expression(phrasing, declarator->value, false);
    else
        make_optional(phrasing, name);
}

// What stands before the body, such as `for x in items`.
static void add_head(Phrasing *phrasing, const AstNode *node, const AstNode *body)
{
    Range head = {node->range.start, body->range.start, node->range.file};
    add_phrase(phrasing, steps_within(phrasing, head), text_in(phrasing, head));
}

static void visit_statement(Phrasing *phrasing, const AstNode *node);

static void visit_parts(Phrasing *phrasing, const AstNode *node)
{
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        visit_statement(phrasing, walk.child);
}

static void visit_simple(Phrasing *phrasing, const AstNode *node)
{
    add_statement(phrasing, node->range);
    visit_expression(phrasing, node, false);
}

// They get their constants at the top level's start, where a drawing may leave them out.
static void visit_static_variables(Phrasing *phrasing, const AstNode *class)
{
    for (AstWalk walk = ast_walk(class); ast_walk_next(&walk);) {
        if (walk.child->kind != AST_STATIC || walk.child->value->kind != AST_VAR)
            continue;
        visit_statement(phrasing, walk.child->value);
        Range whole = walk.child->range;
        add_phrase(phrasing, steps_within(phrasing, whole), text_in(phrasing, whole));
        make_optional(phrasing, whole);
    }
}

static void visit_statement(Phrasing *phrasing, const AstNode *node)
{
    switch (node->kind) {
    case AST_INTERFACE: break;
    case AST_CLASS: visit_static_variables(phrasing, node); break;
    case AST_FUNCTION:
        add_statement(phrasing, node->range);
        add_head(phrasing, node, node->function->body);
        make_optional(phrasing, node->range);
        break;
    case AST_VAR:
        for (uint32_t i = 0; i < node->declarators.count; i++)
            visit_declarator(phrasing, &node->declarators.items[i]);
        break;
    case AST_LABEL: add_abbreviation(phrasing, node->range, node->label.name.range, ""); break;
    case AST_FOR_IN:
        add_head(phrasing, node, node->for_in.body);
        // The source on its own may be short for the head, or misplace what runs before the loop.
        add_code(phrasing->model, last_of(&phrasing->found),
                 code_of_text(phrasing->model, text_in(phrasing, node->for_in.source->range)),
                 (StepMention){.is_fragment = true});
        visit_parts(phrasing, node);
        make_optional(phrasing, node->for_in.source->outer_range);
        break;
    case AST_SWITCH:
        visit_parts(phrasing, node);
        add_statement(phrasing,
                      range_between(node->range, node->switch_statement.value->outer_range));
        break;
    case AST_FOR:
        add_head(phrasing, node, node->loop.body);
        visit_parts(phrasing, node);
        break;
    case AST_WHILE:
    case AST_DO_WHILE: visit_parts(phrasing, node); break;
    case AST_SEQ: (node->seq.is_block ? visit_parts : visit_simple)(phrasing, node); break;
    case AST_ITE: (node->ite.is_statement ? visit_parts : visit_simple)(phrasing, node); break;
    default: visit_simple(phrasing, node);
    }
}

// An entry or exit node may say `gcd`, `gcd(a, b)` or `func gcd(a, b)`.
static void add_title(Phrasing *phrasing, const AstFunction *source)
{
    const ModelFunction *function = &phrasing->model->functions.items[source->index];
    uint32_t borders[] = {function->entry, function->end - 1};
    Indexes steps = {borders, 2, 2};
    if (!source->name.text)
        return;
    Range head = {source->range.start, source->body->range.start, source->range.file};
    add_phrase(phrasing, &steps, text_in(phrasing, head));
    head.start = source->name.range.start;
    add_phrase(phrasing, &steps, text_in(phrasing, head));
    add_phrase(phrasing, &steps, text_of(source->name.text));
    add_phrase(phrasing, &steps, text_of(function->name));
}

static void visit_function(Model *model, const AstFunction *source)
{
    const ModelFunction *function = &model->functions.items[source->index];
    Phrasing phrasing = {.model = model};
    for (uint32_t i = function->entry; i < function->end; i++) {
        const ModelStep *step = &model->steps.items[i];
        if (!step_is_border(step) && !(step_does(step, OP_RETURN) && step->operation->is_implicit))
            VECTOR_PUSH(model->arena, &phrasing.placed, (Placed){step->range.start, i});
    }
    if (phrasing.placed.count > 1)
        qsort(phrasing.placed.items, phrasing.placed.count, sizeof(Placed), compare_placed);
    add_title(&phrasing, source);
    visit_parts(&phrasing, source->body);
}

void model_add_keys(Model *model, const Ast *ast, const Cfg *cfg)
{
    const Source *source = model->sources->items[ast->files.items[0]->range.file];
    Arena scratch = {0};
    Words words = words_of_source(&scratch, source->text);
    for (uint32_t i = 0; i < words.count; i++) {
        if (words.items[i].kind <= WORD_NUMBER)
            *table_at(model->arena, &model->names, words.items[i].text) = 1;
    }
    arena_free(&scratch);
    model->line_count = source->line_starts.count;
    for (uint32_t i = 0; i < ast->functions.count; i++)
        visit_function(model, ast->functions.items[i]);
    for (uint32_t i = 0; i < model->steps.count; i++)
        add_step_keys(model, cfg, i);
}
