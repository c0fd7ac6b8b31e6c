// What may be done with a name once it is found: which can be read, stored to, called and
// instantiated, and with how many arguments.
#include <string.h>

#include "ast/resolve/resolver.h"

// ---- Names and calls ----------------------------------------------------------------------------

static void report_class_as_value(Resolver *resolver, const AstName *name, Use use)
{
    Diagnostic *error =
        report_error(resolver->diagnostics, name->range, "`%s` is a class, %s", name->text,
                     use == USE_CALL ? "not a function" : "not a value");
    add_hint(resolver->diagnostics, error, "to make an instance, write `new %s(...)`", name->text);
}

void resolve_value_name(Resolver *resolver, AstName *name, Use use)
{
    Symbol *symbol = resolve_name(resolver, name, use);
    if (symbol && symbol->kind == SYMBOL_CLASS)
        report_class_as_value(resolver, name, use);
    if (symbol && symbol->kind == SYMBOL_VARIABLE)
        symbol->is_read = true;
}

// What a name stands for, unless that is a variable which can change.
static const char *fixed_meaning(const Symbol *symbol)
{
    switch (symbol->kind) {
    case SYMBOL_CLASS: return "a class";
    case SYMBOL_BUILTIN: return "a built-in function";
    case SYMBOL_DONE: return "a built-in value";
    default: break;
    }
    if (symbol->function)
        return "a function";
    return symbol == symbol->owner->receiver ? "the method's own instance" : NULL;
}

static void report_fixed_name(Resolver *resolver, const AstName *name, Use use)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    const Symbol *symbol = name->symbol;
    Diagnostic *error = report_error(
        diagnostics, name->range, "cannot %s `%s`: it is %s, not a variable",
        use == USE_STORE ? "assign to" : "take a reference to", name->text, fixed_meaning(symbol));
    if (strcmp(name->text, "this") == 0)
        add_hint(diagnostics, error, "use one of its fields, or copy it: `var other := this;`");
    else if (use == USE_REFERENCE && symbol->kind != SYMBOL_CLASS)
        add_hint(diagnostics, error, "leave out the `&`: `%s` is a value as it is", name->text);
    else if (!range_is_known(symbol->range))
        add_hint(diagnostics, error, "declare a variable of your own: `var %s := ...;`",
                 name->text);
    else
        add_hint(diagnostics, error, "declare a variable with another name, and use that");
}

static void resolve_variable_place(Resolver *resolver, AstName *name, Use use)
{
    Symbol *symbol = resolve_name(resolver, name, use);
    if (!symbol)
        return;
    if (fixed_meaning(symbol)) {
        report_fixed_name(resolver, name, use);
    } else if (use == USE_REFERENCE) {
        symbol->is_address_taken = true;
    } else {
        symbol->is_assigned = true;
        symbol->is_assigned_outside |= symbol->owner != resolver->body->function;
    }
}

static const char *describe_value(const AstNode *node)
{
    switch (node->kind) {
    case AST_CONSTANT: return "a constant";
    case AST_LIST: return "a new list";
    case AST_CALL:
    case AST_METHOD_CALL:
    case AST_SUPER_CALL: return "the result of a call";
    default: return "a computed value";
    }
}

static void report_no_place(Resolver *resolver, const AstNode *node, Use use)
{
    Diagnostic *error =
        report_error(resolver->diagnostics, node->outer_range, "cannot %s %s: it is not a place",
                     use == USE_STORE ? "assign to" : "take a reference to", describe_value(node));
    add_hint(resolver->diagnostics, error,
             "a place is where a value is kept: a variable, `a[i]`, `o.field` or `*r`%s",
             use == USE_STORE ? "; to compare, write `==`" : "");
}

void resolve_place(Resolver *resolver, AstNode *place, Use use)
{
    if (place->kind == AST_NAME) {
        resolve_variable_place(resolver, &place->name, use);
        return;
    }
    if (place->kind != AST_INDEX && place->kind != AST_FIELD && place->kind != AST_DEREFERENCE)
        report_no_place(resolver, place, use);
    resolve_node(resolver, place);
}

