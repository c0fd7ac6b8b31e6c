// Basic blocks by their leaders (Aho, Lam, Sethi and Ullman, Compilers, 8.4.1): the first
// instruction, each target of a jump, and each instruction behind a jump or a return.
#include "codegen/recover.h"

#include "codegen/bytecode/listing.h"

// The store of a loop's item happens along the `item` edge, as in the source's graph. As a block of
// its own it would stay apart from a body that starts with another loop.
static bool stores_item(const Code *code, uint32_t offset)
{
    if (offset == 0 || code->instructions.items[offset - 1].opcode != BC_NEXT)
        return false;
    Opcode opcode = code->instructions.items[offset].opcode;
    return opcode == BC_STORE || opcode == BC_NEW_BOX || opcode == BC_POP ||
           opcode == BC_STORE_BOX || opcode == BC_STORE_CAPTURE || opcode == BC_STORE_GLOBAL;
}

static unsigned *find_cuts(Arena *arena, const Code *code)
{
    unsigned *cuts = ARENA_ARRAY(arena, unsigned, (size_t)code->instructions.count + 1);
    cuts[0] = CUT_ENTRY;
    for (uint32_t offset = 0; offset < code->instructions.count; offset++) {
        const Instruction *instruction = &code->instructions.items[offset];
        for (uint32_t i = 0; i < instruction_target_count(code, instruction); i++)
            cuts[instruction_target(code, instruction, i)] |= CUT_AT_TARGET;
    }
    for (uint32_t offset = 0; offset + 1 < code->instructions.count; offset++) {
        const Instruction *instruction = &code->instructions.items[offset];
        bool keeps_store = stores_item(code, offset + 1) && !cuts[offset + 1];
        if (instruction_target_count(code, instruction) > 0)
            cuts[offset + 1 + keeps_store] |= CUT_AFTER_JUMP;
        if (instruction->opcode == BC_RETURN)
            cuts[offset + 1] |= CUT_AFTER_RETURN;
    }
    return cuts;
}

// The instruction that decides where control goes from the block.
static uint32_t deciding_offset(const Code *code, const RecoveredBlock *block)
{
    uint32_t last = block->end - 1;
    return last > block->first && stores_item(code, last) ? last - 1 : last;
}

static void add_edge(Arena *arena, RecoveredBlock *block, EdgeKind kind, uint32_t offset)
{
    VECTOR_PUSH(arena, &block->edges, (Edge){.kind = kind, .to = offset});
}

static void add_switch_edges(Arena *arena, const Bytecode *bytecode, const SwitchTable *table,
                             RecoveredBlock *block)
{
    for (uint32_t i = 0; i < table->cases.count; i++) {
        add_edge(arena, block, EDGE_CASE, table->cases.items[i].target);
        VECTOR_LAST(&block->edges).value =
            bytecode->constants.items[table->cases.items[i].constant];
    }
    add_edge(arena, block, EDGE_DEFAULT, table->default_target);
}

// These edges still lead to offsets.
static void add_edges(Arena *arena, const Bytecode *bytecode, const Code *code,
                      RecoveredBlock *block)
{
    const Instruction *last = &code->instructions.items[deciding_offset(code, block)];
    switch (last->opcode) {
    case BC_RETURN: break;
    case BC_JUMP: add_edge(arena, block, EDGE_NEXT, last->a); break;
    case BC_SWITCH: add_switch_edges(arena, bytecode, &code->tables.items[last->a], block); break;
    case BC_JUMP_IF_TRUE:
    case BC_JUMP_IF_FALSE:
        add_edge(arena, block, EDGE_TRUE, last->opcode == BC_JUMP_IF_TRUE ? last->a : block->end);
        add_edge(arena, block, EDGE_FALSE, last->opcode == BC_JUMP_IF_TRUE ? block->end : last->a);
        break;
    case BC_NEXT:
        add_edge(arena, block, EDGE_ITEM, block->end);
        add_edge(arena, block, EDGE_DONE, last->b);
        break;
    default: add_edge(arena, block, EDGE_NEXT, block->end);
    }
}

static void mark_reachable(Arena *arena, RecoveredBlock *blocks)
{
    Indexes waiting = {0};
    VECTOR_PUSH(arena, &waiting, 0);
    while (waiting.count > 0) {
        RecoveredBlock *block = &blocks[VECTOR_POP(&waiting)];
        for (uint32_t i = 0; !block->is_reachable && i < block->edges.count; i++)
            VECTOR_PUSH(arena, &waiting, block->edges.items[i].to);
        block->is_reachable = true;
    }
}

