// What a collector needs to know: the size and the children of each kind of object, and the roots.

#include "vm/object.h"
#include "vm/machine.h"
#include "vm/program.h"

_Static_assert(sizeof(Value) == 16 && offsetof(String, bytes) == 28 && sizeof(List) == 32 &&
                   sizeof(Items) == 24 && sizeof(Map) == 40 && sizeof(Entries) == 24 &&
                   sizeof(Entry) == 24 && sizeof(Instance) == 24 && sizeof(Closure) == 24 &&
                   sizeof(Box) == 32 && sizeof(Weak) == 32 && sizeof(Iterator) == 40 &&
                   sizeof(IntRange) == 48 && sizeof(Place) == 48 && sizeof(Generator) == 56,
               "objects have the sizes of docs/vm.md on every machine");

uint64_t object_size(const Object *object)
{
    switch ((Tag)object->tag) {
    case TAG_STRING:
        return string_object_size(((const String *)object)->size, ((const String *)object)->length);
    case TAG_LIST: return sizeof(List);
    case TAG_MAP: return sizeof(Map);
    case TAG_RANGE: return sizeof(IntRange);
    case TAG_ITERATOR: return sizeof(Iterator);
    case TAG_CLOSURE: return closure_size(((const Closure *)object)->routine);
    case TAG_GENERATOR: return generator_size(((const Generator *)object)->routine);
    case TAG_INSTANCE: return ((const Instance *)object)->layout->instance_size;
    case TAG_BOX: return sizeof(Box);
    case TAG_PLACE: return sizeof(Place);
    case TAG_WEAK: return sizeof(Weak);
    case TAG_ITEMS: return items_size(((const Items *)object)->capacity);
    case TAG_ENTRIES: return entries_size(((const Entries *)object)->capacity);
    default: return 0;
    }
}

static void visit_payload(Tag tag, Payload *payload, Visitor visitor)
{
    if (tag >= TAG_STRING && value_heap_object((Value){*payload, tag}))
        visitor.visit(visitor.context, &payload->object);
}

void visit_values(Value *values, size_t count, Visitor visitor)
{
    for (size_t i = 0; i < count; i++)
        visit_payload(values[i].tag, &values[i].as, visitor);
}

// For a pointer of another type than `Object *`. Gives where the object is afterwards. Callers
// store that only if it differs, because another thread may be reading the pointer.
static void *visit_pointer(void *pointer, Visitor visitor)
{
    Object *object = pointer;
    if (object)
        visitor.visit(visitor.context, &object);
    return object;
}

static void visit_list(List *list, Visitor visitor)
{
    Items *items = visit_pointer(list->items, visitor);
    if (items != list->items)
        list->items = items;
    if (list->items)
        visit_values(list->items->values, list->length, visitor);
}

static void visit_map(Map *map, Visitor visitor)
{
    Entries *table = visit_pointer(map->table, visitor);
    if (table != map->table)
        map->table = table;
    for (uint32_t i = 0; map->table && i < map->used; i++) {
        Entry *entry = &map->table->entries[i];
        visit_payload(entry->key_tag, &entry->key, visitor);
        visit_payload(entry->value_tag, &entry->value, visitor);
    }
}

static void visit_closure(Closure *closure, Visitor visitor)
{
    for (uint32_t i = 0; i < closure->routine->capture_count; i++)
        visitor.visit(visitor.context, &closure->captures[i].object);
}

static bool holds_a_frame(const Generator *generator)
{
    return generator->state == GENERATOR_NEW || generator->state == GENERATOR_PAUSED;
}

static void visit_generator(Generator *generator, Visitor visitor)
{
    if (!holds_a_frame(generator))
        return;
    Closure *closure = visit_pointer(generator->closure, visitor);
    if (closure != generator->closure)
        generator->closure = closure;
    visit_values(generator->saved, generator->saved_count, visitor);
}

