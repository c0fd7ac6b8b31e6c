// The scanner's patterns (scanner.l) cut the text into lexemes. The code here runs it over a file,
// keeps track of where each lexeme stands, and collects the tokens in one array.
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "lexer/scan.h"
#include "lexer/token.h"

// ---- Tokens -------------------------------------------------------------------------------------

// The keywords stand between the varying tokens and the operators.
enum { FIRST_KEYWORD = TOKEN_STRING + 1, KEYWORD_COUNT = TOKEN_ASSIGN - FIRST_KEYWORD };

const char *token_spelling(TokenKind kind)
{
#define X(id, spelling) spelling,
    static const char *const spellings[] = {TOKENS(X)};
#undef X
    return spellings[kind];
}

const char *keyword_spelling(size_t index)
{
    return index < KEYWORD_COUNT ? token_spelling((TokenKind)(FIRST_KEYWORD + index)) : NULL;
}

bool token_is_keyword(TokenKind kind)
{
    return kind > TOKEN_STRING && kind < TOKEN_ASSIGN;
}

bool token_is_operator(TokenKind kind)
{
    return kind >= TOKEN_ASSIGN && kind <= TOKEN_TILDE;
}

void tokens_splice(Tokens *tokens, uint32_t index, uint32_t removed, const Token *replacement,
                   uint32_t added)
{
    uint32_t following = tokens->count - index - removed;
    tokens->count = index + added + following;
    if (tokens->count > tokens->capacity) {
        tokens->capacity = tokens->count + tokens->count / 2 + 64;
        tokens->items = memory_resize(tokens->items, tokens->capacity, sizeof(Token));
    }
    Token *gap = tokens->items + index;
    if (following > 0 && added != removed)
        memmove(gap + added, gap + removed, following * sizeof(Token));
    for (uint32_t i = 0; i < added; i++)
        gap[i] = replacement[i];
}

void tokens_free(Tokens *tokens)
{
    free(tokens->items);
    *tokens = (Tokens){0};
}

// ---- Scanning a file ----------------------------------------------------------------------------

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

static void make_keyword_if_spelled(Token *token, TokenKind keyword)
{
    if (token->kind == TOKEN_NAME && text_equals(token->text, text_of(token_spelling(keyword))))
        token->kind = keyword;
}

// `interface` and `static` are names until the next token is one that never follows a name. So
// they reserve nothing, and the grammar still needs only one token of lookahead.
void scan_emit(Scan *scan, TokenKind kind)
{
    if (scan->tokens->count > 0 && kind == TOKEN_NAME)
        make_keyword_if_spelled(&VECTOR_LAST(scan->tokens), TOKEN_INTERFACE);
    if (scan->tokens->count > 0 && (kind == TOKEN_VAR || kind == TOKEN_FUNC))
        make_keyword_if_spelled(&VECTOR_LAST(scan->tokens), TOKEN_STATIC);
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
