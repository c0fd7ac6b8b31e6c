// The built-ins that compute numbers.
#include "lang/numbers.h"

#include <math.h>

#include "lang/arithmetic.h"
#include "vm/builtins/builtins.h"
#include "vm/data/operators.h"

static bool expect_numbers(Vm *vm, const BuiltinCall *call)
{
    for (uint32_t i = 0; i < call->count; i++)
        if (!is_number(call->arguments[i]))
            return fail_argument(vm, call, i, "a number");
    return true;
}

static bool parse_number(Vm *vm, const BuiltinCall *call, Tag wanted)
{
    if (!expect_tag(vm, call, 0, TAG_STRING, "a number or a string") ||
        !charge_work(vm, call->arguments[0].as.string->size +
                             (wanted == TAG_FLOAT ? WORK_PER_FLOAT : 0)))
        return false;
    Text text = text_trim(string_text(call->arguments[0].as.string));
    Value number = {.tag = wanted};
    bool is_valid = wanted == TAG_INT ? int_parse(text, &number.as.integer)
                                      : float_parse(text, &number.as.real);
    return give_result(call, is_valid ? number : NIL_VALUE);
}

bool builtin_int(Vm *vm, const BuiltinCall *call)
{
    Value value = value_read(&call->arguments[0]);
    if (value.tag == TAG_INT)
        return give_result(call, value);
    if (value.tag != TAG_FLOAT)
        return parse_number(vm, call, TAG_INT);
    if (value.as.real >= -0x1p63 && value.as.real < 0x1p63)
        return give_result(call, int_value((int64_t)value.as.real));
    return fail(vm, "%s is out of range for an int", named(vm, value));
}

bool builtin_float(Vm *vm, const BuiltinCall *call)
{
    if (is_number(call->arguments[0]))
        return give_result(call, float_value(number_as_float(call->arguments[0])));
    return parse_number(vm, call, TAG_FLOAT);
}

bool builtin_abs(Vm *vm, const BuiltinCall *call)
{
    Value value = value_read(&call->arguments[0]);
    if (value.tag == TAG_INT)
        return give_result(call,
                           value.as.integer < 0 ? int_value(int_neg(value.as.integer)) : value);
    return expect_numbers(vm, call) && give_result(call, float_value(fabs(value.as.real)));
}

// The second argument if it stands so to the first, else the first. NaN stands in no order.
static bool choose(Vm *vm, const BuiltinCall *call, Outcome outcome)
{
    if (!expect_numbers(vm, call))
        return false;
    bool is_second = compare_numbers(call->arguments[1], call->arguments[0]) == outcome;
    return give_result(call, value_read(&call->arguments[is_second]));
}

bool builtin_min(Vm *vm, const BuiltinCall *call)
{
    return choose(vm, call, IS_LESS);
}

bool builtin_max(Vm *vm, const BuiltinCall *call)
{
    return choose(vm, call, IS_GREATER);
}

bool builtin_sqrt(Vm *vm, const BuiltinCall *call)
{
    return expect_numbers(vm, call) &&
           give_result(call, float_value(sqrt(number_as_float(call->arguments[0]))));
}
