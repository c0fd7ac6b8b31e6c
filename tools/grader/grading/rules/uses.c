// The tree remembers how things were written, so `if` and `ite` stay apart though they are one
// kind of node.
#include "tools/grader/grading/rules/uses.h"

#include <string.h>

#include "ast/walk.h"
#include "lexer/token.h"

typedef struct {
    Arena *arena;
    const Classes *classes;
    Uses uses;
    uint32_t function;
} Finder;

const char *rule_keyword(size_t index)
{
    static const char *const kinds_of_for[] = {"for-in", "for(;;)"};
    return index < COUNT_OF(kinds_of_for) ? kinds_of_for[index]
                                          : keyword_spelling(index - COUNT_OF(kinds_of_for));
}

static void add_use(Finder *finder, const char *feature, Range range, Position at)
{
    if (feature)
        VECTOR_PUSH(finder->arena, &finder->uses,
                    (FeatureUse){feature, range, at, finder->function});
}

static const char *constant_keyword(const Constant *constant)
{
    if (constant->kind == CONSTANT_BOOL)
        return constant->boolean ? "true" : "false";
    return constant->kind == CONSTANT_NIL ? "nil" : NULL;
}

static const char *name_feature(const AstName *name)
{
    bool is_builtin = name->symbol && name->symbol->kind == SYMBOL_BUILTIN;
    return is_builtin || strcmp(name->text, "this") == 0 ? name->text : NULL;
}

// What the node is written with, or NULL.
static const char *main_feature(const AstNode *node)
{
    static const char *const keywords[AST_EMPTY + 1] = {
        [AST_LAMBDA] = "func", [AST_SUPER_CALL] = "super",  [AST_NEW] = "new",
        [AST_VAR] = "var",     [AST_FUNCTION] = "func",     [AST_CLASS] = "class",
        [AST_WHILE] = "while", [AST_DO_WHILE] = "do",       [AST_FOR] = "for",
        [AST_FOR_IN] = "for",  [AST_SWITCH] = "switch",     [AST_GOTO] = "goto",
        [AST_BREAK] = "break", [AST_CONTINUE] = "continue", [AST_RETURN] = "return",
        [AST_YIELD] = "yield", [AST_STATIC] = "static",     [AST_INTERFACE] = "interface",
    };
    switch (node->kind) {
    case AST_CONSTANT: return constant_keyword(&node->constant);
    case AST_NAME: return name_feature(&node->name);
    case AST_SEQ: return node->seq.is_block ? NULL : "seq";
    case AST_ITE: return node->ite.is_statement ? "if" : "ite";
    default: return keywords[node->kind];
    }
}

static void add_further_uses(Finder *finder, const AstNode *node)
{
    if (node->kind == AST_DO_WHILE)
        add_use(finder, "while", node->range, node->loop.condition->range.start);
    if (node->kind == AST_FOR)
        add_use(finder, "for(;;)", node->range, node->at);
    if (node->kind == AST_FOR_IN) {
        add_use(finder, "for-in", node->range, node->at);
        add_use(finder, "in", node->range, node->at);
    }
    // A declaration need not run, so these two words also count where what they declare is used.
    if (node->kind == AST_NAME && node->name.symbol && node->name.symbol->is_static)
        add_use(finder, "static", node->outer_range, node->at);
    if (node->kind == AST_METHOD_CALL && node->call.type &&
        finder->classes->items[node->call.type->symbol->index].is_interface)
        add_use(finder, "interface", node->range, node->at);
    if (node->kind == AST_NEW && node->call.pool)
        add_use(finder, "in", node->range, node->at);
    if (node->kind == AST_ITE && node->ite.is_statement && node->ite.otherwise)
        add_use(finder, "else", node->ite.otherwise->range, node->ite.otherwise->range.start);
    for (uint32_t i = 0; node->kind == AST_SWITCH && i < node->switch_statement.arms.count; i++) {
        const AstArm *arm = &node->switch_statement.arms.items[i];
        add_use(finder, arm->constants.count ? "case" : "default",
                range_between(arm->range, arm->body->range), arm->range.start);
    }
}

// A literal condition, as in `while true`, becomes no operation. It runs when its `owner` does.
static void visit(Finder *finder, const AstNode *node, const AstNode *owner)
{
    const AstNode *running = owner && node->kind == AST_CONSTANT ? owner : node;
    add_use(finder, main_feature(node), running->outer_range, node->at);
    add_further_uses(finder, node);
    uint32_t outer = finder->function;
    if (node->kind == AST_FUNCTION || node->kind == AST_LAMBDA)
        finder->function = node->function->index;
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        // The `this` of a `super` call is not written.
        if (node->kind != AST_SUPER_CALL || walk.child != node->call.callee)
            visit(finder, walk.child, strcmp(walk.part.role, "condition") == 0 ? node : NULL);
    finder->function = outer;
}

Uses find_uses(Arena *arena, const Ast *ast)
{
    Finder finder = {.arena = arena, .classes = &ast->classes};
    visit(&finder, ast->files.items[0], NULL);
    return finder.uses;
}
