// The loops. They differ in where the test stands and where `continue` goes.
#include "cfg/lower/lowering.h"

void lower_body(Lowering *lowering, const AstNode *body, LoopExits exits)
{
    LoopExits outer = lowering->exits;
    lowering->exits = exits;
    lower_statement(lowering, body);
    lowering->exits = outer;
}

// An empty endless loop stays as a block without operations, which then needs a line to show.
static void start_loop(Lowering *lowering, const AstNode *node, uint32_t head)
{
    fall_into(lowering, head);
    lowering->function->blocks.items[head].range = node->range;
}

// `while` is a `for` without a start and a next-expression.
//
//         start
//   test: if cond -> body, after
//   body: ...     -> next
//   next: ...     -> test
void lower_while(Lowering *lowering, const AstNode *node)
{
    const AstLoop *loop = &node->loop;
    uint32_t test = reserve_block(lowering), body = reserve_block(lowering),
             next = reserve_block(lowering);
    uint32_t after = reserve_block(lowering), outer_scope = lowering->scope;

    if (loop->start)
        lower_statement(lowering, loop->start);
    start_loop(lowering, node, test);
    if (loop->condition)
        lower_condition(lowering, loop->condition, body, after);
    else
        jump_to(lowering, body);
    start_block(lowering, body);
    lower_body(lowering, loop->body, (LoopExits){.on_break = after, .on_continue = next});
    fall_into(lowering, next);
    if (loop->next)
        lower_expression(lowering, loop->next, FOR_EFFECT);
    jump_to(lowering, test);
    lowering->scope = outer_scope;
    start_block(lowering, after);
}

//   body: ...     -> test
//   test: if cond -> body, after
void lower_do_while(Lowering *lowering, const AstNode *node)
{
    uint32_t body = reserve_block(lowering), test = reserve_block(lowering),
             after = reserve_block(lowering);

    start_loop(lowering, node, body);
    lower_body(lowering, node->loop.body, (LoopExits){.on_break = after, .on_continue = test});
    fall_into(lowering, test);
    lower_condition(lowering, node->loop.condition, body, after);
    start_block(lowering, after);
}

static void start_enumeration(Lowering *lowering, const AstForIn *loop)
{
    Range source = loop->source->outer_range;
    Operation *iterate = new_operation(lowering, OP_ITERATE, source, source.start, 1);
    iterate->operands[0] = lower_value(lowering, loop->source);
    append(lowering, iterate, declaration_of(lowering, loop->state, source, (Range){0}));
    lowering->scope = scope_of(lowering, loop->state);
}

static void take_next_item(Lowering *lowering, const AstNode *node)
{
    const AstForIn *loop = &node->for_in;
    Range source = loop->source->outer_range, head = range_between(node->range, source);
    Operation *next = new_operation(lowering, OP_NEXT, head, source.start, 1);
    next->operands[0] = variable_operand(lowering, loop->state, source);
    append(lowering, next,
           declaration_of(lowering, loop->variable.symbol, loop->variable.range, head));
}

//         t := iterate source
//   test: for x in t -> body, after
//   body: ...        -> test
void lower_for_in(Lowering *lowering, const AstNode *node)
{
    const AstForIn *loop = &node->for_in;
    uint32_t test = reserve_block(lowering), body = reserve_block(lowering),
             after = reserve_block(lowering);
    uint32_t outer_scope = lowering->scope;

    start_enumeration(lowering, loop);
    fall_into(lowering, test);
    take_next_item(lowering, node);
    add_edge(lowering, EDGE_ITEM, body);
    add_edge(lowering, EDGE_DONE, after);
    lowering->scope = scope_of(lowering, loop->variable.symbol);
    start_block(lowering, body);
    lower_body(lowering, loop->body, (LoopExits){.on_break = after, .on_continue = test});
    jump_to(lowering, test);
    lowering->scope = outer_scope;
    start_block(lowering, after);
}
