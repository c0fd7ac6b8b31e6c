// A tape keeps the input that a run has read. A run depends on nothing else, so running again from
// the rewound tape repeats it, without asking for anything twice.
#pragma once

#include "vm/vm.h"

// Start with `{.source = host}`.
typedef struct {
    Host source;
    Buffer kept;
    size_t position;
    bool has_ended;
} Tape;

// Rewinds the tape, and gives a Host that only reads.
Host tape_rewind(Tape *tape);
void tape_free(Tape *tape);
