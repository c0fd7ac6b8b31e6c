// Each file is scanned whole and then parsed, and what stopped the parser becomes a message.
#include "parser/parser.h"

// The stack belongs to the process, and so does this limit.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static uint32_t height_limit = MAX_TREE_HEIGHT;

void limit_tree_height(uint32_t height)
{
    height_limit = height < MAX_TREE_HEIGHT ? height : MAX_TREE_HEIGHT;
}

uint32_t tree_height_limit(void)
{
    return height_limit;
}

static void report_too_deep(Diagnostics *diagnostics, Range range)
{
    const char *limit = "the limit of 10,000 levels";
    if (height_limit < MAX_TREE_HEIGHT)
        limit = arena_format(diagnostics->arena, "the %u levels that this machine's stack can hold",
                             height_limit);
    Diagnostic *error =
        report_error(diagnostics, range, "the syntax tree gets deeper than %s here", limit);
    add_hint(diagnostics, error,
             "split it up with variables or functions; each bracket, block, `else if` and operator "
             "in a chain adds a level");
}

static bool stop_at_first_error(Tokens *tokens, const Parse *first, Diagnostics *diagnostics)
{
    report_error(diagnostics, tokens->items[first->stuck].range,
                 "syntax error: the program cannot go on like this");
    return false;
}

// Gives NULL where the file leaves no tree whose names are worth resolving.
static AstNode *parse_file(Arena *arena, Tokens *tokens, Recovery *recovery,
                           Diagnostics *diagnostics)
{
    Parse parse = {.arena = arena, .tokens = tokens};
    parse_tokens(&parse);
    if (parse.end == PARSE_STUCK) {
        if (!recovery(tokens, &parse, diagnostics))
            return NULL;
        parse = (Parse){.arena = arena, .tokens = tokens};
        parse_tokens(&parse);
    }
    if (parse.end == PARSE_TOO_DEEP)
        report_too_deep(diagnostics, parse.too_deep);
    if (parse.end != PARSE_DONE)
        return NULL;
    for (uint32_t i = 0; i < parse.large_integers.count; i++)
        report_large_integer(diagnostics, parse.large_integers.items[i]->range);
    return parse.tree;
}

Ast *parse_files(Arena *arena, Indexes files, Recovery *recovery, Diagnostics *diagnostics)
{
    if (!recovery)
        recovery = stop_at_first_error;
    Ast *ast = ARENA_NEW(arena, Ast);
    ast->sources = diagnostics->sources;
    for (uint32_t i = 0; i < files.count; i++) {
        Tokens tokens = {0};
        bool is_scanned = scan_file(files.items[i], &tokens, diagnostics);
        AstNode *tree = is_scanned ? parse_file(arena, &tokens, recovery, diagnostics) : NULL;
        tokens_free(&tokens);
        if (tree)
            VECTOR_PUSH(arena, &ast->files, tree);
    }
    return ast->files.count == files.count ? ast : NULL;
}
