// Source files, and ranges in them. A range is lines and columns, not offsets, so that it still
// means something in a JSON CFG or a bytecode file, where the text is gone.
#pragma once

#include "base/arena.h"
#include "base/text.h"

// Both count from 1, the column in characters. Line 0 means "nowhere".
typedef struct {
    uint32_t line, column;
} Position;

typedef struct {
    Position start, end; // `end` is just past the last character
    uint32_t file;       // an index into Sources
} Range;

typedef struct {
    const char *path;
    bool has_text;
    Text text;                 // without the byte-order mark, and followed by a NUL
    Indexes line_starts;       // the number of characters before each line
    Indexes character_offsets; // of every 64th character, so that a long line is no slower
} Source;

typedef VECTOR(Source *) Sources;

// Both give the new file's index. The text is copied.
uint32_t sources_add(Arena *arena, Sources *sources, const char *path, Text text);
uint32_t sources_add_without_text(Arena *arena, Sources *sources, const char *path);

// A position past the end of its line or file is taken as that end.
size_t source_offset(const Source *source, Position position);

// Without the line end. Empty where there is no such line.
Text source_line(const Source *source, uint32_t line);
Text range_text(const Sources *sources, Range range);

// Where `length` bytes lead from `start`. Of CRLF only the LF ends the line, so the byte after the
// last must exist.
Position position_after(Position start, const char *bytes, size_t length);

int position_compare(Position a, Position b);
bool range_is_known(Range range);
bool range_equals(Range a, Range b);
bool range_contains(Range outer, Range inner);

// From the start of `first` to the end of `last`.
Range range_between(Range first, Range last);

// The one character at a position.
Range range_at(uint32_t file, Position position);
