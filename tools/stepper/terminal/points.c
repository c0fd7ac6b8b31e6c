// Breakpoints and watches: where the run pauses of its own accord.
#include <inttypes.h>
#include <string.h>

#include "base/suggest.h"
#include "tools/stepper/terminal/session.h"

static void describe_point(const Session *session, uint32_t index)
{
    const Point *point = &session->points.items[index];
    if (point->kind == POINT_LINE)
        fprintf(session->out, "Breakpoint %" PRIu32 " at line %" PRIu32 ".\n", index + 1,
                point->line);
    else if (point->kind == POINT_FUNCTION)
        fprintf(session->out, "Breakpoint %" PRIu32 " in %s.\n", index + 1, point->name);
    else if (point->kind == POINT_WATCH)
        fprintf(session->out, "Watch %" PRIu32 " on %s.\n", index + 1, point->name);
}

static PromptVerdict add_point(Session *session, Point point, const char *name)
{
    point.name = arena_format(&session->arena, "%s", name);
    VECTOR_PUSH(&session->arena, &session->points, point);
    points_refresh(session);
    describe_point(session, session->points.count - 1);
    return VERDICT_ASK_AGAIN;
}

typedef struct {
    uint64_t wanted;
    uint32_t found; // the first line from there on that has a stop; or NO_INDEX
} LineSearch;

static void offer_line(LineSearch *search, Range range)
{
    if (range.start.line >= search->wanted && range.start.line < search->found)
        search->found = range.start.line;
}

static void offer_jumps(LineSearch *search, const Jump *jumps)
{
    for (const Jump *jump = jumps; jump; jump = jump->next)
        offer_line(search, jump->range);
}

static void offer_plan(LineSearch *search, const StepPlan *plan)
{
    offer_line(search, plan->store ? plan->store->range : plan->site->range);
    if (plan->computes)
        offer_line(search, plan->site->range);
    if (plan->operation)
        offer_jumps(search, plan->operation->jumps);
    bool starts_block = plan->block && plan->site->operation <= block_phi_count(plan->block);
    for (uint32_t i = 0; starts_block && i < plan->block->edges.count; i++)
        offer_jumps(search, plan->block->edges.items[i].jumps);
}

static PromptVerdict break_at_line(Session *session, uint64_t line)
{
    const Debuggee *debuggee = session->debuggee;
    LineSearch search = {line, NO_INDEX};
    for (uint32_t i = 0; i < debuggee->plans.count; i++)
        offer_plan(&search, &debuggee->plans.items[i]);
    for (uint32_t i = 0; debuggee->cfg && i < debuggee->cfg->functions.count; i++)
        offer_jumps(&search, debuggee->cfg->functions.items[i]->entry_jumps);
    for (uint32_t i = 0; i < debuggee->terms.list.count; i++)
        if (debuggee->terms.list.items[i]->kind == TERM_VARIABLE)
            offer_line(&search, debuggee->terms.list.items[i]->range);
    if (search.found == NO_INDEX)
        return complain(session, "Nothing runs at or after line %" PRIu64 ".", line);
    return add_point(session, (Point){.kind = POINT_LINE, .line = search.found}, "");
}

// A bare name stands for each method or nested function that has it.
static PromptVerdict break_in_function(Session *session, const char *name)
{
    Point point = {.kind = POINT_FUNCTION};
    Suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < session->debuggee->bytecode->functions.count; i++) {
        const Code *code = session->debuggee->bytecode->functions.items[i];
        if (strcmp(code->name, name) == 0 ||
            (code->bare_name && strcmp(code->bare_name, name) == 0))
            VECTOR_PUSH(&session->arena, &point.functions, i);
        suggestion_offer(&suggestion, code->name);
    }
    if (point.functions.count > 0)
        return add_point(session, point, name);
    if (suggestion.best)
        return complain(session, "There is no function `%s`. Did you mean `%s`?", name,
                        suggestion.best);
    return complain(session, "There is no function `%s`.", name);
}

PromptVerdict do_break(Session *session, const char *argument)
{
    const StepPlan *plan =
        debuggee_plan(session->debuggee, session->frame.function, session->frame.offset);
    uint64_t line = (session->stop ? session->stop->range : plan->site->range).start.line;
    if (!argument[0] || parse_number(argument, &line))
        return break_at_line(session, line);
    return break_in_function(session,
                             declared_name(&session->arena, session->debuggee->bytecode, argument));
}

