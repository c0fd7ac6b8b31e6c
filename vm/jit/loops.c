// `for ... in`. A loop's source and its index are two slots, so they get registers like any others.
#include "vm/interpreter/interpreter.h"
#include "vm/jit/compiler.h"

enum { MOST_POSTPONEMENTS = 2 };

static Cell source_cell(const Jit *jit)
{
    return jit->context.activation->base + (Cell)jit->instruction->a;
}

Translation translate_iterate(Jit *jit)
{
    Value source = {.tag = guard_tag(jit, jit->first)};
    const Layout *layout = source.tag == TAG_INSTANCE ? guard_shape(jit, jit->first) : NULL;
    bool has_next = layout && !layout->iter && layout_find(layout, jit->vm->program.next_name);
    if (!is_sequence(source) && source.tag != TAG_GENERATOR && source.tag != TAG_ITERATOR &&
        !has_next)
        return UNTRANSLATED;
    copy_cell(jit, source_cell(jit), jit->first);
    define_constant(jit, source_cell(jit) + 1, int_value(0));
    return TRANSLATED;
}

static void count_item(Jit *jit, Register index)
{
    emit_int_operator(&jit->code, OPERATOR_ADD, index, index, immediate(1));
    Fact *fact = find_fact(&jit->context, source_cell(jit) + 1);
    fact->is_stored = fact->is_constant = false;
}

// The helper finds the source and the index in memory.
static void call_on_source(Jit *jit, Helper helper)
{
    Cell source = source_cell(jit);
    for (Cell cell = source; cell <= source + 1; cell++) {
        Fact *fact = find_fact(&jit->context, cell);
        if (fact)
            write_back(jit, fact);
    }
    call_helper(jit, helper, jit->first, (uint32_t)(jit->first - source), 0);
}

static Translation give_item(Jit *jit, Value source, Register sequence, Register index)
{
    if (source.tag == TAG_LIST) {
        Location element = list_element(jit, sequence, in(index));
        int64_t position = actual_value(jit, source_cell(jit) + 1).as.integer;
        uint8_t tag = guard_place(jit, element, source.as.list->items->values[position]);
        count_item(jit, index);
        load_result(jit, element, tag);
    } else if (source.tag == TAG_STRING && jit->context.is_slow) {
        call_on_source(jit, help_character);
        learn_tag(jit, jit->first, TAG_STRING);
        count_item(jit, load_register(jit, source_cell(jit) + 1));
    } else if (source.tag == TAG_STRING) {
        emit_move(&jit->code, in(SECOND_SCRATCH), in(index));
        count_item(jit, index);
        load_character(jit, sequence, in(SECOND_SCRATCH));
    } else {
        emit_int_operator(&jit->code, OPERATOR_MUL, SCRATCH, index,
                          MEMBER_AT(sequence, IntRange, step));
        count_item(jit, index);
        emit_int_operator(&jit->code, OPERATOR_ADD, SCRATCH, SCRATCH,
                          MEMBER_AT(sequence, IntRange, from));
        emit_move(&jit->code, in(define_result(jit, TAG_INT)), in(SCRATCH));
    }
    return TRANSLATED;
}

// The helper gives an item or `done`, whichever the interpreter is about to give.
static Translation next_of_iterator(Jit *jit, bool has_item)
{
    call_on_source(jit, help_next);
    emit_compare(&jit->code, tag_at(memory_of(jit, jit->first)), immediate(TAG_DONE));
    fork_code(jit, IF_NOT_EQUAL, has_item, jit->context.offset + 1, jit->instruction->b);
    return TRANSFERRED;
}

static Translation next_of_sequence(Jit *jit, Value source)
{
    Cell counter = source_cell(jit) + 1;
    if (guard_tag(jit, counter) != TAG_INT)
        return UNTRANSLATED;
    bool has_item = (uint64_t)actual_value(jit, counter).as.integer < sequence_length(source);
    // The straight way should be the loop's body, so the code ends here to wait for another round.
    if (!has_item && jit->context.misses < MOST_POSTPONEMENTS) {
        exit_if(jit, ALWAYS, EXIT_GUARD);
        return ENDED;
    }
    Register sequence = load_register(jit, counter - 1), index = load_register(jit, counter);
    if (source.tag == TAG_STRING && !jit->context.is_slow)
        guard_ascii(jit, sequence);
    Location length = source.tag == TAG_LIST     ? MEMBER_AT(sequence, List, length)
                      : source.tag == TAG_STRING ? MEMBER_AT(sequence, String, length)
                                                 : MEMBER_AT(sequence, IntRange, length);
    if (!has_item) {
        expect(jit, in(index), IF_NOT_BELOW, length, EXIT_GUARD, "the loop ends");
        take_step(jit);
        go_to(jit, jit->instruction->b);
        return TRANSFERRED;
    }
    emit_compare(&jit->code, in(index), length);
    branch_off(jit, IF_NOT_BELOW, jit->instruction->b);
    return give_item(jit, source, sequence, index);
}

static bool iterator_has_item(const Iterator *iterator)
{
    Value source = iterator->source;
    if (source.tag == TAG_NIL || iterator->position >= sequence_length(source))
        return false;
    return source.tag != TAG_LIST ||
           source.as.list->items->values[iterator->position].tag != TAG_DONE;
}

Translation translate_next(Jit *jit)
{
    Value source = actual_value(jit, source_cell(jit));
    switch (guard_tag(jit, source_cell(jit))) {
    case TAG_LIST:
    case TAG_STRING:
    case TAG_RANGE: return next_of_sequence(jit, source);
    case TAG_ITERATOR: return next_of_iterator(jit, iterator_has_item(source.as.iterator));
    case TAG_GENERATOR:
    case TAG_INSTANCE: return call_next(jit, source_cell(jit));
    default: return UNTRANSLATED;
    }
}
