// The built-ins that are a few machine instructions. All others go to their code in C.
#include "vm/data/printer.h"
#include "vm/data/strings.h"
#include "vm/jit/compiler.h"

static Translation length(Jit *jit, uint8_t tag)
{
    if (tag != TAG_LIST && tag != TAG_STRING && tag != TAG_MAP)
        return UNTRANSLATED;
    Register object = load_register(jit, jit->first);
    emit_move(&jit->code, in(define_result(jit, TAG_INT)),
              tag == TAG_LIST     ? MEMBER_AT(object, List, length)
              : tag == TAG_STRING ? MEMBER_AT(object, String, length)
                                  : MEMBER_AT(object, Map, count));
    return TRANSLATED;
}

static Translation push(Jit *jit)
{
    Register list = load_register(jit, jit->first);
    if (jit->context.is_slow || !guard_unwatched(jit, list))
        return UNTRANSLATED;
    Location length = MEMBER_AT(list, List, length);
    emit_move(&jit->code, in(SECOND_SCRATCH), length);
    expect(jit, MEMBER_AT(list, List, capacity), IF_ABOVE, in(SECOND_SCRATCH), EXIT_SLOW,
           "the list has room");
    emit_int_operator(&jit->code, OPERATOR_ADD, SCRATCH, SECOND_SCRATCH, immediate(1));
    emit_move(&jit->code, length, in(SCRATCH));
    store_cell(jit, list_element(jit, list, in(SECOND_SCRATCH)), jit->first + 1);
    define_constant(jit, jit->first, NIL_VALUE);
    return TRANSLATED;
}

static Translation pop(Jit *jit)
{
    const List *actual = actual_value(jit, jit->first).as.list;
    Register list = load_register(jit, jit->first);
    if (actual->length == 0 || !guard_unwatched(jit, list))
        return UNTRANSLATED;
    Location length = MEMBER_AT(list, List, length);
    emit_move(&jit->code, in(SECOND_SCRATCH), length);
    expect(jit, in(SECOND_SCRATCH), IF_NOT_EQUAL, immediate(0), EXIT_INTERPRETER,
           "the list is not empty");
    Location last = nth_value(list_element(jit, list, in(SECOND_SCRATCH)), -1);
    uint8_t tag = guard_place(jit, last, actual->items->values[actual->length - 1]);
    emit_add(&jit->code, length, -1);
    load_result(jit, last, tag);
    return TRANSLATED;
}

static Translation code_point(Jit *jit)
{
    if (jit->context.is_slow)
        return UNTRANSLATED;
    Register string = load_register(jit, jit->first);
    expect(jit, MEMBER_AT(string, String, size), IF_EQUAL, immediate(1), EXIT_SLOW,
           "the string is one byte");
    emit_move(&jit->code, in(define_result(jit, TAG_INT)), MEMBER_AT(string, String, bytes[0]));
    return TRANSLATED;
}

static Translation character(Jit *jit)
{
    if (jit->context.is_slow)
        return UNTRANSLATED;
    Register code = load_register(jit, jit->first);
    expect(jit, in(code), IF_BELOW, immediate(ASCII_COUNT), EXIT_SLOW, "the character is ASCII");
    give_character(jit, code);
    return TRANSLATED;
}

// The guards have told all that there is to know.
static Translation type_name(Jit *jit, uint8_t tag)
{
    const Layout *layout = tag == TAG_INSTANCE ? guard_shape(jit, jit->first) : NULL;
    if (tag == UNKNOWN_TAG || (tag == TAG_INSTANCE && !layout))
        return UNTRANSLATED;
    define_constant(jit, jit->first,
                    string_value(layout ? layout->name : jit->vm->program.type_names[tag]));
    return TRANSLATED;
}

// The collector that has pools never runs with a tier, so a pool is just the depth of its call.
static Translation current_pool(Jit *jit)
{
    Register pool = define_result(jit, TAG_POOL);
    emit_address(&jit->code, pool, FRAME_AT(jit->context.activation->depth, routine));
    emit_int_operator(&jit->code, OPERATOR_SUB, pool, pool, VM_AT(frames));
    emit_int_operator(&jit->code, OPERATOR_DIV, pool, pool, immediate(sizeof(Frame)));
    return TRANSLATED;
}

static Translation assertion(Jit *jit)
{
    expect(jit, in(load_register(jit, jit->first)), IF_NOT_EQUAL, immediate(0), EXIT_INTERPRETER,
           "the assertion holds");
    define_constant(jit, jit->first, NIL_VALUE);
    return TRANSLATED;
}

// ---- Numbers ----

static Translation apply(Jit *jit, FloatFunction function)
{
    Register from = load_register(jit, jit->first);
    Register to = define_result(jit, TAG_FLOAT);
    if (function == FLOAT_ROOT && from < FIRST_FLOAT_REGISTER) {
        emit_float_function(&jit->code, FLOAT_FROM_INT, to, from);
        from = to;
    }
    emit_float_function(&jit->code, function, to, from);
    return TRANSLATED;
}

