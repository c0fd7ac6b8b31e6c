// The pass itself: it slides the window over a function, and picks the superinstruction for each
// action. Operators are in operators.c.
#include <string.h>

#include "vm/fused/fuse/window.h"

// How an action is fused: its first `addressed` operands become `a`, `b` and `c`, and the others
// stay on the stack.
typedef struct {
    SuperKind kind;
    uint32_t addressed;
} Form;

static Form builtin_form(Builtin builtin, uint32_t count)
{
    if (!builtin_can_be_retried(builtin))
        return (Form){SUPER_PLAIN, 0};
    if (count == 0 || count > 2)
        return (Form){SUPER_BUILTIN, 0};
    switch (builtin) {
    case BUILTIN_LEN: return (Form){SUPER_LEN, count};
    case BUILTIN_PUSH: return (Form){SUPER_PUSH, count};
    case BUILTIN_HAS: return (Form){SUPER_HAS, count};
    case BUILTIN_RANGE: return (Form){count == 1 ? SUPER_RANGE_TO : SUPER_RANGE, count};
    default: return (Form){count == 1 ? SUPER_BUILTIN_OF_ONE : SUPER_BUILTIN_OF_TWO, count};
    }
}

static Form form_of(const Code *code, const Instruction *action)
{
    static const Form forms[OPCODE_COUNT] = {
        [BC_POP] = {SUPER_MOVE, 1},
        [BC_DUP] = {SUPER_MOVE_TWO, 1},
        [BC_SWAP] = {SUPER_MOVE_TWO, 2},
        [BC_TAKE] = {SUPER_TAKE, 0},
        [BC_STORE] = {SUPER_MOVE, 1},
        [BC_NEW_BOX] = {SUPER_NEW_BOX, 1},
        [BC_STORE_BOX] = {SUPER_SET_BOX, 1},
        [BC_STORE_CAPTURE] = {SUPER_SET_CAPTURE, 1},
        [BC_STORE_GLOBAL] = {SUPER_SET_GLOBAL, 1},
        [BC_NEG] = {SUPER_NEG, 1},
        [BC_NOT] = {SUPER_NOT, 1},
        [BC_COMPLEMENT] = {SUPER_COMPLEMENT, 1},
        [BC_LIST] = {SUPER_LIST, 0},
        [BC_CLOSURE] = {SUPER_CLOSURE, 0},
        [BC_GET_INDEX] = {SUPER_GET_INDEX, 2},
        [BC_SET_INDEX] = {SUPER_SET_INDEX, 3},
        [BC_GET_FIELD] = {SUPER_GET_FIELD, 1},
        [BC_SET_FIELD] = {SUPER_SET_FIELD, 2},
        [BC_REF_INDEX] = {SUPER_REF_INDEX, 2},
        [BC_REF_FIELD] = {SUPER_REF_FIELD, 1},
        [BC_GET_REF] = {SUPER_GET_REF, 1},
        [BC_SET_REF] = {SUPER_SET_REF, 2},
        [BC_CALL] = {SUPER_CALL, 1},
        [BC_CALL_FUNCTION] = {SUPER_CALL_FUNCTION, 0},
        [BC_CALL_METHOD] = {SUPER_CALL_METHOD, 1},
        [BC_CALL_SUPER] = {SUPER_CALL_SUPER, 1},
        [BC_CALL_TYPED] = {SUPER_CALL_TYPED, 1},
        [BC_NEW] = {SUPER_NEW, 0},
        [BC_NEW_IN] = {SUPER_NEW_IN, 0},
        [BC_RETURN] = {SUPER_RETURN, 1},
        [BC_YIELD] = {SUPER_YIELD, 1},
        [BC_JUMP] = {SUPER_JUMP, 0},
        [BC_JUMP_IF_TRUE] = {SUPER_IF_TRUE, 1},
        [BC_JUMP_IF_FALSE] = {SUPER_IF_FALSE, 1},
        [BC_SWITCH] = {SUPER_SWITCH, 1},
        [BC_ITERATE] = {SUPER_ITERATE, 1},
        [BC_NEXT] = {SUPER_NEXT, 0},
    };
    Opcode opcode = action->opcode;
    if (opcode >= BC_ADD && opcode <= BC_GE)
        return (Form){opcode <= BC_SHR ? SUPER_ADD : SUPER_COMPARE, 2};
    if (opcode == BC_CALL_BUILTIN)
        return builtin_form((Builtin)action->a, action->b);
    if (opcode == BC_RETURN && code->is_generator)
        return (Form){SUPER_FINISH, 1};
    if (opcode == BC_STORE_GLOBAL && code->kind == CODE_TOP)
        return forms[BC_STORE];
    return forms[opcode];
}

static Superinstruction address_operands(Window *window, const Instruction *action, Form form)
{
    Superinstruction super = window_super(window, form.kind);
    super.b = window_base(window) + (FramePosition)form.addressed;
    super.count = instruction_pops(window->fuser->bytecode, action) - form.addressed;
    FramePosition *operands[] = {&super.a, &super.b, &super.c};
    for (uint32_t i = 0; i < form.addressed; i++) {
        StackValue operand = window_operand(window, i);
        const Constant *constant = window_constant(window, operand);
        if (form.kind == SUPER_GET_INDEX && i == 1 && constant && constant->kind == CONSTANT_INT) {
            super.kind = SUPER_GET_INDEX_INT;
            super.constant = operand.pusher;
        } else {
            *operands[i] = window_address(window, operand);
        }
    }
    return super;
}

