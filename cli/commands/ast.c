// `ite ast`: the syntax tree, with its names resolved.
#include "ast/print.h"
#include "ast/walk.h"
#include "cli/load.h"
#include "cli/picture.h"

static const AstNode *find_function(const AstNode *node, const AstFunction *function)
{
    if ((node->kind == AST_FUNCTION || node->kind == AST_LAMBDA) && node->function == function)
        return node;
    const AstNode *found = NULL;
    for (AstWalk walk = ast_walk(node); !found && ast_walk_next(&walk);)
        found = find_function(walk.child, function);
    return found;
}

// The largest nodes that start on the line. A block starts with its `{`, and nobody means that.
static void find_on_line(Arena *arena, const AstNode *node, uint64_t line, AstRoots *found)
{
    if (node->range.start.line == line && !(node->kind == AST_SEQ && node->seq.is_block)) {
        VECTOR_PUSH(arena, found, node);
        return;
    }
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        find_on_line(arena, walk.child, line, found);
}

// A function has the name that its graph has, so choosing one takes the CFG.
static Status choose_roots(Invocation *invocation, Compilation *program, AstRoots *roots)
{
    const AstNode *root = ast_root(program->ast);
    if (option_given(invocation, "function")) {
        uint32_t function = 0;
        Status status = compile(program, STAGE_CFG);
        if (status == STATUS_FINE)
            status = chosen_function(invocation, program->cfg, &function);
        if (status != STATUS_FINE)
            return status;
        if (function > 0)
            root = find_function(root, program->ast->functions.items[function]);
    }
    if (!option_given(invocation, "line")) {
        VECTOR_PUSH(invocation->arena, roots, root);
        return STATUS_FINE;
    }
    find_on_line(invocation->arena, root, option_number(invocation, "line", 0), roots);
    if (roots->count == 0)
        return usage_error(invocation, "no statement or expression%s starts on line %s",
                           option_given(invocation, "function") ? " of that function" : "",
                           option_value(invocation, "line"));
    return STATUS_FINE;
}

static Status show_ast(Invocation *invocation)
{
    if (format_is(invocation, "json") &&
        (option_given(invocation, "function") || option_given(invocation, "line")))
        return usage_error(invocation, "the JSON is always the whole tree, so it takes neither "
                                       "`--function` nor `--line`");
    Compilation program;
    AstRoots roots = {0};
    Status status =
        load_program(invocation, invocation->operands.items[0], STAGE_AST, STAGE_AST, &program);
    if (status == STATUS_FINE)
        status = choose_roots(invocation, &program, &roots);
    if (status != STATUS_FINE)
        return status;
    if (format_is_picture(invocation)) {
        Capture dot;
        ast_write_dot(capture_open(&dot), roots);
        return write_picture(
            invocation, &dot,
            "draw less with `--function NAME` or `--line N`, or use `--format text`");
    }
    if (format_is(invocation, "json"))
        ast_write_json(invocation->out, program.ast);
    else
        ast_write_text(invocation->out, roots);
    return STATUS_FINE;
}

const Command ast_command = {
    .name = "ast",
    .rank = 3,
    .operands = "FILE",
    .summary = "show the syntax tree",
    .details =
        "A block and seq(...) are both a seq node; if and ite(...) are both an ite node. The "
        "text gives each node's line and column, which for an operation is the position "
        "that --order takes. The JSON also says what each name stands for.",
    .examples = "ite ast program.ite\n"
                "ite ast program.ite --function gcd -o tree.svg\n"
                "ite ast program.ite --line 6 -o tree.tex\n"
                "ite ast program.ite --format json",
    .formats = "text|dot|svg|png|pdf|tikz|json",
    .takes = TAKES_ORDER | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {.name = "function", .value = "NAME", .help = "only this function"},
            {.name = "line", .value = "N", .help = "only what starts on line N"},
            {0},
        },
    .run = show_ast,
};
