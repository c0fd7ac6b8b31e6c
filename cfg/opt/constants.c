// Sparse conditional constant propagation (Wegman and Zadeck, Constant Propagation with Conditional
// Branches, 1991).
//
// It starts from the hope that no block runs and no variable has a value, and gives that up only
// where it must. A phi listens only to the edges that can be taken, and a branch on a constant
// takes only one edge. So it finds constants that neither folding nor removing dead branches would
// alone.
#include "cfg/analysis/fold.h"
#include "cfg/opt/edit.h"

typedef enum { NOT_YET_KNOWN, ONE_CONSTANT, VARIES } Level;

typedef struct {
    Level level;
    Constant constant;
} Estimate;

typedef struct {
    uint32_t block;
    const Operation *operation;
} Reader;

typedef struct {
    Editor *editor;
    Estimate *estimates;       // of each variable
    VECTOR(Reader) * readers;  // of each variable
    bool *runs;                // of each block
    int32_t *exits;            // of each block: its one edge that is taken, ALL_EDGES or NO_EDGE
    Indexes blocks, variables; // that have changed
} Propagation;

enum { NO_EDGE = -1, ALL_EDGES = -2 };

static Estimate estimate_of(const Propagation *propagation, Operand operand)
{
    if (operand.kind == OPERAND_CONSTANT)
        return (Estimate){ONE_CONSTANT, operand.constant};
    return operand.kind == OPERAND_VARIABLE ? propagation->estimates[operand.index]
                                            : (Estimate){.level = VARIES};
}

static Estimate meet(Estimate a, Estimate b)
{
    if (a.level == ONE_CONSTANT && b.level == ONE_CONSTANT &&
        !constant_identical(a.constant, b.constant))
        return (Estimate){.level = VARIES};
    return a.level > b.level ? a : b;
}

static Estimate evaluate_phi(const Propagation *propagation, uint32_t block, const Operation *phi)
{
    Estimate result = {.level = NOT_YET_KNOWN};
    for (uint32_t i = 0; i < phi->operand_count && result.level != VARIES; i++) {
        int32_t exit = propagation->exits[phi->from[i]];
        const Block *from = edit_block(propagation->editor, phi->from[i]);
        if (exit == ALL_EDGES || (exit != NO_EDGE && from->edges.items[exit].to == block))
            result = meet(result, estimate_of(propagation, phi->operands[i]));
    }
    return result;
}

// Values of different types are unequal, except that an int may equal a float.
static bool compares_different_types(const Editor *editor, const Operation *operation)
{
    if (operation->op != OPERATOR_EQ && operation->op != OPERATOR_NE)
        return false;
    Types a = types_of(editor, operation->operands[0]),
          b = types_of(editor, operation->operands[1]);
    return a && b && !((a & TYPE_NUMBER ? a | TYPE_NUMBER : a) & b) &&
           !behaviour_of(editor, operation).holds_lifetime;
}

// Its result or, for a branch, what decides it. What would fail is no constant.
static Estimate evaluate(const Propagation *propagation, uint32_t block, const Operation *operation)
{
    OperationKind kind = operation->kind;
    if (kind == OP_PHI)
        return evaluate_phi(propagation, block, operation);
    if (kind != OP_COPY && kind != OP_UNARY && kind != OP_BINARY && kind != OP_IF &&
        kind != OP_SWITCH)
        return (Estimate){.level = VARIES};
    if (compares_different_types(propagation->editor, operation))
        return (Estimate){ONE_CONSTANT, {CONSTANT_BOOL, .boolean = operation->op == OPERATOR_NE}};
    Estimate a = estimate_of(propagation, operation->operands[0]), result = a;
    Estimate b = estimate_of(propagation, operation->operands[operation->operand_count - 1]);
    if (a.level != ONE_CONSTANT || b.level != ONE_CONSTANT)
        return (Estimate){.level = a.level == VARIES || b.level == VARIES ? VARIES : NOT_YET_KNOWN};
    bool folds = true;
    if (kind == OP_UNARY)
        folds = fold_unary(operation->op, a.constant, &result.constant);
    else if (operation->operand_count == 2)
        folds = fold_binary(propagation->editor->arena, operation->op, a.constant, b.constant,
                            &result.constant);
    return folds ? result : (Estimate){.level = VARIES};
}

static int32_t choose_exit(const Block *block, Estimate condition)
{
    if (condition.level != ONE_CONSTANT)
        return condition.level == VARIES ? ALL_EDGES : NO_EDGE;
    if (block->edges.items[0].kind == EDGE_TRUE)
        return condition.constant.kind == CONSTANT_BOOL ? !condition.constant.boolean : ALL_EDGES;
    uint32_t edge = 0;
    while (edge + 1 < block->edges.count &&
           !constant_identical(block->edges.items[edge].value, condition.constant))
        edge++;
    return (int32_t)edge;
}

static void take_exit(Propagation *propagation, uint32_t index, int32_t exit)
{
    if (exit == propagation->exits[index])
        return;
    propagation->exits[index] = exit;
    const Block *block = edit_block(propagation->editor, index);
    for (uint32_t e = 0; e < block->edges.count; e++) {
        if (exit == ALL_EDGES || exit == (int32_t)e)
            VECTOR_PUSH(propagation->editor->scratch, &propagation->blocks,
                        block->edges.items[e].to);
    }
}

