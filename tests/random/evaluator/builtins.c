// The built-in functions, found by name.
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/random/evaluator/world.h"

#define BUILTIN(name) static Datum run_##name(World *world, Data given)
#define FIRST (given.items[0])
#define SECOND (given.items[1])

static const char white_space[] = " \t\n\r\f\v", decimal_digits[] = "0123456789";

static Text text_argument(World *world, Datum datum)
{
    REQUIRE(world, datum.sort == A_STRING);
    return datum.text;
}

static Data *list_argument(World *world, Datum datum)
{
    REQUIRE(world, datum.sort == A_LIST);
    return &datum.collection->items;
}

static Buffer *printed(World *world, Data given, const char *between)
{
    buffer_clear(&world->scratch);
    for (uint32_t i = 0; i < given.count; i++) {
        buffer_add_string(&world->scratch, i > 0 ? between : "");
        datum_print(world, &world->scratch, given.items[i]);
    }
    return &world->scratch;
}

BUILTIN(print)
{
    buffer_add(&world->output, buffer_text(printed(world, given, " ")));
    buffer_add_string(&world->output, "\n");
    return NOTHING;
}

BUILTIN(write)
{
    buffer_add(&world->output, buffer_text(printed(world, given, "")));
    return NOTHING;
}

BUILTIN(str)
{
    return string_datum(world, buffer_text(printed(world, given, "")));
}

BUILTIN(read_line)
{
    (void)given;
    Text line;
    return text_take_line(&world->options.input, &line) ? string_datum(world, line) : NOTHING;
}

BUILTIN(args)
{
    for (uint32_t i = 0; i < world->options.arguments.count; i++)
        VECTOR_PUSH(world->arena, &given,
                    string_datum(world, text_of(world->options.arguments.items[i])));
    return list_datum(world, given.items, given.count);
}

BUILTIN(len)
{
    return INT_DATUM(datum_length(world, FIRST));
}

BUILTIN(map)
{
    (void)given;
    return (Datum){A_MAP, .collection = ARENA_NEW(world->arena, Collection)};
}

BUILTIN(persistent)
{
    (void)given;
    if (world->persistent.sort != A_MAP)
        world->persistent = (Datum){A_MAP, .collection = ARENA_NEW(world->arena, Collection)};
    return world->persistent;
}

BUILTIN(has)
{
    return BOOL_DATUM(map_position(world, FIRST, SECOND) != NO_INDEX);
}

static void drop(Data *data, uint32_t position)
{
    data->count--;
    for (uint32_t i = position; i < data->count; i++)
        data->items[i] = data->items[i + 1];
}

BUILTIN(remove)
{
    uint32_t position = map_position(world, FIRST, SECOND);
    if (position != NO_INDEX) {
        drop(&FIRST.collection->keys, position);
        drop(&FIRST.collection->items, position);
    }
    return NOTHING;
}

BUILTIN(keys)
{
    REQUIRE(world, FIRST.sort == A_MAP);
    return list_datum(world, FIRST.collection->keys.items, FIRST.collection->keys.count);
}

BUILTIN(iter)
{
    REQUIRE(world, FIRST.sort == A_LIST || FIRST.sort == A_STRING || FIRST.sort == A_RANGE);
    Cursor *cursor = ARENA_NEW(world->arena, Cursor);
    cursor->source = FIRST;
    return (Datum){AN_ITERATOR, .cursor = cursor};
}

BUILTIN(list)
{
    REQUIRE(world, datum_integer(world, FIRST) >= 0);
    world_spend(world, FIRST.integer);
    Datum list = list_datum(world, NULL, 0);
    for (int64_t i = 0; i < FIRST.integer; i++)
        VECTOR_PUSH(world->arena, &list.collection->items, SECOND);
    return list;
}

BUILTIN(push)
{
    Data *items = list_argument(world, FIRST);
    VECTOR_PUSH(world->arena, items, SECOND);
    return NOTHING;
}

BUILTIN(pop)
{
    Data *items = list_argument(world, FIRST);
    REQUIRE(world, items->count > 0);
    return VECTOR_POP(items);
}

BUILTIN(slice)
{
    return datum_slice(world, FIRST, datum_integer(world, SECOND),
                       datum_integer(world, given.items[2]));
}

BUILTIN(range)
{
    Steps *range = ARENA_NEW(world->arena, Steps);
    range->from = given.count > 1 ? datum_integer(world, FIRST) : 0;
    range->to = datum_integer(world, given.count > 1 ? SECOND : FIRST);
    range->step = given.count > 2 ? datum_integer(world, given.items[2]) : 1;
    REQUIRE(world, range->step != 0);
    return (Datum){A_RANGE, .range = range};
}

BUILTIN(split)
{
    Text text = text_argument(world, FIRST);
    Data words = {0};
    for (size_t start = 0, end = 0; end <= text.length; end++) {
        if (end < text.length && !memchr(white_space, text.bytes[end], sizeof white_space - 1))
            continue;
        if (start < end)
            VECTOR_PUSH(world->arena, &words, string_datum(world, text_slice(text, start, end)));
        start = end + 1;
    }
    return list_datum(world, words.items, words.count);
}

BUILTIN(type)
{
    return string_datum(world, text_of(datum_type(FIRST)));
}

BUILTIN(fixed)
{
    double real = datum_real(world, FIRST);
    REQUIRE(world, datum_integer(world, SECOND) >= 0 && SECOND.integer <= 100);
    return string_datum(world, text_of(isnan(real) ? "nan"
                                                   : arena_format(world->arena, "%.*f",
                                                                  (int)SECOND.integer, real)));
}

