// Code is generated one function at a time, from the CFG alone. Three questions are answered first:
//
//   generate/storage.c     which temporaries stay on the operand stack, and which need a slot
//   generate/last_uses.c   where those slots can be emptied
//   generate/layout.c      in which order the blocks stand
//
// This file then emits the instructions for each operation and edge.
// The operand stack is empty between blocks.
#include "codegen/generate.h"

#include "codegen/bytecode/pools.h"
#include "codegen/generate/last_uses.h"
#include "codegen/generate/layout.h"
#include "codegen/generate/storage.h"

// ---- Operations and edges -----------------------------------------------------------------------
//
// An operation loads the operands that are not on the stack yet, acts, and puts its result away.

typedef struct {
    Pools *pools;
    const Cfg *cfg;
    const Function *function;
    const Storage *storage;
    Code *code;
    const bool *is_dead_after; // the current operation's flags from find_last_uses()
    uint32_t depth;            // of the operand stack
    bool starts_step;          // whether the next instruction does
    const uint32_t *phi_slots; // of each block: the slot through which its first phi gets its value
} Emitter;

static void emit(Emitter *emitter, Opcode opcode, uint32_t a, uint32_t b)
{
    Code *code = emitter->code;
    Instruction instruction = {opcode, emitter->starts_step, a, b, code->sites.count - 1};
    VECTOR_PUSH(emitter->pools->arena, &code->instructions, instruction);
    emitter->starts_step = false;

    emitter->depth -= instruction_pops(emitter->pools->bytecode, &instruction);
    emitter->depth += opcode_info(opcode)->pushes;
    if (emitter->depth > code->max_stack)
        code->max_stack = emitter->depth;
}

static void begin_step(Emitter *emitter, Site site)
{
    VECTOR_PUSH(emitter->pools->arena, &emitter->code->sites, site);
    emitter->starts_step = true;
}

static void emit_nil(Emitter *emitter)
{
    emit(emitter, BC_CONST, pool_constant(emitter->pools, (Constant){.kind = CONSTANT_NIL}), 0);
}

static bool has_storage(const Emitter *emitter, const Operand *operand, Storage storage)
{
    return operand->kind == OPERAND_VARIABLE && emitter->storage[operand->index] == storage;
}

static uint32_t slot_of(const Emitter *emitter, const Operand *operand)
{
    return emitter->code->variable_slots.items[operand->index];
}

// The instructions that do one thing to each kind of place.
typedef struct {
    Opcode global, capture, box, slot;
} Access;

static const Access LOADING = {BC_LOAD_GLOBAL, BC_LOAD_CAPTURE, BC_LOAD_BOX, BC_LOAD};
static const Access STORING = {BC_STORE_GLOBAL, BC_STORE_CAPTURE, BC_STORE_BOX, BC_STORE};
static const Access REFERRING = {BC_REF_GLOBAL, BC_REF_CAPTURE, BC_REF_BOX, BC_REF_BOX};

static void emit_access(Emitter *emitter, const Operand *place, const Access *access)
{
    if (place->kind == OPERAND_GLOBAL)
        emit(emitter, access->global, place->index, 0);
    else if (has_storage(emitter, place, STORAGE_CAPTURE))
        emit(emitter, access->capture, place->index - emitter->function->parameter_count, 0);
    else if (has_storage(emitter, place, STORAGE_BOX))
        emit(emitter, access->box, slot_of(emitter, place), 0);
    else
        emit(emitter, access->slot, slot_of(emitter, place), 0);
}

static void emit_load(Emitter *emitter, const Operand *operand, bool is_last_use)
{
    if (operand->kind == OPERAND_CONSTANT)
        emit(emitter, BC_CONST, pool_constant(emitter->pools, operand->constant), 0);
    else if (operand->kind == OPERAND_FUNCTION)
        emit(emitter, BC_FUNCTION, operand->index, 0);
    else if (operand->kind == OPERAND_BUILTIN)
        emit(emitter, BC_BUILTIN, operand->index, 0);
    else if (is_last_use)
        emit(emitter, BC_TAKE, slot_of(emitter, operand), 0);
    else
        emit_access(emitter, operand, &LOADING);
}

