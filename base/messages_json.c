// Prints a diagnostic as one line of JSON, for editors and scripts, and chooses between the styles.
#include "base/json.h"
#include "base/messages.h"

static void write_place(JsonWriter *json, const Sources *sources, Range range, Position at)
{
    const Source *source = source_of(sources, range);
    json_put_string(json, "file", source ? source->path : NULL);
    if (at.line == 0)
        return;
    json_put_int(json, "line", at.line);
    json_put_int(json, "col", at.column);
    json_put_range(json, "range", range);
}

static void print_json(FILE *out, const Sources *sources, const Diagnostic *diagnostic)
{
    JsonWriter json = {.out = out};
    json_begin_object(&json, NULL);
    json_put_string(&json, "severity", severity_name(diagnostic->severity));
    write_place(&json, sources, diagnostic->range, diagnostic->at);
    json_put_string(&json, "message", diagnostic->message);
    json_put_string(&json, "help", diagnostic->hint);
    json_begin_array(&json, "notes");
    for (uint32_t i = 0; i < diagnostic->notes.count; i++) {
        const Note *note = &diagnostic->notes.items[i];
        json_begin_object(&json, NULL);
        write_place(&json, sources, note->range, note->range.start);
        json_put_string(&json, "message", note->message);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

void diagnostic_print(FILE *out, const Sources *sources, const Diagnostic *diagnostic,
                      MessageStyle style)
{
    if (style == MESSAGES_JSON)
        print_json(out, sources, diagnostic);
    else
        diagnostic_print_text(out, sources, diagnostic, style == MESSAGES_COLOURED);
}
