// Arithmetic and comparisons. Once the guards have settled the operands' types, an operator on
// numbers is one machine instruction or a few.
#include "vm/data/operators.h"
#include "vm/jit/compiler.h"

static bool is_number_tag(uint8_t tag)
{
    return tag == TAG_INT || tag == TAG_FLOAT;
}

static const Fact *fact_of(const Jit *jit, Cell cell)
{
    return find_fact(&jit->context, cell);
}

// An int is converted into the spare cell, so that an exit still finds the operand as it was.
Location float_operand(Jit *jit, Cell cell, Cell spare)
{
    const Fact *fact = fact_of(jit, cell);
    if (fact->tag == TAG_FLOAT)
        return load_operand(jit, cell);
    if (fact->is_constant)
        return immediate(float_value((double)fact->constant).as.integer);
    Register from = load_register(jit, cell), to = define_register(jit, spare, TAG_FLOAT);
    emit_float_function(&jit->code, FLOAT_FROM_INT, to, from);
    return in(to);
}

// ---- Arithmetic ----

static Translation on_ints(Jit *jit, Operator op, Cell left, Cell right)
{
    Location b = load_operand(jit, right);
    if (op == OPERATOR_DIV || op == OPERATOR_MOD) {
        if (jit->context.is_slow || (b.kind == IMMEDIATE && b.value <= 0))
            return UNTRANSLATED;
        if (b.kind != IMMEDIATE)
            expect(jit, b, IF_GREATER, immediate(0), EXIT_SLOW, "the divisor is positive");
    }
    Register a = load_register(jit, left);
    emit_int_operator(&jit->code, op, define_result(jit, TAG_INT), a, b);
    return TRANSLATED;
}

static Translation on_floats(Jit *jit, Operator op, Cell left, Cell right)
{
    Location a = float_operand(jit, left, jit->top), b = float_operand(jit, right, jit->top);
    if (a.kind == IMMEDIATE) {
        Register reg = define_register(jit, left, TAG_FLOAT);
        emit_move(&jit->code, in(reg), a);
        a = in(reg);
    }
    emit_float_operator(&jit->code, op, define_result(jit, TAG_FLOAT), a.reg, b);
    return TRANSLATED;
}

Translation translate_arithmetic(Jit *jit)
{
    Operator op = OPERATOR_ADD + (jit->instruction->opcode - BC_ADD);
    Cell left = jit->first, right = left + 1;
    uint8_t left_tag = guard_tag(jit, left), right_tag = guard_tag(jit, right);
    if (op == OPERATOR_ADD && left_tag == TAG_STRING && right_tag == TAG_STRING) {
        call_helper(jit, help_join, left, 0, 0);
        learn_tag(jit, left, TAG_STRING);
        return TRANSLATED;
    }
    if (!is_number_tag(left_tag) || !is_number_tag(right_tag))
        return UNTRANSLATED;
    bool commutes =
        op == OPERATOR_ADD || op == OPERATOR_MUL || (op >= OPERATOR_AND && op <= OPERATOR_XOR);
    if (commutes && fact_of(jit, left)->is_constant)
        right = left++;
    if (left_tag == TAG_INT && right_tag == TAG_INT)
        return on_ints(jit, op, left, right);
    return op <= OPERATOR_DIV ? on_floats(jit, op, left, right) : UNTRANSLATED;
}

Translation translate_unary(Jit *jit)
{
    Opcode opcode = jit->instruction->opcode;
    uint8_t tag = guard_tag(jit, jit->first);
    if (opcode == BC_NOT ? tag != TAG_BOOL
                         : tag != TAG_INT && (tag != TAG_FLOAT || opcode != BC_NEG))
        return UNTRANSLATED;
    Register from = load_register(jit, jit->first), to = define_result(jit, tag);
    if (tag == TAG_FLOAT)
        emit_float_function(&jit->code, FLOAT_NEGATION, to, from);
    else
        emit_int_operator(&jit->code, opcode == BC_NEG ? OPERATOR_MUL : OPERATOR_XOR, to, from,
                          immediate(opcode == BC_NOT ? 1 : -1));
    return TRANSLATED;
}

// ---- Comparisons ----

static JumpCondition condition_for(Operator op)
{
    static const JumpCondition conditions[] = {IF_EQUAL,       IF_NOT_EQUAL, IF_LESS,
                                               IF_NOT_GREATER, IF_GREATER,   IF_NOT_LESS};
    return conditions[op - OPERATOR_EQ];
}

static bool actual_outcome(const Jit *jit, Operator op)
{
    Value a = actual_value(jit, jit->first), b = actual_value(jit, jit->first + 1);
    if (op == OPERATOR_EQ || op == OPERATOR_NE)
        return values_equal(a, b) == (op == OPERATOR_EQ);
    return true_outcomes(op) & (a.tag == TAG_STRING ? compare_strings(a.as.string, b.as.string)
                                                    : compare_numbers(a, b));
}

