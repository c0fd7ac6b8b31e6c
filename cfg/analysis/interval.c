#include "cfg/analysis/interval.h"

#include <inttypes.h>

#include "lang/arithmetic.h"

enum { INT_BITS = 64 };

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

Interval interval_join(Interval a, Interval b)
{
    if (a.low > a.high || b.low > b.high)
        return a.low > a.high ? b : a;
    return (Interval){smaller(a.low, b.low), larger(a.high, b.high)};
}

Interval interval_widen(Interval old, Interval next)
{
    return (Interval){next.low < old.low ? INT64_MIN : old.low,
                      next.high > old.high ? INT64_MAX : old.high};
}

Interval interval_narrow(Interval old, Interval next)
{
    return (Interval){old.low == INT64_MIN ? next.low : old.low,
                      old.high == INT64_MAX ? next.high : old.high};
}

// False where the true result is no int, so that the VM's has wrapped around.
static bool compute(Operator op, int64_t a, int64_t b, int64_t *result)
{
    switch (op) {
    case OPERATOR_ADD: return !__builtin_add_overflow(a, b, result);
    case OPERATOR_SUB: return !__builtin_sub_overflow(a, b, result);
    case OPERATOR_MUL: return !__builtin_mul_overflow(a, b, result);
    case OPERATOR_DIV: *result = int_div(a, b); return a != INT64_MIN || b != -1;
    case OPERATOR_SHL: *result = int_shl(a, b); return int_shr(*result, b) == a;
    default: *result = int_shr(a, b); return true;
    }
}

// While one operand stays, these operators only rise or only fall with the other. So the extremes
// are among the four pairs of bounds.
static Interval from_bounds(Operator op, Interval a, Interval b)
{
    Interval result = {INT64_MAX, INT64_MIN};
    for (int pair = 0; pair < 4; pair++) {
        int64_t value;
        if (!compute(op, pair & 1 ? a.high : a.low, pair & 2 ? b.high : b.low, &value))
            return ALL_INTS;
        result = interval_join(result, (Interval){value, value});
    }
    return result;
}

// A divisor of 0 ends the run, so only the negative and the positive ones give a result.
static Interval quotients(Interval a, Interval b)
{
    Interval result = {INT64_MAX, INT64_MIN};
    if (b.low < 0)
        result = from_bounds(OPERATOR_DIV, a, (Interval){b.low, smaller(b.high, -1)});
    if (b.high > 0)
        result = interval_join(result,
                               from_bounds(OPERATOR_DIV, a, (Interval){larger(b.low, 1), b.high}));
    return result.low > result.high ? (Interval){0, 0} : result;
}

// A remainder has the sign of `a`, is no further from 0 than `a`, and is nearer to it than `b`.
static Interval remainders(Interval a, Interval b)
{
    int64_t most = larger(b.low < 0 ? -(b.low + 1) : 0, b.high > 0 ? b.high - 1 : 0);
    return (Interval){larger(smaller(a.low, 0), -most), smaller(larger(a.high, 0), most)};
}

// Neither `|` nor `^` sets a bit above the highest of its operands.
static Interval mixed_bits(Interval a, Interval b)
{
    if (a.low < 0 || b.low < 0)
        return ALL_INTS;
    int64_t ones = 0;
    while (ones < a.high || ones < b.high)
        ones = ones * 2 + 1;
    return (Interval){0, ones};
}

// `&` only clears bits, so an operand that is not negative bounds the result.
static Interval common_bits(Interval a, Interval b)
{
    if (a.low < 0 && b.low < 0)
        return ALL_INTS;
    return (Interval){0, smaller(a.low < 0 ? INT64_MAX : a.high, b.low < 0 ? INT64_MAX : b.high)};
}

Interval interval_binary(Operator op, Interval a, Interval b)
{
    switch (op) {
    case OPERATOR_DIV: return quotients(a, b);
    case OPERATOR_MOD: return remainders(a, b);
    case OPERATOR_AND: return common_bits(a, b);
    case OPERATOR_OR:
    case OPERATOR_XOR: return mixed_bits(a, b);
    case OPERATOR_SHL:
    case OPERATOR_SHR: // the count is taken modulo 64
        return from_bounds(op, a,
                           b.low < 0 || b.high >= INT_BITS ? (Interval){0, INT_BITS - 1} : b);
    default: return from_bounds(op, a, b);
    }
}

Interval interval_compared(Interval a, unsigned outcomes, Interval b)
{
    Interval result = {INT64_MAX, INT64_MIN};
    if (outcomes & IS_LESS && b.high > INT64_MIN)
        result = (Interval){a.low, smaller(a.high, b.high - 1)};
    if (outcomes & IS_EQUAL)
        result = interval_join(result, (Interval){larger(a.low, b.low), smaller(a.high, b.high)});
    if (outcomes & IS_GREATER && b.low < INT64_MAX)
        result = interval_join(result, (Interval){larger(a.low, b.low + 1), a.high});
    return result;
}

static void write_bound(Buffer *buffer, int64_t bound)
{
    enum { NEAR = 1000000 };
    if (bound == INT64_MIN || bound == INT64_MAX)
        buffer_add_string(buffer, bound < 0 ? "min" : "max");
    else if (bound <= INT64_MIN + NEAR)
        buffer_format(buffer, "min+%" PRId64, bound - INT64_MIN);
    else if (bound >= INT64_MAX - NEAR)
        buffer_format(buffer, "max-%" PRId64, INT64_MAX - bound);
    else
        buffer_format(buffer, "%" PRId64, bound);
}

void interval_write(Buffer *buffer, Interval interval)
{
    buffer_add_string(buffer, "[");
    write_bound(buffer, interval.low);
    buffer_add_string(buffer, ", ");
    write_bound(buffer, interval.high);
    buffer_add_string(buffer, "]");
}
