// `ite ast`: the syntax tree, with its names resolved.
#include "ast/print.h"
#include "cli/load.h"
#include "cli/picture.h"

static Status show_ast(Invocation *invocation)
{
    Compilation program;
    Status status =
        load_program(invocation, invocation->operands.items[0], STAGE_AST, STAGE_AST, &program);
    if (status != STATUS_FINE)
        return status;
    if (format_is_picture(invocation)) {
        Capture dot;
        ast_write_dot(capture_open(&dot), program.ast);
        return write_picture(invocation, &dot, "use --format text, or draw a part of the program");
    }
    if (format_is(invocation, "json"))
        ast_write_json(invocation->out, program.ast);
    else
        ast_write_text(invocation->out, program.ast);
    return STATUS_FINE;
}

const Command ast_command = {
    .name = "ast",
    .rank = 3,
    .operands = "FILE",
    .summary = "show the syntax tree",
    .details =
        "A block and seq(...) are both a seq node; if and ite(...) are both an ite node. The "
        "text gives each node's line and column, which for an operation is the position "
        "that --order takes. The JSON also says what each name stands for.",
    .examples = "ite ast program.ite\n"
                "ite ast program.ite -o tree.svg\n"
                "ite ast program.ite --format json",
    .formats = "text|dot|svg|png|pdf|json",
    .takes = TAKES_ORDER | TAKES_OUTPUT,
    .run = show_ast,
};
