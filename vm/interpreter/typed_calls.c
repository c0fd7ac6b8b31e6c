// A typed call `Shape(o).area()` looks at no name. The class of `o` keeps a table for each of its
// types, and the compiler has chosen the slot. Finding the table is also the test of the type.
//
// A table is filled in when it is first needed: all the tables of all classes could be far larger
// than the program.
#include "vm/interpreter/interpreter.h"

enum { MAX_TYPE_TABLE_ENTRIES = 10000000 };

static const Routine **new_table(Vm *vm, const Class *actual, const Class *type)
{
    Arena scratch = {0};
    Table functions = {0};
    for (uint32_t i = 0; i < actual->methods.count; i++) {
        const Member *method = &actual->methods.items[i];
        *table_at(&scratch, &functions, text_of(method->name)) = method->function;
    }
    const Members *slots = class_slots(type);
    const Routine **methods = ARENA_ARRAY(&vm->arena, const Routine *, slots->count);
    for (uint32_t i = 0; i < slots->count; i++)
        methods[i] = &vm->program.routines[table_get(&functions, text_of(slots->items[i].name))];
    arena_free(&scratch);
    return methods;
}

const Routine *find_typed_method(Vm *vm, const Layout *actual, MethodSlot wanted)
{
    TypeTable *table = layout_type_table(actual, wanted.type);
    if (LIKELY(table->methods))
        return table->methods[wanted.slot];
    if (table->type == NO_INDEX || vm->program.type_table_entries > MAX_TYPE_TABLE_ENTRIES)
        return NULL;
    vm->program.type_table_entries += actual->class->methods.count;
    const Class *type = vm->program.layouts[wanted.type].class;
    if (class_first_other_slot(actual->class, type) == NO_INDEX) {
        TypeTable *own = layout_type_table(actual, actual->index);
        if (!own->methods)
            own->methods = new_table(vm, actual->class, actual->class);
        table->methods = own->methods;
    } else {
        table->methods = new_table(vm, actual->class, type);
    }
    return table->methods[wanted.slot];
}

static bool fail_type(Vm *vm, Value object, uint32_t index)
{
    const Class *type = vm->program.layouts[index].class;
    const Class *actual = object.tag == TAG_INSTANCE ? object.as.instance->layout->class : NULL;
    if (actual && class_has_type(actual, index))
        return fail(vm, "the tables for typed calls have grown past the limit of %d entries",
                    MAX_TYPE_TABLE_ENTRIES);
    fail(vm, "`%s(...)` needs an instance of %s `%s`, but got %s", type->name, class_noun(type),
         type->name, named(vm, object));
    if (actual)
        return hint(vm, "class `%s` does not have `%s` among its ancestors", actual->name,
                    type->name);
    return !type->is_interface && object.tag != TAG_NIL &&
           hint(vm, "to make an instance, write `new %s(...)`", type->name);
}

bool call_typed(Vm *vm, MethodSlot wanted, uint32_t count)
{
    Value *receiver = vm->top - count - 1;
    const Routine *method = receiver->tag == TAG_INSTANCE
                                ? find_typed_method(vm, receiver->as.instance->layout, wanted)
                                : NULL;
    return method ? call_routine_on(vm, method, receiver, count, FRAME_CALL)
                  : fail_type(vm, *receiver, wanted.type);
}
