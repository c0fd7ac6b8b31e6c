// Each function writes an instruction's bytes and, for a listing, its text as `objdump -M intel`
// has it.
#include "vm/jit/x86_64/encode.h"

#include <inttypes.h>
#include <string.h>

const char *register_name(Register reg)
{
    static const char *const names[REGISTER_COUNT] = {
        "rax",  "rcx",  "rdx",  "rbx",  "rsp",   "rbp",   "rsi",   "rdi",   "r8",    "r9",   "r10",
        "r11",  "r12",  "r13",  "r14",  "r15",   "xmm0",  "xmm1",  "xmm2",  "xmm3",  "xmm4", "xmm5",
        "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"};
    return names[reg];
}

// ---- Text ----

static const char *register_text(Arena *arena, Location location)
{
    const char *name = register_name(location.reg);
    if (location.size == 8 || location.reg >= FIRST_FLOAT_REGISTER)
        return name;
    if (location.size == 1) // only of the first four
        return arena_format(arena, "%cl", name[1]);
    return location.reg <= RDI ? arena_format(arena, "e%s", name + 1)
                               : arena_format(arena, "%sd", name);
}

// An address that starts at `rbp` or `r13` cannot be encoded without a displacement.
static bool has_displacement(Location place)
{
    return place.value != 0 || (place.reg & 7) == RBP;
}

static const char *memory_text(Arena *arena, Location place)
{
    static const char *const sizes[] = {"", "BYTE PTR ", [4] = "DWORD PTR ", [8] = "QWORD PTR "};
    const char *index = "", *displacement = "";
    if (place.index != NO_REGISTER)
        index = arena_format(arena, "+%s*%d", register_name(place.index), place.scale);
    if (has_displacement(place))
        displacement = arena_format(arena, "%c0x%" PRIx64, place.value < 0 ? '-' : '+',
                                    (uint64_t)(place.value < 0 ? -place.value : place.value));
    return arena_format(arena, "%s[%s%s%s]", sizes[place.size], register_name(place.reg), index,
                        displacement);
}

static const char *location_text(Arena *arena, Location location)
{
    if (location.kind == IMMEDIATE)
        return arena_format(arena, "0x%" PRIx64,
                            (uint64_t)location.value & (UINT64_MAX >> (64 - 8 * location.size)));
    return location.kind == IN_REGISTER ? register_text(arena, location)
                                        : memory_text(arena, location);
}

static void list(Assembler *a, Mnemonic mnemonic, const Location *operands, size_t count)
{
    if (!a->arena)
        return;
    const char *text = mnemonic.name;
    for (size_t i = 0; i < count; i++)
        text = arena_format(a->arena, "%s%s%s", text, i == 0 ? " " : ", ",
                            location_text(a->arena, operands[i]));
    VECTOR_PUSH(a->arena, &a->lines, (AssemblyLine){a->here, false, text});
}

void list_suffix(Assembler *a, const char *text)
{
    if (a->arena)
        VECTOR_LAST(&a->lines).text =
            arena_format(a->arena, "%s%s", VECTOR_LAST(&a->lines).text, text);
}

// ---- Bytes ----

static void put(Assembler *a, uint64_t value, uint8_t size)
{
    for (uint8_t i = 0; i < size; i++)
        a->code[a->here++] = (uint8_t)(value >> (8 * i));
}

void encode_suffix(Assembler *a, uint8_t byte)
{
    put(a, byte, 1);
}

enum { REX = 0x40, REX_WIDE = 8, REX_REGISTER = 4, REX_INDEX = 2, REX_BASE = 1 };

static void put_opcode(Assembler *a, uint32_t code, unsigned rex)
{
    if (code >> 16)
        put(a, code >> 16, 1);
    if (rex)
        put(a, REX | rex, 1);
    if (code >> 8 & 0xFF)
        put(a, code >> 8, 1);
    put(a, code, 1);
}

