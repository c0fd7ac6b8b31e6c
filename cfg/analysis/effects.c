#include "cfg/analysis/effects.h"

#include "cfg/analysis/digraph.h"
#include "cfg/analysis/indexes.h"

static Text key_of(const uint32_t *number)
{
    return (Text){(const char *)number, sizeof *number};
}

uint32_t effects_place(const Effects *effects, Operand operand)
{
    if (operand.kind == OPERAND_GLOBAL)
        return table_get(&effects->places, key_of(&operand.index));
    return operand.kind == OPERAND_VARIABLE ? operand.index : NO_INDEX;
}

// Two captures of a CFG that was read may be one variable. Each can then change at any moment, as
// if a finalizer did it.
static void add_alias(Effects *effects, uint32_t place, uint32_t other)
{
    for (Access access = 0; access < ACCESS_COUNT; access++) {
        VECTOR_PUSH(effects->arena, &effects->by_finalizers.places[access], place);
        VECTOR_PUSH(effects->arena, &effects->by_finalizers.places[access], other);
    }
}

static void add_place(Effects *effects, const char *name, uint32_t cell)
{
    uint32_t place = effects->names.count;
    VECTOR_PUSH(effects->arena, &effects->names, name);
    VECTOR_PUSH(effects->arena, &effects->cells, cell);
    if (cell == NO_INDEX)
        return;
    VECTOR_PUSH(effects->arena, &effects->shared, place);
    uint32_t *known = table_at(effects->arena, &effects->places, key_of(&cell));
    if (*known == NO_INDEX)
        *known = place;
    else
        add_alias(effects, place, *known);
}

static void add_global(Effects *effects, Operand operand)
{
    if (operand.kind == OPERAND_GLOBAL && effects_place(effects, operand) == NO_INDEX)
        add_place(effects, effects->sharing->cfg->globals.items[operand.index].name, operand.index);
}

static void scan_block(Effects *effects, const Block *block, bool is_in_cycle, bool *is_declared)
{
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        for (uint32_t j = 0; j < operation->operand_count; j++)
            add_global(effects, operation->operands[j]);
        add_global(effects, operation->result);
        if (operation->declares && operation->result.kind == OPERAND_VARIABLE) {
            uint32_t variable = operation->result.index;
            effects->is_renewed[variable] |= is_in_cycle || is_declared[variable];
            is_declared[variable] = true;
        }
    }
}

static void find_places(Effects *effects)
{
    const Function *function = effects->function;
    Arena scratch = {0};
    Digraph graph = digraph_of(&scratch, function, FORWARD);
    const bool *is_in_cycle =
        digraph_cycles(&scratch, &graph, digraph_components(&scratch, &graph));
    bool *is_declared = ARENA_ARRAY(&scratch, bool, function->variables.count);
    effects->is_renewed = ARENA_ARRAY(effects->arena, bool, function->variables.count);
    for (uint32_t i = 0; i < function->variables.count; i++) {
        Operand variable = {.kind = OPERAND_VARIABLE, .index = i};
        add_place(effects, function->variables.items[i].name,
                  sharing_cell(effects->sharing, effects->function_index, variable));
        is_declared[i] = i < function->parameter_count + function->capture_count;
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (function->blocks.items[i].is_reachable)
            scan_block(effects, &function->blocks.items[i], is_in_cycle[i], is_declared);
    }
    arena_free(&scratch);
}

// Whether code other than this call of the function may do it. Globals are read at the very end.
static bool others_may(const Effects *effects, uint32_t place, Access access)
{
    uint32_t cell = effects->cells.items[place];
    if (cell == NO_INDEX)
        return false;
    const CellAccess *record = &effects->sharing->accesses[cell][access];
    if (place >= effects->function->variables.count)
        return access == ACCESS_READ || record->happens;
    bool is_capture = effects->function->variables.items[place].kind == VARIABLE_CAPTURE;
    return is_capture ? record->happens : record->happens_from_afar;
}

static void classify_place(Effects *effects, uint32_t place)
{
    const Function *function = effects->function;
    bool is_global = place >= function->variables.count, is_top = function->kind == FUNCTION_TOP;
    if (is_global ? !is_top : place < function->parameter_count + function->capture_count)
        VECTOR_PUSH(effects->arena, &effects->set_at_entry, place);
    if (is_top ? is_global || function->variables.items[place].is_file_level
               : others_may(effects, place, ACCESS_READ))
        VECTOR_PUSH(effects->arena, &effects->read_after_exit, place);
    for (Access access = 0; access < ACCESS_COUNT; access++) {
        if (others_may(effects, place, access))
            VECTOR_PUSH(effects->arena, &effects->by_anyone.places[access], place);
    }
}

