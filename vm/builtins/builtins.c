// The table of built-ins, and all of them that do not deal in text.
#include <inttypes.h>
#include <math.h>

#include "lang/arithmetic.h"
#include "lang/numbers.h"
#include "vm/builtins/builtins.h"
#include "vm/data/collections.h"
#include "vm/data/operators.h"
#include "vm/heap/collector.h"
#include "vm/interpreter/interpreter.h"

BuiltinCode builtin_code(Builtin builtin)
{
    static const BuiltinCode codes[] = {
#define X(id, name, fewest, most) builtin_##name,
        BUILTINS(X)
#undef X
    };
    return codes[builtin];
}

bool fail_argument(Vm *vm, const BuiltinCall *call, uint32_t index, const char *wanted)
{
    static const char *const positions[] = {" as its first argument", " as its second argument",
                                            " as its third argument"};
    Value argument = call->arguments[index];
    fail(vm, "`%s` needs %s%s, but got %s", builtin_signature(call->builtin)->name, wanted,
         call->count > 1 && index < COUNT_OF(positions) ? positions[index] : "",
         named(vm, argument));
    return is_ref(argument) && hint(vm, "`*r` reads the value that the ref `r` leads to");
}

// ---- Numbers ----
//
// The built-ins that compute numbers.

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
static bool choose(Vm *vm, const BuiltinCall *call, ComparisonOutcome outcome)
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

// ---- Collections ----
//
// The built-ins for lists, maps and ranges.

bool builtin_len(Vm *vm, const BuiltinCall *call)
{
    Value value = call->arguments[0];
    switch (value.tag) {
    case TAG_LIST: return give_result(call, int_value(value.as.list->length));
    case TAG_MAP: return give_result(call, int_value(value.as.map->count));
    case TAG_STRING: return give_result(call, int_value(value.as.string->length));
    case TAG_RANGE:
        if (value.as.range->length > INT64_MAX)
            return fail(vm, "the length of %s is too large for an int", shown(vm, value));
        return give_result(call, int_value((int64_t)value.as.range->length));
    default: return fail_argument(vm, call, 0, "a list, a map, a string or a range");
    }
}

bool builtin_map(Vm *vm, const BuiltinCall *call)
{
    return new_map(vm, call->result);
}

static bool expect_map_and_key(Vm *vm, const BuiltinCall *call)
{
    Value key = value_read(&call->arguments[1]);
    return expect_tag(vm, call, 0, TAG_MAP, "a map") && check_key(vm, key) &&
           charge_for_lookup(vm, call->arguments[0].as.map, key);
}

bool builtin_has(Vm *vm, const BuiltinCall *call)
{
    return expect_map_and_key(vm, call) &&
           give_result(call, bool_value(map_find(call->arguments[0].as.map, call->arguments[1])));
}

bool builtin_remove(Vm *vm, const BuiltinCall *call)
{
    if (!expect_map_and_key(vm, call))
        return false;
    map_remove(vm, call->arguments[0].as.map, call->arguments[1]);
    return give_result(call, NIL_VALUE);
}

bool builtin_keys(Vm *vm, const BuiltinCall *call)
{
    if (!expect_tag(vm, call, 0, TAG_MAP, "a map"))
        return false;
    const Map *map = call->arguments[0].as.map;
    List *keys = new_list(vm, map->count);
    if (!keys)
        return false;
    uint32_t cursor = 0;
    for (const Entry *entry; (entry = map_next_entry(map, &cursor));)
        list_append(vm, keys, entry_key(entry));
    return give_result(call, list_value(keys));
}

bool builtin_iter(Vm *vm, const BuiltinCall *call)
{
    Value source = call->arguments[0];
    if (source.tag != TAG_LIST && source.tag != TAG_STRING && source.tag != TAG_RANGE)
        return fail_argument(vm, call, 0, "a list, a string or a range");
    Iterator *iterator = heap_allocate(&vm->heap, TAG_ITERATOR, sizeof(Iterator));
    if (!iterator)
        return false;
    iterator->source = source;
    iterator->position = 0;
    heap_filled(&vm->heap, &iterator->header);
    return give_result(call, object_value(TAG_ITERATOR, iterator));
}

bool builtin_list(Vm *vm, const BuiltinCall *call)
{
    Value length = call->arguments[0], element = value_read(&call->arguments[1]);
    if (length.tag != TAG_INT || length.as.integer < 0)
        return fail_argument(vm, call, 0, "a length of 0 or more");
    List *list = new_list(vm, (uint64_t)length.as.integer);
    if (!list)
        return false;
    for (int64_t i = 0; i < length.as.integer; i++)
        list_append(vm, list, element);
    return give_result(call, list_value(list));
}

bool builtin_push(Vm *vm, const BuiltinCall *call)
{
    return expect_tag(vm, call, 0, TAG_LIST, "a list") &&
           list_push(vm, call->arguments[0].as.list, call->arguments[1]) &&
           give_result(call, NIL_VALUE);
}