static Translation truncate_float(Jit *jit)
{
    emit_float_function(&jit->code, INT_FROM_FLOAT, SCRATCH, load_register(jit, jit->first));
    expect(jit, in(SCRATCH), IF_NOT_EQUAL, immediate(INT64_MIN), EXIT_INTERPRETER,
           "the float is in range");
    emit_move(&jit->code, in(define_result(jit, TAG_INT)), in(SCRATCH));
    return TRANSLATED;
}

// The result is SCRATCH, or `other` if the condition holds.
static Translation choose(Jit *jit, JumpCondition condition, Register other, uint8_t tag)
{
    emit_move_if(&jit->code, condition, SCRATCH, other);
    emit_move(&jit->code, in(define_result(jit, tag)), in(SCRATCH));
    return TRANSLATED;
}

static Translation int_magnitude(Jit *jit)
{
    Register number = load_register(jit, jit->first);
    emit_int_operator(&jit->code, OPERATOR_MUL, SCRATCH, number, immediate(-1));
    emit_compare(&jit->code, in(number), immediate(0));
    return choose(jit, IF_GREATER, number, TAG_INT);
}

static Translation extreme(Jit *jit, uint8_t tag, bool is_least)
{
    if (guard_tag(jit, jit->first + 1) != tag)
        return UNTRANSLATED;
    Register first = load_register(jit, jit->first), second = load_register(jit, jit->first + 1);
    emit_move(&jit->code, in(SCRATCH), in(first));
    if (tag == TAG_INT) {
        emit_compare(&jit->code, in(second), in(first));
        return choose(jit, is_least ? IF_LESS : IF_GREATER, second, tag);
    }
    emit_move(&jit->code, in(SECOND_SCRATCH), in(second));
    Operator op = is_least ? OPERATOR_LT : OPERATOR_GT;
    return choose(jit, emit_compare_floats(&jit->code, op, in(second), in(first)), SECOND_SCRATCH,
                  tag);
}

static bool help_int_text(Vm *vm, Value *operands, uint32_t a, uint32_t b)
{
    (void)a, (void)b;
    char digits[INT_DIGITS];
    return new_string(vm, int_text(operands->as.integer, digits), operands);
}

static Translation text_of_int(Jit *jit)
{
    call_helper(jit, help_int_text, jit->first, 0, 0);
    learn_tag(jit, jit->first, TAG_STRING);
    return TRANSLATED;
}

static Translation of_number(Jit *jit, Builtin builtin, uint8_t tag)
{
    switch (builtin) {
    case BUILTIN_INT: return tag == TAG_INT ? TRANSLATED : truncate_float(jit);
    case BUILTIN_FLOAT: return tag == TAG_FLOAT ? TRANSLATED : apply(jit, FLOAT_FROM_INT);
    case BUILTIN_SQRT: return apply(jit, FLOAT_ROOT);
    case BUILTIN_ABS: return tag == TAG_INT ? int_magnitude(jit) : apply(jit, FLOAT_MAGNITUDE);
    case BUILTIN_MIN:
    case BUILTIN_MAX: return extreme(jit, tag, builtin == BUILTIN_MIN);
    case BUILTIN_CHR: return tag == TAG_INT ? character(jit) : UNTRANSLATED;
    case BUILTIN_STR: return tag == TAG_INT ? text_of_int(jit) : UNTRANSLATED;
    case BUILTIN_RANGE: return allocate_range(jit);
    default: return UNTRANSLATED;
    }
}

Translation translate_builtin(Jit *jit)
{
    Builtin builtin = (Builtin)jit->instruction->a;
    if (needs_interpreter(jit->instruction))
        return UNTRANSLATED;
    if (jit->instruction->b == 0)
        return builtin == BUILTIN_POOL ? current_pool(jit) : UNTRANSLATED;
    uint8_t tag = guard_tag(jit, jit->first);
    if (builtin == BUILTIN_TYPE)
        return type_name(jit, tag);
    if (tag == TAG_INT || tag == TAG_FLOAT)
        return of_number(jit, builtin, tag);
    switch (builtin) {
    case BUILTIN_LEN: return length(jit, tag);
    case BUILTIN_PUSH: return tag == TAG_LIST ? push(jit) : UNTRANSLATED;
    case BUILTIN_POP: return tag == TAG_LIST ? pop(jit) : UNTRANSLATED;
    case BUILTIN_HAS: return tag == TAG_MAP ? translate_has(jit) : UNTRANSLATED;
    case BUILTIN_ASSERT: return tag == TAG_BOOL ? assertion(jit) : UNTRANSLATED;
    case BUILTIN_ORD: return tag == TAG_STRING ? code_point(jit) : UNTRANSLATED;
    default: return UNTRANSLATED;
    }
}
