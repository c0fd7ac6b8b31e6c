// What every construct is lowered with: the means to add blocks, edges, operations and variables
// to the function that is being lowered.
#include "cfg/lower/lowering.h"

// ---- Blocks, edges and operations ---------------------------------------------------------------

static Block *current_block(const Lowering *lowering)
{
    return &lowering->function->blocks.items[lowering->block];
}

// Numbers a block, so that edges can lead to it before it has any code.
uint32_t reserve_block(Lowering *lowering)
{
    VECTOR_PUSH(&lowering->scratch, &lowering->function->blocks, (Block){0});
    return lowering->function->blocks.count - 1;
}

// Operations go into this block from now on. No edge is added.
void start_block(Lowering *lowering, uint32_t block)
{
    lowering->block = block;
    current_block(lowering)->scope = lowering->scope;
    VECTOR_PUSH(&lowering->scratch, &lowering->started_blocks, block);
}

Edge *add_edge(Lowering *lowering, EdgeKind kind, uint32_t to)
{
    Block *block = current_block(lowering);
    VECTOR_PUSH(&lowering->scratch, &block->edges, (Edge){.kind = kind, .to = to});
    return &VECTOR_LAST(&block->edges);
}

void jump_to(Lowering *lowering, uint32_t block)
{
    add_edge(lowering, EDGE_NEXT, block);
}

// Ends the current block with an edge to this one, and goes on there.
void fall_into(Lowering *lowering, uint32_t block)
{
    jump_to(lowering, block);
    start_block(lowering, block);
}

Operation *new_operation(Lowering *lowering, OperationKind kind, Range range, Position at,
                         uint32_t operand_count)
{
    Operation *operation = ARENA_NEW(lowering->arena, Operation);
    operation->kind = kind;
    operation->range = range;
    operation->at = at;
    operation->scope = lowering->scope;
    operation->operand_count = operand_count;
    operation->operands = ARENA_ARRAY(lowering->arena, Operand, operand_count);
    return operation;
}

Operation *new_copy(Lowering *lowering, Operand value)
{
    Operation *copy = new_operation(lowering, OP_COPY, value.range, value.range.start, 1);
    copy->operands[0] = value;
    return copy;
}

// Appends the operation, and gives its result.
Operand append(Lowering *lowering, Operation *operation, Destination destination)
{
    if (destination.want == WANT_OPERAND) {
        operation->result = new_temporary(lowering, operation->range);
    } else if (destination.want == WANT_STORED) {
        operation->result = destination.place;
        operation->declares = destination.declares;
        operation->store_range = destination.store_range;
    }
    VECTOR_PUSH(&lowering->scratch, &current_block(lowering)->operations, operation);
    note_effects(lowering, operation);
    return operation->result;
}

// A value that is at hand costs an operation only if it has to be stored.
Operand deliver(Lowering *lowering, Operand value, Destination destination)
{
    if (destination.want != WANT_STORED)
        return value;
    return append(lowering, new_copy(lowering, value), destination);
}

Operand constant_operand(Constant constant, Range range)
{
    return (Operand){.kind = OPERAND_CONSTANT, .range = range, .constant = constant};
}

// ---- Variables ----------------------------------------------------------------------------------
//
// Decides where each variable of the source lives: in a global, or in its function's frame.

// A file-level variable that only the top level can reach is an ordinary local there, which is
// both faster and what the analyses of a textbook expect.
static bool is_global(const Symbol *symbol)
{
    return symbol->is_static ||
           (symbol->is_file_level && (symbol->is_captured || symbol->is_address_taken));
}

void declare_globals(Lowering *lowering)
{
    const Symbols *variables = &lowering->ast->variables;
    for (uint32_t i = 0; i < variables->count; i++) {
        Symbol *symbol = variables->items[i];
        if (!is_global(symbol))
            continue;
        lowering->symbols[symbol->index].place =
            (Operand){.kind = OPERAND_GLOBAL, .index = lowering->cfg->globals.count};
        VECTOR_PUSH(lowering->arena, &lowering->cfg->globals,
                    (Global){symbol->name, symbol->range, symbol->is_read});
        VECTOR_PUSH(lowering->arena, &lowering->global_symbols, symbol);
    }
}

