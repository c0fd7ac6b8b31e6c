// Lowers a whole program: the body of each function, and then the names that the graph shows.
// The entry point is the last function of the file.
#include <inttypes.h>
#include <stdlib.h>

#include "base/table.h"
#include "cfg/blocks.h"
#include "cfg/lower/lowering.h"

// ---- Names --------------------------------------------------------------------------------------
//
// Each name that a CFG shows is unique where it could be confused with another.

typedef struct {
    Arena *arena, scratch;
    Cfg *cfg;
    Table program_names;   // which temporaries skip
    Names temporary_names; // t1, t2, ..., made once for all functions
    uint32_t last_number;
} Naming;

// `uses` holds the last number that each name was given.
static const char *unique_name(Arena *arena, Arena *scratch, Table *uses, const char *name)
{
    uint32_t *count = table_at(scratch, uses, text_of(name));
    *count = *count == NO_INDEX ? 1 : *count + 1;
    if (*count == 1)
        return name;
    const char *numbered = arena_format(arena, "%s#%" PRIu32, name, *count);
    if (table_get(uses, text_of(numbered)) != NO_INDEX)
        return unique_name(arena, scratch, uses, name);
    return numbered;
}

// Each name holds those of all the functions around it. That would take quadratic room under
// thousands of them, so the middle of a very long one is left out.
static const char *shortened(Arena *arena, const char *name)
{
    enum { KEPT = 200 };
    Text text = text_of(name);
    if (text.length <= 2 * KEPT)
        return name;
    size_t head = 0, tail = 0;
    while (head < KEPT / 2)
        utf8_read(text, &head);
    while (tail < text.length - KEPT)
        utf8_read(text, &tail);
    return arena_format(arena, "%.*s…%s", (int)head, name, name + tail);
}

static const char *qualified_name(Naming *naming, const AstFunction *source)
{
    const Function *function = naming->cfg->functions.items[source->index];
    if (function->kind == FUNCTION_TOP)
        return "<top>";
    if (function->kind == FUNCTION_FILE_LEVEL)
        return source->name.symbol->name;
    const char *outer = function->kind == FUNCTION_METHOD
                            ? naming->cfg->classes.items[function->class_index].name
                            : naming->cfg->functions.items[source->enclosing->index]->name;
    outer = shortened(&naming->scratch, outer);
    if (function->bare_name)
        return arena_format(naming->arena, "%s.%s", outer, function->bare_name);
    return arena_format(naming->arena, "%s.<func@%" PRIu32 ":%" PRIu32 ">", outer,
                        source->range.start.line, source->range.start.column);
}

static const char *temporary_name(Naming *naming, uint32_t index)
{
    while (naming->temporary_names.count <= index) {
        const char *name = arena_format(naming->arena, "t%" PRIu32, ++naming->last_number);
        if (table_get(&naming->program_names, text_of(name)) == NO_INDEX)
            VECTOR_PUSH(&naming->scratch, &naming->temporary_names, name);
    }
    return naming->temporary_names.items[index];
}

static bool has_made_up_name(const Variable *variable)
{
    return variable->kind == VARIABLE_TEMPORARY || variable->kind == VARIABLE_LOOP;
}

static void name_temporaries(Naming *naming, Function *function)
{
    uint32_t count = 0;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; i < block->operations.count; i++) {
            Operand result = block->operations.items[i]->result;
            if (result.kind == OPERAND_VARIABLE && !function->variables.items[result.index].name)
                function->variables.items[result.index].name = temporary_name(naming, count++);
        }
    }
}

// NULL unless the operand is written as a name that a variable could shadow.
static const char *outer_name(const Cfg *cfg, Operand operand)
{
    switch (operand.kind) {
    case OPERAND_GLOBAL: return cfg->globals.items[operand.index].name;
    case OPERAND_FUNCTION: return cfg->functions.items[operand.index]->bare_name;
    case OPERAND_BUILTIN: return builtin_signature(operand.index)->name;
    case OPERAND_CONSTANT: return operand.constant.kind == CONSTANT_DONE ? "done" : NULL;
    default: return NULL;
    }
}

static void reserve_outer_name(const Cfg *cfg, Arena *scratch, Table *uses, Operand operand)
{
    const char *name = outer_name(cfg, operand);
    if (name)
        *table_at(scratch, uses, text_of(name)) = 1;
}

static void name_variables(Naming *naming, Function *function)
{
    Arena scratch = {0};
    Table uses = {0};
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; i < block->operations.count; i++) {
            const Operation *operation = block->operations.items[i];
            reserve_outer_name(naming->cfg, &scratch, &uses, operation->result);
            for (uint32_t o = 0; o < operation->operand_count; o++)
                reserve_outer_name(naming->cfg, &scratch, &uses, operation->operands[o]);
        }
    }
    for (uint32_t i = 0; i < function->variables.count; i++) {
        Variable *variable = &function->variables.items[i];
        variable->name = has_made_up_name(variable)
                             ? NULL
                             : unique_name(naming->arena, &scratch, &uses, variable->name);
    }
    arena_free(&scratch);
}

static void reserve_program_name(Naming *naming, const char *name)
{
    if (name && name[0] == 't')
        *table_at(&naming->scratch, &naming->program_names, text_of(name)) = 1;
}

// Names the functions and the temporaries, and gives a repeated name its `#2`.
static void name_everything(Arena *arena, Cfg *cfg, const Ast *ast)
{
    Naming naming = {.arena = arena, .cfg = cfg};
    for (uint32_t i = 0; i < ast->variables.count; i++)
        reserve_program_name(&naming, ast->variables.items[i]->name);
    for (uint32_t i = 0; i < ast->functions.count; i++)
        reserve_program_name(&naming, ast->functions.items[i]->name.text);

    Table globals = {0}, functions = {0};
    for (uint32_t i = 0; i < cfg->globals.count; i++) {
        Global *global = &cfg->globals.items[i];
        global->name = unique_name(arena, &naming.scratch, &globals, global->name);
    }
    for (uint32_t i = 0; i < cfg->classes.count; i++)
        reserve_program_name(&naming, cfg->classes.items[i].name);
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        Function *function = cfg->functions.items[i];
        function->name = unique_name(arena, &naming.scratch, &functions,
                                     qualified_name(&naming, ast->functions.items[i]));
        name_variables(&naming, function);
        name_temporaries(&naming, function);
    }
    arena_free(&naming.scratch);
}

// ---- Functions ----------------------------------------------------------------------------------
//
// Lowers one function after another. An enclosing function comes before those inside it, so a
// captured variable can simply be given its new place each time.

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
    // The static variables get their constants before any code of the program can look.
    for (uint32_t i = 0; source->index == 0 && i < lowering->ast->static_variables.count; i++)
        lower_statement(lowering, lowering->ast->static_variables.items[i]);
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
        for (uint32_t target; (target = new_index[i]) != i;) {
            Block displaced = blocks[target];
            blocks[target] = blocks[i];
            blocks[i] = displaced;
            new_index[i] = new_index[target];
            new_index[target] = target;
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
