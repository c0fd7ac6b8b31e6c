// Reads one row of a node's label. A row is any sequence of code, line numbers, titles and
// punctuation, as in `B2 (lines 5-6): x := 0; y := 1`.
#pragma once

#include "tools/compare/drawing/drawing.h"

typedef struct {
    Claims claims;
    bool is_readable;
    bool is_unclear, is_invented; // as in a Node; a row that is none of the three is prose
    bool is_jump_label;           // `L1:`, which may also be line 1
    bool is_bare;                 // one word or number, which may just be a name for the node
    uint32_t number;              // if it is bare and a number; else NO_INDEX
    bool has_code;                // that the model requires
    bool has_prose;               // such as `loop body`
    bool says_exit;
    bool says_nothing; // `endif`, `else`, or a line that holds no code
} Row;

Row row_read(const Drawing *drawing, const Node *node, const char *text);

// `t1 := i + 1` and `i := t1` as one row, `i := i + 1`. NULL unless the first gives a temporary its
// value and the second uses it.
const char *row_joined(const Drawing *drawing, const char *first, const char *second);
