// The control-flow graph is the program: it is what we draw, analyse and generate code from. It
// holds source ranges but nothing of the AST, so it can be written as JSON and read back.
//
// A function is a list of blocks, a block a list of three-address operations, and a jump is no
// operation but an edge. Everything refers to everything else by index.
#pragma once

#include "lang/builtins.h"
#include "lang/classes.h"
#include "lang/constant.h"
#include "lang/operators.h"

typedef enum {
    VARIABLE_PARAMETER, // a method's first is `this`
    VARIABLE_CAPTURE,   // belongs to an enclosing function; the closure holds its box
    VARIABLE_LOCAL,
    VARIABLE_TEMPORARY, // holds nothing after its last use
    VARIABLE_LOOP,      // the state of a `for ... in`; only OP_ITERATE and OP_NEXT touch it
} VariableKind;

typedef struct {
    // Unique among the function's variables, and the globals, functions and built-ins that it
    // mentions; a repeated name gets `#2`.
    const char *name;
    VariableKind kind;
    uint32_t scope;
    bool is_boxed;      // a closure or a reference can reach it, so it lives in the heap
    bool is_file_level; // a local of the top level that is live at its exit
    bool is_read;       // by the source, even if no operation needs the value: `seq(x, 1)`
    bool is_ssa;        // the optimiser has seen to it that one store dominates all its uses
    Range range;        // of its declaration
} Variable;

// A static variable, or a file-level one that a function mentions or a reference can reach.
typedef struct {
    const char *name;
    Range range;
    bool is_read; // as for a variable
} Global;

typedef enum {
    OPERAND_NONE,
    OPERAND_CONSTANT,
    OPERAND_VARIABLE,
    OPERAND_GLOBAL,
    OPERAND_FUNCTION, // a file-level or static one
    OPERAND_BUILTIN,
} OperandKind;

typedef struct {
    OperandKind kind;
    Range range; // of the expression whose value this is, with its parentheses
    union {
        Constant constant;
        uint32_t index;
    };
} Operand;

// X(kind, name in JSON, fewest operands, most operands, whether it can have a result)
#define OPERATIONS(X)                                                                              \
    X(COPY, "copy", 1, 1, true)                        /* x := a */                                \
    X(UNARY, "unary", 1, 1, true)                      /* x := -a */                               \
    X(BINARY, "binary", 2, 2, true)                    /* x := a + b */                            \
    X(LIST, "list", 0, ANY_NUMBER, true)               /* x := [a, b] */                           \
    X(CLOSURE, "closure", 0, ANY_NUMBER, true)         /* x := func f [&a, &b] */                  \
    X(GET_INDEX, "get_index", 2, 2, true)              /* x := a[b] */                             \
    X(SET_INDEX, "set_index", 3, 3, false)             /* a[b] := c */                             \
    X(REF_INDEX, "ref_index", 2, 2, true)              /* x := &a[b] */                            \
    X(GET_FIELD, "get_field", 1, 1, true)              /* x := a.name */                           \
    X(SET_FIELD, "set_field", 2, 2, false)             /* a.name := b */                           \
    X(REF_FIELD, "ref_field", 1, 1, true)              /* x := &a.name */                          \
    X(GET_REF, "get_ref", 1, 1, true)                  /* x := *a */                               \
    X(SET_REF, "set_ref", 2, 2, false)                 /* *a := b */                               \
    X(REF_REF, "ref_ref", 1, 1, true)                  /* x := &*a */                              \
    X(REF_VARIABLE, "ref_variable", 1, 1, true)        /* x := &a */                               \
    X(CALL, "call", 1, ANY_NUMBER, true)               /* x := call a(b, c) */                     \
    X(CALL_METHOD, "call_method", 1, ANY_NUMBER, true) /* x := call a.name(b, c) */                \
    X(CALL_SUPER, "call_super", 1, ANY_NUMBER, true)   /* x := call super.name(b); a is `this` */  \
    X(NEW, "new", 0, ANY_NUMBER, true)                 /* x := new C(a, b) */                      \
    X(YIELD, "yield", 1, 1, false)                     /* yield a */                               \
    X(ITERATE, "iterate", 1, 1, true)                  /* x := iterate a; x is a loop variable */  \
    X(IF, "if", 1, 2, false)                           /* if a, or if a < b */                     \
    X(SWITCH, "switch", 1, 1, false)                   /* switch a */                              \
    X(NEXT, "next", 1, 1, true)                        /* for x in a; stores on `item` only */     \
    X(RETURN, "return", 0, 1, false)                   /* return a */                              \
    X(PHI, "phi", 1, ANY_NUMBER, true)                 /* x := phi(B0: a, B2: b) */

typedef enum {
#define X(kind, name, fewest, most, has_result) OP_##kind,
    OPERATIONS(X)
#undef X
        OPERATION_KIND_COUNT
} OperationKind;

typedef enum { JUMP_GOTO, JUMP_BREAK, JUMP_CONTINUE } JumpKind;

// The jumps that the source wrote along one edge, in the order in which control passes them.
// Edges that lead through the same jumps share the rest of the list.
typedef struct Jump {
    JumpKind kind;
    const char *label; // of a goto
    Range range;
    const struct Jump *next;
} Jump;

typedef struct Label {
    const char *name;
    Range range;
    struct Label *next;
} Label;

