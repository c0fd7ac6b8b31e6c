// Guards and exits. An exit costs the machine code one jump, to a stub that names it. All the work
// of leaving is done in C, from the context that the exit has kept.
#include <string.h>

#include "vm/interpreter/interpreter.h"
#include "vm/jit/compiler.h"

// ---- Exits ----

Context keep_context(Jit *jit)
{
    Context kept = jit->context;
    size_t size = kept.fact_count * sizeof(Fact);
    const Exit *last = jit->exits.count > 0 ? VECTOR_LAST(&jit->exits) : NULL;
    bool is_same = last && last->context.fact_count == kept.fact_count &&
                   memcmp(last->context.facts, jit->facts, size) == 0;
    kept.facts = is_same ? last->context.facts : arena_copy(&jit->arena, jit->facts, size);
    jit->context_bytes += sizeof(Exit) + (is_same ? 0 : size);
    return kept;
}

void resume_context(Jit *jit, const Context *context)
{
    jit->context = *context;
    jit->context.facts = jit->facts;
    for (uint32_t i = 0; i < context->fact_count; i++)
        jit->facts[i] = context->facts[i];
}

Exit *exit_if(Jit *jit, JumpCondition condition, ExitKind kind)
{
    Exit *exit = ARENA_NEW(&jit->arena, Exit);
    *exit = (Exit){.context = keep_context(jit),
                   .number = jit->exits.count + 1,
                   .kind = kind,
                   .cell = NO_CELL,
                   .jump = emit_jump(&jit->code, condition, jit->stubs.here),
                   .is_unconditional = condition == ALWAYS};
    exit->context.misses += kind == EXIT_GUARD;
    exit->context.is_slow |= kind == EXIT_SLOW;
    exit->context.forks++;
    emit_move(&jit->stubs, in(SCRATCH), immediate(jit->exits.count));
    emit_jump(&jit->stubs, ALWAYS, jit->leave);
    VECTOR_PUSH(&jit->arena, &jit->exits, exit);
    return exit;
}

Exit *expect(Jit *jit, Location left, JumpCondition condition, Location right, ExitKind kind,
             const char *check)
{
    emit_compare(&jit->code, left, right);
    Exit *exit = exit_if(jit, opposite(condition), kind);
    exit->check = check;
    return exit;
}

static void rebuild_value(Value *value, const Fact *fact, const uint64_t registers[REGISTER_COUNT])
{
    if (!fact->is_stored)
        value->as.integer = fact->is_constant ? fact->constant : (int64_t)registers[fact->reg];
    value->tag = fact->tag;
}

void rebuild_state(Vm *vm, const Context *context, const uint64_t registers[REGISTER_COUNT])
{
    Frame *real = vm->frames + (registers[FRAME_REGISTER] - (uintptr_t)vm->frames) / sizeof(Frame);
    for (const Fact *fact = context->facts; fact < context->facts + context->fact_count; fact++)
        rebuild_value(fact->cell < 0 ? &vm->stack[-1 - fact->cell] : &real->slots[fact->cell], fact,
                      registers);
    // An inlined call has written only the closure and the owner of its frame.
    for (const Activation *each = context->activation; each->caller; each = each->caller) {
        Frame *frame = real + each->depth;
        frame->routine = each->routine;
        frame->slots = real->slots + each->base;
        frame->call = NULL;
        frame->kind = each->kind;
        frame[-1].offset = each->call_offset;
    }
    vm->frame = real + context->activation->depth;
    vm->frame->offset = context->offset;
    vm->stats.steps += (uint64_t)context->steps;
    vm->stats.calls += (uint64_t)context->calls;
    reset_top(vm);
}

// ---- Guards ----

const char *tag_name(uint8_t tag)
{
    return tag == TAG_INSTANCE ? "instance"
           : tag == TAG_BOX    ? "box"
                               : value_type_name((Value){.tag = tag});
}

const char *shape_name(uint8_t tag, const void *shape)
{
    return tag == TAG_INSTANCE ? ((const Layout *)shape)->class->name
                               : ((const Routine *)shape)->code->name;
}

