// The order in which a class searches its ancestors. Interfaces take no part in it.
#pragma once

#include "lang/classes.h"

// Sets the class's `order` from those of its bases, or reports the conflict. `scratch` has a zero
// for each class, before and after.
bool c3_linearise(Arena *arena, Classes *classes, uint32_t index, uint32_t *scratch,
                  Diagnostics *diagnostics);
