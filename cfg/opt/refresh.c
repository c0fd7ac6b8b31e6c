// Ties up the loose ends that edits leave (edit.h), and finds the facts that passes ask for.
#include "cfg/opt/edit.h"

static bool *find_reachable(const Editor *editor, Arena *arena)
{
    bool *is_reachable = ARENA_ARRAY(arena, bool, editor->function->blocks.count);
    Indexes pending = {0};
    VECTOR_PUSH(arena, &pending, editor->entry);
    is_reachable[editor->entry] = true;
    while (pending.count > 0) {
        const Block *block = edit_block(editor, VECTOR_POP(&pending));
        for (uint32_t e = 0; e < block->edges.count; e++) {
            uint32_t to = block->edges.items[e].to;
            if (!is_reachable[to])
                VECTOR_PUSH(arena, &pending, to);
            is_reachable[to] = true;
        }
    }
    return is_reachable;
}

// Gives the new index of each block, which is NO_INDEX for one that is gone.
static uint32_t *put_blocks_in_order(Editor *editor, Arena *arena)
{
    Function *function = editor->function;
    const bool *is_reachable = find_reachable(editor, arena);
    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, function->blocks.count), count = 1;
    bool some_move_later = false;
    for (uint32_t b = 0; b != NO_INDEX; b = editor->following.items[b]) {
        if (b != editor->entry)
            numbers[b] = is_reachable[b] ? count++ : NO_INDEX;
        some_move_later |= is_reachable[b] && numbers[b] > b;
    }
    const Block *old = function->blocks.items;
    if (some_move_later)
        old = arena_copy(arena, old, function->blocks.count * sizeof(Block));
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        if (is_reachable[b] && numbers[b] != b)
            function->blocks.items[numbers[b]] = old[b];
    }
    function->blocks.count = editor->following.count = count;
    for (uint32_t b = 0; b < count; b++)
        editor->following.items[b] = b + 1 < count ? b + 1 : NO_INDEX;
    editor->entry = 0;
    return numbers;
}

static void find_predecessors(Editor *editor, const uint32_t *numbers)
{
    uint32_t count = editor->function->blocks.count;
    // The lists are used again, since a pass may refresh many times.
    while (editor->predecessors_room.count < count)
        VECTOR_PUSH(editor->scratch, &editor->predecessors_room, (Indexes){0});
    editor->predecessors = editor->predecessors_room.items;
    for (uint32_t b = 0; b < count; b++)
        editor->predecessors[b].count = 0;
    for (uint32_t b = 0; b < count; b++) {
        const Block *block = edit_block(editor, b);
        for (uint32_t e = 0; e < block->edges.count; e++) {
            Edge *edge = &block->edges.items[e];
            edge->to = numbers[edge->to];
            Indexes *predecessors = &editor->predecessors[edge->to];
            if (predecessors->count == 0 || VECTOR_LAST(predecessors) != b)
                VECTOR_PUSH(editor->scratch, predecessors, b);
        }
    }
}

// Keeps the operands of the blocks that still lead here, in the order of those blocks.
static void trim_phi(Operation *phi, const Indexes *predecessors, const uint32_t *numbers,
                     Operand *by_block)
{
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (numbers[phi->from[i]] != NO_INDEX)
            by_block[numbers[phi->from[i]]] = phi->operands[i];
    }
    phi->operand_count = predecessors->count;
    for (uint32_t i = 0; i < predecessors->count; i++) {
        phi->from[i] = predecessors->items[i];
        phi->operands[i] = by_block[phi->from[i]];
    }
}

// A phi with one operand has nothing to choose.
static void tidy_block(Editor *editor, uint32_t index, const uint32_t *numbers, Operand *by_block)
{
    Block *block = edit_block(editor, index);
    uint32_t kept = 0;
    bool is_among_phis = true;
    for (uint32_t i = 0; i < block->operations.count; i++) {
        Operation *operation = block->operations.items[i];
        is_among_phis = is_among_phis && (!operation || operation->kind == OP_PHI);
        if (operation && is_among_phis) {
            trim_phi(operation, &editor->predecessors[index], numbers, by_block);
            block->scope = operation->scope;
            if (operation->operand_count == 1 && is_ssa_variable(editor, operation->result)) {
                edit_replace(editor, operation->result.index, operation->operands[0]);
                continue;
            }
        }
        if (operation)
            block->operations.items[kept++] = operation;
    }
    block->operations.count = kept;
}

static void note_operation(Editor *editor, uint32_t block, Operation *operation)
{
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        Operand *operand = &operation->operands[i];
        if (operand->kind == OPERAND_VARIABLE)
            *operand = edit_resolve(editor, *operand);
        if (operand->kind == OPERAND_VARIABLE) {
            editor->facts.items[operand->index].use_count++;
            editor->facts.items[operand->index].phi_count += operation->kind == OP_PHI;
        }
    }
    if (operation->result.kind == OPERAND_VARIABLE) {
        editor->facts.items[operation->result.index].definition = operation;
        editor->facts.items[operation->result.index].block = block;
        editor->facts.items[operation->result.index].phi_count += operation->kind == OP_PHI;
    }
}

static void find_uses(Editor *editor)
{
    for (uint32_t i = 0; i < editor->facts.count; i++) {
        VariableFacts *facts = &editor->facts.items[i];
        facts->definition = NULL;
        facts->block = facts->use_count = facts->phi_count = 0;
    }
    for (uint32_t b = 0; b < editor->function->blocks.count; b++) {
        const Block *block = edit_block(editor, b);
        for (uint32_t i = 0; i < block->operations.count; i++)
            note_operation(editor, b, block->operations.items[i]);
    }
}

void edit_refresh(Editor *editor)
{
    Arena arena = {0};
    const Function *function = editor->function;
    const uint32_t *numbers = put_blocks_in_order(editor, &arena);
    find_predecessors(editor, numbers);
    Operand *by_block = ARENA_ARRAY(&arena, Operand, function->blocks.count);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        tidy_block(editor, b, numbers, by_block);
    arena_free(&arena);
    find_uses(editor);
}
