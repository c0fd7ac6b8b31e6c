// Instruction selection: which x86-64 instructions do what vm/jit/target.h asks for. Most of them
// overwrite their first operand, and few take an immediate of more than 32 bits.
#include "vm/jit/x86_64/encode.h"

static bool is_float(Location location)
{
    return location.kind == IN_REGISTER && location.reg >= FIRST_FLOAT_REGISTER;
}

static bool is_register(Location location, Register reg)
{
    return location.kind == IN_REGISTER && location.reg == reg;
}

// ---- Moves ----

static void load(Assembler *a, Location to, Location from)
{
    if (from.kind == IMMEDIATE && (uint64_t)from.value <= UINT32_MAX)
        encode_ri(a, (Mnemonic){"mov", 0xB8, 0}, sized(to, 4), from.value, 4);
    else if (from.kind == IMMEDIATE && fits_in_32_bits(from.value))
        encode_mi(a, (Mnemonic){"mov", 0xC7, 0}, to, from.value, 4);
    else if (from.kind == IMMEDIATE)
        encode_ri(a, (Mnemonic){"movabs", 0xB8, 0}, to, from.value, 8);
    else if (is_float(from))
        encode_mr(a, (Mnemonic){"movq", 0x660F7E, 0}, to, from);
    else if (from.size == 1)
        encode_rm(a, (Mnemonic){"movzx", 0x0FB6, 0}, sized(to, 4), from);
    else
        encode_rm(a, (Mnemonic){"mov", 0x8B, 0}, sized(to, from.size), from);
}

static Location in_temporary(Assembler *a, Location from)
{
    load(a, in(TEMPORARY), from);
    return in(TEMPORARY);
}

static void load_float(Assembler *a, Location to, Location from)
{
    if (from.kind == IMMEDIATE)
        from = in_temporary(a, from);
    if (from.kind == IN_MEMORY)
        encode_rm(a, (Mnemonic){"movsd", 0xF20F10, 0}, to, from);
    else if (is_float(from))
        encode_rm(a, (Mnemonic){"movaps", 0x0F28, 0}, to, from);
    else
        encode_rm(a, (Mnemonic){"movq", 0x660F6E, 0}, to, from);
}

static void store(Assembler *a, Location to, Location from)
{
    if (from.kind == IMMEDIATE && to.size == 1)
        encode_mi(a, (Mnemonic){"mov", 0xC6, 0}, to, from.value, 1);
    else if (from.kind == IMMEDIATE && (to.size == 4 || fits_in_32_bits(from.value)))
        encode_mi(a, (Mnemonic){"mov", 0xC7, 0}, to, from.value, 4);
    else if (is_float(from))
        encode_mr(a, (Mnemonic){"movsd", 0xF20F11, 0}, to, from);
    else
        encode_mr(a, (Mnemonic){"mov", 0x89, 0}, to,
                  sized(from.kind == IN_REGISTER ? from : in_temporary(a, from), to.size));
}

void emit_move(Assembler *a, Location to, Location from)
{
    if (to.kind == IN_MEMORY)
        store(a, to, from);
    else if (is_register(from, to.reg))
        return;
    else if (is_float(to))
        load_float(a, to, from);
    else
        load(a, to, from);
}

void emit_address(Assembler *a, Register to, Location place)
{
    encode_rm(a, (Mnemonic){"lea", 0x8D, 0}, in(to), sized(place, 0));
}

// ---- Ints ----

// These instructions have the same forms, and differ only in a number.
typedef enum { ADD = 0, OR = 1, AND = 4, SUB = 5, XOR = 6, CMP = 7 } Basic;

