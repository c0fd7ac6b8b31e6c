// Resolution is one walk over the tree, in source order. Declarations go on a stack of bindings,
// and a hash table leads from a name to its innermost binding, so a lookup costs the same at any
// depth. What can be judged only later (a `goto`, a `new`) waits in a list.
#pragma once

#include "ast/ast.h"
#include "base/suggest.h"
#include "base/table.h"

typedef struct {
    Symbol *symbol;
    uint32_t shadowed;      // the binding of the same name that this one hides, or NO_INDEX
    uint32_t last_capturer; // the index of the latest function to capture it, or 0
    // A file-level variable whose `var` is still ahead: functions see it, the top level does not.
    bool is_ahead;
} Binding;

// What leaving a scope restores.
typedef struct {
    uint32_t block_start;
    Symbol *innermost;
} Scope;

typedef struct {
    AstNode *node;
    const AstNode *for_in; // the innermost such loop whose body holds the label, or NULL
} LabelSite;

// The function whose body is being walked. Each file's top level gets one of its own.
typedef struct {
    AstFunction *function;
    Symbol *innermost;     // the latest declared variable that is in scope
    const AstNode *for_in; // the innermost such loop around this point
    uint32_t loop_depth, switch_depth;
    Table label_indexes;
    VECTOR(LabelSite) labels;
    AstNodes gotos, returns_with_value;
    const AstNode *first_yield;
} Body;

typedef enum { USE_READ, USE_CALL, USE_STORE, USE_REFERENCE, USE_CLASS } Use;

// A `new` or a typed call, with USE_CLASS; or the use of a static member.
typedef struct {
    AstNode *node;
    Use use;
    AstFunction *function; // in which it stands
} ClassUse;

typedef struct {
    Arena *arena;   // of the tree
    Arena *scratch; // freed after resolution
    Ast *ast;
    Diagnostics *diagnostics;
    VECTOR(Binding) bindings;
    Table innermost_bindings;
    uint32_t block_start; // the first binding of the current block
    Body *body;
    const AstClass *current_class;
    VECTOR(ClassUse) class_uses;
    Symbols statics;
    Table static_indexes; // by the index of the class, and the name
    bool has_unknown_base;
    bool is_fragment; // an unknown name may be declared in a file that is not at hand

    // Only for messages:
    Table unknown_names; // from a name to the function in which it was reported last
    uint32_t suggestion_count;
} Resolver;

// statements.c
void resolve_node(Resolver *resolver, AstNode *node);
void resolve_children(Resolver *resolver, AstNode *node);
void declare_label(Resolver *resolver, AstNode *node);
void resolve_gotos(Resolver *resolver);
void check_break_or_continue(Resolver *resolver, const AstNode *node);
void check_arms(Resolver *resolver, const AstSwitch *choice);
void resolve_function(Resolver *resolver, AstFunction *function, bool is_nested);
void resolve_method(Resolver *resolver, AstFunction *method, uint32_t class_index);
void resolve_return(Resolver *resolver, AstNode *node);
void resolve_yield(Resolver *resolver, AstNode *node);

// scopes.c
Scope enter_scope(Resolver *resolver);
void leave_scope(Resolver *resolver, Scope outer);
void declare_builtins(Resolver *resolver);
Symbol *declare(Resolver *resolver, SymbolKind kind, AstName *name);
// A variable of the current function that is always in scope, and one whose scope starts here.
Symbol *declare_variable(Resolver *resolver, AstName *name);
Symbol *declare_local(Resolver *resolver, AstName *name);
void add_variable_symbol(Resolver *resolver, Symbol *variable);
Binding *innermost_binding(const Resolver *resolver, const char *name);
Binding *visible_binding(const Resolver *resolver, const char *name);
// NULL after reporting that the name is unknown.
Symbol *resolve_name(Resolver *resolver, AstName *name, Use use);
void report_unknown_name(Resolver *resolver, const AstName *name, Use use);
// A suggestion looks at every name, so only the first few errors get one.
bool may_suggest(Resolver *resolver);

// expressions.c
void resolve_value_name(Resolver *resolver, AstName *name, Use use);
void resolve_place(Resolver *resolver, AstNode *place, Use use);
void warn_of_power(Resolver *resolver, const AstNode *binary);
void resolve_named_callee(Resolver *resolver, const AstNode *call, AstName *name);
void resolve_arguments(Resolver *resolver, const AstNode *call);
void resolve_call(Resolver *resolver, AstNode *call);
void check_arguments(Resolver *resolver, const AstNode *call, const char *callee,
                     const AstFunction *function);

// classes.c
void declare_class(Resolver *resolver, AstNode *node);
void resolve_class(Resolver *resolver, AstClass *declaration);
void resolve_new(Resolver *resolver, AstNode *node);
void resolve_method_call(Resolver *resolver, AstNode *node);
// False unless the place is `Class.name`.
bool defer_static_member(Resolver *resolver, AstNode *place, Use use);
void finish_classes(Resolver *resolver);
