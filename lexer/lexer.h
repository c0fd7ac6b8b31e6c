// The first phase: from a file's text to its tokens.
#pragma once

#include "base/diagnostics.h"
#include "lang/constant.h"
#include "lexer/token.h"

// Past MAX_SYNTAX_ERRORS a file is hardly Ite, and more messages would help nobody.
enum { MAX_SOURCE_SIZE = 64 << 20, MAX_SYNTAX_ERRORS = 100 };

// Scans a file of `diagnostics->sources`. A mistake is reported, and read as what it most likely
// stands for. False where the file could not be read to its end. Free the tokens either way.
bool scan_file(uint32_t file, Tokens *tokens, Diagnostics *diagnostics);

// The value of an integer, float, string, `true`, `false` or `nil`.
Constant token_constant(Arena *arena, const Token *token);

// Whether the token is 2^63 in decimal, which is an int only after a minus.
bool token_needs_minus(const Token *token);
void report_large_integer(Diagnostics *diagnostics, Range range);

// Ends the messages about a file with too many errors.
void report_too_many_errors(Diagnostics *diagnostics, Range range);
