#include "tools/heap/references.h"

#include <inttypes.h>

#include "vm/heap/events.h"
#include "vm/inspect.h"

typedef struct {
    Arena *arena;
    const Vm *vm;
    const Bytecode *bytecode;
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

// A number that looks like an address is named with its value.
static void add_word(Gathering *gathering, const char *name, Value word, const Object *target)
{
    if (value_heap_object(word))
        name = arena_format(gathering->arena, "%s (out of scope)", name);
    else
        name = arena_format(gathering->arena, "%s = %" PRId64 "%s", name, word.as.integer,
                            word.tag == TAG_FLOAT ? " (a float's bits)" : "");
    add(gathering, name, value_of(target));
}

static void add_if_mistaken(void *context, const GuessedRoot *root)
{
    Gathering *gathering = context;
    if (root->frame == NO_INDEX) {
        Value word = vm_global(gathering->vm, root->index);
        if (!value_heap_object(word))
            add_word(gathering, gathering->bytecode->globals.items[root->index], word,
                     root->target);
        return;
    }
    FrameView frame = vm_frame(gathering->vm, root->frame);
    Value word = frame.slots[root->index];
    const Slot *slot =
        root->index < frame.code->slots.count ? &frame.code->slots.items[root->index] : NULL;
    if (value_heap_object(word) && (!slot || frame_slot_in_scope(&frame, root->index)))
        return;
    const char *name = !slot ? "(operand)" : slot->kind == SLOT_LOOP ? "(loop)" : slot->name;
    if (root->frame > 0)
        name = arena_format(gathering->arena, "%s of %s", name, frame.code->name);
    add_word(gathering, name, word, root->target);
}

Roots gather_roots(Arena *arena, const Vm *vm, const Bytecode *bytecode)
{
    Gathering gathering = {arena, vm, bytecode, .holder = HELD_STATICALLY, .holder_name = "static"};
    for (uint32_t i = 0; i < bytecode->globals.count; i++)
        add(&gathering, bytecode->globals.items[i], vm_global(vm, i));
    FrameView top = vm_frame(vm, 0);
    add_slots(&gathering, &top, true);
    for (uint32_t i = 0; i < vm_frame_count(vm); i++)
        add_frame(&gathering, vm, i);

    gathering.holder = HELD_PERSISTENTLY;
    gathering.holder_name = "persistent";
    add(&gathering, "persistent()", vm_persistent_map(vm));

    gathering.holder = HELD_FOR_FINALIZER;
    gathering.holder_name = "finalizer queue";
    for (size_t i = 0; vm_waiting_instance(vm, i); i++)
        add(&gathering, "(waiting)", value_of(vm_waiting_instance(vm, i)));

    gathering.holder = HELD_BY_MISTAKE;
    gathering.holder_name = "by mistake";
    vm_guess_roots(vm, (RootGuesser){&gathering, add_if_mistaken});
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
