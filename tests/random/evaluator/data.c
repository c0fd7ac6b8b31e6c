// Strings, lists, maps and ranges, and the places inside them.
#include "tests/random/evaluator/world.h"

Datum string_datum(World *world, Text text)
{
    world_spend(world, (int64_t)text.length);
    return (Datum){A_STRING,
                   .text = {arena_copy(world->arena, text.bytes, text.length), text.length}};
}

Datum list_datum(World *world, const Datum *items, size_t count)
{
    world_spend(world, (int64_t)count);
    Collection *list = ARENA_NEW(world->arena, Collection);
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(world->arena, &list->items, items[i]);
    return (Datum){A_LIST, .collection = list};
}

int64_t datum_integer(World *world, Datum datum)
{
    REQUIRE(world, datum.sort == AN_INT);
    return datum.integer;
}

double datum_real(World *world, Datum datum)
{
    return datum.sort == A_FLOAT ? datum.real : (double)datum_integer(world, datum);
}

static uint64_t range_length(const Steps *range)
{
    bool rises = range->step > 0;
    int64_t low = rises ? range->from : range->to, high = rises ? range->to : range->from;
    uint64_t stride = rises ? (uint64_t)range->step : -(uint64_t)range->step;
    return low < high ? ((uint64_t)high - (uint64_t)low - 1) / stride + 1 : 0;
}

int64_t datum_length(World *world, Datum datum)
{
    if (datum.sort == A_LIST || datum.sort == A_MAP)
        return datum.collection->items.count;
    if (datum.sort == A_RANGE) {
        REQUIRE(world, range_length(datum.range) <= INT64_MAX);
        return (int64_t)range_length(datum.range);
    }
    REQUIRE(world, datum.sort == A_STRING);
    int64_t length = 0;
    for (size_t offset = 0; offset < datum.text.length; length++)
        utf8_read(datum.text, &offset);
    return length;
}

static size_t character_offset(Text text, int64_t index)
{
    size_t offset = 0;
    for (; index > 0; index--)
        utf8_read(text, &offset);
    return offset;
}

Datum datum_slice(World *world, Datum whole, int64_t from, int64_t to)
{
    REQUIRE(world, whole.sort == A_LIST || whole.sort == A_STRING);
    REQUIRE(world, 0 <= from && from <= to && to <= datum_length(world, whole));
    if (whole.sort == A_LIST)
        return list_datum(world, from < to ? &whole.collection->items.items[from] : NULL,
                          to - from);
    return string_datum(world, text_slice(whole.text, character_offset(whole.text, from),
                                          character_offset(whole.text, to)));
}

// NO_INDEX for a key that the map lacks.
uint32_t map_position(World *world, Datum map, Datum key)
{
    REQUIRE(world, map.sort == A_MAP && (key.sort == AN_INT || key.sort == A_STRING));
    for (uint32_t i = 0; i < map.collection->keys.count; i++)
        if (data_equal(map.collection->keys.items[i], key))
            return i;
    return NO_INDEX;
}

static Datum *element_cell(World *world, Datum holder, Datum key)
{
    REQUIRE(world, holder.sort == A_LIST || holder.sort == A_MAP);
    int64_t index =
        holder.sort == A_MAP ? map_position(world, holder, key) : datum_integer(world, key);
    REQUIRE(world, 0 <= index && index < holder.collection->items.count);
    return &holder.collection->items.items[index];
}

static Datum *cell_of(World *world, const Location *location)
{
    if (location->kind == IN_VARIABLE)
        return location->variable;
    if (location->kind == IN_ELEMENT)
        return element_cell(world, location->holder, location->key);
    REQUIRE(world, location->holder.sort == AN_INSTANCE);
    Binding *field = binding_find(location->holder.instance->fields, location->field);
    REQUIRE(world, field);
    return &field->value;
}

static const Location *followed(World *world, const Location *location)
{
    if (location->kind != BEHIND_REF)
        return location;
    REQUIRE(world, location->holder.sort == A_REF);
    return location->holder.ref;
}

static bool is_element_of(const Location *location, Sort sort)
{
    return location->kind == IN_ELEMENT && location->holder.sort == sort;
}

Datum location_read(World *world, const Location *location)
{
    location = followed(world, location);
    if (!is_element_of(location, A_STRING))
        return *cell_of(world, location);
    int64_t index = datum_integer(world, location->key);
    REQUIRE(world, index < INT64_MAX);
    return datum_slice(world, location->holder, index, index + 1);
}

void location_store(World *world, const Location *location, Datum value)
{
    location = followed(world, location);
    if (is_element_of(location, A_MAP) &&
        map_position(world, location->holder, location->key) == NO_INDEX) {
        VECTOR_PUSH(world->arena, &location->holder.collection->keys, location->key);
        VECTOR_PUSH(world->arena, &location->holder.collection->items, NOTHING);
    }
    *cell_of(world, location) = value;
}

Datum location_reference(World *world, const Location *location)
{
    location = followed(world, location);
    cell_of(world, location);
    Location *ref = ARENA_NEW(world->arena, Location);
    *ref = *location;
    return (Datum){A_REF, .ref = ref};
}

bool cursor_advance(World *world, Cursor *cursor, Datum *item)
{
    Datum source = cursor->source;
    uint64_t index = cursor->index++;
    cursor->has_ended |= index >= (source.sort == A_RANGE ? range_length(source.range)
                                                          : (uint64_t)datum_length(world, source));
    if (cursor->has_ended)
        return false;
    *item = source.sort == A_RANGE ? INT_DATUM(source.range->from + index * source.range->step)
                                   : location_read(world, &(Location){IN_ELEMENT, .holder = source,
                                                                      .key = INT_DATUM(index)});
    return true;
}
