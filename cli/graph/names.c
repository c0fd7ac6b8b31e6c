// Blocks as the command line names them. `f:B2` says its function, and a bare `B2` is in the
// function of the block before it. Bare names at the start are in the function that `--function`
// names, else in the top level, else in the only function that has them all.
#include <string.h>

#include "base/suggest.h"
#include "cli/graph/graph.h"

typedef struct {
    Invocation *invocation;
    const View *view;
    const char *option;
    Table nodes; // by full name
} Finder;

static Names split_at_commas(Arena *arena, const char *list)
{
    Names words = {0};
    for (;; list++) {
        size_t length = strcspn(list, ",");
        Text word = text_trim((Text){list, length});
        VECTOR_PUSH(arena, &words, arena_copy(arena, word.bytes, word.length));
        list += length;
        if (!*list)
            return words;
    }
}

static const char *full_name(const Finder *finder, uint32_t cluster, const char *word)
{
    const char *function = finder->view->clusters.items[cluster].name;
    if (!function || strchr(word, ':'))
        return word;
    return arena_format(finder->invocation->arena, "%s:%s", function, word);
}

// A block that the ICFG cut is also known by its own name, which means its first part.
static uint32_t find_node(const Finder *finder, uint32_t cluster, const char *word)
{
    const char *name = full_name(finder, cluster, word);
    uint32_t node = table_get(&finder->nodes, text_of(name));
    if (node != NO_INDEX || finder->view->kind != VIEW_ICFG)
        return node;
    return table_get(&finder->nodes,
                     text_of(arena_format(finder->invocation->arena, "%s.1", name)));
}

static bool has_leading_words(const Finder *finder, uint32_t cluster, const Names *words)
{
    for (uint32_t i = 0; i < words->count && !strchr(words->items[i], ':'); i++) {
        if (find_node(finder, cluster, words->items[i]) == NO_INDEX)
            return false;
    }
    return true;
}

static Status choose_cluster(const Finder *finder, const Names *words, uint32_t *chosen)
{
    const View *view = finder->view;
    const char *function = option_value(finder->invocation, "function");
    Indexes fitting = {0};
    for (uint32_t i = 0; i < view->clusters.count; i++) {
        const char *name = view->clusters.items[i].name;
        if (function && name ? strcmp(name, function) == 0 : has_leading_words(finder, i, words))
            VECTOR_PUSH(view->arena, &fitting, i);
    }
    *chosen = fitting.count > 0 ? fitting.items[0] : 0;
    if (*chosen == 0 || fitting.count == 1)
        return STATUS_FINE;
    return usage_error(finder->invocation, "`--%s` could mean `%s` or `%s`: name the function",
                       finder->option, full_name(finder, fitting.items[0], words->items[0]),
                       full_name(finder, fitting.items[1], words->items[0]));
}

static Status report_unknown(const Finder *finder, uint32_t cluster, const char *word)
{
    const View *view = finder->view;
    Diagnostics *diagnostics = &finder->invocation->diagnostics;
    Suggestion suggestion = {.typed = full_name(finder, cluster, word)};
    Diagnostic *error =
        report_error(diagnostics, NOWHERE, "`--%s`: the graph has no %s `%s`", finder->option,
                     view->kind == VIEW_CALLS ? "function" : "block", suggestion.typed);
    for (uint32_t i = 0; i < view->nodes.count; i++)
        suggestion_offer(&suggestion, view_node_name(view, i));
    if (suggestion.best)
        add_hint(diagnostics, error, "did you mean `%s`? `--brief --format text` lists them all",
                 suggestion.best);
    else
        add_hint(diagnostics, error, "`--brief --format text` lists them all");
    return STATUS_USAGE;
}

Status find_named_nodes(Invocation *invocation, const View *view, const char *option,
                        Indexes *nodes)
{
    if (!option_given(invocation, option))
        return STATUS_FINE;
    Finder finder = {.invocation = invocation, .view = view, .option = option};
    for (uint32_t i = 0; i < view->nodes.count; i++)
        *table_at(view->arena, &finder.nodes, text_of(view_node_name(view, i))) = i;

    Names words = split_at_commas(view->arena, option_value(invocation, option));
    uint32_t cluster = 0;
    Status status = choose_cluster(&finder, &words, &cluster);
    for (uint32_t i = 0; status == STATUS_FINE && i < words.count; i++) {
        uint32_t node = find_node(&finder, cluster, words.items[i]);
        if (node == NO_INDEX)
            return report_unknown(&finder, cluster, words.items[i]);
        VECTOR_PUSH(view->arena, nodes, node);
        cluster = view->nodes.items[node].cluster;
    }
    return status;
}
