// Makes Ctrl-C, a hang-up and `kill` wait, so that a process can first end its children and remove
// its files.
#pragma once

#include <signal.h>

// Gives what to hand to interrupts_restore(), where a waiting interrupt then takes effect.
sigset_t interrupts_hold(void);
void interrupts_restore(const sigset_t *before);

// The signal, or 0.
int waiting_interrupt(void);

// For a new child, which inherits the hold.
void interrupts_allow(void);
