// Fusing arithmetic and tests. A constant operand becomes part of the superinstruction, which then
// has one tag less to check, and a comparison becomes part of the jump that uses it.
#include "vm/fused/fuse/window.h"

static const Instruction *action_of(const Window *window)
{
    return &window->fuser->code->instructions.items[window->action];
}

static bool is_number(const Constant *constant)
{
    return constant && (constant->kind == CONSTANT_INT || constant->kind == CONSTANT_FLOAT);
}

// SUPER_PLAIN where there is no form for this constant.
static SuperKind arithmetic_with(Opcode opcode, const Constant *constant)
{
    if (!is_number(constant))
        return SUPER_PLAIN;
    if (constant->kind == CONSTANT_FLOAT)
        return opcode <= BC_DIV ? SUPER_ADD_FLOAT + (opcode - BC_ADD) : SUPER_PLAIN;
    int64_t number = constant->integer;
    if ((opcode == BC_DIV || opcode == BC_MOD) && number <= 0)
        return SUPER_PLAIN;
    if ((opcode == BC_DIV || opcode == BC_MOD) && (number & (number - 1)) == 0)
        return opcode == BC_DIV ? SUPER_DIV_POWER : SUPER_MOD_POWER;
    return SUPER_ADD_INT + (opcode - BC_ADD);
}

static void exchange(StackValue *left, StackValue *right)
{
    StackValue first = *left;
    *left = *right;
    *right = first;
}

// `with_constant` is the kind to use if the right operand is the constant that it needs.
static Superinstruction with_operands(Window *window, SuperKind kind, SuperKind with_constant,
                                      StackValue left, StackValue right)
{
    Superinstruction super =
        window_super(window, with_constant == SUPER_PLAIN ? kind : with_constant);
    super.a = window_address(window, left);
    if (with_constant == SUPER_PLAIN)
        super.b = window_address(window, right);
    else
        super.constant = right.pusher;
    return super;
}

void fuse_arithmetic(Window *window)
{
    Opcode opcode = action_of(window)->opcode;
    StackValue left = window_operand(window, 0), right = window_operand(window, 1);
    bool commutes = opcode == BC_ADD || opcode == BC_MUL || (opcode >= BC_AND && opcode <= BC_XOR);
    if (commutes && is_number(window_constant(window, left)))
        exchange(&left, &right);
    Superinstruction super =
        with_operands(window, SUPER_ADD + (opcode - BC_ADD),
                      arithmetic_with(opcode, window_constant(window, right)), left, right);
    super.result = window_result(window, false);
    window_finish(window, super);
}

static SuperKind test_of_int(unsigned outcomes)
{
    switch (outcomes & ~(unsigned)IS_UNORDERED) {
    case IS_LESS: return SUPER_IF_LT_INT;
    case IS_LESS | IS_EQUAL: return SUPER_IF_LE_INT;
    case IS_GREATER: return SUPER_IF_GT_INT;
    case IS_GREATER | IS_EQUAL: return SUPER_IF_GE_INT;
    case IS_EQUAL: return SUPER_IF_EQ_INT;
    default: return SUPER_IF_NE_INT;
    }
}

static SuperKind test_with(unsigned outcomes, const Constant *constant)
{
    if (is_number(constant))
        return constant->kind == CONSTANT_INT ? test_of_int(outcomes) : SUPER_IF_FLOAT;
    if (!constant || !outcomes_ignore_order(outcomes))
        return SUPER_PLAIN;
    if (constant->kind == CONSTANT_NIL || constant->kind == CONSTANT_DONE)
        return outcomes == IS_EQUAL ? SUPER_IF_EQ_TAG : SUPER_IF_NE_TAG;
    if (constant->kind == CONSTANT_STRING && constant->string.length == 1)
        return outcomes == IS_EQUAL ? SUPER_IF_EQ_CHARACTER : SUPER_IF_NE_CHARACTER;
    return SUPER_PLAIN;
}

// The outcomes do not hold IS_GREATER without IS_LESS.
static SuperKind test_of_two(unsigned outcomes)
{
    if (outcomes_ignore_order(outcomes))
        return outcomes == IS_EQUAL ? SUPER_IF_EQ : SUPER_IF_NE;
    return outcomes & IS_EQUAL ? SUPER_IF_LE : SUPER_IF_LT;
}

static Superinstruction test(Window *window, unsigned outcomes)
{
    StackValue left = window_operand(window, 0), right = window_operand(window, 1);
    bool has_right_constant = test_with(outcomes, window_constant(window, right)) != SUPER_PLAIN;
    bool has_left_constant = test_with(outcomes, window_constant(window, left)) != SUPER_PLAIN;
    if (!has_right_constant && (has_left_constant || (outcomes & IS_GREATER))) {
        exchange(&left, &right);
        outcomes = mirrored_outcomes(outcomes);
    }
    Superinstruction super =
        with_operands(window, test_of_two(outcomes),
                      test_with(outcomes, window_constant(window, right)), left, right);
    super.outcomes = outcomes;
    return super;
}

void fuse_jump_to(Fuser *fuser, uint32_t target)
{
    Superinstruction jump = window_super(&(Window){.start = target, .action = target}, SUPER_JUMP);
    jump.target = target;
    fuser_add(fuser, jump);
}

// The window ends after the conditional jump.
static void finish_branch(Window *window, Superinstruction super, bool is_inverted)
{
    uint32_t target = window->fuser->code->instructions.items[window->end - 1].a;
    super.target = is_inverted ? window->end : target;
    window_finish(window, super);
    if (is_inverted)
        fuse_jump_to(window->fuser, target);
}

void fuse_comparison(Window *window, bool is_inverted)
{
    unsigned outcomes = true_outcomes(OPERATOR_EQ + (action_of(window)->opcode - BC_EQ));
    const Instruction *next = window_peek(window);
    if (next && is_conditional_jump(next)) {
        window->end++;
        bool jumps_if_true = (next->opcode == BC_JUMP_IF_TRUE) != is_inverted;
        finish_branch(window, test(window, jumps_if_true ? outcomes : outcomes ^ ALL_OUTCOMES),
                      is_inverted);
        return;
    }
    Superinstruction super = with_operands(window, SUPER_COMPARE, SUPER_PLAIN,
                                           window_operand(window, 0), window_operand(window, 1));
    super.outcomes = outcomes;
    super.result = window_result(window, false);
    window_finish(window, super);
}

void fuse_branch(Window *window, bool is_inverted)
{
    bool jumps_if_true = (action_of(window)->opcode == BC_JUMP_IF_TRUE) != is_inverted;
    Superinstruction super = window_super(window, jumps_if_true ? SUPER_IF_TRUE : SUPER_IF_FALSE);
    super.a = window_address(window, window_operand(window, 0));
    finish_branch(window, super, is_inverted);
}
