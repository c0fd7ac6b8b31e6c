// The warnings of `ite check` that the shape of the tree gives. The tree must be resolved.
#pragma once

#include "ast/ast.h"

void ast_warn_of_mistakes(const Ast *ast, Diagnostics *diagnostics);