static void basic(Assembler *a, Basic kind, Location left, Location right)
{
    static const char *const names[] = {"add", "or", [AND] = "and", "sub", "xor", "cmp"};
    const char *name = names[kind];
    bool is_immediate = right.kind == IMMEDIATE;
    if (is_immediate && left.size == 1) {
        encode_mi(a, (Mnemonic){name, 0x80, kind}, left, right.value, 1);
    } else if (is_immediate && right.value == (int8_t)right.value) {
        encode_mi(a, (Mnemonic){name, 0x83, kind}, left, right.value, 1);
    } else if (is_immediate && fits_in_32_bits(right.value)) {
        encode_mi(a, (Mnemonic){name, 0x81, kind}, left, right.value, 4);
    } else {
        if (is_immediate || right.size < left.size)
            right = in_temporary(a, right);
        if (left.kind == IN_REGISTER)
            encode_rm(a, (Mnemonic){name, kind * 8 + 3, 0}, left, right);
        else
            encode_mr(a, (Mnemonic){name, kind * 8 + 1, 0}, left, sized(right, left.size));
    }
}

void emit_add(Assembler *a, Location to, int32_t amount)
{
    basic(a, amount < 0 ? SUB : ADD, to, immediate(amount < 0 ? -(int64_t)amount : amount));
}

static const Mnemonic shift_left = {"shl", 0xC1, 4}, shift_right = {"shr", 0xC1, 5},
                      shift_right_signed = {"sar", 0xC1, 7};

static void shift(Assembler *a, Mnemonic mnemonic, Register to, Register left, Location count)
{
    if (count.kind == IMMEDIATE) {
        emit_move(a, in(to), in(left));
        encode_mi(a, mnemonic, in(to), count.value & 63, 1);
        return;
    }
    emit_move(a, in(RCX), count);
    emit_move(a, in(to), in(left));
    encode_m(a, (Mnemonic){mnemonic.name, 0xD3, mnemonic.extension}, in(to));
    list_suffix(a, ", cl");
}

static void multiply(Assembler *a, Register to, Register left, Location right)
{
    int64_t factor = right.kind == IMMEDIATE ? right.value : 0;
    if (factor == 2 || factor == 3 || factor == 5 || factor == 9) {
        emit_address(a, to, (Location){IN_MEMORY, 8, left, left, (uint8_t)(factor - 1), 0});
    } else if (right.kind == IMMEDIATE && fits_in_32_bits(factor)) {
        encode_rmi(a, (Mnemonic){"imul", 0x69, 0}, in(to), in(left), factor);
    } else {
        right = right.kind == IMMEDIATE ? in_temporary(a, right) : right;
        emit_move(a, in(to), in(left));
        encode_rm(a, (Mnemonic){"imul", 0x0FAF, 0}, in(to), right);
    }
}

// A shift rounds down, and `/` toward zero. So a negative dividend first gets `divisor - 1` added.
static void divide_by_power(Assembler *a, Operator op, Register to, Register left, int bits)
{
    shift(a, bits == 1 ? shift_right : shift_right_signed, RAX, left, immediate(63));
    if (bits > 1)
        shift(a, shift_right, RAX, RAX, immediate(64 - bits));
    emit_int_operator(a, OPERATOR_ADD, to, left, in(RAX));
    if (op == OPERATOR_DIV) {
        shift(a, shift_right_signed, to, to, immediate(bits));
        return;
    }
    basic(a, AND, in(to), immediate(((int64_t)1 << bits) - 1));
    basic(a, SUB, in(to), in(RAX));
}

// 2^exponent / divisor, rounded up, by long division. Only its low 64 bits are kept.
static uint64_t reciprocal(uint64_t divisor, int exponent)
{
    uint64_t quotient = 0, rest = 1;
    for (int i = 0; i < exponent; i++) {
        bool goes_in = 2 * rest >= divisor;
        quotient = 2 * quotient + goes_in;
        rest = 2 * rest - (goes_in ? divisor : 0);
    }
    return quotient + 1;
}

// Multiplying is many times faster than dividing (Granlund and Montgomery, "Division by invariant
// integers using multiplication", 1994, figure 5.2).
static void divide_by_constant(Assembler *a, Operator op, Register to, Register left,
                               int64_t divisor)
{
    int bits = 64 - __builtin_clzll((uint64_t)divisor);
    emit_move(a, in(RAX), immediate((int64_t)reciprocal((uint64_t)divisor, 63 + bits)));
    encode_m(a, (Mnemonic){"imul", 0xF7, 5}, in(left));
    emit_int_operator(a, OPERATOR_ADD, RAX, RDX, in(left));
    shift(a, shift_right_signed, RAX, RAX, immediate(bits - 1));
    shift(a, shift_right, RCX, left, immediate(63));
    emit_int_operator(a, OPERATOR_ADD, op == OPERATOR_DIV ? to : RAX, RAX, in(RCX));
    if (op == OPERATOR_MOD) {
        multiply(a, RAX, RAX, immediate(divisor));
        emit_int_operator(a, OPERATOR_SUB, to, left, in(RAX));
    }
}

