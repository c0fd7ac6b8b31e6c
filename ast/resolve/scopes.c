// The names in scope are a stack of bindings. Declaring a name pushes one, leaving a block pops its
// own, and looking a name up finds the topmost and notes whether a function captures it.
#include <string.h>

#include "ast/resolve/resolver.h"

// ---- The stack of bindings ----------------------------------------------------------------------

Scope enter_scope(Resolver *resolver)
{
    Scope outer = {resolver->block_start, resolver->body->innermost};
    resolver->block_start = resolver->bindings.count;
    return outer;
}

static uint32_t *innermost_index(Resolver *resolver, const char *name)
{
    return table_at(resolver->scratch, &resolver->innermost_bindings, text_of(name));
}

void leave_scope(Resolver *resolver, Scope outer)
{
    while (resolver->bindings.count > resolver->block_start) {
        Binding binding = VECTOR_POP(&resolver->bindings);
        *innermost_index(resolver, binding.symbol->name) = binding.shadowed;
    }
    resolver->block_start = outer.block_start;
    resolver->body->innermost = outer.innermost;
}

static void report_redeclaration(Resolver *resolver, const Symbol *first, const Symbol *second)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    Diagnostic *error = report_error(diagnostics, second->range,
                                     "`%s` is already declared in this block", second->name);
    add_note(diagnostics, error, first->range, "the first `%s` is declared here", first->name);
    add_hint(diagnostics, error, "give one of them another name");
    const AstFunction *function = resolver->body->function;
    bool is_parameter =
        function->index > 0 && !range_contains(function->body->range, second->range);
    if (first->kind == SYMBOL_VARIABLE && second->kind == SYMBOL_VARIABLE && !first->function &&
        !is_parameter)
        add_hint(diagnostics, error,
                 "to change its value, write `%s := ...` without `var`; else choose another name",
                 second->name);
}

Symbol *declare(Resolver *resolver, SymbolKind kind, AstName *name)
{
    Symbol *symbol = name->symbol = ARENA_NEW(resolver->arena, Symbol);
    *symbol = (Symbol){.kind = kind, .name = name->text, .range = name->range};
    uint32_t *innermost = innermost_index(resolver, name->text);
    if (*innermost != NO_INDEX && *innermost >= resolver->block_start)
        report_redeclaration(resolver, resolver->bindings.items[*innermost].symbol, symbol);
    VECTOR_PUSH(resolver->scratch, &resolver->bindings,
                (Binding){.symbol = symbol, .shadowed = *innermost});
    *innermost = resolver->bindings.count - 1;
    return symbol;
}

void declare_builtins(Resolver *resolver)
{
    for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++) {
        AstName name = {.text = builtin_signature(builtin)->name};
        // An assignment may have asked students for a `keep` before there was a built-in one.
        if (builtin > LAST_BUILTIN_OF_VERSION_1 &&
            (resolver->is_fragment || innermost_binding(resolver, name.text)))
            continue;
        declare(resolver, SYMBOL_BUILTIN, &name)->index = builtin;
    }
    declare(resolver, SYMBOL_DONE, &(AstName){.text = "done"});
}

void add_variable_symbol(Resolver *resolver, Symbol *variable)
{
    variable->owner = resolver->body->function;
    variable->index = resolver->ast->variables.count;
    VECTOR_PUSH(resolver->arena, &resolver->ast->variables, variable);
}

Symbol *declare_variable(Resolver *resolver, AstName *name)
{
    Symbol *variable = declare(resolver, SYMBOL_VARIABLE, name);
    add_variable_symbol(resolver, variable);
    return variable;
}

Symbol *declare_local(Resolver *resolver, AstName *name)
{
    Symbol *variable = declare_variable(resolver, name);
    variable->outer = resolver->body->innermost;
    return resolver->body->innermost = variable;
}

static Binding *binding_at(const Resolver *resolver, uint32_t index)
{
    return index == NO_INDEX ? NULL : &resolver->bindings.items[index];
}

Binding *innermost_binding(const Resolver *resolver, const char *name)
{
    return binding_at(resolver, table_get(&resolver->innermost_bindings, text_of(name)));
}

Binding *visible_binding(const Resolver *resolver, const char *name)
{
    Binding *binding = innermost_binding(resolver, name);
    bool is_hidden = binding && binding->is_ahead && resolver->body->function->index == 0;
    return is_hidden ? binding_at(resolver, binding->shadowed) : binding;
}

