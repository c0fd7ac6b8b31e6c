// Code as people copy it into a label differs from the source in spacing, parentheses, signs and
// the names of temporaries. So both are cut into words and parsed, and what we compare is a hash of
// the tree. The lexer is of no use here, because it must refuse `≤`, `=` and prose.
#pragma once

#include "base/table.h"
#include "base/text.h"

typedef enum { WORD_NAME, WORD_NUMBER, WORD_STRING, WORD_SIGN } WordKind;

typedef struct {
    WordKind kind;
    Text text;               // `<=` for `≤`; a string without its quotation marks
    const char *start, *end; // in the text that was cut
} LabelWord;

typedef VECTOR(LabelWord) Words;

// Comments are dropped only from source text.
Words words_of_label(Arena *arena, const char *text);
Words words_of_source(Arena *arena, Text text);
Words words_slice(Words words, uint32_t from, uint32_t to);

// Whether the word is, in any letter case, one of those that spaces separate in `choices`. False
// past the end, and for a string.
bool word_is(Words words, uint32_t index, const char *choices);

// The first such word from `index` on, or the count.
uint32_t words_find(Words words, uint32_t index, const char *choices);

// The form in which the constants of cases are compared.
const char *words_as_value(Arena *arena, Words words);

// For a key of a table.
#define BYTES_OF(value) ((Text){(const char *)&(value), sizeof(value)})

uint64_t hash_pair(uint64_t a, uint64_t b);

// ---- code.c -------------------------------------------------------------------------------------

// A hash with these bits flipped is that of the opposite condition.
#define CODE_NEGATED UINT64_C(0x9D2C5680F3A7B1E5)

typedef struct {
    uint64_t hash;       // equal for `n > i` and `if (i < n)`, or for `i++` and `i := i + 1`
    uint64_t loose_hash; // equal also for `1 + i` and `i + 1`, which we do not vouch for
    bool is_parsed;      // else the hashes are those of the words in turn
    bool has_temporary;  // a name that the program lacks; all such names hash alike
    bool is_statement;   // it stores, compares, calls or jumps, so it can hardly be prose
} LabelCode;

// `names` holds those of the program. `x = 0` and `x<-1` can store or compare, and `stores`
// decides.
LabelCode code_of(Words words, const Table *names, bool stores);
