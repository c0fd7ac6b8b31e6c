// The abstract syntax tree. The parser builds it; name resolution then fills in the fields marked
// "resolved", and lowering reads it. Statements and expressions share one node type, because a
// block and `seq(...)` are one kind of node, and so are `if` and `ite(...)`.
#pragma once

#include "lang/builtins.h"
#include "lang/classes.h"
#include "lang/constant.h"
#include "lang/operators.h"

// Parentheses count as a level, and so does the file.
enum { MAX_TREE_HEIGHT = 10000 };

typedef struct AstNode AstNode;
typedef struct AstFunction AstFunction;
typedef struct Symbol Symbol;
typedef VECTOR(AstNode *) AstNodes;
typedef VECTOR(Symbol *) Symbols;

typedef enum {
    SYMBOL_VARIABLE, // also a parameter, `this` and a nested function
    SYMBOL_FUNCTION, // at file level, or static
    SYMBOL_CLASS,    // also an interface
    SYMBOL_BUILTIN,
    SYMBOL_DONE,
} SymbolKind;

// What a name stands for: one for each declaration.
struct Symbol {
    SymbolKind kind;
    const char *name; // of a static member, with its class: `Counter.total`
    Range range;
    // A variable's number among all of the program's; else the function, class or Builtin.
    uint32_t index;
    AstFunction *function; // the function that the name declares, nested or not; or NULL

    // For variables:
    AstFunction *owner;
    // Each local opens a scope, and this is the local whose scope is directly around it, or NULL:
    // after `var a; var b;`, the `outer` of b is a. Parameters and file-level variables are always
    // in scope, and take no part in this tree.
    Symbol *outer;
    bool is_file_level;
    bool is_static; // then it is at file level too
    bool is_read;
    bool is_captured;         // a function other than the owner mentions it
    bool is_address_taken;    // `&name`
    bool is_assigned;         // anywhere, apart from its declaration
    bool is_assigned_outside; // in a function other than the owner
};

// A name where it is declared or used.
typedef struct {
    const char *text;
    Range range;
    Symbol *symbol; // resolved; stays NULL for fields, methods and labels
} AstName;

typedef VECTOR(AstName) AstNames;

struct AstFunction {
    AstName name; // without text in a function expression and at the top level
    AstNames parameters;
    AstNode *body; // a seq; NULL in a signature
    Range range;

    // Resolved:
    uint32_t index;
    AstFunction *enclosing; // NULL for the top level, file-level functions and methods
    uint32_t class_index;   // of the method that this is or stands in; else NO_INDEX
    Symbol *receiver;       // a method's `this`; else NULL
    Symbols captures; // variables of enclosing functions that it or a function in it mentions,
                      // without the file-level ones
    uint32_t label_count;
    bool is_generator;
};

typedef struct {
    bool is_block; // written with braces, or the body of a file or of a switch arm
    AstNodes items;
} AstSeq;

typedef struct {
    bool is_statement;                     // written with `if`
    AstNode *condition, *then, *otherwise; // `otherwise` is NULL without an `else`
} AstIte;

typedef struct {
    Operator op; // OPERATOR_NONE for AST_DEREFERENCE and AST_REFERENCE
    AstNode *operand;
} AstUnary;

typedef struct {
    Operator op; // OPERATOR_NONE for AST_AND, AST_OR and AST_INDEX
    AstNode *left, *right;
} AstBinary;

typedef struct {
    Operator op; // OPERATOR_ADD for `+=`, and so on; OPERATOR_NONE for `:=`
    AstNode *place, *value;
} AstAssign;

typedef struct {
    AstNode *object;
    AstName name;
} AstField;

typedef struct {
    // What is called, or the receiver of a method. For `super` it is a `this` that stands at the
    // keyword; for `new` it is NULL.
    AstNode *callee;
    AstName name; // the method or the class
    AstNodes arguments;
    union {
        AstNode *pool;       // of `new ... in pool`, or NULL
        const AstName *type; // resolved: of the typed call `Type(receiver).name(...)`, or NULL
    };
} AstCall;

typedef struct {
    AstName name;
    AstNode *value; // or NULL
} AstDeclarator;