// The value goes straight to where it is stored.
static void fuse_move(Window *window, const Instruction *action)
{
    Superinstruction move = window_fetch(window, window_operand(window, 0));
    move.result = window_base(window);
    if (action->opcode != BC_POP)
        variable_position(window->fuser, action, &move.result);
    window_finish(window, move);
}

// It jumps when there is an item, so that a copy of it can close the loop.
static void fuse_next(Window *window, const Instruction *action)
{
    Superinstruction next = window_super(window, SUPER_NEXT);
    next.a = (FramePosition)action->a;
    next.b = window_base(window);
    next.result = window_result(window, true);
    next.target = window->end;
    window_finish(window, next);
    fuse_jump_to(window->fuser, action->b);
}

static void fuse_other(Window *window, const Instruction *action, Form form)
{
    Superinstruction super = address_operands(window, action, form);
    if (form.kind == SUPER_MOVE_TWO) {
        FramePosition first = super.a;
        super.a = action->opcode == BC_SWAP ? super.b : first;
        super.b = first;
        super.result = window_base(window);
        super.c = super.result + 1;
    } else if (opcode_info(action->opcode)->pushes > 0) {
        super.result = window_result(window, form.kind >= SUPER_CALL);
    }
    switch (form.kind) {
    case SUPER_TAKE: super.a = (FramePosition)action->a; break;
    case SUPER_SET_BOX: super.b = (FramePosition)action->a; break;
    case SUPER_NEW_BOX:
    case SUPER_ITERATE: super.result = (FramePosition)action->a; break;
    case SUPER_JUMP: super.target = action->a; break;
    case SUPER_YIELD: super.count = (uint32_t)window_base(window); break;
    default: break;
    }
    window_finish(window, super);
}

// Gives the offset after the window.
static uint32_t fuse_window(Window *window, bool is_inverted)
{
    const Instruction *action = window_peek(window);
    Form form = action ? form_of(window->fuser->code, action) : (Form){SUPER_PLAIN, 0};
    bool takes_all = action && form.addressed == instruction_pops(window->fuser->bytecode, action);
    if (window->end > window->start &&
        (form.kind == SUPER_PLAIN ||
         (window->is_swapped && !(takes_all && form.addressed >= window->count)))) {
        window_finish_pushes(window);
        return window->end;
    }
    window->end++;
    window_spill(window, form.addressed);
    switch (form.kind) {
    case SUPER_PLAIN: window_finish(window, window_super(window, SUPER_PLAIN)); break;
    case SUPER_MOVE: fuse_move(window, action); break;
    case SUPER_ADD: fuse_arithmetic(window); break;
    case SUPER_COMPARE: fuse_comparison(window, is_inverted); break;
    case SUPER_IF_TRUE:
    case SUPER_IF_FALSE: fuse_branch(window, is_inverted); break;
    case SUPER_NEXT: fuse_next(window, action); break;
    default: fuse_other(window, action, form); break;
    }
    return window->end;
}

// Whether the window is short, and never falls through once it is fused with inverted branches.
static bool is_worth_copying(Window window)
{
    const Instruction *action = window_peek(&window);
    if (!action || window.is_swapped || window.end - window.start > 2)
        return false;
    if (action->opcode < BC_EQ || action->opcode > BC_GE)
        return action->opcode == BC_NEXT || action->opcode == BC_RETURN ||
               is_conditional_jump(action);
    window.end++;
    return window_peek(&window) && is_conditional_jump(window_peek(&window));
}

// A jump to a test or a `return` is replaced by a copy of that, which saves a loop one dispatch.
static uint32_t fuse_from(Fuser *fuser, uint32_t start)
{
    const Instruction *first = &fuser->code->instructions.items[start];
    if (first->opcode == BC_JUMP && !first->starts_step) {
        Window copy = window_open(fuser, first->a);
        if (is_worth_copying(copy)) {
            fuse_window(&copy, true);
            return start + 1;
        }
    }
    Window window = window_open(fuser, start);
    return fuse_window(&window, false);
}

static bool *find_targets(Arena *arena, const Code *code)
{
    bool *is_target = ARENA_ARRAY(arena, bool, code->instructions.count);
    for (uint32_t offset = 0; offset < code->instructions.count; offset++) {
        const Instruction *instruction = &code->instructions.items[offset];
        for (uint32_t i = 0; i < instruction_target_count(code, instruction); i++)
            is_target[instruction_target(code, instruction, i)] = true;
    }
    return is_target;
}

FusedCode fuse(Arena *arena, const Bytecode *bytecode, const Code *code, const uint32_t *depths)
{
    Fuser fuser = {.arena = arena,
                   .bytecode = bytecode,
                   .code = code,
                   .depths = depths,
                   .is_target = find_targets(arena, code),
                   .fused.entries = ARENA_ARRAY(arena, uint32_t, code->instructions.count)};
    memset(fuser.fused.entries, 0xFF, code->instructions.count * sizeof(uint32_t));
    find_spills(&fuser);
    for (uint32_t offset = 0; offset < code->instructions.count;) {
        if (depths[offset] == NO_INDEX) {
            offset++;
            continue;
        }
        fuser.fused.entries[offset] = fuser.fused.list.count;
        offset = fuse_from(&fuser, offset);
    }
    return fuser.fused;
}
