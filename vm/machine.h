// The state of a run, shared by the parts of the VM and by nobody else.
//
// All values of active calls lie on one stack: the globals, and then for each call its slots and
// its operands. A call's arguments are already where the callee's first slots will be.
//
//   | globals | top level: slots, operands | f: slots, operands | g: slots, operands
//                                                               ^ frame->slots      ^ top
//
// One rule holds for every function that does an instruction's work and gives a bool: false means
// that the program's state is as before. Either the run has ended (`end` says why), or the heap
// lacks room, and the instruction is tried again after a collection.
#pragma once

#include "vm/heap/heap.h"
#include "vm/observer.h"
#include "vm/program.h"

// Why a frame was entered, which decides what becomes of its result.
typedef enum {
    FRAME_CALL,      // it is pushed
    FRAME_INIT,      // the new instance is pushed instead
    FRAME_ITER,      // it becomes the source of a `for ... in`
    FRAME_NEXT,      // it is the next item of a `for ... in`, or ends the loop
    FRAME_FINALIZER, // it is dropped
    FRAME_TOP,       // the run ends
} FrameKind;

typedef struct {
    WORD const Routine *routine;
    WORD Value *slots;
    WORD TierAddress call; // where a tier made the call, or NULL if the interpreter did
    WORD FrameKind kind;
    uint32_t offset; // of the instruction that is running, or waits for a callee
    Payload closure; // only if the routine is a closure
    union {
        Payload owner;      // the generator, if the routine is one; the instance of FRAME_INIT
        size_t outer_floor; // of FRAME_FINALIZER: the `finalizer_floor` to go back to
    };
} Frame;

typedef struct {
    Buffer bytes;
    size_t start;   // of what has not been read
    size_t scanned; // up to here it has no line end
    uint64_t lines_read;
    bool has_ended;
} Input;

struct Vm {
    Value *stack, *top, *stack_end;
    Frame *frames, *frame; // `frame` is the innermost
    Frame *deepest_frame;  // that can be entered without growing, or setting a new record
    size_t frame_capacity;
    RunStats stats;
    uint64_t work_left;
    size_t finalizer_floor; // queued finalizers may start while there are more than this
    size_t finalizer_depth; // how many are running
    Heap heap;
    Program program;

    RunOptions options;
    Host host;
    const Observer *observer;
    bool is_observed; // by an observer or by the collector
    void (*loop)(Vm *vm);
    const Tier *tier;     // or NULL
    void *tier_state;     // its own
    uint64_t longest_run; // the most steps that the tier takes without looking at the limit

    Value persistent;    // nil until the first call of `persistent()`
    uint32_t store_site; // of the call that loaded the store
    bool (*make_persistent)(Vm *vm, Value *map);

    Input input;
    Buffer scratch; // the text that a built-in is building
    Arena arena;

    bool has_ended;
    RunEnd end;
    const char *message, *hint; // of an error or a limit
};

ALWAYS_INLINE Value *frame_operands(const Frame *frame)
{
    return frame->slots + frame->routine->slot_count;
}

ALWAYS_INLINE const Instruction *frame_instruction(const Frame *frame)
{
    return &frame->routine->code->instructions.items[frame->offset];
}

ALWAYS_INLINE const char *member_name(const Vm *vm, uint32_t name)
{
    return vm->program.bytecode->names.items[name];
}

// ---- Roots ----
//
// The roots are exact: the globals, the persistent map and, for each active call, its closure and
// generator, its slots in scope and the operands that wait for their operation.

// Only between instructions. Slots that are out of scope are set to nil on the way.
void vm_visit_roots(Vm *vm, Visitor visitor);
void vm_visit_frame(Vm *vm, uint32_t index, Visitor visitor);
void frame_visit_links(Frame *frame, Visitor visitor); // only its closure and its owner

// The global that the instruction, which is about to run, stores into; or NO_INDEX.
uint32_t vm_global_stored_by(const Vm *vm, const Instruction *instruction);

// How many operands a frame holds. Those of a call that it waits in belong to the callee.
uint32_t frame_depth(const Vm *vm, const Frame *frame);
