#include "cfg/minimal.h"

uint32_t minimal_piece_count(const Block *block)
{
    uint32_t steps = block->operations.count - block_phi_count(block);
    return steps ? steps : 1;
}

// For each block, the first of the blocks that it becomes.
static uint32_t *number_pieces(Arena *arena, const Function *function)
{
    uint32_t *firsts = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    uint32_t next = 0;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        firsts[i] = next;
        next += minimal_piece_count(&function->blocks.items[i]);
    }
    return firsts;
}

// The jumps and labels that merging had put in front of an operation go back to the edge and the
// block.
static void give_operation(Arena *arena, Block *piece, const Block *block, uint32_t index)
{
    Operation *operation = arena_copy(arena, block->operations.items[index], sizeof *operation);
    if (index > block_phi_count(block)) {
        piece->labels = operation->labels;
        operation->labels = NULL;
        operation->jumps = NULL;
    }
    VECTOR_PUSH(arena, &piece->operations, operation);
}

// The phis stay together, in the first piece. Control comes to them from the last piece of a block.
static void give_phis(Arena *arena, Block *piece, const Block *blocks, const Block *block,
                      const uint32_t *firsts)
{
    for (uint32_t i = 0; block_has_phi_at(block, i); i++) {
        Operation *phi = arena_copy(arena, block->operations.items[i], sizeof *phi);
        phi->from = arena_copy(arena, phi->from, phi->operand_count * sizeof *phi->from);
        for (uint32_t k = 0; k < phi->operand_count; k++)
            phi->from[k] = firsts[phi->from[k]] + minimal_piece_count(&blocks[phi->from[k]]) - 1;
        VECTOR_PUSH(arena, &piece->operations, phi);
    }
}

static void give_edges(Arena *arena, Block *piece, const Block *blocks, const Block *block,
                       const uint32_t *firsts)
{
    for (uint32_t i = 0; i < block->edges.count; i++) {
        Edge edge = block->edges.items[i];
        uint32_t phi_count = block_phi_count(&blocks[edge.to]);
        edge.to = firsts[edge.to] + (edge.at > phi_count ? edge.at - phi_count : 0);
        edge.at = 0;
        VECTOR_PUSH(arena, &piece->edges, edge);
    }
}

static void split_block(Arena *arena, Function *minimal, const Block *blocks, const Block *block,
                        const uint32_t *firsts)
{
    uint32_t count = block->operations.count, phi_count = block_phi_count(block);
    for (uint32_t i = phi_count; i == phi_count || i < count; i++) {
        uint32_t number = minimal->blocks.count;
        Block piece = {.id = arena_format(arena, "B%u", (unsigned)number),
                       .is_reachable = block->is_reachable,
                       .labels = block->labels,
                       .range = block->range};
        if (i == phi_count)
            give_phis(arena, &piece, blocks, block, firsts);
        if (i < count)
            give_operation(arena, &piece, block, i);
        if (i + 1 < count) {
            const Jump *jumps = block->operations.items[i + 1]->jumps;
            VECTOR_PUSH(arena, &piece.edges,
                        (Edge){.kind = EDGE_NEXT, .to = number + 1, .jumps = jumps});
        } else {
            give_edges(arena, &piece, blocks, block, firsts);
        }
        VECTOR_PUSH(arena, &minimal->blocks, piece);
    }
}

static Function *split_function(Arena *arena, const Function *function)
{
    Function *minimal = arena_copy(arena, function, sizeof *function);
    minimal->blocks.items = NULL;
    minimal->blocks.count = minimal->blocks.capacity = 0;
    const uint32_t *firsts = number_pieces(arena, function);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        split_block(arena, minimal, function->blocks.items, &function->blocks.items[i], firsts);
    return minimal;
}

Cfg *cfg_make_minimal(Arena *arena, const Cfg *cfg)
{
    Cfg *minimal = ARENA_NEW(arena, Cfg);
    *minimal = (Cfg){.sources = cfg->sources, .globals = cfg->globals, .classes = cfg->classes};
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        VECTOR_PUSH(arena, &minimal->functions, split_function(arena, cfg->functions.items[i]));
    return minimal;
}
