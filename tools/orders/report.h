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

// The parts of one sequence's column: its order in words, its operations, its result, and its
// order as options.
typedef enum { PART_HEADING, PART_STEPS, PART_RESULT, PART_OPTIONS, PART_COUNT } ColumnPart;

typedef struct {
    Names parts[PART_COUNT];
} SequenceColumn;

SequenceColumn sequence_column(Arena *arena, const Sequence *sequence);

// With its number in front: "(2) t2 := n * 2".
const char *numbered_step(Arena *arena, Step step);

// The source of a tree's node, on one line.
const char *tree_node_text(Arena *arena, const Sources *sources, const TreeNode *node);
