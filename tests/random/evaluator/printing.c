// How values print.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/random/evaluator/world.h"

const char *datum_type(Datum datum)
{
    static const char *const names[] = {[A_NIL] = "nil",       [A_BOOL] = "bool",
                                        [A_DONE] = "done",     [AN_INT] = "int",
                                        [A_FLOAT] = "float",   [A_STRING] = "string",
                                        [A_BUILTIN] = "func",  [A_REF] = "ref",
                                        [A_LIST] = "list",     [A_MAP] = "map",
                                        [A_RANGE] = "range",   [AN_ITERATOR] = "iterator",
                                        [A_FUNCTION] = "func", [A_GENERATOR] = "generator",
                                        [A_POOL] = "pool"};
    return datum.sort == AN_INSTANCE ? datum.instance->lineage.items[0]->name.text
                                     : names[datum.sort];
}

// The fewest digits that give the number back, as a whole number and a power of ten. Just above a
// power of two the gaps widen, so the neighbour above the nearest digits may serve where those
// fail.
static uint64_t shortest_digits(double magnitude, int *power)
{
    char text[48];
    for (int decimals = 0;; decimals++) {
        snprintf(text, sizeof text, "%.*e", decimals, magnitude);
        uint64_t nearest = 0;
        const char *next = text;
        for (; *next != 'e'; next++)
            nearest = *next == '.' ? nearest : nearest * 10 + (*next - '0');
        *power = (int)strtol(next + 1, NULL, 10) - decimals;
        for (uint64_t digits = nearest; digits <= nearest + 1; digits++) {
            snprintf(text, sizeof text, "%" PRIu64 "e%d", digits, *power);
            if (strtod(text, NULL) == magnitude)
                return digits;
        }
    }
}

static void print_real(Buffer *out, double real)
{
    static const char zeros[] = "0000000000000000";
    if (signbit(real) && !isnan(real))
        buffer_add_string(out, "-");
    if (!isfinite(real)) {
        buffer_add_string(out, isnan(real) ? "nan" : "inf");
        return;
    }
    char digits[24];
    int power;
    int count = snprintf(digits, sizeof digits, "%" PRIu64, shortest_digits(fabs(real), &power));
    int point = count + power;
    if (point > 16 || point < -3)
        buffer_format(out, "%c%s%se%+03d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    else if (point <= 0)
        buffer_format(out, "0.%.*s%s", -point, zeros, digits);
    else if (power >= 0)
        buffer_format(out, "%s%.*s.0", digits, power, zeros);
    else
        buffer_format(out, "%.*s.%s", point, digits, digits + point);
}

static void print_element(World *world, Buffer *out, Datum datum)
{
    static const char special[] = "\n\t\r\\\"", letters[] = "ntr\\\"";
    if (datum.sort != A_STRING) {
        datum_print(world, out, datum);
        return;
    }
    world_spend(world, (int64_t)datum.text.length);
    buffer_add_string(out, "\"");
    for (size_t i = 0; i < datum.text.length; i++) {
        const char *found = memchr(special, datum.text.bytes[i], sizeof special - 1);
        if (found)
            buffer_format(out, "\\%c", letters[found - special]);
        else
            buffer_add(out, text_slice(datum.text, i, i + 1));
    }
    buffer_add_string(out, "\"");
}

static void print_collection(World *world, Buffer *out, Collection *collection, bool is_map)
{
    if (collection->is_being_printed) {
        buffer_add_string(out, is_map ? "{...}" : "[...]");
        return;
    }
    collection->is_being_printed = true;
    buffer_add_string(out, is_map ? "{" : "[");
    for (uint32_t i = 0; i < collection->items.count; i++) {
        buffer_add_string(out, i > 0 ? ", " : "");
        if (is_map) {
            print_element(world, out, collection->keys.items[i]);
            buffer_add_string(out, ": ");
        }
        print_element(world, out, collection->items.items[i]);
    }
    buffer_add_string(out, is_map ? "}" : "]");
    collection->is_being_printed = false;
}

static void print_named(Buffer *out, const char *type, const char *name)
{
    buffer_format(out, "<%s%s%s>", type, name ? " " : "", name ? name : "");
}

void datum_print(World *world, Buffer *out, Datum datum)
{
    world_spend(world, datum.sort == A_STRING ? (int64_t)datum.text.length : 1);
    const char *type = datum_type(datum);
    switch (datum.sort) {
    case A_NIL:
    case A_DONE: buffer_add_string(out, type); break;
    case A_BOOL: buffer_add_string(out, datum.truth ? "true" : "false"); break;
    case AN_INT: buffer_format(out, "%" PRId64, datum.integer); break;
    case A_FLOAT: print_real(out, datum.real); break;
    case A_STRING: buffer_add(out, datum.text); break;
    case A_LIST:
    case A_MAP: print_collection(world, out, datum.collection, datum.sort == A_MAP); break;
    case A_RANGE:
        buffer_format(out, "range(%" PRId64 ", %" PRId64 ", %" PRId64 ")", datum.range->from,
                      datum.range->to, datum.range->step);
        break;
    case A_BUILTIN: print_named(out, type, datum.text.bytes); break;
    case A_FUNCTION: print_named(out, type, datum.function->code->name.text); break;
    case A_GENERATOR: print_named(out, type, datum.generator->function.code->name.text); break;
    default: print_named(out, type, NULL);
    }
}
