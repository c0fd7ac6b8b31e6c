// Arithmetic on intervals of ints. Each result holds all that the VM can compute from members of
// the operands. Ints wrap around, so where a bound overflows, the result can be any int.
#pragma once

#include "base/text.h"
#include "lang/operators.h"

// Both bounds belong to it. It is empty where `low` is above `high`.
typedef struct {
    int64_t low, high;
} Interval;

#define ALL_INTS ((Interval){INT64_MIN, INT64_MAX})

// The smallest interval that holds both.
Interval interval_join(Interval a, Interval b);

// A bound that `next` has passed jumps to the end of the ints, so it can move only once.
Interval interval_widen(Interval old, Interval next);

// A bound at the end of the ints comes back to that of `next`, and so it too moves only once.
Interval interval_narrow(Interval old, Interval next);

// For an arithmetic or bit operator.
Interval interval_binary(Operator op, Interval a, Interval b);

// The members of `a` that compare to some member of `b` with one of these outcomes. It may be
// empty.
Interval interval_compared(Interval a, unsigned outcomes, Interval b);

// `[0, 9]`, or near the ends of the ints `[min, max-1]`.
void interval_write(Buffer *buffer, Interval interval);
