// Who else can touch a variable? Only a global or a boxed variable is shared at all. A *cell* is
// such a variable across the program: a capture is the same cell as the variable it captures.
//
// An *agent* is code that an operation can set going: one function, every method of some name, any
// function that is used as a value, any finalizer, or a read or store through any
// reference. Each agent has the cells that it may read and store, itself or through others.
#pragma once

#include "base/table.h"
#include "cfg/cfg.h"

typedef enum { ACCESS_READ, ACCESS_STORE, ACCESS_COUNT } Access;

// Most of a program can lead to these few agents, and they to most of its cells. Their callers note
// that they reach a hub, where copying its cells would be quadratic.
enum { HUB_COUNT = 4 };

typedef struct {
    bool is_hub, reaches_hub[HUB_COUNT];
    Indexes callers;             // agents
    Indexes cells[ACCESS_COUNT]; // ascending; without those of the hubs that it reaches
} Agent;

typedef struct {
    Indexes agents;         // those that do it themselves, until it has spread to their callers
    bool happens;           // at all
    bool happens_from_afar; // through a capture or a reference
} CellAccess;

typedef struct Sharing Sharing;

struct Sharing {
    Arena *arena;
    const Cfg *cfg;
    VECTOR(Agent) agents;                                           // the functions first
    uint32_t function_values, finalizers, references[ACCESS_COUNT]; // agents
    uint32_t hubs[HUB_COUNT];
    Table methods; // agents, by name; `next` also resumes generators

    // The globals are numbered first, then each function's variables.
    uint32_t *first_variable;             // of each function
    uint32_t *cells;                      // of each of them: the number that stands for its cell
    CellAccess (*accesses)[ACCESS_COUNT]; // of each cell
    bool *may_run_code; // of each loop variable: its source may be no built-in one
};

Sharing *find_sharing(Arena *arena, const Cfg *cfg);

// NO_INDEX for an operand that is not shared.
uint32_t sharing_cell(const Sharing *sharing, uint32_t function, Operand operand);

// NO_INDEX for an operation that sets nothing going. A `yield` has no agent either: all may run.
uint32_t sharing_agent(const Sharing *sharing, uint32_t function, const Operation *operation);
