// How listings are spelled, for their printers and the assembler: names, columns, and what may be
// left unsaid.
#pragma once

#include "codegen/bytecode/bytecode.h"

#define TOP_NAME "<top>"

enum { ITA_VERSION = 2, NO_BREAK_SPACE = 0xA0 };

bool is_name_character(int32_t character);

// A name that has other characters goes in quotes.
void name_write(Buffer *buffer, const char *name);

// What `print` calls a function unless its header says otherwise: `inner` for `outer.inner#2`,
// and nothing for `outer.<func@3:9>`.
Text usual_bare_name(const char *name);

// The range of a step that gives only its position.
Range usual_range(uint32_t file, Position at);

// The file of a range, without its folders: the output does not depend on where it was built.
const char *range_file_name(const Sources *sources, Range range);

// Adds spaces up to a column, and at least one.
void pad_line(Buffer *line, int column);

// Prints the line with a line end, and empties it.
void print_line(FILE *out, Buffer *line);
