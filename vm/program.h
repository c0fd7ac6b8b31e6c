// A loaded program: the bytecode, and the tables that the VM derives from it once so that each
// instruction takes constant time. None of it is in the heap, and none of it moves.
#pragma once

#include "base/table.h"
#include "codegen/bytecode/bytecode.h"
#include "vm/object.h"
#include "vm/tier.h"

typedef struct {
    uint64_t number; // an int, or the hash of a string
    Text string;     // empty for an int
    uint32_t target;
} SortedCase;

typedef VECTOR(SortedCase) SortedCases;

typedef struct {
    uint32_t default_target;
    uint32_t nil_target, bool_targets[2];
    // Ints that lie close together index `dense`; others are searched for, as strings are.
    int64_t lowest;
    uint32_t dense_count, *dense;
    SortedCases ints, strings;
    size_t longest_string;
} JumpTable;

// A scope encloses those whose `first` lies in its interval: they are numbered in preorder.
typedef struct {
    uint32_t first, count;
} ScopeInterval;

// One function's code.
struct Routine {
    uint32_t parameter_count, slot_count;
    uint32_t frame_size; // the slots, the deepest operand stack, and one spare value
    uint32_t capture_count;
    uint32_t boxed_parameter_count;
    uint32_t entry_work; // what a call or a resume is charged; 0 unless the frame is very large
    bool is_generator, is_closure;
    Compiled compiled;

    const Code *code;
    uint32_t index;
    uint32_t first_site; // the number that an object made by its first instruction carries
    // For each instruction, the depth of the operand stack before it, and without its operands.
    const uint32_t *depths, *depths_below;
    const ScopeInterval *scopes;
    const JumpTable *tables;
};

// What a name means in one class.
typedef struct {
    uint32_t name; // NO_INDEX in an empty place of the table
    uint32_t field;
    const Routine *method; // NULL for a field
} Selector;

// The table that a class keeps for one of its types: its methods, by their slots in that type.
typedef struct {
    uint32_t type;           // NO_INDEX in an empty place of the hash table
    const Routine **methods; // NULL until a typed call needs them
} TypeTable;

struct Layout {
    uint32_t field_count, instance_size;
    uint32_t creation_work;    // what `new` is charged; 0 unless there are very many fields
    const Selector *selectors; // a hash table by name, with linear probing
    uint32_t selector_mask;
    const Routine *init, *iter, *finalize; // or NULL
    const Class *class;
    TypeTable *type_tables; // a hash table by type; NULL in a program without typed calls
    uint32_t type_mask;
    uint32_t index;
    String *name;
};

enum { ASCII_COUNT = 128 };

typedef struct {
    const Bytecode *bytecode;
    Routine *routines;
    Layout *layouts;
    Value *constants;
    uint32_t next_name, get_name; // NO_INDEX where the program does not mention them
    Table super_methods;          // those that find_super_method() has looked for
    uint64_t type_table_entries;  // filled in so far

    // Permanent strings, so that the commonest ones cost no allocation.
    String *empty_string, *characters[ASCII_COUNT], *type_names[TAG_ITEMS];
} Program;

void program_load(Program *program, Arena *arena, const Bytecode *bytecode);

// In verified code the operand stack has one depth before each instruction, whichever path leads
// there. This gives them all, with NO_INDEX for an instruction that is never reached.
uint32_t *stack_depths(Arena *arena, const Bytecode *bytecode, const Code *code);

JumpTable jump_table_build(Arena *arena, const Bytecode *bytecode, const SwitchTable *table);
uint32_t jump_table_target(const JumpTable *table, Value value);

const Site *routine_site(const Routine *routine, uint32_t offset);
bool routine_slot_in_scope(const Routine *routine, uint32_t offset, uint32_t slot);

// Writes nil into the slots that hold nothing for a frame that stands at `offset`.
void routine_clear_dead_slots(const Routine *routine, uint32_t offset, Value *slots);

ALWAYS_INLINE uint64_t closure_size(const Routine *routine)
{
    return sizeof(Closure) + routine->capture_count * sizeof(Payload);
}

ALWAYS_INLINE uint64_t generator_size(const Routine *routine)
{
    return sizeof(Generator) + routine->frame_size * sizeof(Value);
}

// How many values object_visit_children() looks at, where that has no small bound.
ALWAYS_INLINE uint64_t object_width(const Object *object)
{
    if (LIKELY(object->tag == TAG_INSTANCE))
        return ((const Instance *)object)->layout->field_count;
    switch ((Tag)object->tag) {
    case TAG_LIST: return ((const List *)object)->length;
    case TAG_MAP: return 2 * (uint64_t)((const Map *)object)->used;
    case TAG_GENERATOR: return 2 * (uint64_t)((const Generator *)object)->routine->frame_size;
    default: return 0;
    }
}

// Names are numbered in a row. Spreading them keeps the runs of taken places short.
ALWAYS_INLINE uint32_t selector_hash(uint32_t name)
{
    return name * 0x9E3779B1U;
}

// NULL where the class has no such field or method.
ALWAYS_INLINE const Selector *layout_find(const Layout *layout, uint32_t name)
{
    for (uint32_t i = selector_hash(name);; i++) {
        const Selector *selector = &layout->selectors[i & layout->selector_mask];
        if (selector->name == NO_INDEX)
            return NULL;
        if (selector->name == name)
            return selector;
    }
}

// The place of the class's table for the type, which is empty unless the class has that type.
ALWAYS_INLINE TypeTable *layout_type_table(const Layout *layout, uint32_t type)
{
    for (uint32_t i = selector_hash(type);; i++) {
        TypeTable *table = &layout->type_tables[i & layout->type_mask];
        if (table->type == type || table->type == NO_INDEX)
            return table;
    }
}
