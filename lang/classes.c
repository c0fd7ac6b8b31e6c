// Lays out classes for the compiler and the VM alike: first the order in which a class searches its
// bases, and from that its fields and methods.
#include "lang/classes.h"

#include <string.h>

#include "base/table.h"
#include "base/text.h"
#include "lang/c3.h"

// ---- Fields and methods -------------------------------------------------------------------------

typedef enum { NOT_REACHED, WAITING_FOR_BASES, LAID_OUT, BROKEN } ClassState;

typedef struct {
    Arena *arena, scratch;
    Classes *classes;
    Diagnostics *diagnostics;
    ClassState *states;
    uint32_t *counts; // zero for each class, except inside one function
    size_t entries;
    bool is_over_limit;
} Layout;

static bool has_code(const Member *member)
{
    return member->function != NO_INDEX;
}

static bool has_distinct_bases(Layout *layout, const Class *class)
{
    bool distinct = true;
    for (uint32_t i = 0; i < class->bases.count; i++) {
        uint32_t base = class->bases.items[i];
        if (++layout->counts[base] == 2) {
            report_error(layout->diagnostics, class->range, "%s `%s` names its base `%s` twice",
                         class_noun(class), class->name, layout->classes->items[base].name);
            distinct = false;
        }
    }
    for (uint32_t i = 0; i < class->bases.count; i++)
        layout->counts[class->bases.items[i]] = 0;
    return distinct;
}

static bool has_distinct_names(Layout *layout, const Class *class, const Members *own)
{
    Table seen = {0};
    bool distinct = true;
    for (uint32_t i = 0; i < own->count; i++) {
        const Member *member = &own->items[i];
        uint32_t *first = table_at(&layout->scratch, &seen, text_of(member->name));
        if (*first == NO_INDEX) {
            *first = i;
            continue;
        }
        Diagnostic *error =
            report_error(layout->diagnostics, member->range, "`%s` is declared twice in %s `%s`",
                         member->name, class_noun(class), class->name);
        add_note(layout->diagnostics, error, own->items[*first].range, "first declared here");
        distinct = false;
    }
    return distinct;
}

// A name keeps the position that it got first, so a class's table starts with its first base's.
static void add_members(Layout *layout, Members *all, Table *positions, const Members *added)
{
    for (uint32_t i = 0; i < added->count; i++) {
        uint32_t *position = table_at(&layout->scratch, positions, text_of(added->items[i].name));
        if (*position == NO_INDEX) {
            *position = all->count;
            VECTOR_PUSH(layout->arena, all, added->items[i]);
        }
    }
}

// Going up the order from its end, each method overrides those of the classes after it.
static void fill_dispatch_table(const Layout *layout, Class *class, const Table *positions)
{
    for (uint32_t i = class->order.count; i-- > 0;) {
        const Members *own = &layout->classes->items[class->order.items[i]].own_methods;
        for (uint32_t m = 0; m < own->count; m++)
            class->methods.items[table_get(positions, text_of(own->items[m].name))] = own->items[m];
    }
}

static void report_clash(const Layout *layout, uint32_t index, const Member *field,
                         const Member *method)
{
    const Class *class = &layout->classes->items[index];
    bool method_is_later = position_compare(method->range.start, field->range.start) > 0;
    const Member *here =
        method->owner == index && (field->owner != index || method_is_later) ? method : field;
    const Member *other = here == method ? field : method;
    Diagnostic *error =
        report_error(layout->diagnostics, here->owner == index ? here->range : class->range,
                     "`%s` is both a field and a method of class `%s`", field->name, class->name);
    add_hint(layout->diagnostics, error, "rename one of them");
    add_note(layout->diagnostics, error, other->range, "the %s is declared here",
             other == field ? "field" : "method");
}

static bool collect_members(Layout *layout, uint32_t index)
{
    Class *class = &layout->classes->items[index];
    Table fields = {0}, methods = {0};
    for (uint32_t i = 0; i < class->bases.count; i++) {
        const Class *base = &layout->classes->items[class->bases.items[i]];
        add_members(layout, &class->fields, &fields, &base->fields);
        add_members(layout, &class->methods, &methods, &base->methods);
    }
    // Signatures reserve the next slots, so that the first interface may need no table of its own.
    for (uint32_t i = 0; !class->is_interface && i < class->bases.count; i++)
        add_members(layout, &class->methods, &methods,
                    &layout->classes->items[class->bases.items[i]].signatures);
    add_members(layout, &class->fields, &fields, &class->own_fields);
    add_members(layout, &class->methods, &methods, &class->own_methods);
    fill_dispatch_table(layout, class, &methods);

    bool apart = true;
    for (uint32_t i = 0; i < class->fields.count; i++) {
        uint32_t method = table_get(&methods, text_of(class->fields.items[i].name));
        if (method != NO_INDEX && has_code(&class->methods.items[method])) {
            report_clash(layout, index, &class->fields.items[i], &class->methods.items[method]);
            apart = false;
        }
    }
    return apart;
}

// ---- Interfaces ---------------------------------------------------------------------------------

