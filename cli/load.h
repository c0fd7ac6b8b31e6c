// The driver: takes a file of any kind through the phases, as far as a command needs.
#pragma once

#include "cfg/cfg.h"
#include "cli/command.h"
#include "codegen/bytecode/bytecode.h"

typedef enum { STAGE_TEXT, STAGE_AST, STAGE_CFG, STAGE_BYTECODE } Stage;

// A stage that the file starts after, or that was not asked for, is NULL.
typedef struct {
    uint32_t file; // among the invocation's sources
    Ast *ast;
    Cfg *cfg;
    Bytecode *bytecode;
} Program;

// Goes as far as `last`. A file that starts after `first`, such as bytecode where a CFG is needed,
// is wrong usage. Anything but STATUS_FINE has been reported.
Status load_program(Invocation *invocation, const char *path, Stage first, Stage last,
                    Program *program);

// Reads a whole file, or standard input for `-`.
Status load_text(Invocation *invocation, const char *path, Text *text);

// NO_INDEX where `--function` was not given. An unknown name gets "did you mean".
Status chosen_function(Invocation *invocation, const Cfg *cfg, uint32_t *function);
