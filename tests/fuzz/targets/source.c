#include "cfg/blocks.h"
#include "cfg/check.h"
#include "cfg/lower.h"
#include "parser/front_end.h"
#include "tests/fuzz/fuzzing.h"

void fuzz_one(Text input, Diagnostics *diagnostics)
{
    const Ast *ast = front_end(diagnostics->arena, &(uint32_t){0}, 1, diagnostics);
    require(!ast == (diagnostics->error_count > 0),
            "a program is refused exactly if it has an error");
    if (!ast)
        return;
    Order order = {.right_to_left = input.length % 2};
    const Cfg *cfg = lower_program(diagnostics->arena, ast, &order, diagnostics);
    require(cfg_check(cfg, 0, diagnostics), "lowering keeps the invariants");
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        require(function_find_mergeable_block(cfg->functions.items[i]) == NO_INDEX,
                "blocks are maximal");
    exercise_cfg(cfg, diagnostics);
}