// In assembled code a collection can clear a slot that is read later. The machine code is left for
// that, but the compiler may meet it, and must then not trust the fact to look at the value.
uint8_t guard_tag(Jit *jit, Cell cell)
{
    uint8_t tag = (uint8_t)actual_value(jit, cell).tag;
    const Fact *fact = find_fact(&jit->context, cell);
    if (fact)
        return fact->tag == tag ? tag : UNKNOWN_TAG;
    if (jit->context.misses >= MOST_MISSES)
        return UNKNOWN_TAG;
    expect(jit, tag_at(memory_of(jit, cell)), IF_EQUAL, immediate(tag), EXIT_GUARD, tag_name(tag))
        ->cell = cell;
    learn_tag(jit, cell, tag);
    return tag;
}

const void *shape_of(Value value)
{
    switch (value.tag) {
    case TAG_FUNCTION: return value.as.routine;
    case TAG_CLOSURE: return value.as.closure->routine;
    case TAG_GENERATOR: return value.as.generator->routine;
    case TAG_INSTANCE: return value.as.instance->layout;
    default: return NULL;
    }
}

const void *guard_shape(Jit *jit, Cell cell)
{
    if (!has_shape(guard_tag(jit, cell)))
        return NULL;
    const Fact *fact = find_fact(&jit->context, cell);
    if (fact->shape || jit->context.misses >= MOST_SHAPES)
        return fact->shape;
    const void *shape = shape_of(actual_value(jit, cell));
    Register reg = load_register(jit, cell);
    Location place = fact->tag == TAG_INSTANCE    ? MEMBER_AT(reg, Instance, layout)
                     : fact->tag == TAG_CLOSURE   ? MEMBER_AT(reg, Closure, routine)
                     : fact->tag == TAG_GENERATOR ? MEMBER_AT(reg, Generator, routine)
                                                  : in(reg);
    expect(jit, place, IF_EQUAL, address_of(shape), EXIT_GUARD, shape_name(fact->tag, shape))
        ->cell = cell;
    for (uint32_t i = 0; i < jit->context.fact_count; i++)
        if (jit->facts[i].reg == reg)
            jit->facts[i].shape = shape;
    return shape;
}

void guard_result_tag(Jit *jit, Location place, uint8_t tag)
{
    expect(jit, place, IF_EQUAL, immediate(tag), EXIT_GUARD, tag_name(tag))->cell = RESULT_CELL;
}

uint8_t guard_place(Jit *jit, Location place, Value actual)
{
    if (jit->context.misses >= MOST_MISSES)
        return UNKNOWN_TAG;
    guard_result_tag(jit, tag_at(place), (uint8_t)actual.tag);
    return (uint8_t)actual.tag;
}

void load_result(Jit *jit, Location place, uint8_t tag)
{
    if (tag == UNKNOWN_TAG) {
        copy_value(jit, memory_of(jit, jit->first), place);
        forget(jit, jit->first);
    } else if (has_payload(tag)) {
        emit_move(&jit->code, in(define_result(jit, tag)), payload_at(place));
    } else {
        define_constant(jit, jit->first, (Value){.tag = tag});
    }
}

// Growing the stacks and the depth limit are the interpreter's work.
void guard_frame_room(Jit *jit, uint32_t frames, Cell end, ExitKind kind)
{
    Context *context = &jit->context;
    if (frames > context->spare_frames) {
        emit_address(&jit->code, SCRATCH, FRAME_AT(frames, routine));
        expect(jit, in(SCRATCH), IF_NOT_ABOVE, VM_AT(deepest_frame), kind,
               "the calls have been so deep before");
        context->spare_frames = frames;
    }
    if (end > context->spare_end) {
        emit_address(&jit->code, SCRATCH, memory_of(jit, end));
        expect(jit, in(SCRATCH), IF_NOT_ABOVE, VM_AT(stack_end), kind, "the stack has room");
        context->spare_end = end;
    }
}

// The budget is so much smaller than the limit that no context's steps can pass that. So the code
// need only look where it counts.
void count_down_to(Jit *jit, int32_t steps, int32_t calls)
{
    Context *context = &jit->context;
    int32_t counted = context->steps - steps;
    if (context->calls != calls)
        emit_add(&jit->code, VM_AT(stats.calls), context->calls - calls);
    if (counted != 0)
        emit_add(&jit->code, in(BUDGET_REGISTER), -counted);
    context->steps = steps;
    context->calls = calls;
    if (counted > 0 && jit->vm->options.max_steps != NO_LIMIT)
        exit_if(jit, IF_LESS, EXIT_INTERPRETER)->check = "the step limit is far";
}
