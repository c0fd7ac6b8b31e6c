// What `ite orders` prints, for a whole program and for one expression.
#pragma once

#include <stdio.h>

#include "tools/orders/sequences.h"

void exploration_write_text(FILE *out, const Exploration *exploration);
void exploration_write_json(FILE *out, const Exploration *exploration);

void expression_orders_write_text(FILE *out, const Sources *sources,
                                  const ExpressionOrders *orders);
void expression_orders_write_json(FILE *out, const Sources *sources,
                                  const ExpressionOrders *orders);
void expression_orders_write_dot(FILE *out, const Sources *sources, const ExpressionOrders *orders);

// The lines of one sequence's column: its order, its operations, and its result.
Names sequence_column(Arena *arena, const Sequence *sequence);

// The source of a tree's node, on one line.
const char *tree_node_text(Arena *arena, const Sources *sources, const TreeNode *node);