// `x ** 2` is correct syntax, for x times what the reference 2 points to, and fails when it runs.
void warn_of_power(Resolver *resolver, const AstNode *binary)
{
    const AstNode *right = binary->binary.right;
    if (binary->binary.op != OPERATOR_MUL || right->kind != AST_DEREFERENCE ||
        right->unary.operand->kind != AST_CONSTANT)
        return;
    Range stars = range_at(right->range.file, right->at);
    stars.start = binary->at;
    Diagnostic *warning = report_warning(resolver->diagnostics, stars,
                                         "`**` is not a power: the second `*` follows a reference");
    add_hint(resolver->diagnostics, warning, "multiply instead, as in `x * x`, or use `sqrt(x)`");
}

static Diagnostic *report_argument_count(Resolver *resolver, const AstNode *call,
                                         const char *callee, uint32_t fewest, uint32_t most)
{
    Arena *scratch = resolver->scratch;
    const char *wanted = fewest == most ? arena_format(scratch, "%u", most)
                                        : arena_format(scratch, "%u %s %u", fewest,
                                                       most == fewest + 1 ? "or" : "to", most);
    Diagnostic *error = report_error(
        resolver->diagnostics, call->range, "`%s` takes %s argument%s, but is given %u", callee,
        most == 0 ? "no" : wanted, most == 1 ? "" : "s", call->call.arguments.count);
    error->at = call->at;
    return error;
}

// `function` is NULL for a class without `init`.
void check_arguments(Resolver *resolver, const AstNode *call, const char *callee,
                     const AstFunction *function)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    uint32_t wanted = function ? function->parameters.count : 0;
    if (call->call.arguments.count == wanted)
        return;
    Diagnostic *error = report_argument_count(resolver, call, callee, wanted, wanted);
    if (!function) {
        add_hint(diagnostics, error, "to take arguments, a class needs a method `func init(...)`");
        return;
    }
    add_note(diagnostics, error, function->name.range, "`%s` is declared here",
             function->name.text);
    if (wanted > 0 && strcmp(function->parameters.items[0].text, "self") == 0)
        add_hint(diagnostics, error, "remove the parameter `self`: a method has `this` without it");
    else
        add_hint(diagnostics, error, "pass one argument for each parameter");
}

static void check_builtin_arguments(Resolver *resolver, const AstNode *call, Builtin builtin)
{
    static const char *const examples[BUILTIN_COUNT] = {
        [BUILTIN_LEN] = "items",
        [BUILTIN_HAS] = "table, key",
        [BUILTIN_REMOVE] = "table, key",
        [BUILTIN_KEYS] = "table",
        [BUILTIN_ITER] = "items",
        [BUILTIN_LIST] = "length, value",
        [BUILTIN_PUSH] = "items, value",
        [BUILTIN_POP] = "items",
        [BUILTIN_SLICE] = "items, from, to",
        [BUILTIN_RANGE] = "from, to",
        [BUILTIN_SPLIT] = "text",
        [BUILTIN_FIXED] = "number, digits",
        [BUILTIN_MIN] = "a, b",
        [BUILTIN_MAX] = "a, b",
        [BUILTIN_ASSERT] = "condition, message",
    };
    if (builtin_accepts(builtin, call->call.arguments.count))
        return;
    const BuiltinSignature *signature = builtin_signature(builtin);
    Diagnostic *error = report_argument_count(
        resolver, call, signature->name, signature->fewest_arguments, signature->most_arguments);
    const char *plain = signature->most_arguments > 0 ? "value" : "";
    add_hint(resolver->diagnostics, error, "call it as `%s(%s)`", signature->name,
             examples[builtin] ? examples[builtin] : plain);
}

static void resolve_named_callee(Resolver *resolver, const AstNode *call, AstName *name)
{
    resolve_value_name(resolver, name, USE_CALL);
    const Symbol *symbol = name->symbol;
    if (symbol && symbol->function)
        check_arguments(resolver, call, name->text, symbol->function);
    else if (symbol && symbol->kind == SYMBOL_BUILTIN)
        check_builtin_arguments(resolver, call, (Builtin)symbol->index);
}

void resolve_call(Resolver *resolver, AstNode *call)
{
    AstNode *callee = call->call.callee;
    if (callee->kind == AST_NAME)
        resolve_named_callee(resolver, call, &callee->name);
    else
        resolve_node(resolver, callee);
    for (uint32_t i = 0; i < call->call.arguments.count; i++)
        resolve_node(resolver, call->call.arguments.items[i]);
}

// ---- Classes ------------------------------------------------------------------------------------
// Turns class declarations into the Classes of lang/classes.h. Which `init` a `new` calls is known
// only once they are laid out, so its arguments are counted last.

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
