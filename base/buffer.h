// A buffer builds text piece by piece. A zeroed buffer is empty.
#pragma once

#include "base/arena.h"
#include "base/text.h"

typedef struct {
    char *bytes; // followed by a NUL, once anything has been added
    size_t length, capacity;
} Buffer;

void buffer_add(Buffer *buffer, Text text);
void buffer_add_string(Buffer *buffer, const char *string);
void buffer_add_character(Buffer *buffer, int32_t character);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

// Adds text that is safe to show: a control character becomes its Ite escape (`\n`, `\u{1B}`),
// and what is not UTF-8 becomes U+FFFD.
void buffer_add_visible(Buffer *buffer, Text text);

// Both are valid until the buffer changes.
Text buffer_text(const Buffer *buffer);
const char *buffer_string(const Buffer *buffer);

void buffer_clear(Buffer *buffer);
void buffer_free(Buffer *buffer);

// Moves the text into the arena, followed by a NUL, and frees the buffer.
Text buffer_finish(Buffer *buffer, Arena *arena);
