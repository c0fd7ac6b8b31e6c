// Source gives a syntax tree, a CFG and bytecode. A JSON CFG gives the last two, and a bytecode
// file the last alone. The stepper shows whichever there are.
#include "cli/debuggee.h"

#include "cli/load.h"
#include "cli/store.h"

Status load_debuggee(Invocation *invocation, Debuggee *debuggee)
{
    invocation->omits_warnings = true;
    Compilation program;
    Status status = load_program(invocation, invocation->operands.items[0], STAGE_BYTECODE,
                                 STAGE_BYTECODE, &program);
    if (status == STATUS_FINE)
        status = store_open(invocation, &program.bytecode->classes);
    if (status != STATUS_FINE)
        return status;
    *debuggee = (Debuggee){.bytecode = program.bytecode, .cfg = program.cfg, .ast = program.ast};
    debuggee_link(invocation->arena, debuggee, &invocation->order);
    return STATUS_FINE;
}
