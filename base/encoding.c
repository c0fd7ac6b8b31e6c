// The C library's iconv() decides what is UTF-8. The user's locale plays no part in it.
#include "base/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <string.h>

#include "base/arena.h"

#define MESSAGE "this file " NOT_UTF8_TEXT

// UTF-32 has no place for a surrogate or for what is past U+10FFFF, so the conversion stops there.
static iconv_t converter(void)
{
    static iconv_t opened;
    if (!opened) {
#ifdef __wasi__
        // The iconv() of wasi-libc decodes with mbrtowc(), which takes any byte in the C locale.
        setlocale(LC_CTYPE, "C.UTF-8");
#endif
        opened = iconv_open("UTF-32LE", "UTF-8");
    }
    if ((intptr_t)opened == -1)
        out_of_memory();
    return opened;
}

size_t utf8_prefix_length(Text bytes)
{
    // Most text is all ASCII, and then a run need not load the converter.
    size_t ascii = 0;
    while (ascii < bytes.length && (unsigned char)bytes.bytes[ascii] < 0x80)
        ascii++;
    if (ascii == bytes.length)
        return ascii;

    char *rest = (char *)bytes.bytes + ascii;
    size_t left = bytes.length - ascii;
    for (;;) {
        char unused[4096], *out = unused;
        size_t room = sizeof unused;
        if (iconv(converter(), &rest, &left, &out, &room) != (size_t)-1 || errno != E2BIG)
            return bytes.length - left;
    }
}

// NUL is UTF-8, but no text file holds it, and in UTF-16 it is every other byte.
static size_t text_prefix_length(Text bytes)
{
    const char *nul = bytes.length ? memchr(bytes.bytes, '\0', bytes.length) : NULL;
    return utf8_prefix_length(nul ? (Text){bytes.bytes, (size_t)(nul - bytes.bytes)} : bytes);
}

Position find_encoding_fault(Text bytes)
{
    size_t length = text_prefix_length(bytes);
    if (length == bytes.length)
        return (Position){0};
    return position_after((Position){1, 1}, bytes.bytes, length);
}

const char *decode_text(Arena *arena, const char *name, Text *contents)
{
    *contents = text_without_byte_order_mark(*contents);
    Position fault = find_encoding_fault(*contents);
    if (fault.line == 0)
        return NULL;
    return arena_format(arena, "%s " NOT_UTF8_TEXT " at line %u, column %u; " SAVE_AS_UTF8, name,
                        fault.line, fault.column);
}

bool check_encoding(Diagnostics *diagnostics, uint32_t file, Text part)
{
    size_t length = text_prefix_length(part);
    if (length == part.length)
        return true;
    const char *start = diagnostics->sources->items[file]->text.bytes;
    Position fault = position_after((Position){1, 1}, start, (size_t)(part.bytes - start) + length);
    add_hint(diagnostics, report_error(diagnostics, range_at(file, fault), MESSAGE), SAVE_AS_UTF8);
    return false;
}

bool check_for_nul(Diagnostics *diagnostics, uint32_t file)
{
    Text text = diagnostics->sources->items[file]->text;
    return !memchr(text.bytes, '\0', text.length) || check_encoding(diagnostics, file, text);
}

bool has_encoding_error(const Diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < diagnostics->list.count; i++)
        if (strcmp(diagnostics->list.items[i]->message, MESSAGE) == 0)
            return true;
    return false;
}
