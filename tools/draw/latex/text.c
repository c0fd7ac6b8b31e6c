#include "tools/draw/latex/text.h"

#include <string.h>

typedef struct {
    int32_t character;
    const char *latex;
} Sign;

// The lines and arrowheads that a legend is spelled with.
static const Sign legend_signs[] = {
    {0x2500, "\\rule[.27em]{.5em}{.06em}"},
    {0x2501, "\\rule[.24em]{.5em}{.12em}"},
    {0x2508, "\\rule[.27em]{.08em}{.06em}\\kern.17em\\rule[.27em]{.08em}{.06em}\\kern.17em{}"},
    {0x254D, "\\rule[.27em]{.33em}{.06em}\\kern.17em{}"},
    {0x25AC, "\\rule[.15em]{.5em}{.3em}"},
    {0x25B6, "\\tikz{\\fill(0,0)--(.5em,.3em)--(0,.6em)--cycle;}"},
    {0x25B7, "\\tikz{\\draw(0,0)--(.5em,.28em)--(0,.56em)--cycle;}"},
    {0x25C6, "\\tikz{\\fill(0,.3em)--(.3em,0)--(.6em,.3em)--(.3em,.6em)--cycle;}"},
    {0x25C7, "\\tikz{\\draw(0,.28em)--(.28em,0)--(.56em,.28em)--(.28em,.56em)--cycle;}"},
    {0x25CB, "\\tikz{\\draw circle(.28em);}"},
    {0x25CF, "\\tikz{\\fill circle(.3em);}"},
    {0x27A4, "\\tikz{\\fill(0,0)--(.5em,.3em)--(0,.6em)--(.15em,.3em)--cycle;}"},
};

// The other signs that Ite's own tables and pictures use.
static const Sign signs[] = {
    {0x00A0, "~"},         {0x00B7, "$\\cdot$"},       {0x00D7, "$\\times$"},
    {0x2026, "{\\ldots}"}, {0x2192, "$\\rightarrow$"}, {0x2212, "$-$"},
    {0x222A, "$\\cup$"},
};

static const char *find_sign(const Sign *list, size_t count, int32_t character)
{
    for (size_t i = 0; i < count; i++) {
        if (list[i].character == character)
            return list[i].latex;
    }
    return NULL;
}

// Latin-1's letters are an ASCII letter with an accent, or a glyph of every TeX font, but for the
// Icelandic ones.
static bool is_latin_letter(int32_t character)
{
    int32_t small = character | 0x20;
    return character >= 0xC0 && character <= 0xFF && small != 0xF0 && small != 0xF7 &&
           small != 0xFE;
}

static void write_ascii(FILE *out, char character)
{
    // Only the typewriter font has all of ASCII. Some of these are commands under babel.
    if (strchr("\\{}$&#^_%~<>|\"`", character))
        fprintf(out, "\\texttt{\\char%d}", character);
    // The braces prevent ligatures, and keep `[` or `*` from being an argument of what precedes it.
    else if (strchr("-',[*", character))
        fprintf(out, "{%c}", character);
    else
        putc(character, out);
}

static void write_character(FILE *out, int32_t character, bool may_draw)
{
    const char *sign = find_sign(signs, COUNT_OF(signs), character);
    if (!sign && may_draw)
        sign = find_sign(legend_signs, COUNT_OF(legend_signs), character);
    char bytes[UTF8_LONGEST];
    if (sign)
        fputs(sign, out);
    else if (character >= ' ' && character <= '~')
        write_ascii(out, (char)character);
    else if (is_latin_letter(character))
        fwrite(bytes, 1, utf8_write(character, bytes), out);
    else
        fprintf(out, "\\texttt{\\char92 u\\char123 %X\\char125}",
                (unsigned)(character == NOT_UTF8 ? REPLACEMENT_CHARACTER : character));
}

static void write_text(FILE *out, Text text, bool may_draw)
{
    // TeX reads a line at a time into a buffer of fixed size.
    enum { CHARACTERS_IN_A_LINE = 200 };
    for (size_t offset = 0, count = 1; offset < text.length; count++) {
        int32_t character = utf8_read(text, &offset);
        if (character == ' ')
            fputs("\\ ", out); // TeX would merge plain spaces
        else
            write_character(out, character, may_draw);
        fputs(count % CHARACTERS_IN_A_LINE == 0 ? "%\n" : "", out);
    }
}

void latex_write_text(FILE *out, Text text)
{
    write_text(out, text, false);
}

void latex_write_picture_text(FILE *out, Text text)
{
    write_text(out, text, true);
}
