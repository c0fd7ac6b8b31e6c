// A range is three ints and the length that follows from them. Its items are computed one by one.
#pragma once

#include "vm/machine.h"

// Unsigned, because the distance between two ints need not be one.
ALWAYS_INLINE uint64_t range_length(int64_t from, int64_t to, int64_t step)
{
    if (step > 0 ? from >= to : from <= to)
        return 0;
    uint64_t distance = step > 0 ? (uint64_t)to - (uint64_t)from : (uint64_t)from - (uint64_t)to;
    uint64_t stride = step > 0 ? (uint64_t)step : 0 - (uint64_t)step;
    return (distance - 1) / stride + 1;
}

// The step is not 0. NULL where the heap lacks room.
ALWAYS_INLINE IntRange *new_range(Vm *vm, int64_t from, int64_t to, int64_t step)
{
    IntRange *range = heap_allocate(&vm->heap, TAG_RANGE, sizeof(IntRange));
    if (!range)
        return NULL;
    range->from = from;
    range->to = to;
    range->step = step;
    range->length = range_length(from, to, step);
    return range;
}

ALWAYS_INLINE Value range_item(const IntRange *range, uint64_t index)
{
    return int_value((int64_t)((uint64_t)range->from + index * (uint64_t)range->step));
}
