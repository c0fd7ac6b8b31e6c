// Lowering walks the tree once and appends operations to a current block. It starts a new block
// wherever control could arrive, and leaves it to function_make_maximal() to tidy up.
#pragma once

#include "cfg/lower.h"

typedef struct {
    Operand place;   // a global, or a variable of the function that is being lowered
    uint64_t stores; // so far; see expressions.c
} SymbolState;

typedef struct {
    uint32_t on_break, on_continue;
} LoopExits;

typedef struct {
    Arena *arena;
    const Ast *ast;
    const Order *order;
    Cfg *cfg;
    SymbolState *symbols; // for each variable of the AST
    Symbols global_symbols;
    bool has_finalizer;

    // The rest is about one function.
    Arena scratch;
    const AstFunction *source;
    Function *function;
    Symbols variable_symbols; // NULL for a temporary
    Symbols scope_symbols;    // every scope but 0 brings one variable
    uint32_t *scope_ends;     // a scope encloses those from itself to its end
    uint32_t *label_blocks;
    Indexes started_blocks; // in the order of the source
    uint32_t block, scope;
    LoopExits exits;
    uint64_t calls, stores_through_refs; // so far
} Lowering;

// Where the value of an expression goes. Knowing that beforehand gives `a := a + 1` instead of
// `t1 := a + 1; a := t1`.
typedef struct {
    enum { WANT_NOTHING, WANT_OPERAND, WANT_STORED } want;
    Operand place;
    bool declares;
    Range store_range;
} Destination;

#define FOR_EFFECT ((Destination){.want = WANT_NOTHING})
#define AS_OPERAND ((Destination){.want = WANT_OPERAND})

// An operand whose value is taken, while its siblings are evaluated.
typedef struct {
    Operand operand;
    uint32_t block, position, scope; // where a copy would go
    uint64_t changes;
} Waiting;

// builder.c
uint32_t reserve_block(Lowering *lowering);
void start_block(Lowering *lowering, uint32_t block);
Edge *add_edge(Lowering *lowering, EdgeKind kind, uint32_t to);
void jump_to(Lowering *lowering, uint32_t block);
void fall_into(Lowering *lowering, uint32_t block);
Operation *new_operation(Lowering *lowering, OperationKind kind, Range range, Position at,
                         uint32_t operand_count);
Operation *new_copy(Lowering *lowering, Operand value);
Operand append(Lowering *lowering, Operation *operation, Destination destination);
Operand deliver(Lowering *lowering, Operand value, Destination destination);
Operand constant_operand(Constant constant, Range range);
void declare_globals(Lowering *lowering);
void declare_variables(Lowering *lowering, const Symbols *owned);
Operand new_temporary(Lowering *lowering, Range range);
Operand variable_operand(const Lowering *lowering, const Symbol *symbol, Range range);
const Symbol *operand_symbol(const Lowering *lowering, Operand operand);
uint32_t scope_of(const Lowering *lowering, const Symbol *symbol);
bool scope_encloses(const Lowering *lowering, uint32_t outer, uint32_t inner);

// expressions.c
void note_effects(Lowering *lowering, const Operation *operation);
Waiting start_waiting(Lowering *lowering, Operand operand);
Operand stop_waiting(Lowering *lowering, Waiting waiting);
bool finalizer_could_change(const Lowering *lowering, Operand operand);
void lower_operands(Lowering *lowering, const AstNode *node, Operand *operands);
Operand lower_expression(Lowering *lowering, const AstNode *node, Destination destination);
Operand lower_value(Lowering *lowering, const AstNode *node);
Operation *new_closure(Lowering *lowering, const AstNode *node);
Operand lower_read(Lowering *lowering, const AstNode *place, Destination destination);
Operand lower_reference(Lowering *lowering, const AstNode *node, Destination destination);
Operand lower_assignment(Lowering *lowering, const AstNode *node, Destination destination);

// branches.c
void lower_condition(Lowering *lowering, const AstNode *node, uint32_t if_true, uint32_t if_false);
Operand lower_ite(Lowering *lowering, const AstNode *node, Destination destination);
Operand lower_short_circuit(Lowering *lowering, const AstNode *node, Destination destination);
void lower_switch(Lowering *lowering, const AstNode *node);

// loops.c
void lower_while(Lowering *lowering, const AstNode *node);
void lower_do_while(Lowering *lowering, const AstNode *node);
void lower_for_in(Lowering *lowering, const AstNode *node);
void lower_body(Lowering *lowering, const AstNode *body, LoopExits exits);

// statements.c
void lower_statement(Lowering *lowering, const AstNode *node);
Destination declaration_of(const Lowering *lowering, const Symbol *symbol, Range place,
                           Range store);