RecoveredBlocks recover_blocks(Arena *arena, const Bytecode *bytecode, const Code *code)
{
    const unsigned *cuts = find_cuts(arena, code);
    uint32_t *block_at = ARENA_ARRAY(arena, uint32_t, code->instructions.count);
    RecoveredBlocks blocks = {0};
    for (uint32_t offset = 0; offset < code->instructions.count; offset++) {
        if (offset == 0 || cuts[offset]) {
            const char *id = arena_format(arena, "B%u", blocks.count);
            VECTOR_PUSH(arena, &blocks,
                        (RecoveredBlock){.id = id, .first = offset, .cuts = cuts[offset]});
        }
        VECTOR_LAST(&blocks).end = offset + 1;
        block_at[offset] = blocks.count - 1;
    }
    for (uint32_t index = 0; index < blocks.count; index++) {
        RecoveredBlock *block = &blocks.items[index];
        add_edges(arena, bytecode, code, block);
        for (uint32_t i = 0; i < block->edges.count; i++)
            block->edges.items[i].to = block_at[block->edges.items[i].to];
    }
    if (blocks.count > 0)
        mark_reachable(arena, blocks.items);
    return blocks;
}

// For each offset, the instructions that jump there.
static Indexes *find_jumpers(Arena *arena, const Code *code)
{
    Indexes *jumpers = ARENA_ARRAY(arena, Indexes, code->instructions.count);
    for (uint32_t offset = 0; offset < code->instructions.count; offset++) {
        const Instruction *instruction = &code->instructions.items[offset];
        for (uint32_t i = 0; i < instruction_target_count(code, instruction); i++) {
            Indexes *list = &jumpers[instruction_target(code, instruction, i)];
            if (list->count == 0 || VECTOR_LAST(list) != offset)
                VECTOR_PUSH(arena, list, offset);
        }
    }
    return jumpers;
}

static void write_cut(Buffer *text, const Code *code, const RecoveredBlock *block,
                      const Indexes *jumpers)
{
    if (block->cuts & CUT_ENTRY)
        buffer_add_string(text, "the entry");
    if (block->cuts & (CUT_AFTER_JUMP | CUT_AFTER_RETURN)) {
        uint32_t cause = deciding_offset(code, block - 1);
        buffer_format(text, "after the %s at %u%s",
                      opcode_info(code->instructions.items[cause].opcode)->mnemonic, cause,
                      cause + 1 < block->first ? " and its store" : "");
    }
    if (block->cuts & CUT_AT_TARGET)
        buffer_add_string(text, block->cuts == CUT_AT_TARGET ? "target of" : "; target of");
    for (uint32_t i = 0; i < jumpers->count; i++)
        buffer_format(text, "%s %u", i ? "," : "", jumpers->items[i]);
}

Names describe_cuts(Arena *arena, const Code *code, const RecoveredBlocks *blocks)
{
    const Indexes *jumpers = find_jumpers(arena, code);
    Names cuts = {0};
    for (uint32_t i = 0; i < blocks->count; i++) {
        Buffer text = {0};
        write_cut(&text, code, &blocks->items[i], &jumpers[blocks->items[i].first]);
        VECTOR_PUSH(arena, &cuts, buffer_finish(&text, arena).bytes);
    }
    return cuts;
}

static void write_edges(Buffer *text, const RecoveredBlocks *blocks, const RecoveredBlock *block)
{
    for (uint32_t i = 0; i < block->edges.count; i++) {
        const Edge *edge = &block->edges.items[i];
        const RecoveredBlock *to = &blocks->items[edge->to];
        buffer_format(text, "         %s ", edge_kind_name(edge->kind));
        if (edge->kind == EDGE_CASE) {
            constant_write(text, edge->value);
            buffer_add_string(text, " ");
        }
        buffer_format(text, "-> %s at %u\n", to->id, to->first);
    }
}

void recovered_print(FILE *out, const Bytecode *bytecode, const Code *code)
{
    Arena scratch = {0};
    RecoveredBlocks blocks = recover_blocks(&scratch, bytecode, code);
    Names cuts = describe_cuts(&scratch, code, &blocks);
    Buffer text = {0};
    buffer_add_string(&text, "func ");
    buffer_add_visible(&text, text_of(code->name));
    buffer_add_string(&text, "\n");
    for (uint32_t index = 0; index < blocks.count; index++) {
        const RecoveredBlock *block = &blocks.items[index];
        buffer_format(&text, "  ---- %s: %s%s\n", block->id, cuts.items[index],
                      block->is_reachable ? "" : " (unreachable)");
        for (uint32_t offset = block->first; offset < block->end; offset++) {
            buffer_format(&text, "%5u  ", offset);
            instruction_write_with_offsets(&text, bytecode, code, offset);
            buffer_add_string(&text, "\n");
        }
        write_edges(&text, &blocks, block);
    }
    fwrite(text.bytes, 1, text.length, out);
    buffer_free(&text);
    arena_free(&scratch);
}
