// One pass over the text that knows only strings and the two kinds of comment.
#include "tools/grader/comments.h"

typedef struct {
    Text text;
    size_t offset;
    Position position;
    // A search that found no closing mark is not repeated, which keeps the pass linear.
    size_t strings_open_until;
    bool block_comment_is_open;
} Scan;

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static bool stands_at(const Scan *scan, size_t offset, const char *mark)
{
    return text_starts_with(text_slice(scan->text, offset, scan->text.length), mark);
}

static void advance_to(Scan *scan, size_t end)
{
    while (scan->offset < end) {
        int32_t character = utf8_read(scan->text, &scan->offset);
        if (character == '\n' || (character == '\r' && !stands_at(scan, scan->offset, "\n")))
            scan->position = (Position){scan->position.line + 1, 1};
        else
            scan->position.column++;
    }
}

static size_t end_of_line(const Scan *scan)
{
    size_t end = scan->offset;
    while (end < scan->text.length && !is_line_end(scan->text.bytes[end]))
        end++;
    return end;
}

static size_t end_of_string(Scan *scan)
{
    size_t end = scan->offset + 1;
    for (bool escaped = false; end < scan->text.length; end++) {
        char byte = scan->text.bytes[end];
        if (is_line_end(byte))
            break;
        if (byte == '"' && !escaped)
            return end + 1;
        escaped = byte == '\\' && !escaped;
    }
    scan->strings_open_until = end;
    return scan->offset + 1;
}

static size_t end_of_block_comment(Scan *scan)
{
    for (size_t end = scan->offset + 2; end < scan->text.length; end++)
        if (stands_at(scan, end, "*/"))
            return end + 2;
    scan->block_comment_is_open = true;
    return scan->offset + 2;
}

static Comment take_comment(Scan *scan)
{
    Comment comment = {.start = scan->offset, .end = end_of_line(scan)};
    comment.text = text_slice(scan->text, comment.start + 2, comment.end);
    comment.range.start = scan->position;
    advance_to(scan, comment.end);
    comment.range.end = scan->position;
    return comment;
}

Comments find_comments(Arena *arena, Text text)
{
    Comments comments = {0};
    Scan scan = {.text = text, .position = {1, 1}};
    if (stands_at(&scan, 0, "#!"))
        advance_to(&scan, end_of_line(&scan));
    while (scan.offset < text.length) {
        char byte = text.bytes[scan.offset];
        if (byte == '"' && scan.offset >= scan.strings_open_until)
            advance_to(&scan, end_of_string(&scan));
        else if (byte == '/' && stands_at(&scan, scan.offset, "//"))
            VECTOR_PUSH(arena, &comments, take_comment(&scan));
        else if (byte == '/' && stands_at(&scan, scan.offset, "/*") && !scan.block_comment_is_open)
            advance_to(&scan, end_of_block_comment(&scan));
        else
            advance_to(&scan, scan.offset + 1);
    }
    return comments;
}
