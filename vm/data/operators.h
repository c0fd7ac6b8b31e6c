// What the operators do with values of every type.
#pragma once

#include "lang/operators.h"
#include "vm/data/strings.h"

// How two values stand to each other. A comparison is the set of outcomes for which it is true.
typedef enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 } Outcome;

ALWAYS_INLINE Outcome compare_floats(double a, double b)
{
    return a < b ? IS_LESS : a > b ? IS_GREATER : a == b ? IS_EQUAL : IS_UNORDERED;
}

// Both are numbers.
ALWAYS_INLINE Outcome compare_numbers(Value a, Value b)
{
    if (a.tag == TAG_INT && b.tag == TAG_INT)
        return a.as.integer < b.as.integer   ? IS_LESS
               : a.as.integer > b.as.integer ? IS_GREATER
                                             : IS_EQUAL;
    return compare_floats(number_as_float(a), number_as_float(b));
}

bool values_equal(Value a, Value b);

bool apply_arithmetic(Vm *vm, Operator op, Value a, Value b, Value *result);
bool apply_comparison(Vm *vm, Operator op, Value a, Value b, Value *result);
bool apply_unary(Vm *vm, Operator op, Value a, Value *result);

// Fails because a condition, or the operand of `!`, is no bool.
bool fail_condition(Vm *vm, Value condition) COLD;
