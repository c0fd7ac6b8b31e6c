// Keeps the input that a run has read. A run depends on nothing else, so running again on the
// rewound input repeats it, without asking the user for anything twice.
#pragma once

#include "vm/vm.h"

// Start with `{.source = host}`.
typedef struct {
    Host source;
    Buffer kept;
    size_t position;
    bool has_ended;
} RecordedInput;

// Goes back to the first byte, and gives a Host that only reads.
Host recorded_input_rewind(RecordedInput *input);
void recorded_input_free(RecordedInput *input);
