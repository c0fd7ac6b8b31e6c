// Choosing the form of a superinstruction from the types that it meets (Brunthaler, "Efficient
// interpretation using quickening", 2010).
#include "vm/fused/ops.h"

enum { MOST_REWRITES = 8 };

// Each of these gives the general form for `is_unstable`, and where no other fits.
static OpKind arithmetic_form(OpKind written, Value a, Value b, bool is_unstable)
{
    if (is_unstable || !is_number(a) || !is_number(b))
        return FUSED_ARITHMETIC_ANY;
    if (a.tag == TAG_INT && b.tag == TAG_INT)
        return written;
    return written <= FUSED_DIV ? FUSED_ADD_FLOATS + (written - FUSED_ADD) : FUSED_ARITHMETIC_ANY;
}

static OpKind test_form(OpKind written, Value a, Value b, bool is_unstable)
{
    if (is_unstable || a.tag != b.tag || !is_number(a))
        return FUSED_IF_ANY;
    return a.tag == TAG_INT ? written : FUSED_IF_FLOATS;
}

static OpKind get_form(Value container, bool is_unstable)
{
    switch (is_unstable ? TAG_NIL : container.tag) {
    case TAG_LIST: return FUSED_GET_INDEX;
    case TAG_STRING: return FUSED_GET_CHARACTER;
    case TAG_MAP: return FUSED_GET_ENTRY;
    default: return FUSED_GET_ANY;
    }
}

static OpKind set_form(Value container, bool is_unstable)
{
    switch (is_unstable ? TAG_NIL : container.tag) {
    case TAG_LIST: return FUSED_SET_INDEX;
    case TAG_MAP: return FUSED_SET_ENTRY;
    default: return FUSED_SET_ANY;
    }
}

static OpKind next_form(Value source, bool is_unstable)
{
    switch (is_unstable ? TAG_NIL : source.tag) {
    case TAG_RANGE: return FUSED_NEXT;
    case TAG_LIST: return FUSED_NEXT_ELEMENT;
    case TAG_GENERATOR: return FUSED_NEXT_YIELDED;
    default: return FUSED_NEXT_ANY;
    }
}

static OpKind form_for(const Superinstruction *super, const Value *slots, bool is_unstable)
{
    OpKind written = (OpKind)super->kind;
    switch (super->kind) {
    case SUPER_GET_INDEX: return get_form(slots[super->a], is_unstable);
    case SUPER_SET_INDEX: return set_form(slots[super->a], is_unstable);
    case SUPER_NEXT: return next_form(slots[super->a], is_unstable);
    case SUPER_IF_LT:
    case SUPER_IF_LE:
    case SUPER_IF_EQ:
    case SUPER_IF_NE: return test_form(written, slots[super->a], slots[super->b], is_unstable);
    default: return arithmetic_form(written, slots[super->a], slots[super->b], is_unstable);
    }
}

void quicken(const Frame *frame, Op *op)
{
    const FusedRoutine *fused = fused_routine(frame->routine);
    size_t index = (size_t)(op - fused->ops);
    bool is_unstable = ++fused->states[index].rewrites > MOST_REWRITES;
    set_op_kind(fused, op, form_for(&fused->code.list.items[index], frame->slots, is_unstable));
}
