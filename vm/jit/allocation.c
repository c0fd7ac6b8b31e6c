// Small objects are taken from the heap's free lists, as heap_allocate() does. Where a list is
// empty or a collection is due, the code goes to a helper. An object from a free list is never
// watched, so filling it in needs no barrier.
#include "vm/data/collections.h"
#include "vm/jit/compiler.h"

static Location free_list(uint64_t size)
{
    return shifted(VM_AT(heap.free_cells[0]),
                   (int64_t)(size / OBJECT_ALIGNMENT * sizeof(FreeCell *)));
}

static void guard_free_list(Jit *jit, uint64_t size)
{
    expect(jit, free_list(size), IF_NOT_EQUAL, immediate(0), EXIT_SLOW, "a free cell is at hand");
}

// This is the last guard: the bytes count as used.
static void reserve(Jit *jit, uint64_t size)
{
    emit_move(&jit->code, in(SCRATCH), VM_AT(heap.used));
    emit_add(&jit->code, in(SCRATCH), (int32_t)size);
    expect(jit, in(SCRATCH), IF_NOT_ABOVE, VM_AT(heap.threshold), EXIT_SLOW,
           "no collection is due");
    emit_move(&jit->code, VM_AT(heap.used), in(SCRATCH));
}

// The header is written in two halves. The site in the second is 0 in a run that nobody observes.
static void take_cell(Jit *jit, Register object, Tag tag, uint64_t size)
{
    Assembler *a = &jit->code;
    emit_move(a, in(object), free_list(size));
    emit_move(a, free_list(size), MEMBER_AT(object, FreeCell, next));
    emit_move(a, memory_at(object, offsetof(Object, tag), 8), immediate(tag));
    emit_add(a, VM_AT(heap.serial), 1);
    emit_move(a, memory_at(object, offsetof(Object, serial), 8), VM_AT(heap.serial));
}

// The object comes to SCRATCH. False if the quick way is closed.
static bool allocate(Jit *jit, Tag tag, uint64_t size)
{
    if (jit->context.is_slow || size > LARGEST_CELL)
        return false;
    guard_free_list(jit, size);
    reserve(jit, size);
    take_cell(jit, SCRATCH, tag, size);
    return true;
}

static Translation give_object(Jit *jit, Tag tag)
{
    emit_move(&jit->code, in(define_result(jit, tag)), in(SCRATCH));
    return TRANSLATED;
}

void allocate_instance(Jit *jit, const Layout *layout, Cell cell)
{
    if (!layout->finalize && layout->creation_work == 0 &&
        allocate(jit, TAG_INSTANCE, layout->instance_size)) {
        emit_move(&jit->code, MEMBER_AT(SCRATCH, Instance, layout), address_of(layout));
        for (uint32_t i = 0; i < layout->field_count; i++)
            emit_move(&jit->code, tag_at(nth_value(MEMBER_AT(SCRATCH, Instance, fields[0]), i)),
                      immediate(TAG_NIL));
        emit_move(&jit->code, in(define_register(jit, cell, TAG_INSTANCE)), in(SCRATCH));
    } else {
        call_helper(jit, help_new_instance, cell, layout->index, 0);
        learn_tag(jit, cell, TAG_INSTANCE);
    }
    find_fact(&jit->context, cell)->shape = layout;
}

static bool operands_are(Jit *jit, Tag tag)
{
    for (Cell cell = jit->first; cell < jit->top; cell++)
        if (guard_tag(jit, cell) != tag)
            return false;
    return true;
}

// Only with the step 1, for which the length needs no division.
Translation allocate_range(Jit *jit)
{
    Assembler *a = &jit->code;
    uint32_t count = jit->instruction->b;
    if (count > 2 || !operands_are(jit, TAG_INT))
        return UNTRANSLATED;
    Location from = count == 2 ? load_operand(jit, jit->first) : immediate(0);
    Register to = load_register(jit, jit->top - 1);
    if (!allocate(jit, TAG_RANGE, sizeof(IntRange)))
        return UNTRANSLATED;
    emit_move(a, MEMBER_AT(SCRATCH, IntRange, from), from);
    emit_move(a, MEMBER_AT(SCRATCH, IntRange, to), in(to));
    emit_move(a, MEMBER_AT(SCRATCH, IntRange, step), immediate(1));
    emit_move(a, in(SECOND_SCRATCH), from);
    emit_compare(a, in(to), in(SECOND_SCRATCH));
    emit_move_if(a, IF_GREATER, SECOND_SCRATCH, to);
    emit_int_operator(a, OPERATOR_SUB, SECOND_SCRATCH, SECOND_SCRATCH, from);
    emit_move(a, MEMBER_AT(SCRATCH, IntRange, length), in(SECOND_SCRATCH));
    return give_object(jit, TAG_RANGE);
}

