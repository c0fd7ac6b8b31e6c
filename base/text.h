// Text is a view of bytes that someone else owns. Unlike a C string it may hold NUL, as an Ite
// string may. Names never do, and are plain `const char *`.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

typedef struct {
    const char *bytes;
    size_t length;
} Text;

// For printf("%.*s", TEXT_ARGUMENTS(text)).
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).bytes

Text text_of(const char *string);
Text text_slice(Text text, size_t from, size_t to);
bool text_equals(Text a, Text b);
bool text_starts_with(Text text, const char *prefix);
bool text_ends_with(Text text, const char *suffix);
uint64_t text_hash(Text text);

// Without the ASCII white space at both ends.
Text text_trim(Text text);
Text text_without_byte_order_mark(Text text);

// Takes the first line off `rest`, without its LF, CRLF or CR. False when nothing is left.
bool text_take_line(Text *rest, Text *line);

enum { UTF8_LONGEST = 4, REPLACEMENT_CHARACTER = 0xFFFD, NOT_UTF8 = -1 };

// Decodes the character at *offset and moves past it. Where the bytes are not UTF-8 it gives
// NOT_UTF8 and moves past the longest prefix that could have started a character.
int32_t utf8_read(Text text, size_t *offset);

// Gives the number of bytes written.
size_t utf8_write(int32_t character, char bytes[UTF8_LONGEST]);

// Whether a code point is in range and no surrogate.
bool is_unicode_character(int64_t code);

// C0, DEL and C1: what a terminal or Graphviz would act on instead of showing.
bool is_control_character(int32_t character);

// ---- Buffers ------------------------------------------------------------------------------------
// A buffer builds text piece by piece. A zeroed buffer is empty.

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