// Every function from the current one out to the variable's owner captures it. Functions are
// numbered as they begin, so one that is still open and no later than the last capturer holds that
// capturer, and has the variable already.
static void capture(Resolver *resolver, Binding *binding)
{
    Symbol *variable = binding->symbol;
    variable->is_captured = true;
    if (variable->is_file_level)
        return;
    AstFunction *current = resolver->body->function;
    for (AstFunction *function = current;
         function != variable->owner && function->index > binding->last_capturer;
         function = function->enclosing)
        VECTOR_PUSH(resolver->arena, &function->captures, variable);
    if (current->index > binding->last_capturer)
        binding->last_capturer = current->index;
}

Symbol *resolve_name(Resolver *resolver, AstName *name, Use use)
{
    const AstFunction *function = resolver->body->function;
    if (name->symbol) // a static member, which was found through its class
        return name->symbol;
    Binding *binding = visible_binding(resolver, name->text);
    if (!binding) {
        report_unknown_name(resolver, name, use);
        return NULL;
    }
    if (binding->symbol->kind == SYMBOL_VARIABLE && binding->symbol->owner != function)
        capture(resolver, binding);
    return name->symbol = binding->symbol;
}

// ---- Unknown names ------------------------------------------------------------------------------
// The message for a name that is not declared. The likeliest cause is tried first: a declaration
// that does not reach this far, a member without `this`, a word of another language, a typing slip.

enum { MAX_SUGGESTIONS = 100 };

bool may_suggest(Resolver *resolver)
{
    return resolver->suggestion_count++ < MAX_SUGGESTIONS;
}

static const char *foreign_word_hint(const char *name)
{
    static const struct {
        const char *words, *hint;
    } habits[] = {
        {" True TRUE ", "write `true`"},
        {" False FALSE ", "write `false`"},
        {" null NULL None nullptr undefined Nil ", "write `nil`"},
        {" self ", "write `this`, which every method has without declaring it"},
        {" printf puts println System console cout fmt ",
         "to print, write `print(a, b)`; `write(a, b)` adds no spaces and no newline"},
        {" input scanf gets readline Scanner cin ",
         "`read_line()` gives the next line of input, and `int(...)` makes a number of it"},
        {" length size strlen sizeof ", "the length of a list, map or string is `len(x)`"},
        {" append ", "to add to a list, write `push(items, value)`"},
        {" dict HashMap Map ", "`map()` makes an empty map"},
        {" ArrayList List Array malloc ",
         "`[]` makes an empty list, and `list(n, 0)` one of n zeros"},
        {" String string toString ", "`str(x)` makes a string of any value"},
        {" Math math ", "`abs`, `min`, `max` and `sqrt` are built in: call them without a prefix"},
        {" not ", "write `!` for `not`"},
        {" pass ", "remove it: a block may be empty"},
        {" exit ", "a program ends after its last statement; to get there early, `goto` a label"},
    };
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        for (const char *word = habits[i].words; (word = strstr(word + 1, name));) {
            if (word[-1] == ' ' && word[length] == ' ')
                return habits[i].hint;
        }
    }
    return NULL;
}

static bool declares(const AstNode *declaration, const char *name)
{
    if (declaration->kind == AST_FUNCTION)
        return strcmp(declaration->function->name.text, name) == 0;
    for (uint32_t i = 0; i < declaration->declarators.count; i++) {
        if (strcmp(declaration->declarators.items[i].name.text, name) == 0)
            return true;
    }
    return false;
}

// The advice for a member of the class that is named on its own; NULL if there is no such member.
static const char *member_hint(Arena *arena, const AstClass *class, const char *name)
{
    bool needs_object = false;
    for (uint32_t i = 0; i < class->fields.count; i++)
        needs_object |= strcmp(class->fields.items[i].text, name) == 0;
    for (uint32_t i = 0; i < class->methods.count; i++) {
        const AstNode *member = class->methods.items[i];
        if (member->kind != AST_STATIC)
            needs_object |= declares(member, name);
        else if (declares(member->value, name))
            return arena_format(arena, "write `%s.%s`: a static member needs its class",
                                class->name.text, name);
    }
    return needs_object
               ? arena_format(arena, "write `this.%s`: fields and methods need their object", name)
               : NULL;
}

