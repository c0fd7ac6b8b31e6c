// Dead code elimination by mark and sweep (Cooper and Torczon, Engineering a Compiler, 10.2.1).
// An operation is needed if it acts or can fail, or if a needed one reads its result. All others
// go, even where they read each other round a loop.
//
// Every branch counts as needed, since a loop that never ends must go on never ending.
#include "cfg/opt/edit.h"

static bool matters_by_itself(const Editor *editor, const Operation *operation)
{
    Behaviour behaviour = behaviour_of(editor, operation);
    return behaviour.acts || behaviour.can_fail;
}

static void mark_operands(Editor *editor, const Operation *operation, bool *is_read,
                          Indexes *pending)
{
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        Operand operand = operation->operands[i];
        if (is_ssa_variable(editor, operand) && !is_read[operand.index]) {
            is_read[operand.index] = true;
            VECTOR_PUSH(editor->scratch, pending, operand.index);
        }
    }
}

// For each value, whether a needed operation reads it.
static bool *mark(Editor *editor)
{
    bool *is_read = ARENA_ARRAY(editor->scratch, bool, editor->facts.count);
    Indexes pending = {0};
    for (uint32_t b = 0; b < editor->function->blocks.count; b++) {
        const Block *block = edit_block(editor, b);
        for (uint32_t i = 0; i < block->operations.count; i++) {
            if (matters_by_itself(editor, block->operations.items[i]))
                mark_operands(editor, block->operations.items[i], is_read, &pending);
        }
    }
    while (pending.count > 0) {
        const Operation *definition = editor->facts.items[VECTOR_POP(&pending)].definition;
        if (definition)
            mark_operands(editor, definition, is_read, &pending);
    }
    return is_read;
}

static void sweep(Editor *editor, uint32_t block, uint32_t index, const bool *is_read)
{
    const Operation *operation = edit_block(editor, block)->operations.items[index];
    Operand result = operation->result;
    if (result.kind == OPERAND_VARIABLE && is_read[result.index])
        return;
    Behaviour behaviour = behaviour_of(editor, operation);
    if (!behaviour.acts && !behaviour.can_fail) {
        explain_change(editor, block, operation, "`%s` is removed: nothing needs its result",
                       operation_text(editor, operation));
        edit_remove(editor, block, index);
        return;
    }
    bool is_unread_holder = behaviour.holds_lifetime && result.kind == OPERAND_VARIABLE &&
                            editor->facts.items[result.index].use_count == 0;
    if (!behaviour.acts || is_unread_holder)
        explain_refusal(editor, block, operation, "`%s` stays, though nothing needs its result: %s",
                        operation_text(editor, operation), obstacle_text(editor, operation));
}

void remove_dead_code(Editor *editor)
{
    const bool *is_read = mark(editor);
    for (uint32_t b = 0; b < editor->function->blocks.count; b++) {
        for (uint32_t i = 0; i < edit_block(editor, b)->operations.count; i++)
            sweep(editor, b, i, is_read);
    }
}
