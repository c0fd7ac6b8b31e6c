// The host of tests, steppers and graders: input from a text, output into a buffer.
#include "vm/vm.h"

static bool write_to_memory(void *context, const Vm *vm, Text text)
{
    (void)vm;
    MemoryHost *memory = context;
    buffer_add(&memory->output, text);
    return true;
}

static Text read_from_memory(void *context, const Vm *vm)
{
    (void)vm;
    MemoryHost *memory = context;
    Text all = memory->input;
    memory->input = text_of("");
    return all;
}

Host memory_host(MemoryHost *memory)
{
    return (Host){memory, write_to_memory, read_from_memory};
}
