// All that the compiler knows of the processor. It asks for moves, arithmetic, jumps and calls in
// these terms, and x86_64/ picks and encodes the instructions. Another processor needs another
// such folder, and its own numbers for the registers below.
#pragma once

#include "base/arena.h"
#include "lang/operators.h"

// ---- Registers ----

typedef uint8_t Register;

enum {
    // These two hold addresses and other values within the code of one instruction.
    SCRATCH = 0,
    SECOND_SCRATCH = 1,
    TEMPORARY = 2, // any function of this file may change it, once it has read its operands

    SLOTS_REGISTER = 3,   // the slots of the innermost frame that is not inlined
    FRAME_REGISTER = 5,   // that Frame
    VM_REGISTER = 13,     // the Vm
    BUDGET_REGISTER = 14, // how many more steps may be taken

    FIRST_FLOAT_REGISTER = 16,
    REGISTER_COUNT = 32,
    NO_REGISTER = 0xFF,
};

// Sets of registers, one bit for each. The first two are free for the program's values.
#define INTEGER_REGISTERS 0x00009FC0U
#define FLOAT_REGISTERS 0x3FFF0000U
#define KEPT_BY_C 0x00009000U

const char *register_name(Register reg);

// ---- Operands ----

typedef struct {
    enum { IN_REGISTER, IN_MEMORY, IMMEDIATE } kind;
    uint8_t size;        // in bytes: 1, 4 or 8
    Register reg, index; // an address is `reg + index * scale + value`
    uint8_t scale;
    int64_t value;
} Location;

static inline Location in(Register reg)
{
    return (Location){.kind = IN_REGISTER, .size = 8, .reg = reg};
}

static inline Location immediate(int64_t value)
{
    return (Location){.kind = IMMEDIATE, .size = 8, .value = value};
}

static inline Location memory_at(Register base, int64_t offset, size_t size)
{
    return (Location){IN_MEMORY, (uint8_t)size, base, NO_REGISTER, 1, offset};
}

// ---- The assembler ----

// Where code lies, in bytes from the start of all code.
typedef uint32_t CodeAddress;

// One machine instruction, for the listing.
typedef struct {
    CodeAddress address;
    bool is_jump; // its text lacks the target, which may still be redirected
    const char *text;
} AssemblyLine;

typedef struct {
    uint8_t *code;
    CodeAddress here;
    Arena *arena; // NULL unless a listing is wanted
    VECTOR(AssemblyLine) lines;
} Assembler;

// The last comparison's outcome. Each is next to its opposite, and BELOW and ABOVE are unsigned.
typedef enum {
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_LESS,
    IF_NOT_LESS,
    IF_GREATER,
    IF_NOT_GREATER,
    IF_BELOW,
    IF_NOT_BELOW,
    IF_ABOVE,
    IF_NOT_ABOVE,
    ALWAYS,
} JumpCondition;

static inline JumpCondition opposite(JumpCondition condition)
{
    return (JumpCondition)(condition ^ 1);
}

// Copies bits, and widens a narrow source with zeros. It keeps the last comparison's outcome.
void emit_move(Assembler *a, Location to, Location from);
void emit_address(Assembler *a, Register to, Location place);

// Afterwards IF_LESS tells whether the sum is negative.
void emit_add(Assembler *a, Location to, int32_t amount);

// Ite's operators on ints, which may change both scratch registers. A divisor is above 0.
void emit_int_operator(Assembler *a, Operator op, Register to, Register left, Location right);

// `+`, `-`, `*` and `/`. The right operand is a register or an immediate with the float's bits.
void emit_float_operator(Assembler *a, Operator op, Register to, Register left, Location right);

typedef enum {
    FLOAT_FROM_INT,
    INT_FROM_FLOAT, // gives INT64_MIN where the float is out of range
    FLOAT_ROOT,
    FLOAT_NEGATION,
    FLOAT_MAGNITUDE,
} FloatFunction;

void emit_float_function(Assembler *a, FloatFunction function, Register to, Register from);

void emit_compare(Assembler *a, Location left, Location right);
void emit_test_bits(Assembler *a, Location place, int32_t bits); // IF_EQUAL where none is set

// Gives the condition under which `left op right` is true.
JumpCondition emit_compare_floats(Assembler *a, Operator op, Location left, Location right);

void emit_truth(Assembler *a, JumpCondition condition, Register to); // 1 or 0
void emit_move_if(Assembler *a, JumpCondition condition, Register to, Register from);

// A jump is known by the address after it.
CodeAddress emit_jump(Assembler *a, JumpCondition condition, CodeAddress target);
CodeAddress jump_target(const Assembler *a, CodeAddress jump);
void redirect_jump(Assembler *a, CodeAddress jump, CodeAddress target);

// Jumps to the row whose number is in SCRATCH, and gives the address of row 0. The rows must follow
// at once, and each is an unconditional jump.
CodeAddress emit_jump_to_row(Assembler *a);

enum { ROW_SIZE = 5 };

// Takes back the last instruction, which is an unconditional jump.
void retract_jump(Assembler *a);

// Calls `function(vm, operands, first, second)`, and gives the condition under which it gave false.
JumpCondition emit_c_call(Assembler *a, uintptr_t function, Location operands, uint32_t first,
                          uint32_t second);

// A call of the program is a jump that is to be redirected to emit_link(). That stores the address
// after the call, which is odd, where emit_return() will find it. So the C stack does not grow.
CodeAddress emit_call(Assembler *a);
void emit_link(Assembler *a, Location return_address);
void emit_return(Assembler *a, Location return_address);

// The way in and out. From C, a Gateway takes the four fixed registers from the array and jumps to
// the code. That comes back by a jump to `leave`, with its result in SCRATCH, and then the array
// holds all registers.
typedef uint32_t (*Gateway)(uint64_t registers[REGISTER_COUNT], const uint8_t *code);

CodeAddress emit_gateway(Assembler *a, CodeAddress *leave);
