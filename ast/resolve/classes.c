// Turns class declarations into the Classes of lang/classes.h. Which `init` a `new` calls is known
// only once they are laid out, so its arguments are counted last.
#include "ast/resolve/resolver.h"

void declare_class(Resolver *resolver, AstClass *declaration)
{
    Classes *classes = &resolver->ast->classes;
    AstName *name = &declaration->name;
    declare(resolver, SYMBOL_CLASS, name)->index = classes->count;
    VECTOR_PUSH(resolver->arena, classes, (Class){.name = name->text, .range = name->range});
}

static bool resolve_class_name(Resolver *resolver, AstName *name)
{
    const Symbol *symbol = resolve_name(resolver, name, USE_CLASS);
    if (!symbol || symbol->kind == SYMBOL_CLASS)
        return symbol != NULL;
    Diagnostics *diagnostics = resolver->diagnostics;
    Diagnostic *error = report_error(diagnostics, name->range, "`%s` is not a class", name->text);
    if (range_is_known(symbol->range))
        add_note(diagnostics, error, symbol->range, "it is declared here");
    add_hint(diagnostics, error,
             "only a class can be a base or follow `new`; a function is called without `new`");
    return false;
}

void resolve_class(Resolver *resolver, AstClass *declaration)
{
    Arena *arena = resolver->arena;
    uint32_t index = declaration->name.symbol->index;
    Class *class = &resolver->ast->classes.items[index];
    for (uint32_t i = 0; i < declaration->bases.count; i++) {
        AstName *base = &declaration->bases.items[i];
        if (resolve_class_name(resolver, base))
            VECTOR_PUSH(arena, &class->bases, base->symbol->index);
        else
            resolver->has_unknown_base = true;
    }
    for (uint32_t i = 0; i < declaration->fields.count; i++) {
        AstName field = declaration->fields.items[i];
        VECTOR_PUSH(arena, &class->own_fields, (Member){field.text, field.range, index, NO_INDEX});
    }
    resolver->current_class = declaration;
    for (uint32_t i = 0; i < declaration->methods.count; i++) {
        AstFunction *method = declaration->methods.items[i]->function;
        resolve_method(resolver, method, index);
        VECTOR_PUSH(arena, &class->own_methods,
                    (Member){method->name.text, method->name.range, index, method->index});
    }
    resolver->current_class = NULL;
}

void resolve_new(Resolver *resolver, AstNode *node)
{
    if (resolve_class_name(resolver, &node->call.name))
        VECTOR_PUSH(resolver->scratch, &resolver->instantiations, node);
    resolve_children(resolver, node);
}

static const AstFunction *find_initialiser(const Ast *ast, const Class *class)
{
    uint32_t index = members_find(&class->methods, "init");
    return index == NO_INDEX ? NULL : ast->functions.items[class->methods.items[index].function];
}

void finish_classes(Resolver *resolver)
{
    Ast *ast = resolver->ast;
    if (!classes_lay_out(resolver->arena, &ast->classes, resolver->diagnostics) ||
        resolver->has_unknown_base)
        return;
    const AstFunction **initialisers =
        ARENA_ARRAY(resolver->scratch, const AstFunction *, ast->classes.count);
    for (uint32_t i = 0; i < ast->classes.count; i++)
        initialisers[i] = find_initialiser(ast, &ast->classes.items[i]);
    for (uint32_t i = 0; i < resolver->instantiations.count; i++) {
        const AstNode *node = resolver->instantiations.items[i];
        const Symbol *class = node->call.name.symbol;
        check_arguments(resolver, node, arena_format(resolver->scratch, "new %s", class->name),
                        initialisers[class->index]);
    }
}
