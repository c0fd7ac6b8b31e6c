// The superinstructions, and the pass that makes them.
//
// The operand stack has one depth at each instruction, so each of its places is a fixed position
// in the frame, just as a slot is. A superinstruction names its operands and its result by their
// positions, and so needs no stack pointer: `load a; load b; add; store c` is `c := a + b`.
//
// A superinstruction is only a shortcut for the usual case. Where it cannot be sure, it does
// nothing, and the plain instructions that it stands for run instead. So it never reports an
// error, and never collects.
#pragma once

#include "codegen/bytecode/bytecode.h"
#include "lang/operators.h"

// X(KIND, name, effect). In an effect %r is the result and %a, %b, %c are the operands; %k is the
// constant, %t the target, %? the comparison, %m the `count` values from `b` on, and %n what the
// plain instruction's argument names.
// clang-format off
#define SUPERINSTRUCTIONS(X) \
    X(PLAIN,            plain,            "plain") \
    X(MOVE,             move,             "%r := %a") \
    X(MOVE_TWO,         move_two,         "%r, %c := %a, %b") \
    X(TAKE,             take,             "%r := take %a") \
    X(CONSTANT,         constant,         "%r := %k") \
    X(GET_GLOBAL,       get_global,       "%r := global %n") \
    X(SET_GLOBAL,       set_global,       "global %n := %a") \
    X(GET_CAPTURE,      get_capture,      "%r := capture %n") \
    X(SET_CAPTURE,      set_capture,      "capture %n := %a") \
    X(REF_CAPTURE,      ref_capture,      "%r := &capture %n") \
    X(NEW_BOX,          new_box,          "%r := new box of %a") \
    X(GET_BOX,          get_box,          "%r := box %a") \
    X(SET_BOX,          set_box,          "box %b := %a") \
    X(REF_BOX,          ref_box,          "%r := &box %a") \
    X(ADD,              add,              "%r := %a + %b") \
    X(SUB,              sub,              "%r := %a - %b") \
    X(MUL,              mul,              "%r := %a * %b") \
    X(DIV,              div,              "%r := %a / %b") \
    X(MOD,              mod,              "%r := %a % %b") \
    X(AND,              and,              "%r := %a & %b") \
    X(OR,               or,               "%r := %a | %b") \
    X(XOR,              xor,              "%r := %a ^ %b") \
    X(SHL,              shl,              "%r := %a << %b") \
    X(SHR,              shr,              "%r := %a >> %b") \
    X(ADD_INT,          add_int,          "%r := %a + %k") \
    X(SUB_INT,          sub_int,          "%r := %a - %k") \
    X(MUL_INT,          mul_int,          "%r := %a * %k") \
    X(DIV_INT,          div_int,          "%r := %a / %k") \
    X(MOD_INT,          mod_int,          "%r := %a % %k") \
    X(AND_INT,          and_int,          "%r := %a & %k") \
    X(OR_INT,           or_int,           "%r := %a | %k") \
    X(XOR_INT,          xor_int,          "%r := %a ^ %k") \
    X(SHL_INT,          shl_int,          "%r := %a << %k") \
    X(SHR_INT,          shr_int,          "%r := %a >> %k") \
    X(DIV_POWER,        div_power,        "%r := %a / %k by shifting") \
    X(MOD_POWER,        mod_power,        "%r := %a % %k by masking") \
    X(ADD_FLOAT,        add_float,        "%r := %a + %k") \
    X(SUB_FLOAT,        sub_float,        "%r := %a - %k") \
    X(MUL_FLOAT,        mul_float,        "%r := %a * %k") \
    X(DIV_FLOAT,        div_float,        "%r := %a / %k") \
    X(COMPARE,          compare,          "%r := %a %? %b") \
    X(NEG,              neg,              "%r := -%a") \
    X(NOT,              not,              "%r := !%a") \
    X(COMPLEMENT,       complement,       "%r := ~%a") \
    X(JUMP,             jump,             "goto %t") \
    X(IF_TRUE,          if_true,          "if %a goto %t") \
    X(IF_FALSE,         if_false,         "if !%a goto %t") \
    X(IF_LT,            if_lt,            "if %a %? %b goto %t") \
    X(IF_LE,            if_le,            "if %a %? %b goto %t") \
    X(IF_EQ,            if_eq,            "if %a %? %b goto %t") \
    X(IF_NE,            if_ne,            "if %a %? %b goto %t") \
    X(IF_LT_INT,        if_lt_int,        "if %a %? %k goto %t") \
    X(IF_LE_INT,        if_le_int,        "if %a %? %k goto %t") \
    X(IF_GT_INT,        if_gt_int,        "if %a %? %k goto %t") \
    X(IF_GE_INT,        if_ge_int,        "if %a %? %k goto %t") \
    X(IF_EQ_INT,        if_eq_int,        "if %a %? %k goto %t") \
    X(IF_NE_INT,        if_ne_int,        "if %a %? %k goto %t") \
    X(IF_FLOAT,         if_float,         "if %a %? %k goto %t") \
    X(IF_EQ_TAG,        if_eq_tag,        "if %a %? %k goto %t") \
    X(IF_NE_TAG,        if_ne_tag,        "if %a %? %k goto %t") \
    X(IF_EQ_CHARACTER,  if_eq_character,  "if %a %? %k goto %t") \
    X(IF_NE_CHARACTER,  if_ne_character,  "if %a %? %k goto %t") \
    X(SWITCH,           switch,           "switch %a") \
    X(ITERATE,          iterate,          "%r := iterate %a") \
    X(NEXT,             next,             "if %r := next %a goto %t") \
    X(LIST,             list,             "%r := [%m]") \
    X(CLOSURE,          closure,          "%r := func %n [%m]") \
    X(GET_INDEX,        get_index,        "%r := %a[%b]") \
    X(GET_INDEX_INT,    get_index_int,    "%r := %a[%k]") \
    X(SET_INDEX,        set_index,        "%a[%b] := %c") \
    X(REF_INDEX,        ref_index,        "%r := &%a[%b]") \
    X(GET_FIELD,        get_field,        "%r := %a.%n") \
    X(SET_FIELD,        set_field,        "%a.%n := %b") \
    X(REF_FIELD,        ref_field,        "%r := &%a.%n") \
    X(GET_REF,          get_ref,          "%r := *%a") \
    X(SET_REF,          set_ref,          "*%a := %b") \
    X(LEN,              len,              "%r := len(%a)") \
    X(PUSH,             push,             "%r := push(%a, %b)") \
    X(HAS,              has,              "%r := has(%a, %b)") \
    X(RANGE_TO,         range_to,         "%r := range(%a)") \
    X(RANGE,            range,            "%r := range(%a, %b)") \
    X(BUILTIN_OF_ONE,   builtin_of_one,   "%r := %n(%a)") \
    X(BUILTIN_OF_TWO,   builtin_of_two,   "%r := %n(%a, %b)") \
    X(BUILTIN,          builtin,          "%r := %n(%m)") \
    X(CALL,             call,             "%r := call %a(%m)") \
    X(CALL_FUNCTION,    call_function,    "%r := call %n(%m)") \
    X(CALL_METHOD,      call_method,      "%r := call %a.%n(%m)") \
    X(CALL_SUPER,       call_super,       "%r := call super.%n(%m) on %a") \
    X(CALL_TYPED,       call_typed,       "%r := call %n(%m) on %a") \
    X(NEW,              new,              "%r := new %n(%m)") \
    X(NEW_IN,           new_in,           "%r := new %n(%m), in the last") \
    X(RETURN,           return,           "return %a") \
    X(YIELD,            yield,            "yield %a") \
    X(FINISH,           finish,           "finish the generator")
