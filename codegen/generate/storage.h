// Where each variable of a function lives while it runs.
#pragma once

#include "cfg/cfg.h"

typedef enum {
    STORAGE_SLOT,
    STORAGE_TEMPORARY_SLOT, // emptied by the last use
    STORAGE_BOX,            // a slot holds the box
    STORAGE_CAPTURE,        // the closure holds the box
    STORAGE_STACK,          // a temporary that waits on the operand stack
    STORAGE_NOWHERE,        // a temporary that nothing reads
} Storage;

// One for each variable.
Storage *choose_storage(Arena *arena, const Cfg *cfg, const Function *function);

// Whether this calls a known function or built-in with arguments that fit. The instruction then
// names the callee, which never goes onto the stack.
bool is_direct_call(const Cfg *cfg, const Operation *operation);
