// What the observed loop reports, and what an observer may look at meanwhile. Traces, steppers,
// counts and the order explorer are all observers: there is no second interpreter.
#pragma once

#include "vm/value.h"
#include "vm/vm.h"

typedef enum {
    TRANSFER_CALL,     // also of `init`, and of an instance's `iter` and `next`
    TRANSFER_RESUME,   // a generator goes on, or starts
    TRANSFER_FINALIZE, // a finalizer starts
    TRANSFER_RETURN,   // from any of the three, and from the top level
    TRANSFER_YIELD,
} Transfer;

// Any function may be NULL.
struct Observer {
    void *context;
    // Before each instruction of the innermost frame, once, even if it is tried again after a
    // collection. A step that it starts is already counted. False stops the run.
    bool (*instruction)(void *context, const Vm *vm);
    // The frame that is entered or left is the innermost one: it is reported just after entering
    // and just before leaving. `value` is what is returned or yielded, else nil.
    void (*transfer)(void *context, const Vm *vm, Transfer transfer, Value value);
};

// A view of an active call or a paused generator, valid until the VM goes on.
typedef struct {
    uint32_t function;
    const Code *code;
    const Routine *routine;
    // The instruction about to run; in a frame that waits, the one it waits in (a call, a `next`,
    // a `yield`) or, under a finalizer and in a generator not yet started, the one it waits for.
    uint32_t offset;
    const Value *slots;
    const Value *stack; // the operand stack, bottom first
    uint32_t stack_depth;
    Value closure;   // or nil
    Value generator; // or nil
} FrameView;

// Frame 0 is the top level.
uint32_t vm_frame_count(const Vm *vm);
FrameView vm_frame(const Vm *vm, uint32_t index);

// False for a generator that is running or has finished.
bool vm_paused_frame(const Vm *vm, Value generator, FrameView *frame);

bool frame_slot_in_scope(const FrameView *frame, uint32_t slot);

// The variable's value, also where it lives in a box.
Value frame_variable(const FrameView *frame, uint32_t slot);
Value frame_capture(const FrameView *frame, uint32_t capture);
Value vm_global(const Vm *vm, uint32_t global);

// As it prints inside a list, so a string has its quotes, and with control characters escaped.
// Past `limit` bytes it ends in an ellipsis; the time taken follows the limit, not the value.
void value_describe(Buffer *buffer, const Vm *vm, Value value, size_t limit);
