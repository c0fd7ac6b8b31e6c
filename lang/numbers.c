#include "lang/numbers.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// digits × 10^exponent
typedef struct {
    unsigned long long digits;
    int exponent;
} Decimal;

static double decimal_value(Decimal decimal)
{
    char text[40];
    snprintf(text, sizeof text, "%llue%d", decimal.digits, decimal.exponent);
    return strtod(text, NULL);
}

static Decimal round_to_digits(double value, int count)
{
    char text[40];
    snprintf(text, sizeof text, "%.*e", count - 1, value);
    Decimal decimal = {0};
    const char *next = text;
    for (; *next != 'e'; next++) {
        if (*next != '.')
            decimal.digits = 10 * decimal.digits + (unsigned)(*next - '0');
    }
    decimal.exponent = (int)strtol(next + 1, NULL, 10) - (count - 1);
    return decimal;
}

// A normal double that has a form of at most 15 digits shows it when rounded to 15. At a power of
// two the doubles below lie closer than those above, so the nearest decimal may miss where the next
// one up reads back.
static Decimal shortest_decimal(double value)
{
    for (int count = value < DBL_MIN ? 1 : DBL_DIG; count < DBL_DECIMAL_DIG; count++) {
        Decimal nearest = round_to_digits(value, count);
        Decimal above = {nearest.digits + 1, nearest.exponent};
        if (decimal_value(nearest) == value)
            return nearest;
        if (decimal_value(above) == value)
            return above;
    }
    return round_to_digits(value, DBL_DECIMAL_DIG);
}

// From 2^-6 to 2^52, a double's fraction fits into 64 bits with room to multiply it by ten.
static bool has_short_fraction(double value)
{
    return value >= 0x1p-6 && value < 0x1p52;
}

// Steele and White (1990): give one digit after another, until the rest is nearer to 0 or to 1 than
// the neighbouring doubles' halves of the way. All is scaled by 2^shift, so that it is exact.
static Decimal generate_digits(double value)
{
    int exponent;
    double mantissa = frexp(value, &exponent);
    int shift = DBL_MANT_DIG + 2 - exponent;
    uint64_t rest = (uint64_t)ldexp(mantissa, DBL_MANT_DIG + 2), one = (uint64_t)1 << shift;
    uint64_t above = 2, below = mantissa == 0.5 ? 1 : 2;
    for (Decimal decimal = {0};; decimal.exponent--, rest *= 10, above *= 10, below *= 10) {
        decimal.digits = 10 * decimal.digits + (rest >> shift);
        rest &= one - 1;
        bool may_stay = rest < below, may_rise = one - rest < above;
        bool is_nearer_above = rest + decimal.digits % 2 > one / 2; // a tie goes to the even digit
        if (may_stay || may_rise) {
            decimal.digits += may_rise && (!may_stay || is_nearer_above);
            return decimal;
        }
    }
}

unsigned float_write_searches(double value)
{
    value = fabs(value);
    if (!isfinite(value) || value == 0 || has_short_fraction(value))
        return 0;
    if (value < DBL_MIN)
        return 8;
    return value > 1e-40 && value < 1e40 ? 1 : 2;
}

static void write_positive(Buffer *buffer, double value)
{
    static const char zeros[] = "0000000000000000";
    Decimal decimal = has_short_fraction(value) ? generate_digits(value) : shortest_decimal(value);
    for (; decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%llu", decimal.digits);
    int before_point = count + decimal.exponent;

    if (before_point > 16 || before_point < -3)
        buffer_format(buffer, "%c%s%se%+03d", digits[0], count > 1 ? "." : "", digits + 1,
                      before_point - 1);
    else if (before_point <= 0)
        buffer_format(buffer, "0.%.*s%s", -before_point, zeros, digits);
    else if (before_point >= count)
        buffer_format(buffer, "%s%.*s.0", digits, before_point - count, zeros);
    else
        buffer_format(buffer, "%.*s.%s", before_point, digits, digits + before_point);
}

void float_write(Buffer *buffer, double value)
{
    if (isnan(value)) {
        buffer_add_string(buffer, "nan");
        return;
    }
    buffer_add_string(buffer, signbit(value) ? "-" : "");
    if (isinf(value) || value == 0)
        buffer_add_string(buffer, value == 0 ? "0.0" : "inf");
    else
        write_positive(buffer, fabs(value));
}

static bool skip_one_of(Text *rest, const char *choices)
{
    if (rest->length == 0 || rest->bytes[0] == '\0' || !strchr(choices, rest->bytes[0]))
        return false;
    *rest = text_slice(*rest, 1, rest->length);
    return true;
}

static bool skip_digits(Text *rest)
{
    size_t length = rest->length;
    while (skip_one_of(rest, "0123456789"))
        continue;
    return rest->length < length;
}

bool int_parse(Text text, int64_t *value)
{
    bool negative = text_starts_with(text, "-");
    skip_one_of(&text, "+-");
    uint64_t magnitude = 0, largest = (uint64_t)INT64_MAX + negative;
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = (unsigned)(text.bytes[i] - '0');
        if (digit > 9 || magnitude > (largest - digit) / 10)
            return false;
        magnitude = 10 * magnitude + digit;
    }
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return text.length > 0;
}

// [sign] digits ["." digits] [("e" | "E") [sign] digits]
static bool is_decimal_literal(Text rest)
{
    skip_one_of(&rest, "+-");
    if (!skip_digits(&rest) || (skip_one_of(&rest, ".") && !skip_digits(&rest)))
        return false;
    if (!skip_one_of(&rest, "eE"))
        return rest.length == 0;
    skip_one_of(&rest, "+-");
    return skip_digits(&rest) && rest.length == 0;
}

bool float_parse(Text text, double *value)
{
    if (!is_decimal_literal(text))
        return false;
    Buffer terminated = {0};
    buffer_add(&terminated, text);
    *value = strtod(buffer_string(&terminated), NULL);
    buffer_free(&terminated);
    return !isinf(*value);
}

bool float_parse_written(Text text, double *value)
{
    if (text_equals(text, text_of("nan")))
        *value = NAN;
    else if (text_equals(text, text_of("inf")))
        *value = INFINITY;
    else if (text_equals(text, text_of("-inf")))
        *value = -INFINITY;
    else
        return float_parse(text, value);
    return true;
}
