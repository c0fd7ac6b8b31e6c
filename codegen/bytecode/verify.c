// The first part of the verifier: all but the instructions.
#include <string.h>

#include "codegen/bytecode/spelling.h"
#include "codegen/bytecode/verify/verifier.h"

// Reports the fault and gives false.
static bool refuse(Verifier *verifier, Range place, const char *format, ...) PRINTF_LIKE(3);
static bool refuse(Verifier *verifier, Range place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&verifier->scratch, format, arguments);
    va_end(arguments);
    report_error(verifier->diagnostics, place, "%s", message);
    return false;
}

static Range whole_file(const Verifier *verifier)
{
    return (Range){.file = verifier->places.file};
}

static bool refuse_function(Verifier *verifier, const char *fault)
{
    Range range = verifier->code->range;
    return refuse(verifier, range.file == verifier->places.file ? range : whole_file(verifier),
                  "function `%s` %s", verifier->code->name, fault);
}

bool is_new_key(Verifier *verifier, Table *table, Text key)
{
    uint32_t *value = table_at(&verifier->scratch, table, key);
    bool is_new = *value == NO_INDEX;
    *value = 0;
    return is_new;
}

static bool is_unique(Verifier *verifier, Table *seen, const char *what, const char *name)
{
    return is_new_key(verifier, seen, text_of(name)) ||
           refuse(verifier, whole_file(verifier), "there are two %s named `%s`", what, name);
}

static bool are_unique(Verifier *verifier, const char *what, const Names *names)
{
    Table seen = {0};
    for (uint32_t i = 0; i < names->count; i++)
        if (!is_unique(verifier, &seen, what, names->items[i]))
            return false;
    return true;
}

// The listing refers to everything by name, so a name must stand for one thing.
static bool verify_names(Verifier *verifier)
{
    const Bytecode *bytecode = verifier->bytecode;
    Names functions = {0}, classes = {0};
    for (uint32_t i = 0; i < bytecode->functions.count; i++)
        VECTOR_PUSH(&verifier->scratch, &functions, bytecode->functions.items[i]->name);
    for (uint32_t i = 0; i < bytecode->classes.count; i++)
        VECTOR_PUSH(&verifier->scratch, &classes, bytecode->classes.items[i].name);
    return are_unique(verifier, "functions", &functions) &&
           are_unique(verifier, "classes", &classes) &&
           are_unique(verifier, "globals", &bytecode->globals) &&
           are_unique(verifier, "members", &bytecode->names);
}

static bool verify_method(Verifier *verifier, const Class *class, Member *method)
{
    const Bytecode *bytecode = verifier->bytecode;
    const char *fault = NULL;
    if (method->function >= bytecode->functions.count)
        fault = "has no function";
    else if (bytecode->functions.items[method->function]->kind != CODE_METHOD)
        fault = "is a function of another kind";
    else if (bytecode->functions.items[method->function]->is_generator &&
             strcmp(method->name, "init") == 0)
        fault = "is a generator, but `new` must run it to its end";
    else if (bytecode->functions.items[method->function]->parameter_count > 0)
        method->parameter_count = bytecode->functions.items[method->function]->parameter_count - 1;
    return !fault || refuse(verifier, method->range, "method `%s` of class `%s` %s", method->name,
                            class->name, fault);
}

static bool verify_class(Verifier *verifier, const Class *class)
{
    if (class->is_interface && class->own_fields.count + class->own_methods.count > 0)
        return refuse(verifier, class->range, "interface `%s` has a field, or a method with code",
                      class->name);
    if (!class->is_interface && class->own_signatures.count > 0)
        return refuse(verifier, class->range,
                      "class `%s` has a signature, which only an interface can", class->name);
    for (uint32_t i = 0; i < class->bases.count; i++)
        if (class->bases.items[i] >= verifier->bytecode->classes.count)
            return refuse(verifier, class->range, "class `%s` has a base that does not exist",
                          class->name);
    for (uint32_t i = 0; i < class->own_methods.count; i++)
        if (!verify_method(verifier, class, &class->own_methods.items[i]))
            return false;
    return true;
}