// Many processors divide numbers of 32 bits three times as fast as those of 64.
static void divide_by_variable(Assembler *a, Operator op, Register to, Register left,
                               Location right)
{
    emit_move(a, in(RCX), right);
    emit_move(a, in(RAX), in(left));
    emit_int_operator(a, OPERATOR_OR, RDX, RAX, in(RCX));
    shift(a, shift_right, RDX, RDX, immediate(32));
    CodeAddress if_small = emit_jump(a, IF_EQUAL, 0);
    encode_plain(a, (Mnemonic){"cqo", 0x480099, 0});
    encode_m(a, (Mnemonic){"idiv", 0xF7, 7}, in(RCX));
    CodeAddress when_done = emit_jump(a, ALWAYS, 0);
    redirect_jump(a, if_small, a->here);
    encode_m(a, (Mnemonic){"div", 0xF7, 6}, sized(in(RCX), 4));
    redirect_jump(a, when_done, a->here);
    emit_move(a, in(to), in(op == OPERATOR_DIV ? RAX : RDX));
}

static void divide(Assembler *a, Operator op, Register to, Register left, Location right)
{
    if (right.kind != IMMEDIATE || right.value == 1)
        divide_by_variable(a, op, to, left, right);
    else if (right.value & (right.value - 1))
        divide_by_constant(a, op, to, left, right.value);
    else
        divide_by_power(a, op, to, left, __builtin_ctzll((uint64_t)right.value));
}

static void add_or_combine(Assembler *a, Operator op, Register to, Register left, Location right)
{
    static const Basic kinds[] = {[OPERATOR_ADD] = ADD,
                                  [OPERATOR_SUB] = SUB,
                                  [OPERATOR_AND] = AND,
                                  [OPERATOR_OR] = OR,
                                  [OPERATOR_XOR] = XOR};
    bool is_small = right.kind == IMMEDIATE && right.value == (int16_t)right.value;
    if (to != left && is_small && (op == OPERATOR_ADD || op == OPERATOR_SUB)) {
        emit_address(a, to, memory_at(left, op == OPERATOR_ADD ? right.value : -right.value, 8));
    } else if (to != left && op == OPERATOR_ADD && right.kind == IN_REGISTER) {
        emit_address(a, to, (Location){IN_MEMORY, 8, left, right.reg, 1, 0});
    } else {
        emit_move(a, in(to), in(left));
        basic(a, kinds[op], in(to), right);
    }
}

void emit_int_operator(Assembler *a, Operator op, Register to, Register left, Location right)
{
    if (op == OPERATOR_DIV || op == OPERATOR_MOD) {
        divide(a, op, to, left, right);
        return;
    }
    if (op == OPERATOR_SHL || op == OPERATOR_SHR) {
        shift(a, op == OPERATOR_SHL ? shift_left : shift_right_signed, to, left, right);
        return;
    }
    // Copying the left operand to the result must not destroy the right one.
    if (is_register(right, to) && to != left && op == OPERATOR_SUB) {
        right = in_temporary(a, right);
    } else if (is_register(right, to)) {
        right = in(left);
        left = to;
    }
    if (op == OPERATOR_MUL)
        multiply(a, to, left, right);
    else
        add_or_combine(a, op, to, left, right);
}

// ---- Floats ----

static Location in_float_register(Assembler *a, Location from, Register spare)
{
    if (is_float(from))
        return from;
    load_float(a, in(spare), from);
    return in(spare);
}

