// Turns a Store into objects of the heap. First every object is made empty, and then each is
// filled, so a reference may lead anywhere. All the room is reserved beforehand: no collection
// comes between, and nothing moves.
#include "vm/data/collections.h"
#include "vm/interpreter/interpreter.h"
#include "vm/store/store.h"

// ---- From names to the program's classes ----

// For each class of the store its index in the program, and for each field its offset; or NO_INDEX.
typedef struct {
    uint32_t *classes, *offsets;
} Binding;

static Binding bind_names(Arena *arena, const Store *store, const Classes *classes)
{
    Table by_name = {0};
    for (uint32_t i = 0; i < classes->count; i++) {
        if (!classes->items[i].is_interface)
            *table_at(arena, &by_name, text_of(classes->items[i].name)) = i;
    }
    Binding binding = {ARENA_ARRAY(arena, uint32_t, store->classes.count),
                       ARENA_ARRAY(arena, uint32_t, store->fields.count)};
    for (uint32_t i = 0; i < store->classes.count; i++)
        binding.classes[i] = table_get(&by_name, text_of(store->classes.items[i]));
    for (uint32_t i = 0; i < store->fields.count; i++) {
        StoredField field = store->fields.items[i];
        uint32_t owner = binding.classes[field.class_index];
        binding.offsets[i] =
            owner == NO_INDEX ? NO_INDEX : members_find(&classes->items[owner].fields, field.name);
    }
    return binding;
}

static bool refuse(Diagnostics *diagnostics, const char *name, const char *missing)
{
    Diagnostic *error =
        report_error(diagnostics, NOWHERE, "`%s` holds %s, which the program lacks", name, missing);
    add_hint(diagnostics, error, "declare it, or rename it in the store, so that nothing is lost");
    return false;
}

bool store_fits(Diagnostics *diagnostics, const char *name, const Store *store,
                const Classes *classes)
{
    Arena *arena = diagnostics->arena;
    Binding binding = bind_names(arena, store, classes);
    for (uint32_t i = 0; i < store->classes.count; i++)
        if (binding.classes[i] == NO_INDEX)
            return refuse(diagnostics, name,
                          arena_format(arena, "the class `%s`", store->classes.items[i]));
    for (uint32_t i = 0; i < store->fields.count; i++) {
        StoredField field = store->fields.items[i];
        if (binding.offsets[i] == NO_INDEX)
            return refuse(diagnostics, name,
                          arena_format(arena, "the field `%s.%s`",
                                       store->classes.items[field.class_index], field.name));
    }
    return true;
}

// ---- Making the objects ----

typedef struct {
    Vm *vm;
    const Store *store;
    Binding binding;
    Value *strings, *objects; // in the heap, by their numbers in the store
} Loader;

static const Layout *layout_of(const Loader *loader, const StoredObject *instance)
{
    return &loader->vm->program.layouts[loader->binding.classes[instance->class_index]];
}

static uint64_t object_room(const Loader *loader, const StoredObject *object)
{
    switch (object->tag) {
    case TAG_LIST: return list_room(object->count);
    case TAG_MAP: return map_room(object->count / 2);
    case TAG_RANGE: return sizeof(IntRange);
    case TAG_INSTANCE: return layout_of(loader, object)->instance_size;
    default: return 0;
    }
}

static Value part(const Loader *loader, const StoredObject *object, uint32_t index)
{
    Value value = loader->store->values.items[object->first + index];
    if (!is_object(value))
        return value;
    return (value.tag == TAG_STRING ? loader->strings : loader->objects)[value.as.integer];
}

static bool make_empty(const Loader *loader, const StoredObject *object, Value *result)
{
    Vm *vm = loader->vm;
    result->tag = object->tag;
    switch (object->tag) {
    case TAG_MAP: return new_map(vm, result);
    case TAG_LIST: result->as.list = new_list(vm, object->count); break;
    case TAG_INSTANCE:
        vm->heap.site = FIRST_STORED_SITE + layout_of(loader, object)->index;
        result->as.instance = new_instance(vm, layout_of(loader, object));
        vm->heap.site = vm->store_site;
        break;
    case TAG_RANGE:
        result->as.range =
            new_range(vm, part(loader, object, 0).as.integer, part(loader, object, 1).as.integer,
                      part(loader, object, 2).as.integer);
        break;
    default: return true;
    }
    return result->as.object != NULL;
}

static bool fill(const Loader *loader, const StoredObject *object, Value made)
{
    Vm *vm = loader->vm;
    for (uint32_t i = 0; made.tag == TAG_LIST && i < object->count; i++)
        list_append(vm, made.as.list, part(loader, object, i));
    for (uint32_t i = 0; made.tag == TAG_MAP && i < object->count; i += 2)
        if (!map_add(vm, made.as.map, part(loader, object, i), part(loader, object, i + 1)))
            return false;
    for (uint32_t i = 0; made.tag == TAG_INSTANCE && i < object->count; i += 2) {
        uint32_t offset = loader->binding.offsets[part(loader, object, i).as.integer];
        heap_store(&vm->heap, made.as.object, &made.as.instance->fields[offset],
                   part(loader, object, i + 1));
    }
    return true;
}

// Some strings are only the names of fields, and those are not made.
static bool *find_used_strings(Arena *arena, const Store *store)
{
    bool *is_used = ARENA_ARRAY(arena, bool, store->strings.count);
    for (uint32_t i = 0; i < store->values.count; i++)
        if (store->values.items[i].tag == TAG_STRING)
            is_used[store->values.items[i].as.integer] = true;
    return is_used;
}

static bool make_all(const Loader *loader, const bool *is_used)
{
    const Store *store = loader->store;
    uint64_t room = 0;
    for (uint32_t i = 0; i < store->strings.count; i++)
        room += is_used[i] ? string_room(store->strings.items[i]) : 0;
    for (uint32_t i = 0; i < store->objects.count; i++)
        room += object_room(loader, &store->objects.items[i]);

    bool is_fine = heap_reserve(&loader->vm->heap, room);
    for (uint32_t i = 0; is_fine && i < store->objects.count; i++)
        is_fine = make_empty(loader, &store->objects.items[i], &loader->objects[i]);
    for (uint32_t i = 0; is_fine && i < store->strings.count; i++)
        is_fine =
            !is_used[i] || new_string(loader->vm, store->strings.items[i], &loader->strings[i]);
    for (uint32_t i = 0; is_fine && i < store->objects.count; i++)
        is_fine = fill(loader, &store->objects.items[i], loader->objects[i]);
    return is_fine;
}

bool store_load(Vm *vm, Value *map)
{
    Arena arena = {0};
    const Store *store = vm->options.store;
    Loader loader = {vm, store, bind_names(&arena, store, &vm->program.bytecode->classes),
                     ARENA_ARRAY(&arena, Value, store->strings.count),
                     ARENA_ARRAY(&arena, Value, store->objects.count)};
    vm->store_site = vm->heap.site;
    bool is_loaded = make_all(&loader, find_used_strings(&arena, store));
    if (is_loaded)
        *map = loader.objects[0];
    arena_free(&arena);
    return is_loaded;
}
