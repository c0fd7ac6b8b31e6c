#include "lang/constant_json.h"

void constant_write_json_member(JsonWriter *json, Constant constant)
{
    Buffer literal = {0};
    if (constant.kind != CONSTANT_STRING)
        constant_write(&literal, constant);
    json_put_text(json, constant_type_name(constant.kind),
                  constant.kind == CONSTANT_STRING ? constant.string : buffer_text(&literal));
    buffer_free(&literal);
}

void constant_write_json(JsonWriter *json, const char *key, Constant constant)
{
    json_begin_object(json, key);
    constant_write_json_member(json, constant);
    json_end_object(json);
}