static Operand add_variable(Lowering *lowering, Variable variable, Symbol *symbol)
{
    Function *function = lowering->function;
    VECTOR_PUSH(lowering->arena, &function->variables, variable);
    VECTOR_PUSH(&lowering->scratch, &lowering->variable_symbols, symbol);
    return (Operand){
        .kind = OPERAND_VARIABLE, .range = variable.range, .index = function->variables.count - 1};
}

static void declare(Lowering *lowering, Symbol *symbol, VariableKind kind, uint32_t scope)
{
    Variable variable = {
        .name = symbol->name,
        .kind = kind,
        .scope = scope,
        .is_boxed = symbol->is_captured || symbol->is_address_taken,
        .is_file_level = symbol->is_file_level,
        .is_read = symbol->is_read,
        .range = symbol->range,
    };
    lowering->symbols[symbol->index].place = add_variable(lowering, variable, symbol);
}

// A variable is visible from its declaration on, so each one opens a scope of its own.
static uint32_t open_scope(Lowering *lowering, uint32_t parent, Symbol *symbol)
{
    VECTOR_PUSH(lowering->arena, &lowering->function->scope_parents, parent);
    VECTOR_PUSH(&lowering->scratch, &lowering->scope_symbols, symbol);
    return lowering->scope_symbols.count - 1;
}

// Scopes are numbered in the order of the source, so those inside one follow it without a gap.
static void find_scope_ends(Lowering *lowering)
{
    const Indexes *parents = &lowering->function->scope_parents;
    uint32_t *ends = ARENA_ARRAY(&lowering->scratch, uint32_t, parents->count);
    for (uint32_t scope = parents->count; scope-- > 0;) {
        if (ends[scope] == 0)
            ends[scope] = scope;
        if (ends[parents->items[scope]] == 0)
            ends[parents->items[scope]] = ends[scope];
    }
    lowering->scope_ends = ends;
}

static bool is_loop_state(const Symbol *symbol)
{
    return !symbol->name || symbol->name[0] == '\0';
}

// `owned` holds the function's own variables, in the order of the source.
void declare_variables(Lowering *lowering, const Symbols *owned)
{
    const AstFunction *source = lowering->source;
    Function *function = lowering->function;
    open_scope(lowering, 0, NULL);
    if (source->receiver)
        declare(lowering, source->receiver, VARIABLE_PARAMETER, 0);
    for (uint32_t i = 0; i < source->parameters.count; i++)
        declare(lowering, source->parameters.items[i].symbol, VARIABLE_PARAMETER, 0);
    function->parameter_count = function->variables.count;
    for (uint32_t i = 0; i < source->captures.count; i++)
        declare(lowering, source->captures.items[i], VARIABLE_CAPTURE, 0);
    function->capture_count = source->captures.count;

    for (uint32_t i = 0; i < owned->count; i++) {
        Symbol *symbol = owned->items[i];
        if (lowering->symbols[symbol->index].place.kind != OPERAND_NONE)
            continue; // a parameter or a global
        uint32_t scope = symbol->is_file_level
                             ? 0
                             : open_scope(lowering, scope_of(lowering, symbol->outer), symbol);
        declare(lowering, symbol, is_loop_state(symbol) ? VARIABLE_LOOP : VARIABLE_LOCAL, scope);
    }
    find_scope_ends(lowering);
}

// It gets its name at the end, when the order of the blocks is known.
Operand new_temporary(Lowering *lowering, Range range)
{
    return add_variable(lowering, (Variable){.kind = VARIABLE_TEMPORARY, .range = range}, NULL);
}

Operand variable_operand(const Lowering *lowering, const Symbol *symbol, Range range)
{
    Operand operand = lowering->symbols[symbol->index].place;
    operand.range = range;
    return operand;
}

// NULL unless the operand is a variable of the source.
const Symbol *operand_symbol(const Lowering *lowering, Operand operand)
{
    if (operand.kind == OPERAND_GLOBAL)
        return lowering->global_symbols.items[operand.index];
    return operand.kind == OPERAND_VARIABLE ? lowering->variable_symbols.items[operand.index]
                                            : NULL;
}

// The scope that a declaration opens. No declaration at all, and one at file level, leave scope 0.
uint32_t scope_of(const Lowering *lowering, const Symbol *symbol)
{
    if (!symbol || symbol->is_file_level)
        return 0;
    return lowering->function->variables.items[lowering->symbols[symbol->index].place.index].scope;
}

bool scope_encloses(const Lowering *lowering, uint32_t outer, uint32_t inner)
{
    return outer <= inner && inner <= lowering->scope_ends[outer];
}
