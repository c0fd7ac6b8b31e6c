#include "base/json.h"

#include <inttypes.h>

static void write_character(const JsonWriter *json, int32_t character, Text bytes)
{
    if (character == '"' || character == '\\')
        fprintf(json->out, "\\%c", character);
    else if (character == '\n')
        fputs("\\n", json->out);
    else if (character == NOT_UTF8)
        fputs("\\ufffd", json->out);
    else if (is_control_character(character) || (character == '<' && json->for_html))
        fprintf(json->out, "\\u%04x", (unsigned)character);
    else if (bytes.length == 1)
        putc(character, json->out);
    else
        fwrite(bytes.bytes, 1, bytes.length, json->out);
}

static void write_quoted(const JsonWriter *json, Text text)
{
    putc('"', json->out);
    for (size_t offset = 0; offset < text.length;) {
        size_t start = offset;
        int32_t character = utf8_read(text, &offset);
        write_character(json, character, text_slice(text, start, offset));
    }
    putc('"', json->out);
}

static void break_line(const JsonWriter *json)
{
    fprintf(json->out, "\n%*s", 2 * json->depth, "");
}

static void begin_value(JsonWriter *json, const char *key)
{
    if (json->needs_comma)
        putc(',', json->out);
    if (json->depth > 0 && json->depth <= json->broken_depth)
        break_line(json);
    else if (json->needs_comma)
        putc(' ', json->out);
    if (key) {
        write_quoted(json, text_of(key));
        fputs(": ", json->out);
    }
    json->needs_comma = json->depth > 0;
}

static void begin_container(JsonWriter *json, const char *key, char opening)
{
    begin_value(json, key);
    putc(opening, json->out);
    json->depth++;
    json->needs_comma = false;
}

static void end_container(JsonWriter *json, char closing)
{
    json->depth--;
    if (json->needs_comma && json->depth < json->broken_depth)
        break_line(json);
    putc(closing, json->out);
    json->needs_comma = json->depth > 0;
    if (json->depth == 0)
        putc('\n', json->out);
}

void json_begin_object(JsonWriter *json, const char *key)
{
    begin_container(json, key, '{');
}

void json_end_object(JsonWriter *json)
{
    end_container(json, '}');
}

void json_begin_array(JsonWriter *json, const char *key)
{
    begin_container(json, key, '[');
}

void json_end_array(JsonWriter *json)
{
    end_container(json, ']');
}

void json_put_null(JsonWriter *json, const char *key)
{
    begin_value(json, key);
    fputs("null", json->out);
}

void json_put_bool(JsonWriter *json, const char *key, bool value)
{
    begin_value(json, key);
    fputs(value ? "true" : "false", json->out);
}

void json_put_int(JsonWriter *json, const char *key, int64_t value)
{
    begin_value(json, key);
    fprintf(json->out, "%" PRId64, value);
}

void json_put_number(JsonWriter *json, const char *key, double value)
{
    begin_value(json, key);
    fprintf(json->out, "%.10g", value);
}

void json_put_text(JsonWriter *json, const char *key, Text value)
{
    begin_value(json, key);
    write_quoted(json, value);
}

void json_put_string(JsonWriter *json, const char *key, const char *value)
{
    if (value)
        json_put_text(json, key, text_of(value));
    else
        json_put_null(json, key);
}

void json_put_range(JsonWriter *json, const char *key, Range range)
{
    begin_value(json, key);
    fprintf(json->out, "[%" PRIu32 ", %" PRIu32 ", %" PRIu32 ", %" PRIu32 "]", range.start.line,
            range.start.column, range.end.line, range.end.column);
}