void emit_float_operator(Assembler *a, Operator op, Register to, Register left, Location right)
{
    static const Mnemonic mnemonics[] = {[OPERATOR_ADD] = {"addsd", 0xF20F58, 0},
                                         [OPERATOR_SUB] = {"subsd", 0xF20F5C, 0},
                                         [OPERATOR_MUL] = {"mulsd", 0xF20F59, 0},
                                         [OPERATOR_DIV] = {"divsd", 0xF20F5E, 0}};
    if (right.kind == IMMEDIATE || (right.reg == to && to != left)) {
        load_float(a, in(XMM15), right);
        right = in(XMM15);
    }
    emit_move(a, in(to), in(left));
    encode_rm(a, mnemonics[op], in(to), right);
}

// An instruction that writes half of a register waits for its old value. Clearing it ends the wait.
void emit_float_function(Assembler *a, FloatFunction function, Register to, Register from)
{
    static const Mnemonic exclusive_or = {"xorps", 0x0F57, 0};
    if (function == FLOAT_FROM_INT) {
        encode_rm(a, exclusive_or, in(to), in(to));
        encode_rm(a, (Mnemonic){"cvtsi2sd", 0xF20F2A, 0}, in(to), in(from));
    } else if (function == INT_FROM_FLOAT) {
        encode_rm(a, (Mnemonic){"cvttsd2si", 0xF20F2C, 0}, in(to), in(from));
    } else if (function == FLOAT_ROOT) {
        emit_move(a, in(to), in(from));
        encode_rm(a, (Mnemonic){"sqrtsd", 0xF20F51, 0}, in(to), in(to));
    } else {
        bool negates = function == FLOAT_NEGATION;
        load_float(a, in(XMM15), immediate(negates ? INT64_MIN : INT64_MAX));
        emit_move(a, in(to), in(from));
        encode_rm(a, negates ? exclusive_or : (Mnemonic){"andps", 0x0F54, 0}, in(to), in(XMM15));
    }
}

// ---- Comparisons and jumps ----

void emit_compare(Assembler *a, Location left, Location right)
{
    basic(a, CMP, left, right);
}

void emit_test_bits(Assembler *a, Location place, int32_t bits)
{
    encode_mi(a, (Mnemonic){"test", 0xF7, 0}, place, bits, 4);
}

// For NaN the flags say both "below" and "equal", so only "above" can be trusted.
JumpCondition emit_compare_floats(Assembler *a, Operator op, Location left, Location right)
{
    right = in_float_register(a, right, XMM15);
    if (op == OPERATOR_EQ || op == OPERATOR_NE) {
        emit_move(a, in(XMM14), left);
        encode_rm(a, (Mnemonic){"cmpeqsd", 0xF20FC2, 0}, in(XMM14), right);
        encode_suffix(a, 0);
        emit_test_bits(a, in_temporary(a, in(XMM14)), 1);
        return op == OPERATOR_EQ ? IF_NOT_EQUAL : IF_EQUAL;
    }
    left = in_float_register(a, left, XMM14);
    bool is_turned = op == OPERATOR_LT || op == OPERATOR_LE;
    encode_rm(a, (Mnemonic){"ucomisd", 0x660F2E, 0}, is_turned ? right : left,
              is_turned ? left : right);
    return op == OPERATOR_LT || op == OPERATOR_GT ? IF_ABOVE : IF_NOT_BELOW;
}

// A condition adds its letters to the name, and its number to the opcode.
static Mnemonic conditional(Assembler *a, const char *name, uint32_t code, JumpCondition condition)
{
    static const Mnemonic conditions[] = {{"e", 4, 0},  {"ne", 5, 0},  {"l", 12, 0}, {"ge", 13, 0},
                                          {"g", 15, 0}, {"le", 14, 0}, {"b", 2, 0},  {"ae", 3, 0},
                                          {"a", 7, 0},  {"be", 6, 0}};
    Mnemonic suffix = conditions[condition];
    return (Mnemonic){a->arena ? arena_format(a->arena, "%s%s", name, suffix.name) : name,
                      code + suffix.code, 0};
}

