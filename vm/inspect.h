// Looking at objects from outside, for the pictures of steppers and heap reports. Nothing here
// changes a run.
#pragma once

#include "vm/object.h"
#include "vm/vm.h"

// The object's number, which stays when it moves. It is 0 for whatever is not in the heap: numbers,
// file-level functions, string constants and strings of one ASCII character.
uint32_t value_serial(Value value);

// The children of a value are what it holds: the elements of a list, the values of a map, the
// fields of an instance, the boxes of a closure, the content of a box, the slots in scope and the
// operands of a paused generator, the source of an iterator, the container of a ref, the target of
// a weak reference.
typedef struct {
    Value value;
    Value key;    // of a map's entry, or of a ref to one; else nil
    bool is_weak; // it does not keep `value` alive
} Child;

// Start with `*cursor` at 0. Gives false after the last child. Unless it is NULL, `label` is
// replaced by the child's name: an index, a described key, a field, a variable, or nothing.
bool value_next_child(const Vm *vm, Value value, uint32_t *cursor, Child *child, Buffer *label);

// What the `site` in an object's header stands for. NULL for 0, which is unknown.
const Site *vm_site(const Vm *vm, uint32_t site, const Code **code);
