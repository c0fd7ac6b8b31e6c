// Simplifying the graph (Cooper and Torczon, Engineering a Compiler, 10.2.2; for threading, Mueller
// and Whalley, Avoiding Conditional Branches by Code Replication, 1995). Each of a few small
// rewrites can make room for another, so they take turns.
#include "cfg/analysis/fold.h"
#include "cfg/opt/edit.h"

// Each turn takes linear time, so this bounds the whole.
enum { MOST_TURNS = 6 };

// ---- Branches -----------------------------------------------------------------------------------

// Whether `operation` can be done at the end of its block instead, with no one the wiser.
static bool can_wait(const Editor *editor, const Block *block, const Operation *operation)
{
    Behaviour own = behaviour_of(editor, operation);
    for (uint32_t i = block->operations.count - 1; block->operations.items[--i] != operation;) {
        if (!block->operations.items[i])
            continue;
        Behaviour other = behaviour_of(editor, block->operations.items[i]);
        if ((own.reads & other.writes) || own.holds_lifetime ||
            (own.can_fail && (other.acts || other.can_fail)))
            return false;
    }
    return true;
}

// `c := a < b; if c` becomes `if a < b`, and `c := !d; if c` becomes `if d` with its edges swapped.
static bool join_comparison(Editor *editor, uint32_t index)
{
    Block *block = edit_block(editor, index);
    Operation *branch = block_last_operation(block);
    if (!branch || branch->kind != OP_IF || branch->operand_count != 1 ||
        !is_ssa_variable(editor, branch->operands[0]))
        return false;
    VariableFacts facts = editor->facts.items[branch->operands[0].index];
    const Operation *test = facts.definition;
    if (!test || facts.block != index ||
        !(operator_is_comparison(test->op) || test->op == OPERATOR_NOT))
        return false;
    const char *reason = NULL;
    if (facts.use_count > 1)
        reason = "its result is read elsewhere too";
    else if (test->op == OPERATOR_NOT && behaviour_of(editor, test).can_fail)
        reason = obstacle_text(editor, test);
    else if (!can_wait(editor, block, test))
        reason = "it must happen before what stands between the two";
    if (reason) {
        explain_refusal(editor, index, test, "`%s` does not join its branch: %s",
                        operation_text(editor, test), reason);
        return false;
    }
    explain_change(editor, index, test, "`%s` joins its branch: nothing else reads the result",
                   operation_text(editor, test));
    branch->operands = test->operands;
    branch->operand_count = test->operand_count;
    if (test->op == OPERATOR_NOT) {
        Edge *edges = block->edges.items, on_true = edges[0];
        edges[0] = (Edge){.kind = EDGE_TRUE, .to = edges[1].to, .jumps = edges[1].jumps};
        edges[1] = (Edge){.kind = EDGE_FALSE, .to = on_true.to, .jumps = on_true.jumps};
    } else {
        branch->op = test->op;
        branch->range = test->range;
        branch->at = test->at;
    }
    uint32_t position = block->operations.count - 1;
    while (block->operations.items[position] != test)
        position--;
    edit_remove(editor, index, position);
    return true;
}

static bool remove_pointless_branch(Editor *editor, uint32_t index)
{
    const Block *block = edit_block(editor, index);
    const Operation *branch = block_last_operation(block);
    if (!branch || (branch->kind != OP_IF && branch->kind != OP_SWITCH))
        return false;
    for (uint32_t e = 1; e < block->edges.count; e++) {
        if (block->edges.items[e].to != block->edges.items[0].to)
            return false;
    }
    Behaviour behaviour = behaviour_of(editor, branch);
    if (behaviour.can_fail || behaviour.holds_lifetime) {
        explain_refusal(editor, index, branch, "`%s` stays, though it decides nothing: %s",
                        operation_text(editor, branch), obstacle_text(editor, branch));
        return false;
    }
    explain_change(editor, index, branch, "`%s` is removed: all its edges lead to %s",
                   operation_text(editor, branch), block_id(editor, block->edges.items[0].to));
    edit_keep_only_edge(editor, index, 0);
    return true;
}

static bool simplify_branches(Editor *editor)
{
    bool has_changed = false;
    for (uint32_t b = 0; b < editor->function->blocks.count; b++) {
        while (join_comparison(editor, b))
            has_changed = true;
        has_changed |= remove_pointless_branch(editor, b);
    }
    if (has_changed)
        edit_refresh(editor);
    return has_changed;
}

// ---- Threading jumps ----------------------------------------------------------------------------
//
// Where a block only branches on a phi, a predecessor that brings a constant knows the outcome, and
// can go there directly.

static Operand value_coming_from(const Block *block, uint32_t from, Operand operand)
{
    for (uint32_t i = 0; block_has_phi_at(block, i); i++) {
        if (same_operand(block->operations.items[i]->result, operand))
            return *phi_operand(block->operations.items[i], from);
    }
    return operand;
}

static bool outcome_coming_from(Editor *editor, const Block *block, uint32_t from, bool *outcome)
{
    const Operation *branch = block_last_operation(block);
    Operand a = value_coming_from(block, from, branch->operands[0]);
    Operand b = value_coming_from(block, from, branch->operands[branch->operand_count - 1]);
    if (a.kind != OPERAND_CONSTANT || b.kind != OPERAND_CONSTANT)
        return false;
    Constant result = a.constant;
    if (branch->operand_count == 2 &&
        !fold_binary(editor->scratch, branch->op, a.constant, b.constant, &result))
        return false;
    *outcome = result.kind == CONSTANT_BOOL && result.boolean;
    return result.kind == CONSTANT_BOOL;
}

