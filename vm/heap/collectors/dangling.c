// A dangling reference may be copied, passed and stored. Using it is an error: looking inside the
// object, comparing it, or giving it to a built-in.
#include <inttypes.h>
#include <stdlib.h>

#include "vm/failure.h"
#include "vm/heap/collectors/collectors.h"
#include "vm/heap/collectors/manual.h"
#include "vm/inspect.h"

static const char *place_of(Vm *vm, uint32_t site)
{
    Position at = vm_site(vm, site, NULL)->range.start;
    return arena_format(&vm->arena, "line %" PRIu32 ", column %" PRIu32, at.line, at.column);
}

static bool check_use(Vm *vm, Value value, const char *misuse)
{
    const Object *object = value_heap_object(value);
    if (!object || !object_is_freed(object))
        return true;
    return fail(vm, "%s: this %s was made at %s, and freed at %s", misuse, value_type_name(value),
                place_of(vm, object->site), place_of(vm, object->count));
}

static bool check(Vm *vm, Value value)
{
    return check_use(vm, value, "use after free");
}

// A ref and an iterator use what they lead to.
static bool check_through(Vm *vm, Value value)
{
    if (value.tag == TAG_PLACE)
        return check(vm, value.as.place->container);
    return check(vm, value.tag == TAG_ITERATOR ? value.as.iterator->source : value);
}

// Printing looks into every list and map on its way. The colour marks those already met.
static bool check_printed(Vm *vm, Value printed)
{
    ObjectStack met = {0};
    bool is_sound = check(vm, printed);
    if (printed.tag == TAG_LIST || printed.tag == TAG_MAP)
        object_stack_push(&met, printed.as.object);
    for (size_t i = 0; is_sound && i < met.count; i++) {
        Value container = object_value(met.items[i]->tag, met.items[i]);
        uint32_t cursor = 0;
        for (Child child; is_sound && value_next_child(vm, container, &cursor, &child, NULL);) {
            is_sound = check(vm, child.value);
            if ((child.value.tag == TAG_LIST || child.value.tag == TAG_MAP) &&
                !child.value.as.object->colour) {
                child.value.as.object->colour = 1;
                object_stack_push(&met, child.value.as.object);
            }
        }
    }
    while (met.count > 0)
        object_stack_pop(&met)->colour = 0;
    free(met.items);
    return is_sound;
}

static bool check_call(Vm *vm)
{
    PendingBuiltin call;
    if (!vm_next_builtin(vm, &call))
        return check(vm, vm_next_callee(vm));
    for (uint32_t i = 0; i < call.count; i++) {
        Value argument = call.arguments[i];
        if ((call.builtin == BUILTIN_FREE && !check_use(vm, argument, "freed twice")) ||
            !(call.prints ? check_printed(vm, argument) : check(vm, argument)))
            return false;
    }
    return true;
}

bool check_for_dangling_use(Heap *heap, const Instruction *instruction)
{
    Vm *vm = heap->vm;
    const Value *operands = vm_next_operands(vm);
    switch (instruction->opcode) {
    case BC_ADD:
    case BC_EQ:
    case BC_NE: return check(vm, operands[0]) && check(vm, operands[1]);
    case BC_GET_INDEX:
    case BC_SET_INDEX:
    case BC_REF_INDEX:
    case BC_GET_FIELD:
    case BC_SET_FIELD:
    case BC_REF_FIELD:
    case BC_CALL_SUPER:
    case BC_CALL_TYPED:
    case BC_SWITCH:
    case BC_ITERATE: return check(vm, operands[0]);
    case BC_GET_REF:
    case BC_SET_REF:
    case BC_REF_REF: return check_through(vm, operands[0]);
    case BC_NEXT: return check_through(vm, vm->frame->slots[instruction->a]);
    case BC_CALL:
    case BC_CALL_BUILTIN: return check_call(vm);
    case BC_CALL_METHOD: return check_through(vm, operands[0]) && check_call(vm);
    default: return true;
    }
}