static void add_interface(Layout *layout, Class *class, uint32_t interface)
{
    if (layout->counts[interface]++ > 0)
        return;
    VECTOR_PUSH(layout->arena, &class->interfaces, interface);
}

static void collect_interfaces(Layout *layout, Class *class)
{
    for (uint32_t i = 0; i < class->bases.count; i++) {
        const Class *base = &layout->classes->items[class->bases.items[i]];
        if (base->is_interface)
            add_interface(layout, class, class->bases.items[i]);
        for (uint32_t k = 0; k < base->interfaces.count; k++)
            add_interface(layout, class, base->interfaces.items[k]);
    }
    for (uint32_t i = 0; i < class->interfaces.count; i++)
        layout->counts[class->interfaces.items[i]] = 0;
}

static bool collect_signatures(Layout *layout, Class *interface)
{
    Table positions = {0};
    for (uint32_t i = 0; i < interface->bases.count; i++) {
        const Class *base = &layout->classes->items[interface->bases.items[i]];
        if (!base->is_interface) {
            Diagnostic *error = report_error(layout->diagnostics, interface->range,
                                             "interface `%s` cannot extend the class `%s`",
                                             interface->name, base->name);
            add_hint(layout->diagnostics, error, "an interface extends only interfaces");
            return false;
        }
        add_members(layout, &interface->signatures, &positions, &base->signatures);
    }
    add_members(layout, &interface->signatures, &positions, &interface->own_signatures);
    return true;
}

static void report_misfit(const Layout *layout, const Class *class, const Member *signature,
                          const Member *method)
{
    Diagnostics *diagnostics = layout->diagnostics;
    const Class *interface = &layout->classes->items[signature->owner];
    uint32_t wanted = signature->parameter_count;
    Diagnostic *error;
    if (!method) {
        error = report_error(diagnostics, class->range,
                             "class `%s` lacks the method `%s` of interface `%s`", class->name,
                             signature->name, interface->name);
        add_hint(diagnostics, error, "give it a method `func %s(%s) { ... }`", signature->name,
                 wanted > 0 ? "..." : "");
    } else {
        const Class *owner = &layout->classes->items[method->owner];
        error = report_error(diagnostics, owner == class ? method->range : class->range,
                             "`%s.%s` has %u parameter%s, but interface `%s` asks for %u",
                             owner->name, method->name, method->parameter_count,
                             method->parameter_count == 1 ? "" : "s", interface->name, wanted);
        add_hint(diagnostics, error, "give both the same number of parameters");
    }
    if (range_is_known(signature->range))
        add_note(diagnostics, error, signature->range, "the interface declares it here");
}

static bool fits_signatures(const Layout *layout, const Class *class, const Table *slots,
                            const Members *signatures)
{
    bool fits = true;
    for (uint32_t i = 0; i < signatures->count; i++) {
        const Member *signature = &signatures->items[i];
        uint32_t slot = table_get(slots, text_of(signature->name));
        const Member *method = &class_slots(class)->items[slot];
        bool exists = class->is_interface || has_code(method);
        if (exists && method->parameter_count == signature->parameter_count)
            continue;
        report_misfit(layout, class, signature, exists ? method : NULL);
        fits = false;
    }
    return fits;
}

// An interface is held to those that it extends in the same way, so they cannot disagree.
static bool fits_interfaces(Layout *layout, Class *class)
{
    collect_interfaces(layout, class);
    if (class->is_interface && !collect_signatures(layout, class))
        return false;
    if (class->interfaces.count == 0)
        return true;
    Table slots = {0};
    for (uint32_t i = 0; i < class_slots(class)->count; i++)
        *table_at(&layout->scratch, &slots, text_of(class_slots(class)->items[i].name)) = i;
    for (uint32_t i = 0; i < class->own_signatures.count; i++) {
        const Member *own = &class->own_signatures.items[i];
        class->signatures.items[table_get(&slots, text_of(own->name))] = *own;
    }
    bool fits = true;
    for (uint32_t i = 0; i < class->interfaces.count; i++) {
        const Members *wanted = &layout->classes->items[class->interfaces.items[i]].own_signatures;
        layout->entries += wanted->count;
        fits &= fits_signatures(layout, class, &slots, wanted);
    }
    return fits;
}

// ---- The whole hierarchy ------------------------------------------------------------------------

// A chain of n classes has tables of n * n / 2 entries, so a short file could ask for gigabytes.
static bool stays_within_limit(Layout *layout, const Class *class)
{
    bool was_within = !layout->is_over_limit;
    for (uint32_t i = 0; i < class->bases.count; i++) {
        const Class *base = &layout->classes->items[class->bases.items[i]];
        layout->entries += (size_t)base->order.count + base->interfaces.count + base->fields.count +
                           class_slots(base)->count;
    }
    layout->is_over_limit = layout->entries > MAX_INHERITED_ENTRIES;
    if (was_within && layout->is_over_limit)
        report_error(layout->diagnostics, class->range,
                     "the classes together inherit more than the limit of %d ancestors, fields "
                     "and methods",
                     MAX_INHERITED_ENTRIES);
    return !layout->is_over_limit;
}

