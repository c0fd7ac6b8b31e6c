// The plain interpreter defines what a program does. A tier is a faster way to do the same, such as
// superinstructions (vm/fused/) or machine code, and this file is all that the interpreter knows of
// it. A tier does the usual case of an instruction or nothing at all, counts the same steps, and
// hands back frames that the interpreter and the collectors understand.
//
// A run is given one tier at most. That may itself stand on another: a compiler of hot loops can
// leave all other code to the superinstructions.
#pragma once

#include "vm/value.h"
#include "vm/vm.h"

// A place in a tier's code. The interpreter keeps these for the tier, but never follows one.
typedef void *TierAddress;

// Is set in an address of machine code, and in no other.
enum { MACHINE_CODE_BIT = 1 };

struct Tier {
    // Is called before each instruction. It runs the program from there as far as it can, which may
    // be no way at all, and leaves errors, limits, collections and finalizers to the interpreter.
    void (*run)(Vm *vm);

    // Frees the VM's `tier_state`. It may be NULL.
    void (*end)(Vm *vm);

    // The rest is asked only of a tier that a routine names as its own.

    // Where the tier can go on at the instruction `offset` of a routine that it has compiled, or
    // NULL.
    TierAddress (*address_of)(const Routine *routine, uint32_t offset);

    // Whether the interpreter would have nil in the slot, where compiled code may have left a dead
    // value. The collector must not take that for a root.
    bool (*slot_is_stale)(const Routine *routine, uint32_t offset, uint32_t slot);
};

// What a tier has made of one routine. It is all zero until then.
typedef struct {
    const Tier *tier;
    void *code; // the tier's own
    TierAddress entry;
    bool is_simple; // a call can go to `entry` with nothing to allocate or charge
} Compiled;
