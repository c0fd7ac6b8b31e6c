#include "tools/orders/effects.h"

#include "vm/inspect.h"

typedef enum {
    AT_SLOT,
    AT_BOX,
    AT_GLOBAL,
    AT_ELEMENT,
    AT_LENGTH,   // and the order of a map's keys
    AT_CONTENTS, // all elements at once
    AT_FIELD,
    AT_POSITION, // of a generator or iterator
    AT_INPUT,
    AT_OUTPUT,
    AT_LIFETIMES,
} LocationKind;

static void touch(const Moment *moment, MemoryLocation location, AccessMode mode,
                  const char *resource, const char *name)
{
    note_access(
        moment->finder,
        &(MemoryAccess){.location = location, .mode = mode, .resource = resource, .name = name});
}

static void use_up(ConflictFinder *finder, MemoryLocation location, const char *verb,
                   const char *resource)
{
    note_access(finder, &(MemoryAccess){.location = location,
                                        .mode = ACCESS_WRITE,
                                        .resource = resource,
                                        .verb = verb});
}

void note_output(ConflictFinder *finder)
{
    use_up(finder, (MemoryLocation){.kind = AT_OUTPUT}, "write to", "the output");
}

static void touch_box(const Moment *moment, Value box, AccessMode mode, const char *name)
{
    touch(moment, (MemoryLocation){AT_BOX, value_serial(box), 0}, mode,
          name ? "" : "a variable through a ref", name);
}

static void touch_global(const Moment *moment, uint32_t global, AccessMode mode)
{
    touch(moment, (MemoryLocation){AT_GLOBAL, global, 0}, mode, "",
          moment->bytecode->globals.items[global]);
}

static void touch_capture(const Moment *moment, uint32_t capture, AccessMode mode)
{
    Value box = object_value(TAG_BOX, moment->frame.closure.as.closure->captures[capture].box);
    touch_box(moment, box, mode, moment->frame.code->captures.items[capture]);
}

static void touch_slot(const Moment *moment, uint32_t index, AccessMode mode)
{
    const Slot *slot = &moment->frame.code->slots.items[index];
    if (slot->is_boxed)
        touch_box(moment, moment->frame.slots[index], mode, slot->name);
    else if (slot->kind == SLOT_VARIABLE)
        note_access(moment->finder,
                    &(MemoryAccess){.location = {AT_SLOT, moment->frame_index, index},
                                    .mode = mode,
                                    .resource = "",
                                    .name = slot->name,
                                    .frame = moment->frame_index});
}

void note_variable_read(const Moment *moment, const Function *function, Operand variable)
{
    if (variable.kind == OPERAND_GLOBAL)
        touch_global(moment, variable.index, ACCESS_READ);
    if (variable.kind != OPERAND_VARIABLE)
        return;
    VariableKind kind = function->variables.items[variable.index].kind;
    if (kind == VARIABLE_CAPTURE)
        touch_capture(moment, variable.index - function->parameter_count, ACCESS_READ);
    else if (kind == VARIABLE_PARAMETER || kind == VARIABLE_LOCAL)
        touch_slot(moment, moment->frame.code->variable_slots.items[variable.index], ACCESS_READ);
}

static bool is_container(Value value)
{
    return value.tag == TAG_LIST || value.tag == TAG_MAP;
}

static void touch_length(const Moment *moment, Value container, AccessMode mode)
{
    if (is_container(container))
        touch(moment, (MemoryLocation){AT_LENGTH, value_serial(container), 0}, mode,
              container.tag == TAG_LIST ? "the length of a list" : "the keys of a map", NULL);
}

static void touch_contents(const Moment *moment, Value container, AccessMode mode)
{
    if (is_container(container))
        touch(moment, (MemoryLocation){AT_CONTENTS, value_serial(container), 0}, mode,
              container.tag == TAG_LIST ? "a list" : "a map", NULL);
}

