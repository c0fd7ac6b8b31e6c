#include "vm/data/operators.h"

#include "vm/data/collections.h"

static bool is_bit_operator(Operator op)
{
    return op >= OPERATOR_AND && op <= OPERATOR_SHR;
}

static bool hint_for_operands(Vm *vm, Operator op, Value a, Value b)
{
    bool has_string = a.tag == TAG_STRING || b.tag == TAG_STRING;
    if (is_ref(a) || is_ref(b))
        return hint(vm, "`*r` reads the value that the ref `r` leads to");
    if (a.tag == TAG_NIL || b.tag == TAG_NIL)
        return hint(vm, "nil comes from a variable or field that has no value yet, a function "
                        "without `return`, or a built-in with nothing to give, as in `int(\"x\")`");
    if (op == OPERATOR_ADD && (a.tag == TAG_LIST || b.tag == TAG_LIST) && b.tag != a.tag &&
        a.tag != TAG_STRING)
        return hint(vm, "`push(list, x)` appends an element, and `list + [x]` makes a longer list");
    if (op == OPERATOR_ADD && has_string)
        return hint(vm, "turn it into text first: `str(%s)`",
                    shown(vm, a.tag == TAG_STRING ? b : a));
    if (op == OPERATOR_MUL && (a.tag == TAG_LIST || b.tag == TAG_LIST))
        return hint(vm, "`list(n, x)` makes a list of n times x");
    if (op == OPERATOR_MOD && a.tag == TAG_STRING)
        return hint(vm, "build text with `+`, `str(x)` and `fixed(x, digits)`");
    if (has_string && (is_number(a) || is_number(b)))
        return hint(vm, "`int(text)` and `float(text)` read a number from a string");
    if (a.tag == TAG_BOOL && b.tag == TAG_BOOL && is_bit_operator(op))
        return hint(vm, "bools are combined with `&&`, `||` and `!=`");
    if (is_bit_operator(op) && is_number(a) && is_number(b))
        return hint(vm, "`int(x)` cuts a float down to an int");
    return false;
}

static bool fail_operands(Vm *vm, Operator op, Value a, Value b)
{
    const char *needs = op == OPERATOR_ADD           ? "two numbers, two strings or two lists"
                        : operator_is_comparison(op) ? "two numbers or two strings"
                        : is_bit_operator(op)        ? "two ints"
                                                     : "two numbers";
    fail(vm, "`%s` needs %s, but got %s and %s", operator_spelling(op), needs, named(vm, a),
         named(vm, b));
    return hint_for_operands(vm, op, a, b);
}

// fmod() divides bit by bit, from the dividend's exponent down to the divisor's.
static uint64_t remainder_work(double a, double b)
{
    if (!isfinite(a) || b == 0 || !(fabs(a) > fabs(b)))
        return 0;
    return work_beyond_a_step((uint64_t)(ilogb(a) - ilogb(b)) / 2);
}

bool apply_arithmetic(Vm *vm, Operator op, Value a, Value b, Value *result)
{
    if (a.tag == TAG_INT && b.tag == TAG_INT) {
        if (divides_by_zero(op, b.as.integer))
            return fail(vm, "division by zero: %s %s 0", shown(vm, a), operator_spelling(op));
        value_write(result, int_value(int_arithmetic(op, a.as.integer, b.as.integer)));
        return true;
    }
    if (is_number(a) && is_number(b) && !is_bit_operator(op)) {
        double x = number_as_float(a), y = number_as_float(b);
        if (op == OPERATOR_MOD && !charge_work(vm, remainder_work(x, y)))
            return false;
        value_write(result, float_value(float_arithmetic(op, x, y)));
        return true;
    }
    if (op == OPERATOR_ADD && a.tag == TAG_STRING && b.tag == TAG_STRING)
        return strings_join(vm, a.as.string, b.as.string, result);
    if (op == OPERATOR_ADD && a.tag == TAG_LIST && b.tag == TAG_LIST)
        return lists_join(vm, a.as.list, b.as.list, result);
    return fail_operands(vm, op, a, b);
}

