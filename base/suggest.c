#include "base/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

// Nobody mistypes a longer name in a way that we could guess, and the table stays on the stack.
enum { LONGEST_NAME = 48 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// The edits that turn `a` into `b`: insert, delete, replace, or swap two neighbours. Letter case
// is free.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t replaced = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            cost[i][j] = smaller(replaced, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t typed_length = strnlen(suggestion->typed, LONGEST_NAME + 1);
    size_t length = strnlen(candidate, LONGEST_NAME + 1);
    size_t allowed = (typed_length > length ? typed_length : length) / 3;
    if (typed_length > LONGEST_NAME || length > LONGEST_NAME || length + allowed < typed_length ||
        typed_length + allowed < length)
        return;
    size_t distance = edit_distance(suggestion->typed, typed_length, candidate, length);
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
