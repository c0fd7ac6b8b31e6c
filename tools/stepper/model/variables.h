// The variables that a frame can see, by name.
#pragma once

#include "tools/stepper/model/debuggee.h"
#include "vm/observer.h"

typedef struct {
    const char *name; // `x#2` for a function's second `x`
    VariableAddress address;
} VisibleVariable;

typedef VECTOR(VisibleVariable) VisibleVariables;

// Its variables in scope, outermost first. The top level's include the globals.
VisibleVariables frame_bindings(Arena *arena, const Debuggee *debuggee, const FrameView *frame);

// Nil for a variable that nothing ever stores to, and that therefore has no address.
Value value_at_address(const Vm *vm, const FrameView *frame, VariableAddress address);

// For a static member that is named through a descendant, the name that it was declared with.
// Any other name stays as it is.
const char *declared_name(Arena *arena, const Bytecode *bytecode, const char *name);

// Whether this is what the program calls the variable, or its full name.
bool variable_is_named(const char *full_name, const char *name);
