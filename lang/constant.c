#include "lang/constant.h"

#include <inttypes.h>
#include <math.h>

#include "lang/numbers.h"

const char *constant_type_name(ConstantKind kind)
{
    static const char *const names[] = {
        [CONSTANT_NIL] = "nil", [CONSTANT_BOOL] = "bool",   [CONSTANT_DONE] = "done",
        [CONSTANT_INT] = "int", [CONSTANT_FLOAT] = "float", [CONSTANT_STRING] = "string",
    };
    return names[kind];
}

bool constant_identical(Constant a, Constant b)
{
    if (a.kind != b.kind)
        return false;
    switch (a.kind) {
    case CONSTANT_BOOL: return a.boolean == b.boolean;
    case CONSTANT_INT: return a.integer == b.integer;
    case CONSTANT_STRING: return text_equals(a.string, b.string);
    case CONSTANT_FLOAT:
        return isnan(a.real) ? isnan(b.real)
                             : a.real == b.real && !signbit(a.real) == !signbit(b.real);
    default: return true;
    }
}

static void write_string(Buffer *buffer, Text string)
{
    buffer_add_string(buffer, "\"");
    size_t written = 0;
    for (size_t i = 0; i < string.length; i++) {
        if (string.bytes[i] == '"' || string.bytes[i] == '\\') {
            buffer_add_visible(buffer, text_slice(string, written, i));
            buffer_add_string(buffer, "\\");
            written = i;
        }
    }
    buffer_add_visible(buffer, text_slice(string, written, string.length));
    buffer_add_string(buffer, "\"");
}

void constant_write(Buffer *buffer, Constant constant)
{
    switch (constant.kind) {
    case CONSTANT_BOOL: buffer_add_string(buffer, constant.boolean ? "true" : "false"); break;
    case CONSTANT_INT: buffer_format(buffer, "%" PRId64, constant.integer); break;
    case CONSTANT_FLOAT: float_write(buffer, constant.real); break;
    case CONSTANT_STRING: write_string(buffer, constant.string); break;
    default: buffer_add_string(buffer, constant_type_name(constant.kind));
    }
}
