// The stack of bindings: declaring a name, looking one up, and noting who captures it.
#include "ast/resolve/resolver.h"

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
        declare(resolver, SYMBOL_BUILTIN, &name)->index = builtin;
    }
    declare(resolver, SYMBOL_DONE, &(AstName){.text = "done"});
}

Symbol *declare_variable(Resolver *resolver, AstName *name)
{
    Symbol *variable = declare(resolver, SYMBOL_VARIABLE, name);
    variable->owner = resolver->body->function;
    variable->index = resolver->ast->variables.count;
    VECTOR_PUSH(resolver->arena, &resolver->ast->variables, variable);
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
    Binding *binding = innermost_binding(resolver, name->text);
    if (binding && binding->is_ahead && function->index == 0)
        binding = binding_at(resolver, binding->shadowed);
    if (!binding) {
        report_unknown_name(resolver, name, use);
        return NULL;
    }
    if (binding->symbol->kind == SYMBOL_VARIABLE && binding->symbol->owner != function)
        capture(resolver, binding);
    return name->symbol = binding->symbol;
}
