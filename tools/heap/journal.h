// The journal gathers the heap's events into entries. An entry is one collection, or what a
// collector did between two instructions outside a collection: it freed objects whose reference
// count fell to 0, freed a pool, or ran a write barrier.
#pragma once

#include "tools/heap/snapshot.h"

typedef enum {
    ACTION_ROOT,
    ACTION_MARK,
    ACTION_MISTAKE, // garbage that a conservative collector keeps
    ACTION_MOVE,
    ACTION_PROMOTE,
    ACTION_REMEMBER,
    ACTION_CLEAR,
    ACTION_FINALIZE,
    ACTION_FREE,
    ACTION_COUNT,
} ActionKind;

typedef struct {
    uint32_t number, origin;
    const char *root; // its name, in ACTION_ROOT and ACTION_MISTAKE
} Mention;

typedef struct {
    uint32_t origin;
    uint64_t count;
} OriginCount;

// All the objects to which one thing was done.
typedef struct {
    Amount amount;            // the bytes of those that were copied or freed, with storage
    VECTOR(Mention) mentions; // of the first few
    VECTOR(OriginCount) by_origin;
} CollectorAction;

typedef struct {
    uint64_t collection; // its number, or 0
    const char *kind;    // of a collection: "full", "minor", "major" or "slice"
    const char *cause;
    uint64_t step;
    uint32_t line;
    uint64_t used_before, used_after, work;
    CollectorAction actions[ACTION_COUNT];
} JournalEntry;

typedef struct {
    // Set these first.
    Catalogue *catalogue;
    const char *collector;
    uint64_t most_entries, most_mentions;
    void *context;
    void (*write)(void *context, const JournalEntry *entry);

    uint64_t written, omitted; // entries
    uint32_t line;             // of the instruction that runs, or has just run

    bool is_open, has_actions;
    JournalEntry entry;
    Arena arena; // of the entry
    Table root_ids, origin_rows, roots_seen;
    Roots roots;
    uint64_t work_before;
    uint32_t newborn; // the serial of the object that the last event made, or 0
} Journal;

void journal_note(Journal *journal, const Vm *vm, const HeapEvent *event);

// Before each instruction, and at the end of the run.
void journal_close_entry(Journal *journal, const Vm *vm);

// "roots", "marked", "moved", ...
const char *action_name(ActionKind kind);
