// The table of points-to sets, against the objects that a real run's variables and fields hold. An
// object's header tells where it was made, and so what the table must call it.
#include <ctype.h>
#include <string.h>

#include "tests/random/checks/history.h"
#include "vm/inspect.h"
#include "vm/program.h"

// A run cannot tell `Node@3#2` from `Node@3`, nor what the place of a reference is called.
static Text without_details(Arena *arena, const char *fact)
{
    Buffer plain = {0};
    for (bool is_in_line = false; *fact; fact++) {
        if (is_in_line && *fact == '#')
            fact += 1 + strspn(fact + 1, "0123456789");
        buffer_add(&plain, (Text){fact, *fact != '\0'});
        if (!*fact || *fact == '&')
            break;
        is_in_line = *fact == '@' || (is_in_line && isdigit((unsigned char)*fact));
    }
    return buffer_finish(&plain, arena);
}

void add_pointer_claims(Analyzer *analyzer, uint32_t function, Table *claims)
{
    Arena *arena = analyzer->arena;
    const AnalysisTable *table = analyze(analyzer, analysis_find("points-to"), function, false);
    const Column *column = &table->columns.items[0];
    for (uint32_t r = 0; r < table->rows.count; r++) {
        const Indexes *cell = &column->cells[table->rows.items[r]];
        for (uint32_t i = 0; i < cell->count; i++) {
            const char *fact = column->names[cell->items[i]];
            bool is_about_object = fact[strcspn(fact, "@ ")] == '@';
            const char *key =
                arena_format(arena, "%s %s", is_about_object ? "" : table->function->name, fact);
            *table_at(arena, claims, without_details(arena, key)) = 0;
        }
    }
}

// NULL for a value that the table leaves out.
static const char *name_of(Arena *arena, const Specimen *specimen, const Vm *vm, Value value)
{
    switch (value.tag) {
    case TAG_CLOSURE: return value.as.closure->routine->code->name;
    case TAG_GENERATOR: return arena_format(arena, "%s()", value.as.generator->routine->code->name);
    case TAG_GLOBAL_REF:
    case TAG_BOX:
    case TAG_PLACE: return "&";
    case TAG_INSTANCE:
    case TAG_LIST:
    case TAG_MAP:
    case TAG_ITERATOR:
    case TAG_WEAK: break;
    default: return NULL;
    }
    if (value_serial(value) == value_serial(vm_persistent_map(vm)))
        return "object@store";
    const Code *code;
    const Site *site = vm_site(vm, value.as.object->site, &code);
    const Function *function =
        specimen->cfg->functions.items[cfg_find_function(specimen->cfg, code->name)];
    const Operation *maker = function->blocks.items[site->block].operations.items[site->operation];
    bool is_indirect = maker->kind == OP_CALL_METHOD ||
                       (maker->kind == OP_CALL && maker->operands[0].kind != OPERAND_BUILTIN);
    return arena_format(arena, "%s@%u", is_indirect ? "object" : value_type_name(value),
                        (unsigned)maker->range.start.line);
}

static void check_pointer(Specimen *specimen, const Table *claims, const char *function,
                          const char *holder, const char *target)
{
    Arena arena = {0};
    const char *fact =
        target ? arena_format(&arena, "%s %s -> %s", function, holder, target) : NULL;
    if (fact && table_get(claims, text_of(fact)) == NO_INDEX)
        specimen_fault(specimen, "the points-to sets lack `%s`", fact);
    arena_free(&arena);
}

void check_pointers_from(Specimen *specimen, const Claims *claims, const Vm *vm,
                         const char *variable, Value value)
{
    enum { MOST_CHILDREN = 4 };
    Arena arena = {0};
    const char *name = name_of(&arena, specimen, vm, value);
    check_pointer(specimen, claims->pointers, claims->function->name, variable, name);
    bool has_contents = value.tag == TAG_INSTANCE || value.tag == TAG_LIST || value.tag == TAG_MAP;
    Buffer label = {0};
    Child child;
    for (uint32_t cursor = 0; has_contents && cursor < MOST_CHILDREN &&
                              value_next_child(vm, value, &cursor, &child, &label);) {
        const char *holder = value.tag == TAG_INSTANCE
                                 ? arena_format(&arena, "%s.%s", name, buffer_string(&label))
                                 : arena_format(&arena, "%s[]", name);
        check_pointer(specimen, claims->pointers, "", holder,
                      name_of(&arena, specimen, vm, child.value));
    }
    buffer_free(&label);
    arena_free(&arena);
}
