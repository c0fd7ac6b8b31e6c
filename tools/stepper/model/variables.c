// Lists a frame's variables, wherever each one is kept.
#include "tools/stepper/model/variables.h"

#include <string.h>

VisibleVariables frame_bindings(Arena *arena, const Debuggee *debuggee, const FrameView *frame)
{
    VisibleVariables bindings = {0};
    const Code *code = frame->code;
    const Names *globals = &debuggee->bytecode->globals;
    for (uint32_t i = 0; code->kind == CODE_TOP && i < globals->count; i++)
        VECTOR_PUSH(arena, &bindings, (VisibleVariable){globals->items[i], {ADDRESS_GLOBAL, i}});
    for (uint32_t i = 0; i < code->captures.count; i++)
        VECTOR_PUSH(arena, &bindings,
                    (VisibleVariable){code->captures.items[i], {ADDRESS_CAPTURE, i}});
    for (uint32_t i = 0; i < code->slots.count; i++)
        if (code->slots.items[i].kind == SLOT_VARIABLE && frame_slot_in_scope(frame, i))
            VECTOR_PUSH(arena, &bindings,
                        (VisibleVariable){code->slots.items[i].name, {ADDRESS_SLOT, i}});
    return bindings;
}

Value value_at_address(const Vm *vm, const FrameView *frame, VariableAddress address)
{
    if (address.index == NO_INDEX)
        return NIL_VALUE;
    switch (address.kind) {
    case ADDRESS_SLOT: return frame_variable(frame, address.index);
    case ADDRESS_CAPTURE: return frame_capture(frame, address.index);
    default: return vm_global(vm, address.index);
    }
}

const char *declared_name(Arena *arena, const Bytecode *bytecode, const char *name)
{
    const char *dot = strchr(name, '.');
    for (uint32_t i = 0; dot && i < bytecode->classes.count; i++) {
        const Class *class = &bytecode->classes.items[i];
        if (text_equals(text_of(class->name), (Text){name, (size_t)(dot - name)})) {
            const char *declared = bytecode_find_static(arena, bytecode, class, dot + 1);
            return declared ? declared : name;
        }
    }
    return name;
}

bool variable_is_named(const char *full_name, const char *name)
{
    size_t length = strlen(name);
    return strncmp(full_name, name, length) == 0 &&
           (full_name[length] == '\0' || full_name[length] == '#');
}
