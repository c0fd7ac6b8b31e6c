// The operands of a command that takes tests: programs, and folders that are searched for them.
#pragma once

#include "cli/command.h"

// Anything but STATUS_FINE has been reported.
Status find_test_paths(Invocation *invocation, Names *paths);
