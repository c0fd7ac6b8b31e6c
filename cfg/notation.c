#include "cfg/notation.h"

void operand_write(Buffer *buffer, const Cfg *cfg, const Function *function, Operand operand)
{
    const char *name = "";
    switch (operand.kind) {
    case OPERAND_NONE: break;
    case OPERAND_CONSTANT: constant_write(buffer, operand.constant); break;
    case OPERAND_VARIABLE: name = function->variables.items[operand.index].name; break;
    case OPERAND_GLOBAL: name = cfg->globals.items[operand.index].name; break;
    case OPERAND_FUNCTION: name = cfg->functions.items[operand.index]->name; break;
    case OPERAND_BUILTIN: name = builtin_signature(operand.index)->name; break;
    }
    buffer_add_string(buffer, name);
}

// A digit stands for that operand, and with `…` for it and all after it. O is the operator, N the
// field or method, T the function or class, P the pool, and R the result.
static const char *pattern_of(const Operation *operation)
{
    static const char *const patterns[OPERATION_KIND_COUNT] = {
        [OP_COPY] = "0",
        [OP_UNARY] = "O0",
        [OP_BINARY] = "0 O 1",
        [OP_LIST] = "[0…]",
        [OP_CLOSURE] = "func T [0…]",
        [OP_GET_INDEX] = "0[1]",
        [OP_SET_INDEX] = "0[1] := 2",
        [OP_REF_INDEX] = "&0[1]",
        [OP_GET_FIELD] = "0.N",
        [OP_SET_FIELD] = "0.N := 1",
        [OP_REF_FIELD] = "&0.N",
        [OP_GET_REF] = "*0",
        [OP_SET_REF] = "*0 := 1",
        [OP_REF_REF] = "&*0",
        [OP_REF_VARIABLE] = "0",
        [OP_CALL] = "call 0(1…)",
        [OP_CALL_METHOD] = "call 0.N(1…)",
        [OP_CALL_SUPER] = "call super.N(1…)",
        [OP_NEW] = "new T(0…)",
        [OP_YIELD] = "yield 0",
        [OP_ITERATE] = "iterate 0",
        [OP_IF] = "if 0 O 1",
        [OP_SWITCH] = "switch 0",
        [OP_NEXT] = "for R in 0",
        [OP_RETURN] = "return 0",
        [OP_PHI] = "phi(0…)",
    };
    if (operation->is_typed)
        return "call T(0).N(1…)";
    if (operation->has_pool)
        return "new T(0…) in P";
    if (operation->kind == OP_IF && operation->operand_count == 1)
        return "if 0";
    if (operation->kind == OP_RETURN && operation->operand_count == 0)
        return "return";
    if (operation->kind == OP_CLOSURE && operation->operand_count == 0)
        return "func T";
    if (operation->kind == OP_NEXT && operation->result.kind == OPERAND_NONE)
        return "for _ in 0";
    return patterns[operation->kind];
}

static void write_operands(Buffer *buffer, const Cfg *cfg, const Function *function,
                           const Operation *operation, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < to; i++) {
        buffer_add_string(buffer, i > from ? ", " : "");
        if (operation->kind == OP_PHI)
            buffer_format(buffer, "%s: ", function->blocks.items[operation->from[i]].id);
        // `--1` would read as an operator that Ite does not have.
        bool needs_parentheses = operation->kind == OP_UNARY && operation->op == OPERATOR_NEG &&
                                 operation->operands[i].kind == OPERAND_CONSTANT;
        buffer_add_string(buffer, operation_takes_places(operation) ? "&" : "");
        buffer_add_string(buffer, needs_parentheses ? "(" : "");
        operand_write(buffer, cfg, function, operation->operands[i]);
        buffer_add_string(buffer, needs_parentheses ? ")" : "");
    }
}

// Only for a variable in a box can a program tell declaring from storing.
static void write_store(Buffer *buffer, const Cfg *cfg, const Function *function,
                        const Operation *operation)
{
    Operand result = operation->result;
    if (result.kind == OPERAND_NONE || operation->kind == OP_NEXT)
        return;
    if (operation->declares && result.kind == OPERAND_VARIABLE &&
        function->variables.items[result.index].is_boxed)
        buffer_add_string(buffer, "var ");
    operand_write(buffer, cfg, function, result);
    buffer_add_string(buffer, " := ");
}

static const char *target_name(const Cfg *cfg, const Operation *operation)
{
    return operation->kind == OP_CLOSURE ? cfg->functions.items[operation->target]->name
                                         : cfg->classes.items[operation->target].name;
}

void operation_write(Buffer *buffer, const Cfg *cfg, const Function *function,
                     const Operation *operation)
{
    write_store(buffer, cfg, function, operation);
    for (const char *next = pattern_of(operation); *next; next++) {
        if (*next >= '0' && *next <= '2') {
            uint32_t first = (uint32_t)(*next - '0');
            bool with_rest = text_starts_with(text_of(next + 1), "…");
            write_operands(buffer, cfg, function, operation, first,
                           with_rest ? operation->operand_count - operation->has_pool : first + 1);
            next += with_rest ? text_of("…").length : 0;
        } else if (*next == 'O') {
            buffer_add_string(buffer, operator_spelling(operation->op));
        } else if (*next == 'N') {
            buffer_add_string(buffer, operation->name);
        } else if (*next == 'T') {
            buffer_add_string(buffer, target_name(cfg, operation));
        } else if (*next == 'P') {
            operand_write(buffer, cfg, function, operation->operands[operation->operand_count - 1]);
        } else if (*next == 'R') {
            operand_write(buffer, cfg, function, operation->result);
        } else {
            buffer_add(buffer, (Text){next, 1});
        }
    }
}

void jump_write(Buffer *buffer, const Jump *jump)
{
    if (jump->kind == JUMP_GOTO)
        buffer_format(buffer, "goto %s", jump->label);
    else
        buffer_add_string(buffer, jump->kind == JUMP_BREAK ? "break" : "continue");
}
