// Leaving SSA form (Briggs, Cooper, Harvey and Simpson, Practical Improvements to the Construction
// and Destruction of Static Single Assignment Form, 1998). What coalescing leaves of a phi becomes
// a copy on each edge into its block. That hides two traps:
//
//   the lost copy   A copy at the end of a block that branches would act on its other edges too.
//                   So such a *critical edge* gets a block of its own.
//   the swap        The phis of a block act together, so no copy may overwrite what another has yet
//                   to read. Copies that form a cycle need a temporary.
#include "cfg/opt/edit.h"

typedef struct {
    Operand result, source;
} Move;

typedef struct {
    Editor *editor;
    VECTOR(Move) moves; // of one edge, not yet made
    uint32_t *readers;  // of each variable that a phi mentions: how many of those read it
    uint32_t variable_count;
    uint32_t block, scope; // where the copies go
} Shuffle;

static void count_reader(Shuffle *shuffle, Operand source, bool is_added)
{
    if (source.kind == OPERAND_VARIABLE && source.index < shuffle->variable_count)
        shuffle->readers[source.index] += is_added ? 1 : UINT32_MAX;
}

static void add_copy(Shuffle *shuffle, Move move, const char *reason)
{
    Editor *editor = shuffle->editor;
    Operation *copy = edit_new_copy(editor, move.result, move.source, shuffle->scope);
    VECTOR_PUSH(editor->arena, &edit_block(editor, shuffle->block)->operations, copy);
    explain_change(editor, shuffle->block, NULL, "`%s` is added to %s: %s",
                   operation_text(editor, copy), block_id(editor, shuffle->block), reason);
}

static void break_cycle(Shuffle *shuffle)
{
    Editor *editor = shuffle->editor;
    Operand saved = shuffle->moves.items[0].result;
    Variable temporary = {
        .name = "swap", .kind = VARIABLE_TEMPORARY, .range.file = editor->function->range.file};
    Operand spare = as_operand(edit_add_variable(editor, temporary, types_of(editor, saved)));
    add_copy(shuffle, (Move){spare, saved}, "the phis read each other, so one value is put aside");
    for (uint32_t i = 0; i < shuffle->moves.count; i++) {
        if (same_operand(shuffle->moves.items[i].source, saved))
            shuffle->moves.items[i].source = spare;
    }
    shuffle->readers[saved.index] = 0;
}

static void make_moves(Shuffle *shuffle)
{
    while (shuffle->moves.count > 0) {
        uint32_t waiting = 0;
        for (uint32_t i = 0; i < shuffle->moves.count; i++) {
            Move move = shuffle->moves.items[i];
            if (shuffle->readers[move.result.index] > 0) {
                shuffle->moves.items[waiting++] = move;
                continue;
            }
            add_copy(shuffle, move,
                     move.source.kind == OPERAND_VARIABLE
                         ? "a phi joined the two, but they are live at the same time"
                         : "a phi chose this value along the edge");
            count_reader(shuffle, move.source, false);
        }
        if (waiting == shuffle->moves.count)
            break_cycle(shuffle);
        shuffle->moves.count = waiting;
    }
}

static void copy_along_edge(Shuffle *shuffle, uint32_t from, uint32_t to)
{
    Editor *editor = shuffle->editor;
    const Block *target = edit_block(editor, to);
    for (uint32_t i = 0; block_has_phi_at(target, i); i++) {
        const Operation *phi = target->operations.items[i];
        Move move = {phi->result, *phi_operand(phi, from)};
        if (same_operand(move.result, move.source))
            continue;
        VECTOR_PUSH(editor->scratch, &shuffle->moves, move);
        count_reader(shuffle, move.source, true);
    }
    shuffle->block = from;
    shuffle->scope = scope_at_start(target);
    if (shuffle->moves.count > 0 && edit_block(editor, from)->edges.items[0].kind != EDGE_NEXT) {
        shuffle->block = edit_split_edge(editor, from, to);
        explain_change(editor, shuffle->block, NULL,
                       "%s splits the edge from %s to %s: its copies must not run on another edge",
                       block_id(editor, shuffle->block), block_id(editor, from),
                       block_id(editor, to));
    }
    make_moves(shuffle);
}

void replace_phis_by_copies(Editor *editor)
{
    Function *function = editor->function;
    Shuffle shuffle = {.editor = editor,
                       .readers = ARENA_ARRAY(editor->scratch, uint32_t, function->variables.count),
                       .variable_count = function->variables.count};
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
