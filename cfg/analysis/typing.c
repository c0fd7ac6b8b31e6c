// First the rules for one operation, and then a solver that applies them to a whole program.
#include "cfg/analysis/typing.h"

bool types_within(Types types, Types allowed)
{
    return (types & ~allowed) == 0;
}

const char *types_name(Types types)
{
    switch (types) {
    case TYPE_NIL: return "nil";
    case TYPE_BOOL: return "bool";
    case TYPE_DONE: return "done";
    case TYPE_INT: return "int";
    case TYPE_FLOAT: return "float";
    case TYPE_NUMBER: return "number";
    case TYPE_STRING: return "string";
    case TYPE_LIST: return "list";
    case TYPE_MAP: return "map";
    case TYPE_RANGE: return "range";
    case TYPE_FUNC: return "func";
    default: return NULL;
    }
}

Types literal_types(Operand operand)
{
    if (operand.kind == OPERAND_CONSTANT)
        return (Types)(1U << operand.constant.kind);
    return operand.kind == OPERAND_FUNCTION || operand.kind == OPERAND_BUILTIN ? TYPE_FUNC
                                                                               : TYPE_ANY;
}

Builtin called_builtin(const Operation *operation)
{
    const Operand *callee = operation->operands;
    bool fits = operation->kind == OP_CALL && callee->kind == OPERAND_BUILTIN &&
                builtin_accepts((Builtin)callee->index, operation->operand_count - 1);
    return fits ? (Builtin)callee->index : BUILTIN_COUNT;
}

uint32_t called_function(const Cfg *cfg, const Operation *operation)
{
    const Operand *callee = operation->operands;
    bool fits =
        operation->kind == OP_CALL && callee->kind == OPERAND_FUNCTION &&
        cfg->functions.items[callee->index]->parameter_count == operation->operand_count - 1;
    return fits ? callee->index : NO_INDEX;
}

Operand typed_operand(const Operation *operation, uint32_t index)
{
    index += called_builtin(operation) != BUILTIN_COUNT;
    return index < operation->operand_count ? operation->operands[index] : (Operand){0};
}

// ---- What an operation gives --------------------------------------------------------------------

static bool works_on_bits(Operator op)
{
    return op >= OPERATOR_AND && op <= OPERATOR_SHR;
}

static Types binary_types(Operator op, Types a, Types b)
{
    if (operator_is_comparison(op))
        return TYPE_BOOL;
    if (works_on_bits(op))
        return TYPE_INT;
    Types types = a & b & (op == OPERATOR_ADD ? TYPE_INT | TYPE_STRING | TYPE_LIST : TYPE_INT);
    return (a & TYPE_NUMBER) && (b & TYPE_NUMBER) ? types | ((a | b) & TYPE_FLOAT) : types;
}

static Types builtin_types(Builtin builtin, Types a, Types b)
{
    Types unless_no_number = a & TYPE_STRING ? TYPE_NIL : 0;
    switch (builtin) {
    case BUILTIN_PRINT:
    case BUILTIN_WRITE:
    case BUILTIN_PUSH:
    case BUILTIN_REMOVE: return TYPE_NIL;
    case BUILTIN_HAS: return TYPE_BOOL;
    case BUILTIN_LEN:
    case BUILTIN_ORD: return TYPE_INT;
    case BUILTIN_INT: return TYPE_INT | unless_no_number;
    case BUILTIN_FLOAT: return TYPE_FLOAT | unless_no_number;
    case BUILTIN_SQRT: return TYPE_FLOAT;
    case BUILTIN_ABS: return a & TYPE_NUMBER;
    case BUILTIN_MIN:
    case BUILTIN_MAX: return (a | b) & TYPE_NUMBER;
    case BUILTIN_STR:
    case BUILTIN_TYPE:
    case BUILTIN_FIXED:
    case BUILTIN_CHR: return TYPE_STRING;
    case BUILTIN_READ_LINE: return TYPE_STRING | TYPE_NIL;
    case BUILTIN_SLICE: return a & (TYPE_STRING | TYPE_LIST);
    case BUILTIN_ARGS:
    case BUILTIN_KEYS:
    case BUILTIN_LIST:
    case BUILTIN_SPLIT: return TYPE_LIST;
    case BUILTIN_PERSISTENT:
    case BUILTIN_MAP: return TYPE_MAP;
    case BUILTIN_RANGE: return TYPE_RANGE;
    default: return TYPE_ANY;
    }
}

