// Name resolution: finds what each name and label stands for, fills in the fields that ast.h marks
// "resolved", and reports every compile error that is not one of syntax.
#pragma once

#include "ast/ast.h"

// In a fragment an unknown name is no error, and is left without a symbol.
void resolve_names(Arena *arena, Ast *ast, bool is_fragment, Diagnostics *diagnostics);
