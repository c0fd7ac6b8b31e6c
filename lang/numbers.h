// Numbers to text and back, the same way in the scanner, the file formats and the built-ins.
#pragma once

#include "base/text.h"

// The shortest text that reads back as the same double, laid out as Python's repr() does.
void float_write(Buffer *buffer, double value);

// Most floats are written at once, and give 0. For the others float_write() must search, and this
// says how long, in multiples of a usual search.
unsigned float_write_searches(double value);

// An optional sign and a decimal literal of the language, and nothing else. False where the text
// is none, or out of range. float_parse() also takes an integer literal.
bool int_parse(Text text, int64_t *value);
bool float_parse(Text text, double *value);

// Whatever float_write() gives, so also `inf`, `-inf` and `nan`.
bool float_parse_written(Text text, double *value);