// A comparison before a conditional jump makes no bool: the two become one compare and branch.
Translation give_outcome(Jit *jit, JumpCondition condition, bool holds)
{
    const Instruction *jump = jit->instruction + 1;
    uint32_t offset = jit->context.offset + 1;
    if ((jump->opcode != BC_JUMP_IF_TRUE && jump->opcode != BC_JUMP_IF_FALSE) ||
        profile_of(jit, jit->context.activation->routine)->points[offset].is_merge) {
        emit_truth(&jit->code, condition, define_result(jit, TAG_BOOL));
        return TRANSLATED;
    }
    bool jumps_if_true = jump->opcode == BC_JUMP_IF_TRUE;
    take_step(jit);
    go_to(jit, offset);
    mark(jit, (Mark){.kind = MARK_INSTRUCTION});
    jit->instruction = jump;
    jit->ahead++;
    fork_code(jit, condition, holds, jumps_if_true ? jump->a : offset + 1,
              jumps_if_true ? offset + 1 : jump->a);
    return TRANSFERRED;
}

static Translation compare_payloads(Jit *jit, Operator op)
{
    Register left = load_register(jit, jit->first);
    emit_compare(&jit->code, in(left), load_operand(jit, jit->first + 1));
    return give_outcome(jit, condition_for(op), actual_outcome(jit, op));
}

static void guard_size(Jit *jit, Cell cell, uint32_t most, const char *check)
{
    if (!fact_of(jit, cell)->is_constant)
        expect(jit, MEMBER_AT(load_register(jit, cell), String, size), IF_NOT_ABOVE,
               immediate(most), EXIT_SLOW, check);
}

static Location first_byte(Jit *jit, Cell cell, Register scratch)
{
    if (fact_of(jit, cell)->is_constant && cell != jit->first)
        return immediate((uint8_t)actual_value(jit, cell).as.string->bytes[0]);
    emit_move(&jit->code, in(scratch), MEMBER_AT(load_register(jit, cell), String, bytes[0]));
    return in(scratch);
}

static bool help_compare_texts(Vm *vm, Value *operands, uint32_t op, uint32_t outcomes)
{
    const String *a = operands[0].as.string, *b = operands[1].as.string;
    if (UNLIKELY(a->size > SHORT_STRING))
        return apply_comparison(vm, (Operator)op, operands[0], operands[1], operands);
    bool holds = op <= OPERATOR_NE ? strings_equal(a, b) == (op == OPERATOR_EQ)
                                   : outcomes & compare_strings(a, b);
    value_write(operands, bool_value(holds));
    return true;
}

// Equal strings often come from the same constant. For others a helper reads on.
static Translation compare_whole_texts(Jit *jit, Operator op, Cell known)
{
    Cell left = jit->first, right = left + 1;
    if (actual_value(jit, left).as.string != actual_value(jit, right).as.string ||
        jit->context.misses >= MOST_MISSES) {
        call_helper(jit, help_compare_texts, left, op, true_outcomes(op));
        learn_tag(jit, left, TAG_BOOL);
        return TRANSLATED;
    }
    guard_size(jit, known, SHORT_STRING, "the string is short");
    Register reg = load_register(jit, left);
    expect(jit, in(reg), IF_EQUAL, load_operand(jit, right), EXIT_GUARD, "the strings are one");
    define_constant(jit, left, bool_value(actual_outcome(jit, op)));
    return TRANSLATED;
}

// A string of at most one byte exists only once, so its address tells. Most others differ at once.
static Translation compare_texts(Jit *jit, Operator op)
{
    Cell left = jit->first, right = left + 1;
    Cell known = fact_of(jit, right)->is_constant ? right : left;
    uint32_t size = actual_value(jit, known).as.string->size;
    if (size > SHORT_STRING)
        return UNTRANSLATED;
    if (jit->context.is_slow)
        return compare_whole_texts(jit, op, known);
    if (size <= 1 && op <= OPERATOR_NE) {
        guard_size(jit, known, 1, "the string is one byte");
        return compare_payloads(jit, op);
    }
    guard_size(jit, known, SHORT_STRING, "the string is short");
    Location a = first_byte(jit, left, SCRATCH), b = first_byte(jit, right, SECOND_SCRATCH);
    expect(jit, a, IF_NOT_EQUAL, b, EXIT_SLOW, "the strings start differently");
    return give_outcome(jit, condition_for(op), actual_outcome(jit, op));
}

Translation translate_comparison(Jit *jit)
{
    Operator op = OPERATOR_EQ + (jit->instruction->opcode - BC_EQ);
    Cell left = jit->first, right = left + 1;
    uint8_t a = guard_tag(jit, left), b = guard_tag(jit, right);
    if (a == TAG_INT && b == TAG_INT)
        return compare_payloads(jit, op);
    if (is_number_tag(a) && is_number_tag(b)) {
        Location x = float_operand(jit, left, jit->top), y = float_operand(jit, right, jit->top);
        return give_outcome(jit, emit_compare_floats(&jit->code, op, x, y),
                            actual_outcome(jit, op));
    }
    if (a == TAG_STRING && b == TAG_STRING)
        return compare_texts(jit, op);
    if (op > OPERATOR_NE || a == UNKNOWN_TAG || b == UNKNOWN_TAG || (a == TAG_PLACE && a == b))
        return UNTRANSLATED;
    if (a == b && has_payload(a))
        return compare_payloads(jit, op);
    define_constant(jit, left, bool_value(actual_outcome(jit, op)));
    return TRANSLATED;
}
