// Turns classes and interfaces into the Classes of lang/classes.h. What a class inherits is known
// only once all are laid out, so each `new`, typed call and use of a static member is judged last.
//
// A static member is an ordinary file-level variable or function with a qualified name. Each use
// of one becomes an AST_NAME here, and no later phase needs to know the difference.
#include "ast/resolve/resolver.h"

// ---- Declarations -------------------------------------------------------------------------------

void declare_class(Resolver *resolver, AstNode *node)
{
    Classes *classes = &resolver->ast->classes;
    AstName *name = &node->class_declaration->name;
    declare(resolver, SYMBOL_CLASS, name)->index = classes->count;
    VECTOR_PUSH(resolver->arena, classes,
                (Class){.name = name->text,
                        .range = name->range,
                        .is_interface = node->kind == AST_INTERFACE});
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

static Text static_key(Resolver *resolver, uint32_t class_index, const char *name)
{
    return text_of(arena_format(resolver->scratch, "%u.%s", class_index, name));
}

static Symbol *own_static(Resolver *resolver, uint32_t class_index, const char *name)
{
    uint32_t index = table_get(&resolver->static_indexes, static_key(resolver, class_index, name));
    return index == NO_INDEX ? NULL : resolver->statics.items[index];
}

static void report_twice(Resolver *resolver, const char *name, Range first, Range second)
{
    bool is_in_order = position_compare(first.start, second.start) < 0;
    Diagnostic *error = report_error(resolver->diagnostics, is_in_order ? second : first,
                                     "`%s` is declared twice in class `%s`", name,
                                     resolver->current_class->name.text);
    add_note(resolver->diagnostics, error, is_in_order ? first : second, "first declared here");
}

static Symbol *declare_static(Resolver *resolver, SymbolKind kind, AstName *name)
{
    const Symbol *class = resolver->current_class->name.symbol;
    Symbol *symbol = name->symbol = ARENA_NEW(resolver->arena, Symbol);
    *symbol = (Symbol){.kind = kind,
                       .name = arena_format(resolver->arena, "%s.%s", class->name, name->text),
                       .range = name->range,
                       .is_static = true};
    uint32_t *index = table_at(resolver->scratch, &resolver->static_indexes,
                               static_key(resolver, class->index, name->text));
    if (*index != NO_INDEX)
        report_twice(resolver, name->text, resolver->statics.items[*index]->range, name->range);
    *index = resolver->statics.count;
    VECTOR_PUSH(resolver->scratch, &resolver->statics, symbol);
    return symbol;
}

static void declare_static_variable(Resolver *resolver, AstDeclarator *declarator)
{
    Symbol *variable = declare_static(resolver, SYMBOL_VARIABLE, &declarator->name);
    variable->is_file_level = true;
    add_variable_symbol(resolver, variable);
    if (!declarator->value || declarator->value->kind == AST_CONSTANT)
        return;
    Diagnostic *error = report_error(resolver->diagnostics, declarator->value->outer_range,
                                     "a static variable can only start as a constant");
    add_hint(resolver->diagnostics, error,
             "leave the value out, and write `%s := ...;` at the top level", variable->name);
}

static void resolve_static(Resolver *resolver, AstNode *declaration)
{
    if (declaration->kind == AST_VAR) {
        for (uint32_t i = 0; i < declaration->declarators.count; i++)
            declare_static_variable(resolver, &declaration->declarators.items[i]);
        VECTOR_PUSH(resolver->arena, &resolver->ast->static_variables, declaration);
        return;
    }
    AstFunction *function = declaration->function;
    Symbol *symbol = declare_static(resolver, SYMBOL_FUNCTION, &function->name);
    resolve_function(resolver, function, false);
    symbol->function = function;
    symbol->index = function->index;
}

static void check_apart_from_statics(Resolver *resolver, const Members *own)
{
    for (uint32_t i = 0; resolver->statics.count > 0 && i < own->count; i++) {
        const Member *member = &own->items[i];
        const Symbol *twin = own_static(resolver, member->owner, member->name);
        if (twin)
            report_twice(resolver, member->name, twin->range, member->range);
    }
}

static void resolve_member(Resolver *resolver, uint32_t index, AstNode *node)
{
    if (node->kind == AST_STATIC) {
        resolve_static(resolver, node->value);
        return;
    }
    Class *class = &resolver->ast->classes.items[index];
    AstFunction *method = node->function;
    Member member = {method->name.text, method->name.range, index, NO_INDEX,
                     method->parameters.count};
    if (node->kind == AST_SIGNATURE) {
        VECTOR_PUSH(resolver->arena, &class->own_signatures, member);
        return;
    }
    resolve_method(resolver, method, index);
    member.function = method->index;
    VECTOR_PUSH(resolver->arena, &class->own_methods, member);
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
        VECTOR_PUSH(arena, &class->own_fields, new_member(field.text, field.range, index));
    }
    resolver->current_class = declaration;
    for (uint32_t i = 0; i < declaration->methods.count; i++)
        resolve_member(resolver, index, declaration->methods.items[i]);
    check_apart_from_statics(resolver, &class->own_fields);
    check_apart_from_statics(resolver, &class->own_methods);
    resolver->current_class = NULL;
}

