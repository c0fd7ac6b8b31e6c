// Calls, returns and generators. Every call starts as if it were inlined: the callee's slots are
// more cells, and the compiler walks on into its code. For a callee that is not to be inlined, the
// frame is then made real. Its arguments stay in their registers either way, and the first block
// has versions like any other, so the callee knows their types.
#include "vm/fused/ops.h"
#include "vm/interpreter/interpreter.h"
#include "vm/jit/compiler.h"

enum {
    LONGEST_INLINED = 100, // instructions
    DEEPEST_INLINED = 5,
    MOST_INLINED = 100, // calls in one routine
};

// ---- Entering ----

static bool should_inline(Jit *jit, const Activation *callee)
{
    const Routine *routine = callee->routine;
    const Profile *profile = analysed_profile(jit, routine);
    if (routine->code->instructions.count > LONGEST_INLINED || callee->depth > DEEPEST_INLINED ||
        profile->needs_interpreter || (profile->has_loop && !routine->is_generator))
        return false;
    const Activation *outer = callee->caller;
    for (; outer->caller; outer = outer->caller)
        if (outer->routine == routine)
            return false;
    return profile_of(jit, outer->routine)->inlined_count++ < MOST_INLINED;
}

// Versions are found by their activation, so the same call must always give the same one.
static const Activation *activation_for(Jit *jit, Activation callee)
{
    callee.caller = jit->context.activation;
    callee.depth = callee.caller->depth + 1;
    callee.call_offset = jit->context.offset;
    uint64_t key[] = {(uintptr_t)callee.caller, callee.call_offset, callee.routine->index,
                      (uint64_t)callee.base};
    uint32_t *index =
        table_at(&jit->arena, &jit->activation_indexes, (Text){(const char *)key, sizeof key});
    if (*index == NO_INDEX) {
        *index = jit->activations.count;
        callee.is_inlined = should_inline(jit, &callee);
        VECTOR_PUSH(&jit->arena, &jit->activations,
                    arena_copy(&jit->arena, &callee, sizeof callee));
    }
    return jit->activations.items[*index];
}

// False for a frame so large that entering it is charged.
static bool guard_room_for(Jit *jit, const Routine *routine, Cell base)
{
    if (routine->entry_work > 0)
        return false;
    guard_frame_room(jit, jit->context.activation->depth + 1, base + (Cell)routine->frame_size,
                     EXIT_INTERPRETER);
    return true;
}

// The callee can change the globals, and a collection in it the slots that are out of scope.
static bool outlasts_call(Cell cell, const Activation *callee)
{
    while (cell < callee->caller->base)
        callee = callee->caller;
    const Routine *routine = callee->caller->routine;
    uint32_t slot = (uint32_t)(cell - callee->caller->base);
    return slot >= routine->slot_count || routine_slot_in_scope(routine, callee->call_offset, slot);
}

static void store_callers(Jit *jit, const Activation *callee)
{
    release_globals(jit);
    for (uint32_t i = jit->context.fact_count; i-- > 0;) {
        Fact *fact = &jit->facts[i];
        if (fact->cell >= callee->base)
            continue;
        if (!is_live(jit, fact->cell) || !outlasts_call(fact->cell, callee)) {
            release(jit, fact);
            continue;
        }
        write_back(jit, fact);
        fact->reg = NO_REGISTER;
    }
    for (const Activation *each = callee; each->caller; each = each->caller) {
        emit_move(&jit->code, FRAME_AT(each->depth, routine), address_of(each->routine));
        emit_address(&jit->code, SCRATCH, memory_of(jit, each->base));
        emit_move(&jit->code, FRAME_AT(each->depth, slots), in(SCRATCH));
        emit_move(&jit->code, FRAME_AT(each->depth, kind), immediate(each->kind));
        emit_move(&jit->code, FRAME_AT(each->depth - 1, offset), immediate(each->call_offset));
        if (each != callee)
            emit_move(&jit->code, FRAME_AT(each->depth, call), immediate(0));
    }
}

static void move_frame_registers(Jit *jit, const Activation *callee, int32_t direction)
{
    emit_add(&jit->code, in(FRAME_REGISTER), direction * (int32_t)(callee->depth * sizeof(Frame)));
    if (callee->base > 0)
        emit_add(&jit->code, in(SLOTS_REGISTER), direction * callee->base * (int32_t)sizeof(Value));
}

