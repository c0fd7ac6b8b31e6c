// From one instruction to machine code. This file moves values and control, and hands the other
// instructions on. What has no quick way goes to a helper in C, and what has no helper either goes
// to the interpreter. So an instruction that is new to the VM needs nothing here.
#include <string.h>

#include "vm/jit/compiler.h"

enum {
    MOST_FORKS = 4, // each copies the code up to the next version, so after these one is started
};

static void note_register(const Jit *jit, Mark *last)
{
    const Instruction *instruction =
        &last->activation->routine->code->instructions.items[last->offset];
    ArgumentKind kind = opcode_info(instruction->opcode)->a;
    last->variable = kind == ARG_SLOT     ? last->activation->base + (Cell)instruction->a
                     : kind == ARG_GLOBAL ? -1 - (Cell)instruction->a
                                          : NO_CELL;
    const Fact *fact = find_fact(&jit->context, last->variable);
    last->reg = fact ? fact->reg : NO_REGISTER;
}

void mark(Jit *jit, Mark made)
{
    if (!jit->is_watched)
        return;
    if (made.kind >= MARK_TRANSITION && VECTOR_LAST(&jit->marks).kind == MARK_INSTRUCTION)
        note_register(jit, &VECTOR_LAST(&jit->marks));
    made.reg = NO_REGISTER;
    made.address = jit->code.here;
    made.activation = jit->context.activation;
    made.offset = jit->context.offset;
    made.step = jit->vm->stats.steps;
    VECTOR_PUSH(&jit->arena, &jit->marks, made);
}

// ---- Control ----

void take_step(Jit *jit)
{
    jit->context.steps += jit->instruction->starts_step;
    if (jit->context.steps >= (int64_t)jit->longest_run)
        jit->longest_run = (uint32_t)jit->context.steps + 1;
}

void go_to(Jit *jit, uint32_t offset)
{
    Context *context = &jit->context;
    context->came_back = offset <= context->offset;
    context->offset = offset;
    context->misses = 0;
    context->is_slow = context->is_in_version = false;
    forget_from(jit, top_cell(context->activation, offset));
}

void branch_off(Jit *jit, JumpCondition condition, uint32_t target)
{
    Context here = jit->context;
    Fact facts[MOST_FACTS];
    here.facts = memcpy(facts, jit->facts, sizeof facts);
    take_step(jit);
    go_to(jit, target);
    exit_if(jit, condition, EXIT_BRANCH);
    resume_context(jit, &here);
}

void fork_code(Jit *jit, JumpCondition condition, bool holds, uint32_t target, uint32_t other)
{
    branch_off(jit, holds ? opposite(condition) : condition, holds ? other : target);
    take_step(jit);
    go_to(jit, holds ? target : other);
}

static Translation jump(Jit *jit, uint32_t target)
{
    take_step(jit);
    go_to(jit, target);
    return TRANSFERRED;
}

static Translation jump_if(Jit *jit, bool wanted)
{
    if (guard_tag(jit, jit->first) != TAG_BOOL)
        return UNTRANSLATED;
    uint32_t target = jit->instruction->a, next = jit->context.offset + 1;
    bool jumps = actual_value(jit, jit->first).as.integer == wanted;
    const Fact *fact = find_fact(&jit->context, jit->first);
    if (fact->is_constant)
        return jump(jit, jumps ? target : next);
    emit_compare(&jit->code, payload_of(jit, fact), immediate(0));
    fork_code(jit, wanted ? IF_NOT_EQUAL : IF_EQUAL, jumps, target, next);
    return TRANSFERRED;
}

// ---- Values ----

static Translation push_constant(Jit *jit, Value value)
{
    define_constant(jit, jit->first, value);
    return TRANSLATED;
}

static Translation copy(Jit *jit, Cell to, Cell from)
{
    guard_tag(jit, from);
    copy_cell(jit, to, from);
    return TRANSLATED;
}

static Translation take(Jit *jit, Cell slot)
{
    copy(jit, jit->first, slot);
    if (is_spill_slot(jit->context.activation->routine, jit->instruction->a))
        forget(jit, slot);
    else
        define_constant(jit, slot, NIL_VALUE);
    return TRANSLATED;
}

