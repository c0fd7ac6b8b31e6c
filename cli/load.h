// Reads a file of any kind, and has the driver take it as far as a command needs.
#pragma once

#include "cli/command.h"
#include "driver/driver.h"

// Goes as far as `last`. A file that starts after `first`, such as bytecode where a CFG is needed,
// is wrong usage. Anything but STATUS_FINE has been reported.
Status load_program(Invocation *invocation, const char *path, Stage first, Stage last,
                    Compilation *program);

// The stage at which the file joins, by `--as` or else by its name.
Stage stage_of_file(const Invocation *invocation, const char *path);

// As far as the CFG, which `--ssa` puts into SSA form.
Status load_graph(Invocation *invocation, const char *path, Compilation *program);

// Reads a whole file, or standard input for `-`.
Status load_text(Invocation *invocation, const char *path, Text *text);

// NO_INDEX where `--function` was not given. An unknown name gets "did you mean".
Status chosen_function(Invocation *invocation, const Cfg *cfg, uint32_t *function);
