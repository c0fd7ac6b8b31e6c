#include "cfg/analysis/fold.h"

#include <math.h>
#include <string.h>

#include "lang/arithmetic.h"

static bool give_int(Constant *result, int64_t value)
{
    *result = (Constant){CONSTANT_INT, .integer = value};
    return true;
}

static bool give_float(Constant *result, double value)
{
    *result = (Constant){CONSTANT_FLOAT, .real = value};
    return true;
}

static bool give_bool(Constant *result, bool value)
{
    *result = (Constant){CONSTANT_BOOL, .boolean = value};
    return true;
}

bool fold_unary(Operator op, Constant a, Constant *result)
{
    if (op == OPERATOR_NOT)
        return a.kind == CONSTANT_BOOL && give_bool(result, !a.boolean);
    if (a.kind == CONSTANT_INT)
        return give_int(result, op == OPERATOR_NEG ? int_neg(a.integer) : ~a.integer);
    return op == OPERATOR_NEG && a.kind == CONSTANT_FLOAT && give_float(result, -a.real);
}

// Beside a NaN, all three are false.
static bool fold_comparison(Operator op, bool is_less, bool is_equal, bool is_greater,
                            Constant *result)
{
    switch (op) {
    case OPERATOR_EQ: return give_bool(result, is_equal);
    case OPERATOR_NE: return give_bool(result, !is_equal);
    case OPERATOR_LT: return give_bool(result, is_less);
    case OPERATOR_LE: return give_bool(result, is_less || is_equal);
    case OPERATOR_GT: return give_bool(result, is_greater);
    case OPERATOR_GE: return give_bool(result, is_greater || is_equal);
    default: return false;
    }
}

static bool fold_ints(Operator op, int64_t a, int64_t b, Constant *result)
{
    switch (op) {
    case OPERATOR_ADD: return give_int(result, int_add(a, b));
    case OPERATOR_SUB: return give_int(result, int_sub(a, b));
    case OPERATOR_MUL: return give_int(result, int_mul(a, b));
    case OPERATOR_DIV: return b != 0 && give_int(result, int_div(a, b));
    case OPERATOR_MOD: return b != 0 && give_int(result, int_mod(a, b));
    case OPERATOR_AND: return give_int(result, a & b);
    case OPERATOR_OR: return give_int(result, a | b);
    case OPERATOR_XOR: return give_int(result, a ^ b);
    case OPERATOR_SHL: return give_int(result, int_shl(a, b));
    case OPERATOR_SHR: return give_int(result, int_shr(a, b));
    default: return fold_comparison(op, (a < b), a == b, (a > b), result);
    }
}

static bool fold_floats(Operator op, double a, double b, Constant *result)
{
    switch (op) {
    case OPERATOR_ADD: return give_float(result, a + b);
    case OPERATOR_SUB: return give_float(result, a - b);
    case OPERATOR_MUL: return give_float(result, a * b);
    case OPERATOR_DIV: return give_float(result, a / b);
    case OPERATOR_MOD: return give_float(result, fmod(a, b));
    default: return fold_comparison(op, (a < b), a == b, (a > b), result);
    }
}

// UTF-8 bytes are in the order of their code points.
static bool fold_strings(Arena *arena, Operator op, Text a, Text b, Constant *result)
{
    if (op == OPERATOR_ADD && a.length + b.length <= LONGEST_FOLDED_STRING) {
        Buffer joined = {0};
        buffer_add(&joined, a);
        buffer_add(&joined, b);
        *result = (Constant){CONSTANT_STRING, .string = buffer_finish(&joined, arena)};
        return true;
    }
    size_t common = a.length < b.length ? a.length : b.length;
    int order = common > 0 ? memcmp(a.bytes, b.bytes, common) : 0;
    if (order == 0)
        order = (a.length > b.length) - (a.length < b.length);
    return fold_comparison(op, (order < 0), order == 0, (order > 0), result);
}

static bool is_number(Constant constant)
{
    return constant.kind == CONSTANT_INT || constant.kind == CONSTANT_FLOAT;
}

static double as_float(Constant number)
{
    return number.kind == CONSTANT_INT ? (double)number.integer : number.real;
}

bool fold_binary(Arena *arena, Operator op, Constant a, Constant b, Constant *result)
{
    if (a.kind == CONSTANT_INT && b.kind == CONSTANT_INT)
        return fold_ints(op, a.integer, b.integer, result);
    if (is_number(a) && is_number(b))
        return fold_floats(op, as_float(a), as_float(b), result);
    if (a.kind == CONSTANT_STRING && b.kind == CONSTANT_STRING)
        return fold_strings(arena, op, a.string, b.string, result);
    return (op == OPERATOR_EQ || op == OPERATOR_NE) &&
           fold_comparison(op, false, constant_identical(a, b), false, result);
}
