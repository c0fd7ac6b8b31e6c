#include "vm/data/members.h"

#include <string.h>

#include "base/suggest.h"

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
