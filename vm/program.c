// Loading derives from the bytecode, once, the tables that let each instruction take constant time.
#include <stdlib.h>
#include <string.h>

#include "vm/data/strings.h"
#include "vm/program.h"

// ---- The depths of the operand stack ----

typedef struct {
    Arena *arena;
    uint32_t *depths;
    Indexes waiting;
} Walk;

static void reach(Walk *walk, uint32_t offset, uint32_t depth)
{
    if (walk->depths[offset] != NO_INDEX)
        return;
    walk->depths[offset] = depth;
    VECTOR_PUSH(walk->arena, &walk->waiting, offset);
}

uint32_t *stack_depths(Arena *arena, const Bytecode *bytecode, const Code *code)
{
    Walk walk = {.arena = arena, .depths = ARENA_ARRAY(arena, uint32_t, code->instructions.count)};
    memset(walk.depths, 0xFF, code->instructions.count * sizeof(uint32_t));
    reach(&walk, 0, 0);
    while (walk.waiting.count > 0) {
        uint32_t offset = VECTOR_POP(&walk.waiting);
        const Instruction *instruction = &code->instructions.items[offset];
        const OpcodeInfo *info = opcode_info(instruction->opcode);
        uint32_t below = walk.depths[offset] - instruction_pops(bytecode, instruction);
        for (uint32_t i = 0; i < instruction_target_count(code, instruction); i++)
            reach(&walk, instruction_target(code, instruction, i), below);
        if (opcode_falls_through(instruction->opcode))
            reach(&walk, offset + 1, below + info->pushes);
    }
    return walk.depths;
}

// ---- Jump tables ----
//
// A `switch` finds its target in a dense table, or else by binary search. A hash table would be
// slow for cases that were chosen to collide, and a step must be quick in every program.

// A dense table may have this many places for each case.
enum { SPARSENESS = 4 };

static int compare_cases(const void *first, const void *second)
{
    const SortedCase *a = first, *b = second;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    if (a->string.length != b->string.length)
        return a->string.length < b->string.length ? -1 : 1;
    return a->string.length ? memcmp(a->string.bytes, b->string.bytes, a->string.length) : 0;
}

static void sort_cases(SortedCases *cases)
{
    if (cases->count > 0)
        qsort(cases->items, cases->count, sizeof(SortedCase), compare_cases);
}

static uint32_t search_cases(const SortedCases *cases, uint64_t number, Text string)
{
    if (cases->count == 0)
        return NO_INDEX;
    SortedCase wanted = {number, string, NO_INDEX};
    const SortedCase *found =
        bsearch(&wanted, cases->items, cases->count, sizeof wanted, compare_cases);
    return found ? found->target : NO_INDEX;
}

static void make_dense_part(JumpTable *jumps, Arena *arena, const Bytecode *bytecode,
                            const SwitchTable *table)
{
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    uint64_t count = 0;
    for (uint32_t i = 0; i < table->cases.count; i++) {
        Constant constant = bytecode->constants.items[table->cases.items[i].constant];
        if (constant.kind != CONSTANT_INT)
            continue;
        count++;
        lowest = constant.integer < lowest ? constant.integer : lowest;
        highest = constant.integer > highest ? constant.integer : highest;
    }
    uint64_t span = (uint64_t)highest - (uint64_t)lowest;
    if (span >= count * SPARSENESS)
        return;
    jumps->lowest = lowest;
    jumps->dense_count = (uint32_t)span + 1;
    jumps->dense = ARENA_ARRAY(arena, uint32_t, jumps->dense_count);
    for (uint32_t i = 0; i < jumps->dense_count; i++)
        jumps->dense[i] = table->default_target;
}

static void add_case(JumpTable *jumps, Arena *arena, Constant constant, uint32_t target)
{
    switch (constant.kind) {
    case CONSTANT_NIL: jumps->nil_target = target; break;
    case CONSTANT_BOOL: jumps->bool_targets[constant.boolean] = target; break;
    case CONSTANT_INT:
        if (jumps->dense)
            jumps->dense[constant.integer - jumps->lowest] = target;
        else
            VECTOR_PUSH(arena, &jumps->ints,
                        ((SortedCase){(uint64_t)constant.integer, {0}, target}));
        break;
    case CONSTANT_STRING:
        VECTOR_PUSH(arena, &jumps->strings,
                    ((SortedCase){text_hash(constant.string), constant.string, target}));
        if (constant.string.length > jumps->longest_string)
            jumps->longest_string = constant.string.length;
        break;
    default: break;
    }
}

JumpTable jump_table_build(Arena *arena, const Bytecode *bytecode, const SwitchTable *table)
{
    uint32_t otherwise = table->default_target;
    JumpTable jumps = {.default_target = otherwise,
                       .nil_target = otherwise,
                       .bool_targets = {otherwise, otherwise}};
    make_dense_part(&jumps, arena, bytecode, table);
    for (uint32_t i = 0; i < table->cases.count; i++) {
        SwitchCase arm = table->cases.items[i];
        add_case(&jumps, arena, bytecode->constants.items[arm.constant], arm.target);
    }
    sort_cases(&jumps.ints);
    sort_cases(&jumps.strings);
    return jumps;
}

