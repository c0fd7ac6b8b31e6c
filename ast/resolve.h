// Name resolution: finds what each name and label stands for, fills in the fields that ast.h marks
// "resolved", and reports every compile error that is not one of syntax.
#pragma once

#include "ast/ast.h"

void resolve_names(Arena *arena, Ast *ast, Diagnostics *diagnostics);
