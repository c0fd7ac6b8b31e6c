#include "cfg/order.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ast/walk.h"

// Reads a positive number and the separator after it, which is '\0' at the end.
static bool read_number(const char **next, uint32_t *number, char *separator)
{
    *next += strspn(*next, " ");
    if (**next < '0' || **next > '9')
        return false;
    char *end;
    unsigned long long value = strtoull(*next, &end, 10);
    end += strspn(end, " ");
    *number = (uint32_t)value;
    *separator = *end;
    *next = *end ? end + 1 : end;
    return value >= 1 && value < UINT32_MAX;
}

// Also reads the separator after it.
static bool read_position(const char **next, Position *at, char expected)
{
    char separator;
    return read_number(next, &at->line, &separator) && separator == ':' &&
           read_number(next, &at->column, &separator) && separator == expected;
}

bool order_read_position(const char *text, Position *at)
{
    return read_position(&text, at, '\0');
}

static bool read_choice(Arena *arena, const char *next, OrderChoice *choice)
{
    char separator;
    if (!read_position(&next, &choice->at, '='))
        return false;
    do {
        uint32_t operand;
        if (!read_number(&next, &operand, &separator))
            return false;
        VECTOR_PUSH(arena, &choice->operands, operand - 1);
    } while (separator == ',');
    return separator == '\0';
}

static bool is_permutation(Arena *arena, Indexes operands)
{
    bool *seen = ARENA_ARRAY(arena, bool, operands.count);
    for (uint32_t i = 0; i < operands.count; i++) {
        if (operands.items[i] >= operands.count || seen[operands.items[i]])
            return false;
        seen[operands.items[i]] = true;
    }
    return true;
}

const char *order_add(Arena *arena, Order *order, const char *value)
{
    if (strcmp(value, "ltr") == 0 || strcmp(value, "rtl") == 0) {
        order->right_to_left = value[0] == 'r';
        return NULL;
    }
    OrderChoice choice = {0};
    if (!read_choice(arena, value, &choice))
        return arena_format(arena, "`--order` takes ltr, rtl or LINE:COL=2,1,3, not `%s`", value);
    if (!is_permutation(arena, choice.operands))
        return arena_format(
            arena, "`--order %s` must list every operand once, by its number from 1 on", value);
    VECTOR_PUSH(arena, &order->choices, choice);
    return NULL;
}

const char *order_choice_text(Arena *arena, const OrderChoice *choice)
{
    Buffer text = {0};
    buffer_format(&text, "%" PRIu32 ":%" PRIu32, choice->at.line, choice->at.column);
    for (uint32_t i = 0; i < choice->operands.count; i++)
        buffer_format(&text, "%c%" PRIu32, i == 0 ? '=' : ',', choice->operands.items[i] + 1);
    return buffer_finish(&text, arena).bytes;
}

bool order_choice_is_left_to_right(const OrderChoice *choice)
{
    for (uint32_t i = 0; i < choice->operands.count; i++) {
        if (choice->operands.items[i] != i)
            return false;
    }
    return true;
}

uint32_t ordered_operand_count(const AstNode *node)
{
    switch (node->kind) {
    case AST_BINARY:
    case AST_INDEX:
    case AST_ASSIGN: return 2;
    case AST_LIST: return node->elements.count;
    case AST_CALL:
    case AST_METHOD_CALL: return 1 + node->call.arguments.count;
    case AST_SUPER_CALL: return node->call.arguments.count;
    case AST_NEW: return node->call.arguments.count + (node->call.pool != NULL);
    default: return 0;
    }
}

const AstNode *ordered_operand(const AstNode *node, uint32_t index)
{
    switch (node->kind) {
    case AST_BINARY:
    case AST_INDEX: return index == 0 ? node->binary.left : node->binary.right;
    case AST_ASSIGN: return index == 0 ? node->assign.place : node->assign.value;
    case AST_LIST: return node->elements.items[index];
    case AST_CALL:
    case AST_METHOD_CALL:
        return index == 0 ? node->call.callee : node->call.arguments.items[index - 1];
    default:
        return index < node->call.arguments.count ? node->call.arguments.items[index]
                                                  : node->call.pool;
    }
}

uint32_t order_operand_at_turn(const Order *order, const Ast *ast, const AstNode *node,
                               uint32_t turn)
{
    for (uint32_t i = order->choices.count; i-- > 0;) {
        const OrderChoice *choice = &order->choices.items[i];
        if (position_compare(choice->at, node->at) == 0 &&
            node->range.file == VECTOR_LAST(&ast->files)->range.file)
            return choice->operands.items[turn];
    }
    return order->right_to_left ? ordered_operand_count(node) - 1 - turn : turn;
}

// Collects the operations on a line that have operands to order.
static void find_on_line(Arena *arena, AstNode *node, uint32_t line, AstNodes *found)
{
    if (node->range.start.line > line || node->range.end.line < line)
        return;
    if (node->at.line == line && ordered_operand_count(node) > 0)
        VECTOR_PUSH(arena, found, node);
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        find_on_line(arena, walk.child, line, found);
}

const AstNode *order_find_operation(const Ast *ast, Position at, Diagnostics *diagnostics)
{
    AstNode *file = VECTOR_LAST(&ast->files);
    AstNodes on_line = {0};
    find_on_line(diagnostics->arena, file, at.line, &on_line);
    const AstNode *nearest = NULL;
    for (uint32_t i = 0; i < on_line.count; i++) {
        const AstNode *node = on_line.items[i];
        if (!nearest || labs((long)node->at.column - (long)at.column) <
                            labs((long)nearest->at.column - (long)at.column))
            nearest = node;
    }
    if (nearest && nearest->at.column == at.column)
        return nearest;

    Diagnostic *error = report_error(diagnostics, range_at(file->range.file, at),
                                     "no operation with a choice of order has its operator, `(` "
                                     "or `[` at %" PRIu32 ":%" PRIu32,
                                     at.line, at.column);
    if (nearest)
        add_hint(diagnostics, error, "did you mean %" PRIu32 ":%" PRIu32 "?", at.line,
                 nearest->at.column);
    return NULL;
}

bool order_check(const Order *order, const Ast *ast, Diagnostics *diagnostics)
{
    uint32_t errors = diagnostics->error_count;
    for (uint32_t i = 0; i < order->choices.count; i++) {
        const OrderChoice *choice = &order->choices.items[i];
        const AstNode *node = order_find_operation(ast, choice->at, diagnostics);
        if (!node || ordered_operand_count(node) == choice->operands.count)
            continue;
        Diagnostic *error = report_error(
            diagnostics, node->range, "`--order` lists %" PRIu32 " operands, but this has %" PRIu32,
            choice->operands.count, ordered_operand_count(node));
        error->at = node->at;
        if (node->kind == AST_CALL || node->kind == AST_METHOD_CALL)
            add_hint(diagnostics, error, "the callee or receiver counts as operand 1");
    }
    return diagnostics->error_count == errors;
}
