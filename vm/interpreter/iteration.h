// `for ... in`. A loop has two slots: its source, and for a list, a string or a range the index of
// the next item. Every other source keeps its position itself.
#pragma once

#include "vm/data/ranges.h"
#include "vm/interpreter/frames.h"

// The instructions `iterate` and `next`.
bool iterate(Vm *vm, Value source);
bool next_item(Vm *vm, Value *loop);

// Ends the `iterate` that the innermost frame is in, also after an `iter` method has returned.
bool start_loop(Vm *vm, Value source);

bool iterator_next(Vm *vm, Iterator *iterator, Value *item);

ALWAYS_INLINE bool is_sequence(Value value)
{
    return value.tag == TAG_LIST || value.tag == TAG_STRING || value.tag == TAG_RANGE;
}
