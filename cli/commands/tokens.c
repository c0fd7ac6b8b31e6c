// `ite tokens`: what the scanner hands to the parser.
#include "cli/load.h"
#include "driver/front_end.h"
#include "lexer/print.h"

static bool has_stray(const Tokens *tokens)
{
    for (uint32_t i = 0; i < tokens->count; i++) {
        if (tokens->items[i].kind == TOKEN_STRAY)
            return true;
    }
    return false;
}

static Status write_tokens(Invocation *invocation, uint32_t file, Tokens *tokens)
{
    Diagnostics *diagnostics = &invocation->diagnostics;
    if (!scan_file(file, tokens, diagnostics) || diagnostics->error_count > 0)
        return STATUS_REFUSED;
    if (has_stray(tokens)) {
        // Only the parser can say what a `=` or `++` was meant to be.
        front_end(invocation->arena, &file, 1, diagnostics);
        return STATUS_REFUSED;
    }
    if (format_is(invocation, "json"))
        tokens_write_json(invocation->out, tokens);
    else
        tokens_write_text(invocation->out, tokens);
    return STATUS_FINE;
}

static Status show_tokens(Invocation *invocation)
{
    Compilation program;
    Status status =
        load_program(invocation, invocation->operands.items[0], STAGE_TEXT, STAGE_TEXT, &program);
    Tokens tokens = {0};
    if (status == STATUS_FINE)
        status = write_tokens(invocation, program.files.items[0], &tokens);
    tokens_free(&tokens);
    return status;
}

const Command tokens_command = {
    .name = "tokens",
    .rank = 2,
    .operands = "FILE",
    .summary = "list the tokens that the scanner finds",
    .details = "Each token comes with its line and column, its kind and its text. White space and "
               "comments make no tokens. The tokens need not form a program.",
    .examples = "ite tokens program.ite\n"
                "ite tokens program.ite --format json",
    .formats = "text|json",
    .takes = TAKES_OUTPUT,
    .run = show_tokens,
};
