// What the JIT did in one run, in words and numbers that `ite jit` only has to lay out.
#pragma once

#include "vm/vm.h"

typedef struct {
    const Code *code;
    uint32_t offset;
} JitPlace;

typedef struct {
    const char *name, *type;
    const char *home; // a register, "memory", or NULL for a type that has no payload
} JitAssumption;

typedef struct {
    uint32_t address;
    Text bytes;
    const char *text;
    const char *remark; // where a jump leads, or NULL
} JitInstruction;

// Machine code for one instruction of the bytecode, or for getting from one version to the next.
typedef struct {
    JitPlace place;
    bool is_transition;
    const char *variable, *home; // that the instruction names, if it is then in a register
    VECTOR(JitInstruction) instructions;
} JitTranslation;

// A stretch of machine code: a way in from the interpreter, a version, or what follows an exit.
typedef struct {
    const char *kind; // "entry", "version" or "exit"
    uint32_t number;  // of the version or the exit
    JitPlace place;
    const Code *inlined_in; // the function whose frame it runs in, or NULL if it has its own
    uint64_t step;
    bool is_replaced;
    VECTOR(JitAssumption) assumptions;
    VECTOR(JitTranslation) translations;
} JitPiece;

typedef struct {
    uint32_t exit;
    JitPlace place;
    const char *check;
    uint64_t failures;
    bool is_compiled; // or else each failure went back to the interpreter
} JitGuard;

typedef struct {
    bool is_refused, is_full;
    uint32_t code_size;
    VECTOR(JitPiece) pieces; // in order of address, which is also that of time
    VECTOR(JitGuard) guards; // those that have failed
} JitReport;

// Comes before the run, whose code then also counts the failures of its guards. False if the VM
// has no JIT.
bool jit_watch(Vm *vm);

// The report lasts as long as the arena and the VM.
JitReport jit_report(Arena *arena, const Vm *vm);
