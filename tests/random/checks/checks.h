// Everything that must be true of any program. Each check holds two things against each other that
// ought to agree, so none needs to be told the right answer.
#pragma once

#include "base/text.h"
#include "vm/vm.h"

// It goes through a pipe, so it holds no pointers.
typedef struct {
    char check[32]; // the first that failed; empty if all passed
    char message[400];

    // How far the program reaches.
    RunEnd end;
    uint64_t steps;
    bool was_evaluated, is_irreducible, has_all_orders;
} Finding;

// From now on only this check is made. False if there is none of that name.
bool choose_check(const char *name);

// The seed chooses operand orders, limits and collectors.
Finding check_program(Text source, uint64_t seed);
