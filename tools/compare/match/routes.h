// A route is what one arrow of a drawing stands for: an arc of the model, extended through any
// optional steps that no node holds. If `break` has no node, the route from the test before it
// leads straight to the code after the loop.
#pragma once

#include "tools/compare/drawing/drawing.h"

// Where a step's owner is a node, NO_INDEX says that it has none, and this that it is undecided.
#define UNDECIDED (NO_INDEX - 1)

typedef struct {
    uint32_t from, to;
    const ModelStep *source; // the step `from`
    const Arc *first, *last;
    unsigned ways;
    uint32_t jump; // the first written one on the way, or NO_INDEX
    bool is_optional, is_straight;
    bool may_cut; // a maximal block may end here although the route is straight
} Route;

typedef VECTOR(Route) Routes;

typedef struct {
    Arena *arena;
    const Model *model;
    uint32_t first;         // the step that `owners` starts with
    const uint32_t *owners; // for each step
    bool passes_dead_code;  // that no node holds
    uint32_t dead_ends;     // of the last walk: ways that came to nothing

    uint32_t *visits, visit;
    Routes waiting;
} Walker;

Walker walker_for(Arena *arena, const Model *model, uint32_t first, uint32_t end);

// Whether routes lead on through the step, if no node holds it.
bool walker_passes(const Walker *walker, const ModelStep *step);

// Both replace the contents of `routes`.
void routes_from(Walker *walker, uint32_t step, Routes *routes);
void routes_into(Walker *walker, uint32_t step, Routes *routes);

Route route_joined(Route first, Route second);

// What `T` means on the edges of a test in this node: the condition that the node shows, or else
// the one in the source. It is unknown only to the lenient reading.
Polarity polarity_of(const Drawing *drawing, uint32_t node, uint32_t test, Reading reading);

// Whether the arrow's label is of a kind that tells this step's routes apart.
bool label_speaks_of(const Arrow *arrow, const Route *route);

// A label that says nothing about the route fits it. With `is_flipped`, `T` means false.
bool label_fits(const Arrow *arrow, const Route *route, bool is_flipped);
