// How two values can stand to each other. A comparison is the set of outcomes for which it is true,
// so its negation is the complement. That is right for nan too, where `!(a < b)` is not `a >= b`.
#pragma once

#include "lang/operators.h"

typedef enum {
    IS_LESS = 1,
    IS_EQUAL = 2,
    IS_GREATER = 4,
    IS_UNORDERED = 8, // nan, or unequal values that have no order
    ALL_OUTCOMES = 15,
} Ordering;

static inline unsigned true_outcomes(Operator comparison)
{
    switch (comparison) {
    case OPERATOR_EQ: return IS_EQUAL;
    case OPERATOR_NE: return IS_LESS | IS_GREATER | IS_UNORDERED;
    case OPERATOR_LT: return IS_LESS;
    case OPERATOR_LE: return IS_LESS | IS_EQUAL;
    case OPERATOR_GT: return IS_GREATER;
    default: return IS_GREATER | IS_EQUAL;
    }
}

// Whether the outcomes are those of `==` or `!=`, which take values of any type.
static inline bool outcomes_ignore_order(unsigned outcomes)
{
    return (outcomes & IS_LESS) == (outcomes & IS_GREATER) >> 2;
}

// The same comparison with its operands exchanged.
static inline unsigned mirrored_outcomes(unsigned outcomes)
{
    return outcomes_ignore_order(outcomes) ? outcomes : outcomes ^ (IS_LESS | IS_GREATER);
}
