// The Ops that compute. Each family is one function of the operator, which the compiler knows at
// every use and so folds away.
#pragma once

#include "vm/data/operators.h"
#include "vm/fused/cpu.h"

ALWAYS_INLINE Op *on_ints(Cpu *cpu, Op *op, Operator operation)
{
    Value a = get_a(cpu, op), b = get_b(cpu, op);
    if (UNLIKELY(a.tag != TAG_INT || b.tag != TAG_INT))
        return adapt(cpu, op);
    if (UNLIKELY(divides_by_zero(operation, b.as.integer)))
        return leave(cpu, op);
    return give(cpu, op, int_value(int_arithmetic(operation, a.as.integer, b.as.integer)));
}

ALWAYS_INLINE Op *on_floats(Cpu *cpu, Op *op, Operator operation)
{
    Value a = get_a(cpu, op), b = get_b(cpu, op);
    if (LIKELY(a.tag == TAG_FLOAT && b.tag == TAG_FLOAT))
        return give(cpu, op, float_value(float_arithmetic(operation, a.as.real, b.as.real)));
    if (a.tag == b.tag || !is_number(a) || !is_number(b))
        return adapt(cpu, op);
    return give(cpu, op,
                float_value(float_arithmetic(operation, number_as_float(a), number_as_float(b))));
}

// The constant is an int, and above 0 if it is a divisor.
ALWAYS_INLINE Op *with_int(Cpu *cpu, Op *op, Operator operation)
{
    Value a = get_a(cpu, op);
    int64_t constant = op->constant.as.integer;
    if (LIKELY(a.tag == TAG_INT))
        return give(cpu, op, int_value(int_arithmetic(operation, a.as.integer, constant)));
    if (a.tag != TAG_FLOAT || operation > OPERATOR_MOD)
        return leave(cpu, op);
    if (operation == OPERATOR_MOD) // it may have to be charged
        return next_if(
            cpu, op,
            apply_arithmetic(cpu->vm, operation, a, int_value(constant), at(cpu, op->result)));
    return give(cpu, op, float_value(float_arithmetic(operation, a.as.real, (double)constant)));
}

ALWAYS_INLINE Op *with_float(Cpu *cpu, Op *op, Operator operation)
{
    Value a = get_a(cpu, op);
    double constant = op->constant.as.real;
    if (LIKELY(a.tag == TAG_FLOAT))
        return give(cpu, op, float_value(float_arithmetic(operation, a.as.real, constant)));
    if (a.tag != TAG_INT)
        return leave(cpu, op);
    return give(cpu, op, float_value(float_arithmetic(operation, (double)a.as.integer, constant)));
}

