// The report of a failed run: the message at its place, and a note for each active call, innermost
// first. Recursion would give thousands of notes, so a part that repeats is listed once.
#include "vm/failure.h"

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
