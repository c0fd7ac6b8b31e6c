// The debuggee is the program that is stepped through, with the links between its three forms:
// each site of the bytecode knows its operation in the CFG and its terms in the syntax tree.
#pragma once

#include "cfg/cfg.h"
#include "codegen/bytecode/bytecode.h"
#include "tools/stepper/model/terms.h"

// What one step is about.
typedef struct {
    uint32_t id; // among all of the program's
    uint32_t function;
    const Site *site;
    const char *block_name;
    const char *text;           // the operation; without a CFG, the instructions
    const Block *block;         // NULL without a CFG
    const Operation *operation; // also NULL in a block without operations
    const char **operand_names;

    const Term *term;  // what it computes or uses; NULL where there is none, or no syntax tree
    const Term *store; // the assignment or declaration that it completes, or NULL
    bool computes;     // else it only copies or tests the value of `term`
} StepPlan;

typedef enum { ADDRESS_SLOT, ADDRESS_CAPTURE, ADDRESS_GLOBAL } AddressKind;

// Where a variable is kept while its function runs.
typedef struct {
    AddressKind kind;
    uint32_t index;
} VariableAddress;

typedef struct {
    const Bytecode *bytecode;
    const Cfg *cfg; // NULL for a bytecode file
    const Ast *ast; // also NULL for a JSON CFG

    // Filled in by debuggee_link().
    Terms terms;
    VariableAddress *addresses; // for each term that is a variable
    VECTOR(StepPlan) plans;
    Indexes first_plans; // of each function
} Debuggee;

// `order` is the one that the program was compiled with.
void debuggee_link(Arena *arena, Debuggee *debuggee, const Order *order);

const StepPlan *debuggee_plan(const Debuggee *debuggee, uint32_t function, uint32_t offset);
const Code *plan_code(const Debuggee *debuggee, const StepPlan *plan);
