// A draft is a function that grows, one phrase of its theme at a time.
#pragma once

#include "tools/exercise/features.h"
#include "tools/exercise/phrases.h"
#include "tools/exercise/themes.h"

enum { MOST_STATEMENTS = 16 };

typedef struct {
    const char *items[MOST_STATEMENTS];
    uint32_t count;
    uint32_t used; // a bit for each of the theme's phrases for this place
} Statements;

// A copy of it is independent, so a step is undone by going back to one.
typedef struct {
    const Theme *theme;
    Features allowed, features;
    const char *frame;
    const char *step; // among the rules; NULL where the frame is no loop
    Statements places[PLACE_COUNT];
} Draft;

// Each gives false if what chance chose does not fit; the draft is then of no use.
bool draft_start(Arena *arena, Chance *chance, Features allowed, Draft *draft);
bool draft_grow(Arena *arena, Chance *chance, Draft *draft);

// The function, on one line.
const char *draft_function(Arena *arena, const Draft *draft);

// A call of that function, with arguments by chance.
const char *draft_call(Arena *arena, Chance *chance, const Draft *draft);
