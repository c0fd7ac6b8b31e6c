// The Host of a run on the command line.
#pragma once

#include "cli/command.h"
#include "vm/vm.h"

// Reads from `input_path`, or from standard input where that is NULL, and only when the program
// asks. Writes to `out`, or nowhere where that is NULL. It lives as long as the invocation.
Status console_host(Invocation *invocation, const char *input_path, FILE *out, Host *host);
