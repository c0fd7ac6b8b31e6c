// Reading, storing to and referring to elements and fields, and what to say when that fails.
#include <inttypes.h>
#include <string.h>

#include "base/suggest.h"
#include "vm/data/collections.h"
#include "vm/data/places.h"

static bool check_index(Vm *vm, Value container, Value index, uint32_t length)
{
    if (index.tag == TAG_INT && (uint64_t)index.as.integer < length)
        return true;
    const char *type = value_type_name(container);
    if (index.tag != TAG_INT) {
        fail(vm, "a %s's index must be an int, but this is %s", type, named(vm, index));
        return index.tag == TAG_FLOAT && hint(vm, "`int(x)` cuts a float down to an int");
    }
    fail(vm, "index %" PRId64 " is out of range for a %s of length %" PRIu32, index.as.integer,
         type, length);
    if (container.tag == TAG_LIST && length == 0)
        return hint(vm, "`push(list, x)` makes a list longer, and `list(n, x)` makes one of n");
    if (index.as.integer < 0)
        return hint(vm, "indexes do not count from the end; the last one is `len(x) - 1`");
    return length > 0 && hint(vm, "its indexes go from 0 to %" PRIu32, length - 1);
}

static bool fail_container(Vm *vm, Value container)
{
    if (container.tag == TAG_STRING) {
        fail(vm, "a string cannot be changed, so its characters are no places");
        return hint(vm, "build a new string with `slice` and `+`");
    }
    fail(vm, "only a list, a string or a map can be indexed, but this is %s", named(vm, container));
    return is_ref(container) && hint(vm, "to index what a ref leads to, write `(*r)[i]`");
}

static bool get_entry(Vm *vm, Map *map, Value key, Value *result)
{
    if (!check_key(vm, key))
        return false;
    const Entry *entry = map_find(map, key);
    if (!entry) {
        fail(vm, "the map has no key %s", shown(vm, key));
        return hint(vm, "`has(map, key)` tells whether a key is there");
    }
    if (!charge_for_lookup(vm, map, key))
        return false;
    value_write(result, entry_value(entry));
    return true;
}

static bool set_entry(Vm *vm, Map *map, Value key, Value value)
{
    if (!check_key(vm, key))
        return false;
    Entry *entry = map_find(map, key);
    if (!entry)
        return map_add(vm, map, key, value);
    if (!charge_for_lookup(vm, map, key))
        return false;
    entry_store(vm, map, entry, value);
    return true;
}

bool get_index(Vm *vm, Value container, Value index, Value *result)
{
    switch (container.tag) {
    case TAG_LIST:
        if (!check_index(vm, container, index, container.as.list->length))
            return false;
        value_write(result, value_read(&container.as.list->items->values[index.as.integer]));
        return true;
    case TAG_STRING:
        return check_index(vm, container, index, container.as.string->length) &&
               string_character(vm, container.as.string, (uint32_t)index.as.integer, result);
    case TAG_MAP: return get_entry(vm, container.as.map, index, result);
    default: return fail_container(vm, container);
    }
}

bool set_index(Vm *vm, Value container, Value index, Value value)
{
    if (container.tag == TAG_MAP)
        return set_entry(vm, container.as.map, index, value);
    if (container.tag != TAG_LIST)
        return fail_container(vm, container);
    List *list = container.as.list;
    if (!check_index(vm, container, index, list->length))
        return false;
    heap_store(&vm->heap, &list->header, &list->items->values[index.as.integer], value);
    return true;
}

static bool new_place(Vm *vm, Value container, Value key, Value *result)
{
    Place *place = heap_allocate(&vm->heap, TAG_PLACE, sizeof(Place));
    if (!place)
        return false;
    place->container = container;
    place->key = key;
    heap_filled(&vm->heap, &place->header);
    value_write(result, object_value(TAG_PLACE, place));
    return true;
}

bool ref_index(Vm *vm, Value container, Value index, Value *result)
{
    if (container.tag == TAG_STRING)
        return fail_container(vm, container);
    Value unused;
    return heap_reserve(&vm->heap, sizeof(Place)) && get_index(vm, container, index, &unused) &&
           new_place(vm, container, index, result);
}

// The field's offset, or NO_INDEX after failing.
static uint32_t find_field(Vm *vm, Value object, uint32_t name)
{
    const Selector *selector =
        object.tag == TAG_INSTANCE ? layout_find(object.as.instance->layout, name) : NULL;
    if (selector && !selector->method)
        return selector->field;
    fail_field(vm, object, name);
    return NO_INDEX;
}

static void field_store(Vm *vm, Instance *instance, int64_t field, Value value)
{
    heap_store(&vm->heap, &instance->header, &instance->fields[field], value);
}

bool get_field(Vm *vm, Value object, uint32_t name, Value *result)
{
    uint32_t field = find_field(vm, object, name);
    if (field != NO_INDEX)
        value_write(result, value_read(&object.as.instance->fields[field]));
    return field != NO_INDEX;
}

bool set_field(Vm *vm, Value object, uint32_t name, Value value)
{
    uint32_t field = find_field(vm, object, name);
    if (field != NO_INDEX)
        field_store(vm, object.as.instance, field, value);
    return field != NO_INDEX;
}

bool ref_field(Vm *vm, Value object, uint32_t name, Value *result)
{
    uint32_t field = find_field(vm, object, name);
    return field != NO_INDEX && new_place(vm, object, int_value(field), result);
}

static bool fail_ref(Vm *vm, Value value)
{
    fail(vm, "`*` needs a ref, but got %s", named(vm, value));
    return hint(vm, value.tag == TAG_WEAK ? "`w.get()` reads a weak reference"
                                          : "a ref is made with `&`, as in `&x`");
}

