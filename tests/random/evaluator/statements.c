// Statements. A `goto` leaves statements until a block holds its label, and then control *seeks*:
// it goes down to the label and evaluates nothing on the way. A generator goes on by seeking the
// `yield` at which it paused, with the environment that it had there.
#include <string.h>

#include "ast/walk.h"
#include "tests/random/evaluator/world.h"

static bool holds(const AstNode *node, const AstNode *sought)
{
    return range_contains(node->range, sought->range);
}

static bool is_resuming(const Activation *call)
{
    return call->sought && call->sought->kind == AST_YIELD;
}

static const AstNode *find_label(const AstNode *node, const char *name)
{
    if (node->kind == AST_LABEL && strcmp(node->label.name.text, name) == 0)
        return node;
    if (node->kind == AST_FUNCTION || node->kind == AST_LAMBDA || node->kind == AST_CLASS)
        return NULL;
    const AstNode *found = NULL;
    for (AstWalk walk = ast_walk(node); !found && ast_walk_next(&walk);)
        found = find_label(walk.child, name);
    return found;
}

// Bindings are in source order, so those that a node and what follows it have made are on top.
static void forget_from(Activation *call, const AstNode *node)
{
    while (call->environment &&
           position_compare(call->environment->declared, node->range.start) >= 0)
        call->environment = call->environment->outer;
}

static Completion leave(Activation *call, const AstNode *node, Completion completion)
{
    if (completion != YIELDS)
        forget_from(call, node);
    return completion;
}

static void declare_as_nil(World *world, Activation *call, const AstNode *node)
{
    if (node->kind == AST_FUNCTION)
        binding_add(world, &call->environment, node->function->name, NOTHING);
    for (uint32_t i = 0; node->kind == AST_VAR && i < node->declarators.count; i++)
        binding_add(world, &call->environment, node->declarators.items[i].name, NOTHING);
}

static void run_var(World *world, Activation *call, const AstNode *node, bool is_static)
{
    for (uint32_t i = 0; i < node->declarators.count; i++) {
        const AstDeclarator *declarator = &node->declarators.items[i];
        Datum value =
            declarator->value ? evaluate_expression(world, call, declarator->value) : NOTHING;
        if (is_static)
            binding_find(world->statics, declarator->name.text)->value = value;
        else
            binding_add(world, &call->environment, declarator->name, value);
    }
}

// From item `next` of the block to the one that holds what is sought.
static uint32_t seek_item(World *world, Activation *call, const AstNode *block, uint32_t next)
{
    AstNode *const *items = block->seq.items.items;
    uint32_t target = 0;
    while (!holds(items[target], call->sought))
        target++;
    if (is_resuming(call))
        return target;
    for (; next < target && block != world->file; next++)
        declare_as_nil(world, call, items[next]);
    forget_from(call, items[target]);
    return target;
}

static Completion run_item(World *world, Activation *call, const AstNode *block,
                           const AstNode *item)
{
    if (block != world->file || (item->kind != AST_VAR && item->kind != AST_FUNCTION))
        return execute_statement(world, call, item);
    if (item->kind == AST_VAR)
        run_var(world, call, item, true);
    return GOES_ON;
}

static Completion run_block(World *world, Activation *call, const AstNode *block)
{
    uint32_t next = call->sought ? seek_item(world, call, block, 0) : 0;
    while (next < block->seq.items.count) {
        Completion completion = run_item(world, call, block, block->seq.items.items[next++]);
        if (completion == JUMPS && holds(block, call->sought))
            next = seek_item(world, call, block, next);
        else if (completion != GOES_ON)
            return leave(call, block, completion);
    }
    return leave(call, block, GOES_ON);
}

static Completion run_if(World *world, Activation *call, const AstIte *ite)
{
    bool truth = call->sought ? holds(ite->then, call->sought)
                              : evaluate_condition(world, call, ite->condition);
    const AstNode *branch = truth ? ite->then : ite->otherwise;
    return branch ? execute_statement(world, call, branch) : GOES_ON;
}

static bool ends_loop(Completion completion)
{
    return completion != GOES_ON && completion != CONTINUES;
}

static Completion without_break(Completion completion)
{
    return completion == BREAKS ? GOES_ON : completion;
}

