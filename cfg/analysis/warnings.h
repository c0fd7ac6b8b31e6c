// The warnings of `ite check`: a variable that is never read, or read before any store.
#pragma once

#include "cfg/cfg.h"

void cfg_warn_of_variables(const Cfg *cfg, Diagnostics *diagnostics);
