// Writes small programs to work on by hand: one function with a given number of blocks, and calls
// that take every edge of it.
//
// Courses store seeds and not programs, so a request and a seed must give the same program on every
// machine and in every release. tests/formats/exercises.txt holds us to that.
#pragma once

#include "tools/exercise/features.h"

enum { MOST_EXERCISE_BLOCKS = 30, USUAL_EXERCISE_BLOCKS = 8 };

typedef struct {
    uint32_t blocks;
    Features features; // with none, the seed chooses
    bool has_others;   // the blocks can be reached only with features that were not asked for
} ExerciseRequest;

// Takes the values of `--blocks`, which may be NULL, and of each `--with`. Gives NULL, or what is
// wrong. A request that it accepts can be met with every seed.
const char *exercise_request(Arena *arena, const char *blocks, Names with,
                             ExerciseRequest *request);

Text exercise_write(Arena *arena, ExerciseRequest request, Text seed);
