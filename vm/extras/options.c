#include "vm/options.h"

#include <string.h>

#include "base/suggest.h"
#include "base/text.h"

// Digits and, for a size, one of K, M and G.
static bool parse_amount(const char *text, bool is_size, uint64_t *amount)
{
    static const char units[] = "KkMmGg";
    size_t digits = strspn(text, "0123456789");
    const char *unit = is_size && text[digits] ? strchr(units, text[digits]) : NULL;
    if (digits == 0 || text[digits + (unit != NULL)] != '\0')
        return false;
    uint64_t number = 0;
    for (size_t i = 0; i < digits; i++)
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, text[i] - '0', &number))
            return false;
    uint64_t scale = unit ? (uint64_t)1024 << (10 * ((unit - units) / 2)) : 1;
    if (__builtin_mul_overflow(number, scale, &number))
        return false;
    *amount = number;
    return true;
}

static const char *set_limit(Arena *arena, uint64_t *limit, bool is_size, const char *name,
                             const char *value)
{
    if (parse_amount(value, is_size, limit))
        return NULL;
    return arena_format(arena, "--%s takes %s, not `%s`", name,
                        is_size ? "a size such as 4096, 64K, 8M or 1G" : "a whole number", value);
}

static const char *set_collector(Arena *arena, RunOptions *options, const char *value)
{
    Suggestion suggestion = {.typed = value};
    for (size_t i = 0; collector_name(i); i++) {
        if (strcmp(collector_name(i), value) == 0) {
            options->collector = collector_name(i);
            return NULL;
        }
        suggestion_offer(&suggestion, collector_name(i));
    }
    Buffer problem = {0};
    buffer_format(&problem, "there is no collector `%s`; ", value);
    if (suggestion.best)
        buffer_format(&problem, "did you mean `%s`?", suggestion.best);
    for (size_t i = 0; !suggestion.best && collector_name(i); i++)
        buffer_format(&problem, "%s %s", i == 0 ? "--gc takes" : ",", collector_name(i));
    return buffer_finish(&problem, arena).bytes;
}

static const char *set_jit(Arena *arena, RunOptions *options, const char *value)
{
    static const char *const modes[] = {
        [JIT_OFF] = "off", [JIT_HOT] = "hot", [JIT_ALWAYS] = "always"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (strcmp(modes[i], value) == 0) {
            options->jit = (JitMode)i;
            return NULL;
        }
    }
    return arena_format(arena, "--jit takes hot, off or always, not `%s`", value);
}

static const char *set_flag(Arena *arena, RunOptions *options, const char *name)
{
    if (strcmp(name, "gc-stress") == 0)
        options->gc_stress = true;
    else if (strcmp(name, "no-fuse") == 0)
        options->fuse = false;
    else
        return arena_format(arena, "--%s is no flag of a run", name);
    return NULL;
}

const char *run_options_set(Arena *arena, RunOptions *options, const char *name, const char *value)
{
    if (!value)
        return set_flag(arena, options, name);
    if (strcmp(name, "max-steps") == 0)
        return set_limit(arena, &options->max_steps, false, name, value);
    if (strcmp(name, "max-depth") == 0)
        return set_limit(arena, &options->max_depth, false, name, value);
    if (strcmp(name, "max-heap") == 0)
        return set_limit(arena, &options->max_heap, true, name, value);
    if (strcmp(name, "max-output") == 0)
        return set_limit(arena, &options->max_output, true, name, value);
    if (strcmp(name, "gc") == 0)
        return set_collector(arena, options, value);
    if (strcmp(name, "jit") == 0)
        return set_jit(arena, options, value);
    return arena_format(arena, "--%s is no option of a run that takes a value", name);
}
