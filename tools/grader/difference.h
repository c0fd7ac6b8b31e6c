// Holds what a program printed against what was expected, line by line.
#pragma once

#include <stdio.h>

#include "base/arena.h"
#include "base/text.h"

// Unless `is_exact`, spaces at the end of a line and the last newline do not count. The expected
// text may have been saved with CRLF.
bool outputs_agree(Text expected, Text actual, bool is_exact);

// For outputs that do not agree: the first line that differs, after the lines that lead up to it.
void print_difference(FILE *out, Text expected, Text actual, bool is_exact);

Text without_trailing_spaces(Text line);

// Text pasted from a slide or a web page has no-break spaces where its author sees plain ones.
#define NO_BREAK_SPACE "\xC2\xA0"
Text with_plain_spaces(Arena *arena, Text text);

// Takes the first line off `rest`, without its LF. False when nothing is left.
bool take_output_line(Text *rest, Text *line);

// Text of any origin on one line: control characters as escapes, and cut short if it is long.
void print_visible(FILE *out, Text text);