static const char *closest_name(const Resolver *resolver, const char *name, Use use)
{
    static const char *const keywords[] = {"true", "false", "nil", "break", "continue", "return"};
    Suggestion suggestion = {.typed = name};
    for (uint32_t i = resolver->bindings.count; i-- > 0;) {
        const Symbol *symbol = resolver->bindings.items[i].symbol;
        bool fits = use == USE_STORE ? symbol->kind == SYMBOL_VARIABLE
                                     : (use == USE_CLASS) == (symbol->kind == SYMBOL_CLASS);
        if (fits && symbol->name[0])
            suggestion_offer(&suggestion, symbol->name);
    }
    for (size_t i = 0; use != USE_STORE && use != USE_CLASS && i < COUNT_OF(keywords); i++)
        suggestion_offer(&suggestion, keywords[i]);
    return suggestion.best;
}

// A variable of this function that has the name, but whose block has ended.
static const Symbol *ended_variable(const Resolver *resolver, const char *name)
{
    for (uint32_t i = resolver->ast->variables.count; i-- > 0;) {
        const Symbol *variable = resolver->ast->variables.items[i];
        if (variable->owner == resolver->body->function && strcmp(variable->name, name) == 0)
            return variable;
    }
    return NULL;
}

static void explain_unknown_name(Resolver *resolver, Diagnostic *error, const char *name, Use use)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    const Symbol *ended = ended_variable(resolver, name);
    const char *habit = use == USE_STORE ? NULL : foreign_word_hint(name);
    const char *closest = closest_name(resolver, name, use);
    const AstClass *class = resolver->current_class;
    const char *member = class ? member_hint(resolver->scratch, class, name) : NULL;
    if (ended) {
        add_note(diagnostics, error, ended->range, "this `%s` ends with its block or loop", name);
        add_hint(diagnostics, error, "declare it before that block or loop, with `var %s;`", name);
    } else if (member || habit) {
        add_hint(diagnostics, error, "%s", member ? member : habit);
    } else if (closest && use == USE_STORE) {
        add_hint(diagnostics, error, "did you mean `%s`? For a new variable, write `var %s := ...`",
                 closest, name);
    } else if (closest) {
        add_hint(diagnostics, error, "did you mean `%s`?", closest);
    }
}

static void report_undeclared(Resolver *resolver, const AstName *name, Use use)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    Diagnostic *error = report_error(diagnostics, name->range, "`%s` is not declared", name->text);
    if (use == USE_CLASS)
        add_hint(diagnostics, error, "declare it at file level: `class %s { ... }`", name->text);
    else if (use == USE_CALL)
        add_hint(
            diagnostics, error,
            "declare `func %s(...) { ... }`; inside a block, it must stand before its first use",
            name->text);
    else
        add_hint(diagnostics, error, "declare it before its first use: `var %s := ...;`",
                 name->text);
    if (may_suggest(resolver))
        explain_unknown_name(resolver, error, name->text, use);
}

static void report_too_early(Resolver *resolver, const AstName *name, const Symbol *variable)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    Diagnostic *error =
        report_error(diagnostics, name->range, "`%s` is used before it is declared", name->text);
    add_note(diagnostics, error, variable->range, "it is visible only after this declaration");
    add_hint(diagnostics, error, "declare it first, with a value that does not need `%s`",
             name->text);
}

// The receiver of a `super` call is a `this` that stands at the keyword.
static void report_outside_method(Resolver *resolver, const AstName *name)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    bool is_super = text_starts_with(range_text(diagnostics->sources, name->range), "super");
    Diagnostic *error = report_error(diagnostics, name->range, "`%s` is outside any method",
                                     is_super ? "super" : "this");
    add_hint(diagnostics, error, "%s, or pass the object as a parameter",
             resolver->current_class ? "a static function has no instance: remove `static`"
                                     : "move this code into a class");
}

// One missing `var` is one mistake, however often the variable is used. A name that the top level
// lacks would have been visible everywhere.
static bool is_reported(Resolver *resolver, const char *name)
{
    uint32_t function = resolver->body->function->index;
    uint32_t *last = table_at(resolver->scratch, &resolver->unknown_names, text_of(name));
    if (*last == function || *last == 0)
        return true;
    *last = function;
    return false;
}

void report_unknown_name(Resolver *resolver, const AstName *name, Use use)
{
    const Binding *ahead = innermost_binding(resolver, name->text);
    if (strcmp(name->text, "this") == 0)
        report_outside_method(resolver, name);
    else if (resolver->is_fragment || is_reported(resolver, name->text))
        return;
    else if (ahead)
        report_too_early(resolver, name, ahead->symbol);
    else
        report_undeclared(resolver, name, use);
}
