// Cuts the lines of a typed table into fields. Nothing is ever cut inside a string or brackets.
#pragma once

#include "base/arena.h"
#include "base/text.h"

const char *skip_any(const char *text, const char *bytes);

// Past one byte, one string, or one pair of brackets with all that is in it.
const char *skip_piece(const char *text);

// The first of these bytes outside strings and brackets, or else the end of the text.
const char *find_any(const char *text, const char *bytes);

const char *copy_trimmed(Arena *arena, const char *start, const char *end);

// The trimmed parts between the dividers, also the empty ones.
Names split_at(Arena *arena, const char *text, const char *dividers);

bool is_word_byte(char byte);

// Where the text starts with a block's name, such as `B3`, `bb3` or `Block 3`, this moves past it
// and gives it as `B3`. Otherwise it gives NULL.
const char *take_block(Arena *arena, const char **text);

typedef struct {
    Names fields;
    char divider; // `|`, a tab, `,` or `;`; or a space, and then the line is the one field
} Fields;

// Empty fields at the start are left out.
Fields fields_of(Arena *arena, const char *line);

// Where a table has its blocks, if other columns stand before them; else all zero.
typedef struct {
    uint32_t index;
    char divider;
    bool has_opening_bar; // as in Markdown
} BlockColumn;

// The field of a line of titles that says `block`.
BlockColumn block_column_of(Arena *arena, const char *line);

// The line with that field moved to the front. NULL unless the field is that title or a block.
const char *with_block_first(Arena *arena, const char *line, BlockColumn column);

// Cuts at spaces, except around the commas of a set without brackets, as in `a, b  {c}`.
Names spaced_cells(Arena *arena, const char *text);
