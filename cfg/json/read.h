// Reads a CFG in the format `ite-cfg`, which docs/cfg-json.md describes.
#pragma once

#include "cfg/cfg.h"

// `file` is the JSON text's index in `diagnostics->sources`. The source that the positions refer
// to is added there, without its text. Gives a CFG that has passed cfg_check(), or NULL after
// reporting errors.
Cfg *cfg_read_json(Arena *arena, uint32_t file, Diagnostics *diagnostics);
