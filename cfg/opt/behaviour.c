// What an operation does besides giving a value. Every pass asks here before it touches one.
#include "cfg/opt/edit.h"

static const Behaviour ANYTHING = {
    .reads = MEMORY_ALL, .writes = MEMORY_ALL, .makes_object = true, .acts = true};

static Behaviour behaviour_of_builtin(Builtin builtin, Types first)
{
    unsigned contents = first & (TYPE_LIST | TYPE_MAP) ? MEMORY_ELEMENTS | MEMORY_LENGTHS : 0;
    switch (builtin) {
    case BUILTIN_TYPE:
    case BUILTIN_FIXED:
    case BUILTIN_INT:
    case BUILTIN_FLOAT:
    case BUILTIN_ABS:
    case BUILTIN_MIN:
    case BUILTIN_MAX:
    case BUILTIN_SQRT:
    case BUILTIN_ORD:
    case BUILTIN_CHR: return (Behaviour){0};
    case BUILTIN_LEN:
    case BUILTIN_HAS: return (Behaviour){.reads = contents & MEMORY_LENGTHS};
    case BUILTIN_STR: return (Behaviour){.reads = contents};
    case BUILTIN_MAP:
    case BUILTIN_KEYS:
    case BUILTIN_LIST:
    case BUILTIN_SLICE:
    case BUILTIN_RANGE:
    case BUILTIN_SPLIT: return (Behaviour){.reads = contents, .makes_object = true};
    case BUILTIN_PUSH:
    case BUILTIN_POP:
    case BUILTIN_REMOVE: return (Behaviour){.writes = MEMORY_ELEMENTS | MEMORY_LENGTHS};
    case BUILTIN_PRINT:
    case BUILTIN_WRITE:
    case BUILTIN_READ_LINE:
    case BUILTIN_ASSERT: return (Behaviour){.reads = MEMORY_ALL, .acts = true};
    default: return ANYTHING;
    }
}

static Behaviour behaviour_of_kind(const Operation *operation, Types a, Types b)
{
    switch (operation->kind) {
    case OP_COPY:
    case OP_PHI:
    case OP_UNARY: return (Behaviour){0};
    case OP_BINARY: return (Behaviour){.makes_object = result_types(operation, a, b) & TYPE_LIST};
    case OP_LIST:
    case OP_CLOSURE:
    case OP_REF_VARIABLE: return (Behaviour){.makes_object = true};
    case OP_GET_INDEX: return (Behaviour){.reads = a == TYPE_STRING ? 0 : MEMORY_ELEMENTS};
    case OP_SET_INDEX:
        return (Behaviour){.writes = MEMORY_ELEMENTS | (a & TYPE_MAP ? MEMORY_LENGTHS : 0)};
    case OP_GET_FIELD: return (Behaviour){.reads = MEMORY_FIELDS};
    case OP_SET_FIELD: return (Behaviour){.writes = MEMORY_FIELDS};
    case OP_GET_REF: return (Behaviour){.reads = MEMORY_ALL};
    case OP_CALL: return behaviour_of_builtin(called_builtin(operation), a);
    case OP_IF:
    case OP_SWITCH:
    case OP_RETURN: return (Behaviour){.acts = true};
    case OP_ITERATE:
    case OP_NEXT:
        if (types_within(a, TYPE_LIST | TYPE_STRING | TYPE_RANGE))
            return (Behaviour){.acts = true}; // no code of the program's runs
        return ANYTHING;
    default: return ANYTHING;
    }
}

// The state of a loop is in memory, but no operation that could be moved ever reads it.
static bool is_memory(const Editor *editor, Operand operand)
{
    if (operand.kind == OPERAND_VARIABLE &&
        editor->function->variables.items[operand.index].kind == VARIABLE_LOOP)
        return false;
    return operand.kind != OPERAND_NONE && !is_value(editor, operand);
}

Behaviour behaviour_of(const Editor *editor, const Operation *operation)
{
    Types a = types_of(editor, typed_operand(operation, 0));
    Types b = types_of(editor, typed_operand(operation, 1));
    Behaviour behaviour = behaviour_of_kind(operation, a, b);
    behaviour.can_fail = operation_can_fail(operation, a, b);
    bool reads_variable = false, writes_variable = is_memory(editor, operation->result);
    for (uint32_t i = 0; i < operation->operand_count; i++)
        reads_variable |= is_memory(editor, operation->operands[i]);
    behaviour.reads |= reads_variable ? MEMORY_VARIABLES : 0;
    behaviour.writes |= writes_variable ? MEMORY_VARIABLES : 0;
    // In such a program all objects are in memory, where a finalizer can act between any two steps.
    behaviour.holds_lifetime = editor->shows_lifetimes && (reads_variable || writes_variable);
    behaviour.acts |= behaviour.writes || behaviour.holds_lifetime;
    return behaviour;
}
