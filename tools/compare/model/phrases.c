// What the syntax tree adds to the model. Each statement and expression is a phrase that a label
// may quote, and it names the steps that lie inside it. The tree also tells which steps make one
// statement, which tests stand under `!`, and which steps a drawing of statements does not show.
#include <stdlib.h>

#include "ast/walk.h"
#include "tools/compare/model/model.h"

// Keys for every part of a huge expression would take quadratic time.
enum { LONGEST_INNER_PHRASE = 300 };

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

static void add_phrase(Phrasing *phrasing, const Indexes *steps, Text text)
{
    model_add_code_key(phrasing->model, steps, text, NO_INDEX, POLARITY_UNKNOWN);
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
    uint32_t first = NO_INDEX;
    for (uint32_t i = 0; i < steps->count; i++) {
        phrasing->model->steps.items[steps->items[i]].statement = steps->items[0];
        first = steps->items[i] < first ? steps->items[i] : first;
    }
    if (steps->count > 1)
        phrasing->model->steps.items[first].statement_range = range;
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
    uint32_t test = NO_INDEX;
    for (uint32_t i = 0; i < steps->count; i++) {
        ModelStep *step = &phrasing->model->steps.items[steps->items[i]];
        if (step->operation && step->operation->kind == OP_IF &&
            range_equals(step->range, core->range)) {
            test = steps->items[i];
            // The outermost `!` comes first, and its phrase is the condition as written.
            step->is_inverted |= flips && !step->is_negated;
            step->is_negated |= is_negated || core != node;
            phrasing->model->has_negated_test |= step->is_negated;
        }
    }
    model_add_code_key(phrasing->model, steps, text_in(phrasing, node->range), test,
                       flips ? POLARITY_FLIPPED : POLARITY_SAME);
}

static void visit_expression(Phrasing *phrasing, const AstNode *node, bool is_negated)
{
    if (text_in(phrasing, node->range).length <= LONGEST_INNER_PHRASE) {
        add_inner_phrase(phrasing, node, is_negated);
        if (node->kind == AST_CALL)
            add_abbreviation(phrasing, node->range, node->call.callee->range, "(…)");
        if (node->kind == AST_ASSIGN)
            add_abbreviation(phrasing, node->range, node->assign.place->range, " := …");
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
    add_abbreviation(phrasing, whole, name, " := …");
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

static void visit_statement(Phrasing *phrasing, const AstNode *node)
{
    switch (node->kind) {
    case AST_CLASS: break;
    case AST_FUNCTION:
        add_statement(phrasing, node->range);
        add_head(phrasing, node, node->function->body);
        make_optional(phrasing, node->range);
        break;
    case AST_VAR:
        add_phrase(phrasing, steps_within(phrasing, node->range), text_in(phrasing, node->range));
        for (uint32_t i = 0; i < node->declarators.count; i++)
            visit_declarator(phrasing, &node->declarators.items[i]);
        break;
    case AST_LABEL: add_abbreviation(phrasing, node->range, node->label.name.range, ""); break;
    case AST_FOR_IN:
        add_head(phrasing, node, node->for_in.body);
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

void model_add_phrases(Model *model, const Ast *ast)
{
    const Source *source = model->sources->items[ast->files.items[0]->range.file];
    Arena scratch = {0};
    Words words = words_of_source(&scratch, source->text);
    for (uint32_t i = 0; i < words.count; i++)
        *table_at(model->arena, &model->names, words.items[i].text) = 1;
    arena_free(&scratch);
    model->line_count = source->line_starts.count;
    for (uint32_t i = 0; i < ast->functions.count; i++)
        visit_function(model, ast->functions.items[i]);
}
