// The Ops that compare and jump.
#pragma once

#include "vm/data/operators.h"
#include "vm/fused/cpu.h"
#include "vm/fused/fused.h"

// `outcomes` is known at every use, so this is one comparison.
ALWAYS_INLINE bool ints_are(unsigned outcomes, int64_t a, int64_t b)
{
    switch (outcomes) {
    case IS_LESS: return a < b;
    case IS_LESS | IS_EQUAL: return a <= b;
    case IS_GREATER: return a > b;
    case IS_GREATER | IS_EQUAL: return a >= b;
    case IS_EQUAL: return a == b;
    default: return a != b;
    }
}

// 0 where the plain loop must look: for an error, or to charge for long strings, which the
// key of a ref can be too.
ALWAYS_INLINE unsigned outcome_of(Value a, Value b, unsigned outcomes)
{
    if (a.tag == TAG_STRING && b.tag == TAG_STRING) {
        if (a.as.string->size > SHORT_STRING && b.as.string->size > SHORT_STRING)
            return 0;
        if (outcomes_ignore_order(outcomes))
            return strings_equal(a.as.string, b.as.string) ? IS_EQUAL : IS_UNORDERED;
        return compare_strings(a.as.string, b.as.string);
    }
    if (is_number(a) && is_number(b))
        return compare_numbers(a, b);
    if (!outcomes_ignore_order(outcomes) || (a.tag == TAG_PLACE && b.tag == TAG_PLACE))
        return 0;
    return a.tag == b.tag && values_equal(a, b) ? IS_EQUAL : IS_UNORDERED;
}

ALWAYS_INLINE Op *if_ints(Cpu *cpu, Op *op, unsigned outcomes)
{
    Value a = get_a(cpu, op), b = get_b(cpu, op);
    if (UNLIKELY(a.tag != TAG_INT || b.tag != TAG_INT))
        return adapt(cpu, op);
    return branch(cpu, op, ints_are(outcomes, a.as.integer, b.as.integer));
}

// `a` is no int, so it is compared with the constant as a float, if at all.
ALWAYS_INLINE Op *if_other_and_number(Cpu *cpu, Op *op, Value a, double constant)
{
    if (LIKELY(a.tag == TAG_FLOAT))
        return branch(cpu, op, compare_floats(a.as.real, constant) & op->outcomes);
    if (outcomes_ignore_order(op->outcomes))
        return branch(cpu, op, op->outcomes & IS_UNORDERED);
    return leave(cpu, op);
}

ALWAYS_INLINE Op *if_int(Cpu *cpu, Op *op, unsigned outcomes)
{
    Value a = get_a(cpu, op);
    if (LIKELY(a.tag == TAG_INT))
        return branch(cpu, op, ints_are(outcomes, a.as.integer, op->constant.as.integer));
    return if_other_and_number(cpu, op, a, (double)op->constant.as.integer);
}

ALWAYS_INLINE Op *if_bool(Cpu *cpu, Op *op, bool wanted)
{
    Value a = get_a(cpu, op);
    if (UNLIKELY(a.tag != TAG_BOOL))
        return leave(cpu, op);
    return branch(cpu, op, (a.as.integer != 0) == wanted);
}

// There is only one string of each ASCII character, so its address is enough: see strings.h.
ALWAYS_INLINE bool is_character(const Cpu *cpu, const Op *op)
{
    Value a = get_a(cpu, op);
    return a.tag == TAG_STRING && a.as.string == op->constant.as.string;
}

ALWAYS_INLINE bool has_tag(const Cpu *cpu, const Op *op)
{
    return get_a(cpu, op).tag == op->constant.tag;
}