// ---- Uses, during the walk ----------------------------------------------------------------------

static void defer(Resolver *resolver, AstNode *node, Use use)
{
    VECTOR_PUSH(resolver->scratch, &resolver->class_uses,
                (ClassUse){node, use, resolver->body->function});
}

static void resolve_pool(Resolver *resolver, AstName *name)
{
    Symbol *symbol = resolve_name(resolver, name, USE_READ);
    if (!symbol)
        return;
    symbol->is_read = true;
    if (symbol->kind == SYMBOL_VARIABLE && !symbol->function)
        return;
    Diagnostic *error =
        report_error(resolver->diagnostics, name->range,
                     "`in` needs a variable that holds a pool, not `%s`", name->text);
    add_hint(resolver->diagnostics, error,
             "put the pool into a variable first: `var p := pool();`, and then `new ... in p`");
}

void resolve_new(Resolver *resolver, AstNode *node)
{
    if (resolve_class_name(resolver, &node->call.name))
        defer(resolver, node, USE_CLASS);
    resolve_arguments(resolver, node);
    if (node->call.pool)
        resolve_pool(resolver, &node->call.pool->name);
}

static bool has_parentheses(const AstNode *node)
{
    return !range_equals(node->range, node->outer_range);
}

// Resolves the node if it is the bare name of a class or interface.
static bool resolve_if_class(Resolver *resolver, AstNode *node)
{
    const Binding *binding = node->kind == AST_NAME && !has_parentheses(node)
                                 ? visible_binding(resolver, node->name.text)
                                 : NULL;
    if (!binding || binding->symbol->kind != SYMBOL_CLASS)
        return false;
    node->name.symbol = binding->symbol;
    return true;
}

bool defer_static_member(Resolver *resolver, AstNode *place, Use use)
{
    if (place->kind != AST_FIELD || !resolve_if_class(resolver, place->field.object))
        return false;
    defer(resolver, place, use);
    return true;
}

void resolve_method_call(Resolver *resolver, AstNode *node)
{
    AstNode *before_dot = node->call.callee;
    if (resolve_if_class(resolver, before_dot)) {
        defer(resolver, node, USE_CALL);
        resolve_arguments(resolver, node);
        return;
    }
    if (before_dot->kind == AST_CALL && before_dot->call.arguments.count == 1 &&
        !has_parentheses(before_dot) && resolve_if_class(resolver, before_dot->call.callee)) {
        node->call.type = &before_dot->call.callee->name;
        node->call.callee = before_dot->call.arguments.items[0];
        defer(resolver, node, USE_CLASS);
    }
    resolve_children(resolver, node);
}

// ---- Uses, once the classes are laid out --------------------------------------------------------

static const Class *class_of(const Resolver *resolver, const AstName *name)
{
    return &resolver->ast->classes.items[name->symbol->index];
}

static Symbol *find_static(Resolver *resolver, const Class *class, const char *name)
{
    Symbol *symbol = NULL;
    for (uint32_t i = 0; !symbol && i < class->order.count; i++)
        symbol = own_static(resolver, class->order.items[i], name);
    return symbol;
}

static void check_new(Resolver *resolver, const AstNode *node, const AstFunction *initialiser)
{
    const AstName *name = &node->call.name;
    if (!class_of(resolver, name)->is_interface) {
        check_arguments(resolver, node, arena_format(resolver->scratch, "new %s", name->text),
                        initialiser);
        return;
    }
    Diagnostic *error = report_error(resolver->diagnostics, name->range,
                                     "`%s` is an interface, so it has no instances", name->text);
    add_hint(resolver->diagnostics, error,
             "make an instance of a class that has its methods: `class Name : %s { ... }`",
             name->text);
}

