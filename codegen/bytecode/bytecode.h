// Plain bytecode: the stack code that is taught, shown, stored and verified. The VM needs nothing
// else of the compiler.
//
// A frame is the function's slots, parameters first, with the operand stack on top of them. One
// operation of the CFG becomes a run of instructions: load the operands that are not on the stack
// yet, act, then store or drop the result. The first of the run is marked as starting a step.
#pragma once

#include "codegen/bytecode/opcodes.h"
#include "lang/builtins.h"
#include "lang/classes.h"
#include "lang/constant.h"

typedef struct {
    Opcode opcode;
    bool starts_step;
    uint32_t a, b;
    uint32_t site; // every instruction has one; a jump between blocks shares the one before it
} Instruction;

// Where a step came from. A site's instructions stand together, and so do a block's sites; every
// jump goes to the start of a block. In assembled code a label can start a site that is no step.
typedef struct {
    uint32_t block;     // an index into the function's block names, and into the CFG's blocks
    uint32_t operation; // its index in that block; 0 in a block without operations
    // The instruction that acts, when the operands are the top of the stack. For a copy it is the
    // first of the step, which loads the value unless that is on the stack already.
    uint32_t action;
    uint32_t scope;
    Range range;
    Position at; // where a run-time error points
} Site;

typedef enum { SLOT_VARIABLE, SLOT_TEMPORARY, SLOT_LOOP } SlotKind;

typedef struct {
    const char *name;
    SlotKind kind;
    uint32_t scope;
    bool is_boxed; // for a parameter, the call itself makes the box
} Slot;

typedef struct {
    uint32_t constant; // an int, string, bool or nil
    uint32_t target;
} SwitchCase;

typedef struct {
    VECTOR(SwitchCase) cases;
    uint32_t default_target;
} SwitchTable;

typedef enum { CODE_TOP, CODE_FUNCTION, CODE_METHOD, CODE_CLOSURE } CodeKind;

// One function's code.
typedef struct {
    const char *name;      // as in the CFG
    const char *bare_name; // as `print` shows it; NULL for a function expression and the top level
    CodeKind kind;
    bool is_generator;
    uint32_t class_index;     // for `super`; else NO_INDEX
    uint32_t parameter_count; // with a method's `this`
    Range range;

    VECTOR(Instruction) instructions;
    VECTOR(SwitchTable) tables;
    VECTOR(Slot) slots; // all but the parameters start as nil
    Names captures;
    uint32_t max_stack; // the deepest that the operand stack gets

    VECTOR(Site) sites;
    Names block_names;
    // The parent of each scope, which comes before it; scope 0 is its own. A collection clears the
    // slots whose scope does not enclose that of the frame's current site.
    Indexes scope_parents;

    // Only in code generated from a CFG: the slot of each variable. It is NO_INDEX for a capture,
    // and for a temporary that stays on the operand stack or is never read.
    Indexes variable_slots;
    // Only in assembled code: for each site, the source line that the listing quoted, or NULL.
    Names quotes;
} Code;

// What a typed call names: a class or interface, and an index into its class_slots().
typedef struct {
    uint32_t type, slot;
} MethodSlot;

typedef struct {
    Sources *sources;
    VECTOR(Code *) functions; // the top level first; indexes as in the CFG
    VECTOR(Constant) constants;
    Names names; // of fields and methods, each once
    Names globals;
    Classes classes;                 // laid out
    VECTOR(MethodSlot) method_slots; // one for each `call_typed`
} Bytecode;

// The oldest version of .itb and .ita that can hold the program.
uint32_t bytecode_version(const Bytecode *bytecode);

// The method that a `call_typed` with this first argument names, as its type has it.
const Member *bytecode_slot_method(const Bytecode *bytecode, uint32_t method_slot);

// The global or function `Ancestor.name` that `Class.name` stands for; NULL if there is none.
const char *bytecode_find_static(Arena *arena, const Bytecode *bytecode, const Class *class,
                                 const char *name);

// How many values an instruction takes off the operand stack.
uint32_t instruction_pops(const Bytecode *bytecode, const Instruction *instruction);

// Whether the instruction after one with this opcode can run next.
bool opcode_falls_through(Opcode opcode);

// The offsets that an instruction can jump to: a switch has its cases and then its default.
uint32_t instruction_target_count(const Code *code, const Instruction *instruction);
uint32_t instruction_target(const Code *code, const Instruction *instruction, uint32_t index);

bool code_starts_site(const Code *code, uint32_t offset);
bool code_starts_block(const Code *code, uint32_t offset);
const char *code_block_name(const Code *code, uint32_t offset);

// Sets `operation` and `action` of each site, which follow from the instructions.
void code_complete_sites(Code *code);

// For code whose targets are still numbers of blocks or labels: replaces each by its offset.
void code_translate_targets(Code *code, const uint32_t *offsets);