// clang-format off
static Translation translate_quickly(Jit *jit)
{
    const Program *program = &jit->vm->program;
    Opcode opcode = jit->instruction->opcode;
    uint32_t a = jit->instruction->a;
    Cell first = jit->first, slot = jit->context.activation->base + (Cell)a, global = -1 - (Cell)a;
    if (opcode >= BC_ADD && opcode <= BC_GE)
        return opcode <= BC_SHR ? translate_arithmetic(jit) : translate_comparison(jit);
    switch (opcode) {
    case BC_NOP:
    case BC_POP:           return TRANSLATED;
    case BC_CONST:         return push_constant(jit, program->constants[a]);
    case BC_FUNCTION:      return push_constant(jit, (Value){{.routine = &program->routines[a]}, TAG_FUNCTION});
    case BC_BUILTIN:       return push_constant(jit, (Value){{.integer = a}, TAG_BUILTIN});
    case BC_REF_GLOBAL:    return push_constant(jit, (Value){{.integer = a}, TAG_GLOBAL_REF});
    case BC_DUP:           return copy(jit, first + 1, first);
    case BC_SWAP:          swap_cells(jit, first); return TRANSLATED;
    case BC_LOAD:          return copy(jit, first, slot);
    case BC_TAKE:          return take(jit, slot);
    case BC_STORE:         return copy(jit, slot, first);
    case BC_LOAD_GLOBAL:   return copy(jit, first, global);
    case BC_STORE_GLOBAL:  return copy(jit, global, first);
    case BC_LOAD_BOX:
    case BC_STORE_BOX:
    case BC_REF_BOX:
    case BC_LOAD_CAPTURE:
    case BC_STORE_CAPTURE:
    case BC_REF_CAPTURE:
    case BC_GET_REF:
    case BC_SET_REF:       return translate_box(jit);
    case BC_NEG:
    case BC_NOT:
    case BC_COMPLEMENT:    return translate_unary(jit);
    case BC_NEW_BOX:
    case BC_LIST:
    case BC_CLOSURE:       return translate_allocation(jit);
    case BC_GET_INDEX:     return translate_get_index(jit);
    case BC_SET_INDEX:     return translate_set_index(jit);
    case BC_GET_FIELD:
    case BC_SET_FIELD:     return translate_field(jit);
    case BC_CALL_BUILTIN:  return translate_builtin(jit);
    case BC_CALL:
    case BC_CALL_FUNCTION:
    case BC_CALL_METHOD:
    case BC_CALL_SUPER:
    case BC_CALL_TYPED:
    case BC_NEW_IN:
    case BC_NEW:           return translate_call(jit);
    case BC_RETURN:
    case BC_YIELD:         return translate_return(jit);
    case BC_JUMP:          return jump(jit, a);
    case BC_JUMP_IF_TRUE:  return jump_if(jit, true);
    case BC_JUMP_IF_FALSE: return jump_if(jit, false);
    case BC_SWITCH:        return translate_switch(jit);
    case BC_ITERATE:       return translate_iterate(jit);
    case BC_NEXT:          return translate_next(jit);
    default:               return UNTRANSLATED;
    }
}
// clang-format on

static bool needs_version(Jit *jit)
{
    const Context *context = &jit->context;
    const Profile *profile = analysed_profile(jit, context->activation->routine);
    return !context->is_in_version && (profile->points[context->offset].is_merge ||
                                       (context->offset == 0 && !context->activation->caller) ||
                                       (context->forks > MOST_FORKS && context->misses == 0 &&
                                        !context->is_slow && jit->instruction->starts_step));
}

bool translate(Jit *jit)
{
    Context *context = &jit->context;
    uint32_t offset = context->offset;
    jit->instruction = frame_instruction(jit->vm->frame);
    jit->first = operand_cell(context->activation, offset);
    jit->top = top_cell(context->activation, offset);
    jit->has_stored = false;
    if (needs_version(jit) && !choose_version(jit))
        return false;
    context->is_in_version = true;
    mark(jit, (Mark){.kind = MARK_INSTRUCTION});
    make_room_for_facts(jit);

    Translation translation = translate_quickly(jit);
    if (translation == UNTRANSLATED)
        translation = translate_with_helper(jit);
    if (translation == UNTRANSLATED)
        exit_if(jit, ALWAYS, EXIT_INTERPRETER);
    if (translation != TRANSLATED)
        return translation == TRANSFERRED;
    jump(jit, offset + 1);
    if (jit->has_stored) {
        mark(jit, (Mark){.kind = MARK_INSTRUCTION});
        go_to(jit, offset + 2);
        jit->ahead++;
    }
    return true;
}