// Puts the context back in the caller, and gives the cell for the result.
static Cell leave_activation(Jit *jit, const Activation *callee)
{
    jit->context.activation = callee->caller;
    jit->context.offset = callee->call_offset;
    return operand_cell(callee->caller, callee->call_offset);
}

static uint32_t offset_after(const Activation *callee, bool is_done)
{
    const Instruction *call =
        &callee->caller->routine->code->instructions.items[callee->call_offset];
    return callee->kind == FRAME_NEXT && is_done ? call->b : callee->call_offset + 1;
}

static void give_instance(Jit *jit, const Activation *callee, Cell result)
{
    emit_move(&jit->code, in(define_register(jit, result, TAG_INSTANCE)),
              FRAME_AT(callee->depth, owner));
    find_fact(&jit->context, result)->shape = callee->layout;
}

// The code that a return comes to, with the payload in SCRATCH and the tag in SECOND_SCRATCH. What
// follows it is compiled when the call has returned often enough.
static void emit_landing(Jit *jit, const Activation *callee)
{
    Context *context = &jit->context;
    move_frame_registers(jit, callee, -1);
    Cell result = leave_activation(jit, callee);
    forget_from(jit, result);
    context->steps = context->calls = context->spare_end = 0;
    context->spare_frames = 0;
    if (callee->kind == FRAME_INIT) {
        give_instance(jit, callee, result);
    } else {
        emit_move(&jit->code, memory_of(jit, result), in(SCRATCH));
        emit_move(&jit->code, tag_at(memory_of(jit, result)), in(SECOND_SCRATCH));
    }
    if (callee->kind == FRAME_NEXT) {
        emit_compare(&jit->code, in(SECOND_SCRATCH), immediate(TAG_DONE));
        go_to(jit, offset_after(callee, true));
        exit_if(jit, IF_EQUAL, EXIT_BRANCH);
        context->offset = callee->call_offset;
    }
    go_to(jit, offset_after(callee, false));
    exit_if(jit, ALWAYS, EXIT_BRANCH);
}

static void make_frame_real(Jit *jit, const Activation *callee)
{
    store_callers(jit, callee);
    Context inside = jit->context;
    Fact facts[MOST_FACTS];
    inside.facts = facts;
    inside.fact_count = 0;
    for (uint32_t i = 0; i < jit->context.fact_count; i++) {
        facts[inside.fact_count] = jit->facts[i];
        facts[inside.fact_count].cell -= callee->base;
        inside.fact_count += jit->facts[i].cell >= callee->base;
    }
    inside.activation = &profile_of(jit, callee->routine)->activation;
    inside.spare_frames = inside.loop = 0;
    inside.spare_end = 0;
    inside.forks = UINT8_MAX / 2; // so that a resumed generator starts with a version too

    CodeAddress call = emit_call(&jit->code);
    emit_landing(jit, callee);
    redirect_jump(&jit->code, call, jit->code.here);
    emit_link(&jit->code, FRAME_AT(callee->depth, call));
    move_frame_registers(jit, callee, +1);
    resume_context(jit, &inside);
}

// The slots are filled in, and no guard can fail any more.
static Translation enter(Jit *jit, Activation wanted, uint32_t offset)
{
    const Activation *callee = activation_for(jit, wanted);
    take_step(jit);
    jit->context.calls++;
    for (Cell cell = jit->first; cell < callee->base; cell++)
        forget(jit, cell);
    jit->context.activation = callee;
    go_to(jit, offset);
    jit->context.came_back = false;
    if (!callee->is_inlined)
        make_frame_real(jit, callee);
    return TRANSFERRED;
}

static Translation enter_at_start(Jit *jit, Activation callee)
{
    const Routine *routine = callee.routine;
    analysed_profile(jit, routine);
    forget_from(jit, callee.base + (Cell)routine->parameter_count);
    for (uint32_t slot = routine->parameter_count; slot < routine->slot_count; slot++) {
        make_room_for_facts(jit);
        if (!is_spill_slot(routine, slot))
            define_constant(jit, callee.base + (Cell)slot, NIL_VALUE);
    }
    return enter(jit, callee, 0);
}

// ---- Calling ----

