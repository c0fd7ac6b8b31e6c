// What the writers of a view share.
#pragma once

#include "tools/draw/view.h"

// The words after a node's id and title: "entry, 3 times", "unreachable". A picture shows some
// marks by colour instead, because words would change the node's size.
void node_write_tags(Buffer *buffer, const View *view, const ViewNode *node, bool for_picture);

// Writes the inside of an HTML-like label on at most `most_lines` lines, and gives their number.
uint32_t dot_write_wrapped(FILE *out, const char *text, uint32_t width, uint32_t most_lines);

void dot_write_name(FILE *out, const View *view, uint32_t node);
void dot_write_node(FILE *out, const View *view, uint32_t index);

// An invisible edge, with these further attributes.
void dot_write_tie(FILE *out, const View *view, uint32_t from, uint32_t to, const char *attributes);

// The ties that set the functions of a large program in rows.
void dot_write_rows(FILE *out, const View *view);

// A function's listing, inside its frame; and, outside, what sets its blocks level with the pieces.
void dot_write_listing(FILE *out, const View *view, const ViewCluster *cluster);
void dot_write_levels(FILE *out, const View *view, const ViewCluster *cluster);

// How Graphviz is to lay out a view.
typedef struct {
    const uint32_t *order; // each node's place from the top; NULL leaves that to Graphviz
    bool is_rough;         // accept a worse layout, which is much quicker
    bool is_side_by_side;  // links have no say in how high a function stands
} Plan;

Plan dot_plan(const View *view);

// An edge against the plan's order is written from its head to its tail, with `dir=back`.
void dot_write_edge(FILE *out, const View *view, const Plan *plan, uint32_t from, uint32_t index);

// Whether there is anything to explain, and the cells that do.
bool dot_has_legend(const View *view);
void dot_write_legend(FILE *out, const View *view);
