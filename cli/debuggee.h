// Loading a program for `ite trace` and `ite step`.
#pragma once

#include "cli/command.h"
#include "tools/stepper/model/debuggee.h"

// Loads the command's FILE. Anything but STATUS_FINE has been reported.
Status load_debuggee(Invocation *invocation, Debuggee *debuggee);
