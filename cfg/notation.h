// Three-address code in the language's own notation: `t1 := n - 1`, `if i < n`.
#pragma once

#include "cfg/cfg.h"

void operand_write(Buffer *buffer, const Cfg *cfg, const Function *function, Operand operand);
void operation_write(Buffer *buffer, const Cfg *cfg, const Function *function,
                     const Operation *operation);

// `goto again`, `break` or `continue`.
void jump_write(Buffer *buffer, const Jump *jump);
