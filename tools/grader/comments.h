// Finds the `//` comments of a program. The lexer would not do: tests of compile errors are full
// of text that it refuses, and their comments count all the same.
#pragma once

#include "base/source.h"

typedef struct {
    Text text;         // after the slashes, without the line end
    size_t start, end; // offsets of the first slash and of the line end
    Range range;       // in file 0
} Comment;

typedef VECTOR(Comment) Comments;

// Slashes in a string or a block comment start nothing, unless that is never closed.
Comments find_comments(Arena *arena, Text text);
