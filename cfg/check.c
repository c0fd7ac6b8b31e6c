// Each rule gives NULL, or a sentence about what is wrong; the walk adds where.
#include "cfg/check.h"

#include <inttypes.h>
#include <string.h>

#include "base/table.h"

typedef struct {
    const Cfg *cfg;
    const Function *function;
    Arena *arena;
} Checker;

static const Variable *variable_of(const Checker *checker, Operand operand)
{
    return operand.kind == OPERAND_VARIABLE ? &checker->function->variables.items[operand.index]
                                            : NULL;
}

static bool is_loop_state(const Checker *checker, Operand operand)
{
    return operand.kind == OPERAND_VARIABLE && variable_of(checker, operand)->kind == VARIABLE_LOOP;
}

static bool is_function_of_kind(const Cfg *cfg, uint32_t index, FunctionKind kind)
{
    return index < cfg->functions.count && cfg->functions.items[index]->kind == kind;
}

static bool operand_exists(const Checker *checker, Operand operand)
{
    switch (operand.kind) {
    case OPERAND_CONSTANT: return true;
    case OPERAND_VARIABLE: return operand.index < checker->function->variables.count;
    case OPERAND_GLOBAL: return operand.index < checker->cfg->globals.count;
    case OPERAND_FUNCTION:
        return is_function_of_kind(checker->cfg, operand.index, FUNCTION_FILE_LEVEL);
    case OPERAND_BUILTIN: return operand.index < BUILTIN_COUNT;
    default: return false;
    }
}

static const char *operand_fault(const Checker *checker, const Operation *operation,
                                 Operand operand)
{
    if (!operand_exists(checker, operand) && operand.kind == OPERAND_FUNCTION)
        return "an operand names a function whose `kind` is not \"function\"";
    if (!operand_exists(checker, operand))
        return "an operand is no constant, variable, built-in or file-level function";
    if (is_loop_state(checker, operand) != (operation->kind == OP_NEXT))
        return "`next` reads the state of a loop, which `iterate` stores, and nothing else may";
    const Variable *variable = variable_of(checker, operand);
    bool is_shared = variable ? variable->is_boxed
                              : operand.kind == OPERAND_GLOBAL && operation->kind != OP_CLOSURE;
    if (operation_takes_places(operation) && !is_shared)
        return "only a boxed variable can be captured, and only that or a global be referred to";
    return NULL;
}

static const char *result_fault(const Checker *checker, const Operation *operation)
{
    Operand result = operation->result;
    if (result.kind != OPERAND_NONE && !operation_info(operation->kind)->can_have_result)
        return "this kind of operation has no result";
    bool is_place = result.kind == OPERAND_VARIABLE || result.kind == OPERAND_GLOBAL;
    if (result.kind != OPERAND_NONE && (!is_place || !operand_exists(checker, result)))
        return "its result must go to a variable";
    if (is_loop_state(checker, result) != (operation->kind == OP_ITERATE))
        return "`iterate` stores the state of a loop, for `next` to read, and nothing else may";
    const Variable *variable = variable_of(checker, result);
    if (operation->declares && variable && variable->kind == VARIABLE_CAPTURE)
        return "a captured variable is declared by the function that owns it, not here";
    return NULL;
}

static const char *closure_fault(const Checker *checker, const Operation *operation)
{
    if (!is_function_of_kind(checker->cfg, operation->target, FUNCTION_CLOSURE))
        return "a closure can only be made of a nested function";
    const Function *inner = checker->cfg->functions.items[operation->target];
    if (inner->capture_count == operation->operand_count)
        return NULL;
    return arena_format(checker->arena, "`%s` captures %" PRIu32 " variables, not %" PRIu32,
                        inner->name, inner->capture_count, operation->operand_count);
}

