// Runs each job in a process of its own, several at a time, so that a crash or an endless loop
// costs that job alone. A job sees the memory of its parent, and answers through a pipe.
#pragma once

#include <stdio.h>

#include "base/text.h"

typedef struct {
    size_t count;
    unsigned at_once;
    unsigned seconds; // of processor time for each job; 0 for no limit
    void *context;
    // Runs in the job's process.
    void (*work)(void *context, size_t index, FILE *reply);
    // Runs in the parent, in the order in which jobs end. `failure` is NULL, or says why the reply
    // is not whole. Neither outlives the call.
    void (*collect)(void *context, size_t index, Text reply, const char *failure);
} Jobs;

// Gives 0, or an errno value when the machine has no process or pipe to spare. An interrupt ends
// the jobs first, and then takes effect.
int jobs_run(const Jobs *jobs);

// False where the job itself crashed or took too long.
bool failure_is_machine_fault(const char *failure);

// A number of jobs or seconds from the command line, where more would make no difference.
unsigned at_most_unsigned(uint64_t number);
