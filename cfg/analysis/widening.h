// What the two halves of the interval analysis share. intervals.c says what an operation and an
// edge do to the facts, and widening.c finds the solution.
#pragma once

#include "cfg/analysis/dataflow.h"

// `x = [0, 9]`: the place holds such an int. `x = range[0, 9]`: it holds a range, or the state of a
// loop over one, and all the items are such ints.
uint32_t interval_fact(Dataflow *flow, uint32_t place, Interval interval, bool is_range);

// The working set holds what flows out of a block, and gains what its edge tells. False if no run
// can take that edge.
bool intervals_follow_edge(Dataflow *flow, uint32_t from, const Edge *edge);

void solve_by_widening(Dataflow *flow, bool keep_rounds);
