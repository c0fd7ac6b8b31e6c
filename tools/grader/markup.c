// Feedback quotes students' text, which must stay text in a terminal, in CSV and in XML.
#include "tools/grader/markup.h"

#include <string.h>

#include "base/text.h"
#include "tools/grader/difference.h"

static void print_escaped(FILE *out, Text text)
{
    Buffer shown = {0};
    buffer_add_visible(&shown, text);
    fputs(buffer_string(&shown), out);
    buffer_free(&shown);
}

void print_name(FILE *out, const char *name)
{
    print_escaped(out, text_of(name));
}

void print_indented(FILE *out, const char *prefix, Text text)
{
    for (Text line; take_output_line(&text, &line);) {
        fputs(prefix, out);
        print_escaped(out, line);
        fputc('\n', out);
    }
}

// A spreadsheet takes a cell that starts with one of `=+-@` for a formula, also inside quotes,
// unless an apostrophe comes first.
void print_csv_cell(FILE *out, const char *text)
{
    Buffer visible = {0};
    buffer_add_visible(&visible, text_of(text));
    const char *shown = buffer_string(&visible);
    bool is_formula = strspn(shown + strspn(shown, " "), "=+-@") > 0;
    const char *quote = strpbrk(shown, "\",;") ? "\"" : "";
    fprintf(out, "%s%s", quote, is_formula ? "'" : "");
    for (; *shown; shown++)
        fprintf(out, "%s%c", *shown == '"' ? "\"" : "", *shown);
    fputs(quote, out);
    buffer_free(&visible);
}

// XML has no way to write most control characters, nor U+FFFE and U+FFFF.
static void print_xml(FILE *out, Text text)
{
    for (size_t offset = 0; offset < text.length;) {
        size_t start = offset;
        int32_t character = utf8_read(text, &offset);
        if (character == '<' || character == '>' || character == '&' || character == '"')
            fprintf(out, "&#%d;", character);
        else if (character == '\n')
            fputc('\n', out);
        else if (character == 0xFFFE || character == 0xFFFF)
            fprintf(out, "\\u{%X}", (unsigned)character);
        else
            print_escaped(out, text_slice(text, start, offset));
    }
}

static void print_attribute(FILE *out, const char *name, Text value)
{
    fprintf(out, " %s=\"", name);
    print_xml(out, value);
    fputc('"', out);
}

void junit_begin(FILE *out)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", out);
}

void junit_end(FILE *out)
{
    fputs("</testsuites>\n", out);
}

// JUnit keeps `error` for a test that came to no result.
static const char *const junit_elements[] = {
    [VERDICT_FAILED] = "failure", [VERDICT_SKIPPED] = "skipped", [VERDICT_UNREAD] = "error"};

static void junit_case(FILE *out, const char *suite, const char *name, const Verdict *verdict)
{
    fputs("    <testcase", out);
    print_attribute(out, "classname", text_of(suite));
    print_attribute(out, "name", text_of(name));
    const char *element = junit_elements[verdict->kind];
    if (!element) {
        fputs("/>\n", out);
        return;
    }
    Text rest = verdict->feedback, first_line = text_of("");
    take_output_line(&rest, &first_line);
    fprintf(out, ">\n      <%s", element);
    if (verdict->kind == VERDICT_UNREAD)
        print_attribute(out, "type", text_of("unread"));
    print_attribute(out, "message", first_line);
    fputc('>', out);
    print_xml(out, verdict->feedback);
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

void junit_suite(FILE *out, const char *suite, Names names, const Verdict *verdicts)
{
    unsigned failures = 0, errors = 0, skipped = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        failures += verdicts[i].kind == VERDICT_FAILED;
        errors += verdicts[i].kind == VERDICT_UNREAD;
        skipped += verdicts[i].kind == VERDICT_SKIPPED;
    }
    fputs("  <testsuite", out);
    print_attribute(out, "name", text_of(suite));
    fprintf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n", names.count,
            failures, errors, skipped);
    for (uint32_t i = 0; i < names.count; i++)
        junit_case(out, suite, names.items[i], &verdicts[i]);
    fputs("  </testsuite>\n", out);
}
