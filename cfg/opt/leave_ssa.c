// Leaving SSA form (Briggs, Cooper, Harvey and Simpson, Practical Improvements to the Construction
// and Destruction of Static Single Assignment Form, 1998). What coalescing leaves of a phi becomes
// a copy on each edge into its block. That hides two traps:
//
//   the lost copy   A copy at the end of a block that branches would act on its other edges too.
//                   So such a *critical edge* gets a block of its own.
//   the swap        The phis of a block act together, so no copy may overwrite what another has yet
//                   to read. Copies that form a cycle need a temporary, unless one of their values
//                   has been copied elsewhere already (Boissinot and others, Revisiting Out-of-SSA
//                   Translation, 2009).
#include "cfg/opt/edit.h"

// What the copies of one edge have yet to do with a variable.
typedef struct {
    Operand source; // to be copied into it, or OPERAND_NONE
    Operand saved;  // another variable that has its old value by now, or OPERAND_NONE
    bool is_read;   // by one of the copies
} Pending;

typedef struct {
    Editor *editor;
    Pending *pending;      // of each variable
    Indexes results;       // of the edge's copies
    uint32_t block, scope; // where the copies go
} Shuffle;

static void add_copy(Shuffle *shuffle, Operand result, Operand source, const char *reason)
{
    Editor *editor = shuffle->editor;
    Operation *copy = edit_new_copy(editor, result, source, shuffle->scope);
    VECTOR_PUSH(editor->arena, &edit_block(editor, shuffle->block)->operations, copy);
    explain_change(editor, shuffle->block, NULL, "`%s` is added to %s: %s",
                   operation_text(editor, copy), block_id(editor, shuffle->block), reason);
}

// Nothing needs what `variable` holds, so its copy can be made. That saves the value of the source,
// which may then be overwritten in turn.
static void copy_chain(Shuffle *shuffle, uint32_t variable)
{
    while (shuffle->pending[variable].source.kind != OPERAND_NONE) {
        Operand result = as_operand(variable), source = shuffle->pending[variable].source;
        shuffle->pending[variable].source = (Operand){0};
        if (source.kind != OPERAND_VARIABLE) {
            add_copy(shuffle, result, source, "a phi chose this value along the edge");
            return;
        }
        Pending *origin = &shuffle->pending[source.index];
        if (origin->saved.kind != OPERAND_NONE) {
            add_copy(shuffle, result, origin->saved, "the value that a phi chose has moved there");
            return;
        }
        add_copy(shuffle, result, source,
                 "a phi joined the two, but they are live at the same time");
        if (origin->source.kind != OPERAND_NONE)
            origin->saved = result;
        variable = source.index;
    }
}

static void break_cycle(Shuffle *shuffle, uint32_t variable)
{
    Editor *editor = shuffle->editor;
    Variable temporary = {
        .name = "swap", .kind = VARIABLE_TEMPORARY, .range.file = editor->function->range.file};
    Operand value = as_operand(variable);
    Operand spare = as_operand(edit_add_variable(editor, temporary, types_of(editor, value)));
    add_copy(shuffle, spare, value, "the phis read each other, so one value is put aside");
    shuffle->pending[variable].saved = spare;
    copy_chain(shuffle, variable);
}

// Once the chains that end in an unread variable are done, only cycles are left.
static void make_copies(Shuffle *shuffle)
{
    const Indexes *results = &shuffle->results;
    for (uint32_t i = 0; i < results->count; i++) {
        Operand source = shuffle->pending[results->items[i]].source;
        if (source.kind == OPERAND_VARIABLE && shuffle->pending[source.index].source.kind)
            shuffle->pending[source.index].is_read = true;
    }
    for (uint32_t i = 0; i < results->count; i++) {
        if (!shuffle->pending[results->items[i]].is_read)
            copy_chain(shuffle, results->items[i]);
    }
    for (uint32_t i = 0; i < results->count; i++) {
        if (shuffle->pending[results->items[i]].source.kind != OPERAND_NONE)
            break_cycle(shuffle, results->items[i]);
    }
    while (results->count > 0)
        shuffle->pending[VECTOR_POP(&shuffle->results)] = (Pending){0};
}

