// The dataflow problems, each in a file of its own.
#pragma once

#include "cfg/analysis/dataflow.h"

// A fact is named `x`, and its number is that of the place.
extern const DataflowProblem live_variables;

// A fact is named `x@B2:0`, and has its `definition`; or `x@entry`, or `x@finalizer`.
extern const DataflowProblem reaching_definitions;

// A fact is named `a + b`.
extern const DataflowProblem available_expressions;
extern const DataflowProblem busy_expressions;

// For both: the fact about the expression that the operation computes, if it computes one, holds.
void gen_expression(Dataflow *flow, const Operation *operation);

// A fact is named `x = [0, 9]` or `x = range[0, 9]`, and has its `interval`; or it is `unreached`.
extern const DataflowProblem integer_intervals;

// A fact is named `x = 3`, and has its `value`.
extern const DataflowProblem constant_values;
