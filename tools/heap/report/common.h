// What the reports say in the same way, in words and in JSON.
#pragma once

#include <inttypes.h>

#include "base/json.h"
#include "tools/heap/report/report.h"

// `1 object`, `2 objects`
const char *counted(Arena *arena, uint64_t count, const char *noun);

// `3 objects, 96 bytes`
const char *amount_in_words(Arena *arena, Amount amount);

// `Node at 4:13`
const char *origin_in_words(Arena *arena, const Origin *origin);

// `#7 Node`
const char *piece_name(const Snapshot *snapshot, const Piece *piece);

// `Before step 12, under copying`
const char *view_title(const HeapView *view);
const char *view_totals(const HeapView *view);
bool view_is_by_site(const HeapView *view);

// Whether a link of a long path is left out: only its two ends are shown.
bool view_skips_link(const HeapView *view, uint32_t index);

const char *figure_title(Figure figure);

// Opens the outermost object, with the format's name and version.
JsonWriter json_begin_report(FILE *out, const char *format);
void json_count(JsonWriter *json, const char *key, uint64_t count);
void json_amount(JsonWriter *json, const char *key, Amount amount);

// These add members to the object that is open.
void json_origin(JsonWriter *json, const Origin *origin);
void json_totals(JsonWriter *json, const Experiment *experiment, const Snapshot *snapshot);