void object_read_children(Object *object, Visitor visitor)
{
    switch ((Tag)object->tag) {
    case TAG_LIST: visit_list((List *)object, visitor); break;
    case TAG_MAP: visit_map((Map *)object, visitor); break;
    case TAG_ITERATOR: visit_values(&((Iterator *)object)->source, 1, visitor); break;
    case TAG_CLOSURE: visit_closure((Closure *)object, visitor); break;
    case TAG_GENERATOR: visit_generator((Generator *)object, visitor); break;
    case TAG_BOX: visit_values(&((Box *)object)->value, 1, visitor); break;
    case TAG_INSTANCE: {
        Instance *instance = (Instance *)object;
        visit_values(instance->fields, instance->layout->field_count, visitor);
        break;
    }
    case TAG_PLACE:
        visit_values(&((Place *)object)->container, 1, visitor);
        visit_values(&((Place *)object)->key, 1, visitor);
        break;
    default: break;
    }
}

void object_visit_children(Object *object, Visitor visitor)
{
    if (object->tag == TAG_GENERATOR && holds_a_frame((Generator *)object)) {
        Generator *generator = (Generator *)object;
        routine_clear_dead_slots(generator->routine, generator->offset, generator->saved);
    }
    object_read_children(object, visitor);
}

static const char *const type_names[] = {
    [TAG_NIL] = "nil",
    [TAG_DONE] = "done",
    [TAG_BOOL] = "bool",
    [TAG_INT] = "int",
    [TAG_FLOAT] = "float",
    [TAG_FUNCTION] = "func",
    [TAG_BUILTIN] = "func",
    [TAG_GLOBAL_REF] = "ref",
    [TAG_POOL] = "pool",
    [TAG_STRING] = "string",
    [TAG_LIST] = "list",
    [TAG_MAP] = "map",
    [TAG_RANGE] = "range",
    [TAG_ITERATOR] = "iterator",
    [TAG_CLOSURE] = "func",
    [TAG_GENERATOR] = "generator",
    [TAG_INSTANCE] = "instance",
    [TAG_BOX] = "ref",
    [TAG_PLACE] = "ref",
    [TAG_WEAK] = "weak",
    [TAG_ITEMS] = "list storage",
    [TAG_ENTRIES] = "map storage",
    [TAG_UNUSED] = "unused",
};

const char *value_type_name(Value value)
{
    return value.tag == TAG_INSTANCE ? value.as.instance->layout->class->name
                                     : type_names[value.tag];
}

const char *object_kind_name(const Object *object)
{
    return object->tag == TAG_BOX       ? "box"
           : object->tag == TAG_CLOSURE ? "closure"
                                        : type_names[object->tag];
}

// ---- Roots ----

uint32_t vm_frame_count(const Vm *vm)
{
    return (uint32_t)(vm->frame - vm->frames) + 1;
}

uint32_t frame_depth(const Vm *vm, const Frame *frame)
{
    bool is_calling = frame != vm->frame && frame[1].kind != FRAME_FINALIZER;
    return (is_calling ? frame->routine->depths_below : frame->routine->depths)[frame->offset];
}

void frame_visit_links(Frame *frame, Visitor visitor)
{
    if (frame->routine->is_closure)
        visitor.visit(visitor.context, &frame->closure.object);
    if (frame->routine->is_generator || frame->kind == FRAME_INIT)
        visitor.visit(visitor.context, &frame->owner.object);
}

void vm_visit_frame(Vm *vm, uint32_t index, Visitor visitor)
{
    Frame *frame = &vm->frames[index];
    const Routine *routine = frame->routine;
    frame_visit_links(frame, visitor);
    routine_clear_dead_slots(routine, frame->offset, frame->slots);
    visit_values(frame->slots, routine->slot_count + frame_depth(vm, frame), visitor);
}

void vm_visit_roots(Vm *vm, Visitor visitor)
{
    visit_values(vm->stack, vm->program.bytecode->globals.count, visitor);
    visit_values(&vm->persistent, 1, visitor);
    for (uint32_t i = 0, count = vm_frame_count(vm); i < count; i++)
        vm_visit_frame(vm, i, visitor);
}

uint32_t vm_global_stored_by(const Vm *vm, const Instruction *instruction)
{
    if (instruction->opcode == BC_SET_REF && vm->top[-2].tag == TAG_GLOBAL_REF)
        return (uint32_t)vm->top[-2].as.integer;
    return instruction->opcode == BC_STORE_GLOBAL ? instruction->a : NO_INDEX;
}
