// Classes as a picture: a table for each, below its bases. What is inherited is grey and slanted,
// and an entry that overrides is bold, so both show in grey print too.
#include "base/dot.h"
#include "codegen/bytecode/listing/classes.h"
#include "tools/draw/classes.h"

typedef struct {
    const char *open, *close;
} Style;

static const Style PLAIN = {"", ""};
static const Style INHERITED = {"<font color=\"#666666\"><i>", "</i></font>"};
static const Style OVERRIDING = {"<font color=\"" DOT_BLUE "\"><b>", "</b></font>"};

// Graphviz refuses a style around nothing, so each text ends in a space.
static void print_cell(FILE *out, Style style, const char *before, const char *text)
{
    fprintf(out, "<td align=\"left\">%s%s", style.open, before);
    dot_html(out, text_of(text));
    fprintf(out, " %s</td>", style.close);
}

static void start_row(FILE *out, uint32_t index, Style style, const Member *member)
{
    fprintf(out, "    <tr><td align=\"right\">%u</td>", index);
    print_cell(out, style, "", member->name);
}

static void print_heading(FILE *out, const char *heading)
{
    fprintf(out,
            "    <tr><td colspan=\"3\" align=\"left\" bgcolor=\"#f2f2f2\"><font face=\"%s\" "
            "point-size=\"9\">%s</font></td></tr>\n",
            DOT_LABEL_FONT, heading);
}

static void print_order(FILE *out, const Bytecode *bytecode, const Class *class)
{
    enum { NAMES_IN_A_LINE = 4 };
    print_heading(out, "C3 order");
    fputs("    <tr><td colspan=\"3\" align=\"left\" balign=\"left\">", out);
    for (uint32_t i = 0; i < class->order.count; i++) {
        if (i > 0)
            fputs(i % NAMES_IN_A_LINE ? ", " : ",<br/>", out);
        dot_html(out, text_of(bytecode->classes.items[class->order.items[i]].name));
    }
    fputs("</td></tr>\n", out);
}

static void print_fields(FILE *out, const Bytecode *bytecode, const Class *class)
{
    if (class->fields.count > 0)
        print_heading(out, "fields, by offset");
    for (uint32_t offset = 0; offset < class->fields.count; offset++) {
        const Member *field = &class->fields.items[offset];
        const Class *owner = &bytecode->classes.items[field->owner];
        start_row(out, offset, owner == class ? PLAIN : INHERITED, field);
        if (owner != class)
            print_cell(out, INHERITED, "from ", owner->name);
        fputs("</tr>\n", out);
    }
}

static void print_methods(FILE *out, const Bytecode *bytecode, const Class *class)
{
    Arena scratch = {0};
    const Names *overridden = find_overridden(&scratch, bytecode, class);
    if (class->methods.count > 0)
        print_heading(out, "dispatch table");
    for (uint32_t entry = 0; entry < class->methods.count; entry++) {
        const Member *method = &class->methods.items[entry];
        Style style = overridden[entry].count > 0 ? OVERRIDING : PLAIN;
        if (&bytecode->classes.items[method->owner] != class)
            style = INHERITED;
        start_row(out, entry, style, method);
        print_cell(out, style, "→ ", method_function_name(bytecode, method));
        fputs("</tr>\n", out);
    }
    arena_free(&scratch);
}

static void print_class(FILE *out, const Bytecode *bytecode, uint32_t index)
{
    const Class *class = &bytecode->classes.items[index];
    fprintf(out, "  class%u [label=<<table border=\"1\" cellborder=\"0\" cellspacing=\"0\">\n",
            index);
    fputs("    <tr><td colspan=\"3\" bgcolor=\"#dcdcdc\"><b> ", out);
    dot_html(out, text_of(class->name));
    fputs(" </b></td></tr>\n", out);
    print_order(out, bytecode, class);
    print_fields(out, bytecode, class);
    print_methods(out, bytecode, class);
    fputs("  </table>>];\n", out);

    for (uint32_t i = 0; i < class->bases.count; i++) {
        fprintf(out, "  class%u -> class%u", class->bases.items[i], index);
        if (class->bases.count > 1)
            fprintf(out, " [label=\" base %u \"]", i + 1);
        fputs(";\n", out);
    }
}

void classes_print_dot(FILE *out, const Bytecode *bytecode)
{
    dot_begin(out, "classes");
    fputs("  node [shape=plain];\n  edge [dir=back, arrowtail=empty, arrowsize=1.3];\n", out);
    if (bytecode->classes.count == 0)
        fputs("  label=\"no classes\";\n", out);
    else
        fprintf(out, "  label=<<br/>new here · %soverrides%s · %sinherited%s>;\n", OVERRIDING.open,
                OVERRIDING.close, INHERITED.open, INHERITED.close);
    for (uint32_t index = 0; index < bytecode->classes.count; index++)
        print_class(out, bytecode, index);
    dot_end(out);
}
