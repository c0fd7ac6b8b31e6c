// A set of orders is described by constraints: in this operation, that operand before this one.
#pragma once

#include "cfg/order.h"

// Sets that were split from one another share the end of their lists.
typedef struct Constraint {
    const AstNode *operation;
    uint32_t before, after;
    const struct Constraint *next;
} Constraint;

// Adds to `order` the choices that meet the constraints and otherwise stay as near to left to right
// as they can. False if the constraints contradict each other.
bool constraints_solve(Arena *arena, const Constraint *constraints, Order *order);
