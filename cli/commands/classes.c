// `ite classes`: field offsets, dispatch tables and C3 orders.
#include "tools/draw/classes.h"
#include "cli/load.h"
#include "cli/picture.h"

static Status run(Invocation *invocation)
{
    Compilation program;
    Status status = load_program(invocation, invocation->operands.items[0], STAGE_BYTECODE,
                                 STAGE_BYTECODE, &program);
    if (status != STATUS_FINE)
        return status;

    if (format_is_picture(invocation)) {
        Capture dot;
        classes_print_dot(capture_open(&dot), program.bytecode);
        return write_picture(invocation, &dot, "`--format text` has no such limit");
    }
    if (format_is(invocation, "json"))
        classes_print_json(invocation->out, program.bytecode);
    else
        classes_print(invocation->out, program.bytecode);
    return STATUS_FINE;
}

const Command classes_command = {
    .name = "classes",
    .rank = 90,
    .operands = "FILE",
    .summary = "show field offsets, dispatch tables and C3 orders",
    .details = "Each class is shown as the VM lays it out: the offset of each field in an "
               "instance, and for each method name the function that a call reaches, with those "
               "that it overrides. Its static members follow, and in a program with interfaces or "
               "typed calls, the table that it keeps for each of its types.",
    .examples = "ite classes examples/bytecode/diamond.ite\n"
                "ite classes examples/bytecode/diamond.ite -o diamond.svg",
    .formats = "text|json|dot|svg|png|pdf|tikz",
    .takes = TAKES_ORDER | TAKES_OUTPUT,
    .run = run,
};
