// The one dataflow solver. An analysis computes a set of *facts* at each point: "x is live",
// "a + b is available", "n = 3". It says in which direction they flow, whether a fact must hold on
// some path or on every path, and which facts each operation makes (gen) and ends (kill).
//
// A fact is about up to two places (effects.h), and killing a place ends every fact about it. So no
// set of killed facts is needed, and sets stay as small as the result.
//
// To write another analysis, copy live.c, and add a line to the table in analysis.c.
#pragma once

#include "cfg/analysis/digraph.h"
#include "cfg/analysis/effects.h"
#include "cfg/analysis/interval.h"

typedef struct Dataflow Dataflow;
typedef struct DataflowProblem DataflowProblem;

typedef enum {
    ON_SOME_PATH,  // sets meet by union, and start empty
    ON_EVERY_PATH, // sets meet by intersection, and start full
} Meet;

// Any function may be NULL. More facts before an operation must never give fewer after it. What
// an operation kills must not depend on what holds. What it makes may, but only on facts about the
// places that it reads, and must then be about a place that it kills.
struct DataflowProblem {
    Direction direction;
    Meet meet;
    bool has_gen_and_kill;            // what an operation does is the same whatever holds before it
    void (*boundary)(Dataflow *flow); // what holds at the entry or, backwards, at the exit
    void (*enter_block)(Dataflow *flow, uint32_t block);
    void (*transfer)(Dataflow *flow, const Effect *effect);

    // A problem whose sets do not simply meet brings its own solver, and a sentence on how it
    // works.
    void (*solve)(Dataflow *flow, bool keep_rounds);
    const char *method;
};

typedef struct {
    const char *name;            // only for showing it; NULL until the analysis gives one
    uint32_t places[2];          // NO_INDEX for each that it lacks
    const Operation *definition; // for the analysis to fill in, like the next three
    Constant value;
    Interval interval;
    bool is_range; // the interval holds the items of a range, and not the value itself
    uint64_t made_at, listed_at; // the solver's clock
} Fact;

// Each has a set of facts for each block. The one solver leaves them ascending.
typedef struct {
    Indexes *in, *out;
} BlockFacts;

struct Dataflow {
    Arena *arena;
    const DataflowProblem *problem;
    const Cfg *cfg;
    const Function *function;
    Effects *effects;
    void *context; // the analysis's own
    Digraph graph;

    VECTOR(Fact) facts; // in the order in which the blocks first mention them
    BlockFacts result;
    // Only if the rounds are kept. The last round is the one that changes nothing.
    VECTOR(BlockFacts) rounds;
    Indexes *gen, *kill;      // NULL unless the problem has them
    uint32_t widening_rounds; // where a solver widens, it does in so many rounds, and then narrows

    // The working set, as it is pushed through a block.
    Table fact_numbers;
    Indexes listed; // holds all of it, and also facts that were killed since
    Indexes killed; // the places that were killed since it was loaded
    uint64_t clock, cleared_at;
    uint64_t *killed_at; // of each place
    uint32_t *latest;    // of each place, the last fact made with it as the first place
    Buffer key;          // for the next call of dataflow_fact()
};

Dataflow *dataflow_new(Arena *arena, const DataflowProblem *problem, Effects *effects);
void dataflow_solve(Dataflow *flow, bool keep_rounds);

// After solving, calls `visit` for each operation in the direction of the flow, while the working
// set holds what flows into that operation.
void dataflow_visit_block(Dataflow *flow, uint32_t block,
                          void (*visit)(Dataflow *flow, const Effect *effect));

// For an analysis (facts.c).

// The number of the fact about these places. An analysis with several facts about the same places
// first adds to the key what tells them apart, such as an operator or the position of a store.
uint32_t dataflow_fact(Dataflow *flow, uint32_t place, uint32_t other_place);
void dataflow_key_number(Dataflow *flow, uint32_t number);
void dataflow_key_constant(Dataflow *flow, Constant constant);

// Gives the fact a copy of the name, and frees the buffer.
void dataflow_name_fact(Dataflow *flow, uint32_t fact, Buffer *name);

void dataflow_gen(Dataflow *flow, uint32_t fact);
void dataflow_kill(Dataflow *flow, uint32_t place); // NO_INDEX kills nothing
void dataflow_kill_all(Dataflow *flow, const Indexes *places);
bool dataflow_holds(const Dataflow *flow, uint32_t fact);

// For an analysis with at most one fact about a place at a time: that fact, or NULL.
const Fact *dataflow_fact_about(const Dataflow *flow, uint32_t place);

// For the solver.

// Replaces the working set.
void dataflow_load(Dataflow *flow, const Indexes *facts);

// Makes the working set what flows out of a block, if these facts flow in.
void dataflow_run_block(Dataflow *flow, uint32_t block, const Indexes *inflow);

// Copies the working set, in no particular order, over what `facts` held.
void dataflow_save(const Dataflow *flow, Arena *arena, Indexes *facts);
