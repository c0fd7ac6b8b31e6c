#include "vm/roots.h"

uint32_t frame_depth(const Vm *vm, const Frame *frame)
{
    bool is_calling = frame != vm->frame && frame[1].kind != FRAME_FINALIZER;
    return (is_calling ? frame->routine->depths_below : frame->routine->depths)[frame->offset];
}

void vm_visit_frame(Vm *vm, uint32_t index, Visitor visitor)
{
    Frame *frame = &vm->frames[index];
    const Routine *routine = frame->routine;
    if (routine->is_closure)
        visitor.visit(visitor.context, &frame->closure.object);
    if (routine->is_generator || frame->kind == FRAME_INIT)
        visitor.visit(visitor.context, &frame->owner.object);
    routine_clear_dead_slots(routine, frame->offset, frame->slots);
    visit_values(frame->slots, routine->slot_count + frame_depth(vm, frame), visitor);
}

void vm_visit_roots(Vm *vm, Visitor visitor)
{
    visit_values(vm->stack, vm->program.bytecode->globals.count, visitor);
    for (uint32_t i = 0, count = vm_frame_count(vm); i < count; i++)
        vm_visit_frame(vm, i, visitor);
}

uint32_t vm_global_stored_by(const Vm *vm, const Instruction *instruction)
{
    if (instruction->opcode == BC_SET_REF && vm->top[-2].tag == TAG_GLOBAL_REF)
        return (uint32_t)vm->top[-2].as.integer;
    return instruction->opcode == BC_STORE_GLOBAL ? instruction->a : NO_INDEX;
}
