// The signatures of the built-in functions. The compiler checks calls against them; the VM holds
// their code.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define ANY_NUMBER UINT32_MAX

// X(ID, name, fewest arguments, most arguments). Bytecode files store a built-in's position in
// this list, so a new one goes at the end.
#define BUILTINS(X)                                                                                \
    X(PRINT, print, 0, ANY_NUMBER)                                                                 \
    X(WRITE, write, 0, ANY_NUMBER)                                                                 \
    X(READ_LINE, read_line, 0, 0)                                                                  \
    X(ARGS, args, 0, 0)                                                                            \
    X(LEN, len, 1, 1)                                                                              \
    X(MAP, map, 0, 0)                                                                              \
    X(HAS, has, 2, 2)                                                                              \
    X(REMOVE, remove, 2, 2)                                                                        \
    X(KEYS, keys, 1, 1)                                                                            \
    X(ITER, iter, 1, 1)                                                                            \
    X(LIST, list, 2, 2)                                                                            \
    X(PUSH, push, 2, 2)                                                                            \
    X(POP, pop, 1, 1)                                                                              \
    X(SLICE, slice, 3, 3)                                                                          \
    X(RANGE, range, 1, 3)                                                                          \
    X(SPLIT, split, 1, 1)                                                                          \
    X(STR, str, 1, 1)                                                                              \
    X(TYPE, type, 1, 1)                                                                            \
    X(FIXED, fixed, 2, 2)                                                                          \
    X(INT, int, 1, 1)                                                                              \
    X(FLOAT, float, 1, 1)                                                                          \
    X(ABS, abs, 1, 1)                                                                              \
    X(MIN, min, 2, 2)                                                                              \
    X(MAX, max, 2, 2)                                                                              \
    X(SQRT, sqrt, 1, 1)                                                                            \
    X(ORD, ord, 1, 1)                                                                              \
    X(CHR, chr, 1, 1)                                                                              \
    X(ASSERT, assert, 1, 2)                                                                        \
    X(GC, gc, 0, 0)                                                                                \
    X(WEAK, weak, 1, 1)                                                                            \
    X(FREE, free, 1, 1)                                                                            \
    X(PERSISTENT, persistent, 0, 0)                                                                \
    X(POOL, pool, 0, 0)                                                                            \
    X(KEEP, keep, 2, 2)

typedef enum {
#define X(id, name, fewest, most) BUILTIN_##id,
    BUILTINS(X)
#undef X
        BUILTIN_COUNT
} Builtin;

typedef struct {
    const char *name;
    uint32_t fewest_arguments, most_arguments;
} BuiltinSignature;

const BuiltinSignature *builtin_signature(Builtin builtin);
bool builtin_accepts(Builtin builtin, uint32_t argument_count);

// Version 1 of the file formats knows only the built-ins up to this one.
#define LAST_BUILTIN_OF_VERSION_1 BUILTIN_FREE

// BUILTIN_COUNT where there is none.
Builtin builtin_find(const char *name);
