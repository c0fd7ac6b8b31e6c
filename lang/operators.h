// The operators that compute a value from their operands. `&&`, `||` and the assignments are not
// among them: those are control flow and stores.
#pragma once

#include <stdbool.h>

// X(name, spelling)
#define ARITHMETIC_OPERATORS(X) X(ADD, "+") X(SUB, "-") X(MUL, "*") X(DIV, "/") X(MOD, "%")
#define BIT_OPERATORS(X) X(AND, "&") X(OR, "|") X(XOR, "^") X(SHL, "<<") X(SHR, ">>")
#define COMPARISON_OPERATORS(X)                                                                    \
    X(EQ, "==") X(NE, "!=") X(LT, "<") X(LE, "<=") X(GT, ">") X(GE, ">=")
#define UNARY_OPERATORS(X) X(NEG, "-") X(NOT, "!") X(COMPLEMENT, "~")
#define BINARY_OPERATORS(X) ARITHMETIC_OPERATORS(X) BIT_OPERATORS(X) COMPARISON_OPERATORS(X)

typedef enum {
    OPERATOR_NONE,
#define X(name, spelling) OPERATOR_##name,
    BINARY_OPERATORS(X) UNARY_OPERATORS(X)
#undef X
        OPERATOR_COUNT
} Operator;

const char *operator_spelling(Operator op);
bool operator_is_comparison(Operator op);
bool operator_is_unary(Operator op);

// OPERATOR_NONE where there is none.
Operator operator_find(const char *spelling, bool unary);

// ---- Comparisons --------------------------------------------------------------------------------
// How two values can stand to each other. A comparison is the set of outcomes for which it is true,
// so its negation is the complement. That is right for nan too, where `!(a < b)` is not `a >= b`.

typedef enum {
    IS_LESS = 1,
    IS_EQUAL = 2,
    IS_GREATER = 4,
    IS_UNORDERED = 8, // nan, or unequal values that have no order
    ALL_OUTCOMES = 15,
} ComparisonOutcome;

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
