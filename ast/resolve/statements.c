// The walk itself, and the statements that open scopes or declare names.
#include "ast/resolve/resolver.h"
#include "ast/walk.h"

void resolve_children(Resolver *resolver, AstNode *node)
{
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        resolve_node(resolver, walk.child);
}

static void resolve_in_new_scope(Resolver *resolver, AstNode *node)
{
    Scope outer = enter_scope(resolver);
    resolve_children(resolver, node);
    leave_scope(resolver, outer);
}

// The value comes first, so in `var x := x` the second `x` is an outer one.
static void resolve_var(Resolver *resolver, AstDeclarators *declarators)
{
    for (uint32_t i = 0; i < declarators->count; i++) {
        resolve_node(resolver, declarators->items[i].value);
        declare_local(resolver, &declarators->items[i].name);
    }
}

// The name comes first, so that the function can call itself.
static void resolve_nested_function(Resolver *resolver, AstFunction *function)
{
    declare_local(resolver, &function->name)->function = function;
    resolve_function(resolver, function, true);
}

// The scope is for the variables of `for (var ...`. Only the body can hold a `break`.
static void resolve_loop(Resolver *resolver, AstNode *loop)
{
    resolver->body->loop_depth++;
    resolve_in_new_scope(resolver, loop);
    resolver->body->loop_depth--;
}

static void declare_loop_variables(Resolver *resolver, AstForIn *loop)
{
    AstName state = {.text = "", .range = loop->source->outer_range};
    loop->state = declare_local(resolver, &state);
    declare_local(resolver, &loop->variable);
}

static void resolve_for_in(Resolver *resolver, AstNode *node)
{
    Body *body = resolver->body;
    const AstNode *outer_loop = body->for_in;
    resolve_node(resolver, node->for_in.source);
    Scope outer = enter_scope(resolver);
    declare_loop_variables(resolver, &node->for_in);
    body->for_in = node;
    resolve_loop(resolver, node->for_in.body);
    body->for_in = outer_loop;
    leave_scope(resolver, outer);
}

static void resolve_switch(Resolver *resolver, AstNode *node)
{
    check_arms(resolver, &node->switch_statement);
    resolver->body->switch_depth++;
    resolve_children(resolver, node);
    resolver->body->switch_depth--;
}

void resolve_node(Resolver *resolver, AstNode *node)
{
    if (!node)
        return;
    switch (node->kind) {
    case AST_CONSTANT: break;
    case AST_NAME: resolve_value_name(resolver, &node->name, USE_READ); break;
    case AST_LAMBDA: resolve_function(resolver, node->function, true); break;
    case AST_REFERENCE: resolve_place(resolver, node->unary.operand, USE_REFERENCE); break;
    case AST_ASSIGN:
        resolve_place(resolver, node->assign.place, USE_STORE);
        resolve_node(resolver, node->assign.value);
        break;
    case AST_BINARY:
        warn_of_power(resolver, node);
        resolve_children(resolver, node);
        break;
    case AST_CALL: resolve_call(resolver, node); break;
    case AST_NEW: resolve_new(resolver, node); break;
    case AST_SEQ: resolve_in_new_scope(resolver, node); break;
    case AST_VAR: resolve_var(resolver, &node->declarators); break;
    case AST_FUNCTION: resolve_nested_function(resolver, node->function); break;
    case AST_WHILE:
    case AST_DO_WHILE:
    case AST_FOR: resolve_loop(resolver, node); break;
    case AST_FOR_IN: resolve_for_in(resolver, node); break;
    case AST_SWITCH: resolve_switch(resolver, node); break;
    case AST_LABEL: declare_label(resolver, node); break;
    case AST_GOTO: VECTOR_PUSH(resolver->scratch, &resolver->body->gotos, node); break;
    case AST_BREAK:
    case AST_CONTINUE: check_break_or_continue(resolver, node); break;
    case AST_RETURN: resolve_return(resolver, node); break;
    case AST_YIELD: resolve_yield(resolver, node); break;
    default: resolve_children(resolver, node); break;
    }
}