static const char *new_fault(const Checker *checker, const Operation *operation)
{
    if (operation->target >= checker->cfg->classes.count)
        return "there is no such class";
    const Class *class = &checker->cfg->classes.items[operation->target];
    if (class->is_interface)
        return "an interface has no instances";
    if (operation->has_pool && operation->operand_count == 0)
        return "its last operand must be the pool";
    uint32_t given = operation->operand_count - operation->has_pool;
    uint32_t init = members_find(&class->methods, "init"), wanted = 0;
    if (init != NO_INDEX)
        wanted =
            checker->cfg->functions.items[class->methods.items[init].function]->parameter_count - 1;
    if (wanted == given)
        return NULL;
    return arena_format(checker->arena, "`new %s` takes %" PRIu32 " arguments, not %" PRIu32,
                        class->name, wanted, given);
}

static const char *typed_call_fault(const Checker *checker, const Operation *operation)
{
    if (operation->target >= checker->cfg->classes.count || !operation->name)
        return "a typed call needs a type, and the name of a method";
    const Class *type = &checker->cfg->classes.items[operation->target];
    uint32_t slot = class_find_slot(type, operation->name);
    if (slot == NO_INDEX)
        return arena_format(checker->arena, "`%s` has no method `%s`", type->name, operation->name);
    uint32_t wanted = class_slots(type)->items[slot].parameter_count;
    if (!type->is_interface || wanted == operation->operand_count - 1)
        return NULL;
    return arena_format(checker->arena, "`%s.%s` takes %" PRIu32 " arguments, not %" PRIu32,
                        type->name, operation->name, wanted, operation->operand_count - 1);
}

static const char *unless(bool holds, const char *fault)
{
    return holds ? NULL : fault;
}

static bool is_in_memory(const Checker *checker, Operand operand)
{
    const Variable *variable = variable_of(checker, operand);
    return variable ? variable->is_boxed : operand.kind == OPERAND_GLOBAL;
}

static const char *phi_fault(const Checker *checker, const Operation *phi)
{
    bool touches_memory = is_in_memory(checker, phi->result);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (phi->from[i] >= checker->function->blocks.count)
            return "a phi names no block";
        touches_memory |= is_in_memory(checker, phi->operands[i]);
    }
    if (touches_memory)
        return "globals and boxed variables stay in memory, so no phi may mention them";
    return unless(phi->result.kind == OPERAND_VARIABLE, "a phi needs a result");
}

static const char *kind_fault(const Checker *checker, const Operation *operation)
{
    const Function *function = checker->function;
    Operator op = operation->op;
    if (operation->is_typed)
        return typed_call_fault(checker, operation);
    switch (operation->kind) {
    case OP_UNARY: return unless(operator_is_unary(op), "it needs a unary operator");
    case OP_BINARY:
        return unless(op != OPERATOR_NONE && !operator_is_unary(op), "it needs a binary operator");
    case OP_IF:
        return unless(operation->operand_count == 2 ? operator_is_comparison(op)
                                                    : op == OPERATOR_NONE,
                      "a test has one operand, or two and a comparison");
    case OP_CALL_SUPER:
        return unless(operation->name && function->class_index != NO_INDEX,
                      "it needs a method's name, and must stand in a class");
    case OP_GET_FIELD:
    case OP_SET_FIELD:
    case OP_REF_FIELD:
    case OP_CALL_METHOD: return unless(operation->name, "it needs the name of a field or method");
    case OP_PHI: return phi_fault(checker, operation);
    case OP_CLOSURE: return closure_fault(checker, operation);
    case OP_NEW: return new_fault(checker, operation);
    case OP_YIELD: return unless(function->is_generator, "only a generator can yield");
    case OP_RETURN:
        return unless(!function->is_generator || operation->operand_count == 0,
                      "a generator cannot return a value");
    default: return NULL;
    }
}

