// The meaning of every instruction, and the loop that fetches and runs them. It is written once and
// compiled twice: as the plain loop (loop.c) and as the observed one (vm/extras/observed_loop.c).
// The file that includes it defines LOOP_NAME and three hooks, which fetch() calls.
#include "vm/data/collections.h"
#include "vm/data/operators.h"
#include "vm/data/places.h"

// 0 is the top of the operand stack.
ALWAYS_INLINE Value peek(const Vm *vm, uint32_t depth)
{
    return value_read(vm->top - 1 - depth);
}

ALWAYS_INLINE void push(Vm *vm, Value value)
{
    value_write(vm->top++, value);
}

ALWAYS_INLINE Value pop(Vm *vm)
{
    return value_read(--vm->top);
}

ALWAYS_INLINE Box *capture(const Vm *vm, uint32_t index)
{
    return vm->frame->closure.closure->captures[index].box;
}

// Generated code always has a box there. The verifier cannot know that of other code.
static bool check_box(Vm *vm, uint32_t slot)
{
    return vm->frame->slots[slot].tag == TAG_BOX ||
           fail(vm, "the slot `%s` holds no box: `new_box` must make one first",
                vm->frame->routine->code->slots.items[slot].name);
}

// The comparisons and arithmetic replace their two operands by the result.
static bool arithmetic(Vm *vm, Operator op)
{
    return apply_arithmetic(vm, op, peek(vm, 1), peek(vm, 0), vm->top - 2);
}

static bool comparison(Vm *vm, Operator op)
{
    return apply_comparison(vm, op, peek(vm, 1), peek(vm, 0), vm->top - 2);
}

static bool unary(Vm *vm, Operator op)
{
    return apply_unary(vm, op, peek(vm, 0), vm->top - 1);
}

static bool jump(Vm *vm, uint32_t target)
{
    vm->frame->offset = target;
    return true;
}

static bool jump_if(Vm *vm, bool wanted, uint32_t target)
{
    if (peek(vm, 0).tag != TAG_BOOL)
        return fail_condition(vm, peek(vm, 0));
    return jump(vm, pop(vm).as.integer == wanted ? target : vm->frame->offset + 1);
}

static bool jump_to_case(Vm *vm, const JumpTable *table)
{
    Value value = peek(vm, 0);
    bool is_hashed = value.tag == TAG_STRING && value.as.string->size <= table->longest_string;
    return (!is_hashed || charge_for_hashing(vm, value)) &&
           jump(vm, jump_table_target(table, pop(vm)));
}

// The next instruction, with its step counted; NULL once the run has ended. A finalizer that is due
// comes before the step.
ALWAYS_INLINE const Instruction *fetch(Vm *vm)
{
    if (!run_ahead(vm))
        return NULL;
    for (;;) {
        const Instruction *instruction = frame_instruction(vm->frame);
        if (!tell_collector(vm, instruction))
            return NULL;
        if (instruction->starts_step && UNLIKELY(finalizer_is_due(vm))) {
            if (start_finalizer(vm) || make_room_to_retry(vm))
                continue;
            return NULL;
        }
        if (instruction->starts_step && UNLIKELY(vm->stats.steps == vm->options.max_steps)) {
            stop(vm, RUN_STEP_LIMIT);
            return NULL;
        }
        vm->stats.steps += instruction->starts_step;
        return tell_observer(vm) ? instruction : NULL;
    }
}

// An instruction ends in one of three ways:
//   NEXT             it is done, and the one after it follows
//   TRY(work, n)     likewise, if `work` succeeds; the stack then grows by n values
//   TRANSFER(work)   `work` itself has said where the run goes on
// Work that does not succeed has changed nothing, and is tried again if a collection can help.

// clang-format off
#ifdef ITE_SWITCH_DISPATCH
#define DISPATCH switch (instruction->opcode)
#define INSTRUCTION(opcode) case BC_##opcode:
#else
#define DISPATCH goto *labels[instruction->opcode];
#define INSTRUCTION(opcode) label_##opcode:
#endif

#define NEXT goto advance
#define TRY(work, growth) if (!(work)) goto failed; vm->top += (growth); goto advance
#define TRANSFER(work) if (!(work)) goto failed; goto fetch

