// Loop-invariant code motion (Allen and Cocke, A Catalogue of Optimizing Transformations, 1971). An
// operation whose operands do not change in a loop gives the same value in every round, so it can
// move to the *preheader*, a block just before the loop.
//
// It moves only if it runs whenever the loop is entered. Otherwise it could fail, or just cost a
// step, where the program never asked for it. The body of a `while` may run zero times, so such a
// loop is first *rotated*: a copy of its test stands guard, and the body becomes the head.
#include "cfg/analysis/indexes.h"
#include "cfg/analysis/loops.h"
#include "cfg/opt/edit.h"

// A longer test is not worth copying.
enum { LONGEST_ROTATED_TEST = 16 };

typedef struct {
    Editor *editor;
    const DominatorTree *tree;
    const Loops *loops;
    uint32_t block_count, variable_count; // when the loops were found
    uint32_t *in_loop;   // of each block: the current header plus 1, if it is in its loop
    uint32_t *feeds_phi; // of each variable: likewise, if a phi in the loop reads it

    // Of the current loop.
    uint32_t header;
    unsigned writes;
    uint32_t always_runs; // the last block that runs before the loop repeats or is left
} Motion;

static bool is_inside(const Motion *motion, uint32_t block)
{
    return block < motion->block_count && motion->in_loop[block] == motion->header + 1;
}

static bool can_leave(const Motion *motion, uint32_t index)
{
    const Block *block = edit_block(motion->editor, index);
    bool leaves = false;
    for (uint32_t e = 0; e < block->edges.count; e++) {
        uint32_t to = block->edges.items[e].to;
        // A new block stands before an inner loop, or before one that follows this one.
        while (to >= motion->block_count)
            to = edit_block(motion->editor, to)->edges.items[0].to;
        leaves |= !is_inside(motion, to);
    }
    return leaves;
}

static void study_block(Motion *motion, uint32_t index, bool header_may_leave)
{
    const Block *block = edit_block(motion->editor, index);
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        if (!operation)
            continue;
        motion->writes |= behaviour_of(motion->editor, operation).writes;
        for (uint32_t k = 0; operation->kind == OP_PHI && k < operation->operand_count; k++) {
            if (operation->operands[k].kind == OPERAND_VARIABLE &&
                operation->operands[k].index < motion->variable_count)
                motion->feeds_phi[operation->operands[k].index] = motion->header + 1;
        }
    }
    bool ends_round = has_edge_to(block, motion->header) ||
                      (can_leave(motion, index) && !(header_may_leave && index == motion->header));
    if (ends_round && motion->always_runs == NO_INDEX)
        motion->always_runs = index;
    while (ends_round && !dominates(motion->tree, motion->always_runs, index))
        motion->always_runs = motion->tree->parents[motion->always_runs];
}

// With `header_may_leave`, it tells how things would be after rotating.
static void study_loop(Motion *motion, uint32_t header, bool header_may_leave)
{
    const Indexes *body = &motion->loops->bodies[header];
    motion->header = header;
    motion->writes = 0;
    motion->always_runs = NO_INDEX;
    for (uint32_t i = 0; i < body->count; i++)
        motion->in_loop[body->items[i]] = header + 1;
    for (uint32_t i = 0; i < body->count; i++)
        study_block(motion, body->items[i], header_may_leave);
}

static bool is_invariant(const Motion *motion, const Operation *operation)
{
    const Editor *editor = motion->editor;
    if (!operation || operation->kind == OP_PHI || !is_ssa_variable(editor, operation->result) ||
        behaviour_of(editor, operation).acts)
        return false;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        Operand operand = operation->operands[i];
        if (is_ssa_variable(editor, operand) && editor->facts.items[operand.index].definition &&
            is_inside(motion, editor->facts.items[operand.index].block))
            return false;
    }
    return true;
}

// Why an invariant operation must stay, or NULL. One that can fail may only move if it is `first`:
// nothing before it in the loop acts or can fail, so its error comes at the same moment.
static const char *why_it_stays(const Motion *motion, uint32_t block, const Operation *operation,
                                bool is_first)
{
    Behaviour behaviour = behaviour_of(motion->editor, operation);
    if (behaviour.makes_object)
        return "each round may make a new object, and `==` can tell them apart";
    if (behaviour.reads & motion->writes)
        return "it reads memory that the loop may change";
    if (!dominates(motion->tree, block, motion->always_runs))
        return "the loop may be entered without running it";
    if (behaviour.can_fail && !is_first)
        return obstacle_text(motion->editor, operation);
    if (motion->feeds_phi[operation->result.index] == motion->header + 1)
        return "a phi in the loop reads it, so a copy would take its place";
    return NULL;
}

