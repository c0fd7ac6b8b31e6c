// What the files of the JIT share.
//
// The compiler walks beside the interpreter. It translates the instruction that is about to run,
// so it can look at the actual operands, and specialises the code for them. A guard checks what it
// cannot be sure of. Every guard of an instruction comes before that changes anything, so whoever
// takes over at an exit starts the instruction afresh.
#pragma once

#include "vm/jit/context.h"

enum {
    MOST_FACTS = 40,
    MOST_MISSES = 12, // after so many failed guards in a row, the code stops guessing
    MOST_SHAPES = 48, // the same for classes and functions, where giving up costs more
};

// One instruction of a routine.
typedef struct {
    uint64_t live;     // the slots that may be read before they are written; all past 64 are live
    CodeAddress entry; // where the interpreter can enter machine code, or 0
    uint16_t heat;     // how often it has come by
    bool is_merge;     // several ways lead here
    bool is_loop_head; // one of them is a jump backwards
} Point;

typedef struct {
    Point *points;         // NULL until the routine is first counted
    Activation activation; // in a frame of its own
    bool is_analysed, has_loop, needs_interpreter;
    uint32_t inlined_count; // of the activations that run in its frame
} Profile;

// Where some machine code came from. Only a watched run keeps these.
typedef struct {
    enum { MARK_ENTRY, MARK_EXIT, MARK_VERSION, MARK_TRANSITION, MARK_INSTRUCTION } kind;
    CodeAddress address;
    const Activation *activation;
    uint32_t offset;
    uint64_t step; // at which it was compiled
    const Exit *exit;
    const Version *version;
    Cell variable; // that the instruction names,
    Register reg;  // and where that is afterwards
} Mark;

typedef struct {
    Vm *vm;
    Arena arena;
    Profile *profiles; // by routine
    bool is_watched;
    VECTOR(Mark) marks;

    // All machine code lies in one block of memory, with the stubs of the exits at its end.
    Assembler code, stubs;
    CodeAddress enter, leave;
    bool is_refused;      // by the system
    size_t context_bytes; // that exits and versions keep
    VECTOR(Exit *) exits;
    VECTOR(Version *) versions;
    VECTOR(Activation *) activations;
    Table first_versions, activation_indexes; // indexes into the two vectors
    uint32_t longest_run;                     // the most steps that any context has left uncounted

    uint64_t debt;     // in steps: what exits have cost, and machine code has not made up for
    uint64_t rest_end; // the step up to which no machine code runs

    // The rest serves while code is compiled.
    bool is_compiling;
    uint32_t ahead; // instructions that are translated, and that the interpreter has yet to pass
    Context context;
    Fact facts[MOST_FACTS];
    uint32_t last_use[REGISTER_COUNT], clock;
    const Instruction *instruction;
    Cell first, top; // its operands lie from the one up to the other
    bool has_stored; // it has done the `store` after it as well
} Jit;

// A member of a struct to which a register points, and the two halves of a value in memory.
#define MEMBER_AT(base, Type, member)                                                              \
    memory_at(base, offsetof(Type, member), sizeof(__typeof__(((Type *)0)->member)))
#define VM_AT(member) MEMBER_AT(VM_REGISTER, Vm, member)
#define FRAME_AT(depth, member)                                                                    \
    shifted(MEMBER_AT(FRAME_REGISTER, Frame, member), (int64_t)sizeof(Frame) * (depth))

static inline Location shifted(Location place, int64_t bytes)
{
    place.value += bytes;
    return place;
}

static inline Location indexed(Location place, Register index, size_t scale)
{
    place.index = index;
    place.scale = (uint8_t)scale;
    return place;
}

static inline Location payload_at(Location value)
{
    value.size = sizeof(Payload);
    return value;
}

static inline Location tag_at(Location value)
{
    value.size = sizeof(Tag);
    return shifted(value, offsetof(Value, tag));
}

static inline Location nth_value(Location first, int64_t index)
{
    return shifted(first, index * (int64_t)sizeof(Value));
}

static inline Location address_of(const void *pointer)
{
    return immediate((int64_t)(intptr_t)pointer);
}

// ---- memory.c: no page is ever writable and executable at once ----

