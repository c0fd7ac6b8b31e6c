// Lazy basic block versioning (Chevalier-Boisvert and Feeley, ECOOP 2015). Where ways meet, a block
// is compiled once for each context that reaches it. So what one block has checked, the next may
// assume, and no analysis of types is needed.
//
// A loop's head is compiled again when the code comes round to it, because it then knows the types
// of what the body uses, and has that in registers. The new version replaces the old one: whoever
// enters the loop later checks and loads these values once, before it.
#include "vm/jit/compiler.h"

enum {
    EAGER_VERSIONS = 3,   // so many are made just because more is known
    MOST_VERSIONS = 10,   // after these comes one that assumes nothing
    MOST_GENERATIONS = 3, // of a loop's head
};

// ---- Comparing contexts ----

static const void *known_shape(const Fact *fact)
{
    return has_shape(fact->tag) ? fact->shape : NULL;
}

// Whether `a` knows all that `b` does about types.
static bool implies(const Context *a, const Context *b)
{
    for (const Fact *wanted = b->facts; wanted < b->facts + b->fact_count; wanted++) {
        const Fact *fact = find_fact(a, wanted->cell);
        if (!fact || fact->tag != wanted->tag ||
            (known_shape(wanted) && known_shape(wanted) != fact->shape))
            return false;
    }
    return a->spare_frames >= b->spare_frames && a->spare_end >= b->spare_end;
}

// Whether the assumptions are true of the running program, so that guards can make sure of them.
static bool holds_now(const Jit *jit, const Context *assumed)
{
    const Vm *vm = jit->vm;
    for (const Fact *fact = assumed->facts; fact < assumed->facts + assumed->fact_count; fact++) {
        Value value = actual_value(jit, fact->cell);
        const Fact *known = find_fact(&jit->context, fact->cell);
        if (value.tag != fact->tag || (known && known->tag != fact->tag) ||
            (known_shape(fact) && known_shape(fact) != shape_of(value)))
            return false;
    }
    const Activation *activation = assumed->activation;
    return vm->deepest_frame - vm->frame + activation->depth >= assumed->spare_frames &&
           vm->stack_end - vm->frame->slots + activation->base >= assumed->spare_end;
}

// ---- Jumping to a version ----

static bool is_still_read(const Register *sources, Register reg)
{
    for (unsigned to = 0; to < REGISTER_COUNT; to++)
        if (sources[to] == reg && to != reg)
            return true;
    return false;
}

// Each register gets what its source held at the start. A move waits until nobody needs the old
// value of its register, and where all wait for each other, one value steps aside.
static void move_in_parallel(Jit *jit, Register sources[REGISTER_COUNT])
{
    for (;;) {
        Register waiting = NO_REGISTER, ready = NO_REGISTER;
        for (unsigned to = 0; to < REGISTER_COUNT; to++)
            if (sources[to] != NO_REGISTER && sources[to] != to)
                *(is_still_read(sources, (Register)to) ? &waiting : &ready) = (Register)to;
        if (ready != NO_REGISTER) {
            emit_move(&jit->code, in(ready), in(sources[ready]));
            sources[ready] = NO_REGISTER;
        } else if (waiting != NO_REGISTER) {
            emit_move(&jit->code, in(SCRATCH), in(waiting));
            for (unsigned to = 0; to < REGISTER_COUNT; to++)
                sources[to] = sources[to] == waiting ? SCRATCH : sources[to];
        } else {
            return;
        }
    }
}

static void store_for(Jit *jit, const Context *target)
{
    for (uint32_t i = 0; i < jit->context.fact_count; i++) {
        Fact *fact = &jit->facts[i];
        const Fact *wanted = find_fact(target, fact->cell);
        if (wanted->is_stored)
            write_back_payload(jit, fact);
        if (wanted->stored_tag != UNKNOWN_TAG)
            write_back_tag(jit, fact);
    }
}

static void load_for(Jit *jit, const Context *target)
{
    const Fact *end = target->facts + target->fact_count;
    Register sources[REGISTER_COUNT];
    for (unsigned to = 0; to < REGISTER_COUNT; to++)
        sources[to] = NO_REGISTER;
    for (const Fact *wanted = target->facts; wanted < end; wanted++)
        if (wanted->reg != NO_REGISTER)
            sources[wanted->reg] = find_fact(&jit->context, wanted->cell)->reg;
    move_in_parallel(jit, sources);
    for (const Fact *wanted = target->facts; wanted < end; wanted++) {
        const Fact *fact = find_fact(&jit->context, wanted->cell);
        if (wanted->reg != NO_REGISTER && fact->reg == NO_REGISTER)
            emit_move(&jit->code, in(wanted->reg), payload_of(jit, fact));
    }
}

static void jump_to_version(Jit *jit, const Version *version)
{
    const Context *target = &version->context;
    for (uint32_t i = jit->context.fact_count; i-- > 0;)
        if (!find_fact(target, jit->facts[i].cell))
            release(jit, &jit->facts[i]);
    for (const Fact *fact = target->facts; fact < target->facts + target->fact_count; fact++) {
        guard_tag(jit, fact->cell);
        if (known_shape(fact))
            guard_shape(jit, fact->cell);
    }
    guard_frame_room(jit, target->spare_frames, target->spare_end, EXIT_GUARD);
    count_down_to(jit, target->steps, target->calls);
    store_for(jit, target);
    load_for(jit, target);
    emit_jump(&jit->code, ALWAYS, version->address);
}

