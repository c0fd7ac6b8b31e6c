// Fusing replaces runs of plain instructions by superinstructions. It is a pass of the VM's loader
// and changes nothing that a program can see; `--no-fuse` leaves it out.
#pragma once

#include "codegen/bytecode/bytecode.h"

// For `bytecode --fused`: an array with a text for each instruction of verified code. It is the
// superinstructions that start there, joined by "; ". It is NULL where the instruction belongs to
// the ones before it, and "plain" where it is left as it is.
const char **fuse_describe(Arena *arena, const Bytecode *bytecode, const Code *code);
