// Static single assignment form (Cytron, Ferrante, Rosen, Wegman and Zadeck, Efficiently Computing
// Static Single Assignment Form and the Control Dependence Graph, 1991).
//
// Each store gets a variable of its own, a *version*. Where two versions can meet, a phi chooses
// between them. That is at the dominance frontier of a store, and since a phi is a store too, at
// the frontier of that. The form is *pruned*: a phi stands only where the variable is live.
#include "cfg/opt/edit.h"

// ---- Which variables ----------------------------------------------------------------------------

static bool phis_read(const Block *block, uint32_t from, uint32_t variable)
{
    for (uint32_t i = 0; block_has_phi_at(block, i); i++) {
        if (same_operand(*phi_operand(block->operations.items[i], from), as_operand(variable)))
            return true;
    }
    return false;
}

// A `next` stores nothing when it is done, so its result is no single value if it is read there.
// Source never does that, but a CFG from a file may.
static void exclude_results_read_when_done(Editor *editor)
{
    const Mentions *mentions = edit_mentions(editor);
    Liveness liveness = liveness_new(editor->scratch, editor->function, LIVENESS_EVERYWHERE);
    for (uint32_t b = 0; b < editor->function->blocks.count; b++) {
        const Block *block = edit_block(editor, b);
        const Operation *last = block_last_operation(block);
        if (!last || last->kind != OP_NEXT || last->result.kind != OPERAND_VARIABLE)
            continue;
        uint32_t variable = last->result.index, done = VECTOR_LAST(&block->edges).to;
        liveness_follow(&liveness, &mentions[variable]);
        if (liveness_is_live_in(&liveness, done) ||
            phis_read(edit_block(editor, done), b, variable))
            editor->facts.items[variable].needs_versions = false;
    }
}

// A variable keeps its object alive while it is in scope, and a version would not. So where the
// program can tell, a variable that may hold an object stays in memory, as a boxed one does.
void choose_ssa_variables(Editor *editor)
{
    for (uint32_t i = 0; i < editor->function->variables.count; i++) {
        Variable *variable = &editor->function->variables.items[i];
        VariableFacts *facts = &editor->facts.items[i];
        facts->needs_versions = !variable->is_boxed && variable->kind != VARIABLE_LOOP &&
                                !(editor->shows_lifetimes && (facts->types & TYPE_OBJECT));
        variable->is_ssa = false;
    }
    exclude_results_read_when_done(editor);
}

// ---- Placing phis -------------------------------------------------------------------------------

typedef struct {
    uint32_t variable, block;
} Version;

typedef struct {
    Editor *editor;
    const DominatorTree *tree;
    const Indexes *frontiers;
    Liveness liveness;
    uint32_t *considered;     // of each block: the last variable, counted from 1
    Indexes *new_phis;        // of each block: the variables
    uint32_t *store_counts;   // of each variable, with its phis
    VECTOR(Version) * stacks; // of each variable: its versions in the dominating blocks
    Indexes pending;
} Renaming;

// A stretch that the search for liveness leaps over has one way in and no store, so it holds no
// block of a frontier.
static void place_phis(Renaming *renaming, uint32_t variable, const Mentions *mentions)
{
    Editor *editor = renaming->editor;
    Indexes *pending = &renaming->pending;
    for (uint32_t i = 0; i < mentions->count; i++) {
        if (!mentions->items[i].is_use)
            VECTOR_PUSH(editor->scratch, pending, mentions->items[i].block);
    }
    renaming->store_counts[variable] = pending->count;
    bool knows_liveness = false;
    while (pending->count > 0) {
        uint32_t store = VECTOR_POP(pending);
        for (uint32_t i = 0; i < renaming->frontiers[store].count; i++) {
            uint32_t block = renaming->frontiers[store].items[i];
            if (renaming->considered[block] == variable + 1)
                continue;
            renaming->considered[block] = variable + 1;
            if (!knows_liveness)
                liveness_follow(&renaming->liveness, mentions);
            knows_liveness = true;
            // Where the variable is dead, no version goes on from this block either.
            if (!liveness_is_live_in(&renaming->liveness, block))
                continue;
            VECTOR_PUSH(editor->scratch, pending, block);
            VECTOR_PUSH(editor->scratch, &renaming->new_phis[block], variable);
            renaming->store_counts[variable]++;
            explain_change(editor, block, NULL,
                           "`%s` gets a phi in %s: it is live there, and %s is in the dominance "
                           "frontier of its store in %s",
                           operand_text(editor, as_operand(variable)), block_id(editor, block),
                           block_id(editor, block), block_id(editor, store));
        }
    }
}

