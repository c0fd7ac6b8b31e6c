#include "tools/heap/references.h"

#include "vm/heap/events.h"

typedef struct {
    Arena *arena;
    Roots roots;
    int32_t holder;
    const char *holder_name;
} Gathering;

Value value_of(const Object *object)
{
    return object_value(object->tag, (Object *)object);
}

const Object *storage_of(const Object *object)
{
    if (object->tag == TAG_LIST)
        return (const Object *)((const List *)object)->items;
    return object->tag == TAG_MAP ? (const Object *)((const Map *)object)->table : NULL;
}

static void add(Gathering *gathering, const char *name, Value value)
{
    const Object *target = value_heap_object(value);
    if (target)
        VECTOR_PUSH(gathering->arena, &gathering->roots,
                    (Root){gathering->holder, gathering->holder_name, name, target});
}

// A file-level variable that no function mentions is kept in the top level's frame. To the reader
// it is as static as the others.
static void add_slots(Gathering *gathering, const FrameView *frame, bool wants_static)
{
    for (uint32_t i = 0; i < frame->code->slots.count; i++) {
        const Slot *slot = &frame->code->slots.items[i];
        bool is_static =
            frame->code->kind == CODE_TOP && slot->kind == SLOT_VARIABLE && slot->scope == 0;
        if (is_static == wants_static && frame_slot_in_scope(frame, i))
            add(gathering, slot->kind == SLOT_LOOP ? "(loop)" : slot->name, frame->slots[i]);
    }
}

static void add_frame(Gathering *gathering, const Vm *vm, uint32_t index)
{
    FrameView frame = vm_frame(vm, index);
    gathering->holder = (int32_t)index;
    gathering->holder_name = frame.code->name;
    add_slots(gathering, &frame, false);
    for (uint32_t i = 0; i < frame.stack_depth; i++)
        add(gathering, "(operand)", frame.stack[i]);
    add(gathering, "(closure)", frame.closure);
    add(gathering, "(generator)", frame.generator);
}

Roots gather_roots(Arena *arena, const Vm *vm, const Bytecode *bytecode)
{
    Gathering gathering = {.arena = arena, .holder = HELD_STATICALLY, .holder_name = "static"};
    for (uint32_t i = 0; i < bytecode->globals.count; i++)
        add(&gathering, bytecode->globals.items[i], vm_global(vm, i));
    FrameView top = vm_frame(vm, 0);
    add_slots(&gathering, &top, true);
    for (uint32_t i = 0; i < vm_frame_count(vm); i++)
        add_frame(&gathering, vm, i);

    gathering.holder = HELD_FOR_FINALIZER;
    gathering.holder_name = "finalizer queue";
    for (size_t i = 0; vm_waiting_instance(vm, i); i++)
        add(&gathering, "(waiting)", value_of(vm_waiting_instance(vm, i)));
    return gathering.roots;
}

bool parts_next(Parts *parts)
{
    if (value_heap_object(parts->child.key)) {
        parts->child = (Child){.value = parts->child.key};
        if (parts->label) {
            buffer_clear(parts->label);
            buffer_add_string(parts->label, "(key)");
        }
    } else if (vm_object_is_condemned(parts->vm, parts->whole) ||
               !value_next_child(parts->vm, value_of(parts->whole), &parts->cursor, &parts->child,
                                 parts->label)) {
        return false;
    }
    parts->target = value_heap_object(parts->child.value);
    return true;
}
