// Ite's integer arithmetic, for the VM and for constant propagation alike. C leaves overflow and
// long shifts undefined and Ite does not, so the work is done on unsigned values.
#pragma once

#include <stdint.h>

static inline int64_t int_add(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t int_sub(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

static inline int64_t int_mul(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static inline int64_t int_neg(int64_t a)
{
    return int_sub(0, a);
}

// The divisor is not 0. Dividing MIN by -1 would trap.
static inline int64_t int_div(int64_t a, int64_t b)
{
    return b == -1 ? int_neg(a) : a / b;
}

static inline int64_t int_mod(int64_t a, int64_t b)
{
    return b == -1 ? 0 : a % b;
}

static inline int64_t int_shl(int64_t a, int64_t count)
{
    return (int64_t)((uint64_t)a << (count & 63));
}

static inline int64_t int_shr(int64_t a, int64_t count)
{
    return a < 0 ? ~(~a >> (count & 63)) : a >> (count & 63);
}
