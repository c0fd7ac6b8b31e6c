// Runs the program towards the goal, and hands over to the prompt when it is reached.
#include "tools/stepper/terminal/session.h"

static bool pause_here(Session *session)
{
    points_refresh(session);
    show_position(session);
    session->verdict = obey_commands(session);
    *session->terminal->interrupted = 0;
    return session->verdict == VERDICT_GO_ON;
}

static bool is_interrupted(Session *session)
{
    if (!*session->terminal->interrupted)
        return false;
    session->is_within_line = false;
    fputs("\nInterrupted.\n", session->out);
    return true;
}

static bool counts_towards(const Goal *goal, const Stop *stop)
{
    if (goal->kind == GOAL_STOPS || stop->depth < goal->depth)
        return true;
    return stop->depth == goal->depth && (goal->kind == GOAL_OVER || stop->enters_line);
}

static bool reaches_goal(Session *session, const Stop *stop)
{
    Goal *goal = &session->goal;
    switch (goal->kind) {
    case GOAL_STOP_INDEX: return stop->index == goal->number;
    case GOAL_STEP: return stop->kind == STOP_STEP && stop->step == goal->number;
    case GOAL_INSTRUCTION: return false;
    case GOAL_BREAKPOINT: return points_are_hit(session);
    default: break;
    }
    if (points_are_hit(session))
        return true;
    if (!counts_towards(goal, stop))
        return false;
    goal->depth = stop->depth;
    return --goal->number == 0;
}

static bool on_stop(void *context, const Stop *stop)
{
    Session *session = context;
    session->vm = stop->vm;
    session->stop = stop;
    session->frame = stop->frame;
    session->depth = stop->depth;
    session->stops_passed = stop->index + 1;
    session->steps_started = stop->kind == STOP_STEP ? stop->step : stop->step - 1;
    if (reaches_goal(session, stop) || stop->kind == STOP_END || is_interrupted(session))
        return pause_here(session);
    return true;
}

static bool on_instruction(void *context, const Vm *vm, uint64_t call)
{
    (void)call;
    Session *session = context;
    bool goes_on = true;
    if (session->goal.kind == GOAL_INSTRUCTION &&
        session->goal.number == session->instructions_run) {
        session->stop = NULL;
        session->depth = vm_frame_count(vm) - 1;
        session->frame = vm_frame(vm, session->depth);
        goes_on = pause_here(session);
    }
    session->instructions_run++;
    return goes_on;
}

static void on_transfer(void *context, const Vm *vm, Transfer transfer, uint64_t call)
{
    (void)vm;
    Session *session = context;
    if (transfer == TRANSFER_RETURN || transfer == TRANSFER_YIELD)
        session->calls.count--;
    else
        VECTOR_PUSH(&session->arena, &session->calls, call);
}

// Every run prints the same, so only what goes beyond the earlier runs is new.
static bool on_output(void *context, Text text)
{
    Session *session = context;
    session->output_length += text.length;
    if (session->output_length <= session->output.length)
        return true;
    buffer_add(&session->output, text);
    fwrite(text.bytes, 1, text.length, session->out);
    session->is_within_line = !text_ends_with(text, "\n");
    return !ferror(session->out);
}

static Text ask_for_input(void *context, const Vm *vm)
{
    (void)vm;
    Session *session = context;
    end_output_line(session);
    const char *line = session->terminal->ask(session->terminal->context, "input> ");
    buffer_clear(&session->typed_input);
    if (line)
        buffer_format(&session->typed_input, "%s\n", line);
    return buffer_text(&session->typed_input);
}

static void run_from_start(Session *session, const RunOptions *options)
{
    session->verdict = VERDICT_QUIT;
    session->instructions_run = session->output_length = session->calls.count = 0;
    VECTOR_PUSH(&session->arena, &session->calls, 0);

    Arena arena = {0};
    Diagnostics diagnostics = {.arena = &arena, .sources = session->debuggee->bytecode->sources};
    Following following = {
        .debuggee = session->debuggee,
        .options = options,
        .input = recorded_input_rewind(&session->input),
        .longest_value = LONGEST_SHOWN,
        .listener = {.context = session,
                     .stop = on_stop,
                     .output = on_output,
                     .instruction = on_instruction,
                     .transfer = on_transfer},
    };
    follow_run(&following, &diagnostics);
    arena_free(&arena);
}

void terminal_step(const Terminal *terminal, const Debuggee *debuggee, const RunOptions *options,
                   Host input)
{
    Session session = {.terminal = terminal,
                       .debuggee = debuggee,
                       .out = terminal->out,
                       .goal = {.kind = GOAL_STOP_INDEX}};
    session.input.source = input.read ? input : (Host){.context = &session, .read = ask_for_input};
    do
        run_from_start(&session, options);
    while (session.verdict == VERDICT_RUN_AGAIN);

    points_free(&session);
    recorded_input_free(&session.input);
    buffer_free(&session.typed_input);
    buffer_free(&session.repeatable_command);
    buffer_free(&session.output);
    arena_free(&session.arena);
}
