// A value that can be written down: in source, in a CFG and in bytecode.
#pragma once

#include "base/diagnostics.h"
#include "base/text.h"

typedef enum {
    CONSTANT_NIL,
    CONSTANT_BOOL,
    CONSTANT_DONE,
    CONSTANT_INT,
    CONSTANT_FLOAT,
    CONSTANT_STRING,
} ConstantKind;

typedef struct {
    ConstantKind kind;
    union {
        bool boolean;
        int64_t integer;
        double real;
        Text string; // valid UTF-8
    };
} Constant;

// What `type()` gives, and the tag in JSON.
const char *constant_type_name(ConstantKind kind);

// The same type and the same bits: 1 is not 1.0, 0.0 is not -0.0, and nan is nan.
bool constant_identical(Constant a, Constant b);

// As a literal: a string gets its quotes and escapes. Only identical constants give the same text.
void constant_write(Buffer *buffer, Constant constant);
