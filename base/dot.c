#include "base/dot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

// Graphviz refuses a run of 16,382 bytes, and an escape makes up to six of one.
enum { LONGEST_TEXT = 1000 };

void dot_begin(FILE *out, const char *name)
{
    fputs("digraph ", out);
    dot_id(out, text_of(name));
    fputs(" {\n"
          "  graph [fontname=\"" DOT_LABEL_FONT "\", fontsize=12];\n"
          "  node [fontname=\"" DOT_CODE_FONT "\", fontsize=11, shape=box];\n"
          "  edge [fontname=\"" DOT_LABEL_FONT "\", fontsize=10, arrowsize=0.8];\n",
          out);
}

void dot_end(FILE *out)
{
    fputs("}\n", out);
}

// The weights are those of television's luma (ITU-R BT.601).
static void make_grey(char *digits)
{
    enum { DIGITS = 6 };
    char colour[DIGITS + 1] = {0};
    memcpy(colour, digits, DIGITS);
    unsigned long rgb = strtoul(colour, NULL, 16);
    unsigned long grey =
        (299 * (rgb >> 16) + 587 * ((rgb >> 8) & 0xFF) + 114 * (rgb & 0xFF)) / 1000;
    snprintf(colour, sizeof colour, "%06lx", (grey * 0x010101) & 0xFFFFFF);
    memcpy(digits, colour, DIGITS);
}

// A program's text cannot pass for an attribute, because its quotes are escaped.
Text dot_without_colour(Arena *arena, Text dot)
{
    char *grey = ARENA_ARRAY(arena, char, dot.length + 1);
    memcpy(grey, dot.bytes, dot.length);
    bool is_in_colours = false;
    for (size_t i = 0; i < dot.length; i++) {
        Text before = {grey, i};
        if (grey[i] == '"')
            is_in_colours =
                text_ends_with(before, "color=") || text_ends_with(before, "_background=");
        else if (is_in_colours && grey[i] == '#' &&
                 strspn(grey + i + 1, "0123456789abcdefABCDEF") >= 6)
            make_grey(grey + i + 1);
    }
    return (Text){grey, dot.length};
}

// Graphviz copies an id into SVG, where it leaves what looks like an entity alone, so the risky
// bytes are written as in a URL.
void dot_id(FILE *out, Text id)
{
    putc('"', out);
    for (size_t i = 0; i < id.length && i < LONGEST_TEXT; i++) {
        unsigned char byte = (unsigned char)id.bytes[i];
        bool is_cut_character = id.length > LONGEST_TEXT && byte >= 0x80;
        if (byte < ' ' || strchr("\"\\%&\x7F", byte) || is_cut_character)
            fprintf(out, "%%%02X", byte);
        else
            putc(byte, out);
    }
    if (id.length > LONGEST_TEXT)
        fprintf(out, "%%%%%" PRIx64, text_hash(id));
    putc('"', out);
}

static void write_character(FILE *out, int32_t character, bool is_html)
{
    char bytes[UTF8_LONGEST];
    if (character == 0xFFFE || character == 0xFFFF) // XML has no such characters
        character = REPLACEMENT_CHARACTER;
    if (character == '&')
        fputs("&amp;", out);
    else if (character == '\\') // `\N` and `\G` are replaced in both kinds of label
        fputs("\\\\", out);
    else if (character == '"')
        fputs(is_html ? "&quot;" : "\\\"", out);
    else if (is_html && (character == '<' || character == '>'))
        fputs(character == '<' ? "&lt;" : "&gt;", out);
    else if (is_html && character == ']')
        fputs("&#93;", out);
    else
        fwrite(bytes, 1, utf8_write(character, bytes), out);
}

static void write_text(FILE *out, Text text, bool is_html)
{
    size_t shown = 0;
    while (shown < text.length && shown < LONGEST_TEXT)
        utf8_read(text, &shown);
    Buffer visible = {0};
    buffer_add_visible(&visible, text_slice(text, 0, shown));
    if (shown < text.length)
        buffer_add_string(&visible, "…");
    for (size_t offset = 0; offset < visible.length;)
        write_character(out, utf8_read(buffer_text(&visible), &offset), is_html);
    buffer_free(&visible);
}

void dot_label(FILE *out, Text text)
{
    putc('"', out);
    write_text(out, text, false);
    putc('"', out);
}

void dot_html(FILE *out, Text text)
{
    write_text(out, text, true);
}
