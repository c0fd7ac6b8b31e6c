// The one file that an installed `ite` needs beside itself.
#pragma once

#include "cli/command.h"

// The `make dist` tarball of this version, or NULL after reporting that it is missing.
const char *distribution_path(Invocation *invocation);