static void visit(Propagation *propagation, uint32_t block, const Operation *operation)
{
    Editor *editor = propagation->editor;
    Operand result = operation->result;
    if (operation_ends_block(operation))
        take_exit(propagation, block,
                  choose_exit(edit_block(editor, block), evaluate(propagation, block, operation)));
    if (!is_ssa_variable(editor, result) || propagation->estimates[result.index].level == VARIES)
        return;
    Estimate estimate = evaluate(propagation, block, operation);
    if (estimate.level > propagation->estimates[result.index].level) {
        propagation->estimates[result.index] = estimate;
        VECTOR_PUSH(editor->scratch, &propagation->variables, result.index);
    }
}

// A further edge into a block that runs concerns only its phis.
static void enter_block(Propagation *propagation, uint32_t index)
{
    const Block *block = edit_block(propagation->editor, index);
    uint32_t count = propagation->runs[index] ? block_phi_count(block) : block->operations.count;
    propagation->runs[index] = true;
    for (uint32_t i = 0; i < count; i++)
        visit(propagation, index, block->operations.items[i]);
    if (block->edges.count > 0 && block->edges.items[0].kind == EDGE_NEXT)
        take_exit(propagation, index, ALL_EDGES);
}

static void solve(Propagation *propagation)
{
    enter_block(propagation, 0);
    while (propagation->blocks.count + propagation->variables.count > 0) {
        if (propagation->variables.count == 0) {
            enter_block(propagation, VECTOR_POP(&propagation->blocks));
            continue;
        }
        uint32_t variable = VECTOR_POP(&propagation->variables);
        for (uint32_t i = 0; i < propagation->readers[variable].count; i++) {
            Reader reader = propagation->readers[variable].items[i];
            if (propagation->runs[reader.block])
                visit(propagation, reader.block, reader.operation);
        }
    }
}

static void fold_operation(Propagation *propagation, uint32_t block, uint32_t index)
{
    Editor *editor = propagation->editor;
    const Operation *operation = edit_block(editor, block)->operations.items[index];
    bool stays_a_copy = operation->kind == OP_COPY && !is_ssa_variable(editor, operation->result);
    if (operation_ends_block(operation) || stays_a_copy)
        return;
    Estimate estimate = evaluate(propagation, block, operation);
    Operand value = {OPERAND_CONSTANT, .constant = estimate.constant};
    if (estimate.level == ONE_CONSTANT) {
        explain_change(editor, block, operation, "`%s` %s: it always gives %s",
                       operation_text(editor, operation),
                       is_ssa_variable(editor, operation->result)
                           ? "is removed, and its uses read the constant"
                           : "is folded",
                       operand_text(editor, value));
        edit_give_result(editor, block, index, value);
    } else if (operation->op != OPERATOR_NONE && behaviour_of(editor, operation).can_fail &&
               estimate_of(propagation, operation->operands[0]).level == ONE_CONSTANT &&
               estimate_of(propagation, operation->operands[operation->operand_count - 1]).level ==
                   ONE_CONSTANT) {
        explain_refusal(editor, block, operation,
                        "`%s` is not computed now: it fails, and must do so when it runs",
                        operation_text(editor, operation));
    }
}

static void rewrite_block(Propagation *propagation, uint32_t index)
{
    Editor *editor = propagation->editor;
    const Block *block = edit_block(editor, index);
    if (!propagation->runs[index]) {
        explain_change(editor, index, NULL, "%s is removed: no edge into it is ever taken",
                       block->id);
        return;
    }
    for (uint32_t i = 0; i < block->operations.count; i++)
        fold_operation(propagation, index, i);
}

static void fold_branch(Propagation *propagation, uint32_t index)
{
    Editor *editor = propagation->editor;
    const Block *block = edit_block(editor, index);
    int32_t exit = propagation->exits[index];
    if (exit < 0)
        return;
    const Operation *branch = block_last_operation(block);
    explain_change(editor, index, branch, "`%s` is removed: it always goes to %s",
                   operation_text(editor, branch), block_id(editor, block->edges.items[exit].to));
    edit_keep_only_edge(editor, index, (uint32_t)exit);
}

static void find_readers(Propagation *propagation, uint32_t index)
{
    const Block *block = edit_block(propagation->editor, index);
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        for (uint32_t k = 0; k < operation->operand_count; k++) {
            if (operation->operands[k].kind == OPERAND_VARIABLE)
                VECTOR_PUSH(propagation->editor->scratch,
                            &propagation->readers[operation->operands[k].index],
                            (Reader){index, operation});
        }
    }
}

void propagate_constants(Editor *editor)
{
    Arena *scratch = editor->scratch;
    uint32_t variables = editor->function->variables.count, blocks = editor->function->blocks.count;
    Propagation propagation = {.editor = editor,
                               .estimates = ARENA_ARRAY(scratch, Estimate, variables),
                               .runs = ARENA_ARRAY(scratch, bool, blocks),
                               .exits = ARENA_ARRAY(scratch, int32_t, blocks)};
    propagation.readers = arena_allocate(scratch, variables, sizeof *propagation.readers);
    for (uint32_t i = 0; i < variables; i++) {
        if (!is_ssa_variable(editor, as_operand(i)) || !editor->facts.items[i].definition)
            propagation.estimates[i].level = VARIES;
    }
    for (uint32_t b = 0; b < blocks; b++) {
        propagation.exits[b] = NO_EDGE;
        find_readers(&propagation, b);
    }
    solve(&propagation);
    for (uint32_t b = 0; b < blocks; b++)
        rewrite_block(&propagation, b);
    for (uint32_t b = 0; b < blocks; b++)
        fold_branch(&propagation, b);
}