static void emit_operands(Emitter *emitter, const Operation *operation)
{
    uint32_t count = operation->operand_count;
    for (uint32_t i = is_direct_call(emitter->cfg, operation); i < count; i++) {
        const Operand *operand = &operation->operands[i];
        if (operation_takes_places(operation)) {
            emit_access(emitter, operand, &REFERRING);
        } else if (!has_storage(emitter, operand, STORAGE_STACK)) {
            emit_load(emitter, operand, emitter->is_dead_after[i]);
            if (i + 1 < count && has_storage(emitter, operand + 1, STORAGE_STACK))
                emit(emitter, BC_SWAP, 0, 0);
        }
    }
}

static void emit_result(Emitter *emitter, const Operation *operation, bool needs_box)
{
    const Operand *result = &operation->result;
    if (result->kind == OPERAND_NONE || has_storage(emitter, result, STORAGE_NOWHERE) ||
        emitter->is_dead_after[operation->operand_count])
        emit(emitter, BC_POP, 0, 0);
    else if (needs_box)
        emit(emitter, BC_NEW_BOX, slot_of(emitter, result), 0);
    else if (!has_storage(emitter, result, STORAGE_STACK))
        emit_access(emitter, result, &STORING);
}

static Opcode operator_opcode(Operator op)
{
    static const Opcode opcodes[] = {
#define X(name, spelling) [OPERATOR_##name] = BC_##name,
        BINARY_OPERATORS(X) UNARY_OPERATORS(X)
#undef X
    };
    return opcodes[op];
}

static void emit_call(Emitter *emitter, const Operation *operation)
{
    const Operand *callee = &operation->operands[0];
    uint32_t argument_count = operation->operand_count - 1;
    if (!is_direct_call(emitter->cfg, operation))
        emit(emitter, BC_CALL, argument_count, 0);
    else if (callee->kind == OPERAND_FUNCTION)
        emit(emitter, BC_CALL_FUNCTION, callee->index, argument_count);
    else
        emit(emitter, BC_CALL_BUILTIN, callee->index, argument_count);
}

static void emit_named(Emitter *emitter, Opcode opcode, const Operation *operation)
{
    bool has_count = opcode_info(opcode)->b == ARG_COUNT;
    emit(emitter, opcode, pool_name(emitter->pools, operation->name),
         has_count ? operation->operand_count - 1 : 0);
}

// A typed call leaves the method's name behind here, and keeps only its slot.
static void emit_method_call(Emitter *emitter, const Operation *call)
{
    if (!call->is_typed) {
        emit_named(emitter, BC_CALL_METHOD, call);
        return;
    }
    const Class *type = &emitter->cfg->classes.items[call->target];
    MethodSlot named = {call->target, class_find_slot(type, call->name)};
    emit(emitter, BC_CALL_TYPED, pool_method_slot(emitter->pools, named), call->operand_count - 1);
}

static void emit_switch(Emitter *emitter, const Block *block)
{
    Arena *arena = emitter->pools->arena;
    SwitchTable table = {.default_target = VECTOR_LAST(&block->edges).to};
    for (uint32_t i = 0; i + 1 < block->edges.count; i++) {
        const Edge *edge = &block->edges.items[i];
        VECTOR_PUSH(arena, &table.cases,
                    (SwitchCase){pool_constant(emitter->pools, edge->value), edge->to});
    }
    emit(emitter, BC_SWITCH, emitter->code->tables.count, 0);
    VECTOR_PUSH(arena, &emitter->code->tables, table);
}

