// Adds blocks, edges and operations to the function that is being lowered.
#include "cfg/lower/lowering.h"

static Block *current_block(const Lowering *lowering)
{
    return &lowering->function->blocks.items[lowering->block];
}

uint32_t reserve_block(Lowering *lowering)
{
    VECTOR_PUSH(&lowering->scratch, &lowering->function->blocks, (Block){0});
    return lowering->function->blocks.count - 1;
}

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
