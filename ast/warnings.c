// Each of these is correct Ite, and a habit from another language that does nothing here.
#include "ast/warnings.h"

#include <string.h>

#include "ast/walk.h"

typedef struct {
    const Ast *ast;
    Diagnostics *diagnostics;
    const AstFunction *unused_main; // until something outside it mentions it
} Checker;

static bool is_same_place(const AstNode *a, const AstNode *b)
{
    if (a->kind == AST_FIELD && b->kind == AST_FIELD)
        return strcmp(a->field.name.text, b->field.name.text) == 0 &&
               is_same_place(a->field.object, b->field.object);
    return a->kind == AST_NAME && b->kind == AST_NAME && a->name.symbol == b->name.symbol;
}

static void check_assignment(const Checker *checker, const AstFunction *function,
                             const AstNode *node)
{
    const AstNode *place = node->assign.place;
    if (node->assign.op != OPERATOR_NONE || !is_same_place(place, node->assign.value))
        return;
    const char *name = place->kind == AST_NAME ? place->name.text : place->field.name.text;
    Diagnostic *warning = report_warning(checker->diagnostics, node->range,
                                         "`%s` is assigned to itself, which changes nothing", name);
    if (place->kind == AST_NAME && function->class_index != NO_INDEX &&
        members_find(&checker->ast->classes.items[function->class_index].fields, name) != NO_INDEX)
        add_hint(checker->diagnostics, warning, "to store in the field, write `this.%s := %s`",
                 name, name);
}

// The type of what the expression makes, if nothing else can refer to that yet; or NULL. An
// instance does not count, since its `init` may have stored `this`.
static const char *new_object_type(const AstNode *node)
{
    if (node->kind == AST_LIST)
        return "list";
    if (node->kind == AST_BINARY && node->binary.op == OPERATOR_ADD) {
        bool joins = node->binary.left->kind == AST_LIST || node->binary.right->kind == AST_LIST;
        return joins ? "list" : NULL;
    }
    if (node->kind != AST_CALL || node->call.callee->kind != AST_NAME ||
        node->call.callee->name.symbol->kind != SYMBOL_BUILTIN)
        return NULL;
    switch (node->call.callee->name.symbol->index) {
    case BUILTIN_ARGS:
    case BUILTIN_KEYS:
    case BUILTIN_LIST:
    case BUILTIN_SPLIT: return "list";
    case BUILTIN_MAP: return "map";
    case BUILTIN_RANGE: return "range";
    default: return NULL;
    }
}

static void check_comparison(const Checker *checker, const AstNode *node)
{
    const AstBinary *binary = &node->binary;
    if (binary->op != OPERATOR_EQ && binary->op != OPERATOR_NE)
        return;
    const char *type = new_object_type(binary->right);
    type = type ? type : new_object_type(binary->left);
    if (!type)
        return;
    Diagnostic *warning = report_warning(
        checker->diagnostics, node->range, "`%s` is always %s here: a new %s equals only itself",
        operator_spelling(binary->op), binary->op == OPERATOR_EQ ? "false" : "true", type);
    add_hint(checker->diagnostics, warning,
             "compare the elements in a loop; `len(x) == 0` tests for an empty %s", type);
}

static void check_node(Checker *checker, const AstFunction *function, const AstNode *node)
{
    if (node->kind == AST_FUNCTION || node->kind == AST_LAMBDA)
        function = node->function;
    else if (node->kind == AST_ASSIGN)
        check_assignment(checker, function, node);
    else if (node->kind == AST_BINARY)
        check_comparison(checker, node);
    else if (node->kind == AST_NAME && node->name.symbol->function == checker->unused_main &&
             function != checker->unused_main)
        checker->unused_main = NULL;
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        check_node(checker, function, walk.child);
}

static const AstFunction *find_main(const AstNode *file)
{
    for (AstWalk walk = ast_walk(file); ast_walk_next(&walk);) {
        const AstNode *node = walk.child;
        if (node->kind == AST_FUNCTION && strcmp(node->function->name.text, "main") == 0)
            return node->function;
    }
    return NULL;
}

void ast_warn_of_mistakes(const Ast *ast, Diagnostics *diagnostics)
{
    const AstNode *root = ast_root(ast);
    Checker checker = {.ast = ast, .diagnostics = diagnostics, .unused_main = find_main(root)};
    check_node(&checker, ast->functions.items[0], root);
    if (!checker.unused_main)
        return;
    Diagnostic *warning =
        report_warning(diagnostics, checker.unused_main->name.range, "`main` is never called");
    add_hint(diagnostics, warning, "a file runs from its top, so end it with a call of `main`");
}
