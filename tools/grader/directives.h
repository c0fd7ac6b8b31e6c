// A directive is a comment that speaks to `ite test` or `ite grade`, such as `// expect: 3`. This
// finds them and their misspellings, from the text alone; what they mean is up to the reader.
#pragma once

#include "base/diagnostics.h"
#include "tools/grader/comments.h"

// X(kind, name, whether a file may have several). RUN to ANSWER are the kinds of graded test.
#define DIRECTIVES(X)                                                                              \
    X(EXPECT, "expect", true)                                                                      \
    X(EXPECT_ERROR, "expect error", true)                                                          \
    X(EXPECT_FAILURE, "expect failure", false)                                                     \
    X(INPUT, "input", true)                                                                        \
    X(OPTIONS, "options", true)                                                                    \
    X(ORDERS, "orders", false)                                                                     \
    X(GC, "gc", false)                                                                             \
    X(EXACT, "exact", false)                                                                       \
    X(RUN, "run", false)                                                                           \
    X(WITH, "with", false)                                                                         \
    X(GRAPH, "graph", false)                                                                       \
    X(PASS, "pass", false)                                                                         \
    X(SHAPE, "shape", false)                                                                       \
    X(ANSWER, "answer", false)                                                                     \
    X(VARIANT, "variant", false)                                                                   \
    X(GIVEN, "given", false)                                                                       \
    X(MATCH, "match", false)                                                                       \
    X(BUILD, "build", false)                                                                       \
    X(POINTS, "points", false)                                                                     \
    X(NAME, "name", false)                                                                         \
    X(VISIBILITY, "visibility", false)                                                             \
    X(REQUIRE, "require", true)                                                                    \
    X(FORBID, "forbid", true)

typedef enum {
#define X(kind, name, is_repeatable) DIRECTIVE_##kind,
    DIRECTIVES(X)
#undef X
        DIRECTIVE_KIND_COUNT
} DirectiveKind;

typedef struct {
    Text value; // what follows the colon and one space
    Comment comment;
} Directive;

typedef VECTOR(Directive) DirectiveList;

typedef struct {
    DirectiveList of[DIRECTIVE_KIND_COUNT];
} Directives;

// Reports, about file 0, each comment that is nearly a directive and each forbidden repetition.
// The text has no byte-order mark, and must outlive the result.
Directives directives_parse(Arena *arena, Text text, Diagnostics *diagnostics);

// The first of its kind, or NULL.
const Directive *directive_find(const Directives *directives, DirectiveKind kind);
const char *directive_name(DirectiveKind kind);

// The value without the white space around it.
const char *directive_string(Arena *arena, const Directive *directive);

// The value's words. Double or single quotes keep spaces in a word; an open quote is reported.
Names directive_words(Arena *arena, const Directive *directive, Diagnostics *diagnostics);

// The parts of the value between commas, each without the white space around it.
Names directive_items(Arena *arena, const Directive *directive);