typedef VECTOR(AstDeclarator) AstDeclarators;

// `while`, `do ... while` and `for (...; ...; ...)`. Only `for` has `start` and `next`, and it may
// lack all but the body.
typedef struct {
    AstNode *start, *condition, *next, *body;
} AstLoop;

typedef struct {
    AstName variable;
    AstNode *source, *body;
    // Resolved: a variable without a name of its own that holds the loop's source and position.
    // It is the `outer` of `variable`.
    Symbol *state;
} AstForIn;

typedef struct {
    AstNodes constants; // none for `default`
    AstNode *body;      // a seq
    Range range;        // from `case` or `default` to the colon
} AstArm;

typedef VECTOR(AstArm) AstArms;

typedef struct {
    AstNode *value;
    AstArms arms;
} AstSwitch;

typedef struct {
    AstName name;
    uint32_t index; // resolved: among its function's labels
    Symbol *scope;  // resolved: the innermost local in scope at the label, or NULL
} AstLabel;

typedef struct {
    AstName name;
    const AstLabel *target; // resolved
} AstGoto;

typedef struct {
    AstName name;
    AstNames bases;
    AstNames fields;
    AstNodes methods; // each an AST_FUNCTION or AST_STATIC; in an interface an AST_SIGNATURE
} AstClass;

// Each kind names the variant of AstNode that it uses.
typedef enum {
    AST_CONSTANT,    // constant; a minus directly before a number is part of it
    AST_NAME,        // name; also `this`, and once resolved `Class.member`
    AST_LIST,        // elements
    AST_LAMBDA,      // function
    AST_UNARY,       // unary
    AST_DEREFERENCE, // unary
    AST_REFERENCE,   // unary
    AST_BINARY,      // binary
    AST_AND,         // binary
    AST_OR,          // binary
    AST_INDEX,       // binary
    AST_FIELD,       // field
    AST_ASSIGN,      // assign
    AST_CALL,        // call
    AST_METHOD_CALL, // call
    AST_SUPER_CALL,  // call
    AST_NEW,         // call
    AST_SEQ,         // seq
    AST_ITE,         // ite
    AST_VAR,         // declarators
    AST_FUNCTION,    // function
    AST_CLASS,       // class_declaration
    AST_STATIC,      // value, an AST_VAR or AST_FUNCTION
    AST_INTERFACE,   // class_declaration
    AST_SIGNATURE,   // function
    AST_WHILE,       // loop
    AST_DO_WHILE,    // loop
    AST_FOR,         // loop
    AST_FOR_IN,      // for_in
    AST_SWITCH,      // switch_statement
    AST_LABEL,       // label
    AST_GOTO,        // jump
    AST_BREAK,
    AST_CONTINUE,
    AST_RETURN, // value, or NULL
    AST_YIELD,  // value
    AST_EMPTY,  // a lone `;`
} AstKind;

struct AstNode {
    AstKind kind;
    uint32_t height; // of the subtree, parentheses included
    Range range;
    Range outer_range; // with the parentheses around it
    // Its operator, `(`, `[`, `.` or keyword: where errors point and what `--order` names. For all
    // four kinds of call it is the `(`.
    Position at;
    union {
        Constant constant;
        AstName name;
        AstNodes elements;
        AstFunction *function;
        AstUnary unary;
        AstBinary binary;
        AstField field;
        AstAssign assign;
        AstCall call;
        AstSeq seq;
        AstIte ite;
        AstDeclarators declarators;
        AstClass *class_declaration;
        AstLoop loop;
        AstForIn for_in;
        AstSwitch switch_statement;
        AstLabel label;
        AstGoto jump;
        AstNode *value;
    };
};

typedef struct {
    Sources *sources;
    // One seq for each file. A later file is in a scope nested inside the one before, except that
    // it gets the real built-ins (see declare_builtins()), and has labels of its own.
    AstNodes files;

    // Resolved:
    // The top level first, whose body is a seq of `files`; then the others in the order in which
    // they begin in the source.
    VECTOR(AstFunction *) functions;
    Symbols variables;
    AstNodes static_variables; // each an AST_VAR
    Classes classes;           // laid out
} Ast;