static Completion run_loop(World *world, Activation *call, const AstNode *node)
{
    const AstLoop *loop = &node->loop;
    if (loop->start && !call->sought)
        execute_statement(world, call, loop->start);
    else if (loop->start && !is_resuming(call))
        declare_as_nil(world, call, loop->start);
    for (bool skips_test = call->sought || node->kind == AST_DO_WHILE;
         skips_test || !loop->condition || evaluate_condition(world, call, loop->condition);
         skips_test = false) {
        Completion completion = execute_statement(world, call, loop->body);
        if (ends_loop(completion))
            return leave(call, node, without_break(completion));
        if (loop->next)
            evaluate_expression(world, call, loop->next);
    }
    return leave(call, node, GOES_ON);
}

// The loop's cursor is bound to a keyword, so that a paused generator keeps it.
static void start_enumeration(World *world, Activation *call, const AstNode *node)
{
    Cursor *cursor = ARENA_NEW(world->arena, Cursor);
    cursor->source = evaluate_expression(world, call, node->for_in.source);
    world->at = (Position){0};
    if (datum_has_method(cursor->source, "iter"))
        cursor->source = apply_method(world, cursor->source, "iter", (Data){0});
    binding_add(world, &call->environment, (AstName){.text = "for", .range = node->range},
                (Datum){AN_ITERATOR, .cursor = cursor});
}

static bool start_round(World *world, Activation *call, const AstNode *node)
{
    call->environment = binding_find(call->environment, "for");
    Cursor *cursor = call->environment->value.cursor;
    Sort sort = cursor->source.sort;
    Datum item = NOTHING;
    bool has_item;
    world->at = (Position){0};
    if (sort == A_LIST || sort == A_STRING || sort == A_RANGE) {
        has_item = cursor_advance(world, cursor, &item);
    } else {
        item = apply_method(world, cursor->source, "next", (Data){0});
        has_item = item.sort != A_DONE;
    }
    binding_add(world, &call->environment, node->for_in.variable, item);
    return has_item;
}

static Completion run_for_in(World *world, Activation *call, const AstNode *node)
{
    if (!call->sought)
        start_enumeration(world, call, node);
    while (call->sought || start_round(world, call, node)) {
        Completion completion = execute_statement(world, call, node->for_in.body);
        if (ends_loop(completion))
            return leave(call, node, without_break(completion));
    }
    return leave(call, node, GOES_ON);
}

static bool arm_matches(World *world, Activation *call, const AstArm *arm, Datum value)
{
    for (uint32_t i = 0; i < arm->constants.count; i++) {
        Datum constant = evaluate_expression(world, call, arm->constants.items[i]);
        if (constant.sort == value.sort && data_equal(constant, value))
            return true;
    }
    return false;
}

static Completion run_switch(World *world, Activation *call, const AstSwitch *choice)
{
    Datum value = call->sought ? NOTHING : evaluate_expression(world, call, choice->value);
    const AstNode *body = NULL;
    for (uint32_t i = 0; i < choice->arms.count; i++) {
        const AstArm *arm = &choice->arms.items[i];
        if (call->sought
                ? holds(arm->body, call->sought)
                : arm_matches(world, call, arm, value) || (!body && arm->constants.count == 0))
            body = arm->body;
    }
    return body ? without_break(execute_statement(world, call, body)) : GOES_ON;
}

Completion execute_statement(World *world, Activation *call, const AstNode *node)
{
    world_spend(world, 1);
    if (call->sought == node) {
        call->sought = NULL;
        return GOES_ON;
    }
    switch (node->kind) {
    case AST_SEQ: return run_block(world, call, node);
    case AST_ITE: return run_if(world, call, &node->ite);
    case AST_WHILE:
    case AST_DO_WHILE:
    case AST_FOR: return run_loop(world, call, node);
    case AST_FOR_IN: return run_for_in(world, call, node);
    case AST_SWITCH: return run_switch(world, call, &node->switch_statement);
    case AST_BREAK: return BREAKS;
    case AST_CONTINUE: return CONTINUES;
    case AST_GOTO:
        call->sought = find_label(call->function.code->body, node->jump.name.text);
        return JUMPS;
    case AST_RETURN:
        call->result = node->value ? evaluate_expression(world, call, node->value) : NOTHING;
        return RETURNS;
    case AST_YIELD:
        call->result = evaluate_expression(world, call, node->value);
        call->sought = node;
        return YIELDS;
    case AST_VAR: run_var(world, call, node, false); break;
    case AST_FUNCTION:
        declare_as_nil(world, call, node);
        call->environment->value = evaluate_function(world, call, node->function);
        break;
    case AST_CLASS:
    case AST_INTERFACE:
    case AST_LABEL:
    case AST_EMPTY: break;
    default: evaluate_expression(world, call, node);
    }
    return GOES_ON;
}
