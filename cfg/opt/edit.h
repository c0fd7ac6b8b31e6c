// What a pass is written with: an Editor for one function.
//
// A variable with `is_ssa` is stored once, so it is a name for a *value*. Constants and functions
// are values too. Everything else is *memory*, which other code may change: globals, boxed
// variables and the contents of objects.
//
// Edits are cheap because they leave loose ends: a removed operation is a NULL in its block, a
// replaced variable is still written in its uses, and a block may have become unreachable.
// edit_refresh() ties them all up in one walk. It runs before and after each pass.
#pragma once

#include "base/table.h"
#include "cfg/analysis/dominators.h"
#include "cfg/analysis/typing.h"
#include "cfg/liveness.h"
#include "cfg/opt/opt.h"

typedef struct {
    Operation *definition; // of a value; NULL for a parameter
    uint32_t block;        // of the definition
    uint32_t use_count;
    uint32_t phi_count; // how often a phi mentions it, as its result or as an operand
    Types types;
    Operand replacement; // or OPERAND_NONE
    bool needs_versions; // rename_into_ssa() is to give each of its stores a variable
} VariableFacts;

typedef struct Editor Editor;

struct Editor {
    Arena *arena, *scratch; // the first holds the program, and the second lasts for one pass
    const Cfg *cfg;
    Editor *all; // one for each function
    uint32_t index;
    Function *function;
    bool shows_lifetimes; // the program uses `weak`, `free` or a finalizer
    Remarks *remarks;     // or NULL

    // As edit_refresh() found them.
    VECTOR(VariableFacts) facts;
    Indexes *predecessors; // each once
    VECTOR(Indexes) predecessors_room;

    uint32_t entry;    // set it to make another block the entry
    Indexes following; // for each block, the one that is to stand after it
    uint32_t first_new_block_number, next_block_number;
    Table last_versions; // by the name without a version
};

// ---- edit.c ----

// Opens an editor for each function. Gives the first.
Editor *edit_open(Arena *arena, Arena *scratch, Cfg *cfg, Remarks *remarks);
void edit_close(Editor *editor);

// It gives blocks new indexes, and keeps their ids.
void edit_refresh(Editor *editor);

// The pointer is valid until the next block is added.
Block *edit_block(const Editor *editor, uint32_t block);

Operand as_operand(uint32_t variable);
bool same_operand(Operand a, Operand b);
bool is_ssa_variable(const Editor *editor, Operand operand);
bool is_value(const Editor *editor, Operand operand);
bool is_in_phi(const Editor *editor, Operand operand);
Types types_of(const Editor *editor, Operand operand);
Text source_name(const Editor *editor, uint32_t variable); // without its version

// A new value, named as the next version of `like`.
uint32_t edit_add_variable(Editor *editor, Variable like, Types types);

// All uses of the variable are to read the value.
void edit_replace(Editor *editor, uint32_t variable, Operand value);

// What the operand reads after the replacements so far.
Operand edit_resolve(Editor *editor, Operand operand);

Operation *operation_copy(Arena *arena, const Operation *operation);
Operation *edit_new_copy(Editor *editor, Operand result, Operand source, uint32_t scope);
void edit_remove(Editor *editor, uint32_t block, uint32_t index);

// The operation need not be computed, since its result is this value. Where phis mention both, it
// becomes a copy, and the pass `copies` decides whether that should go.
void edit_give_result(Editor *editor, uint32_t block, uint32_t index, Operand value);

// The scope of the block's first operation, in which all that is live on entering it is alive.
uint32_t scope_at_start(const Block *block);

// Whether this pass made the block. Nobody has seen such a block, so its removal needs no reason.
bool is_new_block(const Editor *editor, const Block *block);

// An empty block without edges, which is to stand after another.
uint32_t edit_add_block(Editor *editor, uint32_t after, uint32_t scope);
void edit_jump(Editor *editor, uint32_t from, uint32_t to);

// These three leave the phis to the caller.
bool has_edge_to(const Block *block, uint32_t to);
void edit_redirect(Editor *editor, uint32_t from, uint32_t old_target, uint32_t new_target);
void edit_keep_only_edge(Editor *editor, uint32_t block, uint32_t edge); // removes the branch

// A phi that has no operands yet.
Operation *edit_new_phi(Editor *editor, uint32_t result, uint32_t scope);
void edit_add_phi_operand(Editor *editor, Operation *phi, uint32_t from, Operand operand);

// Control is to come to `block` from `other`, with the values that it has when it comes from
// `from`.
void edit_share_phi_operands(Editor *editor, uint32_t block, uint32_t from, uint32_t other);

// `to` takes over the edges of `from`.
void edit_move_edges(Editor *editor, uint32_t from, uint32_t to);

// Puts an empty block between the two, and gives it.
uint32_t edit_split_edge(Editor *editor, uint32_t from, uint32_t to);

// Gives `from` its own copy of `block`. The values of that block now have two stores, so the pass
// must call rename_into_ssa() when it has made all its copies.
uint32_t edit_copy_block_for(Editor *editor, uint32_t from, uint32_t block);

// For liveness_follow(), of each variable. A phi uses an operand at the end of the block that it
// comes from.
Mentions *edit_mentions(const Editor *editor);

// ---- explain.c ----

// The operation, which may be NULL, gives the line.
void explain_change(Editor *editor, uint32_t block, const Operation *operation, const char *format,
                    ...) PRINTF_LIKE(4);
void explain_refusal(Editor *editor, uint32_t block, const Operation *operation, const char *format,
                     ...) PRINTF_LIKE(4);

// These cost nothing where nobody has asked for remarks.
const char *operation_text(const Editor *editor, const Operation *operation);
const char *operand_text(const Editor *editor, Operand operand);
const char *block_id(const Editor *editor, uint32_t block);

// For an operation that can fail or holds an object: "it can fail, since `n` may be nil".
const char *obstacle_text(const Editor *editor, const Operation *operation);

// ---- behaviour.c ----

// The parts of memory.
enum {
    MEMORY_VARIABLES = 1 << 0,
    MEMORY_ELEMENTS = 1 << 1,
    MEMORY_LENGTHS = 1 << 2, // and which keys a map has
    MEMORY_FIELDS = 1 << 3,
    MEMORY_PART_COUNT = 4,
    MEMORY_ALL = (1 << MEMORY_PART_COUNT) - 1,
};

typedef struct {
    unsigned reads, writes; // parts of memory
    bool can_fail;
    bool makes_object;   // a new one each time, and `==` can tell
    bool acts;           // it prints, branches, runs other code or writes memory
    bool holds_lifetime; // it mentions memory in a program that shows lifetimes, and so also `acts`
} Behaviour;

// An operation of an unknown kind can do anything.
Behaviour behaviour_of(const Editor *editor, const Operation *operation);

// ---- The passes, and what they lend each other ----

#define X(id, name, function, summary) void function(Editor *editor);
OPT_PASSES(X)
#undef X

// ssa.c
void choose_ssa_variables(Editor *editor); // sets `needs_versions`
void rename_into_ssa(Editor *editor);

// copies.c: for each variable, whether the copy that stores it saves steps where it stands.
bool *find_copies_that_stay(Editor *editor);

// coalesce.c: for each variable, the one that it is to share its place with.
uint32_t *coalesce_variables(Editor *editor);

// leave_ssa.c
void replace_phis_by_copies(Editor *editor);

// simplify.c: gives whether it changed anything.
bool remove_needless_blocks(Editor *editor);
