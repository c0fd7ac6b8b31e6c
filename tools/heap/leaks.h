// The two questions that find a leak which no collector can: which allocation sites hold the
// memory, and what keeps one of their objects alive.
#pragma once

#include "tools/heap/snapshot.h"

typedef struct {
    uint32_t origin;
    Amount amounts[FATE_COUNT];
    uint32_t oldest_live; // its number, or 0
} SiteTotal;

typedef VECTOR(SiteTotal) SiteTotals;

// The site with the most live bytes comes first.
SiteTotals totals_by_site(const Snapshot *snapshot);

typedef struct {
    const char *label; // of the reference that leads here
    const Piece *piece;
} PathLink;

typedef struct {
    const Piece *goal;
    const Root *root; // NULL where none leads to the goal; there are no links then
    VECTOR(PathLink) links;
} Path;

Path path_from_root(const Snapshot *snapshot, const Piece *goal);
