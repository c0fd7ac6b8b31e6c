// The constructors that the actions of grammar.y call. Each takes the range of the whole phrase,
// and where there is one, the token that its messages point at.
#pragma once

#include "parser/parser.h"

// A node of a kind, with its variant: NODE(AST_YIELD, range, at, .value = value).
#define NODE(node_kind, whole, at_range, ...)                                                      \
    new_node(parse,                                                                                \
             &(AstNode){.kind = node_kind, .range = whole, .at = (at_range).start, __VA_ARGS__})

AstNode *new_node(Parse *parse, const AstNode *contents);
AstName new_name(Parse *parse, const Token *token);
AstNode *new_constant(Parse *parse, const Token *token);
AstNode *new_this(Parse *parse, Range range);
AstNode *new_negation(Parse *parse, Range whole, AstNode *operand);
AstNode *new_block(Parse *parse, Range whole, AstNodes items);
AstNode *new_function(Parse *parse, AstKind kind, Range whole, AstName name, AstNames parameters,
                      AstNode *body);
AstNode *new_switch(Parse *parse, Range whole, AstNode *value, AstArms arms);
AstNode *parenthesize(Parse *parse, Range whole, AstNode *node);

AstNodes add_node(Parse *parse, AstNodes nodes, AstNode *node);
AstNames add_name(Parse *parse, AstNames names, AstName name);
AstClass *add_member(Parse *parse, AstClass *class, AstNode *member);
AstArms add_arm(Parse *parse, AstArms arms, Range head, AstNodes constants);
AstArms add_to_last_arm(Parse *parse, AstArms arms, AstNode *statement);
AstNodes add_to_file(Parse *parse, AstNodes nodes, AstNode *node, uint32_t next_token);
