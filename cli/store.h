// `--store FILE`. Only `ite run` writes the file; the other commands read it. Without the option,
// none of these does anything.
#pragma once

#include "cli/command.h"
#include "lang/classes.h"
#include "tools/os/lock.h"
#include "vm/vm.h"

// Reads the store into the options of the run, if it exists. The classes are the program's.
Status store_open(Invocation *invocation, const Classes *classes);

// The same, but it first waits until no other run may write the store. `draft` starts zeroed, and
// needs store_close() whatever the status.
Status store_open_to_write(Invocation *invocation, const Classes *classes, Draft *draft);

// After a run that has ended well.
Status store_save(Invocation *invocation, const Vm *vm, const Draft *draft);
void store_close(const Draft *draft);
