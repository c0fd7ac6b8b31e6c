// The walk over the statements, in source order: each opens a scope, declares a name, or must be
// checked against the loop or function around it. It starts at resolve_names(), at the bottom.
#include <string.h>

#include "ast/resolve.h"
#include "ast/resolve/resolver.h"
#include "ast/walk.h"

// ---- Statements ---------------------------------------------------------------------------------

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
    case AST_FIELD:
        if (!defer_static_member(resolver, node, USE_READ))
            resolve_children(resolver, node);
        break;
    case AST_METHOD_CALL: resolve_method_call(resolver, node); break;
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

// ---- Jumps --------------------------------------------------------------------------------------
// Where control may go: labels and `goto`, `break` and `continue`, and the arms of a switch. A
// `goto` may jump forward, so it is resolved at the end of its function.

void declare_label(Resolver *resolver, AstNode *node)
{
    Body *body = resolver->body;
    AstLabel *label = &node->label;
    uint32_t *index = table_at(resolver->scratch, &body->label_indexes, text_of(label->name.text));
    if (*index != NO_INDEX) {
        Diagnostics *diagnostics = resolver->diagnostics;
        Diagnostic *error = report_error(diagnostics, label->name.range,
                                         "the label `%s` is already declared", label->name.text);
        add_note(diagnostics, error, body->labels.items[*index].node->range, "the first is here");
        add_hint(diagnostics, error, "rename one: a function's labels differ, even across blocks");
        return;
    }
    *index = body->labels.count;
    VECTOR_PUSH(resolver->scratch, &body->labels, (LabelSite){node, body->for_in});
    label->index = body->function->label_count++;
    label->scope = body->innermost;
}

static void report_unknown_label(Resolver *resolver, const AstName *name)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    const Body *body = resolver->body;
    Diagnostic *error =
        report_error(diagnostics, name->range, "there is no label `%s` %s", name->text,
                     body->function->index ? "in this function" : "at the top level");
    Suggestion suggestion = {.typed = name->text};
    uint32_t candidates = may_suggest(resolver) ? body->labels.count : 0;
    for (uint32_t i = 0; i < candidates; i++)
        suggestion_offer(&suggestion, body->labels.items[i].node->label.name.text);
    if (suggestion.best)
        add_hint(diagnostics, error, "did you mean `%s`?", suggestion.best);
    else
        add_hint(diagnostics, error,
                 "write `%s:` where the jump should land; it cannot enter or leave a function",
                 name->text);
}

static void report_jump_into_for_in(Resolver *resolver, const AstNode *jump, LabelSite site)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    Diagnostic *error =
        report_error(diagnostics, jump->range,
                     "`goto %s` jumps into a `for ... in` loop from outside", jump->jump.name.text);
    add_note(diagnostics, error, site.node->range,
             "the label is here, in the loop that starts on line %u", site.for_in->at.line);
    add_hint(diagnostics, error,
             "the loop would have nothing to enumerate: jump to before it, or use a `while` loop");
}

void resolve_gotos(Resolver *resolver)
{
    const Body *body = resolver->body;
    for (uint32_t i = 0; i < body->gotos.count; i++) {
        AstNode *node = body->gotos.items[i];
        uint32_t index = table_get(&body->label_indexes, text_of(node->jump.name.text));
        if (index == NO_INDEX) {
            report_unknown_label(resolver, &node->jump.name);
            continue;
        }
        LabelSite site = body->labels.items[index];
        node->jump.target = &site.node->label;
        if (site.for_in && !range_contains(site.for_in->for_in.body->range, node->range))
            report_jump_into_for_in(resolver, node, site);
    }
}

void check_break_or_continue(Resolver *resolver, const AstNode *node)
{
    const Body *body = resolver->body;
    bool is_break = node->kind == AST_BREAK;
    if (body->loop_depth > 0 || (is_break && body->switch_depth > 0))
        return;
    Diagnostic *error = report_error(resolver->diagnostics, node->range, "%s%s",
                                     is_break ? "`break` is outside any loop or switch"
                                              : "`continue` is outside any loop",
                                     body->function->enclosing ? " of its own function" : "");
    add_hint(resolver->diagnostics, error, "%s",
             body->function->index ? "to leave the function, write `return`"
                                   : "to skip ahead, `goto` a label");
}

// The constants of one switch, by their text, and where each stood first.
typedef struct {
    Table indexes;
    VECTOR(Range) ranges;
    Buffer text;
} Cases;

static void check_case_is_new(Resolver *resolver, Cases *cases, const char *what, Range range)
{
    uint32_t *index = table_at(resolver->scratch, &cases->indexes, buffer_text(&cases->text));
    if (*index == NO_INDEX) {
        *index = cases->ranges.count;
        VECTOR_PUSH(resolver->scratch, &cases->ranges, range);
        return;
    }
    Diagnostics *diagnostics = resolver->diagnostics;
    Diagnostic *error = report_error(diagnostics, range, "this switch already has `%s%.60s`", what,
                                     buffer_string(&cases->text));
    add_note(diagnostics, error, cases->ranges.items[*index], "the first is here");
    add_hint(diagnostics, error, "remove one of them: only one arm can run");
}

static void check_arm(Resolver *resolver, Cases *cases, const AstArm *arm)
{
    buffer_clear(&cases->text);
    if (arm->constants.count == 0)
        check_case_is_new(resolver, cases, "default", arm->range);
    for (uint32_t i = 0; i < arm->constants.count; i++) {
        buffer_clear(&cases->text);
        constant_write(&cases->text, arm->constants.items[i]->constant);
        check_case_is_new(resolver, cases, "case ", arm->constants.items[i]->range);
    }
    if (arm->body->seq.items.count > 0)
        return;
    Diagnostic *error = report_error(resolver->diagnostics, arm->range,
                                     "this arm has no statement, and arms do not fall through");
    add_hint(resolver->diagnostics, error,
             "to share an arm, list its constants, as in `case 1, 2:`; to do nothing, write `{}`");
}

void check_arms(Resolver *resolver, const AstSwitch *choice)
{
    Cases cases = {0};
    for (uint32_t i = 0; i < choice->arms.count; i++)
        check_arm(resolver, &cases, &choice->arms.items[i]);
    buffer_free(&cases.text);
}

// ---- Functions ----------------------------------------------------------------------------------
// Functions and methods, with their `return` and `yield`. Whether a function is a generator is
// known only at its end, so its returns are judged there.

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

// ---- Files --------------------------------------------------------------------------------------
// File level. Its names are declared before its statements are walked, since functions and classes
// are visible in the whole file, and its variables in every function.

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
    else if (item->kind == AST_CLASS || item->kind == AST_INTERFACE)
        declare_class(resolver, item);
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
    } else if (item->kind == AST_CLASS || item->kind == AST_INTERFACE) {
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
