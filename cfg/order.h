// The one source of operand order. Lowering, the steppers and the order explorer all ask here.
#pragma once

#include "ast/ast.h"

// `--order LINE:COL=2,1,3`
typedef struct {
    Position at;
    Indexes operands; // a permutation, counted from 0
} OrderChoice;

// A zeroed Order is left to right.
typedef struct {
    bool right_to_left;
    VECTOR(OrderChoice) choices; // about the program's last file; a later choice wins
} Order;

// Adds one value of `--order`. Gives NULL, or what is wrong with it.
const char *order_add(Arena *arena, Order *order, const char *value);

// LINE:COL
bool order_read_position(const char *text, Position *at);

// As `--order` takes it: "3:14=2,1".
const char *order_choice_text(Arena *arena, const OrderChoice *choice);
bool order_choice_is_left_to_right(const OrderChoice *choice);

// The operands whose order is open, in the order in which they are written; none for a node whose
// order is fixed. The operands of an assignment are its place and its value.
uint32_t ordered_operand_count(const AstNode *node);
const AstNode *ordered_operand(const AstNode *node, uint32_t index);

// Which operand of `node` is evaluated in the given turn. Both count from 0.
uint32_t order_operand_at_turn(const Order *order, const Ast *ast, const AstNode *node,
                               uint32_t turn);

// Reports each choice that names no operation, or the wrong number of operands.
bool order_check(const Order *order, const Ast *ast, Diagnostics *diagnostics);

// The operation of the program's last file that stands at a position; NULL after reporting that
// there is none.
const AstNode *order_find_operation(const Ast *ast, Position at, Diagnostics *diagnostics);
