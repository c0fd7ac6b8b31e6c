#include "base/source.h"

enum { CHARACTERS_PER_OFFSET = 64 };

static void index_text(Arena *arena, Source *source)
{
    Text text = source->text;
    VECTOR_PUSH(arena, &source->line_starts, 0);
    size_t offset = 0;
    for (uint32_t count = 0;; count++) {
        if (count % CHARACTERS_PER_OFFSET == 0)
            VECTOR_PUSH(arena, &source->character_offsets, (uint32_t)offset);
        if (offset == text.length)
            return;
        int32_t character = utf8_read(text, &offset);
        if (character == '\n' || (character == '\r' && text.bytes[offset] != '\n'))
            VECTOR_PUSH(arena, &source->line_starts, count + 1);
    }
}

uint32_t sources_add_without_text(Arena *arena, Sources *sources, const char *path)
{
    Source *source = ARENA_NEW(arena, Source);
    source->path = arena_format(arena, "%s", path);
    source->text = text_of("");
    VECTOR_PUSH(arena, sources, source);
    return sources->count - 1;
}

uint32_t sources_add(Arena *arena, Sources *sources, const char *path, Text text)
{
    uint32_t file = sources_add_without_text(arena, sources, path);
    Source *source = sources->items[file];
    text = text_without_byte_order_mark(text);
    source->has_text = true;
    source->text = (Text){arena_copy(arena, text.bytes, text.length), text.length};
    index_text(arena, source);
    return file;
}

static size_t character_offset(const Source *source, uint64_t character)
{
    if (character / CHARACTERS_PER_OFFSET >= source->character_offsets.count)
        return source->text.length;
    size_t offset = source->character_offsets.items[character / CHARACTERS_PER_OFFSET];
    for (uint64_t i = 0; i < character % CHARACTERS_PER_OFFSET && offset < source->text.length; i++)
        utf8_read(source->text, &offset);
    return offset;
}

// The offset of a line's LF, CRLF or CR, or of the end of the file.
static size_t line_end(const Source *source, uint32_t line)
{
    if (line >= source->line_starts.count)
        return source->text.length;
    const char *bytes = source->text.bytes;
    size_t last = character_offset(source, source->line_starts.items[line] - 1);
    return last > 0 && bytes[last] == '\n' && bytes[last - 1] == '\r' ? last - 1 : last;
}

size_t source_offset(const Source *source, Position position)
{
    if (position.line == 0 || position.column == 0)
        return 0;
    if (position.line > source->line_starts.count)
        return source->text.length;
    uint64_t line_start = source->line_starts.items[position.line - 1];
    size_t offset = character_offset(source, line_start + position.column - 1);
    size_t end = line_end(source, position.line);
    return offset < end ? offset : end;
}

Text source_line(const Source *source, uint32_t line)
{
    if (line == 0)
        return text_of("");
    size_t start = source_offset(source, (Position){line, 1});
    return text_slice(source->text, start, line_end(source, line));
}

Text range_text(const Sources *sources, Range range)
{
    if (!range_is_known(range) || range.file >= sources->count)
        return text_of("");
    const Source *source = sources->items[range.file];
    return text_slice(source->text, source_offset(source, range.start),
                      source_offset(source, range.end));
}

Position position_after(Position start, const char *bytes, size_t length)
{
    Position position = start;
    for (size_t offset = 0; offset < length;) {
        int32_t character = utf8_read((Text){bytes, length}, &offset);
        if (character == '\n' || (character == '\r' && bytes[offset] != '\n'))
            position = (Position){position.line + 1, 1};
        else
            position.column++;
    }
    return position;
}

int position_compare(Position a, Position b)
{
    if (a.line != b.line)
        return a.line < b.line ? -1 : 1;
    return (a.column > b.column) - (a.column < b.column);
}

bool range_is_known(Range range)
{
    return range.start.line != 0;
}

bool range_equals(Range a, Range b)
{
    return range_contains(a, b) && range_contains(b, a);
}

bool range_contains(Range outer, Range inner)
{
    return outer.file == inner.file && position_compare(outer.start, inner.start) <= 0 &&
           position_compare(inner.end, outer.end) <= 0;
}

Range range_between(Range first, Range last)
{
    return (Range){first.start, last.end, first.file};
}

Range range_at(uint32_t file, Position position)
{
    return (Range){position, {position.line, position.column + 1}, file};
}
