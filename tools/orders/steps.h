// Lowering numbers temporaries in the order of the code, so each order names them anew. Here an
// operation keeps one number, and a temporary one name, in every order: those of the first listing.
#pragma once

#include "ast/ast.h"
#include "base/table.h"
#include "cfg/cfg.h"

// Start with `{.arena = arena}`.
typedef struct {
    Arena *arena;
    Table operations, temporaries; // by where they come from in the source
    Names names;                   // of the temporaries
    uint32_t listing;              // how many have begun
    uint32_t highest_temporary;
    Table listed_in; // for each key of either table, the last listing that had it
    Table program_names;
} StepNames;

void step_names_begin_listing(StepNames *names, const Ast *ast);

// Renames the temporary that the operation stores to, and gives the operation's number, from 1. A
// copy that only guards a variable against a later operand is not in every order, and gets 0.
uint32_t step_names_take(StepNames *names, Function *function, const Operation *operation);
