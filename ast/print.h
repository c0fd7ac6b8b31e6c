// A resolved tree, written out for people, for Graphviz and for programs. The output grows no
// faster than the tree, however deep that is.
#pragma once

#include "ast/ast.h"

typedef VECTOR(const AstNode *) AstRoots;

// Both show the trees of some nodes, one after another.
void ast_write_text(FILE *out, AstRoots roots);
void ast_write_dot(FILE *out, AstRoots roots);

// docs/ast-json.md describes it.
void ast_write_json(FILE *out, const Ast *ast);
