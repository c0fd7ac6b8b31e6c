// Gives meaning to the directives that `ite test` and `ite grade` share.
#include "tools/grader/test_file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/suggest.h"
#include "base/text.h"
#include "parser/parser.h"
#include "tools/common/options.h"
#include "tools/grader/difference.h"

static const Option test_options[] = {
    {.name = "order", .value = "ORDER"},
    {.name = "max-steps", .value = "N"},
    {.name = "max-depth", .value = "N"},
    {.name = "max-heap", .value = "SIZE"},
    {.name = "max-output", .value = "SIZE"},
    {.name = "gc", .value = "NAME"},
    {.name = "gc-stress"},
    {.name = "no-fuse"},
    {0},
};

Diagnostics *diagnostics_new(Arena *arena)
{
    Diagnostics *diagnostics = ARENA_NEW(arena, Diagnostics);
    *diagnostics = (Diagnostics){.arena = arena, .sources = ARENA_NEW(arena, Sources)};
    return diagnostics;
}

bool test_has(const Test *test, DirectiveKind kind)
{
    return test->directives.of[kind].count > 0;
}

static Text without_blank_end(Text text)
{
    while (text.length > 0 && isspace((unsigned char)text.bytes[text.length - 1]))
        text.length--;
    return text;
}

// Blank lines at the end of a file cannot be seen, and editors add and drop them. So NAME.out says
// nothing about those at the end of the output.
bool test_expects_output(const Test *test, Text output)
{
    if (test->has_output_file && !test->is_exact)
        return outputs_agree(without_blank_end(test->output), without_blank_end(output), false);
    return outputs_agree(test->output, output, test->is_exact);
}

// Takes one option and its value off the words. Gives NULL, or what is wrong.
static const char *take_option(Arena *arena, TestOptions *options, Names words, uint32_t *next)
{
    Options known = list_options(arena, test_options);
    ScannedOption scanned = scan_option(arena, known, words, next);
    if (!scanned.option)
        return describe_unknown(arena, known, scanned.written,
                                "a test; a program's arguments stand after `--`");
    if (scanned.is_malformed)
        return describe_malformed(arena, scanned);
    if (strcmp(scanned.option->name, "order") == 0)
        return order_add(arena, &options->order, scanned.value);
    return run_options_set(arena, &options->run, scanned.option->name, scanned.value);
}

static void read_options(Arena *arena, TestOptions *options, const Directive *directive,
                         Diagnostics *diagnostics)
{
    Names words = directive_words(arena, directive, diagnostics);
    uint32_t next = 0;
    while (next < words.count && strcmp(words.items[next], "--") != 0) {
        const char *problem = take_option(arena, options, words, &next);
        if (problem) {
            report_error(diagnostics, directive->comment.range, "%s", problem);
            return;
        }
    }
    if (next < words.count) {
        uint32_t count = words.count - next - 1;
        options->run.arguments = (Names){words.items + next + 1, count, count};
    }
}

// A name that is far from every collector's may be that of one which a student is about to write.
static void read_collectors(Arena *arena, Test *test, const Directive *directive,
                            Diagnostics *diagnostics)
{
    Names names = directive_items(arena, directive);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        Suggestion suggestion = {.typed = name};
        bool exists = false;
        for (size_t k = 0; collector_name(k); k++) {
            exists |= strcmp(name, collector_name(k)) == 0;
            suggestion_offer(&suggestion, collector_name(k));
        }
        if (exists)
            VECTOR_PUSH(arena, &test->collectors, name);
        else if (!*name || strchr(name, ' '))
            report_error(diagnostics, directive->comment.range,
                         "`gc` takes the names of collectors, with commas between them");
        else if (suggestion.best)
            report_error(diagnostics, directive->comment.range,
                         "unknown collector `%s`; did you mean `%s`?", name, suggestion.best);
    }
}

static Text join_lines(Arena *arena, const Test *test, DirectiveKind kind)
{
    Buffer text = {0};
    const DirectiveList *lines = &test->directives.of[kind];
    for (uint32_t i = 0; i < lines->count; i++) {
        Text line = lines->items[i].value;
        buffer_add(&text, test->is_exact ? line : without_trailing_spaces(line));
        buffer_add_string(&text, "\n");
    }
    return buffer_finish(&text, arena);
}

static void check_consistency(const Test *test, Diagnostics *diagnostics)
{
    const Directive *orders = directive_find(&test->directives, DIRECTIVE_ORDERS);
    if (orders && !text_equals(text_trim(orders->value), text_of("all")))
        report_error(diagnostics, orders->comment.range, "`orders` takes only the word `all`");
    const Directive *error = directive_find(&test->directives, DIRECTIVE_EXPECT_ERROR);
    if (error && (test_has(test, DIRECTIVE_EXPECT) || test_has(test, DIRECTIVE_EXPECT_FAILURE)))
        report_error(diagnostics, error->comment.range,
                     "a program with a compile error does not run, so it can expect neither output "
                     "nor a failure");
}

