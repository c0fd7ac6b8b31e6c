// What became of one test, and how that travels from the test's process to its parent.
#pragma once

#include "base/arena.h"
#include "vm/vm.h"

// `ite grade` calls a test right (passed) or wrong (failed) only for certain. The test is unread
// where that hangs on something that Ite did not understand or could not decide.
typedef enum {
    VERDICT_FAILED,
    VERDICT_PASSED,
    VERDICT_SKIPPED,
    VERDICT_UPDATED,
    VERDICT_UNREAD,
} VerdictKind;

// A zeroed verdict is a failure without credit.
typedef struct {
    VerdictKind kind;
    // Set where the machine is at fault and not the submission, so that no mark may be given.
    bool is_machine_fault;
    double credit; // from 0 to 1
    RunStats stats;
    Text feedback; // whole lines
} Verdict;

// "right", "wrong" or "unread".
const char *verdict_word(const Verdict *verdict);

void verdict_send(FILE *out, const Verdict *verdict);

// Takes one verdict off a job's reply. After a failure it is a failure that says so.
Verdict verdict_receive(Arena *arena, Text *reply, const char *failure);

// Shows "12 of 300 tests" on a terminal's last line, and clears it at the end. NULL shows nothing.
void show_progress(FILE *terminal, size_t done, size_t count, const char *things);
