// Most steps take a short, constant time, but one step can also copy a long list or collect a whole
// heap. Such work is counted in units, and a step limit allows WORK_PER_STEP of them for each step.
// So the limit bounds the time of a run, and still ends it at the same place on every machine.
//
// These are the prices. A unit stands for at most about 15 ns; tests/bench/step_cost.py checks
// that. A byte of a string and an element of a new list cost one unit each.
#pragma once

#include <stdint.h>

enum {
    WORK_PER_STEP = 100,
    LEAST_WORK = 1000000,    // that any step limit allows
    WORK_WITHIN_A_STEP = 32, // see work_beyond_a_step()

    WORK_PER_OPERAND = 3, // an argument, a literal's element or a captured variable
    VALUES_PER_WORK = 4,  // that are only cleared, copied or looked at, in a row
    WORK_PER_LINK = 8,    // of a long chain of colliding keys
    WORK_PER_PRINTED_VALUE = 8,
    WORK_PER_FLOAT = 40,           // written or read as text
    WORK_PER_SEARCHED_FLOAT = 400, // whose shortest digits are found by trying
    WORK_PER_FIXED_DIGIT = 4,
    WORK_PER_WORD = 12, // of split()

    WORK_PER_COLLECTION = 20,
    WORK_PER_SCANNED_OBJECT = 4, // it is seldom in the cache
    PAGE_BYTES_PER_WORK = 128,   // in a pass over all cells, used or not
};

// For costs that grow with the program's text, such as the size of a frame. The usual sizes are
// part of the step, and need no charge.
static inline uint32_t work_beyond_a_step(uint64_t units)
{
    return units > WORK_WITHIN_A_STEP ? (uint32_t)(units - WORK_WITHIN_A_STEP) : 0;
}