// clang-format on

typedef enum {
#define X(kind, name, effect) SUPER_##kind,
    SUPERINSTRUCTIONS(X)
#undef X
        SUPER_COUNT
} SuperKind;

// Counted in values from the frame's first slot. The globals lie just below the frame of the top
// level, which reaches them at negative positions.
typedef int32_t FramePosition;

typedef struct {
    SuperKind kind;
    FramePosition result, a, b, c; // `b` is the first of `count` values, where it takes many
    uint32_t count;
    uint32_t outcomes; // for which a comparison is true, or a branch is taken

    // These are offsets of plain instructions.
    uint32_t start;    // where the plain code goes on, if this is not done
    uint32_t action;   // the one whose work this does
    uint32_t constant; // the one that pushes the constant, or NO_INDEX
    uint32_t target;   // or NO_INDEX

    // The steps of all superinstructions before this one in the list, and with its own.
    uint32_t steps_before, steps_after;
} Superinstruction;

typedef struct {
    VECTOR(Superinstruction) list;
    // For each plain instruction, the superinstruction that starts there, or NO_INDEX. One starts
    // at every jump target, and after every `yield`.
    uint32_t *entries;
    // For each slot that only carries values from a `store` to a `take` in the same block, the
    // offsets of these. Fused code saves itself the nil that `take` leaves behind.
    Indexes *spills;
} FusedCode;

// The others reach outside the VM, into the collector or to the frames, so only the plain loop may
// call them.
static inline bool builtin_can_be_retried(Builtin builtin)
{
    return builtin != BUILTIN_PRINT && builtin != BUILTIN_WRITE && builtin != BUILTIN_READ_LINE &&
           builtin != BUILTIN_GC && builtin != BUILTIN_FREE && builtin != BUILTIN_POOL;
}

// `depths` are those of stack_depths().
FusedCode fuse(Arena *arena, const Bytecode *bytecode, const Code *code, const uint32_t *depths);

// Whether plain code would have nil in the slot at `offset`, where fused code may have left a
// value.
bool fused_slot_is_stale(const FusedCode *fused, uint32_t slot, uint32_t offset);
