// The lines that start with a dot, and declare something. Each rule stands over its code.
#include <string.h>

#include "base/suggest.h"
#include "codegen/bytecode/assemble/assembler.h"
#include "codegen/bytecode/spelling.h"

// .version N
static void read_version(Assembler *assembler)
{
    Line *line = &assembler->line;
    uint32_t version = take_number(line, "the number of a version");
    if (version == 0 || version > ITA_VERSION)
        line_error(line, line->taken,
                   "this is a listing of version %u, but this Ite reads versions 1 to %d", version,
                   ITA_VERSION);
}

// .source NAME
static void read_source(Assembler *assembler)
{
    Word path = take_word(&assembler->line, "the name of a file");
    uint32_t number = symbol_mention(assembler->arena, &assembler->files, path);
    Symbol *file = &assembler->files.list.items[number];
    if (file->value == NO_INDEX)
        file->value =
            sources_add_without_text(assembler->arena, assembler->bytecode->sources, path.name);
    assembler->source = file->value;
}

// .global NAME
static void read_global(Assembler *assembler)
{
    mention_global(assembler, take_word(&assembler->line, "the name of a global"), true);
}

static uint32_t take_class(Assembler *assembler)
{
    Word word = take_word(&assembler->line, "the name of a class");
    return symbol_find(&assembler->line, &assembler->classes, word, "class");
}

// The first pass has numbered the classes and functions. This gives NO_INDEX for a second one of
// the same name.
static uint32_t take_definition(Assembler *assembler, Symbols *symbols, const char *noun)
{
    Line *line = &assembler->line;
    Word word = take_word(line, "a name");
    uint32_t number = line->has_failed ? NO_INDEX : symbol_find(line, symbols, word, noun);
    if (number != NO_INDEX && !range_equals(symbols->list.items[number].word.range, word.range))
        symbol_define(line, symbols, word, noun);
    return line->has_failed ? NO_INDEX : number;
}

// .class NAME [: BASE, ...]
static void read_class(Assembler *assembler)
{
    uint32_t index = take_definition(assembler, &assembler->classes, "class");
    if (index == NO_INDEX)
        return;
    assembler->class_index = index;
    Class *class = &assembler->bytecode->classes.items[index];
    for (const char *separator = ":"; accept_symbol(&assembler->line, separator); separator = ",")
        VECTOR_PUSH(assembler->arena, &class->bases, take_class(assembler));
}

// .interface NAME [: BASE, ...]
static void read_interface(Assembler *assembler)
{
    read_class(assembler);
    if (!assembler->line.has_failed)
        assembler->bytecode->classes.items[assembler->class_index].is_interface = true;
}

// Gives the class of the member, or NULL.
static Class *take_member(Assembler *assembler, Member *member)
{
    Line *line = &assembler->line;
    if (assembler->class_index == NO_INDEX)
        line_error(line, line->taken, "a field or method belongs under a `.class`");
    Word word = take_word(line, "the name of the field or method");
    *member = new_member(word.name, word.range, assembler->class_index);
    pool_name(&assembler->pools, word.name);
    return line->has_failed ? NULL : &assembler->bytecode->classes.items[assembler->class_index];
}

// .field NAME
static void read_field(Assembler *assembler)
{
    Member field;
    Class *class = take_member(assembler, &field);
    if (class)
        VECTOR_PUSH(assembler->arena, &class->own_fields, field);
}

// .signature NAME PARAMETERS
static void read_signature(Assembler *assembler)
{
    Member signature;
    Class *interface = take_member(assembler, &signature);
    signature.parameter_count = take_number(&assembler->line, "the number of its parameters");
    if (interface)
        VECTOR_PUSH(assembler->arena, &interface->own_signatures, signature);
}

// .method NAME [FUNCTION]      the function is CLASS.NAME unless it is given
static void read_method(Assembler *assembler)
{
    Member method;
    Class *class = take_member(assembler, &method);
    if (!class)
        return;
    Word word = {arena_format(assembler->arena, "%s.%s", class->name, method.name), method.range};
    accept_word(&assembler->line, &word);
    method.function = symbol_find(&assembler->line, &assembler->functions, word, "function");
    if (method.function == NO_INDEX)
        return;
    VECTOR_PUSH(assembler->arena, &class->own_methods, method);
    Code *code = assembler->bytecode->functions.items[method.function];
    if (code->kind == CODE_FUNCTION) {
        code->kind = CODE_METHOD;
        code->class_index = method.owner;
    }
}

