// `ite check`: every message that can be given without running.
#include "ast/warnings.h"
#include "cfg/analysis/warnings.h"
#include "cli/load.h"

static Status check_file(Invocation *invocation, const char *path)
{
    Compilation program;
    Status status = load_program(invocation, path, STAGE_BYTECODE, STAGE_CFG, &program);
    if (status == STATUS_FINE && program.ast) {
        ast_warn_of_mistakes(program.ast, &invocation->diagnostics);
        cfg_warn_of_variables(program.cfg, &invocation->diagnostics);
    }
    flush_diagnostics(invocation);
    return status;
}

// A file that was never looked at outweighs one that was refused.
static Status check(Invocation *invocation)
{
    Status worst = STATUS_FINE;
    for (uint32_t i = 0; i < invocation->operands.count; i++) {
        Status status = check_file(invocation, invocation->operands.items[i]);
        if (status != STATUS_FINE && worst != STATUS_USAGE)
            worst = status;
    }
    return worst;
}

const Command check_command = {
    .name = "check",
    .rank = 1,
    .operands = "FILE...",
    .summary = "report errors and warnings without running",
    .details = "It warns of unreachable code, of a variable that is never read or is read before "
               "any store, of `a := a`, of `==` with a new list, and of a `main` that is never "
               "called. Warnings alone leave the exit status 0. A JSON CFG is held "
               "against the invariants of a CFG, and bytecode goes through the verifier.",
    .examples = "ite check program.ite\n"
                "ite check *.ite --diagnostics json\n"
                "ite check optimised.json",
    .takes = TAKES_ORDER,
    .run = check,
};
