// Code as people copy it into a label differs from the source in spacing, punctuation and the names
// of temporaries. Both sides are cut into words and brought into one form, which is then a key.
#pragma once

#include "base/table.h"
#include "base/text.h"

typedef enum { WORD_NAME, WORD_NUMBER, WORD_SIGN } WordKind;

typedef struct {
    WordKind kind;
    Text text; // of a sign in its usual spelling: `<=` for `≤`
    bool is_quoted;
    const char *start, *end; // in the text that was cut
} LabelWord;

typedef VECTOR(LabelWord) Words;

// Quotation marks are no words. Comments are dropped only from source text.
Words words_of_label(Arena *arena, Text text);
Words words_of_source(Arena *arena, Text text);
Words words_slice(Words words, uint32_t from, uint32_t to);

// Whether the word is, in any letter case, one of those that spaces separate in `choices`. False
// past the end, and within quotation marks.
bool word_is(Words words, uint32_t index, const char *choices);

// Many write `=` for `:=`, and some for `==` too.
typedef enum { EQUALS_AS_WRITTEN, EQUALS_STORES, EQUALS_ALSO_COMPARES, EQUALS_COUNT } Equals;

// `while (i < n) {` becomes `i < n`, and `x += tmp` becomes `x := x + _`: a name that is not among
// the program's `names` is a temporary.
void words_write_code(Buffer *buffer, Words words, const Table *names, Equals equals);

// The form of a `case`'s constant.
const char *words_as_value(Arena *arena, Words words);
