#include "tests/random/checks/places.h"

#include "vm/machine.h"

Value *place_in_frame(const Effects *effects, uint32_t place, const Vm *vm, const FrameView *frame)
{
    const Function *function = effects->function;
    // A global's cell has the global's own number.
    if (place >= function->variables.count)
        return &vm->stack[effects->cells.items[place]];
    const Variable *variable = &function->variables.items[place];
    if (variable->kind == VARIABLE_CAPTURE)
        return &frame->closure.as.closure->captures[place - function->parameter_count].box->value;
    uint32_t slot = frame->code->variable_slots.items[place];
    if (variable->kind == VARIABLE_TEMPORARY || variable->kind == VARIABLE_LOOP ||
        slot == NO_INDEX || !frame_slot_in_scope(frame, slot))
        return NULL;
    Value *value = (Value *)&frame->slots[slot];
    if (!variable->is_boxed)
        return value;
    return value->tag == TAG_BOX ? &value->as.box->value : NULL;
}

const Site *starting_step(const Vm *vm, FrameView *frame)
{
    *frame = vm_frame(vm, vm_frame_count(vm) - 1);
    const Instruction *instruction = &frame->code->instructions.items[frame->offset];
    return instruction->starts_step ? &frame->code->sites.items[instruction->site] : NULL;
}