static bool has_variable(const Bytecode *bytecode, const char *name)
{
    for (uint32_t i = 0; i < bytecode->globals.count; i++)
        if (variable_is_named(bytecode->globals.items[i], name))
            return true;
    for (uint32_t f = 0; f < bytecode->functions.count; f++) {
        const Code *code = bytecode->functions.items[f];
        for (uint32_t i = 0; i < code->slots.count; i++)
            if (code->slots.items[i].kind == SLOT_VARIABLE &&
                variable_is_named(code->slots.items[i].name, name))
                return true;
    }
    return false;
}

PromptVerdict do_watch(Session *session, const char *argument)
{
    const Bytecode *bytecode = session->debuggee->bytecode;
    const char *name = declared_name(&session->arena, bytecode, argument);
    if (!has_variable(bytecode, name))
        return complain(session, "The program has no variable `%s`.", name);
    return add_point(session, (Point){.kind = POINT_WATCH}, name);
}

PromptVerdict do_delete(Session *session, const char *argument)
{
    uint64_t number = 0;
    if (argument[0] && (!parse_number(argument, &number) || number > session->points.count ||
                        session->points.items[number - 1].kind == POINT_DELETED))
        return complain(session, "There is no breakpoint or watch `%s`.", argument);
    for (uint32_t i = 0; i < session->points.count; i++)
        if (number == 0 || number == i + 1)
            session->points.items[i].kind = POINT_DELETED;
    return VERDICT_ASK_AGAIN;
}

PromptVerdict do_breakpoints(Session *session, const char *argument)
{
    (void)argument;
    bool has_any = false;
    for (uint32_t i = 0; i < session->points.count; i++) {
        describe_point(session, i);
        has_any |= session->points.items[i].kind != POINT_DELETED;
    }
    return has_any ? VERDICT_ASK_AGAIN : complain(session, "There are no breakpoints or watches.");
}

static bool is_still_there(const Session *session, const Point *watch)
{
    if (!watch->is_bound || watch->depth > session->depth ||
        session->calls.items[watch->depth] != watch->call)
        return false;
    FrameView frame = session_frame(session, watch->depth);
    return watch->address.kind != ADDRESS_SLOT || frame_slot_in_scope(&frame, watch->address.index);
}

// Takes the variable's present value, and gives whether that is a change. The value that a new
// variable starts with is one too.
static bool refresh_watch(Session *session, Point *watch, Buffer *old_value)
{
    bool was_there = is_still_there(session, watch);
    uint64_t old_call = watch->call;
    if (!was_there && !find_variable(session, watch->name, &watch->depth, &watch->address))
        return false;
    watch->call = session->calls.items[watch->depth];
    if (watch->is_bound && watch->call == old_call)
        buffer_add(old_value, buffer_text(&watch->value));
    watch->is_bound = true;

    FrameView frame = session_frame(session, watch->depth);
    buffer_clear(&watch->value);
    value_describe(&watch->value, session->vm,
                   value_at_address(session->vm, &frame, watch->address), LONGEST_PRINTED);
    return !text_equals(buffer_text(old_value), buffer_text(&watch->value));
}

static bool watch_is_hit(Session *session, uint32_t index, bool reports)
{
    Point *watch = &session->points.items[index];
    Buffer old_value = {0};
    bool has_changed = refresh_watch(session, watch, &old_value);
    if (has_changed && reports) {
        end_output_line(session);
        fprintf(session->out, "Watch %" PRIu32 ": %s is %s%s%s.\n", index + 1, watch->name,
                buffer_string(&watch->value), old_value.length > 0 ? ", and was " : "",
                buffer_string(&old_value));
    }
    buffer_free(&old_value);
    return has_changed;
}

static bool breakpoint_is_hit(const Point *point, const Stop *stop)
{
    if (point->kind == POINT_LINE)
        return stop->enters_line && stop->range.start.line == point->line;
    for (uint32_t i = 0; point->kind == POINT_FUNCTION && i < point->functions.count; i++)
        if (stop->enters_function && stop->frame.function == point->functions.items[i])
            return true;
    return false;
}

bool points_are_hit(Session *session)
{
    bool is_hit = false;
    for (uint32_t i = 0; i < session->points.count; i++) {
        if (session->points.items[i].kind == POINT_WATCH) {
            is_hit |= watch_is_hit(session, i, true);
        } else if (breakpoint_is_hit(&session->points.items[i], session->stop)) {
            end_output_line(session);
            describe_point(session, i);
            is_hit = true;
        }
    }
    return is_hit;
}

// After a move that ignored them, the watches start from the values that hold here.
void points_refresh(Session *session)
{
    for (uint32_t i = 0; i < session->points.count; i++)
        if (session->points.items[i].kind == POINT_WATCH)
            watch_is_hit(session, i, false);
}

void points_free(Session *session)
{
    for (uint32_t i = 0; i < session->points.count; i++)
        buffer_free(&session->points.items[i].value);
}
