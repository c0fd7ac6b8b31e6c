// The facts of the dataflow analyses, against the values of a real run. What
// a call does is noted at each step, and the claims are tested at the start of each block.
#include <string.h>

#include "cfg/notation.h"
#include "tests/random/checks/history.h"
#include "tests/random/checks/places.h"
#include "vm/inspect.h"

enum { FIRST_BLOCKS = 50 };

typedef struct {
    Specimen *specimen;
    History *history;
    const Site *site;
    const Vm *vm;
    const FrameView *frame;
} Moment;

static const Value *value_at(const Moment *now, const Dataflow *flow, uint32_t place)
{
    return place == NO_INDEX ? NULL : place_in_frame(flow->effects, place, now->vm, now->frame);
}

static Glimpse glimpse(const Moment *now, const Dataflow *flow, uint32_t place)
{
    const Value *value = value_at(now, flow, place);
    if (!value)
        return (Glimpse){0};
    int64_t bits = value->tag <= TAG_DONE ? 0 : value->as.integer;
    return (Glimpse){true, value->tag, is_object(*value) ? value_serial(*value) : bits};
}

static bool differ(Glimpse a, Glimpse b)
{
    return a.is_known && b.is_known && (a.tag != b.tag || a.bits != b.bits);
}

static void refute(const Moment *now, const char *claim, const char *subject)
{
    const Function *function = now->history->claims->function;
    specimen_fault(now->specimen, "at %s of %s, the run refutes %s `%s`",
                   function->blocks.items[now->site->block].id, function->name, claim, subject);
}

static Constant as_constant(Value value)
{
    switch (value.tag) {
    case TAG_NIL: return (Constant){.kind = CONSTANT_NIL};
    case TAG_DONE: return (Constant){.kind = CONSTANT_DONE};
    case TAG_BOOL: return (Constant){CONSTANT_BOOL, .boolean = value.as.integer};
    case TAG_INT: return (Constant){CONSTANT_INT, .integer = value.as.integer};
    case TAG_FLOAT: return (Constant){CONSTANT_FLOAT, .real = value.as.real};
    case TAG_STRING:
        return (Constant){CONSTANT_STRING,
                          .string = {value.as.string->bytes, value.as.string->size}};
    default:
        return (Constant){CONSTANT_STRING, .string = text_of("an object, which is no constant")};
    }
}

static void check_constants(const Moment *now, const Dataflow *flow)
{
    const Indexes *claimed = &flow->result.in[now->site->block];
    for (uint32_t i = 0; i < claimed->count; i++) {
        const Fact *fact = &flow->facts.items[claimed->items[i]];
        const Value *value = value_at(now, flow, fact->places[0]);
        if (value && !constant_identical(fact->value, as_constant(*value)))
            refute(now, "the constant", fact->name);
    }
}

// The call's own last store must reach, and another definition too if the value has changed since.
static void check_reaching(const Moment *now, const Dataflow *flow)
{
    const Indexes *claimed = &flow->result.in[now->site->block];
    for (uint32_t place = 0; place < flow->effects->names.count; place++) {
        const Definition *last = &now->history->definitions[place];
        if (!last->operation)
            continue;
        bool has_own = false, has_other = false;
        for (uint32_t i = 0; i < claimed->count; i++) {
            const Fact *fact = &flow->facts.items[claimed->items[i]];
            if (fact->places[0] == place)
                *(fact->definition == last->operation ? &has_own : &has_other) = true;
        }
        bool is_shared = flow->effects->cells.items[place] != NO_INDEX;
        if (!has_own || (is_shared && !has_other && differ(last->value, glimpse(now, flow, place))))
            refute(now, "the reaching definitions of", flow->effects->names.items[place]);
    }
}

static Computation operands_now(const Moment *now, const Dataflow *flow, uint32_t fact)
{
    const uint32_t *places = flow->facts.items[fact].places;
    return (Computation){true, {glimpse(now, flow, places[0]), glimpse(now, flow, places[1])}};
}

static bool have_changed(Computation old, Computation recent)
{
    return differ(old.operands[0], recent.operands[0]) ||
           differ(old.operands[1], recent.operands[1]);
}

static void check_available(const Moment *now, const Dataflow *flow)
{
    const Indexes *claimed = &flow->result.in[now->site->block];
    for (uint32_t i = 0; i < claimed->count; i++) {
        const Fact *fact = &flow->facts.items[claimed->items[i]];
        const Computation *last = &now->history->computations[claimed->items[i]];
        if (!last->has_happened || have_changed(*last, operands_now(now, flow, claimed->items[i])))
            refute(now, "the available expression", fact->name);
    }
}