bool code_make_writable(Jit *jit); // false if the system refuses, and likewise the next
bool code_make_executable(Jit *jit);
bool code_is_full(const Jit *jit);
void code_free(Jit *jit);

// ---- flow.c ----

Profile *profile_of(Jit *jit, const Routine *routine);
const Profile *analysed_profile(Jit *jit, const Routine *routine);
bool is_live(Jit *jit, Cell cell);

// Whether the slot only carries a value to a `take`, so that nobody looks at it afterwards.
bool is_spill_slot(const Routine *routine, uint32_t slot);

// ---- cells.c: where the values are ----

Value actual_value(const Jit *jit, Cell cell);

// For a global this may change TEMPORARY, so use it at once.
Location memory_of(Jit *jit, Cell cell);

// The cell has a fact.
Register load_register(Jit *jit, Cell cell);
Location load_operand(Jit *jit, Cell cell);      // a register, or an immediate for a constant
Location payload_of(Jit *jit, const Fact *fact); // wherever it is

Register free_register(const Jit *jit, uint8_t tag); // or NO_REGISTER
bool is_shared(const Jit *jit, const Fact *fact);

// Each of these gives a cell a new value. The first gives the register that is to be filled.
Register define_register(Jit *jit, Cell cell, uint8_t tag);
void define_constant(Jit *jit, Cell cell, Value value);
void copy_cell(Jit *jit, Cell to, Cell from);
void swap_cells(Jit *jit, Cell lower);

// The operands are used up, and this register is to be filled with the instruction's result. It
// may be that of an operand.
Register define_result(Jit *jit, uint8_t tag);
Cell result_cell(const Jit *jit);

// Memory is known to hold a value with this tag.
void learn_tag(Jit *jit, Cell cell, uint8_t tag);

void store_cell(Jit *jit, Location place, Cell cell);
void copy_value(Jit *jit, Location to, Location from);

// Writing back pays a fact's debts to memory. Forgetting drops the fact, paid or not.
void write_back(Jit *jit, Fact *fact);
void write_back_payload(Jit *jit, Fact *fact);
void write_back_tag(Jit *jit, Fact *fact);
void forget(Jit *jit, Cell cell);
void forget_from(Jit *jit, Cell first);
void release(Jit *jit, Fact *fact); // both, as far as anyone can tell
void release_globals(Jit *jit);
void spill_register(Jit *jit, Register reg);

// Leaves room for the facts that one instruction can add.
void make_room_for_facts(Jit *jit);

// ---- guards.c ----

Context keep_context(Jit *jit);
void resume_context(Jit *jit, const Context *context);

// Jumps out of the code if the condition holds.
Exit *exit_if(Jit *jit, JumpCondition condition, ExitKind kind);

// Compares, and jumps out unless `left condition right`. The text says what that means.
Exit *expect(Jit *jit, Location left, JumpCondition condition, Location right, ExitKind kind,
             const char *check);

// These give what the cell actually holds, and guard it unless it is known. After too many
// misses they give UNKNOWN_TAG and NULL instead.
uint8_t guard_tag(Jit *jit, Cell cell);
const void *guard_shape(Jit *jit, Cell cell);
const void *shape_of(Value value);
const char *tag_name(uint8_t tag);
const char *shape_name(uint8_t tag, const void *shape);

// The instruction's result is the value at `place`, which now holds `actual`. The first half is
// the guard, and the second takes the tag that it gives.
uint8_t guard_place(Jit *jit, Location place, Value actual);
void load_result(Jit *jit, Location place, uint8_t tag);
void guard_result_tag(Jit *jit, Location place, uint8_t tag); // `place` is that of the tag

void guard_frame_room(Jit *jit, uint32_t frames, Cell end, ExitKind kind);

// Counts steps and calls until the context has only so many left to count.
void count_down_to(Jit *jit, int32_t steps, int32_t calls);

// Makes the VM's frames what they would be had the interpreter come to the exit.
void rebuild_state(Vm *vm, const Context *context, const uint64_t registers[REGISTER_COUNT]);

// ---- versions.c ----

// Where ways meet, jumps to a version of the block and gives false, or starts a new one.
bool choose_version(Jit *jit);

// ---- translate.c and the files for each kind of instruction ----