static const char *kind_fault(const Verifier *verifier)
{
    const Code *code = verifier->code;
    bool is_first = verifier->function == 0;
    if (code->kind > CODE_CLOSURE)
        return "is of an unknown kind";
    if ((code->kind == CODE_TOP) != is_first || (is_first && strcmp(code->name, TOP_NAME) != 0))
        return "is out of place: the first function, and no other, is the top level `<top>`";
    if (is_first && (code->parameter_count > 0 || code->is_generator))
        return "is the top level, which has no parameters and is no generator";
    if (code->kind != CODE_CLOSURE && code->captures.count > 0)
        return "captures variables, which only a closure can";
    if (code->kind == CODE_METHOD && code->parameter_count == 0)
        return "is a method, so it needs a first parameter for `this`";
    if (code->class_index != NO_INDEX && code->class_index >= verifier->bytecode->classes.count)
        return "belongs to a class that does not exist";
    if (code->instructions.count == 0)
        return "has no instructions; the shortest body is `const nil` and `return`";
    return NULL;
}

static const char *scope_fault(const Code *code)
{
    const Indexes *parents = &code->scope_parents;
    if (parents->count == 0 || parents->items[0] != 0)
        return "lacks the outermost scope";
    for (uint32_t i = 1; i < parents->count; i++)
        if (parents->items[i] >= i)
            return "has a scope that does not come after the scope around it";
    return NULL;
}

static bool is_loop_pair(const Code *code, uint32_t first)
{
    const Slot *slot = &code->slots.items[first];
    return first + 1 < code->slots.count && slot[1].kind == SLOT_LOOP &&
           slot[1].scope == slot->scope && !slot->is_boxed && !slot[1].is_boxed;
}

static const char *slot_fault(Verifier *verifier)
{
    const Code *code = verifier->code;
    if (code->parameter_count > code->slots.count)
        return "has more parameters than slots";
    Table seen = {0};
    for (uint32_t i = 0; i < code->slots.count; i++) {
        const Slot *slot = &code->slots.items[i];
        const char *fault = NULL;
        if (slot->kind > SLOT_LOOP)
            fault = "is of an unknown kind";
        else if (slot->scope >= code->scope_parents.count)
            fault = "is in a scope that does not exist";
        else if (i < code->parameter_count && (slot->kind != SLOT_VARIABLE || slot->scope != 0))
            fault = "is a parameter, but no variable of the outermost scope";
        else if (slot->kind == SLOT_LOOP && !is_loop_pair(code, i))
            fault = "is a loop's, but not one of two in a row without boxes";
        else if (!is_new_key(verifier, &seen, text_of(slot->name)))
            fault = "has the name of another";
        if (fault)
            return arena_format(&verifier->scratch, "has a slot `%s` that %s", slot->name, fault);
        i += slot->kind == SLOT_LOOP;
    }
    return NULL;
}

static bool verify_function(Verifier *verifier)
{
    const char *fault = kind_fault(verifier);
    fault = fault ? fault : scope_fault(verifier->code);
    fault = fault ? fault : slot_fault(verifier);
    if (fault)
        return refuse_function(verifier, fault);
    if (!are_unique(verifier, "captures", &verifier->code->captures) ||
        !verify_instructions(verifier) || !verify_paths(verifier))
        return false;
    code_complete_sites(verifier->code);
    return true;
}

static bool verify_tables(Verifier *verifier)
{
    const Bytecode *bytecode = verifier->bytecode;
    if (bytecode->functions.count == 0)
        return refuse(verifier, whole_file(verifier), "the program has no top level");
    bool is_sound = verify_names(verifier);
    for (uint32_t i = 0; is_sound && i < bytecode->classes.count; i++)
        is_sound = verify_class(verifier, &bytecode->classes.items[i]);
    return is_sound;
}

static uint32_t *count_new_arguments(Arena *arena, const Bytecode *bytecode)
{
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, bytecode->classes.count);
    for (uint32_t i = 0; i < bytecode->classes.count; i++) {
        const Members *methods = &bytecode->classes.items[i].methods;
        uint32_t init = members_find(methods, "init");
        if (init == NO_INDEX)
            continue;
        const Code *code = bytecode->functions.items[methods->items[init].function];
        counts[i] = code->parameter_count > 0 ? code->parameter_count - 1 : 0;
    }
    return counts;
}

bool verify_bytecode(Arena *arena, Bytecode *bytecode, VerifierPlaces places,
                     Diagnostics *diagnostics)
{
    Verifier verifier = {.bytecode = bytecode, .places = places, .diagnostics = diagnostics};
    bool is_sound =
        verify_tables(&verifier) && classes_lay_out(arena, &bytecode->classes, diagnostics);
    if (is_sound)
        verifier.new_arguments = count_new_arguments(arena, bytecode);
    for (; verifier.function < bytecode->functions.count; verifier.function++) {
        arena_free(&verifier.scratch);
        verifier.code = bytecode->functions.items[verifier.function];
        is_sound &= verify_function(&verifier);
    }
    arena_free(&verifier.scratch);
    return is_sound;
}