Types result_types(const Operation *operation, Types a, Types b)
{
    switch (operation->kind) {
    case OP_COPY:
    case OP_ITERATE: return a;
    case OP_UNARY:
        if (operation->op == OPERATOR_NEG)
            return a & TYPE_NUMBER;
        return operation->op == OPERATOR_NOT ? TYPE_BOOL : TYPE_INT;
    case OP_BINARY: return binary_types(operation->op, a, b);
    case OP_LIST: return TYPE_LIST;
    case OP_CLOSURE: return TYPE_FUNC;
    case OP_NEW: return TYPE_OTHER;
    case OP_CALL: return builtin_types(called_builtin(operation), a, b);
    case OP_GET_INDEX: return types_within(a, TYPE_STRING) ? a : TYPE_ANY;
    case OP_NEXT:
        if (!types_within(a, TYPE_STRING | TYPE_RANGE))
            return TYPE_ANY;
        return (a & TYPE_STRING) | (a & TYPE_RANGE ? TYPE_INT : 0);
    default: return TYPE_ANY;
    }
}

// ---- Whether it can fail ------------------------------------------------------------------------

static bool binary_is_safe(const Operation *operation, Types a, Types b)
{
    Operator op = operation->op;
    Types both = a | b;
    if (op == OPERATOR_EQ || op == OPERATOR_NE)
        return true;
    if (works_on_bits(op))
        return types_within(both, TYPE_INT);
    if (both == TYPE_STRING)
        return op == OPERATOR_ADD || operator_is_comparison(op);
    if (both == TYPE_LIST)
        return op == OPERATOR_ADD;
    const Operand *divisor = &operation->operands[1];
    bool divides_ints = (op == OPERATOR_DIV || op == OPERATOR_MOD) && (a & b & TYPE_INT);
    bool may_be_zero = divisor->kind != OPERAND_CONSTANT || divisor->constant.integer == 0;
    return types_within(both, TYPE_NUMBER) && !(divides_ints && may_be_zero);
}

static bool builtin_is_safe(Builtin builtin, Types a, Types b)
{
    switch (builtin) {
    case BUILTIN_PRINT:
    case BUILTIN_WRITE:
    case BUILTIN_MAP:
    case BUILTIN_STR:
    case BUILTIN_TYPE: return true;
    case BUILTIN_LEN: return types_within(a, TYPE_LIST | TYPE_MAP | TYPE_STRING);
    case BUILTIN_INT: return types_within(a, TYPE_INT | TYPE_STRING);
    case BUILTIN_FLOAT: return types_within(a, TYPE_NUMBER | TYPE_STRING);
    case BUILTIN_ABS:
    case BUILTIN_SQRT: return types_within(a, TYPE_NUMBER);
    case BUILTIN_MIN:
    case BUILTIN_MAX: return types_within(a | b, TYPE_NUMBER);
    default: return false;
    }
}

bool operation_can_fail(const Operation *operation, Types a, Types b)
{
    switch (operation->kind) {
    case OP_COPY:
    case OP_PHI:
    case OP_LIST:
    case OP_CLOSURE:
    case OP_REF_VARIABLE:
    case OP_SWITCH:
    case OP_RETURN: return false;
    case OP_UNARY:
        return !types_within(a, operation->op == OPERATOR_NEG ? TYPE_NUMBER
                                                              : result_types(operation, a, b));
    case OP_IF:
        if (operation->operand_count == 1)
            return !types_within(a, TYPE_BOOL);
        return !binary_is_safe(operation, a, b);
    case OP_BINARY: return !binary_is_safe(operation, a, b);
    case OP_CALL: return !builtin_is_safe(called_builtin(operation), a, b);
    default: return true;
    }
}

// ---- The solver ---------------------------------------------------------------------------------
//
// Every set starts empty and only grows. When one does, the operations that read it are looked at
// again. Types pass into the parameters of a function that is only ever called by its name, and
// back out through its `return`s.

typedef struct {
    uint32_t function;
    const Operation *operation;
    bool is_pending;
} Rule;

typedef struct {
    Arena *scratch;
    const Cfg *cfg;
    FunctionTypes *types;
    VECTOR(Rule) rules;
    Indexes **readers; // the rules that read each variable of each function
    Indexes *calls;    // the rules that call each function by its name
    bool *is_a_value;  // of each function: it can be called from anywhere
    Indexes pending;
} TypeSolver;

static void widen(TypeSolver *solver, Types *types, Types more, const Indexes *readers)
{
    if (types_within(more, *types))
        return;
    *types |= more;
    for (uint32_t i = 0; i < readers->count; i++) {
        Rule *rule = &solver->rules.items[readers->items[i]];
        if (!rule->is_pending)
            VECTOR_PUSH(solver->scratch, &solver->pending, readers->items[i]);
        rule->is_pending = true;
    }
}

