// Inlining (Scheifler, An Analysis of Inline Substitution for a Structured Programming Language,
// 1977). A call is replaced by a copy of the callee's blocks. The arguments stand for the
// parameters, each `return` becomes a jump to what follows the call, and a phi there gives the
// result. That saves two steps, and lets the other passes see both functions at once.
//
// The message of an error lists the active calls, and must not lose one. So only a function that
// cannot fail is inlined.
#include "cfg/opt/edit.h"

enum { MOST_INLINED_OPERATIONS = 40, STEPS_OF_A_CALL = 2 };

// ---- Which calls --------------------------------------------------------------------------------

static const char *why_operation_stays(const Editor *callee, const Operation *operation)
{
    Behaviour behaviour = behaviour_of(callee, operation);
    if (operation_may_run_code(operation) && behaviour.writes == MEMORY_ALL)
        return arena_format(callee->scratch, "an error under `%s` would have to name it",
                            operation_text(callee, operation));
    if (behaviour.holds_lifetime)
        return arena_format(callee->scratch,
                            "`%s` may meet a freed object or start a finalizer, and an error "
                            "there would have to name it",
                            operation_text(callee, operation));
    if (behaviour.can_fail)
        return arena_format(callee->scratch, "an error in `%s` would have to name it, and %s",
                            operation_text(callee, operation), obstacle_text(callee, operation));
    return NULL;
}

// Why no call of this function can be inlined, or NULL.
static const char *why_function_stays(const Editor *callee)
{
    const Function *function = callee->function;
    if (function->is_generator)
        return "it is a generator";
    uint32_t size = 0, returns = 0;
    for (uint32_t b = 0; b < function->blocks.count && size <= MOST_INLINED_OPERATIONS; b++) {
        const Block *block = edit_block(callee, b);
        size += block->operations.count ? block->operations.count : 1;
        returns += block->edges.count == 0;
    }
    if (size > MOST_INLINED_OPERATIONS)
        return arena_format(callee->scratch, "it has more than %d operations",
                            MOST_INLINED_OPERATIONS);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = edit_block(callee, b);
        for (uint32_t i = 0; i < block->operations.count; i++) {
            const char *reason = why_operation_stays(callee, block->operations.items[i]);
            if (reason)
                return reason;
        }
    }
    for (uint32_t i = 0; i < function->variables.count; i++) {
        const VariableFacts *facts = &callee->facts.items[i];
        bool matters = facts->definition || facts->use_count > 0 || i < function->parameter_count;
        if (matters && !function->variables.items[i].is_ssa)
            return arena_format(callee->scratch, "its variable `%s` lives in memory",
                                function->variables.items[i].name);
    }
    return returns == 0 ? "it never returns" : NULL;
}

static bool feeds_phi(const Editor *callee, uint32_t parameter)
{
    for (uint32_t b = 0; b < callee->function->blocks.count; b++) {
        const Block *block = edit_block(callee, b);
        for (uint32_t i = 0; block_has_phi_at(block, i); i++) {
            const Operation *phi = block->operations.items[i];
            for (uint32_t k = 0; k < phi->operand_count; k++) {
                if (same_operand(phi->operands[k], as_operand(parameter)))
                    return true;
            }
        }
    }
    return false;
}

// A call copies its arguments and its result for free. These are the copies that may cost a step.
static uint32_t count_copies(const Editor *editor, const Editor *callee, const Operation *call)
{
    uint32_t copies = call->result.kind != OPERAND_NONE;
    for (uint32_t i = 1; i < call->operand_count; i++)
        copies += !is_value(editor, call->operands[i]) || feeds_phi(callee, i - 1);
    return copies;
}

// The function to inline, or NULL.
static const Editor *choose_callee(Editor *editor, uint32_t block, const Operation *call)
{
    uint32_t index = called_function(editor->cfg, call);
    if (index == NO_INDEX)
        return NULL;
    const Editor *callee = &editor->all[index];
    const char *reason = callee == editor ? "it calls itself" : why_function_stays(callee);
    if (!reason && count_copies(editor, callee, call) > STEPS_OF_A_CALL)
        reason = "copying its arguments could take more steps than the call";
    if (reason)
        explain_refusal(editor, block, call, "`%s` is not inlined: %s", callee->function->name,
                        reason);
    else
        explain_change(editor, block, call, "`%s` is inlined: `%s` is small and cannot fail",
                       operation_text(editor, call), callee->function->name);
    return reason ? NULL : callee;
}

// ---- Copying the body ---------------------------------------------------------------------------

typedef struct {
    Editor *editor;
    const Editor *callee;
    const Operation *call;
    Operand *variables; // what stands for each of the callee's
    uint32_t first_block;
} Inlining;

static Operand new_value(Inlining *inlining, Variable like, Types types)
{
    like.scope = like.kind == VARIABLE_TEMPORARY ? 0 : inlining->call->scope;
    return as_operand(edit_add_variable(inlining->editor, like, types));
}

