// The processes that descend from one, as Linux lists them in /proc. On other systems none is seen.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    uint32_t count;
    double seconds;  // of processor time, with that of the children that they have waited for
    uint64_t memory; // resident bytes
    bool is_ready;   // one of them runs, or waits only for a processor or the disk
} Usage;

// Covers `ancestor` too, unless that is this process.
Usage descendants_usage(pid_t ancestor);

// Makes this process the parent of every orphan that descends from it, so that none can slip away.
void descendants_adopt(void);

// Kills all descendants of this process, and waits until they are gone.
void descendants_end(void);
