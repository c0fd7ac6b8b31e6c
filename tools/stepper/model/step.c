// Reads operands and places off a frame.
#include "tools/stepper/model/step.h"

#include "vm/inspect.h"

void step_free(Step *step)
{
    arena_free(&step->arena);
    buffer_free(&step->output);
}

void step_reset(Step *step)
{
    step_free(step);
    *step = (Step){.longest_value = step->longest_value};
}

Value frame_peek(const FrameView *frame, uint32_t below)
{
    return frame->stack[frame->stack_depth - 1 - below];
}

const Instruction *frame_instruction(const FrameView *frame)
{
    return &frame->code->instructions.items[frame->offset];
}

Text step_describe(Step *step, const Vm *vm, Value value)
{
    Buffer text = {0};
    value_describe(&text, vm, value, step->longest_value);
    return buffer_finish(&text, &step->arena);
}

void step_note_value(Step *step, StepResult *outcome, const Vm *vm, Value value)
{
    outcome->value = step_describe(step, vm, value);
    outcome->type = value_type_name(value);
}

// How many of the operands, from the first, are places or lead to one.
static uint32_t place_operand_count(Opcode opcode)
{
    switch (opcode) {
    case BC_SET_FIELD:
    case BC_REF_FIELD:
    case BC_SET_REF:
    case BC_REF_REF:
    case BC_REF_BOX:
    case BC_REF_CAPTURE:
    case BC_REF_GLOBAL: return 1;
    case BC_SET_INDEX:
    case BC_REF_INDEX: return 2;
    case BC_CLOSURE: return ANY_NUMBER;
    default: return 0;
    }
}

// None unless the instruction stores into, or refers to, an element, a field or `*r`.
static Text place_in_container(Step *step, const Debuggee *debuggee, const Vm *vm,
                               const FrameView *frame)
{
    const Instruction *instruction = frame_instruction(frame);
    Opcode opcode = instruction->opcode;
    bool is_element = opcode == BC_SET_INDEX || opcode == BC_REF_INDEX;
    bool is_field = opcode == BC_SET_FIELD || opcode == BC_REF_FIELD;
    if (!is_element && !is_field && opcode != BC_SET_REF && opcode != BC_REF_REF)
        return (Text){0};
    uint32_t below = instruction_pops(debuggee->bytecode, instruction) - 1;
    const char *container = step->plan->operation
                                ? step->plan->operand_names[0]
                                : step_describe(step, vm, frame_peek(frame, below)).bytes;
    if (is_element)
        return text_of(arena_format(&step->arena, "%s[%s]", container,
                                    step_describe(step, vm, frame_peek(frame, below - 1)).bytes));
    if (is_field)
        return text_of(arena_format(&step->arena, "%s.%s", container,
                                    debuggee->bytecode->names.items[instruction->a]));
    return text_of(arena_format(&step->arena, "*%s", container));
}

// The operation's last operands are the top of the stack. The others, such as the function in a
// call by name, are part of the instruction.
void step_note_operands(Step *step, const Debuggee *debuggee, const Vm *vm, const FrameView *frame)
{
    const Instruction *instruction = frame_instruction(frame);
    const Operation *operation = step->plan->operation;
    uint32_t pops = instruction_pops(debuggee->bytecode, instruction);
    uint32_t count = operation ? operation->operand_count : pops;
    step->found_place = place_in_container(step, debuggee, vm, frame);
    for (uint32_t i = 0; i < count; i++) {
        StepOperand operand = {.name = operation ? step->plan->operand_names[i] : NULL,
                               .is_place = i < place_operand_count(instruction->opcode)};
        uint32_t below = count - 1 - i;
        if (below < pops && !(operation && operation_takes_places(operation)))
            operand.value = step_describe(step, vm, frame_peek(frame, below));
        VECTOR_PUSH(&step->arena, &step->operands, operand);
    }
}

static const char *variable_stored(const Debuggee *debuggee, const FrameView *frame)
{
    const Instruction *instruction = frame_instruction(frame);
    switch (instruction->opcode) {
    case BC_STORE:
    case BC_NEW_BOX:
    case BC_STORE_BOX: {
        const Slot *slot = &frame->code->slots.items[instruction->a];
        return slot->kind == SLOT_VARIABLE ? slot->name : NULL;
    }
    case BC_STORE_CAPTURE: return frame->code->captures.items[instruction->a];
    case BC_STORE_GLOBAL: return debuggee->bytecode->globals.items[instruction->a];
    default: return NULL;
    }
}

Text step_place_stored(Step *step, const Debuggee *debuggee, const Vm *vm, const FrameView *frame)
{
    Opcode opcode = frame_instruction(frame)->opcode;
    if (opcode == BC_SET_INDEX || opcode == BC_SET_FIELD || opcode == BC_SET_REF)
        return place_in_container(step, debuggee, vm, frame);
    const char *variable = variable_stored(debuggee, frame);
    return variable ? text_of(variable) : (Text){0};
}
