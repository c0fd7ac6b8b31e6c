// The front end's three steps for each file: scan, parse, and, over all files, resolve names.
#include "parser/front_end.h"

#include "ast/resolve.h"
#include "parser/recovery.h"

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

// Gives NULL where the file leaves no tree whose names are worth resolving.
static AstNode *parse_file(Arena *arena, Tokens *tokens, Diagnostics *diagnostics)
{
    Parse parse = {.arena = arena, .tokens = tokens};
    parse_tokens(&parse);
    if (parse.end == PARSE_STUCK) {
        if (!recover(tokens, &parse, diagnostics))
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

static AstNode *read_file(Arena *arena, uint32_t file, Diagnostics *diagnostics)
{
    Tokens tokens = {0};
    bool is_scanned = scan_file(file, &tokens, diagnostics);
    AstNode *tree = is_scanned ? parse_file(arena, &tokens, diagnostics) : NULL;
    tokens_free(&tokens);
    return tree;
}

static Ast *read_program(Arena *arena, const uint32_t *files, uint32_t file_count, bool is_fragment,
                         Diagnostics *diagnostics)
{
    uint32_t earlier_errors = diagnostics->error_count;
    Ast *ast = ARENA_NEW(arena, Ast);
    ast->sources = diagnostics->sources;
    for (uint32_t i = 0; i < file_count; i++) {
        AstNode *tree = read_file(arena, files[i], diagnostics);
        if (tree)
            VECTOR_PUSH(arena, &ast->files, tree);
    }
    if (ast->files.count == file_count)
        resolve_names(arena, ast, is_fragment, diagnostics);
    if (diagnostics->error_count == earlier_errors)
        return ast;
    diagnostics_sort(diagnostics);
    return NULL;
}

Ast *front_end(Arena *arena, const uint32_t *files, uint32_t file_count, Diagnostics *diagnostics)
{
    return read_program(arena, files, file_count, false, diagnostics);
}

const Ast *check_fragment(Arena *arena, uint32_t file, Diagnostics *diagnostics)
{
    return read_program(arena, &file, 1, true, diagnostics);
}
