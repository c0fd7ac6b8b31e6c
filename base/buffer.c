#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
