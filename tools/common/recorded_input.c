// A read gives what earlier runs have recorded, and only then asks the real input for more.
#include "tools/common/recorded_input.h"

static Text recorded_input_read(void *context, const Vm *vm)
{
    RecordedInput *input = context;
    if (input->position == input->kept.length && !input->has_ended) {
        Text more = input->source.read(input->source.context, vm);
        input->has_ended = more.length == 0;
        buffer_add(&input->kept, more);
    }
    Text rest = text_slice(buffer_text(&input->kept), input->position, input->kept.length);
    input->position = input->kept.length;
    return rest;
}

Host recorded_input_rewind(RecordedInput *input)
{
    input->position = 0;
    return (Host){.context = input, .read = recorded_input_read};
}

void recorded_input_free(RecordedInput *input)
{
    buffer_free(&input->kept);
}
