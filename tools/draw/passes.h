// Shows what each pass of the optimiser did: the graph that it left, with the new operations
// marked, and its reasons. A function that a pass had nothing to say about is left out of that
// pass.
#pragma once

#include "base/graphviz.h"
#include "driver/optimise.h"
#include "tools/draw/view.h"

typedef struct {
    Arena *arena;
    const PassRecords *records;
    uint32_t function; // or NO_INDEX for all
} PassStory;

// What one pass did to one function.
typedef struct {
    uint32_t function;
    bool has_changed;
    Remarks remarks; // each once, the changes first
} Episode;

typedef VECTOR(Episode) Episodes;

// Of one record. The first has an episode for every function.
Episodes story_episodes(const PassStory *story, uint32_t record);

// "3. copies"
const char *story_heading(const PassStory *story, uint32_t record);
const char *story_summary(const PassStory *story, uint32_t record);

// The function as `record` has it. Lines that the same block lacks in `other` get the mark.
View *story_view(const PassStory *story, uint32_t record, uint32_t other, uint32_t function,
                 unsigned mark);

// All the episodes, one frame each.
View *story_whole_view(const PassStory *story);

void story_write_text(FILE *out, const PassStory *story);
void story_write_json(FILE *out, const PassStory *story);

// One page that needs no other file and no script. Gives a warning where Graphviz failed, or NULL.
const char *story_write_html(FILE *out, const PassStory *story, const char *title,
                             Graphviz graphviz);
