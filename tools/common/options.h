// Scans options, on the command line and in the comments of a test alike.
//
//   option := --name | --name value | --name=value
//
// getopt_long() would accept any unambiguous start of a name, so that a new option could break a
// script. It also keeps its state in globals, and reads `-order` as `-o rder`.
#pragma once

#include "base/arena.h"
#include "base/text.h"

typedef struct {
    const char *name;  // without the dashes
    const char *value; // NULL for a flag; "N"; or the choices, the default first: "split|whole"
    const char *help;
    bool is_repeatable;
} Option;

typedef VECTOR(const Option *) Options;

// From an array that ends in an option without a name.
Options list_options(Arena *arena, const Option *array);

// NULL where there is none.
const Option *find_option(Options options, const char *name);

typedef struct {
    const char *written;  // the word up to its `=`, dashes included
    const Option *option; // NULL for an unknown one
    const char *value;    // or NULL
    bool is_malformed;    // it lacks its value, or is a flag and has one
} ScannedOption;

// Takes the word at `*next`, and the word after it if that is its value.
ScannedOption scan_option(Arena *arena, Options known, Names words, uint32_t *next);

// The message for a malformed option.
const char *describe_malformed(Arena *arena, ScannedOption scanned);

// The message for an option that `owner` lacks. It suggests one that is spelled much the same.
const char *describe_unknown(Arena *arena, Options known, const char *written, const char *owner);
