// The compiler is the table of passes below, run from top to bottom. Each pass reads the form of
// the program that the one before it left, so a new pass is one function and one row.
#include "driver/driver.h"

#include "ast/resolve.h"
#include "cfg/lower.h"
#include "codegen/generate.h"

// The scanner, the parser and the resolver each report in their own order.
static Status refuse(Compilation *compilation)
{
    diagnostics_sort(compilation->diagnostics);
    return STATUS_REFUSED;
}

// A tree that was repaired after a syntax error goes on, so that one run finds unknown names too.
static Status parse(Compilation *compilation)
{
    compilation->earlier_errors = compilation->diagnostics->error_count;
    compilation->parsed = parse_files(compilation->arena, compilation->files, compilation->recovery,
                                      compilation->diagnostics);
    return compilation->parsed ? STATUS_FINE : refuse(compilation);
}

static Status resolve(Compilation *compilation)
{
    resolve_names(compilation->arena, compilation->parsed, compilation->is_fragment,
                  compilation->diagnostics);
    if (compilation->diagnostics->error_count > compilation->earlier_errors)
        return refuse(compilation);
    compilation->ast = compilation->parsed;
    return STATUS_FINE;
}

static Status check_order(Compilation *compilation)
{
    bool fits = order_check(&compilation->order, compilation->ast, compilation->diagnostics);
    return fits ? STATUS_FINE : STATUS_USAGE;
}

static Status lower(Compilation *compilation)
{
    Diagnostics *warnings =
        compilation->warns_of_unreachable_code ? compilation->diagnostics : NULL;
    compilation->cfg =
        lower_program(compilation->arena, compilation->ast, &compilation->order, warnings);
    return STATUS_FINE;
}

static Status generate(Compilation *compilation)
{
    compilation->bytecode = generate_bytecode(compilation->arena, compilation->cfg);
    return STATUS_FINE;
}

static const Pass passes[] = {
    {"parse", STAGE_AST, parse},            // cuts the text into tokens, and builds the tree
    {"resolve", STAGE_AST, resolve},        // finds what each name stands for
    {"order", STAGE_AST, check_order},      // checks the option --order against the tree
    {"lower", STAGE_CFG, lower},            // makes three-address code in basic blocks
    {"generate", STAGE_BYTECODE, generate}, // makes code for the stack machine
};

static Stage latest_stage(const Compilation *compilation)
{
    if (compilation->bytecode)
        return STAGE_BYTECODE;
    if (compilation->cfg)
        return STAGE_CFG;
    return compilation->ast ? STAGE_AST : STAGE_TEXT;
}

static Status run_pass(Compilation *compilation, const Pass *pass)
{
    Status status = pass->run(compilation);
    if (status == STATUS_FINE && compilation->after_pass &&
        !compilation->after_pass(compilation, pass))
        return STATUS_REFUSED;
    return status;
}

static Status run_cfg_passes(Compilation *compilation)
{
    Status status = STATUS_FINE;
    for (uint32_t i = 0; status == STATUS_FINE && i < compilation->cfg_passes.count; i++)
        status = run_pass(compilation, &compilation->cfg_passes.items[i]);
    compilation->cfg_passes.count = 0;
    return status;
}

Status compile(Compilation *compilation, Stage last)
{
    Stage first = latest_stage(compilation);
    Status status = STATUS_FINE;
    for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++) {
        if (status == STATUS_FINE && latest_stage(compilation) == STAGE_CFG)
            status = run_cfg_passes(compilation);
        if (status == STATUS_FINE && pass->stage > first && pass->stage <= last)
            status = run_pass(compilation, pass);
    }
    return status;
}

Compilation compile_tree(Arena *arena, const Ast *ast, const Order *order, Stage last)
{
    Compilation compilation = {.arena = arena, .ast = ast, .order = order ? *order : (Order){0}};
    compile(&compilation, last);
    return compilation;
}
