// Seeded chance that is the same on every machine: Steele, Lea and Flood's SplitMix64.
//
// C leaves the order of arguments open, so no call or expression may roll twice.
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Dice;

// From 0 to `sides - 1`.
static inline uint32_t roll(Dice *dice, uint64_t sides)
{
    assert(sides > 0);
    uint64_t bits = dice->state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (uint32_t)((bits ^ bits >> 31) % sides);
}

static inline bool one_in(Dice *dice, uint32_t sides)
{
    return roll(dice, sides) == 0;
}
