// The variables that a frame can see, by name.
#pragma once

#include "tools/stepper/model/subject.h"
#include "vm/observer.h"

typedef struct {
    const char *name; // `x#2` for a function's second `x`
    Home home;
} Binding;

typedef VECTOR(Binding) Bindings;

// Its variables in scope, outermost first. The top level's include the globals.
Bindings frame_bindings(Arena *arena, const Subject *subject, const FrameView *frame);

// Nil for a variable that nothing ever stores to, and that therefore has no home.
Value home_value(const Vm *vm, const FrameView *frame, Home home);

// Whether this is what the program calls the variable, or its full name.
bool variable_is_named(const char *full_name, const char *name);
