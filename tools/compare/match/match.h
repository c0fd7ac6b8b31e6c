// A placement says which node holds each step of the model. The exact search decides whether some
// placement has no mistake, and so gives the verdict. Only for a wrong drawing does a bounded
// search then look for the placement in which the judge finds the fewest mistakes.
#pragma once

#include "tools/compare/judge/judge.h"

typedef enum { MATCH_FOUND, MATCH_IMPOSSIBLE, MATCH_OUT_OF_BUDGET } MatchEnd;

// exact.c: fills the placement if it finds one.
MatchEnd match_exactly(const Drawing *drawing, StepPlacement placement);

// explain.c
Judgement explain_mistakes(Arena *arena, const Drawing *drawing);

// ---- surroundings.c: tells nodes apart, so that the exact search seldom has to choose -----------

typedef struct Surroundings Surroundings;

Surroundings *surroundings_build(Arena *arena, const Drawing *drawing);

// The node holds the step, starts or ends with it, or leads there past what may be left out.
typedef enum { FIT_HOLDS, FIT_STARTS, FIT_ENDS, FIT_ENTERS } Fit;

// False if what follows the node in the drawing cannot match what follows the step in the program.
bool surroundings_allow(Surroundings *surroundings, Fit question, uint32_t step, uint32_t node);

// Whether the drawing stays the same if two free nodes change places, so that one try is enough.
bool surroundings_are_twins(const Surroundings *surroundings, const uint32_t *uses, uint32_t first,
                            uint32_t second);
