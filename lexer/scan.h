// What the actions of scanner.l work with. The patterns only cut the text into lexemes; the
// functions here keep the position, check literals and word the messages.
#pragma once

#include "lexer/lexer.h"

typedef struct {
    Diagnostics *diagnostics;
    Tokens *tokens;
    Text text;    // of the whole file
    Token lexeme; // the piece matched last
    bool gave_up; // the rest of the file cannot be read
    uint32_t earlier_messages, error_limit;
} Scan;

// scanner.l
void scan_lexemes(Scan *scan);

// lexer.c
// Makes the next `length` bytes the current lexeme.
void scan_advance(Scan *scan, size_t length);
void scan_shorten(Scan *scan, size_t length);
void scan_emit(Scan *scan, TokenKind kind);
// The range of some bytes of the current lexeme.
Range scan_part(const Scan *scan, size_t from, size_t to);
bool scan_must_stop(Scan *scan);
// Gives up on the file unless the current lexeme is UTF-8 or a comment.
bool scan_check_encoding(Scan *scan);

// literals.c
void scan_integer(Scan *scan);
void scan_float(Scan *scan);
void scan_string(Scan *scan);

// mistakes.c
void scan_malformed_number(Scan *scan);
void scan_foreign_string(Scan *scan);
void scan_unclosed_string(Scan *scan);
void scan_unclosed_comment(Scan *scan);
void scan_hash_comment(Scan *scan);
void scan_triple_quotes(Scan *scan);
void scan_foreign_character(Scan *scan);
void scan_name_with_invisible_character(Scan *scan);
// Such as "`−` (U+2212, a minus sign)".
const char *describe_character(Arena *arena, int32_t character);
