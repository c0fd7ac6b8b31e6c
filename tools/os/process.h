// Runs a child process, without a shell and in a process group of its own, so that everything it
// started ends with it.
#pragma once

#include "base/arena.h"
#include "base/text.h"

// Whatever else happens, the wall clock ends a process after this many times its limit.
enum { WALL_CLOCK_FACTOR = 100 };

typedef struct {
    const char *const *arguments; // ends in NULL; the first is looked up in PATH
    const char *directory;        // or NULL for the current one
    Text input;
    // The limit on the processor time of the child and its descendants, and also on the time in
    // which all of them sleep. Waiting for a processor on a busy machine counts for neither.
    unsigned seconds;
    size_t max_output;        // of each stream; 0 for no limit
    bool outlasts_interrupts; // for a child that cleans up
    // Also ends what has left the process group. The caller must have no other child.
    bool adopts_orphans;
    // Runs in the child just before exec, to set limits or drop rights. Gives 0 or an errno value.
    int (*prepare)(void *context);
    void *context;
} ProcessRequest;

typedef enum {
    PROCESS_EXITED,      // `code` is its exit status
    PROCESS_SIGNALLED,   // `code` is the signal
    PROCESS_NOT_STARTED, // `code` is an errno value: ENOENT for a missing program
    PROCESS_TIMED_OUT,
    PROCESS_FLOODED,
    PROCESS_OVERGROWN, // over 512 processes, or 4 GiB of memory in all of them
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code;
    bool was_idle;       // it timed out by sleeping
    bool was_starved;    // the wall clock ended it, before it had used its time
    bool lacked_memory;  // it failed while the system was killing processes for lack of memory
    Text output, errors; // each followed by a NUL
} ProcessResult;

ProcessResult process_run(Arena *arena, const ProcessRequest *request);