static void check_typed_call(Resolver *resolver, const AstNode *node)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    const Class *type = class_of(resolver, node->call.type);
    const Members *slots = class_slots(type);
    const AstName *name = &node->call.name;
    uint32_t slot = class_find_slot(type, name->text);
    if (slot != NO_INDEX) {
        // A class's descendants may override its method with other parameters.
        const Member *method = &slots->items[slot];
        if (type->is_interface)
            check_arguments(resolver, node, name->text,
                            &(AstFunction){.name = {.text = method->name, .range = method->range},
                                           .parameters.count = method->parameter_count});
        return;
    }
    Diagnostic *error = report_error(diagnostics, name->range, "%s `%s` has no method `%s`",
                                     class_noun(type), type->name, name->text);
    Suggestion suggestion = {.typed = name->text};
    for (uint32_t i = 0, count = may_suggest(resolver) ? slots->count : 0; i < count; i++)
        suggestion_offer(&suggestion, slots->items[i].name);
    if (find_static(resolver, type, name->text))
        add_hint(diagnostics, error, "a static member needs no instance: write `%s.%s(...)`",
                 type->name, name->text);
    else if (suggestion.best)
        add_hint(diagnostics, error, "did you mean `%s`?", suggestion.best);
    else
        add_hint(diagnostics, error,
                 "a typed call reaches only the methods of its type; without `%s(...)` around the "
                 "object, the call looks the name up when it runs",
                 type->name);
}

static void report_no_static(Resolver *resolver, const Class *class, const AstName *member)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    Diagnostic *error =
        report_error(diagnostics, member->range, "%s `%s` has no static member `%s`",
                     class_noun(class), class->name, member->text);
    Suggestion suggestion = {
        .typed = arena_format(resolver->scratch, "%s.%s", class->name, member->text)};
    for (uint32_t i = 0, count = may_suggest(resolver) ? resolver->statics.count : 0; i < count;
         i++)
        suggestion_offer(&suggestion, resolver->statics.items[i]->name);
    if (class_find_slot(class, member->text) != NO_INDEX)
        add_hint(diagnostics, error, "a method needs an instance, as in `%s(object).%s(...)`",
                 class->name, member->text);
    else if (members_find(&class->fields, member->text) != NO_INDEX)
        add_hint(diagnostics, error,
                 "each instance has its own `%s`; for one that they share, write `static var %s;`",
                 member->text, member->text);
    else if (suggestion.best)
        add_hint(diagnostics, error, "did you mean `%s`?", suggestion.best);
    else
        add_hint(diagnostics, error, "a class declares one with `static var` or `static func`");
}

// Makes the class's name into that of its member. False after reporting that there is none.
static bool qualify(Resolver *resolver, AstNode *node, const AstName *member)
{
    const Class *class = class_of(resolver, &node->name);
    Symbol *symbol = find_static(resolver, class, member->text);
    if (!symbol) {
        report_no_static(resolver, class, member);
        return false;
    }
    node->range = node->outer_range = range_between(node->range, member->range);
    node->name = (AstName){arena_format(resolver->arena, "%s.%s", class->name, member->text),
                           node->range, symbol};
    return true;
}

static void resolve_static_use(Resolver *resolver, AstNode *node, Use use)
{
    AstNode *name = use == USE_CALL ? node->call.callee : node->field.object;
    if (!qualify(resolver, name, use == USE_CALL ? &node->call.name : &node->field.name))
        return;
    if (use == USE_CALL) {
        node->kind = AST_CALL;
        node->call.name = (AstName){0};
        resolve_named_callee(resolver, node, &name->name);
        return;
    }
    name->outer_range = node->outer_range;
    *node = *name;
    if (use == USE_READ)
        resolve_node(resolver, node);
    else
        resolve_place(resolver, node, use);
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
    for (uint32_t i = 0; i < resolver->class_uses.count; i++) {
        ClassUse waiting = resolver->class_uses.items[i];
        AstNode *node = waiting.node;
        resolver->body->function = waiting.function;
        if (node->kind == AST_NEW)
            check_new(resolver, node, initialisers[node->call.name.symbol->index]);
        else if (waiting.use == USE_CLASS)
            check_typed_call(resolver, node);
        else
            resolve_static_use(resolver, node, waiting.use);
    }
}