// clang-format off
ALWAYS_INLINE Op *op_add(Cpu *cpu, Op *op)        { return on_ints(cpu, op, OPERATOR_ADD); }
ALWAYS_INLINE Op *op_sub(Cpu *cpu, Op *op)        { return on_ints(cpu, op, OPERATOR_SUB); }
ALWAYS_INLINE Op *op_mul(Cpu *cpu, Op *op)        { return on_ints(cpu, op, OPERATOR_MUL); }
ALWAYS_INLINE Op *op_div(Cpu *cpu, Op *op)        { return on_ints(cpu, op, OPERATOR_DIV); }
ALWAYS_INLINE Op *op_mod(Cpu *cpu, Op *op)        { return on_ints(cpu, op, OPERATOR_MOD); }
ALWAYS_INLINE Op *op_and(Cpu *cpu, Op *op)        { return on_ints(cpu, op, OPERATOR_AND); }
ALWAYS_INLINE Op *op_or(Cpu *cpu, Op *op)         { return on_ints(cpu, op, OPERATOR_OR); }
ALWAYS_INLINE Op *op_xor(Cpu *cpu, Op *op)        { return on_ints(cpu, op, OPERATOR_XOR); }
ALWAYS_INLINE Op *op_shl(Cpu *cpu, Op *op)        { return on_ints(cpu, op, OPERATOR_SHL); }
ALWAYS_INLINE Op *op_shr(Cpu *cpu, Op *op)        { return on_ints(cpu, op, OPERATOR_SHR); }
ALWAYS_INLINE Op *op_add_int(Cpu *cpu, Op *op)    { return with_int(cpu, op, OPERATOR_ADD); }
ALWAYS_INLINE Op *op_sub_int(Cpu *cpu, Op *op)    { return with_int(cpu, op, OPERATOR_SUB); }
ALWAYS_INLINE Op *op_mul_int(Cpu *cpu, Op *op)    { return with_int(cpu, op, OPERATOR_MUL); }
ALWAYS_INLINE Op *op_div_int(Cpu *cpu, Op *op)    { return with_int(cpu, op, OPERATOR_DIV); }
ALWAYS_INLINE Op *op_mod_int(Cpu *cpu, Op *op)    { return with_int(cpu, op, OPERATOR_MOD); }
ALWAYS_INLINE Op *op_and_int(Cpu *cpu, Op *op)    { return with_int(cpu, op, OPERATOR_AND); }
ALWAYS_INLINE Op *op_or_int(Cpu *cpu, Op *op)     { return with_int(cpu, op, OPERATOR_OR); }
ALWAYS_INLINE Op *op_xor_int(Cpu *cpu, Op *op)    { return with_int(cpu, op, OPERATOR_XOR); }
ALWAYS_INLINE Op *op_shl_int(Cpu *cpu, Op *op)    { return with_int(cpu, op, OPERATOR_SHL); }
ALWAYS_INLINE Op *op_shr_int(Cpu *cpu, Op *op)    { return with_int(cpu, op, OPERATOR_SHR); }
ALWAYS_INLINE Op *op_add_float(Cpu *cpu, Op *op)  { return with_float(cpu, op, OPERATOR_ADD); }
ALWAYS_INLINE Op *op_sub_float(Cpu *cpu, Op *op)  { return with_float(cpu, op, OPERATOR_SUB); }
ALWAYS_INLINE Op *op_mul_float(Cpu *cpu, Op *op)  { return with_float(cpu, op, OPERATOR_MUL); }
ALWAYS_INLINE Op *op_div_float(Cpu *cpu, Op *op)  { return with_float(cpu, op, OPERATOR_DIV); }
ALWAYS_INLINE Op *op_add_floats(Cpu *cpu, Op *op) { return on_floats(cpu, op, OPERATOR_ADD); }
ALWAYS_INLINE Op *op_sub_floats(Cpu *cpu, Op *op) { return on_floats(cpu, op, OPERATOR_SUB); }
ALWAYS_INLINE Op *op_mul_floats(Cpu *cpu, Op *op) { return on_floats(cpu, op, OPERATOR_MUL); }
ALWAYS_INLINE Op *op_div_floats(Cpu *cpu, Op *op) { return on_floats(cpu, op, OPERATOR_DIV); }
// clang-format on

// A shift rounds down, but `/` rounds toward zero, so only what is not negative takes the shortcut.
ALWAYS_INLINE Op *op_div_power(Cpu *cpu, Op *op)
{
    Value a = get_a(cpu, op);
    if (UNLIKELY(a.tag != TAG_INT || a.as.integer < 0))
        return op_div_int(cpu, op);
    return give(cpu, op, int_value(a.as.integer >> op->count));
}

ALWAYS_INLINE Op *op_mod_power(Cpu *cpu, Op *op)
{
    Value a = get_a(cpu, op);
    if (UNLIKELY(a.tag != TAG_INT || a.as.integer < 0))
        return op_mod_int(cpu, op);
    return give(cpu, op, int_value(a.as.integer & (op->constant.as.integer - 1)));
}

ALWAYS_INLINE Op *op_arithmetic_any(Cpu *cpu, Op *op)
{
    Value a = get_a(cpu, op), b = get_b(cpu, op), *result = at(cpu, op->result);
    if (a.tag == TAG_STRING && b.tag == TAG_STRING && op->index == OPERATOR_ADD)
        return next_if(cpu, op, strings_join(cpu->vm, a.as.string, b.as.string, result));
    return next_if(cpu, op, apply_arithmetic(cpu->vm, (Operator)op->index, a, b, result));
}

ALWAYS_INLINE Op *op_neg(Cpu *cpu, Op *op)
{
    Value a = get_a(cpu, op);
    if (a.tag == TAG_INT)
        return give(cpu, op, int_value(int_neg(a.as.integer)));
    return a.tag == TAG_FLOAT ? give(cpu, op, float_value(-a.as.real)) : leave(cpu, op);
}

ALWAYS_INLINE Op *op_not(Cpu *cpu, Op *op)
{
    Value a = get_a(cpu, op);
    return a.tag == TAG_BOOL ? give(cpu, op, bool_value(!a.as.integer)) : leave(cpu, op);
}

ALWAYS_INLINE Op *op_complement(Cpu *cpu, Op *op)
{
    Value a = get_a(cpu, op);
    return a.tag == TAG_INT ? give(cpu, op, int_value(~a.as.integer)) : leave(cpu, op);
}
