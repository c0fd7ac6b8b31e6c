// The tree as text, one entry a line, with its position in the margin.
#include "ast/print.h"
#include "ast/print/outline.h"

// Deeper entries give their depth as a number: indenting them would take quadratic room.
enum { DEEPEST_INDENTATION = 32 };

static void write_branches(FILE *out, const bool *has_later_sibling, uint32_t depth)
{
    for (uint32_t level = 1; level < depth && level <= DEEPEST_INDENTATION; level++)
        fputs(has_later_sibling[level] ? "│ " : "  ", out);
    if (depth > DEEPEST_INDENTATION)
        fprintf(out, "(depth %u) ", depth);
    else if (depth > 0)
        fputs(has_later_sibling[depth] ? "├─" : "└─", out);
}

static void write_entry(FILE *out, const OutlineEntry *entry)
{
    if (entry->role)
        fprintf(out, "%s: ", entry->role);
    fputs(entry->kind, out);
    if (entry->detail.length > 0)
        fprintf(out, " %.*s", TEXT_ARGUMENTS(entry->detail));
    putc('\n', out);
}

void ast_write_text(FILE *out, AstRoots roots)
{
    Arena scratch = {0};
    Outline outline = ast_outline(&scratch, roots);
    bool has_later_sibling[DEEPEST_INDENTATION + 1] = {0};
    for (uint32_t i = 0; i < outline.count; i++) {
        const OutlineEntry *entry = &outline.items[i];
        if (entry->depth > 0 && entry->depth <= DEEPEST_INDENTATION)
            has_later_sibling[entry->depth] = outline.items[entry->parent].last_child != i;
        fprintf(out, "%4u:%-3u ", entry->at.line, entry->at.column);
        write_branches(out, has_later_sibling, entry->depth);
        write_entry(out, entry);
    }
    arena_free(&scratch);
}
