// Following a run turns the VM's events into what a reader sees: steps, and stops. A stop comes
// before the thing that it is about. Every step has one; the other stops cost no step, and stand
// where the language's order of evaluation puts them.
#pragma once

#include "tools/stepper/model/evaluation.h"
#include "tools/stepper/model/step.h"
#include "vm/heap/events.h"

typedef enum {
    STOP_STEP,
    STOP_READ,  // of a variable
    STOP_PLACE, // it is found
    STOP_STORE, // the rest of a step such as `a := a + 1`, once the value is known
    STOP_JUMP,  // `goto`, `break` or `continue`
    STOP_END,   // of the run: it finished, failed or hit a limit
} StopKind;

// All of it is valid until the run goes on.
typedef struct {
    StopKind kind;
    uint64_t index; // among the run's stops, from 0
    uint64_t step;  // the next step to start, which for STOP_STEP is its own
    Range range;
    const StepPlan *plan;
    const Term *term; // or NULL
    const Jump *jump; // of STOP_JUMP

    const Vm *vm;
    FrameView frame;
    uint32_t depth;
    uint64_t call;    // numbers the frames from 0 as they start; a generator's stays the same
    const Edge *edge; // along which the frame has come since its last stop; or NULL
    bool enters_function;
    bool enters_line; // from another line, or by going round a loop

    const Evaluation *evaluation; // of the frame's current expression; or NULL
    bool starts_evaluation;
    uint32_t
        first_new_term; // from here on `evaluation->finished` is new since the frame's last stop

    // The last value that was found since the stop before, if any, and where.
    Text result;
    Range result_range;

    RunEnd end;              // of STOP_END
    const Diagnostic *error; // of STOP_END, unless the run finished
} Stop;

// Any function may be NULL. False stops the run.
typedef struct {
    void *context;
    bool (*stop)(void *context, const Stop *stop);
    bool (*step)(void *context, const Step *step); // once it is complete
    bool (*output)(void *context, Text text);
    // Before each instruction, after the stops that come before it.
    bool (*instruction)(void *context, const Vm *vm, uint64_t call);
    // As the observer's; `call` is that of the frame that is entered or left.
    void (*transfer)(void *context, const Vm *vm, Transfer transfer, uint64_t call);
    void (*heap)(void *context, const Vm *vm, const HeapEvent *event);
} Listener;

typedef struct {
    const Debuggee *debuggee;
    const RunOptions *options;
    Host input;           // only its `read` is used
    size_t longest_value; // in bytes; a longer one is cut short
    Listener listener;
} Following;

RunEnd follow_run(const Following *following, Diagnostics *diagnostics);

// What is about to happen, in a few words: `read a`, `t1 := a + b`, `break`.
void stop_write_action(Buffer *buffer, const Debuggee *debuggee, const Stop *stop);
