// An operation loads the operands that are not on the stack yet, acts, and puts its result away.
#include "codegen/generate/emit.h"

void emit(Emitter *emitter, Opcode opcode, uint32_t a, uint32_t b)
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

void begin_step(Emitter *emitter, Site site)
{
    VECTOR_PUSH(emitter->pools->arena, &emitter->code->sites, site);
    emitter->starts_step = true;
}

static void emit_nil(Emitter *emitter)
{
    emit(emitter, BC_CONST, pool_constant(emitter->pools, (Constant){.kind = CONSTANT_NIL}), 0);
}

static bool has_home(const Emitter *emitter, const Operand *operand, Home home)
{
    return operand->kind == OPERAND_VARIABLE && emitter->homes[operand->index] == home;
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
    else if (has_home(emitter, place, HOME_CAPTURE))
        emit(emitter, access->capture, place->index - emitter->function->parameter_count, 0);
    else if (has_home(emitter, place, HOME_BOX))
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
        } else if (!has_home(emitter, operand, HOME_STACK)) {
            emit_load(emitter, operand, emitter->is_dead_after[i]);
            if (i + 1 < count && has_home(emitter, operand + 1, HOME_STACK))
                emit(emitter, BC_SWAP, 0, 0);
        }
    }
}

static void emit_result(Emitter *emitter, const Operation *operation, bool needs_box)
{
    const Operand *result = &operation->result;
    if (result->kind == OPERAND_NONE || has_home(emitter, result, HOME_NOWHERE) ||
        emitter->is_dead_after[operation->operand_count])
        emit(emitter, BC_POP, 0, 0);
    else if (needs_box)
        emit(emitter, BC_NEW_BOX, slot_of(emitter, result), 0);
    else if (!has_home(emitter, result, HOME_STACK))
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
    case OP_CALL_METHOD: emit_named(emitter, BC_CALL_METHOD, operation); break;
    case OP_CALL_SUPER: emit_named(emitter, BC_CALL_SUPER, operation); break;
    case OP_NEW: emit(emitter, BC_NEW, operation->target, count); break;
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

void emit_operation(Emitter *emitter, const Block *block, const Operation *operation)
{
    bool needs_box = operation->declares && has_home(emitter, &operation->result, HOME_BOX);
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

void emit_edges(Emitter *emitter, const Block *block, uint32_t following)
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
