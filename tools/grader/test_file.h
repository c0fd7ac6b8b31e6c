// A test is a program together with what its comments, NAME.in and NAME.out say about its run.
#pragma once

#include "cfg/order.h"
#include "tools/grader/directives.h"
#include "vm/options.h"

typedef struct {
    const char *path;
    Text text;
} NamedText;

// What `// options:` starts from, and changes.
typedef struct {
    Order order;
    RunOptions run;
} TestOptions;

typedef struct {
    NamedText source; // without a byte-order mark
    Directives directives;
    TestOptions options;
    Text input, output;
    bool has_output_file;
    bool is_exact, under_all_orders;
    Names collectors; // those of `// gc:` that exist
} Test;

// Both report what is wrong with the test, whose source becomes file 0 of the diagnostics' empty
// sources. The first reads no file.
Test *test_parse(Arena *arena, NamedText source, const TestOptions *defaults,
                 Diagnostics *diagnostics);
Test *test_load(Arena *arena, const char *path, const TestOptions *defaults,
                Diagnostics *diagnostics);

bool test_has(const Test *test, DirectiveKind kind);

bool test_expects_output(const Test *test, Text output);

// NAME.in or NAME.out for NAME.ite. If the file exists, its extension may be in any letter case.
const char *test_companion_path(Arena *arena, const char *path, const char *extension);

// Diagnostics with sources of their own, in the arena.
Diagnostics *diagnostics_new(Arena *arena);
