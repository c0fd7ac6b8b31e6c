// A misspelt directive would be an ordinary comment, and its test would check less than its author
// believes. So a comment that is one slip away from a directive is an error, while prose such as
// `// note: ...` or `// prints: ...` is left alone.
#include "tools/grader/directives.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "tools/grader/difference.h"

static const struct {
    const char *name;
    bool is_repeatable;
} directive_table[] = {
#define X(kind, name, is_repeatable) {name, is_repeatable},
    DIRECTIVES(X)
#undef X
};

// What people write who remember only the sense of a directive.
static const struct {
    const char *word;
    DirectiveKind kind;
} other_words[] = {
    {"forbidden", DIRECTIVE_FORBID},   {"disallow", DIRECTIVE_FORBID},
    {"visible", DIRECTIVE_VISIBILITY}, {"hidden", DIRECTIVE_VISIBILITY},
    {"max_score", DIRECTIVE_POINTS},   {"stdin", DIRECTIVE_INPUT},
};

enum {
    LONGEST_KEY = 20,
    // Shorter names are one letter away from everyday words: `name` from `same` and `names`.
    SHORTEST_WITH_LOST_LETTER = 5,
    SHORTEST_WITH_WRONG_LETTER = 7,
};

const char *directive_name(DirectiveKind kind)
{
    return directive_table[kind].name;
}

const Directive *directive_find(const Directives *directives, DirectiveKind kind)
{
    return directives->of[kind].count ? &directives->of[kind].items[0] : NULL;
}

// Whether two letters are swapped, or one is lost, added or wrong. Also true without any slip.
static bool is_one_slip_from(const char *typed, const char *name)
{
    size_t length = strlen(name);
    bool is_expectation = text_starts_with(text_of(name), "expect");
    for (; *name && *typed == *name; name++)
        typed++;
    if (!*typed && !*name)
        return true;
    if (*typed && *name && typed[0] == name[1] && typed[1] == name[0] &&
        strcmp(typed + 2, name + 2) == 0)
        return true;
    if (length >= SHORTEST_WITH_LOST_LETTER &&
        ((*typed && strcmp(typed + 1, name) == 0) || (*name && strcmp(typed, name + 1) == 0)))
        return true;
    return (length >= SHORTEST_WITH_WRONG_LETTER || is_expectation) && *typed && *name &&
           strcmp(typed + 1, name + 1) == 0;
}

// The directive that the text before a colon was meant to name, or DIRECTIVE_KIND_COUNT.
static DirectiveKind intended_by_key(Text key)
{
    char typed[LONGEST_KEY + 1] = {0};
    key = text_trim(text_slice(key, text_starts_with(key, "/"), key.length)); // after `///`
    if (key.length > LONGEST_KEY)
        return DIRECTIVE_KIND_COUNT;
    for (size_t i = 0; i < key.length; i++)
        typed[i] = (char)tolower((unsigned char)key.bytes[i]);
    for (DirectiveKind kind = 0; kind < DIRECTIVE_KIND_COUNT; kind++)
        if (is_one_slip_from(typed, directive_name(kind)))
            return kind;
    for (size_t i = 0; i < COUNT_OF(other_words); i++)
        if (strcmp(typed, other_words[i].word) == 0)
            return other_words[i].kind;
    if (!text_starts_with(text_of(typed), "expect"))
        return DIRECTIVE_KIND_COUNT;
    if (strstr(typed, "err"))
        return DIRECTIVE_EXPECT_ERROR;
    return strstr(typed, "fail") ? DIRECTIVE_EXPECT_FAILURE : DIRECTIVE_EXPECT;
}

// The same for a comment without a colon: `expect 3`, `points 2`, `with stack.ite`, `Exact`.
static DirectiveKind intended_without_colon(Text text)
{
    const char *space = memchr(text.bytes, ' ', text.length);
    size_t split = space ? (size_t)(space - text.bytes) : text.length;
    Text word = text_slice(text, 0, split), rest = text_trim(text_slice(text, split, text.length));
    if (text_equals(word, text_of("expect")))
        return intended_by_key(text) == DIRECTIVE_KIND_COUNT ? DIRECTIVE_EXPECT
                                                             : intended_by_key(text);
    DirectiveKind kind = intended_by_key(word);
    if (rest.length == 0)
        return kind == DIRECTIVE_EXACT ? kind : DIRECTIVE_KIND_COUNT;
    bool is_named =
        kind != DIRECTIVE_KIND_COUNT && text_equals(word, text_of(directive_name(kind)));
    bool is_one_word = !memchr(rest.bytes, ' ', rest.length) && !text_ends_with(rest, ".");
    return is_named && (is_one_word || text_starts_with(rest, "--")) ? kind : DIRECTIVE_KIND_COUNT;
}

