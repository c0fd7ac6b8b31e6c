// A session is one program under the prompt. The prompt runs inside the follower's callbacks, so
// going forward is returning from one, and going back is running again from the start.
#pragma once

#include "tools/common/recorded_input.h"
#include "tools/stepper/model/follow.h"
#include "tools/stepper/model/variables.h"
#include "tools/stepper/terminal/terminal.h"

enum { LONGEST_SHOWN = 60, LONGEST_PRINTED = 2000 };

typedef enum {
    GOAL_STOPS,       // `number` more stops
    GOAL_OVER,        // the same, without those in deeper frames
    GOAL_LINES,       // the same, and only those that enter a line
    GOAL_BREAKPOINT,  // the three above also end at one
    GOAL_STOP_INDEX,  // the stop with this index
    GOAL_STEP,        // the step with this number
    GOAL_INSTRUCTION, // the instruction after this many
} GoalKind;

typedef struct {
    GoalKind kind;
    uint64_t number;
    uint32_t depth;
} Goal;

typedef enum { POINT_DELETED, POINT_LINE, POINT_FUNCTION, POINT_WATCH } PointKind;

// A breakpoint or a watch.
typedef struct {
    PointKind kind;
    uint32_t line;
    const char *name; // of a function or a variable
    Indexes functions;

    // A watch holds on to one variable while that lives, and then looks for another of the name.
    bool is_bound;
    VariableAddress address;
    uint32_t depth;
    uint64_t call;
    Buffer value;
} Point;

typedef enum { VERDICT_ASK_AGAIN, VERDICT_GO_ON, VERDICT_RUN_AGAIN, VERDICT_QUIT } PromptVerdict;

typedef struct {
    const Terminal *terminal;
    const Debuggee *debuggee;
    FILE *out;
    Arena arena;
    RecordedInput input;
    Buffer typed_input, repeatable_command;
    Goal goal;
    PromptVerdict verdict;
    VECTOR(Point) points; // numbered from 1

    // Where the run stands.
    const Vm *vm;
    const Stop *stop; // NULL between two instructions
    FrameView frame;
    uint32_t depth;
    uint64_t stops_passed, steps_started, instructions_run;
    VECTOR(uint64_t) calls; // the follower's number for each frame

    Buffer output;        // the longest that any of the runs has printed
    size_t output_length; // of this run so far
    bool is_within_line;
} Session;

// A command's handler. `argument` is empty where there is none.
typedef PromptVerdict Action(Session *session, const char *argument);

// commands.c
PromptVerdict obey_commands(Session *session);
PromptVerdict complain(Session *session, const char *format, ...) PRINTF_LIKE(2);
bool parse_number(const char *text, uint64_t *number);

// moves.c
Action do_step, do_next, do_line, do_finish, do_continue, do_back, do_goto, do_restart;
Action do_step_instruction, do_back_instruction;

// points.c
Action do_break, do_watch, do_delete, do_breakpoints;
bool points_are_hit(Session *session);
void points_refresh(Session *session);
void points_free(Session *session);

// show.c
Action do_list, do_block, do_stack, do_output;
void show_position(Session *session);
void end_output_line(Session *session);

// inspect.c
Action do_print, do_locals, do_backtrace;
FrameView session_frame(const Session *session, uint32_t depth);
bool find_variable(const Session *session, const char *name, uint32_t *depth,
                   VariableAddress *address);
void show_value(const Session *session, Value value, size_t limit);
