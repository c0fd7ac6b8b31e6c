// The constructs that an exercise can be asked to have.
#pragma once

#include "base/text.h"

// X(kind, name, the text that shows it in a phrase)
#define EXERCISE_FEATURES(X)                                                                       \
    X(IF, "if", "if ")                                                                             \
    X(ELSE, "else", "else ")                                                                       \
    X(WHILE, "while", "while ")                                                                    \
    X(DO, "do", "do {")                                                                            \
    X(FOR, "for", "for (")                                                                         \
    X(FOR_IN, "for-in", " in ")                                                                    \
    X(NESTED, "nested", NULL) /* a loop in a loop */                                               \
    X(BREAK, "break", "break;")                                                                    \
    X(CONTINUE, "continue", "continue;")                                                           \
    X(RETURN, "return", "return ") /* before the end of the function */                            \
    X(SWITCH, "switch", "switch ")                                                                 \
    X(GOTO, "goto", "goto ")                                                                       \
    X(AND, "and", "&&")                                                                            \
    X(OR, "or", "||")                                                                              \
    X(ITE, "ite", "ite(")

enum {
#define X(kind, name, text) FEATURE_BIT_##kind,
    EXERCISE_FEATURES(X)
#undef X
        FEATURE_COUNT
};

enum {
#define X(kind, name, text) WITH_##kind = 1 << FEATURE_BIT_##kind,
    EXERCISE_FEATURES(X)
#undef X
        WITH_LOOPS = WITH_WHILE | WITH_DO | WITH_FOR | WITH_FOR_IN
};

typedef unsigned Features;

// Adds those of a list such as `while,break`. Gives NULL, or what is wrong.
const char *features_read(Arena *arena, const char *list, Features *features);

const char *features_list(Arena *arena, Features features);

// Those that a phrase of a theme uses. WITH_NESTED depends on where it stands, so it is left out.
Features features_of_phrase(const char *code);
