// A resolved tree, written out for people, for Graphviz and for programs. The output grows no
// faster than the tree, however deep that is.
#pragma once

#include "ast/ast.h"

void ast_write_text(FILE *out, const Ast *ast);
void ast_write_dot(FILE *out, const Ast *ast);

// docs/ast-json.md describes it.
void ast_write_json(FILE *out, const Ast *ast);