static void copy_along_edge(Shuffle *shuffle, uint32_t from, uint32_t to)
{
    Editor *editor = shuffle->editor;
    const Block *target = edit_block(editor, to);
    for (uint32_t i = 0; block_has_phi_at(target, i); i++) {
        const Operation *phi = target->operations.items[i];
        if (same_operand(phi->result, *phi_operand(phi, from)))
            continue;
        shuffle->pending[phi->result.index].source = *phi_operand(phi, from);
        VECTOR_PUSH(editor->scratch, &shuffle->results, phi->result.index);
    }
    shuffle->block = from;
    shuffle->scope = scope_at_start(target);
    if (shuffle->results.count > 0 && edit_block(editor, from)->edges.items[0].kind != EDGE_NEXT) {
        shuffle->block = edit_split_edge(editor, from, to);
        explain_change(editor, shuffle->block, NULL,
                       "%s splits the edge from %s to %s: its copies must not run on another edge",
                       block_id(editor, shuffle->block), block_id(editor, from),
                       block_id(editor, to));
    }
    make_copies(shuffle);
}

void replace_phis_by_copies(Editor *editor)
{
    Function *function = editor->function;
    Shuffle shuffle = {editor,
                       .pending = ARENA_ARRAY(editor->scratch, Pending, function->variables.count)};
    for (uint32_t b = 0, count = function->blocks.count; b < count; b++) {
        for (uint32_t p = 0; p < editor->predecessors[b].count; p++)
            copy_along_edge(&shuffle, editor->predecessors[b].items[p], b);
        for (uint32_t i = block_phi_count(edit_block(editor, b)); i-- > 0;)
            edit_remove(editor, b, i);
    }
    for (uint32_t i = 0; i < function->variables.count; i++)
        function->variables.items[i].is_ssa = false;
    edit_refresh(editor);
}

static void share_variables(Editor *editor, const uint32_t *shares)
{
    Function *function = editor->function;
    for (uint32_t i = 0; i < function->variables.count; i++) {
        // Scopes only serve to free objects, and the outermost never needs widening.
        if (types_within(editor->facts.items[i].types, TYPE_NIL | TYPE_BOOL | TYPE_NUMBER))
            function->variables.items[i].scope = 0;
        function->variables.items[i].is_ssa = false;
        if (shares[i] != i)
            edit_replace(editor, i, as_operand(shares[i]));
    }
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = edit_block(editor, b);
        for (uint32_t i = 0; i < block->operations.count; i++) {
            Operation *operation = block->operations.items[i];
            for (uint32_t k = 0; operation->kind == OP_PHI && k < operation->operand_count; k++) {
                Operand operand = operation->operands[k];
                if (operand.kind == OPERAND_VARIABLE &&
                    shares[operand.index] == shares[operation->result.index])
                    explain_change(editor, b, NULL,
                                   "`%s` and `%s` share a variable: they are never live at the "
                                   "same time, so their phi needs no copy",
                                   operand_text(editor, operation->result),
                                   operand_text(editor, operand));
            }
        }
    }
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = edit_block(editor, b);
        for (uint32_t i = 0; i < block->operations.count; i++)
            block->operations.items[i]->result =
                edit_resolve(editor, block->operations.items[i]->result);
    }
    edit_refresh(editor);
}

// `x.3` is `x` again, unless another variable has that name.
static void shorten_names(Editor *editor)
{
    Function *function = editor->function;
    Table taken = {0};
    Indexes kept = {0};
    for (uint32_t i = 0; i < function->variables.count; i++) {
        const VariableFacts *facts = &editor->facts.items[i];
        if (!facts->definition && facts->use_count == 0 &&
            function->variables.items[i].kind >= VARIABLE_LOCAL)
            continue;
        *table_at(editor->scratch, &taken, text_of(function->variables.items[i].name)) = i;
        VECTOR_PUSH(editor->scratch, &kept, i);
    }
    for (uint32_t i = 0; i < kept.count; i++) {
        Variable *variable = &function->variables.items[kept.items[i]];
        Text name = {variable->name, unversioned_length(variable->name)};
        uint32_t *owner = table_at(editor->scratch, &taken, name);
        if (*owner == NO_INDEX)
            variable->name = arena_copy(editor->arena, name.bytes, name.length);
        *owner = kept.items[i];
    }
}

void leave_ssa(Editor *editor)
{
    share_variables(editor, coalesce_variables(editor));
    shorten_names(editor);
    replace_phis_by_copies(editor);
    remove_needless_blocks(editor);
}
