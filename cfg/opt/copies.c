// Copy propagation (Aho, Lam, Sethi and Ullman, Compilers, 9.1.5). In SSA form neither side of
// `x := y` ever changes, so every use of x can read y. A phi that chooses among equal operands is a
// copy too.
//
// Memory can change, so a copy from or to it is only bypassed within its block.
#include "cfg/opt/edit.h"

// ---- Copies that save steps ---------------------------------------------------------------------
//
// Take `old := x; x := x + 1` in a loop. If the phi of `old` read x itself, both versions of x
// would be live at once, and leaving SSA form would need two copies in place of this one. So would
// any use of `old` that comes after a later phi of x.

// What a walk backwards through the dominator tree has met so far.
typedef struct {
    Editor *editor;
    const DominatorTree *tree;
    Table stores, phis;  // by a name without its version: the nearest block with one
    uint32_t *last_uses; // of each variable: the place of that block in the tree
} Later;

static bool saves_steps(const Later *later, uint32_t block, const Operation *copy)
{
    Editor *editor = later->editor;
    if (!is_in_phi(editor, copy->operands[0]))
        return false;
    Text name = source_name(editor, copy->operands[0].index);
    bool feeds_phi = is_in_phi(editor, copy->result);
    uint32_t store = table_get(feeds_phi ? &later->stores : &later->phis, name);
    if (store == NO_INDEX || !dominates(later->tree, block, store) ||
        (!feeds_phi && later->last_uses[copy->result.index] < later->tree->places[store]))
        return false;
    explain_refusal(editor, block, copy,
                    "`%s` stays: it is needed after the next store to `%.*s`, so two copies "
                    "could take its place",
                    operation_text(editor, copy), TEXT_ARGUMENTS(name));
    return true;
}

static void note_operation(Later *later, uint32_t block, const Operation *operation, bool goes)
{
    Editor *editor = later->editor;
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        Operand operand = operation->operands[k];
        if (operand.kind == OPERAND_VARIABLE && later->last_uses[operand.index] == 0)
            later->last_uses[operand.index] = later->tree->places[block];
    }
    if (goes || !is_in_phi(editor, operation->result))
        return;
    Text name = source_name(editor, operation->result.index);
    *table_at(editor->scratch, &later->stores, name) = block;
    if (operation->kind == OP_PHI)
        *table_at(editor->scratch, &later->phis, name) = block;
}

bool *find_copies_that_stay(Editor *editor)
{
    bool *stays = ARENA_ARRAY(editor->scratch, bool, editor->facts.count);
    Later later = {editor, dominator_tree(editor->scratch, editor->function, FORWARD),
                   .last_uses = ARENA_ARRAY(editor->scratch, uint32_t, editor->facts.count)};
    for (uint32_t n = later.tree->preorder.count; n-- > 0;) {
        uint32_t index = later.tree->preorder.items[n];
        const Block *block = edit_block(editor, index);
        for (uint32_t i = block->operations.count; i-- > 0;) {
            const Operation *operation = block->operations.items[i];
            bool goes = operation->kind == OP_COPY && is_ssa_variable(editor, operation->result) &&
                        is_value(editor, operation->operands[0]);
            if (goes && saves_steps(&later, index, operation)) {
                stays[operation->result.index] = true;
                goes = false;
            }
            note_operation(&later, index, operation, goes);
        }
    }
    return stays;
}

// ---- Bypassing the others -----------------------------------------------------------------------

// The one value that a copy or phi gives, or OPERAND_NONE. A phi may also pass on its own result.
static Operand only_source(Editor *editor, const Operation *operation)
{
    Operand source = {0};
    if (operation->kind != OP_COPY && operation->kind != OP_PHI)
        return source;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        Operand operand = edit_resolve(editor, operation->operands[i]);
        if (same_operand(operand, operation->result))
            continue;
        if (source.kind != OPERAND_NONE && !same_operand(operand, source))
            return (Operand){0};
        source = operand;
    }
    return source;
}

