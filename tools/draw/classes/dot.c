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

static void print_small_row(FILE *out, const char *attributes, const char *text)
{
    fprintf(out, "    <tr><td colspan=\"3\" align=\"left\"%s><font face=\"%s\" point-size=\"9\">",
            attributes, DOT_LABEL_FONT);
    dot_html(out, text_of(text));
    fputs("</font></td></tr>\n", out);
}

static void print_heading(FILE *out, const char *heading)
{
    print_small_row(out, " bgcolor=\"#f2f2f2\"", heading);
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

static void print_kept_tables(FILE *out, const Bytecode *bytecode, const Class *class)
{
    Arena scratch = {0};
    KeptTables kept = find_kept_tables(&scratch, bytecode, class);
    for (uint32_t i = 0; i < kept.sharing.count; i++)
        print_small_row(out, "",
                        arena_format(&scratch, "serves for %s too", kept.sharing.items[i]));
    for (uint32_t i = 0; i < kept.others.count; i++) {
        const KeptTable *table = &kept.others.items[i];
        print_heading(out, arena_format(&scratch, "table for %s", table->type->name));
        for (uint32_t slot = 0; slot < table->entries.count; slot++) {
            const Member *method = &class->methods.items[table->entries.items[slot]];
            Style style = &bytecode->classes.items[method->owner] == class ? PLAIN : INHERITED;
            start_row(out, slot, style, method);
            print_cell(out, style, "→ ", method_function_name(bytecode, method));
            fputs("</tr>\n", out);
        }
        print_small_row(out, "",
                        arena_format(&scratch, "since %s has slot %u above",
                                     class->methods.items[table->other_slot].name,
                                     table->other_slot));
    }
    arena_free(&scratch);
}

static void print_statics(FILE *out, const char *heading, Names names)
{
    if (names.count > 0)
        print_heading(out, heading);
    for (uint32_t i = 0; i < names.count; i++) {
        fputs("    <tr><td colspan=\"3\" align=\"left\">", out);
        dot_html(out, text_of(names.items[i]));
        fputs(" </td></tr>\n", out);
    }
}

static void print_signatures(FILE *out, const Bytecode *bytecode, const Class *interface)
{
    print_heading(out, "interface, by slot");
    for (uint32_t slot = 0; slot < interface->signatures.count; slot++) {
        const Member *signature = &interface->signatures.items[slot];
        const Class *owner = &bytecode->classes.items[signature->owner];
        start_row(out, slot, owner == interface ? PLAIN : INHERITED, signature);
        if (owner != interface)
            print_cell(out, INHERITED, "from ", owner->name);
        fputs("</tr>\n", out);
    }
}

static void print_class(FILE *out, const Bytecode *bytecode, uint32_t index, Statics statics,
                        bool is_typed)
{
    const Class *class = &bytecode->classes.items[index];
    fprintf(out, "  class%u [label=<<table border=\"1\" cellborder=\"0\" cellspacing=\"0\"%s>\n",
            index, class->is_interface ? " style=\"dashed\"" : "");
    fputs("    <tr><td colspan=\"3\" bgcolor=\"#dcdcdc\"><b> ", out);
    dot_html(out, text_of(class->name));
    fputs(" </b></td></tr>\n", out);
    if (class->is_interface) {
        print_signatures(out, bytecode, class);
    } else {
        print_order(out, bytecode, class);
        print_fields(out, bytecode, class);
        print_methods(out, bytecode, class);
        if (is_typed)
            print_kept_tables(out, bytecode, class);
    }
    print_statics(out, "static variables", statics.variables);
    print_statics(out, "static functions", statics.functions);
    fputs("  </table>>];\n", out);

    for (uint32_t i = 0; i < class->bases.count; i++) {
        fprintf(out, "  class%u -> class%u", class->bases.items[i], index);
        if (bytecode->classes.items[class->bases.items[i]].is_interface)
            fputs(" [style=dashed]", out);
        else if (class->bases.count > 1)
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
    Arena scratch = {0};
    const Statics *statics = find_statics(&scratch, bytecode);
    bool is_typed = has_types(bytecode);
    for (uint32_t index = 0; index < bytecode->classes.count; index++)
        print_class(out, bytecode, index, statics[index], is_typed);
    arena_free(&scratch);
    dot_end(out);
}
