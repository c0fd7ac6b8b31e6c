// `ite build`: a bytecode file.
#include <unistd.h>

#include "cli/load.h"
#include "codegen/bytecode/itb.h"

static Status run(Invocation *invocation)
{
    if (!invocation->output_path && isatty(fileno(invocation->out)))
        return usage_error(invocation, "bytecode is not text: name a file with `-o NAME.itb`");
    Compilation program;
    Status status = load_program(invocation, invocation->operands.items[0], STAGE_BYTECODE,
                                 STAGE_BYTECODE, &program);
    if (status != STATUS_FINE)
        return status;

    Buffer bytes = {0};
    itb_write(&bytes, program.bytecode);
    fwrite(bytes.bytes, 1, bytes.length, invocation->out);
    buffer_free(&bytes);
    return STATUS_FINE;
}

const Command build_command = {
    .name = "build",
    .rank = 85,
    .operands = "FILE",
    .summary = "write a bytecode file (.itb)",
    .details = "The file runs as its source does, and reports errors at the same places. It holds "
               "the source's name but not its text, and is the same wherever it is built.",
    .examples = "ite build examples/bytecode/gcd.ite -o gcd.itb",
    .extensions = ".itb",
    .takes = TAKES_ORDER | TAKES_OUTPUT,
    .run = run,
};
