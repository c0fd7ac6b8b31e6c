// Looking at a run from outside: at its objects, at the instruction that is about to run, and at
// what it has cost. Nothing here changes a run.
#pragma once

#include "lang/builtins.h"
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

const Class *instance_class(Value instance);

// The key is an int or a string.
bool map_has_key(Value map, Value key);

// What `persistent()` gives, or nil before its first call.
Value vm_persistent_map(const Vm *vm);

// The operands that the instruction which is about to run will pop, the deepest first.
const Value *vm_next_operands(const Vm *vm);

// What that instruction calls, if it is a built-in or comes from an operand or a field; else nil.
Value vm_next_callee(const Vm *vm);

typedef struct {
    Builtin builtin;
    const Value *arguments;
    uint32_t count;
    bool prints; // so it reads every list and map that its arguments lead to
} PendingBuiltin;

// Whether that instruction calls a built-in: by its name, as a value, or out of a field.
bool vm_next_builtin(const Vm *vm, PendingBuiltin *call);

// The work that the run has been charged (vm/work.h), as the number of steps that allow so much.
uint64_t vm_work_in_steps(const Vm *vm);

// Whether the machine ran out of memory before the heap reached its limit.
bool vm_is_out_of_memory(const Vm *vm);

// What the `site` in an object's header stands for. NULL for 0, which is unknown.
const Site *vm_site(const Vm *vm, uint32_t site, const Code **code);

// Whether a `switch` on the value takes the case with this constant.
bool value_matches_case(Value value, Constant constant);
