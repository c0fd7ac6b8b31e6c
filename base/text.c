// A Text is a slice of UTF-8 bytes that someone else owns. A Buffer owns its bytes, and grows.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

// ---- Slices -------------------------------------------------------------------------------------

Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

Text text_slice(Text text, size_t from, size_t to)
{
    return from < to ? (Text){text.bytes + from, to - from} : text_of("");
}

bool text_equals(Text a, Text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

bool text_starts_with(Text text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text.length >= length && text_equals(text_slice(text, 0, length), text_of(prefix));
}

bool text_ends_with(Text text, const char *suffix)
{
    size_t length = strlen(suffix);
    return text.length >= length &&
           text_equals(text_slice(text, text.length - length, text.length), text_of(suffix));
}

// FNV-1a, with the high half folded in because tables index by the low bits.
uint64_t text_hash(Text text)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < text.length; i++)
        hash = (hash ^ (unsigned char)text.bytes[i]) * 0x100000001B3U;
    return hash ^ (hash >> 32);
}

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

Text text_trim(Text text)
{
    size_t from = 0, to = text.length;
    while (from < to && is_space(text.bytes[from]))
        from++;
    while (to > from && is_space(text.bytes[to - 1]))
        to--;
    return text_slice(text, from, to);
}

Text text_without_byte_order_mark(Text text)
{
    return text_starts_with(text, "\xEF\xBB\xBF") ? text_slice(text, 3, text.length) : text;
}

bool text_take_line(Text *rest, Text *line)
{
    if (rest->length == 0)
        return false;
    size_t end = 0;
    while (end < rest->length && rest->bytes[end] != '\n' && rest->bytes[end] != '\r')
        end++;
    *line = (Text){rest->bytes, end};
    bool is_crlf =
        end + 1 < rest->length && rest->bytes[end] == '\r' && rest->bytes[end + 1] == '\n';
    *rest = text_slice(*rest, end + (is_crlf ? 2 : 1), rest->length);
    return true;
}

// The ranges are those of table 3-7 in the Unicode Standard, which leaves out overlong forms and
// surrogates by narrowing the second byte.
int32_t utf8_read(Text text, size_t *offset)
{
    unsigned char lead = (unsigned char)text.bytes[(*offset)++];
    if (lead < 0x80)
        return lead;
    if (lead < 0xC2 || lead > 0xF4)
        return NOT_UTF8;
    int missing = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    int low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    int high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    int32_t character = lead & (0x3F >> missing);
    for (; missing > 0; missing--, low = 0x80, high = 0xBF) {
        int byte = *offset < text.length ? (unsigned char)text.bytes[*offset] : 0;
        if (byte < low || byte > high)
            return NOT_UTF8;
        character = character << 6 | (byte & 0x3F);
        (*offset)++;
    }
    return character;
}

size_t utf8_write(int32_t character, char bytes[UTF8_LONGEST])
{
    static const int lead_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3F));
    bytes[0] = (char)(lead_bits[length - 1] | character);
    return length;
}

bool is_unicode_character(int64_t code)
{
    return code >= 0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

bool is_control_character(int32_t character)
{
    return (character >= 0 && character < 0x20) || (character >= 0x7F && character < 0xA0);
}

// ---- Buffers ------------------------------------------------------------------------------------

// Makes the buffer longer and gives the start of the new part.
static char *extend(Buffer *buffer, size_t added)
{
    size_t needed = buffer->length + added + 1;
    if (needed > buffer->capacity) {
        buffer->capacity = needed + needed / 2 + 64;
        buffer->bytes = memory_resize(buffer->bytes, buffer->capacity, 1);
    }
    buffer->length += added;
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes + buffer->length - added;
}

void buffer_add(Buffer *buffer, Text text)
{
    if (text.length)
        memcpy(extend(buffer, text.length), text.bytes, text.length);
}

void buffer_add_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

void buffer_add_character(Buffer *buffer, int32_t character)
{
    char bytes[UTF8_LONGEST];
    buffer_add(buffer, (Text){bytes, utf8_write(character, bytes)});
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(extend(buffer, length), length + 1, format, arguments);
    va_end(arguments);
}

void buffer_add_visible(Buffer *buffer, Text text)
{
    for (size_t offset = 0; offset < text.length;) {
        int32_t character = utf8_read(text, &offset);
        if (character == '\n')
            buffer_add_string(buffer, "\\n");
        else if (character == '\t')
            buffer_add_string(buffer, "\\t");
        else if (character == '\r')
            buffer_add_string(buffer, "\\r");
        else if (is_control_character(character))
            buffer_format(buffer, "\\u{%X}", (unsigned)character);
        else
            buffer_add_character(buffer, character == NOT_UTF8 ? REPLACEMENT_CHARACTER : character);
    }
}

Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer_string(buffer), buffer->length};
}

const char *buffer_string(const Buffer *buffer)
{
    return buffer->length ? buffer->bytes : "";
}

void buffer_clear(Buffer *buffer)
{
    buffer->length = 0;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){0};
}

Text buffer_finish(Buffer *buffer, Arena *arena)
{
    Text text = {arena_copy(arena, buffer->bytes, buffer->length), buffer->length};
    buffer_free(buffer);
    return text;
}
