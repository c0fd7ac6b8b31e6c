// Writes JSON as a stream: a tree would take many times the size of the output. The writer places
// commas and line breaks. Every value takes a key, which is NULL outside an object.
//
//   JsonWriter json = {.out = stdout, .broken_depth = 1};
//   json_begin_object(&json, NULL);
//   json_put_int(&json, "line", 3);
//   json_end_object(&json);      // the outermost value ends its line
#pragma once

#include <stdio.h>

#include "base/source.h"

typedef struct {
    FILE *out;
    int broken_depth; // containers nested deeper than this stay on one line; 0 gives JSON Lines
    bool for_html;    // also escapes `<`, so that the text can stand inside a <script>
    int depth;
    bool needs_comma;
} JsonWriter;

void json_begin_object(JsonWriter *json, const char *key);
void json_end_object(JsonWriter *json);
void json_begin_array(JsonWriter *json, const char *key);
void json_end_array(JsonWriter *json);

void json_put_null(JsonWriter *json, const char *key);
void json_put_bool(JsonWriter *json, const char *key, bool value);
void json_put_int(JsonWriter *json, const char *key, int64_t value);

// A finite number, to ten significant digits.
void json_put_number(JsonWriter *json, const char *key, double value);

// What is not UTF-8 becomes U+FFFD. A NULL string is written as null.
void json_put_text(JsonWriter *json, const char *key, Text value);
void json_put_string(JsonWriter *json, const char *key, const char *value);

// [line, column, end line, end column]
void json_put_range(JsonWriter *json, const char *key, Range range);
