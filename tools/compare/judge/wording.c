// How the messages name nodes, code and rules.
#include <string.h>

#include "tools/compare/judge/judge.h"

enum { LONGEST_QUOTE = 40 };

const char *made_visible(Arena *arena, const char *text)
{
    Buffer visible = {0};
    buffer_add_visible(&visible, text_of(text));
    return buffer_finish(&visible, arena).bytes;
}

GraphMistake *add_mistake(Judge *judge, const char *kind, uint32_t about, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(judge->arena, format, arguments);
    va_end(arguments);
    GraphMistake mistake = {kind, .weight = 1};
    if (about != NO_INDEX && judge->model->form != FORM_SHAPE)
        mistake.line = judge->model->steps.items[about].range.start.line;
    if (mistake.line)
        text = arena_format(judge->arena, "line %u: %s", mistake.line, text);
    mistake.message = made_visible(judge->arena, text);
    VECTOR_PUSH(judge->arena, &judge->judgement.mistakes, mistake);
    return &VECTOR_LAST(&judge->judgement.mistakes);
}

void add_doubt(Judge *judge, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    VECTOR_PUSH(judge->arena, &judge->judgement.doubts,
                arena_vformat(judge->arena, format, arguments));
    va_end(arguments);
}

void name_nodes(Judge *judge, GraphMistake *mistake, uint32_t first, uint32_t second)
{
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t node = i == 0 ? first : second;
        bool is_named = node == NO_INDEX;
        for (uint32_t n = 0; n < mistake->nodes.count; n++)
            is_named |= mistake->nodes.items[n] == node;
        if (!is_named)
            VECTOR_PUSH(judge->arena, &mistake->nodes, node);
    }
}

const char *node_name(const Judge *judge, uint32_t index)
{
    const Node *node = &judge->drawing->nodes.items[index];
    return node->is_implied ? node->name : arena_format(judge->arena, "`%s`", node->name);
}

const char *step_text(const Judge *judge, uint32_t index)
{
    const ModelStep *step = &judge->model->steps.items[index];
    if (step_is_border(step))
        return step->kind == STEP_ENTRY ? "the entry" : "the exit";
    if (step_does(step, OP_RETURN) && step->operation->is_implicit)
        return "the implicit `return`";
    if (step->kind == STEP_CONSTANT_TEST)
        return step->operation->operands[0].constant.boolean ? "`true`" : "`false`";
    bool is_whole = range_is_known(step->statement_range) && step->out.count == 1;
    Range range = is_whole ? step->statement_range : step->range;
    Text whole = range_text(judge->model->sources, range);
    Text rest = whole, line = whole;
    text_take_line(&rest, &line);
    size_t end = 0;
    for (int taken = 0; end < line.length && taken < LONGEST_QUOTE; taken++)
        utf8_read(line, &end);
    return arena_format(judge->arena, "`%.*s%s`", (int)end, line.bytes,
                        end < whole.length ? "…" : "");
}

static const char *destination(const Judge *judge, uint32_t index)
{
    const ModelStep *step = &judge->model->steps.items[index];
    if (step_is_border(step))
        return step_text(judge, index);
    return arena_format(judge->arena, "%s at line %u", step_text(judge, index),
                        step->range.start.line);
}

static const char *jump_rule(const Judge *judge, const Route *route)
{
    const char *jump = step_text(judge, route->jump);
    const char *rule = "jumps to its label";
    if (strcmp(jump, "`break`") == 0)
        rule = "leaves the innermost loop or switch";
    else if (strcmp(jump, "`continue`") == 0)
        rule = "goes on with the next round of the innermost loop";
    return arena_format(judge->arena, "%s %s, so %s comes next", jump, rule,
                        destination(judge, route->to));
}

static const char *link_rule(unsigned ways)
{
    if (ways & WAY_OF_LINK(LINK_CALL))
        return "a call leads to the entry of each function that it can call";
    if (ways & WAY_OF_LINK(LINK_RETURN))
        return "a return leads to what follows each call of its function";
    if (ways & WAY_OF_LINK(LINK_RESUME))
        return "a generator is resumed at its entry, or after one of its `yield`s";
    if (ways & WAY_OF_LINK(LINK_YIELD))
        return "a `yield` leads back to what resumed the generator";
    return "a summary edge leads from a call to what follows it";
}

static const char *occasion(const Judge *judge, const Route *route)
{
    const char *code = step_text(judge, route->from);
    unsigned ways = route->first->ways;
    if (ways & WAYS_OF_IF)
        return arena_format(judge->arena, "when %s is %s", code, route->first->name);
    if (ways & WAYS_OF_FOR)
        return arena_format(judge->arena, "when %s has %s", code,
                            ways & WAY(EDGE_ITEM) ? "an item" : "no more items");
    if (ways & WAY(EDGE_CASE))
        return arena_format(judge->arena, "in `%s`", route->first->name);
    if (ways & WAY(EDGE_DEFAULT))
        return arena_format(judge->arena, "when no case of %s fits", code);
    return arena_format(judge->arena, "after %s", code);
}

const char *route_rule(const Judge *judge, const Route *route)
{
    if (route->last->ways & WAYS_OF_LINKS || route->first->ways & WAYS_OF_LINKS)
        return link_rule(route->ways);
    if (route->jump != NO_INDEX)
        return jump_rule(judge, route);
    const ModelStep *from = &judge->model->steps.items[route->from];
    const ModelStep *to = &judge->model->steps.items[route->to];
    if (step_is_border(to) && route->first->ways == WAY(EDGE_NEXT))
        return "where there is an exit node, every way out of the function leads to it";
    if (from->kind == STEP_ENTRY)
        return arena_format(judge->arena, "control starts with %s", destination(judge, route->to));
    return arena_format(judge->arena, "%s, control %s %s", occasion(judge, route),
                        route->to <= route->from ? "goes back to" : "goes on with",
                        destination(judge, route->to));
}

uint32_t route_cause(const Judge *judge, const Route *route)
{
    if (route->jump != NO_INDEX)
        return route->jump;
    return judge->model->steps.items[route->from].kind == STEP_ENTRY ? route->to : route->from;
}
