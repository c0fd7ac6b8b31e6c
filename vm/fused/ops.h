// An Op is a superinstruction ready to run: positions have become byte offsets, indexes have become
// pointers, and it has room for an inline cache.
//
// Steps are counted without a count in each Op. Every Op knows how many steps lie before it in its
// function, so running straight on costs nothing, and a jump charges the difference between its two
// ends to a budget. When that is spent, the limit is less than one function away, and the plain
// loop does the rest.
#pragma once

#include "vm/builtins/builtins.h"
#include "vm/fused/fuse/superinstructions.h"
#include "vm/fused/pairs.h"

// Quickening: a superinstruction that meets other types than it expects rewrites itself into one of
// these. One whose types keep changing ends up as an ANY.
// clang-format off
#define QUICKENED(X) \
    X(ADD_FLOATS,     add_floats,     "") \
    X(SUB_FLOATS,     sub_floats,     "") \
    X(MUL_FLOATS,     mul_floats,     "") \
    X(DIV_FLOATS,     div_floats,     "") \
    X(ARITHMETIC_ANY, arithmetic_any, "") \
    X(IF_FLOATS,      if_floats,      "") \
    X(IF_ANY,         if_any,         "") \
    X(GET_CHARACTER,  get_character,  "") \
    X(GET_ENTRY,      get_entry,      "") \
    X(GET_ANY,        get_any,        "") \
    X(SET_ENTRY,      set_entry,      "") \
    X(SET_ANY,        set_any,        "") \
    X(NEXT_ELEMENT,   next_element,   "") \
    X(NEXT_YIELDED,   next_yielded,   "") \
    X(NEXT_ANY,       next_any,       "")
// clang-format on

typedef enum {
#define X(kind, name, effect) FUSED_##kind,
    SUPERINSTRUCTIONS(X) QUICKENED(X)
#undef X
#define X(first, second, link) FUSED_##first##_AND_##second##_##link,
        PAIRS(X)
#undef X
            FUSED_EXIT
} OpKind;

// Which operand of a pair's second Op is the result of the first.
typedef enum { LINK_NONE, LINK_A, LINK_B, LINK_C } Link;

// Where the code of each kind is: the address of a label, or a case of a switch.
#ifdef ITE_SWITCH_DISPATCH
typedef OpKind Handler;
#else
typedef const void *Handler;
#endif

// One cache line.
typedef struct Op {
    Handler handler;
    int32_t result, a, b;
    union {
        int32_t c;
        uint32_t count, outcomes;
        uint32_t index; // of a field's name, a global, a capture or an operator
    };
    union {
        Value constant;
        struct { // the class last seen here, and what the name means in it
            const Layout *layout;
            union {
                const Routine *routine;
                uintptr_t field;
            };
        };
        BuiltinCode code;
        const JumpTable *table;
    };
    struct Op *target;
    union {
        int32_t charge; // for going to the target
        uint32_t name;  // of a method or a built-in, or a typed call's method slot
    };
    uint32_t steps_before, steps_after;
    uint32_t action;
} Op;

typedef struct {
    uint8_t kind; // an OpKind, but no pair
    uint8_t rewrites;
} OpState;

typedef struct {
    FusedCode code;
    Op *ops;
    OpState *states;
} FusedRoutine;

// NULL until the routine is fused.
ALWAYS_INLINE const FusedRoutine *fused_routine(const Routine *routine)
{
    return routine->compiled.code;
}

// The Op that starts at the instruction `offset`, or NULL.
Op *fused_op_at(const Routine *routine, uint32_t offset);

// Fuses the routine, and makes its Ops.
void load_fused(Vm *vm, Routine *routine);

Handler handler_of(OpKind kind);

// Sets the kind of an Op, and the handlers of that and of the pair it may end.
void set_op_kind(const FusedRoutine *fused, Op *op, OpKind kind);

// Rewrites the Op for the operands that it has now.
void quicken(const Frame *frame, Op *op);
