#include "cfg/bitset.h"

#include <string.h>

enum { WORD_BITS = 64 };

static BitsetWord word_of(uint32_t member)
{
    return (BitsetWord){member - member % WORD_BITS, UINT64_C(1) << member % WORD_BITS};
}

// The position at which the word that starts at `first` is, or belongs.
static uint32_t find_word(const Bitset *set, uint32_t first)
{
    uint32_t low = 0, high = set->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (set->items[middle].first < first)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const Bitset *set, uint32_t at, uint32_t first)
{
    return at < set->count && set->items[at].first == first;
}

static uint64_t bits_from(const Bitset *set, uint32_t first)
{
    uint32_t at = find_word(set, first);
    return is_at(set, at, first) ? set->items[at].bits : 0;
}

static uint32_t find_or_insert_word(Arena *arena, Bitset *set, uint32_t first)
{
    uint32_t at = find_word(set, first);
    if (!is_at(set, at, first)) {
        VECTOR_PUSH(arena, set, (BitsetWord){0});
        memmove(&set->items[at + 1], &set->items[at], (set->count - 1 - at) * sizeof *set->items);
        set->items[at] = (BitsetWord){.first = first};
    }
    return at;
}

static bool add_word(Arena *arena, Bitset *set, BitsetWord word)
{
    uint32_t at = find_or_insert_word(arena, set, word.first);
    uint64_t before = set->items[at].bits;
    set->items[at].bits |= word.bits;
    return set->items[at].bits != before;
}

bool bitset_has(const Bitset *set, uint32_t member)
{
    BitsetWord word = word_of(member);
    return (bits_from(set, word.first) & word.bits) != 0;
}

bool bitset_add(Arena *arena, Bitset *set, uint32_t member)
{
    return add_word(arena, set, word_of(member));
}

bool bitset_remove(Bitset *set, uint32_t member)
{
    if (!bitset_has(set, member))
        return false;
    BitsetWord word = word_of(member);
    set->items[find_word(set, word.first)].bits &= ~word.bits;
    return true;
}

void bitset_add_all(Arena *arena, Bitset *set, const Indexes *members)
{
    for (uint32_t i = 0; i < members->count; i++)
        bitset_add(arena, set, members->items[i]);
}

void bitset_unite(Arena *arena, Bitset *set, const Bitset *other, Bitset *gained)
{
    // Large sets mostly have the same words, so the next word is tried before any search.
    for (uint32_t i = 0, at = 0; i < other->count; i++, at++) {
        BitsetWord word = other->items[i];
        if (!is_at(set, at, word.first))
            at = find_or_insert_word(arena, set, word.first);
        word.bits &= ~set->items[at].bits;
        if (word.bits != 0) {
            set->items[at].bits |= word.bits;
            add_word(arena, gained, word);
        }
    }
}

void bitset_list(Arena *arena, const Bitset *set, Indexes *list)
{
    bitset_list_difference(arena, set, &(Bitset){0}, list);
}

void bitset_list_difference(Arena *arena, const Bitset *set, const Bitset *other, Indexes *list)
{
    for (uint32_t i = 0; i < set->count; i++) {
        BitsetWord word = set->items[i];
        word.bits &= ~bits_from(other, word.first);
        // `bits & (bits - 1)` clears the lowest bit, and `__builtin_ctzll` gives its position.
        for (; word.bits != 0; word.bits &= word.bits - 1)
            VECTOR_PUSH(arena, list, word.first + (uint32_t)__builtin_ctzll(word.bits));
    }
}
