#include "tools/compare/drawing/dot_label.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

typedef struct {
    Arena *arena;
    LabelRows rows;
    Buffer row;
    const char *port;
    bool has_new_cell;
} Rows;

static void end_row(Rows *rows)
{
    Text text = text_trim(buffer_text(&rows->row));
    if (text.length > 0) {
        const char *copy = arena_copy(rows->arena, text.bytes, text.length);
        VECTOR_PUSH(rows->arena, &rows->rows, (LabelRow){copy, rows->port});
    }
    buffer_clear(&rows->row);
    rows->has_new_cell = false;
}

static void end_field(Rows *rows)
{
    end_row(rows);
    rows->port = NULL;
}

// Gives what follows the entity, or `next` itself where there is none.
static const char *take_entity(const char *next, int32_t *character)
{
    static const struct {
        const char *name;
        int32_t character;
    } entities[] = {{"&lt;", '<'},        {"&gt;", '>'},      {"&amp;", '&'},   {"&quot;", '"'},
                    {"&apos;", '\''},     {"&nbsp;", ' '},    {"&le;", 0x2264}, {"&ge;", 0x2265},
                    {"&ne;", 0x2260},     {"&larr;", 0x2190}, {"&ndash;", '-'}, {"&minus;", '-'},
                    {"&hellip;", 0x2026}, {"&times;", 0x00D7}};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        size_t length = strlen(entities[i].name);
        *character = entities[i].character;
        if (strncmp(next, entities[i].name, length) == 0)
            return next + length;
    }
    if (next[1] != '#')
        return next;
    bool is_hex = next[2] == 'x' || next[2] == 'X';
    char *end;
    long code = strtol(next + 2 + is_hex, &end, is_hex ? 16 : 10);
    *character = code == 0xA0 ? ' ' : (int32_t)code;
    return *end == ';' && code >= ' ' && is_unicode_character(code) ? end + 1 : next;
}

static const char *take_character(Rows *rows, const char *next)
{
    int32_t character = (unsigned char)*next;
    const char *after = *next == '&' ? take_entity(next, &character) : next;
    if (rows->has_new_cell && character > ' ') {
        buffer_add_string(&rows->row, text_trim(buffer_text(&rows->row)).length ? ": " : "");
        rows->has_new_cell = false;
    }
    if (after > next)
        buffer_add_character(&rows->row, character);
    else
        buffer_add(&rows->row, (Text){*next == '\n' ? " " : next, 1});
    return after > next ? after : next + 1;
}

static const char *take_escape(Rows *rows, const char *next, const char *name)
{
    if (next[1] && strchr("nlr", next[1]))
        end_row(rows);
    else if (next[1] == 'N')
        buffer_add_string(&rows->row, name);
    else if (next[1])
        buffer_add(&rows->row, (Text){next + 1, 1});
    return next + (next[1] ? 2 : 1);
}

static const char *take_port(Rows *rows, const char *next)
{
    size_t length = strcspn(next, ">");
    Text port = text_trim((Text){next + 1, length - 1});
    rows->port = arena_copy(rows->arena, port.bytes, port.length);
    return next + length + (next[length] != '\0');
}

static void read_text(Rows *rows, const char *next, const char *name, bool is_record)
{
    while (*next) {
        if (*next == '\\') {
            next = take_escape(rows, next, name);
        } else if (is_record && *next == '<') {
            next = take_port(rows, next);
        } else if (is_record && strchr("{|}", *next)) {
            end_field(rows);
            next++;
        } else if (*next == '\n') {
            end_row(rows);
            next++;
        } else {
            next = take_character(rows, next);
        }
    }
}

static bool is_tag(const char *tag, const char *name)
{
    size_t length = strlen(name);
    return strncasecmp(tag + 1, name, length) == 0 && tag[length + 1] &&
           strchr(" \t\n/>", tag[length + 1]);
}

static void begin_cell(Rows *rows, const char *tag, size_t length)
{
    rows->has_new_cell = true;
    for (size_t i = 0; i < length; i++) {
        if (strncasecmp(tag + i, "port=", 5) == 0 && i + 6 < length) {
            end_row(rows);
            rows->port = arena_copy(rows->arena, tag + i + 6, strcspn(tag + i + 6, "\"'"));
        }
    }
}

// Ite wraps a long row, and indents the rest by two spaces.
static const char *take_tag(Rows *rows, const char *tag, bool is_ours)
{
    size_t length = strcspn(tag, ">");
    const char *after = tag + length + (tag[length] != '\0');
    if (is_tag(tag, "br") && is_ours && strncmp(after, "  ", 2) == 0)
        return after + 2;
    if (is_tag(tag, "br") || is_tag(tag, "/tr"))
        end_row(rows);
    else if (is_tag(tag, "td"))
        begin_cell(rows, tag, length);
    else if (is_tag(tag, "/td") && rows->port)
        end_field(rows);
    return after;
}

// Graphviz's JSON does not say which labels were HTML-like.
static bool has_tags(const char *label)
{
    for (const char *tag = strchr(label, '<'); tag; tag = strchr(tag + 1, '<')) {
        if (is_tag(tag, "/b") || is_tag(tag, "/i") || is_tag(tag, "/u") || is_tag(tag, "/sub") ||
            is_tag(tag, "/font") || is_tag(tag, "/table") || is_tag(tag, "br"))
            return true;
    }
    return false;
}

LabelRows dot_label_rows(Arena *arena, const char *label, const char *name, LabelKind kind)
{
    Rows rows = {.arena = arena};
    if (has_tags(label)) {
        while (*label)
            label = *label == '<' ? take_tag(&rows, label, kind == LABEL_OURS)
                                  : take_character(&rows, label);
    } else {
        read_text(&rows, label, name, kind == LABEL_RECORD);
    }
    end_row(&rows);
    buffer_free(&rows.row);
    return rows.rows;
}
