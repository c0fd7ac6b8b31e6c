#include "lang/operators.h"

#include <string.h>

static const char *const spellings[OPERATOR_COUNT] = {[OPERATOR_NONE] = "",
#define X(name, spelling) [OPERATOR_##name] = (spelling),
                                                      BINARY_OPERATORS(X) UNARY_OPERATORS(X)
#undef X
};

const char *operator_spelling(Operator op)
{
    return spellings[op];
}

bool operator_is_comparison(Operator op)
{
    return op >= OPERATOR_EQ && op <= OPERATOR_GE;
}

bool operator_is_unary(Operator op)
{
    return op >= OPERATOR_NEG && op <= OPERATOR_COMPLEMENT;
}

Operator operator_find(const char *spelling, bool unary)
{
    for (Operator op = OPERATOR_NONE + 1; op < OPERATOR_COUNT; op++) {
        if (operator_is_unary(op) == unary && strcmp(spellings[op], spelling) == 0)
            return op;
    }
    return OPERATOR_NONE;
}
