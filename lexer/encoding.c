// Source is UTF-8 text. A file that is not gets one message that says what it seems to be, instead
// of one for each of its characters.
#include <string.h>

#include "lexer/scan.h"

// With a byte-order mark, or with a zero byte beside each of its first characters.
static bool looks_like_utf16(Text text)
{
    if (text_has_utf16_mark(text))
        return true;
    const char *bytes = text.bytes;
    return text.length >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] &&
           !bytes[1] == !bytes[3];
}

static size_t first_invalid_byte(Text text)
{
    for (size_t offset = 0; offset < text.length;) {
        size_t start = offset;
        if ((unsigned char)text.bytes[offset] < 0x80)
            offset++;
        else if (utf8_read(text, &offset) == NOT_UTF8)
            return start;
    }
    return text.length;
}

static Diagnostic *find_encoding_error(Scan *scan)
{
    Text text = scan->text;
    uint32_t file = scan->lexeme.range.file;
    if (looks_like_utf16(text))
        return report_error(scan->diagnostics, (Range){.file = file},
                            "this file is not UTF-8: it seems to be saved as UTF-16");
    if (memchr(text.bytes, 0, text.length))
        return report_error(scan->diagnostics, (Range){.file = file},
                            "this file is not UTF-8 text: it holds NUL bytes, like a binary file");
    size_t invalid = first_invalid_byte(text);
    if (invalid == text.length)
        return NULL;
    return report_error(scan->diagnostics, range_at(file, scan_part(scan, invalid, invalid).start),
                        "this file is not UTF-8: the byte 0x%02X suggests Latin-1 or Windows-1252",
                        (unsigned char)text.bytes[invalid]);
}

bool check_encoding(Scan *scan)
{
    Diagnostic *error = find_encoding_error(scan);
    if (error)
        add_mend(scan->diagnostics, error, "save the program as plain text, encoded as UTF-8");
    return !error;
}
