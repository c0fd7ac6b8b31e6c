// What the unary and binary operators compute.
#include <math.h>
#include <string.h>

#include "tests/random/evaluator/world.h"

static bool is_numeric(Datum datum)
{
    return datum.sort == AN_INT || datum.sort == A_FLOAT;
}

static bool same_location(const Location *a, const Location *b)
{
    if (a->kind != b->kind || a->variable != b->variable || !data_equal(a->holder, b->holder))
        return false;
    return a->kind == IN_FIELD ? strcmp(a->field, b->field) == 0 : data_equal(a->key, b->key);
}

bool data_equal(Datum a, Datum b)
{
    if (a.sort == AN_INT && b.sort == A_FLOAT)
        return (double)a.integer == b.real;
    if (a.sort == A_FLOAT && b.sort == AN_INT)
        return data_equal(b, a);
    if (a.sort != b.sort)
        return false;
    switch (a.sort) {
    case A_NIL:
    case A_DONE: return true;
    case A_BOOL: return a.truth == b.truth;
    case A_POOL:
    case AN_INT: return a.integer == b.integer;
    case A_FLOAT: return a.real == b.real;
    case A_STRING:
    case A_BUILTIN: return text_equals(a.text, b.text);
    case A_REF: return same_location(a.ref, b.ref);
    default: return a.identity == b.identity;
    }
}

Datum compute_unary(World *world, Operator op, Datum a)
{
    if (op == OPERATOR_NOT) {
        REQUIRE(world, a.sort == A_BOOL);
        return BOOL_DATUM(!a.truth);
    }
    if (op == OPERATOR_NEG && a.sort == A_FLOAT)
        return FLOAT_DATUM(-a.real);
    uint64_t bits = datum_integer(world, a);
    return INT_DATUM(op == OPERATOR_NEG ? -bits : ~bits);
}

static bool is_less(World *world, Datum a, Datum b)
{
    if (a.sort == AN_INT && b.sort == AN_INT)
        return a.integer < b.integer;
    if (a.sort != A_STRING || b.sort != A_STRING)
        return datum_real(world, a) < datum_real(world, b);
    size_t i = 0, j = 0;
    while (i < a.text.length && j < b.text.length) {
        int32_t difference = utf8_read(a.text, &i) - utf8_read(b.text, &j);
        if (difference != 0)
            return difference < 0;
    }
    return j < b.text.length;
}

static Datum on_integers(World *world, Operator op, int64_t a, int64_t b)
{
    uint64_t x = a, y = b;
    switch (op) {
    case OPERATOR_ADD: return INT_DATUM(x + y);
    case OPERATOR_SUB: return INT_DATUM(x - y);
    case OPERATOR_MUL: return INT_DATUM(x * y);
    case OPERATOR_AND: return INT_DATUM(x & y);
    case OPERATOR_OR: return INT_DATUM(x | y);
    case OPERATOR_XOR: return INT_DATUM(x ^ y);
    case OPERATOR_SHL: return INT_DATUM(x << y % 64);
    case OPERATOR_SHR: return INT_DATUM(a < 0 ? ~(~x >> y % 64) : x >> y % 64);
    default: REQUIRE(world, b != 0);
    }
    if (b == -1)
        return INT_DATUM(op == OPERATOR_DIV ? -x : 0);
    return INT_DATUM(op == OPERATOR_DIV ? a / b : a % b);
}

static Datum on_reals(World *world, Operator op, double a, double b)
{
    switch (op) {
    case OPERATOR_ADD: return FLOAT_DATUM(a + b);
    case OPERATOR_SUB: return FLOAT_DATUM(a - b);
    case OPERATOR_MUL: return FLOAT_DATUM(a * b);
    case OPERATOR_DIV: return FLOAT_DATUM(a / b);
    case OPERATOR_MOD: return FLOAT_DATUM(fmod(a, b));
    default: world_end(world, EVALUATION_FAILED);
    }
}

static Datum join(World *world, Datum a, Datum b)
{
    if (a.sort == A_STRING) {
        buffer_clear(&world->scratch);
        buffer_add(&world->scratch, a.text);
        buffer_add(&world->scratch, b.text);
        return string_datum(world, buffer_text(&world->scratch));
    }
    REQUIRE(world, a.sort == A_LIST);
    Datum both = list_datum(world, a.collection->items.items, a.collection->items.count);
    world_spend(world, b.collection->items.count);
    for (uint32_t i = 0; i < b.collection->items.count; i++)
        VECTOR_PUSH(world->arena, &both.collection->items, b.collection->items.items[i]);
    return both;
}

Datum compute_binary(World *world, Operator op, Datum a, Datum b)
{
    switch (op) {
    case OPERATOR_EQ: return BOOL_DATUM(data_equal(a, b));
    case OPERATOR_NE: return BOOL_DATUM(!data_equal(a, b));
    case OPERATOR_LT: return BOOL_DATUM(is_less(world, a, b));
    case OPERATOR_GT: return BOOL_DATUM(is_less(world, b, a));
    case OPERATOR_LE: return BOOL_DATUM(is_less(world, a, b) || data_equal(a, b));
    case OPERATOR_GE: return BOOL_DATUM(is_less(world, b, a) || data_equal(a, b));
    default: break;
    }
    if (a.sort == AN_INT && b.sort == AN_INT)
        return on_integers(world, op, a.integer, b.integer);
    if (is_numeric(a) && is_numeric(b))
        return on_reals(world, op, datum_real(world, a), datum_real(world, b));
    REQUIRE(world, op == OPERATOR_ADD && a.sort == b.sort);
    return join(world, a, b);
}
