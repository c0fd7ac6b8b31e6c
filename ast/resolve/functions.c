// Functions and methods, with their `return` and `yield`. Whether a function is a generator is
// known only at its end, so its returns are judged there.
#include <string.h>

#include "ast/resolve/resolver.h"

static bool is_initialiser(const AstFunction *function)
{
    return function->receiver && strcmp(function->name.text, "init") == 0;
}

static void check_generator_returns(Resolver *resolver, const Body *body)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    for (uint32_t i = 0; body->first_yield && i < body->returns_with_value.count; i++) {
        Diagnostic *error = report_error(diagnostics, body->returns_with_value.items[i]->range,
                                         "a generator cannot return a value");
        add_note(diagnostics, error, body->first_yield->range,
                 "this `yield` makes the function a generator");
        add_hint(diagnostics, error, "`yield` the value, and then stop with a plain `return;`");
    }
}

// The parameters and the body's own variables share one scope.
static void resolve_body(Resolver *resolver, AstFunction *function, bool is_method)
{
    Body *outer_body = resolver->body;
    function->index = resolver->ast->functions.count;
    VECTOR_PUSH(resolver->arena, &resolver->ast->functions, function);
    resolver->body = &(Body){.function = function};
    Scope outer = enter_scope(resolver);
    if (is_method) {
        AstName receiver = {.text = "this", .range = function->name.range};
        function->receiver = declare_variable(resolver, &receiver);
    }
    for (uint32_t i = 0; i < function->parameters.count; i++)
        declare_variable(resolver, &function->parameters.items[i]);
    resolve_children(resolver, function->body);
    resolve_gotos(resolver);
    check_generator_returns(resolver, resolver->body);
    leave_scope(resolver, outer);
    resolver->body = outer_body;
}

void resolve_function(Resolver *resolver, AstFunction *function, bool is_nested)
{
    function->enclosing = is_nested ? resolver->body->function : NULL;
    function->class_index = resolver->body->function->class_index;
    resolve_body(resolver, function, false);
}

void resolve_method(Resolver *resolver, AstFunction *method, uint32_t class_index)
{
    method->class_index = class_index;
    resolve_body(resolver, method, true);
}

static void refuse(Resolver *resolver, const AstNode *node, const char *message, const char *hint)
{
    Diagnostic *error = report_error(resolver->diagnostics, node->range, "%s", message);
    add_hint(resolver->diagnostics, error, "%s", hint);
}

void resolve_return(Resolver *resolver, AstNode *node)
{
    Body *body = resolver->body;
    if (body->function->index == 0)
        refuse(resolver, node, "`return` is outside any function",
               "the program ends after its last statement; to get there early, `goto` a label");
    else if (node->value && is_initialiser(body->function))
        refuse(resolver, node, "`init` cannot return a value",
               "write a plain `return;` or none: `new` always gives the new instance");
    else if (node->value)
        VECTOR_PUSH(resolver->scratch, &body->returns_with_value, node);
    resolve_node(resolver, node->value);
}

void resolve_yield(Resolver *resolver, AstNode *node)
{
    Body *body = resolver->body;
    if (body->function->index == 0) {
        refuse(resolver, node, "`yield` is outside any function",
               "move it into a function, which then is a generator");
    } else if (is_initialiser(body->function)) {
        refuse(resolver, node, "`init` cannot yield",
               "move the `yield` to another method; `for ... in` uses one called `iter`");
    } else if (!body->first_yield) {
        body->first_yield = node;
        body->function->is_generator = true;
    }
    resolve_node(resolver, node->value);
}
