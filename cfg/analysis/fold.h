// An operator on constants, with the result that the VM would give.
#pragma once

#include "lang/constant.h"
#include "lang/operators.h"

// Joining can double a string at each operation, so a longer result counts as no constant.
enum { LONGEST_FOLDED_STRING = 1024 };

// False where running it would be an error.
bool fold_unary(Operator op, Constant a, Constant *result);
bool fold_binary(Arena *arena, Operator op, Constant a, Constant b, Constant *result);