static const char *operation_fault(const Checker *checker, const Operation *operation, bool is_last)
{
    const OperationInfo *info = operation_info(operation->kind);
    if (operation->operand_count < info->fewest_operands ||
        operation->operand_count > info->most_operands)
        return arena_format(checker->arena, "`%s` cannot have %" PRIu32 " operands", info->name,
                            operation->operand_count);
    if (operation_ends_block(operation) && !is_last)
        return arena_format(checker->arena, "`%s` must be the last of its block", info->name);
    if (operation->scope >= checker->function->scope_parents.count)
        return "there is no such scope";
    const char *fault = result_fault(checker, operation);
    for (uint32_t i = 0; !fault && i < operation->operand_count; i++)
        fault = operand_fault(checker, operation, operation->operands[i]);
    return fault ? fault : kind_fault(checker, operation);
}

static const char *cases_fault(const Checker *checker, const Block *block)
{
    Arena scratch = {0};
    Table seen = {0};
    Buffer literal = {0};
    const char *fault = NULL;
    for (uint32_t i = 0; !fault && i + 1 < block->edges.count; i++) {
        const Edge *edge = &block->edges.items[i];
        buffer_clear(&literal);
        constant_write(&literal, edge->value);
        uint32_t *first = table_at(&scratch, &seen, buffer_text(&literal));
        if (edge->kind != EDGE_CASE)
            fault = "after `switch` come `case` edges and one `default` edge";
        else if (edge->value.kind == CONSTANT_FLOAT || edge->value.kind == CONSTANT_DONE)
            fault = "a case is an int, a string, a bool or nil";
        else if (*first != NO_INDEX)
            fault = arena_format(checker->arena, "it has two cases for %s", literal.bytes);
        *first = i;
    }
    buffer_free(&literal);
    arena_free(&scratch);
    return fault;
}

static bool has_edges(const Block *block, uint32_t count, EdgeKind first, EdgeKind last)
{
    return block->edges.count == count && block->edges.items[0].kind == first &&
           VECTOR_LAST(&block->edges).kind == last;
}

static const char *edge_kinds_fault(const Checker *checker, const Block *block)
{
    const Operation *last = block_last_operation(block);
    switch (last ? last->kind : OP_COPY) {
    case OP_RETURN: return unless(block->edges.count == 0, "after `return` there is no edge");
    case OP_IF:
        return unless(has_edges(block, 2, EDGE_TRUE, EDGE_FALSE),
                      "after `if` come one `true` edge and one `false` edge");
    case OP_NEXT:
        return unless(has_edges(block, 2, EDGE_ITEM, EDGE_DONE),
                      "after `next` come one `item` edge and one `done` edge");
    case OP_SWITCH:
        if (block->edges.count == 0 || VECTOR_LAST(&block->edges).kind != EDGE_DEFAULT)
            return "a `switch` needs a `default` edge";
        return cases_fault(checker, block);
    default:
        return unless(has_edges(block, 1, EDGE_NEXT, EDGE_NEXT),
                      "a block that ends in no test and no `return` has exactly one edge, `next`");
    }
}

static const char *block_fault(const Checker *checker, const Block *block)
{
    const Function *function = checker->function;
    for (uint32_t i = 0; i < block->edges.count; i++) {
        const Edge *edge = &block->edges.items[i];
        if (edge->to >= function->blocks.count)
            return "an edge leads to no block";
        if (edge->at > 0 && block->is_reachable)
            return "only an unreachable block's edge may lead into the middle of a block";
        if (edge->at > 0 && edge->at >= function->blocks.items[edge->to].operations.count)
            return "an edge's `at` is past the last operation of its target";
    }
    if (block->scope >= function->scope_parents.count)
        return "there is no such scope";
    return edge_kinds_fault(checker, block);
}

static const char *variable_fault(const Function *function, uint32_t index)
{
    const Variable *variable = &function->variables.items[index];
    bool is_parameter = index < function->parameter_count;
    bool is_capture = !is_parameter && index - function->parameter_count < function->capture_count;
    if (is_parameter != (variable->kind == VARIABLE_PARAMETER) ||
        is_capture != (variable->kind == VARIABLE_CAPTURE))
        return "is out of place: parameters come first, then captures";
    if (variable->scope >= function->scope_parents.count)
        return "is in a scope that does not exist";
    if ((is_parameter || is_capture) && variable->scope != 0)
        return "is there from the start of the call, so its scope is 0";
    if (is_capture && !variable->is_boxed)
        return "is captured, so it must be boxed";
    bool is_made_up = variable->kind == VARIABLE_TEMPORARY || variable->kind == VARIABLE_LOOP;
    return unless(!is_made_up || !variable->is_boxed, "is no local, so it cannot be boxed");
}

