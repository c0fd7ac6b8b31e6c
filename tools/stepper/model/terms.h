// A term is an expression as a stepper shows it: a node of the syntax tree, with the order in which
// its operands take their turns and what is wanted of it. The terms of one statement, condition or
// declaration form a tree, and are numbered from its root without gaps.
#pragma once

#include "base/table.h"
#include "cfg/order.h"

typedef enum {
    TERM_CONSTANT, // also the name of a file-level function or a built-in
    TERM_VARIABLE,
    TERM_OPERATION,  // evaluates all its operands, and then acts
    TERM_ASSIGNMENT, // also a declaration, whose one operand is the value
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_ITE,
    TERM_SEQ,
} TermKind;

typedef enum {
    WANTED_VALUE,
    WANTED_PLACE,
    WANTED_BOTH, // the left side of `+=`
} Wanted;

typedef struct Term Term;

struct Term {
    TermKind kind;
    Wanted wanted;
    const char *label;   // in a drawing of the tree
    const AstNode *node; // NULL for a declaration
    Range range, outer_range;
    uint32_t id, function;
    uint32_t size; // of its tree, itself included
    const Term *root, *parent;
    uint32_t operand_count;
    Term **operands;    // as written
    Term **turns;       // as evaluated
    bool has_operation; // a step computes it; the `!` in a condition has none
};

typedef struct {
    VECTOR(Term *) list; // by id
    Table by_range;
} Terms;

Terms terms_build(Arena *arena, const Ast *ast, const Order *order);

// The term with exactly this range, with or without its parentheses; or NULL.
Term *terms_find(const Terms *terms, Range range);