bool get_ref(Vm *vm, Value ref, Value *result)
{
    if (ref.tag == TAG_BOX)
        value_write(result, value_read(&ref.as.box->value));
    else if (ref.tag == TAG_GLOBAL_REF)
        value_write(result, value_read(&vm->stack[ref.as.integer]));
    else if (ref.tag != TAG_PLACE)
        return fail_ref(vm, ref);
    else if (ref.as.place->container.tag == TAG_INSTANCE)
        *result = ref.as.place->container.as.instance->fields[ref.as.place->key.as.integer];
    else
        return get_index(vm, ref.as.place->container, ref.as.place->key, result);
    return true;
}

bool set_ref(Vm *vm, Value ref, Value value)
{
    if (ref.tag == TAG_BOX)
        box_store(vm, ref.as.box, value);
    else if (ref.tag == TAG_GLOBAL_REF)
        value_write(&vm->stack[ref.as.integer], value);
    else if (ref.tag != TAG_PLACE)
        return fail_ref(vm, ref);
    else if (ref.as.place->container.tag == TAG_INSTANCE)
        field_store(vm, ref.as.place->container.as.instance, ref.as.place->key.as.integer, value);
    else
        return set_index(vm, ref.as.place->container, ref.as.place->key, value);
    return true;
}

bool check_ref(Vm *vm, Value ref)
{
    Value unused;
    return get_ref(vm, ref, &unused);
}

// ---- Members that do not exist ----

// What other languages write as a method, and how Ite says it.
static const struct {
    Tag tag; // TAG_NIL for any
    const char *names, *advice;
} habits[] = {
    {TAG_LIST, " append add push push_back ", "push(list, x)"},
    {TAG_LIST, " pop pop_back ", "pop(list)"},
    {TAG_LIST, " extend concat addAll ", "list + other"},
    {TAG_LIST, " get at ", "list[i]"},
    {TAG_LIST, " set ", "list[i] := x"},
    {TAG_MAP, " get at ", "map[key]"},
    {TAG_MAP, " put set insert add ", "map[key] := x"},
    {TAG_MAP, " has contains containsKey has_key ", "has(map, key)"},
    {TAG_MAP, " remove delete erase pop ", "remove(map, key)"},
    {TAG_MAP, " keys keySet items values ", "for key in keys(map) { ... }"},
    {TAG_STRING, " charAt at ", "text[i]"},
    {TAG_STRING, " split ", "split(text)"},
    {TAG_NIL, " length len size count ", "len(x)"},
    {TAG_NIL, " isEmpty empty ", "len(x) == 0"},
    {TAG_NIL, " slice substring substr subList copy ", "slice(x, from, to)"},
    {TAG_NIL, " equals ", "a == b"},
    {TAG_NIL, " toString str to_string ", "str(x)"},
    {TAG_NIL, " next ", "iter(x).next()"},
};

static bool hint_for_habit(Vm *vm, Value object, const char *name)
{
    const char *word = arena_format(&vm->arena, " %s ", name);
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if ((habits[i].tag == TAG_NIL || habits[i].tag == object.tag) &&
            strstr(habits[i].names, word))
            return hint(vm, "write `%s`", habits[i].advice);
    return object.tag == TAG_MAP && hint(vm, "a map's entry is written `map[\"%s\"]`", name);
}

static bool hint_for_other_value(Vm *vm, Value object, const char *name)
{
    switch (object.tag) {
    case TAG_NIL: return hint(vm, "give it an object first, or test it with `!= nil`");
    case TAG_GENERATOR:
    case TAG_ITERATOR:
        return hint(vm, "its only method is `next()`, which gives `done` at the end");
    case TAG_WEAK: return hint(vm, "its only method is `get()`, which gives the object or nil");
    case TAG_STRING:
    case TAG_LIST:
    case TAG_MAP:
    case TAG_RANGE: return hint_for_habit(vm, object, name);
    default:
        return is_ref(object) && hint(vm, "to reach what a ref leads to, write `(*r).%s`", name);
    }
}

static void offer_members(Suggestion *suggestion, const Members *members)
{
    for (uint32_t i = 0; i < members->count; i++)
        suggestion_offer(suggestion, members->items[i].name);
}

static bool fail_member(Vm *vm, Value object, const char *name, bool is_call)
{
    const char *what = is_call ? "method" : "field";
    if (object.tag != TAG_INSTANCE) {
        fail(vm, "%s has no %s `%s`", named(vm, object), what, name);
        return hint_for_other_value(vm, object, name);
    }
    const Class *class = object.as.instance->layout->class;
    Suggestion suggestion = {.typed = name};
    offer_members(&suggestion, is_call ? &class->methods : &class->fields);
    offer_members(&suggestion, is_call ? &class->fields : &class->methods);
    fail(vm, "class %s has no %s `%s`", class->name, what, name);
    const char *qualified = bytecode_find_static(&vm->arena, vm->program.bytecode, class, name);
    if (qualified)
        return hint(vm, "a static member is reached through its class: write `%s`", qualified);
    if (suggestion.best)
        return hint(vm, "did you mean `%s`?", suggestion.best);
    return !is_call && hint(vm, "a field is declared in its class, with `var %s;`", name);
}

bool fail_field(Vm *vm, Value object, uint32_t name)
{
    const char *text = member_name(vm, name);
    if (object.tag != TAG_INSTANCE || !layout_find(object.as.instance->layout, name))
        return fail_member(vm, object, text, false);
    fail(vm, "`%s` is a method of class %s, not a field", text,
         object.as.instance->layout->class->name);
    return hint(vm, "call it with `.%s(...)`; to pass it on, wrap the call in a `func`", text);
}

bool fail_method(Vm *vm, Value object, uint32_t name)
{
    return fail_member(vm, object, member_name(vm, name), true);
}