static void insert_phis(Editor *editor, uint32_t index, const Indexes *variables)
{
    Block *block = edit_block(editor, index), old = *block;
    const Indexes *predecessors = &editor->predecessors[index];
    block->operations.count = block->operations.capacity = 0;
    for (uint32_t i = 0; i < variables->count; i++) {
        Operation *phi = edit_new_phi(editor, variables->items[i], scope_at_start(&old));
        for (uint32_t p = 0; p < predecessors->count; p++)
            edit_add_phi_operand(editor, phi, predecessors->items[p], phi->result);
        VECTOR_PUSH(editor->arena, &block->operations, phi);
    }
    for (uint32_t i = 0; i < old.operations.count; i++)
        VECTOR_PUSH(editor->arena, &block->operations, old.operations.items[i]);
}

// ---- Renaming -----------------------------------------------------------------------------------
//
// The blocks are visited down the dominator tree, so a use reads the last version that dominates
// it.

static bool needs_versions(const Editor *editor, Operand operand)
{
    return operand.kind == OPERAND_VARIABLE && editor->facts.items[operand.index].needs_versions;
}

static bool has_version(const Variable *variable)
{
    return variable->name[unversioned_length(variable->name)];
}

// Before its first store a parameter is its own version, and any other variable is nil. A `goto`
// can pass the `var` of a file-level variable. That one is its own version too, so that its nil
// will need no copy.
static void rename_use(Renaming *renaming, uint32_t block, Operand *operand)
{
    if (!needs_versions(renaming->editor, *operand))
        return;
    uint32_t variable = operand->index, *count = &renaming->stacks[variable].count;
    const Version *versions = renaming->stacks[variable].items;
    while (*count > 0 && !dominates(renaming->tree, versions[*count - 1].block, block))
        --*count;
    Variable *original = &renaming->editor->function->variables.items[variable];
    if (*count > 0)
        operand->index = versions[*count - 1].variable;
    else if (renaming->editor->index == 0 && original->is_file_level && !has_version(original))
        original->is_ssa = true;
    else if (variable >= renaming->editor->function->parameter_count)
        *operand = (Operand){OPERAND_CONSTANT, operand->range, .constant.kind = CONSTANT_NIL};
}

// A temporary that is stored once keeps its name, and so does a version for one of its stores.
static void rename_store(Renaming *renaming, uint32_t block, Operand *result)
{
    Editor *editor = renaming->editor;
    if (!needs_versions(editor, *result))
        return;
    uint32_t index = result->index;
    Variable *variable = &editor->function->variables.items[index];
    bool keeps_name = has_version(variable) ||
                      (variable->kind == VARIABLE_TEMPORARY && renaming->store_counts[index] == 1);
    if (keeps_name && !variable->is_ssa)
        variable->is_ssa = true;
    else
        result->index = edit_add_variable(editor, *variable, editor->facts.items[index].types);
    VECTOR_PUSH(editor->scratch, &renaming->stacks[index], (Version){result->index, block});
}

static void rename_block(Renaming *renaming, uint32_t index)
{
    const Block *block = edit_block(renaming->editor, index);
    for (uint32_t i = 0; i < block->operations.count; i++) {
        Operation *operation = block->operations.items[i];
        for (uint32_t k = 0; operation->kind != OP_PHI && k < operation->operand_count; k++)
            rename_use(renaming, index, &operation->operands[k]);
        rename_store(renaming, index, &operation->result);
    }
    for (uint32_t e = 0; e < block->edges.count; e++) {
        const Block *target = edit_block(renaming->editor, block->edges.items[e].to);
        for (uint32_t i = 0; block_has_phi_at(target, i); i++)
            rename_use(renaming, index, phi_operand(target->operations.items[i], index));
    }
}

