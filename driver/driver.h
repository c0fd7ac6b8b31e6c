// The driver takes a program from its text to bytecode, through the one list of passes in driver.c.
// A program may join the list at any stage, as a JSON CFG does, and leave it at any later one.
//
//   text ─parse, resolve→ AST ─lower→ CFG ─generate→ bytecode
#pragma once

#include "base/status.h"
#include "cfg/cfg.h"
#include "cfg/order.h"
#include "codegen/bytecode/bytecode.h"
#include "parser/parser.h"

typedef enum { STAGE_TEXT, STAGE_AST, STAGE_CFG, STAGE_BYTECODE } Stage;

typedef struct Compilation Compilation;
typedef struct Optimising Optimising;

typedef struct {
    const char *name;
    Stage stage;                             // the form of the program that it leaves
    Status (*run)(Compilation *compilation); // anything but STATUS_FINE has been reported
} Pass;

// Fill in the arena, the diagnostics and one form of the program. All else may stay zero.
struct Compilation {
    Arena *arena;
    Diagnostics *diagnostics;

    Order order;
    Recovery *recovery; // without one, parsing ends at the first syntax error
    bool is_fragment;   // unknown names may be declared elsewhere, so the tree cannot be lowered
    bool warns_of_unreachable_code;
    // Is called after each pass, to dump or check its result (inspect.h). False ends the list.
    bool (*after_pass)(const Compilation *compilation, const Pass *pass);
    // These run once, between lowering and code generation. optimise.h fills in both.
    VECTOR(Pass) cfg_passes;
    Optimising *optimising;

    // The forms of the program. One that has not been made is empty or NULL.
    Indexes files;  // among the diagnostics' sources, each in a scope inside the one before
    Ast *parsed;    // this may have errors,
    const Ast *ast; // and this is the same tree once it is known to have none
    Cfg *cfg;
    Bytecode *bytecode;

    uint32_t earlier_errors; // those that the diagnostics held before parsing
};

// Runs the passes that lead from the latest form that the program has to the stage `last`.
Status compile(Compilation *compilation, Stage last);

// Compiles a resolved tree as far as `last`. It cannot fail once order_check() has passed.
Compilation compile_tree(Arena *arena, const Ast *ast, const Order *order, Stage last);