static const char *signature_fault(const Cfg *cfg, const Function *function)
{
    bool is_top = function->kind == FUNCTION_TOP;
    if (is_top != (function == cfg->functions.items[0]) ||
        is_top != (strcmp(function->name, "<top>") == 0))
        return "the top level is the first function, and the only one of its kind and of the name "
               "`<top>`";
    if (is_top && (function->parameter_count > 0 || function->is_generator))
        return "the top level has no parameters and cannot yield";
    if (function->capture_count > 0 && function->kind != FUNCTION_CLOSURE)
        return "only a nested function can capture variables";
    if ((uint64_t)function->parameter_count + function->capture_count > function->variables.count)
        return "it has fewer variables than parameters and captures";
    if (function->class_index != NO_INDEX && function->class_index >= cfg->classes.count)
        return "its class does not exist";
    if (function->kind == FUNCTION_METHOD &&
        (function->class_index == NO_INDEX || function->parameter_count == 0))
        return "a method needs a class, and `this` as its first parameter";
    return unless(function->blocks.count > 0 && function->scope_parents.count > 0,
                  "it needs an entry block and a scope");
}

static const char *function_fault(const Checker *checker)
{
    const Function *function = checker->function;
    const char *fault = signature_fault(checker->cfg, function);
    for (uint32_t i = 0; !fault && i < function->scope_parents.count; i++)
        fault = unless(function->scope_parents.items[i] < (i > 0 ? i : 1),
                       "a scope's parent must come before it");
    for (uint32_t i = 0; !fault && i < function->variables.count; i++) {
        fault = variable_fault(function, i);
        if (fault)
            fault =
                arena_format(checker->arena, "`%s` %s", function->variables.items[i].name, fault);
    }
    return fault;
}

static void check_blocks(const Checker *checker, Range file, Diagnostics *diagnostics)
{
    const Function *function = checker->function;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        uint32_t count = block->operations.count, errors = diagnostics->error_count;
        for (uint32_t i = 0; i < count; i++) {
            const char *fault =
                operation_fault(checker, block->operations.items[i], i + 1 == count);
            if (fault)
                report_error(diagnostics, file,
                             "function `%s`, block %s, operation %" PRIu32 ": %s", function->name,
                             block->id, i, fault);
        }
        const char *fault = diagnostics->error_count == errors ? block_fault(checker, block) : NULL;
        if (fault)
            report_error(diagnostics, file, "function `%s`, block %s: %s", function->name,
                         block->id, fault);
    }
}

// What the phis of a function are checked with. Each mark is the number of the last phi or block
// that set it.
typedef struct {
    const Indexes *predecessors;
    uint32_t *leads_here, *is_named; // of each block
    uint32_t *is_stored;             // of each variable
    uint32_t phi_number;
} PhiMarks;

// An operand for a block that never runs does no harm.
static const char *phi_blocks_fault(const Checker *checker, uint32_t block, const Operation *phi,
                                    PhiMarks *marks)
{
    const Block *blocks = checker->function->blocks.items;
    const Indexes *predecessors = &marks->predecessors[block];
    uint32_t number = ++marks->phi_number;
    for (uint32_t i = 0; i < predecessors->count; i++)
        marks->leads_here[predecessors->items[i]] = number;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        uint32_t from = phi->from[i];
        if (marks->is_named[from] == number)
            return arena_format(checker->arena, "the phi names %s twice", blocks[from].id);
        if (blocks[from].is_reachable && marks->leads_here[from] != number)
            return arena_format(checker->arena, "the phi names %s, which has no edge to this block",
                                blocks[from].id);
        marks->is_named[from] = number;
    }
    for (uint32_t i = 0; i < predecessors->count; i++) {
        if (marks->is_named[predecessors->items[i]] != number)
            return arena_format(checker->arena, "the phi has no operand for the edge from %s",
                                blocks[predecessors->items[i]].id);
    }
    return NULL;
}

