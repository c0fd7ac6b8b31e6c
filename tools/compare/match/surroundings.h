// Tells the drawing's nodes apart by their surroundings, so that the exact search seldom has to
// choose. Neither question below ever rules out a placement without mistakes.
#pragma once

#include "tools/compare/match/routes.h"

typedef struct Surroundings Surroundings;

Surroundings *surroundings_build(Arena *arena, const Drawing *drawing);

// False if what follows the node in the drawing cannot match what follows the step in the program.
bool surroundings_may_hold(Surroundings *surroundings, uint32_t step, uint32_t node);

// The first node that has the same label and the same edges as this one. Such twins can be
// exchanged, so a search need try only one of them.
uint32_t surroundings_first_twin(const Surroundings *surroundings, uint32_t node);

// Equal for two nodes whose labels say the same.
uint64_t surroundings_label_hash(const Surroundings *surroundings, uint32_t node);

uint64_t hash_pair(uint64_t a, uint64_t b);
