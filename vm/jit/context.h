// A context is what the compiler knows at one point of the machine code: which instruction comes
// next, which types the values have, and where they are.
//
// Machine code is lazy. It keeps values in registers, writes no tag that is there already, pushes
// no frame for an inlined call, and adds up steps only now and then. The context lists all these
// debts, so the interpreter's state can be rebuilt from it wherever the code is left.
#pragma once

#include "vm/jit/target.h"
#include "vm/machine.h"

// A slot or an operand, counted in values from SLOTS_REGISTER; or the global `-1 - cell`.
typedef int32_t Cell;

enum { UNKNOWN_TAG = 0xFF };

// A cell without a fact has its value in memory, and any type.
typedef struct {
    Cell cell;
    uint8_t tag;
    uint8_t stored_tag;   // the tag that memory has, or UNKNOWN_TAG
    Register reg;         // that holds the payload, or NO_REGISTER. Several cells may share one
    bool is_constant : 1; // the payload is `constant`
    bool is_stored : 1;   // memory has the payload
    union {
        int64_t constant;
        const void *shape; // the Layout or the Routine of the value, or NULL if that is unknown
    };
} Fact;

// A routine that is running, either in the innermost real frame or inlined there. There is one
// Activation for each chain of inlined calls.
typedef struct Activation {
    const Routine *routine;
    const struct Activation *caller; // NULL unless it is inlined
    uint32_t depth;                  // how many callers it has
    Cell base;                       // of its slots

    // The call that made it.
    uint32_t call_offset;
    FrameKind kind;
    const Layout *layout; // of the instance, for FRAME_INIT
    bool is_inlined;      // or else its frame is made real as soon as it is entered
} Activation;

typedef struct {
    const Activation *activation;
    uint32_t offset;
    int32_t steps, calls;   // that are taken but not counted yet
    uint32_t spare_frames;  // so many more frames are known to fit,
    Cell spare_end;         // and the stack is known to reach up to here
    uint32_t loop;          // the number of the last version of a loop's head that was passed
    uint8_t misses;         // how many guards have failed at this instruction
    uint8_t forks;          // how often the code has forked since the last version began
    bool is_slow : 1;       // the instruction's quick way is closed
    bool came_back : 1;     // by a jump backwards
    bool is_in_version : 1; // a version has been chosen here
    uint32_t fact_count;
    Fact *facts;
} Context;

typedef enum {
    EXIT_BRANCH,      // the program goes a way that it had not gone before
    EXIT_GUARD,       // a value is not what the code assumes
    EXIT_SLOW,        // a C function must help, as when a list has to grow
    EXIT_INTERPRETER, // for an error, a collection, input or a limit; is never compiled
} ExitKind;

// A jump out of the machine code. Once it is taken often enough, it gets code of its own.
typedef struct {
    Context context;
    uint32_t number; // from 1
    ExitKind kind;
    const char *check; // what the code hoped for, such as "is in range"; or NULL
    Cell cell;         // of which it hoped that, or NO_CELL
    CodeAddress jump;
    bool is_unconditional, is_compiled;
    uint64_t
        count; // how often it was taken; once it is compiled, only a watched run goes on counting
} Exit;

#define NO_CELL INT32_MIN
#define RESULT_CELL INT32_MAX // stands for what the instruction reads from an object

// Machine code for a block in one context.
typedef struct Version {
    Context context;
    CodeAddress address;
    uint32_t number;     // among all versions, from 1
    uint32_t generation; // how many earlier versions of its loop it has replaced
    bool is_replaced;
    struct Version *next; // of the same block
} Version;

static inline bool has_payload(uint8_t tag)
{
    return tag != TAG_NIL && tag != TAG_DONE;
}

static inline bool has_shape(uint8_t tag)
{
    return tag == TAG_INSTANCE || tag == TAG_CLOSURE || tag == TAG_GENERATOR || tag == TAG_FUNCTION;
}

static inline Fact *find_fact(const Context *context, Cell cell)
{
    for (uint32_t i = 0; i < context->fact_count; i++)
        if (context->facts[i].cell == cell)
            return &context->facts[i];
    return NULL;
}

// The cell above the operands that the activation has before the instruction `offset`.
static inline Cell top_cell(const Activation *activation, uint32_t offset)
{
    const Routine *routine = activation->routine;
    return activation->base + (Cell)(routine->slot_count + routine->depths[offset]);
}

// The cell of that instruction's first operand, which is also that of its result.
static inline Cell operand_cell(const Activation *activation, uint32_t offset)
{
    const Routine *routine = activation->routine;
    return activation->base + (Cell)(routine->slot_count + routine->depths_below[offset]);
}