static uint32_t find_case(const JumpTable *table, Value value)
{
    switch (value.tag) {
    case TAG_NIL: return table->nil_target;
    case TAG_BOOL: return table->bool_targets[value.as.integer];
    case TAG_INT: {
        uint64_t index = (uint64_t)value.as.integer - (uint64_t)table->lowest;
        return index < table->dense_count
                   ? table->dense[index]
                   : search_cases(&table->ints, (uint64_t)value.as.integer, (Text){0});
    }
    case TAG_STRING:
        return value.as.string->size <= table->longest_string
                   ? search_cases(&table->strings, text_hash(string_text(value.as.string)),
                                  string_text(value.as.string))
                   : NO_INDEX;
    default: return NO_INDEX;
    }
}

uint32_t jump_table_target(const JumpTable *table, Value value)
{
    uint32_t target = find_case(table, value);
    return target == NO_INDEX ? table->default_target : target;
}

// ---- Constants, routines and classes ----

static void load_permanent_strings(Program *program, Arena *arena)
{
    make_unique_strings(program, arena);
    for (int tag = 0; tag < TAG_ITEMS; tag++)
        if (tag != TAG_INSTANCE)
            program->type_names[tag] = permanent_string(
                program, arena, text_of(value_type_name((Value){.tag = (Tag)tag})));
}

static Value load_constant(const Program *program, Arena *arena, Constant constant)
{
    switch (constant.kind) {
    case CONSTANT_BOOL: return bool_value(constant.boolean);
    case CONSTANT_DONE: return DONE_VALUE;
    case CONSTANT_INT: return int_value(constant.integer);
    case CONSTANT_FLOAT: return float_value(constant.real);
    case CONSTANT_STRING: return string_value(permanent_string(program, arena, constant.string));
    default: return NIL_VALUE;
    }
}

// A parent comes before its children, so sizes add up backwards and numbers are given forwards.
static ScopeInterval *number_scopes(Arena *arena, const Indexes *parents)
{
    ScopeInterval *scopes = ARENA_ARRAY(arena, ScopeInterval, parents->count);
    uint32_t *dealt = ARENA_ARRAY(arena, uint32_t, parents->count);
    for (uint32_t i = parents->count; i-- > 0;) {
        scopes[i].count++;
        if (i > 0)
            scopes[parents->items[i]].count += scopes[i].count;
    }
    for (uint32_t i = 1; i < parents->count; i++) {
        uint32_t parent = parents->items[i];
        scopes[i].first = scopes[parent].first + 1 + dealt[parent];
        dealt[parent] += scopes[i].count;
    }
    return scopes;
}

static void load_depths(Routine *routine, Arena *arena, const Bytecode *bytecode)
{
    const Code *code = routine->code;
    uint32_t *depths = stack_depths(arena, bytecode, code);
    uint32_t *below = ARENA_ARRAY(arena, uint32_t, code->instructions.count);
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        if (depths[i] == NO_INDEX)
            continue;
        below[i] = depths[i] - instruction_pops(bytecode, &code->instructions.items[i]);
        deepest = depths[i] > deepest ? depths[i] : deepest;
    }
    routine->depths = depths;
    routine->depths_below = below;
    routine->frame_size = routine->slot_count + deepest + 1;
}

static Routine load_routine(Arena *arena, const Bytecode *bytecode, uint32_t index)
{
    const Code *code = bytecode->functions.items[index];
    JumpTable *tables = ARENA_ARRAY(arena, JumpTable, code->tables.count);
    for (uint32_t i = 0; i < code->tables.count; i++)
        tables[i] = jump_table_build(arena, bytecode, &code->tables.items[i]);
    Routine routine = {.parameter_count = code->parameter_count,
                       .slot_count = code->slots.count,
                       .capture_count = code->captures.count,
                       .is_generator = code->is_generator,
                       .is_closure = code->kind == CODE_CLOSURE,
                       .code = code,
                       .index = index,
                       .scopes = number_scopes(arena, &code->scope_parents),
                       .tables = tables};
    for (uint32_t i = 0; i < code->parameter_count; i++)
        routine.boxed_parameter_count += code->slots.items[i].is_boxed;
    load_depths(&routine, arena, bytecode);
    routine.entry_work = work_beyond_a_step((uint64_t)WORK_PER_OPERAND * routine.parameter_count +
                                            routine.frame_size / VALUES_PER_WORK);
    return routine;
}

static void add_selector(Selector *selectors, uint32_t mask, Selector selector)
{
    uint32_t i = selector_hash(selector.name);
    while (selectors[i & mask].name != NO_INDEX)
        i++;
    selectors[i & mask] = selector;
}