bool builtin_pop(Vm *vm, const BuiltinCall *call)
{
    if (!expect_tag(vm, call, 0, TAG_LIST, "a list"))
        return false;
    if (call->arguments[0].as.list->length > 0)
        return give_result(call, list_pop(vm, call->arguments[0].as.list));
    fail(vm, "cannot pop from an empty list");
    return hint(vm, "test `len(list) > 0` first");
}

bool builtin_slice(Vm *vm, const BuiltinCall *call)
{
    Value whole = value_read(&call->arguments[0]);
    if (whole.tag != TAG_LIST && whole.tag != TAG_STRING)
        return fail_argument(vm, call, 0, "a list or a string");
    if (!expect_tag(vm, call, 1, TAG_INT, "an int") || !expect_tag(vm, call, 2, TAG_INT, "an int"))
        return false;
    int64_t from = call->arguments[1].as.integer, to = call->arguments[2].as.integer;
    uint32_t length = whole.tag == TAG_LIST ? whole.as.list->length : whole.as.string->length;
    if (from < 0 || from > to || to > length) {
        fail(vm, "the slice from %" PRId64 " to %" PRId64 " is out of range for length %" PRIu32,
             from, to, length);
        return hint(vm, "`slice(x, from, to)` needs 0 <= from <= to <= len(x)");
    }
    if (whole.tag == TAG_STRING)
        return new_string(vm, string_part(whole.as.string, (uint32_t)from, (uint32_t)to),
                          call->result);
    const Value *first = from < to ? &whole.as.list->items->values[from] : NULL;
    return list_from_values(vm, first, (uint32_t)(to - from), call->result);
}

bool builtin_range(Vm *vm, const BuiltinCall *call)
{
    for (uint32_t i = 0; i < call->count; i++)
        if (!expect_tag(vm, call, i, TAG_INT, "an int"))
            return false;
    int64_t from = call->count > 1 ? call->arguments[0].as.integer : 0;
    int64_t to = call->arguments[call->count > 1].as.integer;
    int64_t step = call->count > 2 ? call->arguments[2].as.integer : 1;
    if (step == 0)
        return fail(vm, "the step of a range cannot be 0");
    IntRange *range = new_range(vm, from, to, step);
    return range && give_result(call, object_value(TAG_RANGE, range));
}

// ---- Lifetimes ----
//
// The built-ins through which a program meets the collector.

// The one instruction that collects in its middle. It holds no pointer into the heap meanwhile.
bool builtin_gc(Vm *vm, const BuiltinCall *call)
{
    return collect_on_request(vm) && give_result(call, NIL_VALUE);
}

bool builtin_weak(Vm *vm, const BuiltinCall *call)
{
    Value target = call->arguments[0];
    if (target.tag != TAG_LIST && target.tag != TAG_MAP && target.tag != TAG_CLOSURE &&
        target.tag != TAG_FUNCTION && target.tag != TAG_GENERATOR && target.tag != TAG_INSTANCE)
        return fail_argument(vm, call, 0, "a list, a map, a closure, a generator or an instance");
    Weak *weak = heap_allocate(&vm->heap, TAG_WEAK, sizeof(Weak));
    if (!weak)
        return false;
    weak->target = target;
    heap_track_weak(&vm->heap, weak);
    return give_result(call, object_value(TAG_WEAK, weak));
}

bool builtin_free(Vm *vm, const BuiltinCall *call)
{
    Value value = call->arguments[0];
    if (value.tag != TAG_LIST && value.tag != TAG_MAP && value.tag != TAG_INSTANCE)
        return fail_argument(vm, call, 0, "a list, a map or an instance");
    return heap_free(&vm->heap, value.as.object) && give_result(call, NIL_VALUE);
}

// The map is made, or loaded, at the first call, so a program without one pays nothing.
bool builtin_persistent(Vm *vm, const BuiltinCall *call)
{
    if (vm->persistent.tag == TAG_NIL) {
        if (!vm->make_persistent(vm, &vm->persistent))
            return false;
        heap_pin(&vm->heap, vm->persistent.as.object);
    }
    return give_result(call, vm->persistent);
}

bool builtin_pool(Vm *vm, const BuiltinCall *call)
{
    const PoolHooks *pools = vm->heap.collector->pools;
    PoolName pool = {.depth = (uint32_t)(vm->frame - vm->frames),
                     .serial = pools ? pools->current_serial(&vm->heap) : 0};
    return give_result(call, (Value){{.pool = pool}, TAG_POOL});
}

bool builtin_keep(Vm *vm, const BuiltinCall *call)
{
    const PoolHooks *pools = vm->heap.collector->pools;
    Value value = value_read(&call->arguments[0]);
    return expect_tag(vm, call, 1, TAG_POOL, "a pool") &&
           (!pools ||
            pools->keep(&vm->heap, call->arguments[1].as.pool, value_heap_object(value))) &&
           give_result(call, value);
}