// Two keys with one hash only cost a run that was not needed.
static void touch_element(const Moment *moment, Value container, Value key, AccessMode mode)
{
    if (!is_container(container) || (key.tag != TAG_INT && key.tag != TAG_STRING))
        return;
    uint64_t part = key.tag == TAG_INT
                        ? (uint64_t)key.as.integer
                        : text_hash((Text){key.as.string->bytes, key.as.string->size});
    touch(moment, (MemoryLocation){AT_ELEMENT, value_serial(container), part}, mode,
          container.tag == TAG_LIST ? "an element of a list" : "an entry of a map", NULL);
    if (mode == ACCESS_READ)
        return;
    touch_contents(moment, container, ACCESS_WRITE_PART);
    if (container.tag == TAG_MAP && !map_has_key(container, key))
        touch_length(moment, container, ACCESS_WRITE);
}

// For push(), pop() and remove().
static void resize(const Moment *moment, Value container, Value key)
{
    touch_length(moment, container, ACCESS_WRITE);
    touch_element(moment, container, key, ACCESS_WRITE);
}

// Printing reads every list and map that a value leads to.
static void read_deeply(const Moment *moment, Value root)
{
    Arena scratch = {0};
    Table seen = {0};
    VECTOR(Value) unread = {0};
    if (is_container(root))
        VECTOR_PUSH(&scratch, &unread, root);
    while (unread.count > 0) {
        Value container = VECTOR_POP(&unread);
        uint32_t serial = value_serial(container), cursor = 0;
        uint32_t *mark = table_at(&scratch, &seen, (Text){(const char *)&serial, sizeof serial});
        if (*mark != NO_INDEX)
            continue;
        *mark = 0;
        touch_contents(moment, container, ACCESS_READ);
        for (Child child; value_next_child(moment->vm, container, &cursor, &child, NULL);) {
            if (is_container(child.value))
                VECTOR_PUSH(&scratch, &unread, child.value);
        }
    }
    arena_free(&scratch);
}

static const Members *fields_of(Value instance)
{
    return &instance_class(instance)->fields;
}

static void touch_field_at(const Moment *moment, Value instance, uint32_t offset, AccessMode mode)
{
    touch(moment, (MemoryLocation){AT_FIELD, value_serial(instance), offset}, mode, "the field ",
          fields_of(instance)->items[offset].name);
}

static void touch_field(const Moment *moment, Value object, const char *name, AccessMode mode)
{
    uint32_t offset = object.tag == TAG_INSTANCE ? members_find(fields_of(object), name) : NO_INDEX;
    if (offset != NO_INDEX)
        touch_field_at(moment, object, offset, mode);
}

static void touch_through(const Moment *moment, Value ref, AccessMode mode)
{
    if (ref.tag == TAG_BOX)
        touch_box(moment, ref, mode, NULL);
    else if (ref.tag == TAG_GLOBAL_REF)
        touch_global(moment, (uint32_t)ref.as.integer, mode);
    else if (ref.tag == TAG_PLACE && ref.as.place->container.tag == TAG_INSTANCE)
        touch_field_at(moment, ref.as.place->container, (uint32_t)ref.as.place->key.as.integer,
                       mode);
    else if (ref.tag == TAG_PLACE)
        touch_element(moment, ref.as.place->container, ref.as.place->key, mode);
}

static void touch_lifetimes(const Moment *moment)
{
    use_up(moment->finder, (MemoryLocation){.kind = AT_LIFETIMES}, "add to",
           "what the collector watches");
}