static void append(Editor *editor, uint32_t block, Operation *operation)
{
    VECTOR_PUSH(editor->arena, &edit_block(editor, block)->operations, operation);
}

// An argument in memory is read now, since the body may store to it.
static void bind_variables(Inlining *inlining, uint32_t block)
{
    Editor *editor = inlining->editor;
    const Function *function = inlining->callee->function;
    inlining->variables = ARENA_ARRAY(editor->scratch, Operand, function->variables.count);
    for (uint32_t i = 0; i < function->variables.count; i++) {
        Operand argument =
            i < function->parameter_count ? inlining->call->operands[i + 1] : (Operand){0};
        inlining->variables[i] = is_value(editor, argument)
                                     ? argument
                                     : new_value(inlining, function->variables.items[i],
                                                 inlining->callee->facts.items[i].types);
        if (argument.kind != OPERAND_NONE && !is_value(editor, argument))
            append(editor, block,
                   edit_new_copy(editor, inlining->variables[i], argument, inlining->call->scope));
    }
}

static Operand translate(const Inlining *inlining, Operand operand)
{
    Operand translated =
        operand.kind == OPERAND_VARIABLE ? inlining->variables[operand.index] : operand;
    translated.range = operand.range;
    return translated;
}

static void copy_block(Inlining *inlining, uint32_t index, Operation *result_phi, uint32_t rest)
{
    Editor *editor = inlining->editor;
    const Block *original = edit_block(inlining->callee, index);
    uint32_t block = inlining->first_block + index;
    for (uint32_t i = 0; i < original->operations.count; i++) {
        Operation *operation = operation_copy(editor->arena, original->operations.items[i]);
        operation->scope = inlining->call->scope;
        operation->result = translate(inlining, operation->result);
        for (uint32_t k = 0; k < operation->operand_count; k++) {
            operation->operands[k] = translate(inlining, operation->operands[k]);
            if (operation->kind == OP_PHI)
                operation->from[k] += inlining->first_block;
        }
        if (operation->kind != OP_RETURN) {
            append(editor, block, operation);
            continue;
        }
        edit_jump(editor, block, rest);
        Operand value = operation->operand_count
                            ? operation->operands[0]
                            : (Operand){OPERAND_CONSTANT, .constant.kind = CONSTANT_NIL};
        if (!is_value(editor, value)) {
            Operand read = new_value(
                inlining, (Variable){"result", VARIABLE_TEMPORARY, .range = operation->range},
                TYPE_ANY);
            append(editor, block, edit_new_copy(editor, read, value, operation->scope));
            value = read;
        }
        edit_add_phi_operand(editor, result_phi, block, value);
    }
    for (uint32_t e = 0; e < original->edges.count; e++) {
        Edge edge = original->edges.items[e];
        edge.to += inlining->first_block;
        VECTOR_PUSH(editor->arena, &edit_block(editor, block)->edges, edge);
    }
}

// The call would have been the next operation of `block`. Gives the block in which the caller goes
// on.
static uint32_t inline_call(Editor *editor, const Editor *callee, uint32_t block,
                            const Operation *call)
{
    Inlining inlining = {editor, callee, call, .first_block = editor->function->blocks.count};
    bind_variables(&inlining, block);
    uint32_t rest = block;
    for (uint32_t b = 0; b <= callee->function->blocks.count; b++)
        rest = edit_add_block(editor, rest, call->scope);
    edit_move_edges(editor, block, rest);
    edit_jump(editor, block, inlining.first_block);

    bool stores_a_value = is_ssa_variable(editor, call->result);
    Variable temporary = {"result", VARIABLE_TEMPORARY, .range = call->range};
    Operand result = stores_a_value ? call->result : new_value(&inlining, temporary, TYPE_ANY);
    Operation *phi = edit_new_phi(editor, result.index, call->scope);
    for (uint32_t b = 0; b < callee->function->blocks.count; b++)
        copy_block(&inlining, b, phi, rest);
    if (call->result.kind != OPERAND_NONE)
        append(editor, rest, phi);
    if (call->result.kind != OPERAND_NONE && !stores_a_value) {
        Operation *store = edit_new_copy(editor, call->result, result, call->scope);
        store->declares = call->declares;
        append(editor, rest, store);
    }
    return rest;
}

void inline_calls(Editor *editor)
{
    for (uint32_t b = 0, count = editor->function->blocks.count; b < count; b++) {
        Block old = *edit_block(editor, b);
        old.operations.items = arena_copy(editor->scratch, old.operations.items,
                                          old.operations.count * sizeof(Operation *));
        edit_block(editor, b)->operations.count = block_phi_count(&old);
        for (uint32_t i = block_phi_count(&old), current = b; i < old.operations.count; i++) {
            Operation *operation = old.operations.items[i];
            const Editor *callee = choose_callee(editor, b, operation);
            if (callee) {
                edit_block(editor, current)->scope = operation->scope;
                current = inline_call(editor, callee, current, operation);
            } else {
                append(editor, current, operation);
            }
        }
    }
}
