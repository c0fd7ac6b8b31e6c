// A set of numbers as a bit vector, so that a union handles 64 members at a time. Only the words
// that have had a member are stored, which keeps a small set of large numbers small. A zeroed set
// is empty.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
    uint32_t first; // the number that the lowest bit stands for
    uint64_t bits;
} BitsetWord;

typedef VECTOR(BitsetWord) Bitset; // ascending

bool bitset_has(const Bitset *set, uint32_t member);

// Each gives false if the set stays as it was.
bool bitset_add(Arena *arena, Bitset *set, uint32_t member);
bool bitset_remove(Bitset *set, uint32_t member);

void bitset_add_all(Arena *arena, Bitset *set, const Indexes *members);

// Adds the members of `other` to `set`. Those that were new to it are added to `gained` as well.
void bitset_unite(Arena *arena, Bitset *set, const Bitset *other, Bitset *gained);

// Each appends members to `list`, ascending: all of them, or those that `other` lacks.
void bitset_list(Arena *arena, const Bitset *set, Indexes *list);
void bitset_list_difference(Arena *arena, const Bitset *set, const Bitset *other, Indexes *list);
