// What an instruction reads and writes: variables, elements, fields, generators, input and output.
#pragma once

#include "tools/orders/conflicts.h"
#include "vm/observer.h"

// The instruction that is about to run.
typedef struct {
    ConflictFinder *finder;
    const Bytecode *bytecode;
    const Vm *vm;
    FrameView frame;
    uint32_t frame_index;
} Moment;

// All but the reads of variables, which are the operands of the CFG's operation.
void note_instruction(const Moment *moment);
void note_variable_read(const Moment *moment, const Function *function, Operand variable);

void note_output(ConflictFinder *finder);