// Translates the next instruction. False where the code ends.
bool translate(Jit *jit);
void mark(Jit *jit, Mark made);

void take_step(Jit *jit);
void go_to(Jit *jit, uint32_t offset);

// If the condition holds, the instruction takes its step and goes to `target`, through an exit.
void branch_off(Jit *jit, JumpCondition condition, uint32_t target);

// The instruction takes its step and goes to `target` if the condition holds, and else to `other`.
// The code goes on where the program does now, which `holds` tells.
void fork_code(Jit *jit, JumpCondition condition, bool holds, uint32_t target, uint32_t other);

// How far the translation of an instruction has come.
typedef enum {
    TRANSLATED,   // the next instruction follows
    TRANSFERRED,  // it has taken its step, and the context says where the code goes on
    ENDED,        // the code goes on nowhere
    UNTRANSLATED, // nothing but guards is emitted; a helper or the interpreter must do it
} Translation;

Translation translate_arithmetic(Jit *jit);
Translation translate_comparison(Jit *jit);
Translation translate_unary(Jit *jit);
Translation translate_switch(Jit *jit);
Translation translate_box(Jit *jit);
Translation translate_get_index(Jit *jit);
Translation translate_set_index(Jit *jit);
Translation translate_has(Jit *jit); // the first operand of these three is known to be a map
Translation translate_get_entry(Jit *jit);
Translation translate_set_entry(Jit *jit);
Translation translate_field(Jit *jit);
Translation translate_allocation(Jit *jit);
Translation translate_builtin(Jit *jit);
Translation translate_iterate(Jit *jit);
Translation translate_next(Jit *jit);
Translation translate_call(Jit *jit);
Translation translate_return(Jit *jit);

// The result is whether the condition holds, as it now does or does not.
Translation give_outcome(Jit *jit, JumpCondition condition, bool holds);

// The number in the cell as a float, or an immediate with its bits.
Location float_operand(Jit *jit, Cell cell, Cell spare);

// The caller has checked that the element exists, and that the characters are ASCII.
Location list_element(Jit *jit, Register list, Location index);
void load_character(Jit *jit, Register string, Location index);
void give_character(Jit *jit, Register code);
void guard_ascii(Jit *jit, Register string);

// Stores need no barrier, or the code leaves. False if the quick way is closed.
bool guard_unwatched(Jit *jit, Register object);

void allocate_instance(Jit *jit, const Layout *layout, Cell cell);
Translation allocate_range(Jit *jit);
Translation call_next(Jit *jit, Cell source);

// ---- helpers.c ----

// A C function that does an instruction's work on operands in memory, and leaves the result in the
// first. False means that nothing has changed, and that the interpreter must do it.
typedef bool (*Helper)(Vm *vm, Value *operands, uint32_t a, uint32_t b);

// The cells from `first` on are in memory for the helper, and unknown afterwards.
void call_helper(Jit *jit, Helper helper, Cell first, uint32_t a, uint32_t b);

// UNTRANSLATED where the instruction has no helper.
Translation translate_with_helper(Jit *jit);
bool needs_interpreter(const Instruction *instruction);

bool help_builtin(Vm *vm, Value *v, uint32_t a, uint32_t b);
bool help_join(Vm *vm, Value *v, uint32_t a, uint32_t b);
bool help_store_box(Vm *vm, Value *v, uint32_t a, uint32_t b);
bool help_new_box(Vm *vm, Value *v, uint32_t a, uint32_t b);
bool help_call_builtin(Vm *vm, Value *operands, uint32_t index, uint32_t count);
bool help_switch(Vm *vm, Value *operands, uint32_t routine, uint32_t table);
bool help_read_weak(Vm *vm, Value *operands, uint32_t a, uint32_t b);
bool help_new_instance(Vm *vm, Value *operands, uint32_t layout, uint32_t b);
bool help_new_generator(Vm *vm, Value *operands, uint32_t index, uint32_t skipped);
bool help_box_parameters(Vm *vm, Value *operands, uint32_t index, uint32_t b);
bool help_barrier(Vm *vm, Value *operands, uint32_t is_filled, uint32_t b);
bool help_character(Vm *vm, Value *operands, uint32_t distance, uint32_t b);
bool help_next(Vm *vm, Value *operands, uint32_t distance, uint32_t b);