// clang-format off
ALWAYS_INLINE Op *op_jump(Cpu *cpu, Op *op)      { return branch(cpu, op, true); }
ALWAYS_INLINE Op *op_if_true(Cpu *cpu, Op *op)   { return if_bool(cpu, op, true); }
ALWAYS_INLINE Op *op_if_false(Cpu *cpu, Op *op)  { return if_bool(cpu, op, false); }
ALWAYS_INLINE Op *op_if_lt(Cpu *cpu, Op *op)     { return if_ints(cpu, op, IS_LESS); }
ALWAYS_INLINE Op *op_if_le(Cpu *cpu, Op *op)     { return if_ints(cpu, op, IS_LESS | IS_EQUAL); }
ALWAYS_INLINE Op *op_if_eq(Cpu *cpu, Op *op)     { return if_ints(cpu, op, IS_EQUAL); }
ALWAYS_INLINE Op *op_if_ne(Cpu *cpu, Op *op)     { return if_ints(cpu, op, IS_LESS | IS_GREATER); }
ALWAYS_INLINE Op *op_if_lt_int(Cpu *cpu, Op *op) { return if_int(cpu, op, IS_LESS); }
ALWAYS_INLINE Op *op_if_le_int(Cpu *cpu, Op *op) { return if_int(cpu, op, IS_LESS | IS_EQUAL); }
ALWAYS_INLINE Op *op_if_gt_int(Cpu *cpu, Op *op) { return if_int(cpu, op, IS_GREATER); }
ALWAYS_INLINE Op *op_if_ge_int(Cpu *cpu, Op *op) { return if_int(cpu, op, IS_GREATER | IS_EQUAL); }
ALWAYS_INLINE Op *op_if_eq_int(Cpu *cpu, Op *op) { return if_int(cpu, op, IS_EQUAL); }
ALWAYS_INLINE Op *op_if_ne_int(Cpu *cpu, Op *op) { return if_int(cpu, op, IS_LESS | IS_GREATER); }
ALWAYS_INLINE Op *op_if_eq_tag(Cpu *cpu, Op *op) { return branch(cpu, op, has_tag(cpu, op)); }
ALWAYS_INLINE Op *op_if_ne_tag(Cpu *cpu, Op *op) { return branch(cpu, op, !has_tag(cpu, op)); }
ALWAYS_INLINE Op *op_if_eq_character(Cpu *cpu, Op *op) { return branch(cpu, op, is_character(cpu, op)); }
ALWAYS_INLINE Op *op_if_ne_character(Cpu *cpu, Op *op) { return branch(cpu, op, !is_character(cpu, op)); }
// clang-format on

ALWAYS_INLINE Op *op_if_float(Cpu *cpu, Op *op)
{
    Value a = get_a(cpu, op);
    double constant = op->constant.as.real;
    if (UNLIKELY(a.tag == TAG_INT))
        return branch(cpu, op, compare_floats((double)a.as.integer, constant) & op->outcomes);
    return if_other_and_number(cpu, op, a, constant);
}

ALWAYS_INLINE Op *op_if_floats(Cpu *cpu, Op *op)
{
    Value a = get_a(cpu, op), b = get_b(cpu, op);
    if (UNLIKELY(a.tag != TAG_FLOAT || b.tag != TAG_FLOAT))
        return adapt(cpu, op);
    return branch(cpu, op, compare_floats(a.as.real, b.as.real) & op->outcomes);
}

ALWAYS_INLINE Op *op_if_any(Cpu *cpu, Op *op)
{
    unsigned outcome = outcome_of(get_a(cpu, op), get_b(cpu, op), op->outcomes);
    return LIKELY(outcome) ? branch(cpu, op, outcome & op->outcomes) : leave(cpu, op);
}

ALWAYS_INLINE Op *op_compare(Cpu *cpu, Op *op)
{
    Value a = get_a(cpu, op), b = get_b(cpu, op);
    unsigned outcome = LIKELY(a.tag == TAG_INT && b.tag == TAG_INT)
                           ? compare_numbers(a, b)
                           : outcome_of(a, b, op->outcomes);
    return LIKELY(outcome) ? give(cpu, op, bool_value(outcome & op->outcomes)) : leave(cpu, op);
}

ALWAYS_INLINE Op *op_switch(Cpu *cpu, Op *op)
{
    if (UNLIKELY(is_long_string(get_a(cpu, op))))
        return leave(cpu, op);
    const FusedRoutine *fused = fused_routine(cpu->frame->routine);
    Op *target = &fused->ops[fused->code.entries[jump_table_target(op->table, get_a(cpu, op))]];
    return go(cpu, target, (int64_t)op->steps_after - target->steps_before);
}
