// "Did you mean": offer every known name, and read the closest one afterwards.
//
//   Suggestion suggestion = {.typed = "pritn"};
//   suggestion_offer(&suggestion, "print");
#pragma once

#include <stddef.h>

typedef struct {
    const char *typed;
    const char *best; // NULL while nothing is close enough; the first offered wins a tie
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);