// One step of a run. It reads its operands, acts, and stores its result.
//
// Only a phi is no step. It gives the operand of the block that control came from. The phis of a
// block stand first, and all read before any stores.
typedef struct {
    OperationKind kind;
    Operator op;      // of OP_UNARY, OP_BINARY, and an OP_IF with two operands
    const char *name; // the field or method
    uint32_t target;  // the function of OP_CLOSURE, the class of OP_NEW, the type of a typed call
    uint32_t operand_count;
    // In the order in which they are written. Those of OP_CLOSURE and OP_REF_VARIABLE are places,
    // not values: boxed variables, or for the latter also a global.
    Operand *operands;
    uint32_t *from; // of OP_PHI: the block that each operand belongs to
    Operand result; // a variable, a global or none; its range is that of the place
    // The result is a new variable, so a boxed one gets a new box. An OP_CLOSURE makes the box
    // first, which is how a nested function captures itself.
    bool declares;
    bool is_implicit; // nobody wrote it: the last `return`, the nils of a `goto`, the bool of `&&`
    bool is_typed;    // an OP_CALL_METHOD that names a type: `call Shape(a).name(b)`
    bool has_pool;    // an OP_NEW whose last operand is the pool: `new C(a) in b`
    uint32_t scope;

    Range range;       // the expression or statement: the sum in `a := a + 1`
    Range store_range; // the assignment or declaration that stores the result; or unknown
    Position at;       // where a run-time error points

    // Where two blocks were merged in front of this operation: what stood between them.
    const Jump *jumps;
    Label *labels;
} Operation;

typedef enum {
    EDGE_NEXT,
    EDGE_TRUE,
    EDGE_FALSE,
    EDGE_CASE,
    EDGE_DEFAULT,
    EDGE_ITEM,
    EDGE_DONE,
    EDGE_KIND_COUNT
} EdgeKind;

typedef struct {
    EdgeKind kind;
    uint32_t to;
    uint32_t at;    // the operation it arrives at; only an unreachable block's can be other than 0
    Constant value; // of EDGE_CASE
    const Jump *jumps;
} Edge;

// The last operation decides which edges a block has, and their order:
//   OP_IF: true, false       OP_SWITCH: each case, then default       OP_NEXT: item, done
//   OP_RETURN: none          any other, or no operation at all: next
typedef struct {
    const char *id; // B0, B1, ...; a CFG read from JSON keeps its own
    bool is_reachable;
    VECTOR(Operation *) operations;
    VECTOR(Edge) edges;
    Label *labels;

    // Only of a block without operations: the loop or label that it stands for, and its scope.
    Range range;
    uint32_t scope;
} Block;

typedef enum {
    FUNCTION_TOP,
    FUNCTION_FILE_LEVEL,
    FUNCTION_METHOD,
    FUNCTION_CLOSURE, // a nested function or a function expression
} FunctionKind;

typedef struct {
    const char *name;      // unique: <top>, f, Class.method, outer.inner, outer.<func@3:9>
    const char *bare_name; // as `print` shows it; NULL for a function expression and the top level
    FunctionKind kind;
    bool is_generator;
    uint32_t class_index; // of the method that this is or stands in, for `super`; else NO_INDEX
    Range range;

    // The parameters, then the captures, then the rest. All but the first two groups start as nil.
    VECTOR(Variable) variables;
    uint32_t parameter_count, capture_count;

    // The parent of each scope, which comes before it; scope 0 is its own. A variable keeps its
    // value alive during the operations of its scope and of the scopes inside that, and is dead
    // elsewhere. Parameters, captures and temporaries are in scope 0.
    Indexes scope_parents;

    VECTOR(Block) blocks;    // the entry first
    const Jump *entry_jumps; // passed before the first operation
} Function;

typedef struct {
    Sources *sources;
    VECTOR(Function *) functions; // the top level first
    VECTOR(Global) globals;
    Classes classes; // laid out
} Cfg;

typedef struct {
    const char *name;
    uint32_t fewest_operands, most_operands;
    bool can_have_result;
} OperationInfo;

const OperationInfo *operation_info(OperationKind kind);
bool operation_ends_block(const Operation *operation);

// Whether the operands are variables wanted as places rather than read.
bool operation_takes_places(const Operation *operation);

// Whether the operation can run code of the program before the next one starts: a call of
// anything but a known built-in, `gc()`, `new`, `yield`, and the two operations of `for ... in`.
bool operation_may_run_code(const Operation *operation);

// NULL in a block without operations.
Operation *block_last_operation(const Block *block);

bool block_has_phi_at(const Block *block, uint32_t index);
uint32_t block_phi_count(const Block *block);

// NULL where the phi has no operand for that block.
Operand *phi_operand(const Operation *phi, uint32_t from);

const char *edge_kind_name(EdgeKind kind);
const char *variable_kind_name(VariableKind kind);

// NO_INDEX where there is none.
uint32_t cfg_find_function(const Cfg *cfg, const char *name);
uint32_t function_find_block(const Function *function, const char *id);

// Sets `is_reachable` of every block.
void function_mark_reachable(Function *function);

// For each block, the reachable blocks that have an edge to it, once for each edge.
Indexes *function_predecessors(Arena *arena, const Function *function);

// The reachable blocks in reverse postorder, which puts a block before its successors except
// along back edges. Where there is a choice, the successor of the earlier edge comes first.
Indexes function_reverse_postorder(Arena *arena, const Function *function);
