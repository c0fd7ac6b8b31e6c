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