ComparisonOutcome compare_strings(const String *a, const String *b)
{
    int order = (uint8_t)a->bytes[0] - (uint8_t)b->bytes[0]; // most differ at once
    if (order == 0 && a != b)
        order = memcmp(a->bytes, b->bytes, a->size < b->size ? a->size : b->size);
    return order ? compare_numbers(int_value(order), int_value(0))
                 : compare_numbers(int_value(a->size), int_value(b->size));
}

static bool same_place(const Place *a, const Place *b)
{
    if (a->container.as.object != b->container.as.object || a->key.tag != b->key.tag)
        return false;
    return a->key.tag == TAG_STRING ? strings_equal(a->key.as.string, b->key.as.string)
                                    : a->key.as.integer == b->key.as.integer;
}

bool values_equal(Value a, Value b)
{
    if (is_number(a) && is_number(b))
        return compare_numbers(a, b) == IS_EQUAL;
    if (a.tag != b.tag)
        return false;
    switch (a.tag) {
    case TAG_NIL:
    case TAG_DONE: return true;
    case TAG_BOOL:
    case TAG_BUILTIN:
    case TAG_GLOBAL_REF: return a.as.integer == b.as.integer;
    case TAG_POOL: return a.as.pool.depth == b.as.pool.depth;
    case TAG_FUNCTION: return a.as.routine == b.as.routine;
    case TAG_STRING: return strings_equal(a.as.string, b.as.string);
    case TAG_PLACE: return same_place(a.as.place, b.as.place);
    default: return a.as.object == b.as.object;
    }
}

static bool charge_for_comparing(Vm *vm, Value a, Value b)
{
    if (a.tag == TAG_PLACE && b.tag == TAG_PLACE) {
        a = a.as.place->key;
        b = b.as.place->key;
    }
    if (a.tag != TAG_STRING || b.tag != TAG_STRING)
        return true;
    uint32_t size = a.as.string->size < b.as.string->size ? a.as.string->size : b.as.string->size;
    return size <= SHORT_STRING || charge_work(vm, size);
}

bool apply_comparison(Vm *vm, Operator op, Value a, Value b, Value *result)
{
    ComparisonOutcome outcome = IS_UNORDERED;
    if (!charge_for_comparing(vm, a, b))
        return false;
    if (op == OPERATOR_EQ || op == OPERATOR_NE)
        outcome = values_equal(a, b) ? IS_EQUAL : IS_UNORDERED;
    else if (is_number(a) && is_number(b))
        outcome = compare_numbers(a, b);
    else if (a.tag == TAG_STRING && b.tag == TAG_STRING)
        outcome = compare_strings(a.as.string, b.as.string);
    else
        return fail_operands(vm, op, a, b);
    value_write(result, bool_value(outcome & true_outcomes(op)));
    return true;
}

static bool hint_for_condition(Vm *vm, Value condition)
{
    switch (condition.tag) {
    case TAG_INT:
    case TAG_FLOAT: return hint(vm, "compare it, as in `n != 0`");
    case TAG_STRING:
    case TAG_LIST:
    case TAG_MAP: return hint(vm, "to ask whether it holds anything, write `len(x) > 0`");
    case TAG_FUNCTION:
    case TAG_CLOSURE: return hint(vm, "to call the function, add `(...)`");
    default: return hint(vm, "compare it, as in `x != nil`");
    }
}

bool fail_condition(Vm *vm, Value condition)
{
    fail(vm, "a condition must be a bool, but this is %s", named(vm, condition));
    return hint_for_condition(vm, condition);
}

bool apply_unary(Vm *vm, Operator op, Value a, Value *result)
{
    if (op == OPERATOR_NOT && a.tag == TAG_BOOL) {
        value_write(result, bool_value(!a.as.integer));
    } else if (op == OPERATOR_NOT) {
        fail(vm, "`!` needs a bool, but got %s", named(vm, a));
        return hint_for_condition(vm, a);
    } else if (a.tag == TAG_INT) {
        value_write(result, int_value(op == OPERATOR_NEG ? int_neg(a.as.integer) : ~a.as.integer));
    } else if (op == OPERATOR_NEG && a.tag == TAG_FLOAT) {
        value_write(result, float_value(-a.as.real));
    } else {
        return fail(vm, "`%s` needs %s, but got %s", operator_spelling(op),
                    op == OPERATOR_NEG ? "a number" : "an int", named(vm, a));
    }
    return true;
}
