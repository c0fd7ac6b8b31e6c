// The tree as people see it, in text or in a picture: labelled entries, each parent before its
// children. The names of a `var` and the arms of a `switch` get entries, although they are no
// nodes.
#pragma once

#include "ast/print.h"

typedef enum { ENTRY_STATEMENT, ENTRY_EXPRESSION, ENTRY_LEAF } EntryStyle;

typedef struct {
    uint32_t parent, depth; // a root has NO_INDEX and 0
    uint32_t last_child;
    const char *role; // or NULL where the order says all
    const char *kind;
    Text detail; // the operator, name or value; or empty
    Position at;
    EntryStyle style;
} OutlineEntry;

typedef VECTOR(OutlineEntry) Outline;

Outline ast_outline(Arena *arena, AstRoots roots);