// A phi in the entry would have no block to name for the way in.
static bool add_entry(Editor *editor)
{
    edit_refresh(editor);
    if (editor->predecessors[0].count == 0)
        return false;
    editor->entry = edit_add_block(editor, 0, 0);
    edit_block(editor, editor->entry)->range = editor->function->range;
    edit_jump(editor, editor->entry, 0);
    edit_refresh(editor);
    return true;
}

void rename_into_ssa(Editor *editor)
{
    bool has_new_entry = add_entry(editor);
    Arena *scratch = editor->scratch;
    Function *function = editor->function;
    uint32_t variable_count = function->variables.count, block_count = function->blocks.count;
    Renaming renaming = {.editor = editor,
                         .tree = dominator_tree(scratch, function, FORWARD),
                         .liveness = liveness_new(scratch, function, LIVENESS_AT_MENTIONS),
                         .considered = ARENA_ARRAY(scratch, uint32_t, block_count),
                         .new_phis = ARENA_ARRAY(scratch, Indexes, block_count),
                         .store_counts = ARENA_ARRAY(scratch, uint32_t, variable_count)};
    renaming.frontiers = dominance_frontiers(scratch, renaming.tree);
    renaming.stacks = arena_allocate(scratch, variable_count, sizeof *renaming.stacks);
    const Mentions *mentions = edit_mentions(editor);
    for (uint32_t i = 0; i < variable_count; i++) {
        if (!editor->facts.items[i].needs_versions)
            continue;
        place_phis(&renaming, i, &mentions[i]);
        function->variables.items[i].is_ssa = i < function->parameter_count;
    }
    for (uint32_t b = 0; b < block_count; b++) {
        if (renaming.new_phis[b].count > 0)
            insert_phis(editor, b, &renaming.new_phis[b]);
    }
    for (uint32_t i = 0; i < renaming.tree->preorder.count; i++)
        rename_block(&renaming, renaming.tree->preorder.items[i]);
    for (uint32_t i = 0; i < variable_count; i++)
        editor->facts.items[i].needs_versions = false;

    if (has_new_entry && renaming.new_phis[1].count == 0)
        editor->entry = 1;
    else if (has_new_entry)
        explain_change(editor, 0, NULL,
                       "%s is the new entry: the phis of %s need a block before it",
                       block_id(editor, 0), block_id(editor, 1));
    edit_refresh(editor);
}

// ---- The pass -----------------------------------------------------------------------------------

// The passes take for granted that a phi chooses among values. One from a file may not.
static bool has_phi_of_memory(const Editor *editor)
{
    bool found = false;
    for (uint32_t b = 0; b < editor->function->blocks.count; b++) {
        const Block *block = edit_block(editor, b);
        for (uint32_t i = 0; block_has_phi_at(block, i); i++) {
            const Operation *phi = block->operations.items[i];
            found |= !needs_versions(editor, phi->result);
            for (uint32_t k = 0; k < phi->operand_count; k++)
                found |= phi->operands[k].kind == OPERAND_VARIABLE &&
                         !needs_versions(editor, phi->operands[k]);
        }
    }
    return found;
}

static void explain_memory(Editor *editor)
{
    for (uint32_t i = 0; i < editor->function->variables.count; i++) {
        const Variable *variable = &editor->function->variables.items[i];
        const VariableFacts *facts = &editor->facts.items[i];
        if (facts->needs_versions || variable->kind > VARIABLE_LOCAL)
            continue;
        const char *reason = "a `for` that is done leaves its old value, which is read";
        if (variable->is_boxed)
            reason = "a closure or a ref can reach it";
        else if (editor->shows_lifetimes)
            reason = "it may keep an object alive, which `weak`, `free` or a finalizer can show";
        explain_refusal(editor, facts->block, facts->definition, "`%s` stays in memory: %s",
                        variable->name, reason);
    }
}

void enter_ssa(Editor *editor)
{
    choose_ssa_variables(editor);
    if (has_phi_of_memory(editor)) {
        replace_phis_by_copies(editor);
        choose_ssa_variables(editor);
    }
    explain_memory(editor);
    rename_into_ssa(editor);
}