static void report_slip(Diagnostics *diagnostics, Comment comment, DirectiveKind kind)
{
    Diagnostic *error = report_error(diagnostics, comment.range, "mistyped directive");
    add_hint(diagnostics, error, "write `// %s%s`, or reword the comment if it is prose",
             directive_name(kind), kind == DIRECTIVE_EXACT ? "" : ": ...");
}

static void add_directive(Arena *arena, Directives *directives, DirectiveKind kind,
                          Directive directive, Diagnostics *diagnostics)
{
    DirectiveList *list = &directives->of[kind];
    if (list->count > 0 && !directive_table[kind].is_repeatable) {
        Diagnostic *error = report_error(diagnostics, directive.comment.range,
                                         "a test can have only one `%s`", directive_name(kind));
        add_note(diagnostics, error, list->items[0].comment.range, "the first is here");
        return;
    }
    size_t space = text_starts_with(directive.value, NO_BREAK_SPACE)
                       ? strlen(NO_BREAK_SPACE)
                       : text_starts_with(directive.value, " ");
    directive.value = text_slice(directive.value, space, directive.value.length);
    VECTOR_PUSH(arena, list, directive);
}

static void read_comment(Arena *arena, Directives *directives, Comment comment,
                         Diagnostics *diagnostics)
{
    Text text = comment.text;
    const char *colon = memchr(text.bytes, ':', text.length);
    size_t split = colon ? (size_t)(colon - text.bytes) : text.length;
    Text key = text_trim(with_plain_spaces(arena, text_slice(text, 0, split)));
    DirectiveKind kind = colon ? intended_by_key(key) : intended_without_colon(key);
    if (kind == DIRECTIVE_KIND_COUNT)
        return;
    if (!text_equals(key, text_of(directive_name(kind))) || !colon != (kind == DIRECTIVE_EXACT)) {
        report_slip(diagnostics, comment, kind);
        return;
    }
    Text value = text_slice(text, colon ? split + 1 : split, text.length);
    add_directive(arena, directives, kind, (Directive){value, comment}, diagnostics);
}

Directives directives_parse(Arena *arena, Text text, Diagnostics *diagnostics)
{
    Directives directives = {0};
    Comments comments = find_comments(arena, text);
    for (uint32_t i = 0; i < comments.count; i++)
        read_comment(arena, &directives, comments.items[i], diagnostics);
    return directives;
}

static const char *trimmed_copy(Arena *arena, Text text)
{
    text = text_trim(with_plain_spaces(arena, text));
    return arena_copy(arena, text.bytes, text.length);
}

const char *directive_string(Arena *arena, const Directive *directive)
{
    return trimmed_copy(arena, directive->value);
}

Names directive_words(Arena *arena, const Directive *directive, Diagnostics *diagnostics)
{
    Names words = {0};
    for (const char *next = directive_string(arena, directive); *next;) {
        Buffer word = {0};
        char quote = 0;
        for (; *next && (quote || !isspace((unsigned char)*next)); next++) {
            if (quote ? *next == quote : *next == '"' || *next == '\'')
                quote = (char)(quote ? 0 : *next);
            else
                buffer_add(&word, (Text){next, 1});
        }
        if (quote)
            report_error(diagnostics, directive->comment.range, "this quote is never closed");
        VECTOR_PUSH(arena, &words, buffer_finish(&word, arena).bytes);
        while (isspace((unsigned char)*next))
            next++;
    }
    return words;
}

Names directive_items(Arena *arena, const Directive *directive)
{
    Names items = {0};
    Text value = directive->value;
    for (size_t start = 0, end = 0; end <= value.length; end++) {
        if (end < value.length && value.bytes[end] != ',')
            continue;
        VECTOR_PUSH(arena, &items, trimmed_copy(arena, text_slice(value, start, end)));
        start = end + 1;
    }
    return items;
}
