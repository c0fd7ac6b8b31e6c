// Judging the edges leaves routes that no arrow shows, and arrows that stand for no route. Most
// mistakes leave one of each, so they are paired off before any is reported.
#pragma once

#include "tools/compare/judge/judge.h"

typedef struct {
    uint32_t from, to; // nodes; `to` is NO_INDEX where the route ends in missing code
    Route route;
    bool is_flipped; // the node tests the opposite condition
    bool is_paired;
} Lack;

typedef struct {
    uint32_t from, to; // `to` lies beyond the nodes that hold nothing; NO_INDEX if it ends in one
    uint32_t arrow;
    bool is_paired;
} Surplus;

typedef VECTOR(Lack) Lacks;
typedef VECTOR(Surplus) Surpluses;

void report_edges(Judge *judge, Lacks lacks, Surpluses surpluses);