// Each very busy expression is a promise that the call will compute it from the values of now.
static void note_promises(const Moment *now, const Dataflow *flow)
{
    const Indexes *claimed = &flow->result.in[now->site->block];
    for (uint32_t i = 0; i < claimed->count; i++) {
        Computation *promise = &now->history->promises[claimed->items[i]];
        if (!promise->has_happened)
            *promise = operands_now(now, flow, claimed->items[i]);
    }
}

// `expression` is NULL at a return, where no promise may be left.
static void check_promises(const Moment *now, const Dataflow *flow, const char *expression)
{
    for (uint32_t i = 0; i < flow->facts.count; i++) {
        Computation *promise = &now->history->promises[i];
        const char *name = flow->facts.items[i].name;
        if (!promise->has_happened || (expression && strcmp(name, expression) != 0))
            continue;
        if (!expression || have_changed(*promise, operands_now(now, flow, i)))
            refute(now, "the very busy expression", name);
        promise->has_happened = false;
    }
}

static void check_intervals(const Moment *now, const Dataflow *flow)
{
    const Indexes *claimed = &flow->result.in[now->site->block];
    for (uint32_t i = 0; i < claimed->count; i++) {
        const Fact *fact = &flow->facts.items[claimed->items[i]];
        const Value *value = fact->is_range ? NULL : value_at(now, flow, fact->places[0]);
        if (fact->places[0] == NO_INDEX ||
            (value && (value->tag != TAG_INT || value->as.integer < fact->interval.low ||
                       value->as.integer > fact->interval.high)))
            refute(now, "the interval", fact->name);
    }
}

static void check_pointers(const Moment *now, const Dataflow *flow)
{
    for (uint32_t place = 0; place < flow->effects->names.count; place++) {
        const Value *value = value_at(now, flow, place);
        if (value)
            check_pointers_from(now->specimen, now->history->claims, now->vm,
                                flow->effects->names.items[place], *value);
    }
}

static void note_computation(const Moment *now, const Dataflow *flow, const Operation *operation)
{
    Buffer name = {0};
    if (operation->kind == OP_BINARY)
        operand_write(&name, flow->cfg, flow->function, operation->operands[0]);
    buffer_format(&name, operation->kind == OP_BINARY ? " %s " : "%s",
                  operator_spelling(operation->op));
    operand_write(&name, flow->cfg, flow->function,
                  operation->operands[operation->operand_count - 1]);
    for (uint32_t i = 0; i < flow->facts.count; i++) {
        if (strcmp(flow->facts.items[i].name, name.bytes) == 0)
            now->history->computations[i] = operands_now(now, flow, i);
    }
    check_promises(now, now->history->claims->busy, name.bytes);
    buffer_free(&name);
}

// Of the operation before this step, which is complete by now.
static void note_store(const Moment *now, const Dataflow *flow, const Operation *operation)
{
    uint32_t place = effects_place(flow->effects, operation->result);
    if (place == NO_INDEX)
        return;
    // A `next` stores on one edge only, and both may lead to the same block.
    const Block *left = &flow->function->blocks.items[now->history->block];
    bool may_have_ended = operation->kind == OP_NEXT && left->edges.items[1].to == now->site->block;
    now->history->definitions[place] =
        may_have_ended ? (Definition){0} : (Definition){operation, glimpse(now, flow, place)};
}

void check_facts_at(Specimen *specimen, History *history, const Site *site, const Vm *vm,
                    const FrameView *frame)
{
    const Moment now = {specimen, history, site, vm, frame};
    const Claims *claims = history->claims;
    if (history->operation)
        note_store(&now, claims->reaching, history->operation);
    if (site->operation == 0) {
        check_constants(&now, claims->constants);
        check_reaching(&now, claims->reaching);
        check_available(&now, claims->available);
        note_promises(&now, claims->busy);
        check_intervals(&now, claims->intervals);
        // It looks at every variable, which is too slow for each round of a loop.
        if (history->clock <= FIRST_BLOCKS)
            check_pointers(&now, claims->reaching);
    }
    const Block *block = &claims->function->blocks.items[site->block];
    history->block = site->block;
    history->operation =
        block->operations.count > 0 ? block->operations.items[site->operation] : NULL;
    if (history->operation &&
        (history->operation->kind == OP_UNARY || history->operation->kind == OP_BINARY))
        note_computation(&now, claims->available, history->operation);
    if (history->operation && history->operation->kind == OP_RETURN)
        check_promises(&now, claims->busy, NULL);
}
