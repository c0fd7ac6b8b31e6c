#include "codegen/bytecode/spelling.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"

bool is_name_character(int32_t character)
{
    if (character > NO_BREAK_SPACE)
        return true;
    return character > 0 && character < 0x80 && (isalnum(character) || strchr("_#.<>", character));
}

void name_write(Buffer *buffer, const char *name)
{
    Text text = text_of(name);
    bool is_plain = text.length > 0 && name[0] != '.';
    for (size_t offset = 0; is_plain && offset < text.length;)
        is_plain = is_name_character(utf8_read(text, &offset));
    if (is_plain)
        buffer_add(buffer, text);
    else
        constant_write(buffer, (Constant){.kind = CONSTANT_STRING, .string = text});
}

Text usual_bare_name(const char *name)
{
    const char *dot = strrchr(name, '.'), *last = dot ? dot + 1 : name;
    return (Text){last, strcspn(last, "#<")};
}

Range usual_range(uint32_t file, Position at)
{
    return at.line == 0 ? (Range){.file = file} : range_at(file, at);
}

const char *range_file_name(const Sources *sources, Range range)
{
    return range.file < sources->count ? path_base_name(sources->items[range.file]->path) : "";
}

void pad_line(Buffer *line, int column)
{
    for (size_t offset = 0; offset < line->length; column--)
        utf8_read(buffer_text(line), &offset);
    buffer_format(line, "%*s", column > 1 ? column : 1, "");
}

void print_line(FILE *out, Buffer *line)
{
    buffer_add_string(line, "\n");
    fwrite(line->bytes, 1, line->length, out);
    buffer_clear(line);
}
