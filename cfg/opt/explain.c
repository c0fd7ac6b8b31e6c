// The sentences in which a pass says what it did, and what it left alone.
#include "cfg/notation.h"
#include "cfg/opt/edit.h"

static void explain(Editor *editor, Remark remark, const Operation *operation, const char *format,
                    va_list arguments)
{
    if (!editor->remarks)
        return;
    remark.function = editor->index;
    remark.at = operation ? operation->at : (Position){0};
    remark.sentence = arena_vformat(editor->arena, format, arguments);
    VECTOR_PUSH(editor->arena, editor->remarks, remark);
}

void explain_change(Editor *editor, uint32_t block, const Operation *operation, const char *format,
                    ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(editor, (Remark){.block = block_id(editor, block), .is_change = true}, operation,
            format, arguments);
    va_end(arguments);
}

void explain_refusal(Editor *editor, uint32_t block, const Operation *operation, const char *format,
                     ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(editor, (Remark){.block = block_id(editor, block)}, operation, format, arguments);
    va_end(arguments);
}

const char *operation_text(const Editor *editor, const Operation *operation)
{
    if (!editor->remarks)
        return "";
    Buffer text = {0};
    operation_write(&text, editor->cfg, editor->function, operation);
    return buffer_finish(&text, editor->scratch).bytes;
}

const char *operand_text(const Editor *editor, Operand operand)
{
    if (!editor->remarks)
        return "";
    Buffer text = {0};
    operand_write(&text, editor->cfg, editor->function, operand);
    return buffer_finish(&text, editor->scratch).bytes;
}

const char *block_id(const Editor *editor, uint32_t block)
{
    return edit_block(editor, block)->id;
}

// "`n` may be nil or int"
static void write_types(Buffer *text, const Editor *editor, Operand operand)
{
    Types types = types_of(editor, operand);
    if (types == TYPE_ANY) {
        buffer_format(text, "the type of `%s` is not known", operand_text(editor, operand));
        return;
    }
    buffer_format(text, "`%s` %s", operand_text(editor, operand),
                  types & (types - 1) ? "may be" : "has the type");
    const char *between = " ";
    for (unsigned type = 1; type <= TYPE_OTHER; type *= 2) {
        if (!(types & type))
            continue;
        buffer_format(text, "%s%s", between, type == TYPE_OTHER ? "an object" : types_name(type));
        between = " or ";
    }
}

// Whether types are what decides if it fails, and the operands to blame if they are.
static void write_cause(Buffer *text, const Editor *editor, const Operation *operation)
{
    Operand a = typed_operand(operation, 0), b = typed_operand(operation, 1);
    bool divides = operation->op == OPERATOR_DIV || operation->op == OPERATOR_MOD;
    if (divides && types_within(types_of(editor, a) | types_of(editor, b), TYPE_NUMBER)) {
        buffer_format(text, "`%s` %s 0", operand_text(editor, b),
                      b.kind == OPERAND_CONSTANT ? "is" : "may be");
    } else if (operation->kind == OP_GET_INDEX) {
        buffer_format(text, "`%s` may have no such element", operand_text(editor, a));
    } else if (operation->kind == OP_GET_FIELD) {
        buffer_format(text, "`%s` may have no such field", operand_text(editor, a));
    } else if (operation->op == OPERATOR_NONE && operation->kind != OP_IF &&
               operation_can_fail(operation, TYPE_INT, TYPE_INT) &&
               operation_can_fail(operation, TYPE_LIST, TYPE_LIST)) {
        buffer_add_string(text, "it checks its operands when it runs");
    } else {
        bool blames_a = b.kind == OPERAND_NONE || types_of(editor, a) != TYPE_INT;
        bool blames_b = b.kind != OPERAND_NONE && types_of(editor, b) != TYPE_INT &&
                        !(blames_a && same_operand(a, b));
        if (blames_a)
            write_types(text, editor, a);
        buffer_add_string(text, blames_a && blames_b ? " and " : "");
        if (blames_b)
            write_types(text, editor, b);
    }
}

const char *obstacle_text(const Editor *editor, const Operation *operation)
{
    if (!editor->remarks)
        return "";
    if (behaviour_of(editor, operation).holds_lifetime)
        return "it may keep an object alive or meet a finalizer, and this program can tell";
    Buffer text = {0};
    buffer_add_string(&text, "it can fail, since ");
    write_cause(&text, editor, operation);
    return buffer_finish(&text, editor->scratch).bytes;
}
