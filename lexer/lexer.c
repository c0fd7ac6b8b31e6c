// Runs the scanner over a file, and keeps track of where each lexeme stands.
#include "lexer/scan.h"

// Takes a byte at a time. One that continues a UTF-8 character starts no new column, and of CRLF
// only the LF ends the line.
static Position position_after(Position position, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n'))
            position = (Position){position.line + 1, 1};
        else
            position.column += (bytes[i] & 0xC0) != 0x80;
    }
    return position;
}

void scan_shorten(Scan *scan, size_t length)
{
    Token *lexeme = &scan->lexeme;
    lexeme->text.length = length;
    lexeme->range.end = position_after(lexeme->range.start, lexeme->text.bytes, length);
}

void scan_advance(Scan *scan, size_t length)
{
    scan->lexeme.text.bytes += scan->lexeme.text.length;
    scan->lexeme.range.start = scan->lexeme.range.end;
    scan_shorten(scan, length);
}

Range scan_part(const Scan *scan, size_t from, size_t to)
{
    Range range = scan->lexeme.range;
    range.start = position_after(range.start, scan->lexeme.text.bytes, from);
    range.end = position_after(range.start, scan->lexeme.text.bytes + from, to - from);
    return range;
}

void scan_emit(Scan *scan, TokenKind kind)
{
    scan->lexeme.kind = kind;
    tokens_splice(scan->tokens, scan->tokens->count, 0, &scan->lexeme, 1);
}

void report_too_many_errors(Diagnostics *diagnostics, Range range)
{
    Diagnostic *error = report_error(
        diagnostics, range, "too many errors: the limit is %d, and the rest of the file is unread",
        MAX_SYNTAX_ERRORS);
    add_mend(diagnostics, error, "mend those above, and try again");
}

bool scan_must_stop(Scan *scan)
{
    Diagnostics *diagnostics = scan->diagnostics;
    if (!scan->gave_up && diagnostics->error_count > scan->error_limit) {
        diagnostics->error_count--; // the one too many gives way to the notice
        report_too_many_errors(diagnostics, VECTOR_POP(&diagnostics->list)->range);
        scan->gave_up = true;
    }
    return scan->gave_up;
}

static bool check_size(const Scan *scan)
{
    if (scan->text.length <= MAX_SOURCE_SIZE)
        return true;
    report_error(scan->diagnostics, (Range){.file = scan->lexeme.range.file},
                 "the file is larger than the limit of %d MiB for source", MAX_SOURCE_SIZE >> 20);
    return false;
}

bool scan_file(uint32_t file, Tokens *tokens, Diagnostics *diagnostics)
{
    Text text = diagnostics->sources->items[file]->text;
    Scan scan = {
        .diagnostics = diagnostics,
        .tokens = tokens,
        .text = text,
        .lexeme = {.range = {{1, 1}, {1, 1}, file}, .text = {text.bytes, 0}},
        .error_limit = diagnostics->error_count + MAX_SYNTAX_ERRORS,
    };
    if (!check_size(&scan) || !check_encoding(&scan))
        return false;
    scan_lexemes(&scan);
    scan_advance(&scan, 0);
    scan_emit(&scan, TOKEN_END);
    return !scan.gave_up;
}
