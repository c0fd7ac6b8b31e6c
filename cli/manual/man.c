// The reference in roff, with the macros of man(7).
#include <ctype.h>

#include "cli/manual/manual.h"
#include "cli/manual/reference.h"
#include "cli/version.h"

// `\&` keeps a leading dot from being a request. Roff would make `-` and `'` typographic, and what
// is copied from the page would no longer run.
static void write_line(FILE *out, const char *prose)
{
    bool in_code = false;
    fputs("\\&", out);
    for (const char *c = prose; *c; c++) {
        switch (*c) {
        case '`':
            in_code = !in_code;
            fputs(in_code ? "\\fB" : "\\fR", out);
            break;
        case '\\': fputs("\\e", out); break;
        case '-': fputs("\\-", out); break;
        case '\'': fputs("\\(aq", out); break;
        default: fputc(*c, out);
        }
    }
    fputc('\n', out);
}

static void heading(FILE *out, int level, const char *title)
{
    fputs(level == 1 ? ".SH " : ".SS ", out);
    for (const char *c = title; *c; c++)
        fputc(level == 1 ? toupper((unsigned char)*c) : *c, out);
    fputc('\n', out);
}

static void paragraph(FILE *out, const char *prose)
{
    fputs(".PP\n", out);
    write_line(out, prose);
}

static void item(FILE *out, const char *code, const char *prose)
{
    fputs(".TP\n.B\n", out);
    write_line(out, code);
    write_line(out, prose);
}

static void listing(FILE *out, Names lines)
{
    fputs(".PP\n.RS 4\n.nf\n", out);
    for (uint32_t i = 0; i < lines.count; i++)
        write_line(out, lines.items[i]);
    fputs(".fi\n.RE\n", out);
}

void write_man_page(Arena *arena, FILE *out)
{
    fputs(".TH ITE 1 \"\" \"Ite " ITE_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
          ".SH NAME\nite \\- run a small language and show every stage of its compiler\n"
          ".SH SYNOPSIS\n.B ite\n.I COMMAND FILE\n.RI [ OPTIONS ]\n",
          out);
    write_reference(arena, out, &(Markup){heading, paragraph, item, listing});
    fputs(".SH SEE ALSO\n.BR dot (1)\n", out);
}