static void emit_action(Emitter *emitter, const Block *block, const Operation *operation)
{
    uint32_t count = operation->operand_count;
    switch (operation->kind) {
    case OP_UNARY:
    case OP_BINARY: emit(emitter, operator_opcode(operation->op), 0, 0); break;
    case OP_LIST: emit(emitter, BC_LIST, count, 0); break;
    case OP_CLOSURE: emit(emitter, BC_CLOSURE, operation->target, 0); break;
    case OP_GET_INDEX: emit(emitter, BC_GET_INDEX, 0, 0); break;
    case OP_SET_INDEX: emit(emitter, BC_SET_INDEX, 0, 0); break;
    case OP_REF_INDEX: emit(emitter, BC_REF_INDEX, 0, 0); break;
    case OP_GET_FIELD: emit_named(emitter, BC_GET_FIELD, operation); break;
    case OP_SET_FIELD: emit_named(emitter, BC_SET_FIELD, operation); break;
    case OP_REF_FIELD: emit_named(emitter, BC_REF_FIELD, operation); break;
    case OP_GET_REF: emit(emitter, BC_GET_REF, 0, 0); break;
    case OP_SET_REF: emit(emitter, BC_SET_REF, 0, 0); break;
    case OP_REF_REF: emit(emitter, BC_REF_REF, 0, 0); break;
    case OP_CALL: emit_call(emitter, operation); break;
    case OP_CALL_METHOD: emit_method_call(emitter, operation); break;
    case OP_CALL_SUPER: emit_named(emitter, BC_CALL_SUPER, operation); break;
    case OP_NEW:
        emit(emitter, operation->has_pool ? BC_NEW_IN : BC_NEW, operation->target,
             count - operation->has_pool);
        break;
    case OP_YIELD: emit(emitter, BC_YIELD, 0, 0); break;
    case OP_ITERATE: emit(emitter, BC_ITERATE, slot_of(emitter, &operation->result), 0); break;
    case OP_SWITCH: emit_switch(emitter, block); break;
    case OP_NEXT:
        emit(emitter, BC_NEXT, slot_of(emitter, operation->operands), block->edges.items[1].to);
        break;
    case OP_IF:
        if (count == 2)
            emit(emitter, operator_opcode(operation->op), 0, 0);
        break;
    case OP_RETURN:
        if (count == 0)
            emit_nil(emitter);
        emit(emitter, BC_RETURN, 0, 0);
        break;
    case OP_PHI: // see below
    case OP_COPY:
    case OP_REF_VARIABLE: // loading the operand was all
    case OPERATION_KIND_COUNT: break;
    }
}

static bool captures_own_result(const Operation *operation)
{
    for (uint32_t i = 0; operation->kind == OP_CLOSURE && i < operation->operand_count; i++)
        if (operation->operands[i].index == operation->result.index)
            return true;
    return false;
}

// Of the operation that ends a block, this leaves out the jumps along the edges.
static void emit_operation(Emitter *emitter, const Block *block, const Operation *operation)
{
    bool needs_box = operation->declares && has_storage(emitter, &operation->result, STORAGE_BOX);
    if (needs_box && captures_own_result(operation)) {
        emit_nil(emitter);
        emit(emitter, BC_NEW_BOX, slot_of(emitter, &operation->result), 0);
        needs_box = false;
    }
    if (operation->kind != OP_NEXT)
        emit_operands(emitter, operation);
    emit_action(emitter, block, operation);
    if (operation_info(operation->kind)->can_have_result && operation->kind != OP_ITERATE)
        emit_result(emitter, operation, needs_box);
    if (emitter->starts_step && operation->kind != OP_IF)
        emit(emitter, BC_NOP, 0, 0); // a copy from the stack to the stack
    emitter->is_dead_after += operation->operand_count + 1;
}