static Translation allocate_box(Jit *jit)
{
    Cell slot = jit->context.activation->base + (Cell)jit->instruction->a;
    if (allocate(jit, TAG_BOX, sizeof(Box))) {
        store_cell(jit, MEMBER_AT(SCRATCH, Box, value), jit->first);
        emit_move(&jit->code, in(define_register(jit, slot, TAG_BOX)), in(SCRATCH));
        return TRANSLATED;
    }
    call_helper(jit, help_new_box, jit->first, 0, 0);
    learn_tag(jit, jit->first, TAG_BOX);
    copy_cell(jit, slot, jit->first);
    return TRANSLATED;
}

static Translation allocate_closure(Jit *jit)
{
    const Routine *routine = &jit->vm->program.routines[jit->instruction->a];
    for (Cell cell = jit->first; cell < jit->top; cell++) {
        const Fact *fact = find_fact(&jit->context, cell);
        if (!fact || fact->tag != TAG_BOX)
            return UNTRANSLATED;
    }
    if (!allocate(jit, TAG_CLOSURE, closure_size(routine)))
        return UNTRANSLATED;
    emit_move(&jit->code, MEMBER_AT(SCRATCH, Closure, routine), address_of(routine));
    for (uint32_t i = 0; i < routine->capture_count; i++)
        emit_move(&jit->code,
                  shifted(MEMBER_AT(SCRATCH, Closure, captures[0]), (int64_t)sizeof(Payload) * i),
                  payload_of(jit, find_fact(&jit->context, jit->first + (Cell)i)));
    give_object(jit, TAG_CLOSURE);
    find_fact(&jit->context, result_cell(jit))->shape = routine;
    return TRANSLATED;
}

// As in new_list(), the storage comes first, and each element is charged as work.
static Translation allocate_list(Jit *jit, uint32_t count)
{
    Assembler *a = &jit->code;
    if (jit->context.is_slow)
        return UNTRANSLATED;
    if (count > 0) {
        guard_free_list(jit, items_size(count));
        expect(jit, VM_AT(work_left), IF_NOT_BELOW, immediate(count), EXIT_INTERPRETER,
               "the step limit allows the work");
    }
    guard_free_list(jit, sizeof(List));
    reserve(jit, list_room(count));
    if (count > 0) {
        emit_add(a, VM_AT(work_left), -(int32_t)count);
        take_cell(jit, SECOND_SCRATCH, TAG_ITEMS, items_size(count));
        emit_move(a, MEMBER_AT(SECOND_SCRATCH, Items, capacity), immediate(count));
    }
    for (uint32_t i = 0; i < count; i++)
        store_cell(jit, nth_value(MEMBER_AT(SECOND_SCRATCH, Items, values[0]), i),
                   jit->first + (Cell)i);
    take_cell(jit, SCRATCH, TAG_LIST, sizeof(List));
    emit_move(a, MEMBER_AT(SCRATCH, List, items), count > 0 ? in(SECOND_SCRATCH) : immediate(0));
    emit_move(a, MEMBER_AT(SCRATCH, List, length), immediate(count));
    emit_move(a, MEMBER_AT(SCRATCH, List, capacity), immediate(count));
    return give_object(jit, TAG_LIST);
}

Translation translate_allocation(Jit *jit)
{
    uint32_t count = (uint32_t)(jit->top - jit->first);
    if (work_beyond_a_step((uint64_t)WORK_PER_OPERAND * count) > 0)
        return UNTRANSLATED;
    switch (jit->instruction->opcode) {
    case BC_NEW_BOX: return allocate_box(jit);
    case BC_CLOSURE: return allocate_closure(jit);
    default: return allocate_list(jit, count);
    }
}
