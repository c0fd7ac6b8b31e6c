#include "cfg/blocks.h"
#include "driver/front_end.h"
#include "driver/inspect.h"
#include "tests/fuzz/fuzzing.h"

void fuzz_one(Text input, Diagnostics *diagnostics)
{
    const Ast *ast = front_end(diagnostics->arena, &(uint32_t){0}, 1, diagnostics);
    require(!ast == (diagnostics->error_count > 0),
            "a program is refused exactly if it has an error");
    if (!ast)
        return;
    Compilation compilation = {.arena = diagnostics->arena,
                               .diagnostics = diagnostics,
                               .order.right_to_left = input.length % 2,
                               .warns_of_unreachable_code = true,
                               .after_pass = check_pass,
                               .ast = ast};
    require(compile(&compilation, STAGE_CFG) == STATUS_FINE, "lowering keeps the invariants");
    const Cfg *cfg = compilation.cfg;
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        require(function_find_mergeable_block(cfg->functions.items[i]) == NO_INDEX,
                "blocks are maximal");
    exercise_cfg(cfg, diagnostics);
}
