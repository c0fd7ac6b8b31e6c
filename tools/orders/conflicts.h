// Finds the operands that conflict in one run: one writes what another reads or writes. forks.h
// explains forks and branches.
//
// The forks that are being evaluated form a stack, across calls. A counter goes up whenever a
// branch begins, and each access is stamped with it. So an earlier access's stamp says which branch
// of which fork made it. If that branch has ended, the access conflicts with the current branch.
#pragma once

#include "base/table.h"
#include "tools/orders/explore.h"
#include "tools/orders/forks.h"

typedef enum {
    ACCESS_READ,
    ACCESS_WRITE,
    // A write to one part, as seen by the whole: it conflicts with reading the whole, but not with
    // a write to another part.
    ACCESS_WRITE_PART,
} AccessMode;

typedef struct {
    uint32_t kind, owner;
    uint64_t part;
} MemoryLocation;

typedef struct {
    MemoryLocation location;
    AccessMode mode;
    const char *resource, *name; // for the cause: "the field " and "x"; `name` may be NULL
    const char *verb;            // what both do, where "write" would be the wrong word; or NULL
    uint32_t frame;              // of a variable that only that frame can reach; else 0
} MemoryAccess;

typedef struct {
    const Branch *branch; // the current one
    uint32_t frame;
    uint32_t first_span;
    bool is_barrier; // the current branch conflicts with all its siblings
} ForkEvaluation;

// The time during which one branch ran.
typedef struct {
    uint64_t start;
    uint32_t evaluation, operand;
} Span;

typedef struct AccessHistory AccessHistory;

// Start with `arena` and `sources`.
typedef struct {
    Arena *arena;
    const Sources *sources;
    Conflicts conflicts;
    Table known_pairs;

    VECTOR(ForkEvaluation) evaluations;
    VECTOR(Span) spans;
    uint64_t clock;

    Arena history_arena; // emptied when no fork is being evaluated
    Table locations;
    VECTOR(AccessHistory *) histories;
} ConflictFinder;

// Starts the first branch of a fork, or the next one of the innermost fork.
void begin_branch(ConflictFinder *finder, const Branch *branch, uint32_t frame);
void end_fork(ConflictFinder *finder);

void note_access(ConflictFinder *finder, const MemoryAccess *access);

// What happened can depend on anything: every current branch conflicts with all its siblings.
// `effect` completes "The operand ...".
void note_barrier(ConflictFinder *finder, const char *effect);

// The same for both orders of the two operands. It is valid as long as `storage`.
Text conflict_key(const Conflict *conflict, uint64_t storage[3]);

// In backquotes, on one line, and cut short if it is long.
const char *quote_expression(Arena *arena, const Sources *sources, Range range);