// Goes through the shorter of the two lists, since either may be as long as the program.
static void add_places_among(Effects *effects, const Indexes *cells, Indexes *places)
{
    bool by_cell = cells->count <= effects->shared.count;
    for (uint32_t i = 0; by_cell && i < cells->count; i++) {
        uint32_t place = table_get(&effects->places, key_of(&cells->items[i]));
        if (place != NO_INDEX)
            VECTOR_PUSH(effects->arena, places, place);
    }
    for (uint32_t i = 0; !by_cell && i < effects->shared.count; i++) {
        uint32_t place = effects->shared.items[i];
        if (indexes_contain(cells, effects->cells.items[place]))
            VECTOR_PUSH(effects->arena, places, place);
    }
}

static void add_touched(Effects *effects, uint32_t agent, Touched *touched)
{
    const Agent *agents = effects->sharing->agents.items;
    for (Access access = 0; access < ACCESS_COUNT; access++) {
        add_places_among(effects, &agents[agent].cells[access], &touched->places[access]);
        for (size_t i = 0; i < HUB_COUNT; i++) {
            if (agents[agent].reaches_hub[i])
                add_places_among(effects, &agents[effects->sharing->hubs[i]].cells[access],
                                 &touched->places[access]);
        }
    }
}

Effects *effects_of(Arena *arena, const Sharing *sharing, uint32_t function)
{
    Effects *effects = ARENA_NEW(arena, Effects);
    *effects = (Effects){.arena = arena,
                         .sharing = sharing,
                         .function = sharing->cfg->functions.items[function],
                         .function_index = function};
    find_places(effects);
    for (uint32_t place = 0; place < effects->names.count; place++)
        classify_place(effects, place);
    add_touched(effects, sharing->finalizers, &effects->by_finalizers);
    return effects;
}

static Touched touched_by(Effects *effects, const Operation *operation)
{
    if (operation->kind == OP_YIELD)
        return effects->by_anyone;
    uint32_t agent = sharing_agent(effects->sharing, effects->function_index, operation);
    if (agent == NO_INDEX || effects->shared.count == 0)
        return (Touched){0};
    uint32_t *index = table_at(effects->arena, &effects->agents, key_of(&agent));
    if (*index == NO_INDEX) {
        *index = effects->by_agent.count;
        VECTOR_PUSH(effects->arena, &effects->by_agent, (Touched){0});
        add_touched(effects, agent, &VECTOR_LAST(&effects->by_agent));
    }
    return effects->by_agent.items[*index];
}

// A variable is dead outside its scope, and the `done` edge of a source's loop leaves that of its
// variable. There `next` can count as a store like any other.
static bool is_visible_when_done(const Function *function, const Block *block, Operand result)
{
    if (result.kind != OPERAND_VARIABLE)
        return true;
    const Block *done = &function->blocks.items[VECTOR_LAST(&block->edges).to];
    uint32_t scope = done->operations.count ? done->operations.items[0]->scope : done->scope;
    uint32_t own_scope = function->variables.items[result.index].scope;
    while (scope > own_scope)
        scope = function->scope_parents.items[scope];
    return scope == own_scope;
}

// A declaration makes a new variable, but a closure or reference may still read the one before.
static bool leaves_old_value(const Effects *effects, const Operation *operation)
{
    Operand result = operation->result;
    return operation->declares && result.kind == OPERAND_VARIABLE &&
           effects->is_renewed[result.index] && others_may(effects, result.index, ACCESS_READ);
}

Effect effect_of(Effects *effects, uint32_t block, uint32_t index)
{
    const Block *owner = &effects->function->blocks.items[block];
    const Operation *operation = owner->operations.items[index];
    effects->reads.count = 0;
    for (uint32_t i = 0; !operation_takes_places(operation) && i < operation->operand_count; i++) {
        uint32_t place = effects_place(effects, operation->operands[i]);
        if (place != NO_INDEX)
            VECTOR_PUSH(effects->arena, &effects->reads, place);
    }
    if (leaves_old_value(effects, operation))
        VECTOR_PUSH(effects->arena, &effects->reads, operation->result.index);
    Touched touched = touched_by(effects, operation);
    return (Effect){.operation = operation,
                    .block = block,
                    .index = index,
                    .reads = effects->reads,
                    .may_read = touched.places[ACCESS_READ],
                    .may_store = touched.places[ACCESS_STORE],
                    .store = effects_place(effects, operation->result),
                    .may_skip_store =
                        operation->kind == OP_NEXT &&
                        is_visible_when_done(effects->function, owner, operation->result)};
}
