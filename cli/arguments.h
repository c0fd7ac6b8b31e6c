// From the words of a command line to an Invocation.
#pragma once

#include "cli/command.h"

// Sorts the words after the command's name into options, operands and the program's arguments.
// `words` ends in NULL. It reads on past a mistake, so that `--diagnostics` counts wherever it is.
Status scan_arguments(Invocation *invocation, char *const *words);

// Checks the values and the number of operands, and sets the format, the order and the limits.
Status validate_arguments(Invocation *invocation);