void emit_truth(Assembler *a, JumpCondition condition, Register to)
{
    encode_m(a, conditional(a, "set", 0x0F90, condition), sized(in(TEMPORARY), 1));
    load(a, in(to), sized(in(TEMPORARY), 1));
}

void emit_move_if(Assembler *a, JumpCondition condition, Register to, Register from)
{
    encode_rm(a, conditional(a, "cmov", 0x0F40, condition), in(to), in(from));
}

CodeAddress emit_jump(Assembler *a, JumpCondition condition, CodeAddress target)
{
    if (condition == ALWAYS)
        return encode_jump(a, (Mnemonic){"jmp", 0xE9, 0}, target);
    return encode_jump(a, conditional(a, "j", 0x0F80, condition), target);
}

CodeAddress emit_jump_to_row(Assembler *a)
{
    multiply(a, RAX, RAX, immediate(ROW_SIZE));
    CodeAddress rows = a->here + 10 + 3 + 2; // the sizes of these three instructions
    encode_ri(a, (Mnemonic){"movabs", 0xB8, 0}, in(RCX), (int64_t)(intptr_t)(a->code + rows), 8);
    basic(a, ADD, in(RAX), in(RCX));
    encode_m(a, (Mnemonic){"jmp", 0xFF, 4}, in(RAX));
    return rows;
}

// ---- Calls ----

static const Mnemonic push = {"push", 0x50, 0}, pop = {"pop", 0x58, 0}, ret = {"ret", 0xC3, 0};

JumpCondition emit_c_call(Assembler *a, uintptr_t function, Location operands, uint32_t first,
                          uint32_t second)
{
    emit_move(a, in(RDI), in(VM_REGISTER));
    emit_address(a, RSI, operands);
    emit_move(a, in(RDX), immediate(first));
    emit_move(a, in(RCX), immediate(second));
    emit_move(a, in(RAX), immediate((int64_t)function));
    encode_m(a, (Mnemonic){"call", 0xFF, 2}, in(RAX));
    encode_mr(a, (Mnemonic){"test", 0x84, 0}, sized(in(RAX), 1), sized(in(RAX), 1));
    return IF_EQUAL;
}

// The address is on the C stack only for a moment. A plain jump would do, but the processor
// predicts a `ret` from the `call` before it.
CodeAddress emit_call(Assembler *a)
{
    if (a->here % 2 == 1)
        encode_plain(a, (Mnemonic){"nop", 0x90, 0});
    return encode_jump(a, (Mnemonic){"call", 0xE8, 0}, 0);
}

void emit_link(Assembler *a, Location return_address)
{
    encode_m(a, (Mnemonic){"pop", 0x8F, 0}, return_address);
}

void emit_return(Assembler *a, Location return_address)
{
    encode_m(a, (Mnemonic){"push", 0xFF, 6}, return_address);
    encode_plain(a, ret);
}

static Location saved_register(Register array, Register reg)
{
    return memory_at(array, (int64_t)sizeof(uint64_t) * reg, sizeof(uint64_t));
}

// With the array and C's return address, the six pushes keep the stack aligned to 16 bytes.
CodeAddress emit_gateway(Assembler *a, CodeAddress *leave)
{
    static const Register kept[] = {RBX, RBP, R12, R13, R14, R15};
    static const Register fixed[] = {SLOTS_REGISTER, FRAME_REGISTER, VM_REGISTER, BUDGET_REGISTER};
    *leave = a->here;
    encode_ri(a, pop, in(RCX), 0, 0);
    for (unsigned reg = RBX; reg < XMM14; reg++)
        emit_move(a, saved_register(RCX, (Register)reg), in((Register)reg));
    for (size_t i = COUNT_OF(kept); i-- > 0;)
        encode_ri(a, pop, in(kept[i]), 0, 0);
    encode_plain(a, ret);

    CodeAddress enter = a->here;
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        encode_ri(a, push, in(kept[i]), 0, 0);
    encode_ri(a, push, in(RDI), 0, 0);
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        emit_move(a, in(fixed[i]), saved_register(RDI, fixed[i]));
    encode_m(a, (Mnemonic){"jmp", 0xFF, 4}, in(RSI));
    return enter;
}