// Threading past the head of a loop would give the loop a second way in.
static bool can_be_threaded(const Editor *editor, uint32_t index, const uint32_t *ranks)
{
    const Block *block = edit_block(editor, index);
    uint32_t phi_count = block_phi_count(block);
    if (phi_count == 0 || block->operations.count != phi_count + 1 ||
        block_last_operation(block)->kind != OP_IF)
        return false;
    for (uint32_t p = 0; p < editor->predecessors[index].count; p++) {
        if (ranks[editor->predecessors[index].items[p]] >= ranks[index])
            return false;
    }
    return true;
}

static bool thread_jumps(Editor *editor)
{
    Indexes order = function_reverse_postorder(editor->scratch, editor->function);
    uint32_t *ranks = ARENA_ARRAY(editor->scratch, uint32_t, order.count);
    for (uint32_t i = 0; i < order.count; i++)
        ranks[order.items[i]] = i;
    for (uint32_t b = 0; b < order.count; b++) {
        if (!can_be_threaded(editor, b, ranks))
            continue;
        for (uint32_t p = 0; p < editor->predecessors[b].count; p++) {
            uint32_t from = editor->predecessors[b].items[p];
            const Block *block = edit_block(editor, b);
            bool outcome;
            if (!outcome_coming_from(editor, block, from, &outcome))
                continue;
            explain_change(
                editor, from, block_last_operation(block),
                "%s goes straight on to %s: coming from there, `%s` is always %s",
                block_id(editor, from), block_id(editor, block->edges.items[!outcome].to),
                operation_text(editor, block_last_operation(block)), outcome ? "true" : "false");
            edit_keep_only_edge(editor, edit_copy_block_for(editor, from, b), !outcome);
        }
    }
    bool has_changed = editor->function->blocks.count > order.count;
    if (has_changed)
        rename_into_ssa(editor);
    return has_changed;
}

// ---- Blocks -------------------------------------------------------------------------------------

// A phi tells its operands apart by the block that they come from. So where one block has two ways
// to it, an empty block on one of them has a purpose.
static bool bypass_empty_block(Editor *editor, uint32_t from, uint32_t edge)
{
    Edge *way = &edit_block(editor, from)->edges.items[edge];
    const Block *empty = edit_block(editor, way->to);
    if (empty->operations.count > 0)
        return false;
    uint32_t target = empty->edges.items[0].to;
    if (target == way->to || (block_has_phi_at(edit_block(editor, target), 0) &&
                              has_edge_to(edit_block(editor, from), target)))
        return false;
    if (!is_new_block(editor, empty))
        explain_change(editor, from, NULL, "%s goes straight on to %s: %s is empty",
                       block_id(editor, from), block_id(editor, target), empty->id);
    edit_share_phi_operands(editor, target, way->to, from);
    edit_redirect(editor, from, way->to, target);
    return true;
}

// In postorder, an empty block has found its last target before others look through it.
static bool bypass_empty_blocks(Editor *editor)
{
    Indexes order = function_reverse_postorder(editor->scratch, editor->function);
    bool has_changed = false;
    for (uint32_t i = order.count; i-- > 0;) {
        for (uint32_t e = 0; e < edit_block(editor, order.items[i])->edges.count; e++)
            has_changed |= bypass_empty_block(editor, order.items[i], e);
    }
    const Block *entry = edit_block(editor, 0);
    uint32_t next = entry->operations.count == 0 ? entry->edges.items[0].to : 0;
    if (next != 0 && !block_has_phi_at(edit_block(editor, next), 0)) {
        explain_change(editor, next, NULL, "%s is the entry now: %s is empty",
                       block_id(editor, next), entry->id);
        editor->entry = next;
        has_changed = true;
    }
    if (has_changed)
        edit_refresh(editor);
    return has_changed;
}

static bool merge_with_successor(Editor *editor, uint32_t index)
{
    Block *block = edit_block(editor, index);
    if (block->edges.count == 0 || block->edges.items[0].kind != EDGE_NEXT)
        return false;
    uint32_t next = block->edges.items[0].to;
    if (next == 0 || next == index || editor->predecessors[next].count > 1)
        return false;
    const Block *successor = edit_block(editor, next);
    if (!is_new_block(editor, successor))
        explain_change(editor, index, NULL, "%s is merged into %s, the only block that leads to it",
                       successor->id, block->id);
    for (uint32_t i = 0; i < successor->operations.count; i++)
        VECTOR_PUSH(editor->arena, &block->operations, successor->operations.items[i]);
    edit_move_edges(editor, next, index);
    return true;
}

static bool merge_blocks(Editor *editor)
{
    Indexes order = function_reverse_postorder(editor->scratch, editor->function);
    bool has_changed = false;
    for (uint32_t i = 0; i < order.count; i++) {
        while (merge_with_successor(editor, order.items[i]))
            has_changed = true;
    }
    if (has_changed)
        edit_refresh(editor);
    return has_changed;
}

bool remove_needless_blocks(Editor *editor)
{
    bool has_bypassed = bypass_empty_blocks(editor);
    return merge_blocks(editor) || has_bypassed;
}

void simplify_graph(Editor *editor)
{
    bool has_changed = true;
    for (unsigned turn = 0; has_changed && turn < MOST_TURNS; turn++) {
        has_changed = remove_needless_blocks(editor);
        has_changed |= simplify_branches(editor);
        has_changed |= thread_jumps(editor);
    }
}