// `following` is the block whose code comes next, or NO_INDEX.
static void emit_edges(Emitter *emitter, const Block *block, uint32_t following)
{
    if (block->edges.count == 0 || VECTOR_LAST(&block->edges).kind == EDGE_DEFAULT)
        return;
    const Edge *edges = block->edges.items;
    uint32_t onward = edges[0].to;
    if (edges[0].kind == EDGE_TRUE && onward == following) {
        emit(emitter, BC_JUMP_IF_FALSE, edges[1].to, 0);
    } else if (edges[0].kind == EDGE_TRUE) {
        emit(emitter, BC_JUMP_IF_TRUE, onward, 0);
        onward = edges[1].to;
    }
    if (onward != following)
        emit(emitter, BC_JUMP, onward, 0);
}

// ---- Phis ---------------------------------------------------------------------------------------
//
// Each phi has a slot of its own. A block puts the right operand there before it leaves, and the
// phi takes it out. So the phis of a block act together, and neither half starts a step.

static const uint32_t *add_phi_slots(Arena *arena, Arena *scratch, const Function *function,
                                     Code *code)
{
    uint32_t *firsts = ARENA_ARRAY(scratch, uint32_t, function->blocks.count);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        firsts[b] = code->slots.count;
        for (uint32_t i = 0; block->is_reachable && block_has_phi_at(block, i); i++) {
            const char *name =
                function->variables.items[block->operations.items[i]->result.index].name;
            VECTOR_PUSH(
                arena, &code->slots,
                (Slot){arena_format(arena, "%s@%s", name, block->id), SLOT_TEMPORARY, 0, false});
        }
    }
    return firsts;
}

static void emit_phi_operands(Emitter *emitter, uint32_t from, uint32_t to)
{
    const Block *target = &emitter->function->blocks.items[to];
    for (uint32_t i = 0; block_has_phi_at(target, i); i++) {
        emit_load(emitter, phi_operand(target->operations.items[i], from), false);
        emit(emitter, BC_STORE, emitter->phi_slots[to] + i, 0);
    }
}

static void emit_phi(Emitter *emitter, uint32_t block, uint32_t index)
{
    const Block *owner = &emitter->function->blocks.items[block];
    const Operation *phi = owner->operations.items[index];
    emitter->starts_step = index + 1 == owner->operations.count; // every block takes a step
    emit(emitter, BC_TAKE, emitter->phi_slots[block] + index, 0);
    emit(emitter, BC_STORE, slot_of(emitter, &phi->result), 0);
    emitter->is_dead_after += phi->operand_count + 1;
}

// ---- Functions ----------------------------------------------------------------------------------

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

static void assign_slots(Arena *arena, const Function *function, const Storage *storage, Code *code)
{
    for (uint32_t i = 0; i < function->variables.count; i++) {
        bool has_slot = storage[i] == STORAGE_SLOT || storage[i] == STORAGE_TEMPORARY_SLOT ||
                        storage[i] == STORAGE_BOX;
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
        for (uint32_t e = 0; operation_ends_block(operation) && e < block->edges.count; e++)
            emit_phi_operands(emitter, index, block->edges.items[e].to);
        if (operation->kind == OP_PHI)
            emit_phi(emitter, index, i);
        else
            emit_operation(emitter, block, operation);
    }
    // Along these two kinds of edge, the last operation may have stored an operand.
    const Edge *first = block->edges.items;
    if (block->edges.count > 0 && (first->kind == EDGE_NEXT || first->kind == EDGE_ITEM))
        emit_phi_operands(emitter, index, first->to);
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
    const Storage *storage = choose_storage(&scratch, cfg, function);
    bool *const *last_uses = find_last_uses(&scratch, function, storage);
    Indexes order = lay_out_blocks(&scratch, function);
    assign_slots(pools->arena, function, storage, code);
    reserve_room(pools->arena, function, code);

    Emitter emitter = {
        .pools = pools, .cfg = cfg, .function = function, .storage = storage, .code = code};
    emitter.phi_slots = add_phi_slots(pools->arena, &scratch, function, code);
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
