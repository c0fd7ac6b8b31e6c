// Lays out classes for the compiler and the VM alike: first the order in which a class searches its
// bases, and from that its fields and methods.
#include "lang/classes.h"

#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "base/text.h"

// ---- The order of the bases ---------------------------------------------------------------------
// C3 linearisation (Barrett and others, "A Monotonic Superclass Linearization for Dylan", 1996):
// a class comes before its bases, bases keep their written order, and each base's own order holds.
// The order of a class merges several lists: the order of each base, and the bases themselves.
// Again and again the merge takes the first head that stands in no list's tail.

typedef struct {
    const uint32_t *head, *end;
} List;

typedef struct {
    List *lists;
    uint32_t list_count;
    uint32_t *tails; // for each class, the number of tails that it stands in
} Merge;

static void add_list(Merge *merge, Indexes classes)
{
    if (classes.count == 0)
        return;
    merge->lists[merge->list_count++] = (List){classes.items, classes.items + classes.count};
    for (uint32_t i = 1; i < classes.count; i++)
        merge->tails[classes.items[i]]++;
}

// The first list that is not used up and, if asked, whose head may come next; or NULL.
static const List *first_list(const Merge *merge, bool with_free_head)
{
    for (uint32_t i = 0; i < merge->list_count; i++) {
        const List *list = &merge->lists[i];
        if (list->head < list->end && (!with_free_head || merge->tails[*list->head] == 0))
            return list;
    }
    return NULL;
}

static void drop_head(Merge *merge, uint32_t class_index)
{
    for (uint32_t i = 0; i < merge->list_count; i++) {
        List *list = &merge->lists[i];
        if (list->head < list->end && *list->head == class_index && ++list->head < list->end)
            merge->tails[*list->head]--;
    }
}

// The list that keeps a class from coming next.
static uint32_t blocking_list(const Merge *merge, uint32_t class_index)
{
    for (uint32_t i = 0; i < merge->list_count; i++) {
        const List *list = &merge->lists[i];
        for (const uint32_t *next = list->end - 1; next > list->head; next--) {
            if (*next == class_index)
                return i;
        }
    }
    return 0;
}

// Every head is blocked by another, so following the blockers ends in a cycle: the conflict.
static void report_conflict(const Merge *merge, const Classes *classes, const Class *class,
                            Diagnostics *diagnostics)
{
    uint32_t first = *first_list(merge, false)->head;
    for (uint32_t i = 0; i < merge->list_count; i++)
        first = *merge->lists[blocking_list(merge, first)].head;

    Buffer demands = {0};
    uint32_t later = first;
    do {
        uint32_t list = blocking_list(merge, later), earlier = *merge->lists[list].head;
        bool is_base = list < class->bases.count;
        buffer_format(&demands, "%s%s `%s` puts `%s` before `%s`", demands.length ? ", but " : "",
                      is_base ? "the order of" : "the list of bases of",
                      is_base ? classes->items[class->bases.items[list]].name : class->name,
                      classes->items[earlier].name, classes->items[later].name);
        later = earlier;
    } while (later != first);

    Diagnostic *error = report_error(diagnostics, class->range, "class `%s` has no C3 order: %s",
                                     class->name, buffer_string(&demands));
    add_hint(diagnostics, error,
             "list a class before those it inherits from, and bases in the same order everywhere");
    buffer_free(&demands);
}

// Sets the class's `order` from those of its bases, or reports the conflict. `scratch` has a zero
// for each class, before and after.
static bool c3_linearise(Arena *arena, Classes *classes, uint32_t index, uint32_t *scratch,
                         Diagnostics *diagnostics)
{
    Class *class = &classes->items[index];
    Merge merge = {.lists = memory_allocate(class->bases.count + 1, sizeof(List))};
    merge.tails = scratch;
    for (uint32_t i = 0; i < class->bases.count; i++)
        add_list(&merge, classes->items[class->bases.items[i]].order);
    add_list(&merge, class->bases);

    VECTOR_PUSH(arena, &class->order, index);
    for (const List *list = first_list(&merge, true); list; list = first_list(&merge, true)) {
        VECTOR_PUSH(arena, &class->order, *list->head);
        drop_head(&merge, *list->head);
    }

    bool merged = first_list(&merge, false) == NULL;
    if (!merged)
        report_conflict(&merge, classes, class, diagnostics);
    for (const List *list = first_list(&merge, false); list; list = first_list(&merge, false))
        drop_head(&merge, *list->head);
    free(merge.lists);
    return merged;
}

