// What the fuzz targets share. Whatever a parser accepts goes down the rest of the pipeline and
// runs, and anything that must hold on the way ends the process if it does not.
#pragma once

#include "cfg/cfg.h"
#include "codegen/bytecode/bytecode.h"

// libFuzzer calls this, and it calls the target's fuzz_one().
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The input is file 0 of the diagnostics' sources.
void fuzz_one(Text input, Diagnostics *diagnostics);

void require(bool holds, const char *claim);

// Each does nothing for NULL, which stands for input that was refused.
void exercise_cfg(const Cfg *cfg, Diagnostics *diagnostics);
void exercise_bytecode(const Bytecode *bytecode, Diagnostics *diagnostics);
