// The view of the blocks that codegen/recover.h cuts from a listing.
#include "codegen/bytecode/listing.h"
#include "codegen/recover.h"
#include "tools/draw/flows/flows.h"

static void add_instructions(View *view, uint32_t node, const Bytecode *bytecode, const Code *code)
{
    uint32_t first = view->nodes.items[node].first, end = first + view->nodes.items[node].length;
    int digits = snprintf(NULL, 0, "%u", code->instructions.count - 1);
    for (uint32_t offset = first; offset < end; offset++) {
        Buffer text = {0};
        buffer_format(&text, "%*u: ", digits, offset);
        instruction_write_with_offsets(&text, bytecode, code, offset);
        view_add_line(
            view, node,
            (ViewLine){.text = buffer_finish(&text, view->arena).bytes,
                       .at = code->sites.items[code->instructions.items[offset].site].at});
    }
}

static uint32_t add_block(View *view, const RecoveredBlock *block, uint32_t entry)
{
    bool is_entry = block->cuts & CUT_ENTRY;
    unsigned marks = block->is_reachable ? 0 : MARK_UNREACHABLE;
    uint32_t node = view_add_node(view, (ViewNode){.id = block->id,
                                                   .role = view_role(is_entry, !block->edges.count),
                                                   .block = NO_INDEX,
                                                   .first = block->first,
                                                   .length = block->end - block->first,
                                                   .marks = is_entry ? MARK_ENTRY : marks});
    for (uint32_t i = 0; i < block->edges.count; i++) {
        Edge edge = block->edges.items[i];
        view_add_edge(
            view, node,
            (ViewEdge){
                .to = entry + edge.to, .kind = edge.kind, .value = edge.value, .marks = marks});
    }
    return node;
}

static void add_function(View *view, const Bytecode *bytecode, uint32_t function)
{
    const Code *code = bytecode->functions.items[function];
    Names parameters = {0};
    for (uint32_t i = 0; i < code->parameter_count; i++)
        VECTOR_PUSH(view->arena, &parameters, code->slots.items[i].name);
    view_add_function(view, function, code->name, parameters, code->is_generator);

    uint32_t entry = view->nodes.count;
    RecoveredBlocks blocks = recover_blocks(view->arena, bytecode, code);
    Names cuts = describe_cuts(view->arena, code, &blocks);
    for (uint32_t i = 0; i < blocks.count; i++) {
        uint32_t node = add_block(view, &blocks.items[i], entry);
        view->nodes.items[node].cut =
            arena_format(view->arena, "%s: %s", blocks.items[i].id, cuts.items[i]);
        add_instructions(view, node, bytecode, code);
    }
}

View *view_of_bytecode(Arena *arena, const Bytecode *bytecode, uint32_t function)
{
    View *view = ARENA_NEW(arena, View);
    *view = (View){.arena = arena, .kind = VIEW_CFG, .shows_instructions = true};
    for (uint32_t i = 0; i < bytecode->functions.count; i++) {
        if (function == NO_INDEX || function == i)
            add_function(view, bytecode, i);
    }
    view_mark_back_edges(view);
    return view;
}