static void widen_variable(TypeSolver *solver, uint32_t function, uint32_t variable, Types more)
{
    widen(solver, &solver->types[function].variables[variable], more,
          &solver->readers[function][variable]);
}

static Types types_read(const TypeSolver *solver, Rule rule, Operand operand)
{
    return operand.kind == OPERAND_VARIABLE ? solver->types[rule.function].variables[operand.index]
                                            : literal_types(operand);
}

static void apply(TypeSolver *solver, Rule rule)
{
    const Operation *operation = rule.operation;
    Types a = types_read(solver, rule, typed_operand(operation, 0));
    Types result =
        result_types(operation, a, types_read(solver, rule, typed_operand(operation, 1)));
    uint32_t callee = called_function(solver->cfg, operation);
    if (callee != NO_INDEX) {
        for (uint32_t i = 1; i < operation->operand_count; i++)
            widen_variable(solver, callee, i - 1, types_read(solver, rule, operation->operands[i]));
        result = solver->types[callee].returned;
    } else if (operation->kind == OP_PHI) {
        result = 0;
        for (uint32_t i = 0; i < operation->operand_count; i++)
            result |= types_read(solver, rule, operation->operands[i]);
    } else if (operation->kind == OP_RETURN) {
        widen(solver, &solver->types[rule.function].returned,
              operation->operand_count ? a : TYPE_NIL, &solver->calls[rule.function]);
    }
    if (operation->result.kind == OPERAND_VARIABLE)
        widen_variable(solver, rule.function, operation->result.index, result);
}

static void add_rule(TypeSolver *solver, uint32_t function, const Operation *operation)
{
    Arena *scratch = solver->scratch;
    uint32_t rule = solver->rules.count, callee = called_function(solver->cfg, operation);
    VECTOR_PUSH(scratch, &solver->rules, (Rule){function, operation, true});
    VECTOR_PUSH(scratch, &solver->pending, rule);
    if (callee != NO_INDEX)
        VECTOR_PUSH(scratch, &solver->calls[callee], rule);
    for (uint32_t i = callee != NO_INDEX; i < operation->operand_count; i++) {
        Operand operand = operation->operands[i];
        if (operand.kind == OPERAND_VARIABLE)
            VECTOR_PUSH(scratch, &solver->readers[function][operand.index], rule);
        if (operand.kind == OPERAND_FUNCTION)
            solver->is_a_value[operand.index] = true;
    }
}

static void assume_at_entry(TypeSolver *solver, uint32_t index)
{
    const Function *function = solver->cfg->functions.items[index];
    bool has_known_callers = function->kind == FUNCTION_FILE_LEVEL && !solver->is_a_value[index] &&
                             solver->calls[index].count > 0;
    FunctionTypes *types = &solver->types[index];
    types->returned = function->is_generator ? TYPE_ANY : 0;
    for (uint32_t i = 0; i < function->variables.count; i++) {
        const Variable *variable = &function->variables.items[i];
        bool is_parameter = variable->kind == VARIABLE_PARAMETER;
        if (variable->is_boxed || (is_parameter && !has_known_callers))
            types->variables[i] = TYPE_ANY;
        else if (!is_parameter && variable->kind != VARIABLE_LOOP &&
                 (!variable->is_ssa || variable->is_file_level))
            types->variables[i] = TYPE_NIL;
    }
}

FunctionTypes *find_types(Arena *arena, const Cfg *cfg)
{
    Arena scratch = {0};
    uint32_t count = cfg->functions.count;
    TypeSolver solver = {.scratch = &scratch,
                         .cfg = cfg,
                         .types = ARENA_ARRAY(arena, FunctionTypes, count),
                         .readers = ARENA_ARRAY(&scratch, Indexes *, count),
                         .calls = ARENA_ARRAY(&scratch, Indexes, count),
                         .is_a_value = ARENA_ARRAY(&scratch, bool, count)};
    for (uint32_t f = 0; f < count; f++) {
        const Function *function = cfg->functions.items[f];
        solver.types[f].variables = ARENA_ARRAY(arena, Types, function->variables.count);
        solver.readers[f] = ARENA_ARRAY(&scratch, Indexes, function->variables.count);
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            const Block *block = &function->blocks.items[b];
            for (uint32_t i = 0; block->is_reachable && i < block->operations.count; i++)
                add_rule(&solver, f, block->operations.items[i]);
        }
    }
    for (uint32_t f = 0; f < count; f++)
        assume_at_entry(&solver, f);
    for (uint32_t next = 0; next < solver.pending.count; next++) {
        Rule *rule = &solver.rules.items[solver.pending.items[next]];
        rule->is_pending = false;
        apply(&solver, *rule);
    }
    arena_free(&scratch);
    return solver.types;
}