// `field` is the register or the extension.
static void put_instruction(Assembler *a, uint32_t code, bool is_wide, unsigned field,
                            Location other)
{
    bool has_index = other.kind == IN_MEMORY && other.index != NO_REGISTER;
    put_opcode(a, code,
               (is_wide ? REX_WIDE : 0) | (field & 8 ? REX_REGISTER : 0) |
                   (has_index && other.index & 8 ? REX_INDEX : 0) | (other.reg & 8 ? REX_BASE : 0));
    unsigned base = other.reg & 7;
    if (other.kind == IN_REGISTER) {
        put(a, 3 << 6 | (field & 7) << 3 | base, 1);
        return;
    }
    // The number of `rsp` announces a SIB byte, and in that it stands for no index.
    bool has_sib = has_index || base == RSP;
    unsigned mode = !has_displacement(other) ? 0 : other.value == (int8_t)other.value ? 1 : 2;
    put(a, mode << 6 | (field & 7) << 3 | (has_sib ? RSP : base), 1);
    if (has_sib)
        put(a,
            (unsigned)__builtin_ctz(other.scale) << 6 |
                (has_index ? other.index & 7U : (unsigned)RSP) << 3 | base,
            1);
    put(a, (uint64_t)other.value, (uint8_t)(mode * mode)); // 0, 1 or 4 bytes
}

static bool is_wide_register(Location location)
{
    return location.kind == IN_REGISTER && location.size == 8 &&
           location.reg < FIRST_FLOAT_REGISTER;
}

static void put_with_register(Assembler *a, Mnemonic mnemonic, Location reg, Location other)
{
    put_instruction(a, mnemonic.code, is_wide_register(reg) || is_wide_register(other), reg.reg,
                    other);
}

void encode_rm(Assembler *a, Mnemonic mnemonic, Location reg, Location other)
{
    list(a, mnemonic, (Location[]){reg, other}, 2);
    put_with_register(a, mnemonic, reg, other);
}

void encode_mr(Assembler *a, Mnemonic mnemonic, Location other, Location reg)
{
    list(a, mnemonic, (Location[]){other, reg}, 2);
    put_with_register(a, mnemonic, reg, other);
}

void encode_m(Assembler *a, Mnemonic mnemonic, Location other)
{
    // Calls, jumps, pushes and pops have 64 bits without being told.
    bool is_wide_anyway = mnemonic.code == 0xFF || mnemonic.code == 0x8F;
    list(a, mnemonic, &other, 1);
    put_instruction(a, mnemonic.code, other.size == 8 && !is_wide_anyway, mnemonic.extension,
                    other);
}

void encode_mi(Assembler *a, Mnemonic mnemonic, Location other, int64_t value, uint8_t size)
{
    list(a, mnemonic, (Location[]){other, sized(immediate(value), other.size)}, 2);
    put_instruction(a, mnemonic.code, other.size == 8, mnemonic.extension, other);
    put(a, (uint64_t)value, size);
}

void encode_rmi(Assembler *a, Mnemonic mnemonic, Location reg, Location other, int64_t value)
{
    list(a, mnemonic, (Location[]){reg, other, immediate(value)}, 3);
    put_with_register(a, mnemonic, reg, other);
    put(a, (uint64_t)value, 4);
}

void encode_ri(Assembler *a, Mnemonic mnemonic, Location reg, int64_t value, uint8_t size)
{
    list(a, mnemonic, (Location[]){reg, immediate(value)}, size > 0 ? 2 : 1);
    put_opcode(a, mnemonic.code + (reg.reg & 7),
               (size == 8 ? REX_WIDE : 0) | (reg.reg & 8 ? REX_BASE : 0));
    put(a, (uint64_t)value, size);
}

void encode_plain(Assembler *a, Mnemonic mnemonic)
{
    list(a, mnemonic, NULL, 0);
    put_opcode(a, mnemonic.code, 0);
}

// ---- Jumps ----

CodeAddress encode_jump(Assembler *a, Mnemonic mnemonic, CodeAddress target)
{
    encode_plain(a, mnemonic);
    if (a->arena)
        VECTOR_LAST(&a->lines).is_jump = true;
    a->here += sizeof(uint32_t);
    redirect_jump(a, a->here, target);
    return a->here;
}

CodeAddress jump_target(const Assembler *a, CodeAddress jump)
{
    uint32_t distance;
    memcpy(&distance, a->code + jump - sizeof distance, sizeof distance);
    return jump + distance;
}

void redirect_jump(Assembler *a, CodeAddress jump, CodeAddress target)
{
    uint32_t distance = target - jump;
    memcpy(a->code + jump - sizeof distance, &distance, sizeof distance);
}

void retract_jump(Assembler *a)
{
    a->here -= 1 + sizeof(uint32_t);
    if (a->arena)
        a->lines.count--;
}
