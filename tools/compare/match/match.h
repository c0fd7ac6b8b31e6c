// Matching has two halves. A search proposes placements, which say what node holds each step, and
// the judge lists the mistakes of one placement. A drawing is right if the judge accepts some
// placement, and wrong if the exact search has shown that there is none. Only then does the
// tolerant search matter: it finds the placement that explains the drawing with the fewest
// mistakes.
#pragma once

#include "tools/compare/match/routes.h"

// For each step from `first` on, or for all.
typedef struct {
    uint32_t *owners; // its node, or NO_INDEX
    uint32_t *afters; // the step that it follows within that node; NO_INDEX for a node's first
} StepPlacement;

typedef VECTOR(StepPlacement) Placements;

// The steps that are searched together: one function of a CFG, or all of an ICFG.
typedef struct {
    uint32_t first, end;
} Part;

typedef struct Guide Guide;

// What all searches in one drawing can work out beforehand.
const Guide *guide_build(Arena *arena, const Drawing *drawing);

typedef struct {
    Part part;
    const bool *is_taken; // for each node: by another part
    uint32_t width;       // how many states with the same number of faults to keep
    bool is_tolerant;     // else only placements without any sign of a mistake
} Search;

// The most promising first. `was_narrow` tells whether a greater width might find more.
Placements search_placements(Arena *arena, const Guide *guide, Search search, bool *was_narrow);

typedef struct {
    GraphMistakes mistakes;
    uint32_t weight;   // of them all
    uint32_t strays;   // nodes anywhere in the drawing that stand for nothing
    uint32_t excuses;  // edges that were let off because they touch a missing or extra block
    Indexes functions; // that were judged, and not left out
    Names doubts;      // messages about what was not understood, and could hide a mistake
    const char *note;  // about prose that was not checked; or NULL
    bool is_undecided; // the exact search ran out of budget
} Judgement;

// Judges the nodes that hold steps of the part, and those that hang on to them. A final judgement
// also counts every other node that holds no step.
Judgement judge(Arena *arena, const Drawing *drawing, StepPlacement whole, Part part,
                bool is_final);

// The best placement that can be found for the whole model, judged.
Judgement match_drawing(Arena *arena, const Drawing *drawing);
