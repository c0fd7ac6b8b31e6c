// The places that are not variables: `a[i]`, `o.field` and `*r`. Each can be read, stored to, and
// given to `&`. A ref to a variable is simply its box.
#pragma once

#include "vm/failure.h"

bool get_index(Vm *vm, Value container, Value index, Value *result);
bool set_index(Vm *vm, Value container, Value index, Value value);
bool ref_index(Vm *vm, Value container, Value index, Value *result);

bool get_field(Vm *vm, Value object, uint32_t name, Value *result);
bool set_field(Vm *vm, Value object, uint32_t name, Value value);
bool ref_field(Vm *vm, Value object, uint32_t name, Value *result);

bool get_ref(Vm *vm, Value ref, Value *result);
bool set_ref(Vm *vm, Value ref, Value value);
bool check_ref(Vm *vm, Value ref);

ALWAYS_INLINE bool new_box(Vm *vm, Value value, Value *result)
{
    Box *box = heap_allocate(&vm->heap, TAG_BOX, sizeof(Box));
    if (!box)
        return false;
    value_write(&box->value, value);
    heap_filled(&vm->heap, &box->header);
    value_write(result, object_value(TAG_BOX, box));
    return true;
}

ALWAYS_INLINE void box_store(Vm *vm, Box *box, Value value)
{
    heap_store(&vm->heap, &box->header, &box->value, value);
}

// The errors of `o.name` and `o.name(...)`. Most come from a typing slip or from the habits of
// another language, so each tries to say what to write instead.

bool fail_field(Vm *vm, Value object, uint32_t name) COLD;
bool fail_method(Vm *vm, Value object, uint32_t name) COLD;
