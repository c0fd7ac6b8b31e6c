// What one step did. The facts are read off the operand stack while its instructions run, so they
// are the same for a program that has no CFG.
#pragma once

#include "tools/stepper/model/debuggee.h"
#include "vm/observer.h"

// Values are kept as text, since an object may change or move. NULL bytes mean that there is none.
typedef struct {
    const char *name; // as in the operation; NULL without a CFG
    Text value;       // none for a function that is called by its name, and for a variable's place
    bool is_place;    // it is wanted as a place, or to find one
} StepOperand;

typedef struct {
    Text value;
    const char *type;
    Text place; // where the value was stored; a temporary does not count
} StepResult;

typedef struct {
    Arena arena; // freed when the next step starts
    size_t longest_value;

    uint64_t number; // from 1; 0 before the first step
    const StepPlan *plan;
    uint32_t depth; // of its frame; the top level has 0
    bool starts_finalizer;
    VECTOR(StepOperand) operands;
    Text found_place; // the element, field or `*r` that the first operands lead to; or none
    StepResult outcome;
    const Edge *edge; // the one that a test chose; or NULL
    VECTOR(const Term *) skipped;
    Buffer output;
    const char *error; // or NULL

    bool transfers;
    Transfer transfer;  // its last
    const Code *callee; // where a call or a resume leads

    // A call's result comes after the steps of what it calls, so it is part of the last of those.
    uint64_t completes; // the number of the step that waited, or 0
    StepResult completion;
} Step;

// Forgets all but `longest_value`.
void step_reset(Step *step);
void step_free(Step *step);

Text step_describe(Step *step, const Vm *vm, Value value);
void step_note_value(Step *step, StepResult *outcome, const Vm *vm, Value value);

// Just before the instruction that acts.
void step_note_operands(Step *step, const Debuggee *debuggee, const Vm *vm, const FrameView *frame);

// Just before an instruction of the step. Gives what it will store to, or nothing.
Text step_place_stored(Step *step, const Debuggee *debuggee, const Vm *vm, const FrameView *frame);

// The value `below` others from the top of the operand stack.
Value frame_peek(const FrameView *frame, uint32_t below);
const Instruction *frame_instruction(const FrameView *frame);
