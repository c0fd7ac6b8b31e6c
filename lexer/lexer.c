// Runs the scanner over a file, and keeps track of where each lexeme stands.
#include "base/encoding.h"
#include "lexer/scan.h"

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

bool scan_check_encoding(Scan *scan)
{
    Text text = scan->lexeme.text;
    Diagnostics *diagnostics = scan->diagnostics;
    bool is_comment = text.bytes[0] == '/' || text.bytes[0] == '#'; // or `/` or `/=`
    if (is_comment || check_encoding(diagnostics, scan->lexeme.range.file, text))
        return true;
    // What seemed to be mistakes so far may only show that the file is no program.
    Diagnostic *error = VECTOR_POP(&diagnostics->list);
    diagnostics->list.count = scan->earlier_messages;
    diagnostics->error_count = scan->error_limit - MAX_SYNTAX_ERRORS + 1;
    VECTOR_PUSH(diagnostics->arena, &diagnostics->list, error);
    scan->gave_up = true;
    return false;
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
    add_hint(diagnostics, error, "mend those above, and try again");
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
        .earlier_messages = diagnostics->list.count,
        .error_limit = diagnostics->error_count + MAX_SYNTAX_ERRORS,
    };
    if (!check_size(&scan) || !check_for_nul(diagnostics, file))
        return false;
    scan_lexemes(&scan);
    scan_advance(&scan, 0);
    scan_emit(&scan, TOKEN_END);
    return !scan.gave_up;
}
