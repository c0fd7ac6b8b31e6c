// How a run ends early: the message of an error or a limit, and then its report.
#include <inttypes.h>

#include "vm/failure.h"

enum { LONGEST_SHOWN = 60 };

bool fail(Vm *vm, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stop(vm, RUN_FAILED);
    vm->message = arena_vformat(&vm->arena, format, arguments);
    va_end(arguments);
    return false;
}

bool hint(Vm *vm, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vm->hint = arena_vformat(&vm->arena, format, arguments);
    va_end(arguments);
    return false;
}

// As it would be typed after --max-heap.
static const char *size_text(Vm *vm, uint64_t size)
{
    static const char *const units[] = {" bytes", "K", "M", "G"};
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && size > 0 && size % 1024 == 0; unit++)
        size /= 1024;
    return arena_format(&vm->arena, "%" PRIu64 "%s", size, units[unit]);
}

static void explain_heap_limit(Vm *vm)
{
    if (vm->heap.is_exhausted) {
        fail(vm, "out of memory below the heap limit of %s", size_text(vm, vm->options.max_heap));
        hint(vm,
             "the machine has no more memory to give, or one list, map or string would pass 2G");
        return;
    }
    fail(vm, "the program needs more memory than the heap limit of %s",
         size_text(vm, vm->options.max_heap));
    hint(vm, "look for data that grows without end, or raise the limit with --max-heap");
}

static void explain_limit(Vm *vm, RunEnd end)
{
    switch (end) {
    case RUN_STEP_LIMIT:
        fail(vm, "the program did not finish within the step limit of %" PRIu64,
             vm->options.max_steps);
        hint(vm, "look for a loop that never ends, or raise the limit with --max-steps");
        break;
    case RUN_DEPTH_LIMIT:
        fail(vm, "calls are nested beyond the depth limit of %" PRIu64, vm->options.max_depth);
        hint(vm, "look for recursion that never reaches its base case, or raise the limit with "
                 "--max-depth");
        break;
    case RUN_OUTPUT_LIMIT:
        fail(vm, "the program printed more than the output limit of %s",
             size_text(vm, vm->options.max_output));
        hint(vm, "look for a loop that never ends, or raise the limit with --max-output");
        break;
    case RUN_HEAP_LIMIT: explain_heap_limit(vm); break;
    default: break;
    }
}

bool stop(Vm *vm, RunEnd end)
{
    vm->message = vm->hint = NULL;
    explain_limit(vm, end);
    vm->has_ended = true;
    vm->end = end;
    return false;
}

uint64_t work_allowed(const RunOptions *options)
{
    if (options->max_steps > NO_LIMIT / WORK_PER_STEP)
        return NO_LIMIT;
    uint64_t work = options->max_steps * WORK_PER_STEP;
    return work > LEAST_WORK ? work : LEAST_WORK;
}

bool stop_at_work_limit(Vm *vm)
{
    fail(vm, "the program did more work than the step limit of %" PRIu64 " allows",
         vm->options.max_steps);
    vm->end = RUN_STEP_LIMIT;
    return hint(vm,
                "it may copy, compare, print or collect %" PRIu64
                " bytes and elements; --max-steps raises that too",
                work_allowed(&vm->options));
}

const char *shown(Vm *vm, Value value)
{
    Buffer text = {0};
    value_describe(&text, vm, value, LONGEST_SHOWN);
    return buffer_finish(&text, &vm->arena).bytes;
}

const char *named(Vm *vm, Value value)
{
    const char *type = value_type_name(value);
    switch (value.tag) {
    case TAG_NIL:
    case TAG_DONE: return type;
    case TAG_INSTANCE: return arena_format(&vm->arena, "an instance of %s", type);
    case TAG_ITERATOR: return "an iterator";
    case TAG_WEAK: return "a weak reference";
    case TAG_RANGE: return shown(vm, value);
    case TAG_FUNCTION:
    case TAG_BUILTIN:
    case TAG_CLOSURE: return arena_format(&vm->arena, "the function %s", shown(vm, value));
    default:
        return is_ref(value) ? "a ref"
                             : arena_format(&vm->arena, "the %s %s", type, shown(vm, value));
    }
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

// ---- The chain of calls ----
//
// The report of a failed run: the message at its place, and a note for each active call, innermost
// first. Recursion would give thousands of notes, so a part that repeats is listed once.

enum { LONGEST_PERIOD = 8, FEWEST_ROUNDS = 3, INNERMOST_SHOWN = 12, OUTERMOST_SHOWN = 6 };

static Range call_range(const Frame *callee)
{
    return routine_site(callee[-1].routine, callee[-1].offset)->range;
}

static bool same_call(const Frame *a, const Frame *b)
{
    return a->routine == b->routine && a[-1].routine == b[-1].routine &&
           a[-1].offset == b[-1].offset;
}

// How often the `period` calls from `depth` outwards stand there in a row.
static size_t count_rounds(const Frame *frames, size_t depth, size_t period)
{
    size_t length = period;
    while (length < depth && same_call(&frames[depth - length], &frames[depth - length + period]))
        length++;
    return length / period;
}

static void note_call(Diagnostics *diagnostics, Diagnostic *error, const Frame *callee)
{
    const char *how = callee->kind == FRAME_FINALIZER ? "started by the collector before this"
                      : callee->routine->is_generator ? "resumed here"
                                                      : "called here";
    add_note(diagnostics, error, call_range(callee), "in `%s`, %s", callee->routine->code->name,
             how);
}

// Notes one call, or one cycle of calls. Gives how many calls that covers.
static size_t note_calls(Diagnostics *diagnostics, Diagnostic *error, const Frame *frames,
                         size_t depth)
{
    for (size_t period = 1; period <= LONGEST_PERIOD; period++) {
        size_t rounds = count_rounds(frames, depth, period);
        if (rounds < FEWEST_ROUNDS)
            continue;
        for (size_t i = 0; i < period; i++)
            note_call(diagnostics, error, &frames[depth - i]);
        Range place = call_range(&frames[depth]);
        if (period == 1)
            add_note(diagnostics, error, place, "that call repeats %zu more times", rounds - 1);
        else
            add_note(diagnostics, error, place, "those %zu calls repeat %zu more times", period,
                     rounds - 1);
        return rounds * period;
    }
    note_call(diagnostics, error, &frames[depth]);
    return 1;
}

static void note_chain(const Vm *vm, Diagnostics *diagnostics, Diagnostic *error)
{
    for (size_t depth = (size_t)(vm->frame - vm->frames); depth > 0;) {
        if (error->notes.count >= INNERMOST_SHOWN && depth > OUTERMOST_SHOWN + 1) {
            add_note(diagnostics, error, call_range(&vm->frames[depth]),
                     "%zu more calls are left out", depth - OUTERMOST_SHOWN);
            depth = OUTERMOST_SHOWN;
        }
        depth -= note_calls(diagnostics, error, vm->frames, depth);
    }
}

void report_end(const Vm *vm, Diagnostics *diagnostics)
{
    if (!vm->message)
        return;
    const Site *site = routine_site(vm->frame->routine, vm->frame->offset);
    Diagnostic *error = report_error(diagnostics, site->range, "%s", vm->message);
    if (site->at.line)
        error->at = site->at;
    if (vm->hint)
        add_hint(diagnostics, error, "%s", vm->hint);
    note_chain(vm, diagnostics, error);
}
