// What the writers of a view share.
#pragma once

#include "cfg/view/view.h"

// The words after a node's id and title: "entry, 3 times", "unreachable". A picture shows some
// marks by colour instead, because words would change the node's size.
void node_write_tags(Buffer *buffer, const View *view, const ViewNode *node, bool for_picture);

// Writes the inside of an HTML-like label on at most `most_lines` lines, and gives their number.
uint32_t dot_write_wrapped(FILE *out, const char *text, uint32_t width, uint32_t most_lines);

void dot_write_name(FILE *out, const View *view, uint32_t node);
void dot_write_node(FILE *out, const View *view, uint32_t index);

// An edge that leads up is written from its head to its tail, with `dir=back`.
void dot_write_edge(FILE *out, const View *view, uint32_t from, uint32_t index, bool leads_up);

// For each node of an ICFG, its place from the top; 0 for an unreachable one.
uint32_t *dot_order_nodes(const View *view);

// Whether there is anything to explain, and the cells that do.
bool dot_has_legend(const View *view);
void dot_write_legend(FILE *out, const View *view);
