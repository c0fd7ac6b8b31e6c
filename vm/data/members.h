// The errors of `o.name` and `o.name(...)`. Most come from a typing slip or from the habits of
// another language, so each tries to say what to write instead.
#pragma once

#include "vm/failure.h"

bool fail_field(Vm *vm, Value object, uint32_t name) COLD;
bool fail_method(Vm *vm, Value object, uint32_t name) COLD;