static bool is_silent(const Editor *editor, const Operation *operation)
{
    Behaviour behaviour = operation ? behaviour_of(editor, operation) : (Behaviour){0};
    return !behaviour.acts && !behaviour.can_fail;
}

// ---- Preheaders ---------------------------------------------------------------------------------

// Where several blocks enter the loop, each phi of the header hands their operands to a new one.
static uint32_t add_preheader(Motion *motion, const Indexes *outside)
{
    Editor *editor = motion->editor;
    uint32_t header = motion->header, scope = scope_at_start(edit_block(editor, header));
    uint32_t preheader = edit_add_block(editor, header > 0 ? header - 1 : 0, scope);
    edit_jump(editor, preheader, header);
    for (uint32_t i = 0; block_has_phi_at(edit_block(editor, header), i); i++) {
        Operation *phi = edit_block(editor, header)->operations.items[i];
        Operand value = outside->count == 1 ? *phi_operand(phi, outside->items[0]) : phi->result;
        if (outside->count > 1) {
            value = as_operand(
                edit_add_variable(editor, editor->function->variables.items[phi->result.index],
                                  types_of(editor, phi->result)));
            Operation *outer = edit_new_phi(editor, value.index, scope);
            for (uint32_t p = 0; p < outside->count; p++)
                edit_add_phi_operand(editor, outer, outside->items[p],
                                     *phi_operand(phi, outside->items[p]));
            VECTOR_PUSH(editor->arena, &edit_block(editor, preheader)->operations, outer);
        }
        edit_add_phi_operand(editor, phi, preheader, value);
    }
    for (uint32_t p = 0; p < outside->count; p++)
        edit_redirect(editor, outside->items[p], header, preheader);
    editor->entry = header == 0 ? preheader : editor->entry;
    return preheader;
}

static Indexes blocks_entering(const Motion *motion)
{
    const Indexes *predecessors = &motion->editor->predecessors[motion->header];
    Indexes outside = {0};
    for (uint32_t p = 0; p < predecessors->count; p++) {
        if (!is_inside(motion, predecessors->items[p]))
            VECTOR_PUSH(motion->editor->scratch, &outside, predecessors->items[p]);
    }
    return outside;
}

static uint32_t find_preheader(Motion *motion)
{
    Indexes outside = blocks_entering(motion);
    if (outside.count == 1 &&
        edit_block(motion->editor, outside.items[0])->edges.items[0].kind == EDGE_NEXT)
        return outside.items[0];
    return add_preheader(motion, &outside);
}

// ---- Rotating -----------------------------------------------------------------------------------

// The block with which the body begins, if the header is a test that can be copied; else NO_INDEX.
static uint32_t body_after_test(const Motion *motion)
{
    const Block *header = edit_block(motion->editor, motion->header);
    if (header->edges.count != 2 ||
        header->operations.count - block_phi_count(header) > LONGEST_ROTATED_TEST)
        return NO_INDEX;
    uint32_t first = header->edges.items[0].to, second = header->edges.items[1].to;
    uint32_t body = is_inside(motion, first) ? first : second;
    bool is_test = is_inside(motion, first) != is_inside(motion, second) && body != motion->header;
    return is_test && motion->editor->predecessors[body].count == 1 ? body : NO_INDEX;
}

// An operation of the body that could move if the body were sure to run.
static const Operation *find_reason_to_rotate(const Motion *motion, uint32_t body)
{
    for (uint32_t index = motion->always_runs; index != motion->header;
         index = motion->tree->parents[index]) {
        const Block *block = edit_block(motion->editor, index);
        bool is_first = index == body;
        for (uint32_t i = 0; i < block->operations.count; i++) {
            const Operation *operation = block->operations.items[i];
            if (is_invariant(motion, operation) &&
                !why_it_stays(motion, index, operation, is_first))
                return operation;
            is_first &= is_silent(motion->editor, operation);
        }
    }
    return NULL;
}

static bool is_worth_rotating(Motion *motion, uint32_t header)
{
    Editor *editor = motion->editor;
    study_loop(motion, header, true);
    uint32_t body = body_after_test(motion);
    const Operation *reason = body == NO_INDEX ? NULL : find_reason_to_rotate(motion, body);
    if (reason)
        explain_change(editor, header, block_last_operation(edit_block(editor, header)),
                       "%s is copied in front of its loop: `%s` may only move to where the loop "
                       "is known to run",
                       block_id(editor, header), operation_text(editor, reason));
    return reason;
}

// ---- Moving -------------------------------------------------------------------------------------

