// The terminal stepper: a prompt with the habits of gdb, at the stops of a run.
#pragma once

#include <signal.h>
#include <stdio.h>

#include "tools/stepper/model/debuggee.h"
#include "vm/vm.h"

typedef struct {
    FILE *out;
    bool is_coloured;
    void *context;
    // A line without its end, valid until the next call; NULL at the end of input.
    const char *(*ask)(void *context, const char *prompt);
    volatile sig_atomic_t *interrupted; // set by Ctrl-C, and cleared here
} Terminal;

// Returns at `quit` or the end of the commands. Where `input.read` is NULL, the program's input is
// asked for at the terminal too.
void terminal_step(const Terminal *terminal, const Debuggee *debuggee, const RunOptions *options,
                   Host input);
