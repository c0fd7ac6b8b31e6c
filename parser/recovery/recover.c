#include "parser/recovery.h"

#include "parser/recovery/mistake.h"

// One mistake may take a few repairs. After each, the whole file-level statement around it is read
// again, so in a huge function the search for more mistakes ends sooner.
enum { MAX_REPAIRS = 4 * MAX_SYNTAX_ERRORS, MAX_TOKENS_READ_AGAIN = 4000000 };

// The more a rule knows about a mistake, the earlier it stands. The last takes anything.
static Rule *const rules[] = {
    unclosed_brace, keyword_as_name,    foreign_class_head, known_opening,     decorated_parameters,
    known_phrase,   word_not,           misspelt_keyword,   typed_declaration, equals_sign,
    increment,      chained_comparison, orphaned_else,      unclosed_bracket,  unopened_bracket,
    missing_braces, missing_comma,      missing_semicolon,  unexpected_token,
};

static void apply_first_rule(Mistake *mistake, const Parse *parse)
{
    mistake->stuck = parse->stuck;
    mistake->expected = parse->expected;
    find_context(mistake);
    for (size_t i = 0; !rules[i](mistake);)
        i++;
}

// Only to find the next mistake: the tree is thrown away.
static Parse parse_again(const Tokens *tokens, uint32_t first)
{
    Arena scratch = {0};
    Parse parse = {
        .arena = &scratch, .tokens = tokens, .next = first, .statement_ends = {first, first}};
    parse_tokens(&parse);
    arena_free(&scratch);
    parse.arena = NULL;
    return parse;
}

static void report_giving_up(Diagnostics *diagnostics, Range range)
{
    Diagnostic *error =
        report_error(diagnostics, range,
                     "the search for mistakes ends here, and the rest of the file is unread");
    add_hint(diagnostics, error, "mend those above, and try again");
}

bool recover(Tokens *tokens, const Parse *first, Diagnostics *diagnostics)
{
    Mistake mistake = {.tokens = tokens, .diagnostics = diagnostics, .is_certain = true};
    uint32_t error_limit = diagnostics->error_count + MAX_SYNTAX_ERRORS;
    Parse parse = *first;
    uint64_t read_again = 0;
    for (int repairs = 0; parse.end == PARSE_STUCK; repairs++) {
        if (diagnostics->error_count >= error_limit) {
            report_too_many_errors(diagnostics, tokens->items[parse.stuck].range);
            return false;
        }
        if (repairs == MAX_REPAIRS || read_again > MAX_TOKENS_READ_AGAIN) {
            report_giving_up(diagnostics, tokens->items[parse.stuck].range);
            return false;
        }
        mistake.first = parse.statement_ends[0];
        apply_first_rule(&mistake, &parse);
        parse = parse_again(tokens, mistake.first);
        read_again += parse.next - mistake.first;
    }
    // The caller finds, and reports, that the tree is too deep when it parses the tokens again.
    return mistake.is_certain || parse.end == PARSE_TOO_DEEP;
}