// A directive is the one kind of comment that is read, so it must be text.
static bool directives_are_text(const Test *test, uint32_t file, Diagnostics *diagnostics)
{
    for (DirectiveKind kind = 0; kind < DIRECTIVE_KIND_COUNT; kind++)
        for (uint32_t i = 0; i < test->directives.of[kind].count; i++)
            if (!check_encoding(diagnostics, file, test->directives.of[kind].items[i].value))
                return false;
    return true;
}

Test *test_parse(Arena *arena, NamedText source, const TestOptions *defaults,
                 Diagnostics *diagnostics)
{
    Test *test = ARENA_NEW(arena, Test);
    uint32_t file = sources_add(arena, diagnostics->sources, source.path, source.text);
    test->source = (NamedText){source.path, diagnostics->sources->items[file]->text};
    if (check_for_nul(diagnostics, file))
        test->directives = directives_parse(arena, test->source.text, diagnostics);
    if (!directives_are_text(test, file, diagnostics))
        test->directives = (Directives){0};
    test->is_exact = test_has(test, DIRECTIVE_EXACT);
    test->under_all_orders = test_has(test, DIRECTIVE_ORDERS);
    test->input = join_lines(arena, test, DIRECTIVE_INPUT);
    test->output = join_lines(arena, test, DIRECTIVE_EXPECT);

    test->options = *defaults;
    // A full vector is copied when it grows, so tests do not share their choices.
    test->options.order.choices.capacity = defaults->order.choices.count;
    const DirectiveList *options = &test->directives.of[DIRECTIVE_OPTIONS];
    for (uint32_t i = 0; i < options->count; i++)
        read_options(arena, &test->options, &options->items[i], diagnostics);
    if (test_has(test, DIRECTIVE_GC))
        read_collectors(arena, test, directive_find(&test->directives, DIRECTIVE_GC), diagnostics);
    check_consistency(test, diagnostics);
    return test;
}

const char *test_companion_path(Arena *arena, const char *path, const char *extension)
{
    Text stem = text_of(path);
    if (path_has_extension(path, ".ite") || path_has_extension(path, ".ita"))
        stem.length -= strlen(".ite");
    // Each bit of `capitals` stands for a letter of the extension.
    size_t letters = strlen(extension) - 1;
    char *found = arena_format(arena, "%.*s%s", TEXT_ARGUMENTS(stem), extension);
    for (unsigned capitals = 0; capitals < 1U << letters; capitals++) {
        for (size_t i = 0; i < letters; i++)
            found[stem.length + 1 + i] =
                (char)(capitals >> i & 1 ? toupper(extension[1 + i]) : extension[1 + i]);
        if (access(found, F_OK) == 0)
            return found;
    }
    return arena_format(arena, "%.*s%s", TEXT_ARGUMENTS(stem), extension);
}

static void report_unreadable(Diagnostics *diagnostics, const char *path, int error)
{
    report_error(diagnostics, NOWHERE, "cannot read %s: %s", path, strerror(error));
}

// Gives whether the file exists.
static bool load_companion(Arena *arena, Test *test, DirectiveKind kind, Diagnostics *diagnostics)
{
    bool is_input = kind == DIRECTIVE_INPUT;
    const char *path = test_companion_path(arena, test->source.path, is_input ? ".in" : ".out");
    Text contents;
    int error = file_read(arena, path, MAX_SOURCE_SIZE, &contents);
    if (error) {
        if (error != ENOENT)
            report_unreadable(diagnostics, path, error);
        return false;
    }
    // A program can print a NUL, and `// exact` lets a test expect one.
    bool expects_any_string =
        !is_input && test->is_exact && utf8_prefix_length(contents) == contents.length;
    const char *problem = decode_text(arena, path, &contents);
    if (problem && !expects_any_string)
        report_error(diagnostics, NOWHERE, "%s", problem);
    const Directive *rival = directive_find(&test->directives, kind);
    if (rival)
        report_error(diagnostics, rival->comment.range, "keep either the `%s` comments or %s",
                     directive_name(kind), path);
    *(is_input ? &test->input : &test->output) = contents;
    return true;
}

Test *test_load(Arena *arena, const char *path, const TestOptions *defaults,
                Diagnostics *diagnostics)
{
    Text text = text_of("");
    int error = file_read(arena, path, MAX_SOURCE_SIZE, &text);
    if (error) {
        report_unreadable(diagnostics, path, error);
        text = text_of("");
    }
    Test *test = test_parse(arena, (NamedText){path, text}, defaults, diagnostics);
    load_companion(arena, test, DIRECTIVE_INPUT, diagnostics);
    test->has_output_file = load_companion(arena, test, DIRECTIVE_EXPECT, diagnostics);
    return test;
}
