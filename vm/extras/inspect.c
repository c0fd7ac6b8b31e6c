#include "vm/inspect.h"

#include <inttypes.h>

#include "vm/data/collections.h"

enum { LONGEST_KEY = 24 };

uint32_t value_serial(Value value)
{
    return is_object(value) ? value.as.object->serial : 0;
}

static bool give(Child *child, Value value, Buffer *label, const char *name)
{
    child->value = value;
    if (label)
        buffer_add_string(label, name);
    return true;
}

static bool give_keyed(const Vm *vm, Child *child, Value value, Buffer *label, Value key)
{
    child->value = value;
    child->key = key;
    if (label)
        value_describe(label, vm, key, LONGEST_KEY);
    return true;
}

static bool list_child(const List *list, uint32_t index, Child *child, Buffer *label)
{
    if (index >= list->length)
        return false;
    child->value = list->items->values[index];
    if (label)
        buffer_format(label, "%" PRIu32, index);
    return true;
}

static bool place_child(const Vm *vm, const Place *place, Child *child, Buffer *label)
{
    if (place->container.tag != TAG_INSTANCE)
        return give_keyed(vm, child, place->container, label, place->key);
    const Class *class = place->container.as.instance->layout->class;
    return give(child, place->container, label, class->fields.items[place->key.as.integer].name);
}

// The saved values come first, and then the closure.
static bool generator_child(const Vm *vm, Value generator, uint32_t *cursor, Child *child,
                            Buffer *label)
{
    FrameView frame;
    if (!vm_paused_frame(vm, generator, &frame))
        return false;
    uint32_t slot_count = frame.code->slots.count;
    while (*cursor < slot_count && !frame_slot_in_scope(&frame, *cursor))
        ++*cursor;
    uint32_t index = (*cursor)++;
    if (index < slot_count)
        return give(child, frame.slots[index], label, frame.code->slots.items[index].name);
    if (index < slot_count + frame.stack_depth)
        return give(child, frame.slots[index], label, "(operand)");
    return index == slot_count + frame.stack_depth && frame.closure.tag != TAG_NIL &&
           give(child, frame.closure, label, "(closure)");
}

static bool numbered_child(const Vm *vm, Value value, uint32_t index, Child *child, Buffer *label)
{
    switch (value.tag) {
    case TAG_LIST: return list_child(value.as.list, index, child, label);
    case TAG_INSTANCE: {
        const Members *fields = &value.as.instance->layout->class->fields;
        return index < fields->count &&
               give(child, value.as.instance->fields[index], label, fields->items[index].name);
    }
    case TAG_CLOSURE: {
        const Names *names = &value.as.closure->routine->code->captures;
        return index < names->count &&
               give(child, (Value){value.as.closure->captures[index], TAG_BOX}, label,
                    names->items[index]);
    }
    case TAG_BOX: return index == 0 && give(child, value.as.box->value, label, "");
    case TAG_ITERATOR: return index == 0 && give(child, value.as.iterator->source, label, "");
    case TAG_PLACE: return index == 0 && place_child(vm, value.as.place, child, label);
    case TAG_WEAK:
        child->is_weak = true;
        return index == 0 && give(child, value.as.weak->target, label, "");
    default: return false;
    }
}

bool value_next_child(const Vm *vm, Value value, uint32_t *cursor, Child *child, Buffer *label)
{
    *child = (Child){0};
    if (label)
        buffer_clear(label);
    if (value.tag == TAG_GENERATOR)
        return generator_child(vm, value, cursor, child, label);
    if (value.tag != TAG_MAP)
        return numbered_child(vm, value, (*cursor)++, child, label);
    const Entry *entry = map_next_entry(value.as.map, cursor);
    return entry && give_keyed(vm, child, entry_value(entry), label, entry_key(entry));
}

const Site *vm_site(const Vm *vm, uint32_t site, const Code **code)
{
    if (site >= FIRST_STORED_SITE)
        site = vm->store_site;
    if (site == 0)
        return NULL;
    const Routine *routines = vm->program.routines;
    uint32_t low = 0, high = vm->program.bytecode->functions.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (routines[middle].first_site <= site)
            low = middle;
        else
            high = middle;
    }
    if (code)
        *code = routines[low].code;
    return routine_site(&routines[low], site - routines[low].first_site);
}

const Class *instance_class(Value instance)
{
    return instance.as.instance->layout->class;
}

bool map_has_key(Value map, Value key)
{
    return map_find(map.as.map, key) != NULL;
}

Value vm_persistent_map(const Vm *vm)
{
    return vm->persistent;
}

const Value *vm_next_operands(const Vm *vm)
{
    return vm->top - instruction_pops(vm->program.bytecode, frame_instruction(vm->frame));
}

// Gives nil unless the receiver is an instance that has such a field.
static Value field_value(Value receiver, uint32_t name)
{
    const Selector *selector =
        receiver.tag == TAG_INSTANCE ? layout_find(receiver.as.instance->layout, name) : NULL;
    return selector && !selector->method ? receiver.as.instance->fields[selector->field]
                                         : NIL_VALUE;
}

Value vm_next_callee(const Vm *vm)
{
    const Instruction *instruction = frame_instruction(vm->frame);
    switch (instruction->opcode) {
    case BC_CALL: return vm_next_operands(vm)[0];
    case BC_CALL_BUILTIN: return (Value){{.integer = instruction->a}, TAG_BUILTIN};
    case BC_CALL_METHOD: return field_value(vm_next_operands(vm)[0], instruction->a);
    case BC_NEXT: return field_value(vm->frame->slots[instruction->a], vm->program.next_name);
    default: return NIL_VALUE;
    }
}

bool vm_next_builtin(const Vm *vm, PendingBuiltin *call)
{
    Value callee = vm_next_callee(vm);
    if (callee.tag != TAG_BUILTIN)
        return false;
    const Instruction *instruction = frame_instruction(vm->frame);
    Builtin builtin = (Builtin)callee.as.integer;
    uint32_t count = instruction->opcode == BC_NEXT   ? 0
                     : instruction->opcode == BC_CALL ? instruction->a
                                                      : instruction->b;
    bool prints = builtin == BUILTIN_PRINT || builtin == BUILTIN_WRITE || builtin == BUILTIN_STR;
    *call = (PendingBuiltin){builtin, vm->top - count, count, prints};
    return true;
}

uint64_t vm_work_in_steps(const Vm *vm)
{
    return (work_allowed(&vm->options) - vm->work_left) / WORK_PER_STEP;
}

bool vm_is_out_of_memory(const Vm *vm)
{
    return vm->heap.is_exhausted;
}

bool value_matches_case(Value value, Constant constant)
{
    switch (constant.kind) {
    case CONSTANT_NIL: return value.tag == TAG_NIL;
    case CONSTANT_BOOL: return value.tag == TAG_BOOL && value.as.integer == constant.boolean;
    case CONSTANT_INT: return value.tag == TAG_INT && value.as.integer == constant.integer;
    case CONSTANT_STRING:
        return value.tag == TAG_STRING &&
               text_equals((Text){value.as.string->bytes, value.as.string->size}, constant.string);
    default: return false;
    }
}
