// A shortcut is right only while its invariant holds. Each invariant has one owner, which alone
// makes the values concerned; docs/vm.md lists them. The heap checker asks here whether they hold.
#include "vm/heap/collectors/invariants.h"

#include "vm/data/collections.h"

static const char *values_broken_invariant(const Value *values, size_t count)
{
    for (const Value *value = values; value < values + count; value++) {
        if (value->tag == TAG_BOOL && (uint64_t)value->as.integer > 1)
            return "a bool is neither 0 nor 1";
        if (is_object(*value) && value->as.object->tag != value->tag)
            return "a value's tag is not that of its object";
    }
    return NULL;
}

static const char *list_broken_invariant(const List *list)
{
    if (list->length > list->capacity ||
        list->capacity != (list->items ? list->items->capacity : 0))
        return "a list does not fit its storage";
    return list->items ? values_broken_invariant(list->items->values, list->length) : NULL;
}

const char *object_broken_invariant(const Program *program, Object *object)
{
    switch ((Tag)object->tag) {
    case TAG_STRING: return string_broken_invariant(program, (String *)object);
    case TAG_MAP: return map_broken_invariant((Map *)object);
    case TAG_LIST: return list_broken_invariant((List *)object);
    case TAG_BOX: return values_broken_invariant(&((Box *)object)->value, 1);
    case TAG_INSTANCE:
        return values_broken_invariant(((Instance *)object)->fields, object_width(object));
    default: return NULL;
    }
}

const char *constants_broken_invariant(const Program *program)
{
    const char *broken = NULL;
    for (uint32_t i = 0; !broken && i < program->bytecode->constants.count; i++)
        if (program->constants[i].tag == TAG_STRING)
            broken = string_broken_invariant(program, program->constants[i].as.string);
    for (uint32_t i = 0; !broken && i < program->bytecode->classes.count; i++)
        broken = string_broken_invariant(program, program->layouts[i].name);
    for (int tag = 0; !broken && tag < TAG_ITEMS; tag++)
        if (program->type_names[tag])
            broken = string_broken_invariant(program, program->type_names[tag]);
    return broken;
}
