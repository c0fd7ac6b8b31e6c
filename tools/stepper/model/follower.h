// What the files that follow a run share. Nothing outside this folder needs it.
#pragma once

#include "tools/stepper/model/follow.h"

// What is remembered of one frame between its instructions.
typedef struct {
    uint64_t call;
    const StepPlan *plan; // of its latest step; NULL before the first
    uint64_t step;
    uint32_t offset;  // of its latest instruction
    const Edge *edge; // that its latest step chose, or NULL

    // What an instruction did is looked at when the frame is next seen.
    bool awaits_result;
    uint32_t stack_depth; // before that instruction
    Text place;
    StepResult stored;
    uint32_t stored_container;

    Evaluation evaluation;
    const StepPlan *first_plan; // of that evaluation: to see it again is to start anew
    uint32_t reported; // how much of it earlier stops have shown; NO_INDEX before the first

    bool has_stopped;
    uint32_t line;
    uint64_t line_since; // the step at which it came to that line
} FollowedFrame;

typedef VECTOR(FollowedFrame) Activations;

typedef struct {
    uint64_t step, call;
} Visit;

typedef struct {
    Following given;
    Arena arena;
    const Vm *vm;
    FrameView frame; // the innermost
    bool is_halted;

    Activations active;
    Activations paused;
    Table paused_by_serial;
    uint64_t call_count, stop_count;
    Visit *visits; // the latest of each plan

    Step step;
    bool finalizer_starts;
    VECTOR(const Term *) skipped_ahead; // on the way to the next step, with no step to decide it
    const Edge *arrival;                // that the next stop is to report
    bool is_catching_up;
    Buffer result;
    Range result_range;
} Follower;

// stops.c
EvaluationGuide follower_guide(Follower *follower);
void note_result(Follower *follower, Range range, Text value);
void stop_before_step(Follower *follower, const StepPlan *plan);
void stop_before_store(Follower *follower);
void stop_at_end(Follower *follower, RunEnd end, const Diagnostic *error);

// outcomes.c
void before_instruction(Follower *follower);
void after_instruction(Follower *follower, FollowedFrame *activation, const FrameView *frame);
