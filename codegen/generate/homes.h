// Where each variable of a function lives while it runs.
#pragma once

#include "cfg/cfg.h"

typedef enum {
    HOME_SLOT,
    HOME_TEMPORARY_SLOT, // emptied by the last use
    HOME_BOX,            // a slot holds the box
    HOME_CAPTURE,        // the closure holds the box
    HOME_STACK,          // a temporary that waits on the operand stack
    HOME_NOWHERE,        // a temporary that nothing reads
} Home;

// One for each variable.
Home *choose_homes(Arena *arena, const Cfg *cfg, const Function *function);

// Whether this calls a known function or built-in with arguments that fit. The instruction then
// names the callee, which never goes onto the stack.
bool is_direct_call(const Cfg *cfg, const Operation *operation);