static const char *unchanged_operands(const Editor *editor, const Operation *operation)
{
    if (!editor->remarks)
        return "";
    Buffer text = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        Operand operand = operation->operands[i];
        bool is_repeated = i > 0 && same_operand(operand, operation->operands[i - 1]);
        if ((operand.kind == OPERAND_VARIABLE || operand.kind == OPERAND_GLOBAL) && !is_repeated)
            buffer_format(&text, "%s`%s`", count++ ? " and " : "", operand_text(editor, operand));
    }
    if (count == 0)
        return "its operands are constant";
    buffer_format(&text, " %s not stored to in the loop", count > 1 ? "are" : "is");
    return buffer_finish(&text, editor->scratch).bytes;
}

static void move_from_block(Motion *motion, uint32_t index, uint32_t *preheader)
{
    Editor *editor = motion->editor;
    bool is_first = index == motion->header;
    for (uint32_t i = 0; i < edit_block(editor, index)->operations.count; i++) {
        Operation *operation = edit_block(editor, index)->operations.items[i];
        bool is_tempting = is_invariant(motion, operation);
        const char *reason = is_tempting ? why_it_stays(motion, index, operation, is_first) : "";
        if (reason) {
            if (is_tempting && motion->loops->innermost[index] == motion->header)
                explain_refusal(editor, index, operation, "`%s` stays in its loop: %s",
                                operation_text(editor, operation), reason);
            is_first &= is_silent(editor, operation);
            continue;
        }
        *preheader = *preheader == NO_INDEX ? find_preheader(motion) : *preheader;
        explain_change(editor, *preheader, operation, "`%s` moves to %s: %s",
                       operation_text(editor, operation), block_id(editor, *preheader),
                       unchanged_operands(editor, operation));
        uint32_t scope = scope_at_start(edit_block(editor, motion->header));
        edit_remove(editor, index, i);
        operation->scope = scope;
        operation->jumps = NULL;
        operation->labels = NULL;
        VECTOR_PUSH(editor->arena, &edit_block(editor, *preheader)->operations, operation);
        editor->facts.items[operation->result.index].block = *preheader;
    }
}

// Down the dominator tree, an operation comes after those whose results it reads.
static void move_from_loop(Motion *motion, uint32_t header)
{
    study_loop(motion, header, false);
    const Indexes *body = &motion->loops->bodies[header];
    Indexes places = {0};
    for (uint32_t i = 0; i < body->count; i++)
        VECTOR_PUSH(motion->editor->scratch, &places, motion->tree->places[body->items[i]] - 1);
    indexes_sort(&places);
    uint32_t preheader = NO_INDEX;
    for (uint32_t i = 0; i < places.count; i++)
        move_from_block(motion, motion->tree->preorder.items[places.items[i]], &preheader);
}

static Motion find_motion(Editor *editor)
{
    Arena *scratch = editor->scratch;
    const DominatorTree *tree = dominator_tree(scratch, editor->function, FORWARD);
    uint32_t count = editor->function->blocks.count;
    return (Motion){.editor = editor,
                    .tree = tree,
                    .loops = find_loops(scratch, tree),
                    .block_count = count,
                    .variable_count = editor->facts.count,
                    .in_loop = ARENA_ARRAY(scratch, uint32_t, count),
                    .feeds_phi = ARENA_ARRAY(scratch, uint32_t, editor->facts.count)};
}

// The test of one loop may lead into the next. So all get their preheaders before any is copied.
static bool rotate_loops(Motion *motion)
{
    Editor *editor = motion->editor;
    const Indexes *headers = &motion->loops->headers;
    Indexes chosen = {0}, preheaders = {0};
    for (uint32_t i = 0; i < headers->count; i++) {
        if (is_worth_rotating(motion, headers->items[i]))
            VECTOR_PUSH(editor->scratch, &chosen, headers->items[i]);
    }
    for (uint32_t i = 0; i < chosen.count; i++) {
        const Indexes *body = &motion->loops->bodies[motion->header = chosen.items[i]];
        for (uint32_t b = 0; b < body->count; b++)
            motion->in_loop[body->items[b]] = motion->header + 1;
        uint32_t preheader = find_preheader(motion);
        VECTOR_PUSH(editor->scratch, &preheaders, preheader);
    }
    for (uint32_t i = 0; i < chosen.count; i++)
        edit_copy_block_for(editor, preheaders.items[i], chosen.items[i]);
    if (chosen.count > 0)
        rename_into_ssa(editor);
    return chosen.count > 0;
}

// Outer loops go first, so that an operation moves as far as it can in one go.
void move_invariant_code(Editor *editor)
{
    Motion motion = find_motion(editor);
    if (rotate_loops(&motion))
        motion = find_motion(editor);
    for (uint32_t i = 0; i < motion.tree->preorder.count; i++) {
        if (motion.loops->by_header[motion.tree->preorder.items[i]])
            move_from_loop(&motion, motion.tree->preorder.items[i]);
    }
}
