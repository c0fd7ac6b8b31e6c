// Text is UTF-8 without NUL. Whatever reads text from outside has it checked here, and what fails
// gets one message: that it is not UTF-8, where, and how to save it. Nothing guesses what it is.
#pragma once

#include "base/diagnostics.h"

#define NOT_UTF8_TEXT "is not UTF-8 text"
#define SAVE_AS_UTF8 "save it as plain text, with the encoding UTF-8"

// The length of the longest start that is UTF-8. It may hold NUL, as an Ite string may.
size_t utf8_prefix_length(Text bytes);

// Where the bytes stop being text. The line is 0 if they never do.
Position find_encoding_fault(Text bytes);

// Drops a file's byte-order mark and checks the rest. Gives NULL, or the message, which calls the
// file `name`.
const char *decode_text(Arena *arena, const char *name, Text *contents);

// Checks `part`, a slice of the text of one of the diagnostics' sources, and reports a fault.
// A scanner passes everything but the comments, which are never decoded.
bool check_encoding(Diagnostics *diagnostics, uint32_t file, Text part);

// A file with a NUL is no text at all, so its comments cannot be told from the rest.
bool check_for_nul(Diagnostics *diagnostics, uint32_t file);

// Whether one of those two has reported a fault.
bool has_encoding_error(const Diagnostics *diagnostics);