// The arguments lie from `base` up to `end`. A closure is in the cell `closure`.
static Translation call(Jit *jit, Activation callee, Cell end, Cell closure)
{
    const Routine *routine = callee.routine;
    if (!routine || routine->parameter_count != (uint32_t)(end - callee.base))
        return UNTRANSLATED;
    if (routine->is_generator) {
        if (callee.kind != FRAME_CALL || (routine->is_closure && closure != jit->first))
            return UNTRANSLATED;
        call_helper(jit, help_new_generator, jit->first, routine->index,
                    (uint32_t)(callee.base - jit->first));
        learn_tag(jit, jit->first, TAG_GENERATOR);
        find_fact(&jit->context, jit->first)->shape = routine;
        return TRANSLATED;
    }
    if (!guard_room_for(jit, routine, callee.base))
        return UNTRANSLATED;
    if (routine->is_closure)
        emit_move(&jit->code, FRAME_AT(jit->context.activation->depth + 1, closure),
                  payload_of(jit, find_fact(&jit->context, closure)));
    if (routine->boxed_parameter_count > 0)
        call_helper(jit, help_box_parameters, callee.base, routine->index, 0);
    return enter_at_start(jit, callee);
}

static Translation call_function_in(Jit *jit, Cell function)
{
    uint8_t tag = guard_tag(jit, function);
    const Routine *routine =
        tag == TAG_FUNCTION || tag == TAG_CLOSURE ? guard_shape(jit, function) : NULL;
    if (tag == TAG_BUILTIN) {
        call_helper(jit, help_call_builtin, jit->first, (uint32_t)(function - jit->first),
                    (uint32_t)(jit->top - jit->first - 1));
        return TRANSLATED;
    }
    return call(jit, (Activation){.routine = routine, .base = jit->first + 1}, jit->top, function);
}

// The function in a field comes to the spare cell, where the compiler can look at it.
static Translation call_field(Jit *jit, uint32_t field)
{
    Value *actual = &jit->vm->frame->slots[jit->top - jit->context.activation->base];
    *actual = actual_value(jit, jit->first).as.instance->fields[field];
    Register object = load_register(jit, jit->first);
    forget(jit, jit->top);
    copy_value(jit, memory_of(jit, jit->top),
               nth_value(MEMBER_AT(object, Instance, fields[0]), field));
    return call_function_in(jit, jit->top);
}

static Translation call_on_instance(Jit *jit)
{
    const Layout *layout = guard_shape(jit, jit->first);
    uint32_t name = jit->instruction->a;
    Activation callee = {.base = jit->first};
    const Selector *selector = layout ? layout_find(layout, name) : NULL;
    if (layout && jit->instruction->opcode == BC_CALL_SUPER)
        callee.routine = find_super_method(jit->vm, jit->context.activation->routine, layout, name);
    else if (selector && !selector->method)
        return call_field(jit, selector->field);
    else if (selector)
        callee.routine = selector->method;
    return call(jit, callee, jit->top, NO_CELL);
}

// The guard on the class stands for the test of the type, and the table is read only now.
static Translation call_by_slot(Jit *jit, MethodSlot wanted)
{
    const Layout *layout =
        guard_tag(jit, jit->first) == TAG_INSTANCE ? guard_shape(jit, jit->first) : NULL;
    const Routine *method = layout ? find_typed_method(jit->vm, layout, wanted) : NULL;
    return call(jit, (Activation){.routine = method, .base = jit->first}, jit->top, NO_CELL);
}

// The instance is made above the arguments, and then they all move round by one cell.
static Translation call_new_instance(Jit *jit, const Layout *layout)
{
    const Routine *init = layout->init;
    uint32_t count = jit->instruction->b;
    if (!init && count == 0) {
        allocate_instance(jit, layout, jit->first);
        return TRANSLATED;
    }
    if (!init || init->parameter_count != count + 1 || init->is_generator ||
        init->boxed_parameter_count > 0 || !guard_room_for(jit, init, jit->first))
        return UNTRANSLATED;
    allocate_instance(jit, layout, jit->top + 1);
    emit_move(&jit->code, FRAME_AT(jit->context.activation->depth + 1, owner),
              in(load_register(jit, jit->top + 1)));
    for (Cell cell = jit->first + (Cell)count; cell > jit->first; cell--) {
        make_room_for_facts(jit);
        copy_cell(jit, cell, cell - 1);
    }
    copy_cell(jit, jit->first, jit->top + 1);
    return enter_at_start(
        jit,
        (Activation){.routine = init, .base = jit->first, .kind = FRAME_INIT, .layout = layout});
}

