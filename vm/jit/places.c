// Reading and writing boxes, elements and fields. A read guards the tag where it lies, and then
// loads only the payload.
#include "vm/data/strings.h"
#include "vm/heap/collector.h"
#include "vm/jit/compiler.h"

static Translation read_place(Jit *jit, Location place, Value actual)
{
    load_result(jit, place, guard_place(jit, place, actual));
    return TRANSLATED;
}

bool guard_unwatched(Jit *jit, Register object)
{
    if (!jit->vm->heap.collector->barrier)
        return true;
    if (!jit->context.is_slow)
        expect(jit, MEMBER_AT(object, Object, is_watched), IF_EQUAL, immediate(0), EXIT_SLOW,
               "the collector does not watch the object");
    return !jit->context.is_slow;
}

// These two store to a watched object. The guards have found the place, so only the barrier is
// left.
static bool help_store_element(Vm *vm, Value *operands, uint32_t a, uint32_t b)
{
    (void)a, (void)b;
    List *list = operands->as.list;
    heap_store(&vm->heap, &list->header, &list->items->values[operands[1].as.integer],
               value_read(&operands[2]));
    return true;
}

static bool help_store_field(Vm *vm, Value *operands, uint32_t field, uint32_t b)
{
    (void)b;
    Instance *instance = operands->as.instance;
    heap_store(&vm->heap, &instance->header, &instance->fields[field], value_read(&operands[1]));
    return true;
}

// ---- Boxes ----

// Brings the instruction's box to the spare cell. NULL where it has none.
static const Box *find_box(Jit *jit)
{
    const Instruction *instruction = jit->instruction;
    const Activation *activation = jit->context.activation;
    ArgumentKind kind = opcode_info(instruction->opcode)->a;
    if (kind == ARG_CAPTURE) {
        Location box = in(define_register(jit, jit->top, TAG_BOX));
        emit_move(&jit->code, box, FRAME_AT(activation->depth, closure));
        emit_move(&jit->code, box,
                  shifted(MEMBER_AT(box.reg, Closure, captures[0]),
                          (int64_t)sizeof(Payload) * instruction->a));
        return jit->vm->frame->closure.closure->captures[instruction->a].box;
    }
    Cell cell = kind == ARG_SLOT ? activation->base + (Cell)instruction->a : jit->first;
    if (guard_tag(jit, cell) != TAG_BOX)
        return NULL;
    copy_cell(jit, jit->top, cell);
    return actual_value(jit, cell).as.box;
}

Translation translate_box(Jit *jit)
{
    Opcode opcode = jit->instruction->opcode;
    const Box *box = find_box(jit);
    if (!box || opcode == BC_REF_BOX || opcode == BC_REF_CAPTURE)
        return box ? TRANSLATED : UNTRANSLATED;
    Register reg = load_register(jit, jit->top);
    if (opcode_info(opcode)->pushes > 0)
        return read_place(jit, MEMBER_AT(reg, Box, value), box->value);
    if (guard_unwatched(jit, reg))
        store_cell(jit, MEMBER_AT(reg, Box, value), jit->top - 1);
    else
        call_helper(jit, help_store_box, jit->top - 1, 0, 0);
    return TRANSLATED;
}

// ---- Elements ----

// An address can scale its index by 8 at most, and a value has 16 bytes.
Location list_element(Jit *jit, Register list, Location index)
{
    emit_move(&jit->code, in(SCRATCH), MEMBER_AT(list, List, items));
    Location element = MEMBER_AT(SCRATCH, Items, values[0]);
    if (index.kind == IMMEDIATE)
        return nth_value(element, index.value);
    emit_int_operator(&jit->code, OPERATOR_MUL, SECOND_SCRATCH, index.reg, immediate(2));
    return indexed(element, SECOND_SCRATCH, sizeof(Value) / 2);
}

void guard_ascii(Jit *jit, Register string)
{
    emit_move(&jit->code, in(SCRATCH), MEMBER_AT(string, String, size));
    expect(jit, MEMBER_AT(string, String, length), IF_EQUAL, in(SCRATCH), EXIT_SLOW,
           "the string is ASCII");
}

