// What the operators do with values of every type.
#pragma once

#include <math.h>

#include "lang/arithmetic.h"
#include "lang/operators.h"
#include "vm/data/strings.h"

ALWAYS_INLINE bool divides_by_zero(Operator op, int64_t b)
{
    return (op == OPERATOR_DIV || op == OPERATOR_MOD) && b == 0;
}

ALWAYS_INLINE int64_t int_arithmetic(Operator op, int64_t a, int64_t b)
{
    switch (op) {
    case OPERATOR_ADD: return int_add(a, b);
    case OPERATOR_SUB: return int_sub(a, b);
    case OPERATOR_MUL: return int_mul(a, b);
    case OPERATOR_DIV: return int_div(a, b);
    case OPERATOR_MOD: return int_mod(a, b);
    case OPERATOR_AND: return a & b;
    case OPERATOR_OR: return a | b;
    case OPERATOR_XOR: return a ^ b;
    case OPERATOR_SHL: return int_shl(a, b);
    default: return int_shr(a, b);
    }
}

ALWAYS_INLINE double float_arithmetic(Operator op, double a, double b)
{
    switch (op) {
    case OPERATOR_ADD: return a + b;
    case OPERATOR_SUB: return a - b;
    case OPERATOR_MUL: return a * b;
    case OPERATOR_DIV: return a / b;
    default: return fmod(a, b);
    }
}

ALWAYS_INLINE ComparisonOutcome compare_floats(double a, double b)
{
    return a < b ? IS_LESS : a > b ? IS_GREATER : a == b ? IS_EQUAL : IS_UNORDERED;
}

// Both are numbers.
ALWAYS_INLINE ComparisonOutcome compare_numbers(Value a, Value b)
{
    if (a.tag == TAG_INT && b.tag == TAG_INT)
        return (ComparisonOutcome)(IS_LESS << ((a.as.integer >= b.as.integer) +
                                               (a.as.integer > b.as.integer)));
    return compare_floats(number_as_float(a), number_as_float(b));
}

ComparisonOutcome compare_strings(const String *a, const String *b);
bool values_equal(Value a, Value b);

bool apply_arithmetic(Vm *vm, Operator op, Value a, Value b, Value *result);
bool apply_comparison(Vm *vm, Operator op, Value a, Value b, Value *result);
bool apply_unary(Vm *vm, Operator op, Value a, Value *result);

// Fails because a condition, or the operand of `!`, is no bool.
bool fail_condition(Vm *vm, Value condition) COLD;