// A class with a broken base is broken too, but gets no message for that.
static bool lay_out_class(Layout *layout, uint32_t index)
{
    Class *class = &layout->classes->items[index];
    bool sound = has_distinct_bases(layout, class);
    sound &= has_distinct_names(layout, class, &class->own_fields);
    sound &= has_distinct_names(layout, class, &class->own_methods);
    sound &= has_distinct_names(layout, class, &class->own_signatures);
    for (uint32_t i = 0; i < class->bases.count; i++) {
        const Class *base = &layout->classes->items[class->bases.items[i]];
        ClassState state = layout->states[class->bases.items[i]];
        if (state == WAITING_FOR_BASES && base == class)
            report_error(layout->diagnostics, class->range,
                         "%s `%s` inherits from itself, which is a cycle", class_noun(class),
                         class->name);
        else if (state == WAITING_FOR_BASES)
            report_error(layout->diagnostics, class->range,
                         "%s `%s` inherits from itself, in a cycle through `%s`", class_noun(class),
                         class->name, base->name);
        sound &= state == LAID_OUT;
    }
    sound =
        sound && stays_within_limit(layout, class) &&
        c3_linearise(layout->arena, layout->classes, index, layout->counts, layout->diagnostics) &&
        collect_members(layout, index) && fits_interfaces(layout, class);
    arena_free(&layout->scratch);
    return sound;
}

// Depth first, bases before the class. The stack is ours, because a hierarchy may be deep.
static void lay_out_with_bases(Layout *layout, Arena *scratch, uint32_t root)
{
    Indexes stack = {0};
    VECTOR_PUSH(scratch, &stack, root);
    while (stack.count > 0) {
        uint32_t index = VECTOR_LAST(&stack);
        if (layout->states[index] != NOT_REACHED) {
            if (layout->states[index] == WAITING_FOR_BASES)
                layout->states[index] = lay_out_class(layout, index) ? LAID_OUT : BROKEN;
            stack.count--;
            continue;
        }
        layout->states[index] = WAITING_FOR_BASES;
        const Indexes *bases = &layout->classes->items[index].bases;
        for (uint32_t i = 0; i < bases->count; i++) {
            if (layout->states[bases->items[i]] == NOT_REACHED)
                VECTOR_PUSH(scratch, &stack, bases->items[i]);
        }
    }
}

bool classes_lay_out(Arena *arena, Classes *classes, Diagnostics *diagnostics)
{
    Arena scratch = {0};
    Layout layout = {.arena = arena, .classes = classes, .diagnostics = diagnostics};
    layout.states = ARENA_ARRAY(&scratch, ClassState, classes->count);
    layout.counts = ARENA_ARRAY(&scratch, uint32_t, classes->count);
    bool sound = true;
    for (uint32_t i = 0; i < classes->count; i++) {
        lay_out_with_bases(&layout, &scratch, i);
        sound &= layout.states[i] == LAID_OUT;
    }
    arena_free(&scratch);
    return sound;
}

// ---- Questions about classes that are laid out --------------------------------------------------

uint32_t members_find(const Members *members, const char *name)
{
    for (uint32_t i = 0; i < members->count; i++) {
        if (strcmp(members->items[i].name, name) == 0)
            return i;
    }
    return NO_INDEX;
}

const Member *class_find_super_method(const Classes *classes, uint32_t actual, uint32_t current,
                                      const char *name)
{
    const Indexes *order = &classes->items[actual].order;
    bool is_after_current = false;
    for (uint32_t i = 0; i < order->count; i++) {
        const Members *own = &classes->items[order->items[i]].own_methods;
        uint32_t method = is_after_current ? members_find(own, name) : NO_INDEX;
        if (method != NO_INDEX)
            return &own->items[method];
        is_after_current |= order->items[i] == current;
    }
    return NULL;
}

Member new_member(const char *name, Range range, uint32_t owner)
{
    return (Member){.name = name, .range = range, .owner = owner, .function = NO_INDEX};
}

const char *class_noun(const Class *type)
{
    return type->is_interface ? "interface" : "class";
}

const Members *class_slots(const Class *type)
{
    return type->is_interface ? &type->signatures : &type->methods;
}

uint32_t class_find_slot(const Class *type, const char *name)
{
    return members_find(class_slots(type), name);
}

static bool contains(const Indexes *indexes, uint32_t wanted)
{
    for (uint32_t i = 0; i < indexes->count; i++) {
        if (indexes->items[i] == wanted)
            return true;
    }
    return false;
}

bool class_has_type(const Class *actual, uint32_t type)
{
    return contains(&actual->order, type) || contains(&actual->interfaces, type);
}

uint32_t class_first_other_slot(const Class *actual, const Class *type)
{
    const Members *slots = class_slots(type);
    for (uint32_t i = 0; i < slots->count; i++) {
        if (strcmp(slots->items[i].name, actual->methods.items[i].name) != 0)
            return i;
    }
    return NO_INDEX;
}
