// How the dataflow solver finishes when nobody asks to see its rounds.
#pragma once

#include "cfg/analysis/dataflow.h"

// Takes the sets of each node as the first round has left them, and makes them the solution. Those
// of the blocks are then ascending.
void dataflow_follow_changes(Dataflow *flow, Indexes *inflow, Indexes *outflow);
