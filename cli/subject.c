// A subject has as many forms of the program as its file gives.
#include "cli/subject.h"

#include "cli/load.h"

Status load_subject(Invocation *invocation, Subject *subject)
{
    invocation->omits_warnings = true;
    Program program;
    Status status = load_program(invocation, invocation->operands.items[0], STAGE_BYTECODE,
                                 STAGE_BYTECODE, &program);
    if (status != STATUS_FINE)
        return status;
    *subject = (Subject){.bytecode = program.bytecode, .cfg = program.cfg, .ast = program.ast};
    subject_link(invocation->arena, subject, &invocation->order);
    return STATUS_FINE;
}