static const char *phi_place_fault(const Checker *checker, uint32_t block, uint32_t index,
                                   PhiMarks *marks)
{
    const Block *owner = &checker->function->blocks.items[block];
    const Operation *phi = owner->operations.items[index];
    if (index > 0 && !block_has_phi_at(owner, index - 1))
        return "the phis of a block stand before its other operations";
    if (block == 0)
        return "the entry can have no phi, since a call comes from no block; put a block before it";
    if (marks->is_stored[phi->result.index] == block)
        return "two phis of one block store to the same variable";
    marks->is_stored[phi->result.index] = block;
    return owner->is_reachable ? phi_blocks_fault(checker, block, phi, marks) : NULL;
}

static void check_phis(const Checker *checker, Range file, Diagnostics *diagnostics)
{
    const Function *function = checker->function;
    Arena scratch = {0};
    PhiMarks marks = {0};
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; i < block->operations.count; i++) {
            if (!block_has_phi_at(block, i))
                continue;
            if (!marks.predecessors)
                marks = (PhiMarks){function_predecessors(&scratch, function),
                                   ARENA_ARRAY(&scratch, uint32_t, function->blocks.count),
                                   ARENA_ARRAY(&scratch, uint32_t, function->blocks.count),
                                   ARENA_ARRAY(&scratch, uint32_t, function->variables.count), 0};
            const char *fault = phi_place_fault(checker, b, i, &marks);
            if (fault)
                report_error(diagnostics, file,
                             "function `%s`, block %s, operation %" PRIu32 ": %s", function->name,
                             block->id, i, fault);
        }
    }
    arena_free(&scratch);
}

static void check_methods(const Cfg *cfg, Range file, Diagnostics *diagnostics)
{
    for (uint32_t c = 0; c < cfg->classes.count; c++) {
        const Class *class = &cfg->classes.items[c];
        for (uint32_t i = 0; i < class->own_methods.count; i++) {
            const Member *method = &class->own_methods.items[i];
            if (!is_function_of_kind(cfg, method->function, FUNCTION_METHOD) ||
                cfg->functions.items[method->function]->class_index != c)
                report_error(diagnostics, file,
                             "class `%s`: the function of `%s` is no method of this class",
                             class->name, method->name);
            else if (strcmp(method->name, "init") == 0 &&
                     cfg->functions.items[method->function]->is_generator)
                report_error(diagnostics, file, "class `%s`: `init` cannot be a generator",
                             class->name);
        }
    }
}

// Operations refer to other functions and to classes, so those are checked first.
bool cfg_check(const Cfg *cfg, uint32_t file, Diagnostics *diagnostics)
{
    uint32_t errors = diagnostics->error_count;
    Range whole_file = {.file = file};
    if (cfg->functions.count == 0)
        report_error(diagnostics, whole_file, "there is no function, not even the top level");
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        Checker checker = {cfg, cfg->functions.items[i], diagnostics->arena};
        const char *fault = function_fault(&checker);
        if (fault)
            report_error(diagnostics, whole_file, "function `%s`: %s", checker.function->name,
                         fault);
    }
    check_methods(cfg, whole_file, diagnostics);
    if (diagnostics->error_count > errors)
        return false;
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        Checker checker = {cfg, cfg->functions.items[i], diagnostics->arena};
        uint32_t earlier = diagnostics->error_count;
        check_blocks(&checker, whole_file, diagnostics);
        if (diagnostics->error_count == earlier)
            check_phis(&checker, whole_file, diagnostics);
    }
    return diagnostics->error_count == errors;
}