// ---- Generators ----

// The generator is about to be emptied, or has been filled. Only the slow way tells the collector.
static void tell_collector(Jit *jit, Location generator, Cell spare, bool is_filled)
{
    if (!jit->context.is_slow)
        return;
    emit_move(&jit->code, in(define_register(jit, spare, TAG_GENERATOR)), generator);
    call_helper(jit, help_barrier, spare, is_filled, 0);
}

static Translation resume(Jit *jit, Cell cell, FrameKind kind)
{
    Assembler *a = &jit->code;
    const Generator *actual = actual_value(jit, cell).as.generator;
    const Routine *routine = guard_shape(jit, cell);
    if (!routine || jit->context.misses >= MOST_MISSES ||
        (actual->state != GENERATOR_NEW && actual->state != GENERATOR_PAUSED) ||
        !guard_room_for(jit, routine, jit->first))
        return UNTRANSLATED;
    Register reg = load_register(jit, cell);
    expect(jit, MEMBER_AT(reg, Generator, state), IF_EQUAL, immediate(actual->state), EXIT_GUARD,
           actual->state == GENERATOR_NEW ? "the generator is new" : "the generator is paused");
    if (actual->state == GENERATOR_PAUSED)
        expect(jit, MEMBER_AT(reg, Generator, offset), IF_EQUAL, immediate(actual->offset),
               EXIT_GUARD, "the generator is at the same `yield`");
    guard_unwatched(jit, reg);
    Location owner = FRAME_AT(jit->context.activation->depth + 1, owner);
    emit_move(a, owner, in(reg));
    tell_collector(jit, owner, jit->top, false);

    emit_move(a, in(SCRATCH), owner);
    emit_move(a, FRAME_AT(jit->context.activation->depth + 1, closure),
              MEMBER_AT(SCRATCH, Generator, closure));
    emit_move(a, MEMBER_AT(SCRATCH, Generator, state), immediate(GENERATOR_RUNNING));
    emit_move(a, MEMBER_AT(SCRATCH, Generator, resume), immediate(0));
    forget_from(jit, jit->first);
    for (uint32_t i = 0; i < actual->saved_count; i++)
        copy_value(jit, memory_of(jit, jit->first + (Cell)i),
                   nth_value(MEMBER_AT(SCRATCH, Generator, saved[0]), i));
    return enter(jit, (Activation){.routine = routine, .base = jit->first, .kind = kind},
                 actual->state == GENERATOR_NEW ? 0 : actual->offset + 1);
}

static void pause_generator(Jit *jit)
{
    Assembler *a = &jit->code;
    const Activation *activation = jit->context.activation;
    uint32_t offset = jit->context.offset;
    for (Cell cell = activation->base; cell < jit->first; cell++)
        store_cell(jit, nth_value(MEMBER_AT(SCRATCH, Generator, saved[0]), cell - activation->base),
                   cell);
    emit_move(a, MEMBER_AT(SCRATCH, Generator, closure), FRAME_AT(activation->depth, closure));
    emit_move(a, MEMBER_AT(SCRATCH, Generator, saved_count),
              immediate(jit->first - activation->base));
    emit_move(a, MEMBER_AT(SCRATCH, Generator, offset), immediate(offset));
    emit_move(a, MEMBER_AT(SCRATCH, Generator, resume),
              address_of(fused_op_at(activation->routine, offset + 1)));
    emit_move(a, MEMBER_AT(SCRATCH, Generator, state), immediate(GENERATOR_PAUSED));
    tell_collector(jit, FRAME_AT(activation->depth, owner), jit->top, true);
}

Translation call_next(Jit *jit, Cell source)
{
    if (guard_tag(jit, source) == TAG_GENERATOR)
        return resume(jit, source, FRAME_NEXT);
    const Layout *layout = guard_shape(jit, source);
    const Selector *next = layout ? layout_find(layout, jit->vm->program.next_name) : NULL;
    if (!next)
        return UNTRANSLATED;
    copy_cell(jit, jit->first, source);
    return call(jit, (Activation){.routine = next->method, .base = jit->first, .kind = FRAME_NEXT},
                jit->first + 1, NO_CELL);
}

