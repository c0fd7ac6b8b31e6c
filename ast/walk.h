// Walks any node's children in source order, without a case for each kind:
//
//   for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
//       visit(walk.child, walk.part.role);
#pragma once

#include "ast/ast.h"

// The children that play one role: the `condition` of a loop, the `arguments` of a call.
typedef struct {
    const char *role;
    AstNode *const *nodes;
    uint32_t count; // 0 for a child that was left out
    bool is_list;
} AstPart;

// False past the last part. A `var` has a `value` part for each name, and a `switch` has, after its
// `value`, the parts `constants` and `body` for each arm.
bool ast_part(const AstNode *node, uint32_t index, AstPart *part);

typedef struct {
    AstNode *child;
    AstPart part;  // that holds the child
    uint32_t used; // how many of the part's nodes have been visited, the child included
    uint32_t next_part;
    const AstNode *parent;
} AstWalk;

AstWalk ast_walk(const AstNode *parent);
bool ast_walk_next(AstWalk *walk);

// "constant", "method_call", ...: the kind's name in lower case.
const char *ast_kind_name(AstKind kind);

// ":=", "+=", ...
const char *ast_assign_spelling(const AstAssign *assign);

// The seq of a resolved program's one file; with several, the seq of those.
const AstNode *ast_root(const Ast *ast);
