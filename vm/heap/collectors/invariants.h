// What the VM's shortcuts take for granted. Each function names a rule that is broken, or gives
// NULL.
#pragma once

#include "vm/program.h"

// The object's children must be alive.
const char *object_broken_invariant(const Program *program, Object *object);

// The permanent strings, which no walk through the heap meets.
const char *constants_broken_invariant(const Program *program);
