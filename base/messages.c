// Prints diagnostics for people.
//
//   sum.ite:3:9: error: what is wrong
//       3 | total = total + 1;
//         |       ^
//     help: how to fix it
#include "base/messages.h"

#include <inttypes.h>

#include "base/text.h"

enum { EXCERPT_WIDTH = 120, EXCERPT_LEAD = 60, MOST_NOTES_WITH_EXCERPTS = 2 };

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[1;36m"
#define RESET "\033[0m"

const Source *source_of(const Sources *sources, Range range)
{
    return sources && range.file < sources->count ? sources->items[range.file] : NULL;
}

static void print_visible(FILE *out, const char *text)
{
    Buffer visible = {0};
    buffer_add_visible(&visible, text_of(text));
    fputs(buffer_string(&visible), out);
    buffer_free(&visible);
}

// Combining marks and zero-width spaces take no cell of a terminal; East Asian characters and
// emoji take two.
static size_t cells_of(int32_t code)
{
    if ((code >= 0x300 && code <= 0x36F) || (code >= 0x200B && code <= 0x200F) || code == 0xFEFF)
        return 0;
    bool is_wide = (code >= 0x2E80 && code <= 0xA4CF) || (code >= 0xAC00 && code <= 0xD7A3) ||
                   (code >= 0xFF00 && code <= 0xFF60) || (code >= 0x1F300 && code <= 0x1FAFF);
    return is_wide ? 2 : 1;
}

// Adds the character at *offset as it is shown, and gives the cells that it takes.
static size_t show_character(Buffer *shown, Text line, size_t *offset)
{
    size_t start = *offset, length = shown->length;
    int32_t character = utf8_read(line, offset);
    if (character == '\t')
        buffer_add_string(shown, "    ");
    else
        buffer_add_visible(shown, text_slice(line, start, *offset));
    return is_control_character(character) ? shown->length - length : cells_of(character);
}

static const char *mark_at(Position here, Range range, Position at)
{
    if (position_compare(here, at) == 0)
        return "^";
    return position_compare(here, range.start) >= 0 && position_compare(here, range.end) < 0 ? "~"
                                                                                             : " ";
}

static void lay_out_excerpt(const Source *source, Range range, Position at, Buffer *shown,
                            Buffer *marks)
{
    Position here = {at.line, at.column > EXCERPT_WIDTH ? at.column - EXCERPT_LEAD : 1};
    Text line = text_slice(source->text, source_offset(source, here),
                           source_offset(source, (Position){at.line, UINT32_MAX}));
    buffer_add_string(shown, here.column > 1 ? "..." : "");
    buffer_add_string(marks, here.column > 1 ? "   " : "");
    size_t offset = 0;
    for (int i = 0; i < EXCERPT_WIDTH && offset < line.length; i++, here.column++) {
        const char *mark = mark_at(here, range, at);
        size_t cells = show_character(shown, line, &offset);
        for (size_t cell = 0; cell < cells || (cell == 0 && *mark == '^'); cell++)
            buffer_add_string(marks, cell > 0 && *mark == '^' ? "~" : mark);
    }
    buffer_add_string(shown, offset < line.length ? "..." : "");
    buffer_add_string(marks, here.column <= at.column ? "^" : "");
    while (marks->length > 0 && marks->bytes[marks->length - 1] == ' ')
        marks->length--;
}

void print_excerpt(FILE *out, const Sources *sources, Range range, Position at, bool coloured)
{
    const Source *source = source_of(sources, range);
    if (at.line == 0)
        at = range.start;
    if (!source || !source->has_text || at.line == 0 || at.line > source->line_starts.count)
        return;
    Buffer shown = {0}, marks = {0};
    lay_out_excerpt(source, range, at, &shown, &marks);
    int margin = fprintf(out, "%5" PRIu32, at.line);
    fprintf(out, " | %s\n%*s | %s%.*s%s\n", buffer_string(&shown), margin, "",
            coloured ? GREEN : "", TEXT_ARGUMENTS(buffer_text(&marks)), coloured ? RESET : "");
    buffer_free(&shown);
    buffer_free(&marks);
}

// `colour` is NULL for plain text.
static void print_headline(FILE *out, const Source *source, Position at, const char *severity,
                           const char *colour, const char *message)
{
    fputs(colour ? BOLD : "", out);
    print_visible(out, source ? source->path : "ite");
    if (source && at.line)
        fprintf(out, ":%" PRIu32 ":%" PRIu32, at.line, at.column);
    fprintf(out, ": %s%s:%s ", colour ? colour : "", severity, colour ? RESET : "");
    print_visible(out, message);
    putc('\n', out);
}

const char *severity_name(Severity severity)
{
    return severity == SEVERITY_ERROR ? "error" : "warning";
}

void diagnostic_print_text(FILE *out, const Sources *sources, const Diagnostic *diagnostic,
                           bool coloured)
{
    const char *colour = diagnostic->severity == SEVERITY_ERROR ? RED : MAGENTA;
    print_headline(out, source_of(sources, diagnostic->range), diagnostic->at,
                   severity_name(diagnostic->severity), coloured ? colour : NULL,
                   diagnostic->message);
    print_excerpt(out, sources, diagnostic->range, diagnostic->at, coloured);
    if (diagnostic->hint) {
        fputs(coloured ? "  " CYAN "help:" RESET " " : "  help: ", out);
        print_visible(out, diagnostic->hint);
        putc('\n', out);
    }
    for (uint32_t i = 0; i < diagnostic->notes.count; i++) {
        const Note *note = &diagnostic->notes.items[i];
        print_headline(out, source_of(sources, note->range), note->range.start, "note",
                       coloured ? CYAN : NULL, note->message);
        // A long chain of calls reads better as one line a call.
        if (diagnostic->notes.count <= MOST_NOTES_WITH_EXCERPTS)
            print_excerpt(out, sources, note->range, note->range.start, coloured);
    }
}