Translation translate_call(Jit *jit)
{
    const Program *program = &jit->vm->program;
    const Instruction *instruction = jit->instruction;
    switch (instruction->opcode) {
    case BC_CALL: return call_function_in(jit, jit->first);
    case BC_NEW: return call_new_instance(jit, &program->layouts[instruction->a]);
    case BC_NEW_IN: // the collector that has pools never runs with a tier
        return guard_tag(jit, jit->top - 1) == TAG_POOL
                   ? call_new_instance(jit, &program->layouts[instruction->a])
                   : UNTRANSLATED;
    case BC_CALL_TYPED:
        return call_by_slot(jit, program->bytecode->method_slots.items[instruction->a]);
    case BC_CALL_FUNCTION:
        return call(jit,
                    (Activation){.routine = &program->routines[instruction->a], .base = jit->first},
                    jit->top, NO_CELL);
    default: break;
    }
    uint8_t tag = guard_tag(jit, jit->first);
    if (tag == TAG_INSTANCE)
        return call_on_instance(jit);
    uint32_t only_method = tag == TAG_WEAK ? program->get_name : program->next_name;
    if (instruction->opcode != BC_CALL_METHOD || instruction->a != only_method ||
        instruction->b > 0)
        return UNTRANSLATED;
    if (tag == TAG_ITERATOR || tag == TAG_WEAK) {
        call_helper(jit, tag == TAG_WEAK ? help_read_weak : help_next, jit->first, 0, 0);
        return TRANSLATED;
    }
    return tag == TAG_GENERATOR ? resume(jit, jit->first, FRAME_CALL) : UNTRANSLATED;
}

// ---- Returning ----

static Translation return_from_inlined(Jit *jit, const Activation *callee)
{
    const Fact *fact = find_fact(&jit->context, jit->first);
    bool is_done = fact && fact->tag == TAG_DONE;
    take_step(jit);
    Cell result = leave_activation(jit, callee);
    if (callee->kind != FRAME_INIT && result != jit->first)
        copy_cell(jit, result, jit->first);
    forget_from(jit, result + 1);
    if (callee->kind == FRAME_INIT)
        give_instance(jit, callee, result);
    go_to(jit, offset_after(callee, is_done));
    return TRANSFERRED;
}

static Translation return_from_real(Jit *jit)
{
    release_globals(jit);
    const Fact *fact = find_fact(&jit->context, jit->first);
    if (!fact || has_payload(fact->tag))
        emit_move(&jit->code, in(SCRATCH),
                  fact ? payload_of(jit, fact) : memory_of(jit, jit->first));
    emit_move(&jit->code, in(SECOND_SCRATCH),
              fact ? immediate(fact->tag) : tag_at(memory_of(jit, jit->first)));
    emit_return(&jit->code, FRAME_AT(0, call));
    return ENDED;
}

Translation translate_return(Jit *jit)
{
    const Activation *activation = jit->context.activation;
    bool yields = jit->instruction->opcode == BC_YIELD;
    if (activation->routine->code->kind == CODE_TOP || activation->routine->entry_work > 0 ||
        (activation->kind == FRAME_NEXT && guard_tag(jit, jit->first) == UNKNOWN_TAG))
        return UNTRANSLATED;
    if (!activation->caller) {
        emit_test_bits(&jit->code, FRAME_AT(0, call), MACHINE_CODE_BIT);
        exit_if(jit, IF_EQUAL, EXIT_INTERPRETER)->check = "machine code made the call";
        count_down_to(jit, -(int32_t)jit->instruction->starts_step, 0);
    }
    if (activation->routine->is_generator)
        emit_move(&jit->code, in(SCRATCH), FRAME_AT(activation->depth, owner));
    if (yields) {
        guard_unwatched(jit, SCRATCH);
        pause_generator(jit);
    } else if (activation->routine->is_generator) {
        emit_move(&jit->code, MEMBER_AT(SCRATCH, Generator, state), immediate(GENERATOR_FINISHED));
        define_constant(jit, jit->first, DONE_VALUE);
    }
    return activation->caller ? return_from_inlined(jit, activation) : return_from_real(jit);
}