void give_character(Jit *jit, Register code)
{
    emit_move(&jit->code, in(define_result(jit, TAG_STRING)),
              indexed(VM_AT(program.characters[0]), code, sizeof(String *)));
}

void load_character(Jit *jit, Register string, Location index)
{
    Location bytes = MEMBER_AT(string, String, bytes[0]);
    emit_move(&jit->code, in(SCRATCH),
              index.kind == IMMEDIATE ? shifted(bytes, index.value) : indexed(bytes, index.reg, 1));
    give_character(jit, SCRATCH);
}

// An index that is out of range now is about to end the program.
static bool is_valid_index(Jit *jit, uint32_t length)
{
    return guard_tag(jit, jit->first + 1) == TAG_INT &&
           (uint64_t)actual_value(jit, jit->first + 1).as.integer < length;
}

// Compared without their signs, negative indexes are too large.
static Location guard_index(Jit *jit, Location length)
{
    Location index = load_operand(jit, jit->first + 1);
    if (index.kind == IMMEDIATE && index.value > INT16_MAX)
        index = in(load_register(jit, jit->first + 1));
    if (index.kind == IMMEDIATE)
        expect(jit, length, IF_ABOVE, index, EXIT_INTERPRETER, "the index is in range");
    else
        expect(jit, index, IF_BELOW, length, EXIT_INTERPRETER, "the index is in range");
    return index;
}

Translation translate_get_index(Jit *jit)
{
    uint8_t tag = guard_tag(jit, jit->first);
    Value container = actual_value(jit, jit->first);
    if (tag == TAG_MAP)
        return translate_get_entry(jit);
    if (tag == TAG_LIST && is_valid_index(jit, container.as.list->length)) {
        Register list = load_register(jit, jit->first);
        Location index = guard_index(jit, MEMBER_AT(list, List, length));
        return read_place(
            jit, list_element(jit, list, index),
            container.as.list->items->values[actual_value(jit, jit->first + 1).as.integer]);
    }
    if (tag != TAG_STRING || !is_valid_index(jit, container.as.string->length))
        return UNTRANSLATED;
    Register string = load_register(jit, jit->first);
    Location index = guard_index(jit, MEMBER_AT(string, String, length));
    if (jit->context.is_slow) {
        call_helper(jit, help_character, jit->first, 0, 0);
        learn_tag(jit, jit->first, TAG_STRING);
    } else {
        guard_ascii(jit, string);
        load_character(jit, string, index);
    }
    return TRANSLATED;
}

Translation translate_set_index(Jit *jit)
{
    uint8_t tag = guard_tag(jit, jit->first);
    if (tag == TAG_MAP)
        return translate_set_entry(jit);
    if (tag != TAG_LIST || !is_valid_index(jit, actual_value(jit, jit->first).as.list->length))
        return UNTRANSLATED;
    Register list = load_register(jit, jit->first);
    bool is_unwatched = guard_unwatched(jit, list);
    Location index = guard_index(jit, MEMBER_AT(list, List, length));
    if (is_unwatched)
        store_cell(jit, list_element(jit, list, index), jit->first + 2);
    else
        call_helper(jit, help_store_element, jit->first, 0, 0);
    return TRANSLATED;
}

// ---- Fields ----

Translation translate_field(Jit *jit)
{
    const Layout *layout =
        guard_tag(jit, jit->first) == TAG_INSTANCE ? guard_shape(jit, jit->first) : NULL;
    const Selector *selector = layout ? layout_find(layout, jit->instruction->a) : NULL;
    if (!selector || selector->method)
        return UNTRANSLATED;
    Register object = load_register(jit, jit->first);
    Location field = nth_value(MEMBER_AT(object, Instance, fields[0]), selector->field);
    if (jit->instruction->opcode == BC_GET_FIELD)
        return read_place(jit, field,
                          actual_value(jit, jit->first).as.instance->fields[selector->field]);
    if (guard_unwatched(jit, object))
        store_cell(jit, field, jit->first + 1);
    else
        call_helper(jit, help_store_field, jit->first, selector->field, 0);
    return TRANSLATED;
}