static void load_selectors(Layout *layout, const Program *program, Arena *arena, const Table *names)
{
    const Members *fields = &layout->class->fields, *methods = &layout->class->methods;
    uint32_t capacity = 1;
    while (capacity <= 2 * (fields->count + methods->count))
        capacity *= 2;
    Selector *selectors = ARENA_ARRAY(arena, Selector, capacity);
    for (uint32_t i = 0; i < capacity; i++)
        selectors[i].name = NO_INDEX;
    for (uint32_t i = 0; i < fields->count; i++)
        add_selector(selectors, capacity - 1,
                     (Selector){table_get(names, text_of(fields->items[i].name)), i, NULL});
    for (uint32_t i = 0; i < methods->count; i++)
        add_selector(selectors, capacity - 1,
                     (Selector){table_get(names, text_of(methods->items[i].name)), 0,
                                &program->routines[methods->items[i].function]});
    layout->selectors = selectors;
    layout->selector_mask = capacity - 1;
}

static void load_types(Layout *layout, Arena *arena)
{
    const Indexes *ancestors = &layout->class->order, *interfaces = &layout->class->interfaces;
    uint32_t capacity = 1;
    while (capacity <= 2 * (ancestors->count + interfaces->count))
        capacity *= 2;
    layout->type_tables = ARENA_ARRAY(arena, TypeTable, capacity);
    layout->type_mask = capacity - 1;
    for (uint32_t i = 0; i < capacity; i++)
        layout->type_tables[i].type = NO_INDEX;
    for (uint32_t i = 0; i < ancestors->count; i++)
        layout_type_table(layout, ancestors->items[i])->type = ancestors->items[i];
    for (uint32_t i = 0; i < interfaces->count; i++)
        layout_type_table(layout, interfaces->items[i])->type = interfaces->items[i];
}

static const Routine *find_method(const Program *program, const Class *class, const char *name)
{
    uint32_t index = members_find(&class->methods, name);
    return index == NO_INDEX ? NULL : &program->routines[class->methods.items[index].function];
}

static void load_classes(Program *program, Arena *arena)
{
    const Bytecode *bytecode = program->bytecode;
    Table names = {0};
    for (uint32_t i = 0; i < bytecode->names.count; i++)
        *table_at(arena, &names, text_of(bytecode->names.items[i])) = i;
    program->next_name = table_get(&names, text_of("next"));
    program->get_name = table_get(&names, text_of("get"));

    program->layouts = ARENA_ARRAY(arena, Layout, bytecode->classes.count);
    for (uint32_t i = 0; i < bytecode->classes.count; i++) {
        const Class *class = &bytecode->classes.items[i];
        program->layouts[i] =
            (Layout){.field_count = class->fields.count,
                     .instance_size = sizeof(Instance) + class->fields.count * sizeof(Value),
                     .creation_work = work_beyond_a_step(class->fields.count / 2),
                     .init = find_method(program, class, "init"),
                     .iter = find_method(program, class, "iter"),
                     .finalize = find_method(program, class, "finalize"),
                     .class = class,
                     .index = i,
                     .name = permanent_string(program, arena, text_of(class->name))};
        load_selectors(&program->layouts[i], program, arena, &names);
        if (bytecode->method_slots.count > 0)
            load_types(&program->layouts[i], arena);
    }
}

void program_load(Program *program, Arena *arena, const Bytecode *bytecode)
{
    *program = (Program){.bytecode = bytecode,
                         .routines = ARENA_ARRAY(arena, Routine, bytecode->functions.count),
                         .constants = ARENA_ARRAY(arena, Value, bytecode->constants.count)};
    load_permanent_strings(program, arena);
    for (uint32_t i = 0; i < bytecode->constants.count; i++)
        program->constants[i] = load_constant(program, arena, bytecode->constants.items[i]);
    for (uint32_t i = 0, site = 1; i < bytecode->functions.count; i++) {
        program->routines[i] = load_routine(arena, bytecode, i);
        program->routines[i].first_site = site;
        site += bytecode->functions.items[i]->instructions.count;
    }
    load_classes(program, arena);
}

const Site *routine_site(const Routine *routine, uint32_t offset)
{
    return &routine->code->sites.items[routine->code->instructions.items[offset].site];
}

bool routine_slot_in_scope(const Routine *routine, uint32_t offset, uint32_t slot)
{
    ScopeInterval outer = routine->scopes[routine->code->slots.items[slot].scope];
    return routine->scopes[routine_site(routine, offset)->scope].first - outer.first < outer.count;
}

void routine_clear_dead_slots(const Routine *routine, uint32_t offset, Value *slots)
{
    const Tier *tier = routine->compiled.tier;
    for (uint32_t slot = 0; slot < routine->slot_count; slot++)
        if (is_object(slots[slot]) && (!routine_slot_in_scope(routine, offset, slot) ||
                                       (tier && tier->slot_is_stale(routine, offset, slot))))
            slots[slot] = NIL_VALUE;
}
