// The commands that move. Each only sets the goal, and says whether it lies ahead or behind.
#include "tools/stepper/terminal/session.h"

static bool is_at_end(const Session *session)
{
    return session->stop && session->stop->kind == STOP_END;
}

static PromptVerdict go_on(Session *session, GoalKind kind, uint64_t number)
{
    if (is_at_end(session))
        return complain(session, "The run has ended. `back`, `goto` and `restart` lead back in.");
    session->goal = (Goal){kind, number, session->depth};
    return VERDICT_GO_ON;
}

static PromptVerdict go_back(Session *session, GoalKind kind, uint64_t number)
{
    session->goal = (Goal){.kind = kind, .number = number};
    return VERDICT_RUN_AGAIN;
}

// 0 after a complaint.
static uint64_t count_of(Session *session, const char *argument)
{
    uint64_t count = 1;
    if (!argument[0] || parse_number(argument, &count))
        return count;
    complain(session, "`%s` is not a number from 1.", argument);
    return 0;
}

static PromptVerdict go_on_by(Session *session, GoalKind kind, const char *argument, uint64_t from)
{
    uint64_t count = count_of(session, argument);
    return count ? go_on(session, kind, from + count) : VERDICT_ASK_AGAIN;
}

static PromptVerdict go_back_by(Session *session, GoalKind kind, const char *argument,
                                uint64_t from)
{
    uint64_t count = count_of(session, argument);
    if (count == 0)
        return VERDICT_ASK_AGAIN;
    if (from == 0)
        return complain(session, "This is the start of the run.");
    return go_back(session, kind, count < from ? from - count : 0);
}

PromptVerdict do_step(Session *session, const char *argument)
{
    return go_on_by(session, GOAL_STOPS, argument, 0);
}

PromptVerdict do_next(Session *session, const char *argument)
{
    return go_on_by(session, GOAL_OVER, argument, 0);
}

PromptVerdict do_line(Session *session, const char *argument)
{
    return go_on_by(session, GOAL_LINES, argument, 0);
}

PromptVerdict do_step_instruction(Session *session, const char *argument)
{
    return go_on_by(session, GOAL_INSTRUCTION, argument, session->instructions_run);
}

PromptVerdict do_finish(Session *session, const char *argument)
{
    (void)argument;
    if (session->depth == 0)
        return complain(session, "This is the top level: there is no call to finish.");
    PromptVerdict verdict = go_on(session, GOAL_OVER, 1);
    session->goal.depth = session->depth - 1;
    return verdict;
}

PromptVerdict do_continue(Session *session, const char *argument)
{
    (void)argument;
    return go_on(session, GOAL_BREAKPOINT, 0);
}

// Between two instructions, the stop before is the last one that was passed.
PromptVerdict do_back(Session *session, const char *argument)
{
    return go_back_by(session, GOAL_STOP_INDEX, argument,
                      session->stops_passed - (session->stop ? 1 : 0));
}

PromptVerdict do_back_instruction(Session *session, const char *argument)
{
    return go_back_by(session, GOAL_INSTRUCTION, argument, session->instructions_run);
}

PromptVerdict do_goto(Session *session, const char *argument)
{
    uint64_t step = count_of(session, argument);
    if (step == 0)
        return VERDICT_ASK_AGAIN;
    return step > session->steps_started ? go_on(session, GOAL_STEP, step)
                                         : go_back(session, GOAL_STEP, step);
}

PromptVerdict do_restart(Session *session, const char *argument)
{
    (void)argument;
    return go_back(session, GOAL_STOP_INDEX, 0);
}
