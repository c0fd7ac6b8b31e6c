// The files of an assignment that its own setup.sh needs.
#pragma once

#include "base/arena.h"

// Paths in the assignment's folder. Both are empty where it has no setup.sh.
typedef struct {
    Names needed;  // setup.sh comes first
    Names unnamed; // the other files beside it
} SetupFiles;

// The solution is never among them. `solution` is its path, or NULL.
SetupFiles find_setup_files(Arena *arena, const char *folder, const char *solution);
