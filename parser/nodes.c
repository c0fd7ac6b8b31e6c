#include "parser/nodes.h"

#include "ast/walk.h"
#include "lang/arithmetic.h"
#include "lexer/lexer.h"

// Every later phase recurses over the tree, so its height is bounded here. The parser's own stack
// does not do that: it stays flat while `1 + 1 + ...` grows to the left.
static void set_height(Parse *parse, AstNode *node, uint32_t height)
{
    node->height = height;
    if (height > tree_height_limit() && parse->end != PARSE_TOO_DEEP) {
        parse->end = PARSE_TOO_DEEP;
        parse->too_deep = range_at(node->range.file, node->at);
    }
}

AstNode *new_node(Parse *parse, const AstNode *contents)
{
    AstNode *node = ARENA_NEW(parse->arena, AstNode);
    *node = *contents;
    node->outer_range = node->range;
    uint32_t tallest = 0;
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        tallest = walk.child->height > tallest ? walk.child->height : tallest;
    set_height(parse, node, tallest + 1);
    return node;
}

AstNode *parenthesize(Parse *parse, Range whole, AstNode *node)
{
    node->outer_range = whole;
    set_height(parse, node, node->height + 1);
    return node;
}

AstName new_name(Parse *parse, const Token *token)
{
    return (AstName){.text = arena_copy(parse->arena, token->text.bytes, token->text.length),
                     .range = token->range};
}

AstNode *new_constant(Parse *parse, const Token *token)
{
    AstNode *node = NODE(AST_CONSTANT, token->range, token->range,
                         .constant = token_constant(parse->arena, token));
    if (token_needs_minus(token))
        VECTOR_PUSH(parse->arena, &parse->large_integers, node);
    return node;
}

AstNode *new_this(Parse *parse, Range range)
{
    return NODE(AST_NAME, range, range, .name = {.text = "this", .range = range});
}

// A number without parentheses and without a minus of its own, so just one token.
static bool is_bare_number(const Parse *parse, const AstNode *node)
{
    return node->kind == AST_CONSTANT && node->height == 1 && node != parse->negated &&
           (node->constant.kind == CONSTANT_INT || node->constant.kind == CONSTANT_FLOAT);
}

AstNode *new_negation(Parse *parse, Range whole, AstNode *operand)
{
    if (!is_bare_number(parse, operand))
        return NODE(AST_UNARY, whole, whole, .unary = {OPERATOR_NEG, operand});
    if (parse->large_integers.count > 0 && VECTOR_LAST(&parse->large_integers) == operand)
        parse->large_integers.count--;
    Constant number = operand->constant;
    if (number.kind == CONSTANT_INT)
        number.integer = int_neg(number.integer);
    else
        number.real = -number.real;
    return parse->negated = NODE(AST_CONSTANT, whole, whole, .constant = number);
}

AstNode *new_block(Parse *parse, Range whole, AstNodes items)
{
    return NODE(AST_SEQ, whole, whole, .seq = {true, items});
}

AstNode *new_function(Parse *parse, AstKind kind, Range whole, AstName name, AstNames parameters,
                      AstNode *body)
{
    AstFunction *function = ARENA_NEW(parse->arena, AstFunction);
    *function = (AstFunction){.name = name, .parameters = parameters, .body = body, .range = whole};
    return NODE(kind, whole, whole, .function = function);
}

// An arm has no braces, so its block reaches from its first statement to its last.
AstNode *new_switch(Parse *parse, Range whole, AstNode *value, AstArms arms)
{
    for (AstArm *arm = arms.items; arms.count > 0 && arm <= &VECTOR_LAST(&arms); arm++) {
        AstNodes items = arm->body->seq.items;
        Range range = items.count ? range_between(items.items[0]->outer_range,
                                                  VECTOR_LAST(&items)->outer_range)
                                  : arm->range;
        arm->body = new_block(parse, range, items);
    }
    return NODE(AST_SWITCH, whole, whole, .switch_statement = {value, arms});
}

AstNodes add_node(Parse *parse, AstNodes nodes, AstNode *node)
{
    VECTOR_PUSH(parse->arena, &nodes, node);
    return nodes;
}

AstNames add_name(Parse *parse, AstNames names, AstName name)
{
    VECTOR_PUSH(parse->arena, &names, name);
    return names;
}

AstClass *add_member(Parse *parse, AstClass *class, AstNode *member)
{
    VECTOR_PUSH(parse->arena, &class->methods, member);
    return class;
}

AstArms add_arm(Parse *parse, AstArms arms, Range head, AstNodes constants)
{
    AstArm arm = {constants, new_block(parse, head, (AstNodes){0}), head};
    VECTOR_PUSH(parse->arena, &arms, arm);
    return arms;
}

AstArms add_to_last_arm(Parse *parse, AstArms arms, AstNode *statement)
{
    VECTOR_PUSH(parse->arena, &VECTOR_LAST(&arms).body->seq.items, statement);
    return arms;
}

AstNodes add_to_file(Parse *parse, AstNodes nodes, AstNode *node, uint32_t next_token)
{
    parse->statement_ends[0] = parse->statement_ends[1];
    parse->statement_ends[1] = next_token;
    return add_node(parse, nodes, node);
}
