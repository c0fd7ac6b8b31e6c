// From superinstructions to Ops.
#include "vm/fused/fused.h"
#include "vm/fused/ops.h"

static bool is_linked(const Op *first, Link link)
{
    const Op *second = first + 1;
    return link == LINK_NONE || first->result == (link == LINK_A   ? second->a
                                                  : link == LINK_B ? second->b
                                                                   : second->c);
}

static OpKind paired(const Op *op, OpKind kind, OpKind next)
{
    static const struct {
        uint8_t first, second, link;
    } pairs[] = {
#define X(first, second, link) {FUSED_##first, FUSED_##second, LINK_##link},
        PAIRS(X)
#undef X
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i].first == kind && pairs[i].second == next && is_linked(op, pairs[i].link))
            return (OpKind)(FUSED_EXIT - COUNT_OF(pairs) + i);
    return kind;
}

static void set_handler(const FusedRoutine *fused, size_t index)
{
    OpKind kind = fused->states[index].kind;
    if (index + 1 < fused->code.list.count)
        kind = paired(&fused->ops[index], kind, fused->states[index + 1].kind);
    fused->ops[index].handler = handler_of(kind);
}

void set_op_kind(const FusedRoutine *fused, Op *op, OpKind kind)
{
    size_t index = (size_t)(op - fused->ops);
    fused->states[index].kind = (uint8_t)kind;
    set_handler(fused, index);
    if (index > 0)
        set_handler(fused, index - 1);
}

static Value pushed_constant(const Program *program, const Instruction *pusher)
{
    switch (pusher->opcode) {
    case BC_CONST: return program->constants[pusher->a];
    case BC_FUNCTION: return (Value){{.routine = &program->routines[pusher->a]}, TAG_FUNCTION};
    case BC_BUILTIN: return (Value){{.integer = pusher->a}, TAG_BUILTIN};
    default: return (Value){{.integer = pusher->a}, TAG_GLOBAL_REF};
    }
}

static void load_argument(Op *op, const Program *program, const Routine *routine)
{
    const Instruction *action = &routine->code->instructions.items[op->action];
    bool is_call = action->opcode == BC_CALL_METHOD || action->opcode == BC_CALL_SUPER;
    switch (opcode_info(action->opcode)->a) {
    case ARG_NAME: *(is_call ? &op->name : &op->index) = action->a; break;
    case ARG_METHOD: op->name = action->a; break;
    case ARG_GLOBAL:
    case ARG_CAPTURE: op->index = action->a; break;
    case ARG_FUNCTION:
    case ARG_CLOSURE: op->routine = &program->routines[action->a]; break;
    case ARG_CLASS: op->layout = &program->layouts[action->a]; break;
    case ARG_TABLE: op->table = &routine->tables[action->a]; break;
    case ARG_BUILTIN:
        op->code = builtin_code((Builtin)action->a);
        op->name = action->a;
        break;
    default: break;
    }
}

static Op load_op(const Program *program, const Routine *routine, const Superinstruction *super)
{
    const int32_t size = sizeof(Value);
    Op op = {.result = super->result * size,
             .a = super->a * size,
             .b = super->b * size,
             .count = super->count + super->outcomes, // no kind has both
             .steps_before = super->steps_before,
             .steps_after = super->steps_after,
             .action = super->action};
    if (super->kind == SUPER_MOVE_TWO || super->kind == SUPER_SET_INDEX)
        op.c = super->c * size;
    else if (super->constant != NO_INDEX)
        op.constant = pushed_constant(program, &routine->code->instructions.items[super->constant]);
    else if (super->target == NO_INDEX)
        load_argument(&op, program, routine);
    if (super->kind >= SUPER_ADD && super->kind <= SUPER_SHR)
        op.index = OPERATOR_ADD + (super->kind - SUPER_ADD);
    if (super->kind == SUPER_DIV_POWER)
        op.count = (uint32_t)__builtin_ctzll((uint64_t)op.constant.as.integer);
    if (super->target != NO_INDEX) {
        const FusedCode *code = &fused_routine(routine)->code;
        op.target = fused_op_at(routine, super->target);
        op.charge = (int32_t)super->steps_after -
                    (int32_t)code->list.items[code->entries[super->target]].steps_before;
    }
    return op;
}

void load_fused(Vm *vm, Routine *routine)
{
    FusedRoutine *fused = ARENA_NEW(&vm->arena, FusedRoutine);
    fused->code = fuse(&vm->arena, vm->program.bytecode, routine->code, routine->depths);
    uint32_t count = fused->code.list.count;
    fused->ops = ARENA_ARRAY(&vm->arena, Op, count);
    fused->states = ARENA_ARRAY(&vm->arena, OpState, count);
    routine->compiled.tier = &fused_tier;
    routine->compiled.code = fused;
    for (uint32_t i = 0; i < count; i++) {
        fused->ops[i] = load_op(&vm->program, routine, &fused->code.list.items[i]);
        fused->states[i].kind = (uint8_t)fused->code.list.items[i].kind;
    }
    for (uint32_t i = 0; i < count; i++)
        set_handler(fused, i);
    routine->compiled.entry = fused->ops;
    routine->compiled.is_simple =
        !routine->is_generator && routine->boxed_parameter_count == 0 && routine->entry_work == 0;
    if (fused->ops[count - 1].steps_after > vm->longest_run)
        vm->longest_run = fused->ops[count - 1].steps_after;
}

Op *fused_op_at(const Routine *routine, uint32_t offset)
{
    const FusedRoutine *fused = fused_routine(routine);
    if (!fused || fused->code.entries[offset] == NO_INDEX)
        return NULL;
    return &fused->ops[fused->code.entries[offset]];
}
