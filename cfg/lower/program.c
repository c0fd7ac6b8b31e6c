// Lowers one function after another. An enclosing function comes before those inside it, so a
// captured variable can simply be given its new place each time.
#include <stdlib.h>

#include "cfg/blocks.h"
#include "cfg/lower/lowering.h"
#include "cfg/lower/names.h"

static FunctionKind kind_of(const AstFunction *source)
{
    if (source->index == 0)
        return FUNCTION_TOP;
    if (source->receiver)
        return FUNCTION_METHOD;
    return source->enclosing ? FUNCTION_CLOSURE : FUNCTION_FILE_LEVEL;
}

// The closing brace, or at the top level the end of the last statement.
static Range last_character(const AstFunction *source)
{
    const AstNode *last = source->body;
    for (int level = 0; source->index == 0 && level < 2; level++) {
        if (last->seq.items.count == 0)
            return range_at(last->range.file, (Position){1, 1});
        last = VECTOR_LAST(&last->seq.items);
    }
    Position end = last->outer_range.end;
    return range_at(last->range.file, (Position){end.line, end.column > 1 ? end.column - 1 : 1});
}

static void lower_function_body(Lowering *lowering)
{
    const AstFunction *source = lowering->source;
    start_block(lowering, reserve_block(lowering));
    lowering->label_blocks = ARENA_ARRAY(&lowering->scratch, uint32_t, source->label_count);
    for (uint32_t i = 0; i < source->label_count; i++)
        lowering->label_blocks[i] = reserve_block(lowering);
    lower_statement(lowering, source->body);

    Range end = last_character(source);
    Operation *leave = new_operation(lowering, OP_RETURN, end, end.start, 0);
    leave->is_implicit = true;
    append(lowering, leave, FOR_EFFECT);
}

static void close_gaps(Block *block)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->operations.count; i++) {
        if (block->operations.items[i])
            block->operations.items[kept++] = block->operations.items[i];
    }
    block->operations.count = kept;
}

// A block is made when the first edge needs it, and started where its code stands in the source.
static void put_blocks_in_source_order(Lowering *lowering)
{
    Block *blocks = lowering->function->blocks.items;
    const Indexes *started = &lowering->started_blocks;
    uint32_t *new_index = ARENA_ARRAY(&lowering->scratch, uint32_t, started->count);
    for (uint32_t i = 0; i < started->count; i++)
        new_index[started->items[i]] = i;
    for (uint32_t i = 0; i < started->count; i++) {
        close_gaps(&blocks[i]);
        for (uint32_t e = 0; e < blocks[i].edges.count; e++)
            blocks[i].edges.items[e].to = new_index[blocks[i].edges.items[e].to];
    }
    // Each swap puts one block where it belongs.
    for (uint32_t i = 0; i < started->count; i++) {
        for (uint32_t home; (home = new_index[i]) != i;) {
            Block displaced = blocks[home];
            blocks[home] = blocks[i];
            blocks[i] = displaced;
            new_index[i] = new_index[home];
            new_index[home] = home;
        }
    }
}

// `lowering` is a copy, so each function starts with a clean slate.
static Function *lower_function(Lowering lowering, const AstFunction *source, const Symbols *owned)
{
    Function *function = ARENA_NEW(lowering.arena, Function);
    *function = (Function){.bare_name = source->name.text,
                           .kind = kind_of(source),
                           .is_generator = source->is_generator,
                           .class_index = source->class_index,
                           .range = source->range};
    lowering.source = source;
    lowering.function = function;

    declare_variables(&lowering, owned);
    lower_function_body(&lowering);
    put_blocks_in_source_order(&lowering);
    function_make_maximal(lowering.arena, function);
    arena_free(&lowering.scratch);
    return function;
}

static const Operation *first_written_operation(const Block *block)
{
    for (uint32_t i = 0; i < block->operations.count; i++) {
        if (!block->operations.items[i]->is_implicit)
            return block->operations.items[i];
    }
    return NULL;
}

// One warning for each stretch: a block that follows from one already reported gets none.
static void warn_of_unreachable_code(const Function *function, Diagnostics *diagnostics)
{
    bool *is_covered = memory_allocate(function->blocks.count, sizeof(bool));
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const Block *block = &function->blocks.items[i];
        const Operation *first = first_written_operation(block);
        if (block->is_reachable)
            continue;
        if (first && !is_covered[i])
            report_warning(diagnostics,
                           range_is_known(first->store_range) ? first->store_range : first->range,
                           "unreachable code: no path leads here");
        for (uint32_t e = 0; (first || is_covered[i]) && e < block->edges.count; e++)
            is_covered[block->edges.items[e].to] = true;
    }
    free(is_covered);
}

static bool has_finalizer(const Classes *classes)
{
    for (uint32_t i = 0; i < classes->count; i++) {
        if (members_find(&classes->items[i].own_methods, "finalize") != NO_INDEX)
            return true;
    }
    return false;
}

static Symbols *variables_by_owner(Arena *arena, const Ast *ast)
{
    Symbols *owned = ARENA_ARRAY(arena, Symbols, ast->functions.count);
    for (uint32_t i = 0; i < ast->variables.count; i++) {
        Symbol *symbol = ast->variables.items[i];
        VECTOR_PUSH(arena, &owned[symbol->owner->index], symbol);
    }
    return owned;
}

Cfg *lower_program(Arena *arena, const Ast *ast, const Order *order, Diagnostics *diagnostics)
{
    Arena scratch = {0};
    Cfg *cfg = ARENA_NEW(arena, Cfg);
    *cfg = (Cfg){.sources = ast->sources, .classes = ast->classes};
    Lowering lowering = {.arena = arena,
                         .ast = ast,
                         .order = order,
                         .cfg = cfg,
                         .symbols = ARENA_ARRAY(&scratch, SymbolState, ast->variables.count),
                         .has_finalizer = has_finalizer(&ast->classes)};
    declare_globals(&lowering);

    const Symbols *owned = variables_by_owner(&scratch, ast);
    for (uint32_t i = 0; i < ast->functions.count; i++) {
        Function *function = lower_function(lowering, ast->functions.items[i], &owned[i]);
        VECTOR_PUSH(arena, &cfg->functions, function);
        if (diagnostics)
            warn_of_unreachable_code(function, diagnostics);
    }
    name_everything(arena, cfg, ast);
    arena_free(&scratch);
    return cfg;
}
