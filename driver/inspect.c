#include "driver/inspect.h"

#include "ast/print.h"
#include "ast/walk.h"
#include "cfg/check.h"
#include "cfg/json/write.h"
#include "codegen/bytecode/listing.h"
#include "codegen/bytecode/verify.h"

void dump_pass(FILE *out, const Compilation *compilation, const Pass *pass)
{
    fprintf(out, "// after %s\n", pass->name);
    if (pass->stage == STAGE_AST)
        ast_write_text(out, (AstRoots){.items = (const AstNode *[]){ast_root(compilation->parsed)},
                                       .count = 1});
    else if (pass->stage == STAGE_CFG)
        cfg_write_json(out, compilation->cfg, NO_INDEX, NULL);
    else
        listing_print(out, compilation->bytecode, NULL);
}

// A tree needs no check, since the grammar can build no other than a well-formed one.
bool check_pass(const Compilation *compilation, const Pass *pass)
{
    Diagnostics *diagnostics = compilation->diagnostics;
    uint32_t file = compilation->files.count ? VECTOR_LAST(&compilation->files) : NO_INDEX;
    bool holds = true;
    if (pass->stage == STAGE_CFG)
        holds = cfg_check(compilation->cfg, file, diagnostics);
    else if (pass->stage == STAGE_BYTECODE)
        holds = verify_bytecode(compilation->arena, compilation->bytecode,
                                (VerifierPlaces){.file = file}, diagnostics);
    if (!holds)
        report_error(diagnostics, NOWHERE, "the pass `%s` broke an invariant", pass->name);
    return holds;
}