// ---- Fields and methods -------------------------------------------------------------------------

typedef enum { NOT_REACHED, WAITING_FOR_BASES, LAID_OUT, BROKEN } ClassState;

typedef struct {
    Arena *arena, scratch;
    Classes *classes;
    Diagnostics *diagnostics;
    ClassState *states;
    uint32_t *counts; // zero for each class, except inside one function
    size_t entries;
} Layout;

static bool is_field(const Member *member)
{
    return member->function == NO_INDEX;
}

static bool has_distinct_bases(Layout *layout, const Class *class)
{
    bool distinct = true;
    for (uint32_t i = 0; i < class->bases.count; i++) {
        uint32_t base = class->bases.items[i];
        if (++layout->counts[base] == 2) {
            report_error(layout->diagnostics, class->range, "class `%s` names its base `%s` twice",
                         class->name, layout->classes->items[base].name);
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
            report_error(layout->diagnostics, member->range, "`%s` is declared twice in class `%s`",
                         member->name, class->name);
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
             is_field(other) ? "field" : "method");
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
    add_members(layout, &class->fields, &fields, &class->own_fields);
    add_members(layout, &class->methods, &methods, &class->own_methods);
    fill_dispatch_table(layout, class, &methods);

    bool apart = true;
    for (uint32_t i = 0; i < class->fields.count; i++) {
        uint32_t method = table_get(&methods, text_of(class->fields.items[i].name));
        if (method != NO_INDEX) {
            report_clash(layout, index, &class->fields.items[i], &class->methods.items[method]);
            apart = false;
        }
    }
    return apart;
}

// A chain of n classes has tables of n * n / 2 entries, so a short file could ask for gigabytes.
static bool stays_within_limit(Layout *layout, const Class *class)
{
    bool was_within = layout->entries <= MAX_INHERITED_ENTRIES;
    for (uint32_t i = 0; i < class->bases.count; i++) {
        const Class *base = &layout->classes->items[class->bases.items[i]];
        layout->entries += (size_t)base->order.count + base->fields.count + base->methods.count;
    }
    if (was_within && layout->entries > MAX_INHERITED_ENTRIES)
        report_error(layout->diagnostics, class->range,
                     "the classes together inherit more than the limit of %d ancestors, fields "
                     "and methods",
                     MAX_INHERITED_ENTRIES);
    return layout->entries <= MAX_INHERITED_ENTRIES;
}

// A class with a broken base is broken too, but gets no message for that.
static bool lay_out_class(Layout *layout, uint32_t index)
{
    Class *class = &layout->classes->items[index];
    bool sound = has_distinct_bases(layout, class);
    sound &= has_distinct_names(layout, class, &class->own_fields);
    sound &= has_distinct_names(layout, class, &class->own_methods);
    for (uint32_t i = 0; i < class->bases.count; i++) {
        const Class *base = &layout->classes->items[class->bases.items[i]];
        ClassState state = layout->states[class->bases.items[i]];
        if (state == WAITING_FOR_BASES && base == class)
            report_error(layout->diagnostics, class->range,
                         "class `%s` inherits from itself, which is a cycle", class->name);
        else if (state == WAITING_FOR_BASES)
            report_error(layout->diagnostics, class->range,
                         "class `%s` inherits from itself, in a cycle through `%s`", class->name,
                         base->name);
        sound &= state == LAID_OUT;
    }
    sound =
        sound && stays_within_limit(layout, class) &&
        c3_linearise(layout->arena, layout->classes, index, layout->counts, layout->diagnostics) &&
        collect_members(layout, index);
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
