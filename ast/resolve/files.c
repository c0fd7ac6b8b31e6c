// File level. Its names are declared before its statements are walked, since functions and classes
// are visible in the whole file, and its variables in every function.
#include "ast/resolve.h"

#include "ast/resolve/resolver.h"

static void declare_file_variables(Resolver *resolver, AstDeclarators *declarators)
{
    for (uint32_t i = 0; i < declarators->count; i++) {
        declare_variable(resolver, &declarators->items[i].name)->is_file_level = true;
        VECTOR_LAST(&resolver->bindings).is_ahead = true;
    }
}

static void declare_file_item(Resolver *resolver, AstNode *item)
{
    if (item->kind == AST_VAR)
        declare_file_variables(resolver, &item->declarators);
    else if (item->kind == AST_CLASS)
        declare_class(resolver, item->class_declaration);
    else if (item->kind == AST_FUNCTION)
        declare(resolver, SYMBOL_FUNCTION, &item->function->name)->function = item->function;
}

static void resolve_file_variables(Resolver *resolver, AstDeclarators *declarators)
{
    for (uint32_t i = 0; i < declarators->count; i++) {
        resolve_node(resolver, declarators->items[i].value);
        innermost_binding(resolver, declarators->items[i].name.text)->is_ahead = false;
    }
}

static void resolve_file_item(Resolver *resolver, AstNode *item)
{
    if (item->kind == AST_VAR) {
        resolve_file_variables(resolver, &item->declarators);
    } else if (item->kind == AST_CLASS) {
        resolve_class(resolver, item->class_declaration);
    } else if (item->kind == AST_FUNCTION) {
        resolve_function(resolver, item->function, false);
        item->function->name.symbol->index = item->function->index;
    } else {
        resolve_node(resolver, item);
    }
}

// A file's scope is never left, so the next file's is nested in it. The built-ins are declared anew
// in between, where they hide whatever the earlier file gave their names to.
static void resolve_file(Resolver *resolver, AstNode *file)
{
    resolver->body = ARENA_NEW(resolver->scratch, Body);
    resolver->body->function = resolver->ast->functions.items[0];
    enter_scope(resolver);
    declare_builtins(resolver);
    enter_scope(resolver);
    const AstNodes *items = &file->seq.items;
    for (uint32_t i = 0; i < items->count; i++)
        declare_file_item(resolver, items->items[i]);
    for (uint32_t i = 0; i < items->count; i++)
        resolve_file_item(resolver, items->items[i]);
    resolve_gotos(resolver);
}

static AstFunction *new_top_level(Arena *arena, AstNodes files)
{
    AstNode *body = ARENA_NEW(arena, AstNode);
    *body = *VECTOR_LAST(&files);
    body->seq.items = files;
    for (uint32_t i = 0; i < files.count; i++) {
        if (files.items[i]->height >= body->height)
            body->height = files.items[i]->height + 1;
    }
    AstFunction *top = ARENA_NEW(arena, AstFunction);
    *top = (AstFunction){.body = body, .range = body->range, .class_index = NO_INDEX};
    return top;
}

void resolve_names(Arena *arena, Ast *ast, bool is_fragment, Diagnostics *diagnostics)
{
    Arena scratch = {0};
    Resolver resolver = {.arena = arena,
                         .scratch = &scratch,
                         .ast = ast,
                         .diagnostics = diagnostics,
                         .is_fragment = is_fragment};
    VECTOR_PUSH(arena, &ast->functions, new_top_level(arena, ast->files));
    for (uint32_t i = 0; i < ast->files.count; i++)
        resolve_file(&resolver, ast->files.items[i]);
    finish_classes(&resolver);
    arena_free(&scratch);
}
