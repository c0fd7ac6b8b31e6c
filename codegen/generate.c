// Code is generated one function at a time, from the CFG alone:
//
//   homes.c       which temporaries stay on the operand stack, and which need a slot
//   last_uses.c   where those slots can be emptied
//   layout.c      the order of the blocks
//   emit.c        the instructions for each operation and edge
//
// The operand stack is empty between blocks.
#include "codegen/generate.h"

#include "codegen/generate/emit.h"
#include "codegen/generate/last_uses.h"
#include "codegen/generate/layout.h"

// All that a function's callers and makers need to know, before any of them gets its code.
static Code *declare_function(Arena *arena, const Function *function)
{
    static const CodeKind kinds[] = {[FUNCTION_TOP] = CODE_TOP,
                                     [FUNCTION_FILE_LEVEL] = CODE_FUNCTION,
                                     [FUNCTION_METHOD] = CODE_METHOD,
                                     [FUNCTION_CLOSURE] = CODE_CLOSURE};
    Code *code = ARENA_NEW(arena, Code);
    *code = (Code){.name = function->name,
                   .bare_name = function->bare_name,
                   .kind = kinds[function->kind],
                   .is_generator = function->is_generator,
                   .class_index = function->class_index,
                   .parameter_count = function->parameter_count,
                   .range = function->range,
                   .scope_parents = function->scope_parents};
    for (uint32_t i = 0; i < function->capture_count; i++)
        VECTOR_PUSH(arena, &code->captures,
                    function->variables.items[function->parameter_count + i].name);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        VECTOR_PUSH(arena, &code->block_names, function->blocks.items[i].id);
    return code;
}

static SlotKind slot_kind(VariableKind kind)
{
    if (kind == VARIABLE_LOOP)
        return SLOT_LOOP;
    return kind == VARIABLE_TEMPORARY ? SLOT_TEMPORARY : SLOT_VARIABLE;
}

static void assign_slots(Arena *arena, const Function *function, const Home *homes, Code *code)
{
    for (uint32_t i = 0; i < function->variables.count; i++) {
        bool has_slot =
            homes[i] == HOME_SLOT || homes[i] == HOME_TEMPORARY_SLOT || homes[i] == HOME_BOX;
        VECTOR_PUSH(arena, &code->variable_slots, has_slot ? code->slots.count : NO_INDEX);
        if (!has_slot)
            continue;
        const Variable *variable = &function->variables.items[i];
        Slot slot = {variable->name, slot_kind(variable->kind), variable->scope,
                     variable->is_boxed};
        VECTOR_PUSH(arena, &code->slots, slot);
        if (slot.kind == SLOT_LOOP)
            VECTOR_PUSH(arena, &code->slots, slot);
    }
}

static void emit_steps(Emitter *emitter, uint32_t index)
{
    const Block *block = &emitter->function->blocks.items[index];
    if (block->operations.count == 0) {
        begin_step(emitter, (Site){.block = index,
                                   .scope = block->scope,
                                   .range = block->range,
                                   .at = block->range.start});
        emit(emitter, BC_NOP, 0, 0);
    }
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        begin_step(emitter, (Site){.block = index,
                                   .scope = operation->scope,
                                   .range = operation->range,
                                   .at = operation->at});
        emit_operation(emitter, block, operation);
    }
}

// A vector that grows leaves its old copies in the arena, and compiling is bound by memory. The
// number of instructions is an estimate, which the vector may still outgrow.
static void reserve_room(Arena *arena, const Function *function, Code *code)
{
    uint32_t steps = 0, operands = 0;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        steps += block->operations.count > 0 ? block->operations.count : 1;
        for (uint32_t i = 0; i < block->operations.count; i++)
            operands += block->operations.items[i]->operand_count;
    }
    code->sites.capacity = steps;
    code->sites.items = ARENA_ARRAY(arena, Site, steps);
    code->instructions.capacity = operands + 2 * steps;
    code->instructions.items = ARENA_ARRAY(arena, Instruction, code->instructions.capacity);
}

static void emit_function(Pools *pools, const Cfg *cfg, const Function *function, Code *code)
{
    Arena scratch = {0};
    const Home *homes = choose_homes(&scratch, cfg, function);
    bool *const *last_uses = find_last_uses(&scratch, function, homes);
    Indexes order = lay_out_blocks(&scratch, function);
    assign_slots(pools->arena, function, homes, code);
    reserve_room(pools->arena, function, code);

    Emitter emitter = {
        .pools = pools, .cfg = cfg, .function = function, .homes = homes, .code = code};
    uint32_t *offsets = ARENA_ARRAY(&scratch, uint32_t, function->blocks.count);
    for (uint32_t i = 0; i < order.count; i++) {
        uint32_t block = order.items[i];
        offsets[block] = code->instructions.count;
        emitter.is_dead_after = last_uses[block];
        emit_steps(&emitter, block);
        emit_edges(&emitter, &function->blocks.items[block],
                   i + 1 < order.count ? order.items[i + 1] : NO_INDEX);
    }
    code_translate_targets(code, offsets);
    code_complete_sites(code);
    arena_free(&scratch);
}

Bytecode *generate_bytecode(Arena *arena, const Cfg *cfg)
{
    Bytecode *bytecode = ARENA_NEW(arena, Bytecode);
    bytecode->sources = cfg->sources;
    bytecode->classes = cfg->classes;
    for (uint32_t i = 0; i < cfg->globals.count; i++)
        VECTOR_PUSH(arena, &bytecode->globals, cfg->globals.items[i].name);
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        VECTOR_PUSH(arena, &bytecode->functions, declare_function(arena, cfg->functions.items[i]));

    Pools pools = {.arena = arena, .bytecode = bytecode};
    pool_member_names(&pools);
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        emit_function(&pools, cfg, cfg->functions.items[i], bytecode->functions.items[i]);
    return bytecode;
}
