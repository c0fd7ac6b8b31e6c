#include "ast/walk.h"

static AstPart one(const char *role, AstNode *const *node)
{
    return (AstPart){role, node, *node != NULL, false};
}

static AstPart many(const char *role, const AstNodes *nodes)
{
    return (AstPart){role, nodes->items, nodes->count, true};
}

static const AstPart no_part = {0};

static AstPart switch_part(const AstSwitch *choice, uint32_t index)
{
    if (index == 0)
        return one("value", &choice->value);
    if ((index - 1) / 2 >= choice->arms.count)
        return no_part;
    const AstArm *arm = &choice->arms.items[(index - 1) / 2];
    return index % 2 ? many("constants", &arm->constants) : one("body", &arm->body);
}

// The part at `index` among those listed.
#define PARTS(...)                                                                                 \
    (index < COUNT_OF(((AstPart[]){__VA_ARGS__})) ? (AstPart[]){__VA_ARGS__}[index] : no_part)

static AstPart find_part(const AstNode *node, uint32_t index)
{
    const AstLoop *loop = &node->loop;
    const AstCall *call = &node->call;
    switch (node->kind) {
    case AST_LIST: return PARTS(many("elements", &node->elements));
    case AST_LAMBDA:
    case AST_FUNCTION: return PARTS(one("body", &node->function->body));
    case AST_UNARY:
    case AST_DEREFERENCE:
    case AST_REFERENCE: return PARTS(one("operand", &node->unary.operand));
    case AST_BINARY:
    case AST_AND:
    case AST_OR: return PARTS(one("left", &node->binary.left), one("right", &node->binary.right));
    case AST_INDEX:
        return PARTS(one("object", &node->binary.left), one("index", &node->binary.right));
    case AST_FIELD: return PARTS(one("object", &node->field.object));
    case AST_ASSIGN:
        return PARTS(one("place", &node->assign.place), one("value", &node->assign.value));
    case AST_CALL: return PARTS(one("callee", &call->callee), many("arguments", &call->arguments));
    case AST_METHOD_CALL:
    case AST_SUPER_CALL:
        return PARTS(one("receiver", &call->callee), many("arguments", &call->arguments));
    case AST_NEW:
        return call->pool ? PARTS(many("arguments", &call->arguments), one("pool", &call->pool))
                          : PARTS(many("arguments", &call->arguments));
    case AST_SEQ: return PARTS(many("items", &node->seq.items));
    case AST_ITE:
        return PARTS(one("condition", &node->ite.condition), one("then", &node->ite.then),
                     one("else", &node->ite.otherwise));
    case AST_VAR:
        return index < node->declarators.count ? one("value", &node->declarators.items[index].value)
                                               : no_part;
    case AST_STATIC: return PARTS(one("declaration", &node->value));
    case AST_INTERFACE:
    case AST_CLASS: return PARTS(many("methods", &node->class_declaration->methods));
    case AST_WHILE: return PARTS(one("condition", &loop->condition), one("body", &loop->body));
    case AST_DO_WHILE: return PARTS(one("body", &loop->body), one("condition", &loop->condition));
    case AST_FOR:
        return PARTS(one("start", &loop->start), one("condition", &loop->condition),
                     one("next", &loop->next), one("body", &loop->body));
    case AST_FOR_IN:
        return PARTS(one("source", &node->for_in.source), one("body", &node->for_in.body));
    case AST_SWITCH: return switch_part(&node->switch_statement, index);
    case AST_RETURN:
    case AST_YIELD: return PARTS(one("value", &node->value));
    default: return no_part;
    }
}

bool ast_part(const AstNode *node, uint32_t index, AstPart *part)
{
    *part = find_part(node, index);
    return part->role != NULL;
}

AstWalk ast_walk(const AstNode *parent)
{
    return (AstWalk){.parent = parent};
}

bool ast_walk_next(AstWalk *walk)
{
    while (walk->used >= walk->part.count) {
        if (!ast_part(walk->parent, walk->next_part++, &walk->part))
            return false;
        walk->used = 0;
    }
    walk->child = walk->part.nodes[walk->used++];
    return true;
}

const char *ast_kind_name(AstKind kind)
{
    static const char *const names[] = {
        [AST_CONSTANT] = "constant",
        [AST_NAME] = "name",
        [AST_LIST] = "list",
        [AST_LAMBDA] = "lambda",
        [AST_UNARY] = "unary",
        [AST_DEREFERENCE] = "dereference",
        [AST_REFERENCE] = "reference",
        [AST_BINARY] = "binary",
        [AST_AND] = "and",
        [AST_OR] = "or",
        [AST_INDEX] = "index",
        [AST_FIELD] = "field",
        [AST_ASSIGN] = "assign",
        [AST_CALL] = "call",
        [AST_METHOD_CALL] = "method_call",
        [AST_SUPER_CALL] = "super_call",
        [AST_NEW] = "new",
        [AST_SEQ] = "seq",
        [AST_ITE] = "ite",
        [AST_VAR] = "var",
        [AST_FUNCTION] = "function",
        [AST_CLASS] = "class",
        [AST_STATIC] = "static",
        [AST_INTERFACE] = "interface",
        [AST_SIGNATURE] = "signature",
        [AST_WHILE] = "while",
        [AST_DO_WHILE] = "do_while",
        [AST_FOR] = "for",
        [AST_FOR_IN] = "for_in",
        [AST_SWITCH] = "switch",
        [AST_LABEL] = "label",
        [AST_GOTO] = "goto",
        [AST_BREAK] = "break",
        [AST_CONTINUE] = "continue",
        [AST_RETURN] = "return",
        [AST_YIELD] = "yield",
        [AST_EMPTY] = "empty",
    };
    return names[kind];
}

const char *ast_assign_spelling(const AstAssign *assign)
{
    static const char *const spellings[OPERATOR_COUNT] = {[OPERATOR_NONE] = ":=",
#define X(name, spelling) [OPERATOR_##name] = spelling "=",
                                                          ARITHMETIC_OPERATORS(X)
#undef X
    };
    return spellings[assign->op];
}

const AstNode *ast_root(const Ast *ast)
{
    return ast->files.count == 1 ? ast->files.items[0] : ast->functions.items[0]->body;
}
