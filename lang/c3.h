// C3 linearisation (Barrett and others, "A Monotonic Superclass Linearization for Dylan", 1996):
// a class comes before its bases, bases keep their written order, and each base's own order holds.
#pragma once

#include "lang/classes.h"

// Sets the class's `order` from those of its bases, or reports the conflict. `scratch` has a zero
// for each class, before and after.
bool c3_linearise(Arena *arena, Classes *classes, uint32_t index, uint32_t *scratch,
                  Diagnostics *diagnostics);
