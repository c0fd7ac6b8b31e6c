// The options of a run, as the command line and a test's `// options:` give them.
#pragma once

#include "base/arena.h"
#include "base/text.h"

#define NO_LIMIT UINT64_MAX

// When to compile to machine code: never, what has run often, or at first sight.
// JIT_LATER is JIT_HOT once the run is long enough to pay for starting the compiler.
typedef enum { JIT_OFF, JIT_HOT, JIT_ALWAYS, JIT_LATER } JitMode;

typedef struct Store Store;

typedef struct {
    uint64_t max_steps, max_depth, max_heap, max_output;
    const char *collector;
    bool gc_stress;
    bool fuse;
    JitMode jit;        // it needs `fuse`
    Names arguments;    // what `args()` gives
    const Store *store; // what `persistent()` starts as, or NULL for an empty map
} RunOptions;

RunOptions run_options_default(void);

// Sets `max-steps`, `max-depth`, `max-heap`, `max-output`, `gc` or `jit` from its text, or with a
// NULL value one of the flags `gc-stress` and `no-fuse`. Gives NULL, or what is wrong.
const char *run_options_set(Arena *arena, RunOptions *options, const char *name, const char *value);

// The values of `--gc`, the default first; NULL past the last.
const char *collector_name(size_t index);