// [&]NAME [scope N]
static void read_slot(Assembler *assembler, SlotKind kind)
{
    Line *line = &assembler->line;
    Symbols *slots = &assembler->body.slots;
    bool is_boxed = accept_symbol(line, "&");
    Word word = take_word(line, "the name of a variable");
    uint32_t number = symbol_define(line, slots, word, "variable");
    if (slots->list.items[number].value != NO_INDEX)
        line_error(line, word.range, "declare `%s` before its first use", word.name);
    add_slot(assembler, &slots->list.items[number],
             (Slot){word.name, kind, take_scope(line), is_boxed});
}

static void read_variable(Assembler *assembler)
{
    read_slot(assembler, SLOT_VARIABLE);
}

static void read_temporary(Assembler *assembler)
{
    read_slot(assembler, SLOT_TEMPORARY);
}

static void read_loop(Assembler *assembler)
{
    read_slot(assembler, SLOT_LOOP);
}

// generator | method | closure | of CLASS | as NAME
static bool accept_attribute(Assembler *assembler, Code *code)
{
    Line *line = &assembler->line;
    if (accept_keyword(line, "generator")) {
        code->is_generator = true;
    } else if (accept_keyword(line, "method")) {
        code->kind = CODE_METHOD;
    } else if (accept_keyword(line, "closure")) {
        code->kind = CODE_CLOSURE;
    } else if (accept_keyword(line, "of")) {
        code->class_index = take_class(assembler);
    } else if (accept_keyword(line, "as")) {
        const char *name = take_word(line, "the name that `print` shows").name;
        code->bare_name = *name ? name : NULL;
    } else {
        return false;
    }
    return true;
}

static void read_parameters(Assembler *assembler, Code *code)
{
    Line *line = &assembler->line;
    if (!accept_symbol(line, "(") || accept_symbol(line, ")"))
        return;
    do
        read_variable(assembler);
    while (accept_symbol(line, ","));
    take_symbol(line, ")");
    code->parameter_count = code->slots.count;
}

// .func NAME [(PARAMETER, ...)] [ATTRIBUTE...] [@RANGE]
static void read_function(Assembler *assembler)
{
    Line *line = &assembler->line;
    uint32_t index = take_definition(assembler, &assembler->functions, "function");
    end_body(assembler);
    assembler->class_index = NO_INDEX;
    if (index == 0 && assembler->bytecode->functions.items[0]->instructions.count > 0)
        line_error(line, line->taken,
                   "the instructions before the first `.func` are the top level");
    if (line->has_failed) {
        // The body still gets its messages, but goes nowhere.
        assembler->body = (Body){.code = ARENA_NEW(assembler->arena, Code)};
        return;
    }
    begin_body(assembler, index);
    Code *code = assembler->body.code;
    code->slots.count = 0;
    code->range = line->taken;
    read_parameters(assembler, code);
    while (accept_attribute(assembler, code))
        continue;
    if (accept_symbol(line, "@"))
        code->range = take_range(line, assembler->source);
}

// .capture NAME
static void read_capture(Assembler *assembler)
{
    Code *code = assembler->body.code;
    Word word = take_word(&assembler->line, "the name of the captured variable");
    symbol_define(&assembler->line, &assembler->body.captures, word, "capture");
    VECTOR_PUSH(assembler->arena, &code->captures, word.name);
    if (code->kind == CODE_FUNCTION)
        code->kind = CODE_CLOSURE;
}

// .scope N in PARENT
static void read_scope(Assembler *assembler)
{
    Line *line = &assembler->line;
    Indexes *parents = &assembler->body.code->scope_parents;
    if (take_number(line, "the number of a scope") != parents->count)
        line_error(line, line->taken, "scopes are numbered in order, so this is scope %u",
                   parents->count);
    take_symbol(line, "in");
    VECTOR_PUSH(assembler->arena, parents, take_number(line, "the scope around it"));
}

void read_directive(Assembler *assembler, Word directive)
{
    static const struct {
        const char *name;
        void (*read)(Assembler *assembler);
    } directives[] = {
        {".version", read_version},     {".source", read_source},       {".global", read_global},
        {".class", read_class},         {".field", read_field},         {".method", read_method},
        {".func", read_function},       {".capture", read_capture},     {".scope", read_scope},
        {".var", read_variable},        {".temp", read_temporary},      {".loop", read_loop},
        {".interface", read_interface}, {".signature", read_signature},
    };
    Suggestion suggestion = {.typed = directive.name};
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (strcmp(directive.name, directives[i].name) == 0) {
            directives[i].read(assembler);
            return;
        }
    }
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        suggestion_offer(&suggestion, directives[i].name);
    Diagnostic *error =
        line_error(&assembler->line, directive.range, "there is no directive `%s`", directive.name);
    if (error && suggestion.best)
        add_hint(assembler->diagnostics, error, "did you mean `%s`?", suggestion.best);
}
