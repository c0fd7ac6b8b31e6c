// Classes as a JSON document of their own.
#include "codegen/bytecode/listing/classes.h"
#include "tools/draw/classes.h"

void classes_print_json(FILE *out, const Bytecode *bytecode)
{
    JsonWriter json = {.out = out, .broken_depth = 4};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", "ite-classes");
    json_put_int(&json, "version", has_types(bytecode) ? 2 : 1);
    classes_write_json(&json, bytecode);
    json_end_object(&json);
}
