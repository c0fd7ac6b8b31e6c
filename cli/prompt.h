// The terminal stepper's side of standard input: a line editor with history, or a pipe.
#pragma once

#include "cli/command.h"
#include "tools/stepper/terminal/terminal.h"

// Until it is closed, Ctrl-C sets the terminal's flag instead of ending the command.
Terminal prompt_open(Invocation *invocation);
void prompt_close(Terminal *terminal);