// ---- Starting a version ----

// Other ways will lead here with other values, so no fact may rest on a constant or on sharing.
static void generalise(Jit *jit, Fact *fact)
{
    if (fact->reg == NO_REGISTER ? fact->is_constant : is_shared(jit, fact)) {
        Register reg = free_register(jit, fact->tag);
        if (reg == NO_REGISTER)
            write_back_payload(jit, fact);
        else
            emit_move(&jit->code, in(reg), payload_of(jit, fact));
        fact->reg = reg;
    }
    fact->is_constant = false;
    fact->shape = known_shape(fact);
    if (fact->stored_tag != fact->tag)
        fact->stored_tag = UNKNOWN_TAG;
}

// What differs between versions already is likely to change again, so it is not assumed.
static void forget_differences(Jit *jit, const Version *versions)
{
    for (const Version *version = versions; version; version = version->next) {
        for (uint32_t i = jit->context.fact_count; i-- > 0;) {
            Fact *fact = &jit->facts[i];
            const Fact *other = find_fact(&version->context, fact->cell);
            if (other && other->tag != fact->tag)
                release(jit, fact);
            else if (other && other->shape != known_shape(fact) && !fact->is_constant)
                fact->shape = NULL;
        }
    }
}

static void forget_everything(Jit *jit)
{
    while (jit->context.fact_count > 0)
        release(jit, jit->facts);
    jit->context.spare_frames = 0;
    jit->context.spare_end = 0;
}

static Version *start_version(Jit *jit, uint32_t *first, bool is_head)
{
    Context *context = &jit->context;
    for (uint32_t i = 0; i < context->fact_count; i++)
        generalise(jit, &jit->facts[i]);
    Version *version = ARENA_NEW(&jit->arena, Version);
    version->number = jit->versions.count + 1;
    version->next = *first == NO_INDEX ? NULL : jit->versions.items[*first];
    *first = jit->versions.count;
    VECTOR_PUSH(&jit->arena, &jit->versions, version);
    if (is_head)
        context->loop = version->number;
    context->misses = context->forks = 0;
    context->is_in_version = true;
    version->context = keep_context(jit);
    version->address = jit->code.here;
    mark(jit, (Mark){.kind = MARK_VERSION, .version = version});
    return version;
}

// ---- Choosing ----

// The blocks of a loop have their own versions for each version of its head. Otherwise those of the
// first round would take all places, and the later rounds would have to forget what they know.
static uint32_t *first_version(Jit *jit, bool is_head)
{
    const Context *context = &jit->context;
    uint64_t key[] = {(uintptr_t)context->activation, context->offset, is_head ? 0 : context->loop};
    return table_at(&jit->arena, &jit->first_versions, (Text){(const char *)key, sizeof key});
}

// The newest version that needs no guard, or else the newest that suits the running program.
static Version *best_version(const Jit *jit, Version *versions, bool is_loop_head)
{
    Version *best = NULL;
    for (Version *version = versions; version; version = version->next) {
        if (version->is_replaced)
            continue;
        bool needs_no_guard = implies(&jit->context, &version->context);
        if (needs_no_guard && implies(&version->context, &jit->context))
            return version;
        bool is_better =
            !best || (needs_no_guard && !is_loop_head && !implies(&jit->context, &best->context));
        if (is_better && (needs_no_guard ||
                          (jit->context.misses < MOST_MISSES && holds_now(jit, &version->context))))
            best = version;
    }
    return best;
}

static bool should_replace(const Jit *jit, const Version *head)
{
    const Context *context = &jit->context;
    return context->came_back && head->generation < MOST_GENERATIONS &&
           (head->generation == 0 ||
            (implies(context, &head->context) && !implies(&head->context, context)));
}

bool choose_version(Jit *jit)
{
    Context *context = &jit->context;
    mark(jit, (Mark){.kind = MARK_TRANSITION});
    for (uint32_t i = context->fact_count; i-- > 0;)
        if (!is_live(jit, jit->facts[i].cell))
            release(jit, &jit->facts[i]);
    bool is_loop_head =
        profile_of(jit, context->activation->routine)->points[context->offset].is_loop_head;
    bool is_head = is_loop_head || (context->offset == 0 && !context->activation->caller);
    uint32_t *first = first_version(jit, is_head), count = 0, in_use = 0;
    Version *versions = *first == NO_INDEX ? NULL : jit->versions.items[*first];
    for (const Version *version = versions; version; version = version->next) {
        count++;
        in_use += !version->is_replaced;
    }
    if (in_use >= EAGER_VERSIONS)
        forget_differences(jit, versions);

    Version *best = best_version(jit, versions, is_loop_head);
    bool is_exact = best && implies(context, &best->context) && implies(&best->context, context);
    bool wants_new = is_loop_head ? best && count < MOST_VERSIONS && should_replace(jit, best)
                                  : count < EAGER_VERSIONS && !is_exact;
    if (best && !wants_new) {
        jump_to_version(jit, best);
        return false;
    }
    if (count >= MOST_VERSIONS)
        forget_everything(jit);
    Version *version = start_version(jit, first, is_head);
    if (best && is_loop_head) {
        best->is_replaced = true;
        version->generation = best->generation + 1;
    }
    return true;
}