// Moves past an optional sign and some digits. Without a digit it gives NULL.
static const char *past_digits(const char *next, bool may_have_sign)
{
    next += may_have_sign && (*next == '+' || *next == '-');
    size_t count = strspn(next, decimal_digits);
    return count > 0 ? next + count : NULL;
}

static bool is_decimal(Text text, bool may_be_float)
{
    text = text_trim(text);
    const char *next = past_digits(text.bytes, true);
    if (may_be_float && next && *next == '.')
        next = past_digits(next + 1, false);
    if (may_be_float && next && (*next == 'e' || *next == 'E'))
        next = past_digits(next + 1, true);
    return next == text.bytes + text.length;
}

BUILTIN(int)
{
    if (FIRST.sort == A_STRING) {
        errno = 0;
        int64_t integer = strtoll(FIRST.text.bytes, NULL, 10);
        return errno == 0 && is_decimal(FIRST.text, false) ? INT_DATUM(integer) : NOTHING;
    }
    if (FIRST.sort != A_FLOAT)
        return INT_DATUM(datum_integer(world, FIRST));
    REQUIRE(world, FIRST.real >= -0x1p63 && FIRST.real < 0x1p63);
    return INT_DATUM(FIRST.real);
}

BUILTIN(float)
{
    if (FIRST.sort != A_STRING)
        return FLOAT_DATUM(datum_real(world, FIRST));
    double real = strtod(FIRST.text.bytes, NULL);
    return isfinite(real) && is_decimal(FIRST.text, true) ? FLOAT_DATUM(real) : NOTHING;
}

BUILTIN(abs)
{
    if (FIRST.sort == A_FLOAT)
        return FLOAT_DATUM(fabs(FIRST.real));
    return datum_integer(world, FIRST) < 0 ? compute_unary(world, OPERATOR_NEG, FIRST) : FIRST;
}

static Datum extreme(World *world, Data given, Operator beats)
{
    REQUIRE(world, FIRST.sort != A_STRING);
    return compute_binary(world, beats, SECOND, FIRST).truth ? SECOND : FIRST;
}

BUILTIN(min)
{
    return extreme(world, given, OPERATOR_LT);
}

BUILTIN(max)
{
    return extreme(world, given, OPERATOR_GT);
}

BUILTIN(sqrt)
{
    return FLOAT_DATUM(sqrt(datum_real(world, FIRST)));
}

BUILTIN(ord)
{
    Text text = text_argument(world, FIRST);
    REQUIRE(world, datum_length(world, FIRST) == 1);
    return INT_DATUM(utf8_read(text, &(size_t){0}));
}

BUILTIN(chr)
{
    int64_t code = datum_integer(world, FIRST);
    REQUIRE(world, (0 <= code && code < 0xD800) || (0xE000 <= code && code <= 0x10FFFF));
    char bytes[UTF8_LONGEST];
    return string_datum(world, (Text){bytes, utf8_write((int32_t)code, bytes)});
}

BUILTIN(assert)
{
    REQUIRE(world, FIRST.sort == A_BOOL && FIRST.truth);
    return NOTHING;
}

BUILTIN(gc)
{
    (void)world, (void)given;
    return NOTHING;
}

static Datum run_pool(World *world, Data given)
{
    (void)given;
    return (Datum){A_POOL, .integer = (int64_t)world->depth};
}

static Datum run_keep(World *world, Data given)
{
    REQUIRE(world, given.items[1].sort == A_POOL);
    return given.items[0];
}

Datum apply_builtin(World *world, Text name, Data arguments)
{
#define ROW(name, fewest, most)                                                                    \
    {                                                                                              \
#name, fewest, most, run_##name                                                            \
    }
    static const struct {
        const char *name;
        uint32_t fewest, most;
        Datum (*run)(World *world, Data given);
    } builtins[] = {
        ROW(print, 0, UINT32_MAX),
        ROW(write, 0, UINT32_MAX),
        ROW(read_line, 0, 0),
        ROW(args, 0, 0),
        ROW(len, 1, 1),
        ROW(map, 0, 0),
        ROW(persistent, 0, 0),
        ROW(has, 2, 2),
        ROW(remove, 2, 2),
        ROW(keys, 1, 1),
        ROW(iter, 1, 1),
        ROW(list, 2, 2),
        ROW(push, 2, 2),
        ROW(pop, 1, 1),
        ROW(slice, 3, 3),
        ROW(range, 1, 3),
        ROW(split, 1, 1),
        ROW(str, 1, 1),
        ROW(type, 1, 1),
        ROW(fixed, 2, 2),
        ROW(int, 1, 1),
        ROW(float, 1, 1),
        ROW(abs, 1, 1),
        ROW(min, 2, 2),
        ROW(max, 2, 2),
        ROW(sqrt, 1, 1),
        ROW(ord, 1, 1),
        ROW(chr, 1, 1),
        ROW(assert, 1, 2),
        ROW(gc, 0, 0),
        ROW(pool, 0, 0),
        ROW(keep, 2, 2),
    };
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (strcmp(builtins[i].name, name.bytes) == 0) {
            REQUIRE(world,
                    builtins[i].fewest <= arguments.count && arguments.count <= builtins[i].most);
            return builtins[i].run(world, arguments);
        }
    }
    world_end(world, EVALUATION_GAVE_UP);
}
