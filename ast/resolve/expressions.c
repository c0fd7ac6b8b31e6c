// What may be done with a name once it is found: which can be read, stored to and called, and with
// how many arguments.
#include <string.h>

#include "ast/resolve/resolver.h"

static bool names_interface(const Resolver *resolver, const Symbol *class)
{
    return resolver->ast->classes.items[class->index].is_interface;
}

static void report_class_as_value(Resolver *resolver, const AstName *name, Use use)
{
    bool is_interface = names_interface(resolver, name->symbol);
    Diagnostic *error = report_error(resolver->diagnostics, name->range, "`%s` is %s, %s",
                                     name->text, is_interface ? "an interface" : "a class",
                                     use == USE_CALL ? "not a function" : "not a value");
    add_hint(resolver->diagnostics, error,
             is_interface ? "it stands among a class's bases, or in a call `%s(object).method()`"
                          : "to make an instance, write `new %s(...)`",
             name->text);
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
static const char *fixed_meaning(const Resolver *resolver, const Symbol *symbol)
{
    switch (symbol->kind) {
    case SYMBOL_CLASS: return names_interface(resolver, symbol) ? "an interface" : "a class";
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
    Diagnostic *error =
        report_error(diagnostics, name->range, "cannot %s `%s`: it is %s, not a variable",
                     use == USE_STORE ? "assign to" : "take a reference to", name->text,
                     fixed_meaning(resolver, symbol));
    if (strcmp(name->text, "this") == 0)
        add_hint(diagnostics, error, "use one of its fields, or copy it: `var other := this;`");
    else if (use == USE_REFERENCE && symbol->kind != SYMBOL_CLASS)
        add_hint(diagnostics, error, "leave out the `&`: `%s` is a value as it is", name->text);
    else if (strchr(name->text, '.'))
        add_hint(diagnostics, error, "only a member declared with `static var` can change");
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
    if (fixed_meaning(resolver, symbol)) {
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
    if (defer_static_member(resolver, place, use))
        return;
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
    if (function->parameters.items && strcmp(function->parameters.items[0].text, "self") == 0)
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
        [BUILTIN_KEEP] = "object, pool",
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

void resolve_named_callee(Resolver *resolver, const AstNode *call, AstName *name)
{
    resolve_value_name(resolver, name, USE_CALL);
    const Symbol *symbol = name->symbol;
    if (symbol && symbol->function)
        check_arguments(resolver, call, name->text, symbol->function);
    else if (symbol && symbol->kind == SYMBOL_BUILTIN)
        check_builtin_arguments(resolver, call, (Builtin)symbol->index);
}

void resolve_arguments(Resolver *resolver, const AstNode *call)
{
    for (uint32_t i = 0; i < call->call.arguments.count; i++)
        resolve_node(resolver, call->call.arguments.items[i]);
}

void resolve_call(Resolver *resolver, AstNode *call)
{
    AstNode *callee = call->call.callee;
    if (callee->kind == AST_NAME)
        resolve_named_callee(resolver, call, &callee->name);
    else
        resolve_node(resolver, callee);
    resolve_arguments(resolver, call);
}
