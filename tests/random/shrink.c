// The shrinker edits the text along the syntax tree. It tries to replace each node by nothing, by
// one of its children or by a small literal, outermost first. An edit that breaks the program fails
// another check than the original did, and is dropped like one that mends it.
#include "tests/random/shrink.h"

#include <string.h>

#include "ast/walk.h"
#include "driver/front_end.h"
#include "tests/random/apart.h"

// Short, because many edits make a loop endless, which a faulty step limit does not stop.
enum { SECONDS_AN_EDIT = 1 };

typedef struct {
    size_t from, to;
    Text replacement;
} Edit;

typedef struct {
    Arena arena;
    Sources sources;
    VECTOR(Edit) list;
} Edits;

static void offer(Edits *edits, size_t from, size_t to, Text replacement)
{
    if (replacement.length < to - from)
        VECTOR_PUSH(&edits->arena, &edits->list, (Edit){from, to, replacement});
}

// Also takes the `;` or `,` that follows, or else the `,` before.
static void offer_removal(Edits *edits, size_t from, size_t to)
{
    const char *text = edits->sources.items[0]->text.bytes;
    while (from > 0 && strchr(" \n", text[from - 1]))
        from--;
    if (text[to] == ';' || text[to] == ',')
        to++;
    else if (from > 0 && text[from - 1] == ',')
        from--;
    offer(edits, from, to, text_of(""));
}

static void offer_for_declarators(Edits *edits, const AstDeclarators *declarators)
{
    const Source *source = edits->sources.items[0];
    for (uint32_t i = 0; i < declarators->count; i++) {
        const AstDeclarator *each = &declarators->items[i];
        Range last = each->value ? each->value->outer_range : each->name.range;
        offer_removal(edits, source_offset(source, each->name.range.start),
                      source_offset(source, last.end));
    }
}

static void offer_for(Edits *edits, const AstNode *node, bool is_in_list)
{
    const Source *source = edits->sources.items[0];
    size_t from = source_offset(source, node->outer_range.start),
           to = source_offset(source, node->outer_range.end);
    if (is_in_list)
        offer_removal(edits, from, to);
    if (is_in_list && source->text.bytes[from] == '{')
        offer(edits, from, to, text_slice(source->text, from + 1, to - 1));
    if (node->kind == AST_VAR)
        offer_for_declarators(edits, &node->declarators);
    if (node->kind <= AST_ITE) {
        offer(edits, from, to, text_of("1"));
        offer(edits, from, to, text_of("true"));
    }
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        offer(edits, from, to, range_text(&edits->sources, walk.child->outer_range));
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        offer_for(edits, walk.child, walk.part.is_list);
}

// None for a program that does not compile.
static void find_edits(Edits *edits, Text source)
{
    uint32_t file = sources_add(&edits->arena, &edits->sources, "random.ite", source);
    const Ast *ast = front_end(&edits->arena, &file, 1,
                               &(Diagnostics){.arena = &edits->arena, .sources = &edits->sources});
    if (ast)
        offer_for(edits, ast_root(ast), false);
}

static Text apply(Arena *arena, Text source, Edit edit)
{
    Buffer edited = {0};
    buffer_add(&edited, text_slice(source, 0, edit.from));
    buffer_add(&edited, edit.replacement);
    buffer_add(&edited, text_slice(source, edit.to, source.length));
    return buffer_finish(&edited, arena);
}

// Tries the edits from `*next` on. True, with `*next` at the edit, once one keeps the failure.
static bool shrink_once(Arena *arena, Text *source, uint64_t seed, Finding *finding, uint32_t *next)
{
    Edits edits = {0};
    bool has_shrunk = false;
    find_edits(&edits, *source);
    for (; *next < edits.list.count && !has_shrunk; *next += !has_shrunk) {
        Text candidate = apply(&edits.arena, *source, edits.list.items[*next]);
        Finding found;
        check_apart(&candidate, seed, 1, SECONDS_AN_EDIT, &found);
        has_shrunk = strcmp(found.check, finding->check) == 0;
        if (has_shrunk) {
            *source =
                (Text){arena_copy(arena, candidate.bytes, candidate.length), candidate.length};
            *finding = found;
        }
    }
    arena_free(&edits.arena);
    return has_shrunk;
}

Text shrink_program(Arena *arena, Text source, uint64_t seed, Finding *finding)
{
    for (size_t before = SIZE_MAX; source.length < before;) {
        before = source.length;
        for (uint32_t next = 0; shrink_once(arena, &source, seed, finding, &next);)
            continue;
    }
    return source;
}