void LOOP_NAME(Vm *vm)
{
#ifndef ITE_SWITCH_DISPATCH
#define X(opcode, ...) &&label_##opcode,
    static const void *const labels[] = {OPCODES(X)};
#undef X
#endif
    const Program *program = &vm->program;
    const Instruction *instruction;
    uint32_t a, b;
    Value *slots;
    goto fetch;

advance:
    vm->frame->offset++;
fetch:
    if (!(instruction = fetch(vm)))
        return;
    a = instruction->a;
    b = instruction->b;
    goto execute;
failed:
    if (!make_room_to_retry(vm))
        return;
execute:
    slots = vm->frame->slots;
    DISPATCH {
    INSTRUCTION(NOP)           NEXT;
    INSTRUCTION(CONST)         push(vm, program->constants[a]); NEXT;
    INSTRUCTION(FUNCTION)      push(vm, (Value){{.routine = &program->routines[a]}, TAG_FUNCTION}); NEXT;
    INSTRUCTION(BUILTIN)       push(vm, (Value){{.integer = a}, TAG_BUILTIN}); NEXT;
    INSTRUCTION(POP)           vm->top--; NEXT;
    INSTRUCTION(DUP)           push(vm, peek(vm, 0)); NEXT;
    INSTRUCTION(SWAP)          { Value upper = pop(vm), lower = pop(vm); push(vm, upper); push(vm, lower); NEXT; }

    // Variables
    INSTRUCTION(LOAD)          push(vm, value_read(&slots[a])); NEXT;
    INSTRUCTION(TAKE)          push(vm, value_read(&slots[a])); slots[a].tag = TAG_NIL; NEXT;
    INSTRUCTION(STORE)         value_write(&slots[a], pop(vm)); NEXT;
    INSTRUCTION(NEW_BOX)       TRY(new_box(vm, peek(vm, 0), &slots[a]), -1);
    INSTRUCTION(LOAD_BOX)      TRY(check_box(vm, a) && get_ref(vm, slots[a], vm->top), +1);
    INSTRUCTION(STORE_BOX)     TRY(check_box(vm, a) && set_ref(vm, slots[a], peek(vm, 0)), -1);
    INSTRUCTION(REF_BOX)       *vm->top = slots[a]; TRY(check_box(vm, a), +1);
    INSTRUCTION(LOAD_CAPTURE)  push(vm, value_read(&capture(vm, a)->value)); NEXT;
    INSTRUCTION(STORE_CAPTURE) box_store(vm, capture(vm, a), pop(vm)); NEXT;
    INSTRUCTION(REF_CAPTURE)   push(vm, object_value(TAG_BOX, capture(vm, a))); NEXT;
    INSTRUCTION(LOAD_GLOBAL)   push(vm, value_read(&vm->stack[a])); NEXT;
    INSTRUCTION(STORE_GLOBAL)  value_write(&vm->stack[a], pop(vm)); NEXT;
    INSTRUCTION(REF_GLOBAL)    push(vm, (Value){{.integer = a}, TAG_GLOBAL_REF}); NEXT;

    // Operators
    INSTRUCTION(ADD)           TRY(arithmetic(vm, OPERATOR_ADD), -1);
    INSTRUCTION(SUB)           TRY(arithmetic(vm, OPERATOR_SUB), -1);
    INSTRUCTION(MUL)           TRY(arithmetic(vm, OPERATOR_MUL), -1);
    INSTRUCTION(DIV)           TRY(arithmetic(vm, OPERATOR_DIV), -1);
    INSTRUCTION(MOD)           TRY(arithmetic(vm, OPERATOR_MOD), -1);
    INSTRUCTION(AND)           TRY(arithmetic(vm, OPERATOR_AND), -1);
    INSTRUCTION(OR)            TRY(arithmetic(vm, OPERATOR_OR), -1);
    INSTRUCTION(XOR)           TRY(arithmetic(vm, OPERATOR_XOR), -1);
    INSTRUCTION(SHL)           TRY(arithmetic(vm, OPERATOR_SHL), -1);
    INSTRUCTION(SHR)           TRY(arithmetic(vm, OPERATOR_SHR), -1);
    INSTRUCTION(EQ)            TRY(comparison(vm, OPERATOR_EQ), -1);
    INSTRUCTION(NE)            TRY(comparison(vm, OPERATOR_NE), -1);
    INSTRUCTION(LT)            TRY(comparison(vm, OPERATOR_LT), -1);
    INSTRUCTION(LE)            TRY(comparison(vm, OPERATOR_LE), -1);
    INSTRUCTION(GT)            TRY(comparison(vm, OPERATOR_GT), -1);
    INSTRUCTION(GE)            TRY(comparison(vm, OPERATOR_GE), -1);
    INSTRUCTION(NEG)           TRY(unary(vm, OPERATOR_NEG), 0);
    INSTRUCTION(NOT)           TRY(unary(vm, OPERATOR_NOT), 0);
    INSTRUCTION(COMPLEMENT)    TRY(unary(vm, OPERATOR_COMPLEMENT), 0);

    // Objects and their places
    INSTRUCTION(LIST)          TRY(list_from_operands(vm, vm->top - a, a, vm->top - a), 1 - (int64_t)a);
    INSTRUCTION(CLOSURE)       b = program->routines[a].capture_count;
                               TRY(make_closure(vm, &program->routines[a], vm->top - b, vm->top - b), 1 - (int64_t)b);
    INSTRUCTION(GET_INDEX)     TRY(get_index(vm, peek(vm, 1), peek(vm, 0), vm->top - 2), -1);
    INSTRUCTION(SET_INDEX)     TRY(set_index(vm, peek(vm, 2), peek(vm, 1), peek(vm, 0)), -3);
    INSTRUCTION(REF_INDEX)     TRY(ref_index(vm, peek(vm, 1), peek(vm, 0), vm->top - 2), -1);
    INSTRUCTION(GET_FIELD)     TRY(get_field(vm, peek(vm, 0), a, vm->top - 1), 0);
    INSTRUCTION(SET_FIELD)     TRY(set_field(vm, peek(vm, 1), a, peek(vm, 0)), -2);
    INSTRUCTION(REF_FIELD)     TRY(ref_field(vm, peek(vm, 0), a, vm->top - 1), 0);
    INSTRUCTION(GET_REF)       TRY(get_ref(vm, peek(vm, 0), vm->top - 1), 0);
    INSTRUCTION(SET_REF)       TRY(set_ref(vm, peek(vm, 1), peek(vm, 0)), -2);
    INSTRUCTION(REF_REF)       TRY(check_ref(vm, peek(vm, 0)), 0);

    // Control
    INSTRUCTION(CALL)          TRANSFER(call_value(vm, a));
    INSTRUCTION(CALL_FUNCTION) TRANSFER(call_function(vm, &program->routines[a], b));
    INSTRUCTION(CALL_BUILTIN)  TRANSFER(call_builtin(vm, (Builtin)a, b, FRAME_CALL));
    INSTRUCTION(CALL_METHOD)   TRANSFER(call_method(vm, vm->top - b - 1, a, b, FRAME_CALL));
    INSTRUCTION(CALL_SUPER)    TRANSFER(call_super(vm, a, b));
    INSTRUCTION(CALL_TYPED)    TRANSFER(call_typed(vm, program->bytecode->method_slots.items[a], b));
    INSTRUCTION(NEW)           TRANSFER(call_new(vm, &program->layouts[a], b));
    INSTRUCTION(NEW_IN)        TRANSFER(call_new_in_pool(vm, &program->layouts[a], b));
    INSTRUCTION(RETURN)        TRANSFER(return_from_frame(vm, peek(vm, 0)));
    INSTRUCTION(YIELD)         TRANSFER(yield_value(vm, peek(vm, 0)));
    INSTRUCTION(JUMP)          TRANSFER(jump(vm, a));
    INSTRUCTION(JUMP_IF_TRUE)  TRANSFER(jump_if(vm, true, a));
    INSTRUCTION(JUMP_IF_FALSE) TRANSFER(jump_if(vm, false, a));
    INSTRUCTION(SWITCH)        TRANSFER(jump_to_case(vm, &vm->frame->routine->tables[a]));
    INSTRUCTION(ITERATE)       TRANSFER(iterate(vm, peek(vm, 0)));
    INSTRUCTION(NEXT)          TRANSFER(next_item(vm, &slots[a]));
#ifdef ITE_SWITCH_DISPATCH
    case OPCODE_COUNT:         return;
#endif
    }
}
// clang-format on
