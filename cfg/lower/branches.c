// Selection: conditions, `if` and `ite`, the short circuits, and `switch`.
#include "cfg/lower/lowering.h"

static bool is_comparison(const AstNode *node)
{
    return node->kind == AST_BINARY && operator_is_comparison(node->binary.op);
}

static bool is_negation(const AstNode *node)
{
    return node->kind == AST_UNARY && node->unary.op == OPERATOR_NOT;
}

// A comparison is part of the test, also at the end of a `seq`: `if i < n`, without a temporary.
static void lower_test(Lowering *lowering, const AstNode *node, uint32_t if_true, uint32_t if_false)
{
    while (node->kind == AST_SEQ) {
        for (uint32_t i = 0; i + 1 < node->seq.items.count; i++)
            lower_expression(lowering, node->seq.items.items[i], FOR_EFFECT);
        node = VECTOR_LAST(&node->seq.items);
    }
    bool compares = is_comparison(node);
    Operation *test = new_operation(lowering, OP_IF, node->range,
                                    compares ? node->at : node->range.start, compares ? 2 : 1);
    if (compares) {
        test->op = node->binary.op;
        lower_operands(lowering, node, test->operands);
    } else {
        test->operands[0] = lower_value(lowering, node);
    }
    append(lowering, test, FOR_EFFECT);
    add_edge(lowering, EDGE_TRUE, if_true);
    add_edge(lowering, EDGE_FALSE, if_false);
}

// `!`, `&&` and `||` compute nothing here: they only decide where the edges go.
//
//   a && b:   if a -> right, if_false
//      right: if b -> if_true, if_false
void lower_condition(Lowering *lowering, const AstNode *node, uint32_t if_true, uint32_t if_false)
{
    if (node->kind == AST_CONSTANT && node->constant.kind == CONSTANT_BOOL) {
        jump_to(lowering, node->constant.boolean ? if_true : if_false);
    } else if (is_negation(node)) {
        // NOLINTNEXTLINE(readability-suspicious-call-argument): swapping them is what `!` means
        lower_condition(lowering, node->unary.operand, if_false, if_true);
    } else if (node->kind == AST_AND || node->kind == AST_OR) {
        uint32_t right = reserve_block(lowering);
        lower_condition(lowering, node->binary.left, node->kind == AST_AND ? right : if_true,
                        node->kind == AST_AND ? if_false : right);
        start_block(lowering, right);
        lower_condition(lowering, node->binary.right, if_true, if_false);
    } else {
        lower_test(lowering, node, if_true, if_false);
    }
}

// Two arms must leave their value in the same place, so it is chosen before either.
static Destination shared_destination(Lowering *lowering, Destination destination, Range range)
{
    if (destination.want != WANT_OPERAND)
        return destination;
    return (Destination){.want = WANT_STORED, .place = new_temporary(lowering, range)};
}

static void lower_arm(Lowering *lowering, const AstIte *ite, const AstNode *arm,
                      Destination destination)
{
    if (arm && ite->is_statement)
        lower_statement(lowering, arm);
    else if (arm)
        lower_expression(lowering, arm, destination);
}

//              if cond -> then, otherwise
//   then:      ...     -> after
//   otherwise: ...     -> after
Operand lower_ite(Lowering *lowering, const AstNode *node, Destination destination)
{
    const AstIte *ite = &node->ite;
    uint32_t then = reserve_block(lowering), otherwise = reserve_block(lowering);
    uint32_t after = reserve_block(lowering);
    destination = shared_destination(lowering, destination, node->range);

    lower_condition(lowering, ite->condition, then, otherwise);
    start_block(lowering, then);
    lower_arm(lowering, ite, ite->then, destination);
    jump_to(lowering, after);
    start_block(lowering, otherwise);
    lower_arm(lowering, ite, ite->otherwise, destination);
    fall_into(lowering, after);
    return destination.place;
}

static void store_outcome(Lowering *lowering, const AstNode *node, bool outcome,
                          Destination destination)
{
    if (destination.want == WANT_NOTHING)
        return;
    Constant value = {.kind = CONSTANT_BOOL, .boolean = outcome};
    Operation *copy = new_copy(lowering, constant_operand(value, node->range));
    copy->is_implicit = true;
    append(lowering, copy, destination);
}

// As a value, `a && b` is `ite(a && b, true, false)`, which also checks that `b` is a bool.
Operand lower_short_circuit(Lowering *lowering, const AstNode *node, Destination destination)
{
    uint32_t if_true = reserve_block(lowering), if_false = reserve_block(lowering);
    uint32_t after = reserve_block(lowering);
    destination = shared_destination(lowering, destination, node->range);

    lower_condition(lowering, node, if_true, if_false);
    start_block(lowering, if_true);
    store_outcome(lowering, node, true, destination);
    jump_to(lowering, after);
    start_block(lowering, if_false);
    store_outcome(lowering, node, false, destination);
    fall_into(lowering, after);
    return destination.place;
}

// Without a case there is nothing to decide, so the value is only evaluated.
static void lower_dispatch(Lowering *lowering, const AstNode *node, const uint32_t *arm_blocks,
                           uint32_t after)
{
    const AstSwitch *statement = &node->switch_statement;
    uint32_t otherwise = after;
    bool has_case = false;
    for (uint32_t i = 0; i < statement->arms.count; i++) {
        if (statement->arms.items[i].constants.count == 0)
            otherwise = arm_blocks[i];
        else
            has_case = true;
    }
    if (!has_case) {
        lower_expression(lowering, statement->value, FOR_EFFECT);
        jump_to(lowering, otherwise);
        return;
    }

    Range head = range_between(node->range, statement->value->outer_range);
    Operation *dispatch = new_operation(lowering, OP_SWITCH, head, node->at, 1);
    dispatch->operands[0] = lower_value(lowering, statement->value);
    append(lowering, dispatch, FOR_EFFECT);
    for (uint32_t i = 0; i < statement->arms.count; i++) {
        const AstNodes *constants = &statement->arms.items[i].constants;
        for (uint32_t c = 0; c < constants->count; c++)
            add_edge(lowering, EDGE_CASE, arm_blocks[i])->value = constants->items[c]->constant;
    }
    add_edge(lowering, EDGE_DEFAULT, otherwise);
}

// `break` leaves the switch, but `continue` still belongs to the loop around it.
//
//        switch value -> an arm for each case, default or after
//   arm: ...          -> after
void lower_switch(Lowering *lowering, const AstNode *node)
{
    const AstSwitch *statement = &node->switch_statement;
    uint32_t after = reserve_block(lowering);
    uint32_t *arm_blocks = ARENA_ARRAY(&lowering->scratch, uint32_t, statement->arms.count);
    for (uint32_t i = 0; i < statement->arms.count; i++)
        arm_blocks[i] = reserve_block(lowering);

    lower_dispatch(lowering, node, arm_blocks, after);
    LoopExits exits = {.on_break = after, .on_continue = lowering->exits.on_continue};
    for (uint32_t i = 0; i < statement->arms.count; i++) {
        start_block(lowering, arm_blocks[i]);
        lower_body(lowering, statement->arms.items[i].body, exits);
        jump_to(lowering, after);
    }
    start_block(lowering, after);
}
