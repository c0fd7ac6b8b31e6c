// Replacing a file that other processes may want to replace too. Whoever holds the lock reads the
// file, writes a draft, and renames that over the file. So each sees what the one before it left.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#include "base/arena.h"

typedef struct {
    const char *path;
    FILE *stream; // open for writing, and empty at first
} Draft;

// `lock` is a path beside the file. Gives 0 or an errno value: EWOULDBLOCK if another process holds
// the lock and `waits` is false, and EEXIST if it is there but nothing tells whether it is held.
int lock_take(Arena *arena, const char *lock, mode_t mode, bool waits, Draft *draft);

// Puts the draft in the place of `target`. Gives 0 or an errno value.
int lock_commit(const Draft *draft, const char *target);

// Closes the draft, and removes it unless it was committed.
void lock_release(const Draft *draft);
