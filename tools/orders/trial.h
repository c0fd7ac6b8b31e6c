// One run of the program under one order.
#pragma once

#include "cfg/cfg.h"
#include "tools/orders/explore.h"
#include "vm/observer.h"

// What all runs share. Input is read once, as far as any run asks for it, and kept for the others.
typedef struct {
    const OrderSearch *search;
    Buffer input;
    bool input_has_ended;
    uint64_t endless_steps; // of the runs that a limit ended
    bool has_ended_once;    // without a limit
} Series;

// False once runs that do not end have used up the search's budget.
bool series_has_time(const Series *series);

// explore_orders(), for a caller that goes on to run trials of its own on the same input.
Exploration explore_orders_on(Arena *arena, Series *series);

typedef struct {
    Arena arena;
    Series *series;
    const Order *order;
    Cfg *cfg;
    Bytecode *bytecode;

    size_t input_used;
    Buffer output;
    RunEnd end;
    Diagnostics diagnostics;
} Trial;

// Compiles the program. The trial must not move until it is freed.
void trial_prepare(Trial *trial, Series *series, const Order *order);

// The observer may be NULL.
void trial_run(Trial *trial, const Observer *observer);
void trial_free(Trial *trial);

// The operation that a frame stands at; NULL in a block without operations.
const Operation *trial_operation(const Trial *trial, const FrameView *frame);

// Equal for two runs exactly if they have the same outcome. It lives as long as the trial.
Text trial_outcome_key(Trial *trial);
