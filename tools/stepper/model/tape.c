// Plays what is on the tape, and then records more.
#include "tools/stepper/model/tape.h"

static Text tape_read(void *context, const Vm *vm)
{
    Tape *tape = context;
    if (tape->position == tape->kept.length && !tape->has_ended) {
        Text more = tape->source.read(tape->source.context, vm);
        tape->has_ended = more.length == 0;
        buffer_add(&tape->kept, more);
    }
    Text rest = text_slice(buffer_text(&tape->kept), tape->position, tape->kept.length);
    tape->position = tape->kept.length;
    return rest;
}

Host tape_rewind(Tape *tape)
{
    tape->position = 0;
    return (Host){.context = tape, .read = tape_read};
}

void tape_free(Tape *tape)
{
    buffer_free(&tape->kept);
}
