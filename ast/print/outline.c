#include "ast/print/outline.h"

#include "ast/walk.h"

typedef struct {
    Arena *arena;
    Outline outline;
} Outliner;

static void add_names(Buffer *detail, const AstNames *names)
{
    for (uint32_t i = 0; i < names->count; i++)
        buffer_format(detail, "%s%s", i ? ", " : "", names->items[i].text);
}

static void describe_function(Buffer *detail, const AstFunction *function)
{
    buffer_format(detail, "%s(", function->name.text ? function->name.text : "");
    add_names(detail, &function->parameters);
    buffer_add_string(detail, ")");
}

static void describe_class(Buffer *detail, const AstClass *class)
{
    buffer_format(detail, "%s%s", class->name.text, class->bases.count ? " : " : "");
    add_names(detail, &class->bases);
    if (class->fields.count == 0)
        return;
    buffer_add_string(detail, " { var ");
    add_names(detail, &class->fields);
    buffer_add_string(detail, " }");
}

// NULL where the detail is more than one word, or there is none.
static const char *word_of(const AstNode *node)
{
    switch (node->kind) {
    case AST_NAME: return node->name.text;
    case AST_UNARY: return operator_spelling(node->unary.op);
    case AST_BINARY: return operator_spelling(node->binary.op);
    case AST_FIELD: return node->field.name.text;
    case AST_METHOD_CALL:
    case AST_SUPER_CALL:
    case AST_NEW: return node->call.name.text;
    case AST_FOR_IN: return node->for_in.variable.text;
    case AST_LABEL: return node->label.name.text;
    case AST_GOTO: return node->jump.name.text;
    default: return NULL;
    }
}

static Text describe(Arena *arena, const AstNode *node)
{
    if (node->kind == AST_METHOD_CALL && node->call.type)
        return text_of(arena_format(arena, "%s.%s", node->call.type->text, node->call.name.text));
    if (word_of(node))
        return text_of(word_of(node));
    Buffer detail = {0};
    if (node->kind == AST_CONSTANT)
        constant_write(&detail, node->constant);
    else if (node->kind == AST_ASSIGN)
        buffer_add_string(&detail, ast_assign_spelling(&node->assign));
    else if (node->kind == AST_FUNCTION || node->kind == AST_LAMBDA || node->kind == AST_SIGNATURE)
        describe_function(&detail, node->function);
    else if (node->kind == AST_CLASS || node->kind == AST_INTERFACE)
        describe_class(&detail, node->class_declaration);
    return buffer_finish(&detail, arena);
}

static EntryStyle style_of(const AstNode *node)
{
    switch (node->kind) {
    case AST_CONSTANT:
    case AST_NAME: return ENTRY_LEAF;
    case AST_SEQ: return node->seq.is_block ? ENTRY_STATEMENT : ENTRY_EXPRESSION;
    case AST_ITE: return node->ite.is_statement ? ENTRY_STATEMENT : ENTRY_EXPRESSION;
    default: return node->kind >= AST_VAR ? ENTRY_STATEMENT : ENTRY_EXPRESSION;
    }
}

static uint32_t add_entry(Outliner *outliner, uint32_t parent, const char *kind, Position at)
{
    Outline *outline = &outliner->outline;
    OutlineEntry entry = {.parent = parent, .kind = kind, .detail = text_of(""), .at = at};
    if (parent != NO_INDEX) {
        entry.depth = outline->items[parent].depth + 1;
        outline->items[parent].last_child = outline->count;
    }
    VECTOR_PUSH(outliner->arena, outline, entry);
    return outline->count - 1;
}

static void add_node(Outliner *outliner, uint32_t parent, const char *role, const AstNode *node);

static void add_declarators(Outliner *outliner, uint32_t parent, const AstDeclarators *declarators)
{
    for (uint32_t i = 0; i < declarators->count; i++) {
        const AstDeclarator *declarator = &declarators->items[i];
        uint32_t entry = add_entry(outliner, parent, "declare", declarator->name.range.start);
        outliner->outline.items[entry].detail = text_of(declarator->name.text);
        if (declarator->value)
            add_node(outliner, entry, "value", declarator->value);
    }
}

static void add_arms(Outliner *outliner, uint32_t parent, const AstSwitch *choice)
{
    add_node(outliner, parent, "value", choice->value);
    for (uint32_t i = 0; i < choice->arms.count; i++) {
        const AstArm *arm = &choice->arms.items[i];
        uint32_t entry = add_entry(outliner, parent, arm->constants.count ? "case" : "default",
                                   arm->range.start);
        for (uint32_t j = 0; j < arm->constants.count; j++)
            add_node(outliner, entry, NULL, arm->constants.items[j]);
        add_node(outliner, entry, "body", arm->body);
    }
}

static uint32_t add_node_entry(Outliner *outliner, uint32_t parent, const char *role,
                               const AstNode *node)
{
    uint32_t index = add_entry(outliner, parent, ast_kind_name(node->kind), node->at);
    OutlineEntry *entry = &outliner->outline.items[index];
    entry->role = role;
    entry->detail = describe(outliner->arena, node);
    entry->style = style_of(node);
    return index;
}

static void add_node(Outliner *outliner, uint32_t parent, const char *role, const AstNode *node)
{
    uint32_t entry = add_node_entry(outliner, parent, role, node);
    if (node->kind == AST_VAR) {
        add_declarators(outliner, entry, &node->declarators);
    } else if (node->kind == AST_SWITCH) {
        add_arms(outliner, entry, &node->switch_statement);
    } else {
        for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
            add_node(outliner, entry, walk.part.is_list ? NULL : walk.part.role, walk.child);
    }
}

Outline ast_outline(Arena *arena, AstRoots roots)
{
    Outliner outliner = {.arena = arena};
    for (uint32_t i = 0; i < roots.count; i++)
        add_node(&outliner, NO_INDEX, NULL, roots.items[i]);
    return outliner.outline;
}