static bool bypass_copies(Editor *editor, uint32_t index, const bool *stays)
{
    const Block *block = edit_block(editor, index);
    bool has_changed = false;
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        if (!operation || !is_ssa_variable(editor, operation->result) ||
            stays[operation->result.index])
            continue;
        Operand source = only_source(editor, operation);
        if (!is_value(editor, source))
            continue;
        explain_change(editor, index, operation, "`%s` is removed: its uses read `%s` itself",
                       operation_text(editor, operation), operand_text(editor, source));
        edit_replace(editor, operation->result.index, source);
        edit_remove(editor, index, i);
        has_changed = true;
    }
    return has_changed;
}

// `t := a + b; g := t` becomes `g := a + b`. A closure would make the box of its result too early.
static bool store_directly(Editor *editor, uint32_t block, uint32_t index)
{
    Operation **operations = edit_block(editor, block)->operations.items;
    Operation *copy = operations[index], *before = operations[index - 1];
    if (copy->kind != OP_COPY || !before || before->kind == OP_PHI || before->kind == OP_CLOSURE ||
        !is_ssa_variable(editor, before->result) ||
        !same_operand(before->result, copy->operands[0]) ||
        editor->facts.items[before->result.index].use_count > 1)
        return false;
    explain_change(editor, block, copy, "`%s` is removed: `%s` stores there itself",
                   operation_text(editor, copy), operation_text(editor, before));
    before->result = copy->result;
    before->declares = copy->declares;
    before->store_range = copy->store_range;
    edit_remove(editor, block, index);
    return true;
}

// `t := g; x := t + 1` becomes `x := g + 1`, unless g may change in between. `read_at` has the time
// of each such copy, and the clock goes on at whatever may store to a variable in memory.
static void read_directly(Editor *editor, uint32_t block, Operation *operation,
                          const uint32_t *read_at, uint32_t clock)
{
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        Operand *operand = &operation->operands[k];
        if (!is_ssa_variable(editor, *operand) || read_at[operand->index] == 0)
            continue;
        const Operation *copy = editor->facts.items[operand->index].definition;
        if (read_at[operand->index] != clock) {
            explain_refusal(editor, block, operation,
                            "`%s` goes on reading `%s`: `%s` is in memory, and may have changed",
                            operation_text(editor, operation), operand_text(editor, *operand),
                            operand_text(editor, copy->operands[0]));
            continue;
        }
        explain_change(editor, block, operation,
                       "`%s` reads `%s` itself: nothing has stored to it since the copy",
                       operation_text(editor, operation), operand_text(editor, copy->operands[0]));
        operand->kind = copy->operands[0].kind;
        operand->index = copy->operands[0].index;
    }
}

static void bypass_copies_of_memory(Editor *editor)
{
    uint32_t *read_at = ARENA_ARRAY(editor->scratch, uint32_t, editor->facts.count), clock = 0;
    for (uint32_t b = 0; b < editor->function->blocks.count; b++) {
        const Block *block = edit_block(editor, b);
        clock++;
        for (uint32_t i = block_phi_count(block); i < block->operations.count; i++) {
            Operation *operation = block->operations.items[i];
            clock += i > 0 && store_directly(editor, b, i);
            if (!block->operations.items[i])
                continue;
            read_directly(editor, b, operation, read_at, clock);
            if (operation->kind == OP_COPY && is_ssa_variable(editor, operation->result) &&
                !is_value(editor, operation->operands[0]))
                read_at[operation->result.index] = clock;
            clock += (behaviour_of(editor, operation).writes & MEMORY_VARIABLES) != 0;
        }
    }
}

// A phi at the head of a loop may become a copy only once those inside the loop have gone.
void propagate_copies(Editor *editor)
{
    const bool *stays = find_copies_that_stay(editor);
    Indexes order = function_reverse_postorder(editor->scratch, editor->function);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < order.count; i++)
            has_changed |= bypass_copies(editor, order.items[i], stays);
    }
    edit_refresh(editor);
    if (!editor->shows_lifetimes)
        bypass_copies_of_memory(editor);
}