static void note_builtin(const Moment *moment, const PendingBuiltin *call)
{
    for (uint32_t i = 0; call->prints && i < call->count; i++)
        read_deeply(moment, call->arguments[i]);
    Value first = call->count > 0 ? call->arguments[0] : NIL_VALUE;
    Value second = call->count > 1 ? call->arguments[1] : NIL_VALUE;
    int64_t length = first.tag == TAG_LIST ? first.as.list->length : 0;
    switch (call->builtin) {
    case BUILTIN_READ_LINE:
        use_up(moment->finder, (MemoryLocation){.kind = AT_INPUT}, "read", "the input");
        break;
    case BUILTIN_LEN:
    case BUILTIN_KEYS: touch_length(moment, first, ACCESS_READ); break;
    case BUILTIN_SLICE: touch_contents(moment, first, ACCESS_READ); break;
    case BUILTIN_HAS: touch_element(moment, first, second, ACCESS_READ); break;
    case BUILTIN_REMOVE: resize(moment, first, second); break;
    case BUILTIN_PUSH: resize(moment, first, int_value(length)); break;
    case BUILTIN_POP: resize(moment, first, int_value(length - 1)); break;
    case BUILTIN_KEEP:
    case BUILTIN_WEAK: touch_lifetimes(moment); break;
    case BUILTIN_GC: note_barrier(moment->finder, "calls gc()"); break;
    case BUILTIN_FREE: note_barrier(moment->finder, "calls free()"); break;
    default: break;
    }
}

// Also for a `for ... in`, which calls `iter` and `next`.
static void note_method_call(const Moment *moment, Value receiver, const char *name)
{
    if (receiver.tag == TAG_GENERATOR || receiver.tag == TAG_ITERATOR)
        use_up(moment->finder, (MemoryLocation){AT_POSITION, value_serial(receiver), 0}, "advance",
               receiver.tag == TAG_GENERATOR ? "one generator" : "one iterator");
    if (receiver.tag == TAG_ITERATOR)
        touch_contents(moment, receiver.as.iterator->source, ACCESS_READ);
    else if (receiver.tag == TAG_LIST)
        touch_contents(moment, receiver, ACCESS_READ);
    else if (receiver.tag == TAG_WEAK)
        note_barrier(moment->finder, "asks a weak reference");
    else
        touch_field(moment, receiver, name, ACCESS_READ);
}

void note_instruction(const Moment *moment)
{
    const Instruction *instruction = &moment->frame.code->instructions.items[moment->frame.offset];
    uint32_t a = instruction->a;
    const Value *operands = vm_next_operands(moment->vm);
    const char *name =
        opcode_info(instruction->opcode)->a == ARG_NAME ? moment->bytecode->names.items[a] : "";
    switch (instruction->opcode) {
    case BC_STORE:
    case BC_STORE_BOX: touch_slot(moment, a, ACCESS_WRITE); break;
    case BC_STORE_CAPTURE: touch_capture(moment, a, ACCESS_WRITE); break;
    case BC_STORE_GLOBAL: touch_global(moment, a, ACCESS_WRITE); break;
    case BC_ADD:
        touch_contents(moment, operands[0], ACCESS_READ);
        touch_contents(moment, operands[1], ACCESS_READ);
        break;
    case BC_GET_INDEX:
    case BC_REF_INDEX: touch_element(moment, operands[0], operands[1], ACCESS_READ); break;
    case BC_SET_INDEX: touch_element(moment, operands[0], operands[1], ACCESS_WRITE); break;
    case BC_GET_FIELD: touch_field(moment, operands[0], name, ACCESS_READ); break;
    case BC_SET_FIELD: touch_field(moment, operands[0], name, ACCESS_WRITE); break;
    case BC_GET_REF:
    case BC_REF_REF: touch_through(moment, operands[0], ACCESS_READ); break;
    case BC_SET_REF: touch_through(moment, operands[0], ACCESS_WRITE); break;
    case BC_CALL_METHOD: note_method_call(moment, operands[0], name); break;
    case BC_NEXT: note_method_call(moment, moment->frame.slots[a], "next"); break;
    case BC_ITERATE: touch_field(moment, operands[0], "iter", ACCESS_READ); break;
    case BC_NEW:
    case BC_NEW_IN:
        if (members_find(&moment->bytecode->classes.items[a].methods, "finalize") != NO_INDEX)
            touch_lifetimes(moment);
        break;
    default: break;
    }
    // The effects of the program's own functions show when they run.
    PendingBuiltin call;
    if (vm_next_builtin(moment->vm, &call))
        note_builtin(moment, &call);
}
