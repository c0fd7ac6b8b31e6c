// The evaluator's values and state.
#pragma once

#include <setjmp.h>

#include "tests/random/evaluator/evaluator.h"

typedef enum {
    A_NIL,
    A_BOOL,
    A_DONE,
    AN_INT,
    A_FLOAT,
    A_STRING,
    A_BUILTIN,
    A_REF,
    A_POOL, // `integer` is the depth of its call
    // These compare by identity.
    A_LIST,
    A_MAP,
    A_RANGE,
    AN_ITERATOR,
    A_FUNCTION,
    A_GENERATOR,
    AN_INSTANCE,
} Sort;

typedef struct {
    Sort sort;
    union {
        bool truth;
        int64_t integer;
        double real;
        Text text; // also the name of a built-in
        void *identity;
        struct Collection *collection; // a list or a map
        struct Steps *range;
        struct Cursor *cursor;
        struct Callable *function;
        struct Activation *generator;
        struct Individual *instance;
        struct Location *ref;
    };
} Datum;

typedef VECTOR(Datum) Data;

typedef struct Collection {
    Data keys, items; // a list has no keys
    bool is_being_printed;
} Collection;

typedef struct Steps {
    int64_t from, to, step;
} Steps;

typedef struct Cursor {
    Datum source;
    int64_t index;
    bool has_ended;
} Cursor;

// An environment is a list of bindings, the latest first. Closures share its tail.
typedef struct Binding {
    const char *name;
    Position declared;
    Datum value;
    struct Binding *outer;
} Binding;

typedef VECTOR(const AstClass *) Lineage;

typedef struct Callable {
    const AstFunction *code;
    Binding *environment;
    const AstClass *home; // the class that it is written in, or NULL
} Callable;

typedef struct Activation {
    Callable function;
    Binding *environment;
    const AstNode *sought; // the label or `yield` that control is on its way to, or NULL
    Datum result;
    bool is_running, has_ended; // of a generator
} Activation;

typedef struct Individual {
    Lineage lineage; // its class, and the ancestors in the order in which methods are found
    Binding *fields;
} Individual;

typedef enum { IN_VARIABLE, IN_ELEMENT, IN_FIELD, BEHIND_REF } LocationKind;

typedef struct Location {
    LocationKind kind;
    Datum *variable;
    Datum holder, key;
    const char *field;
} Location;

typedef struct {
    Arena *arena;
    EvaluationOptions options;
    const AstNode *file;
    Binding *statics;
    Datum persistent; // nil until it is asked for
    uint64_t depth;
    Buffer output, scratch;
    Evaluated result;
    Position at; // of the operation that is acting
    jmp_buf end;
} World;

#define NOTHING ((Datum){.sort = A_NIL})
#define THE_END ((Datum){.sort = A_DONE})
#define BOOL_DATUM(value) ((Datum){.sort = A_BOOL, .truth = (value)})
#define INT_DATUM(value) ((Datum){.sort = AN_INT, .integer = (int64_t)(value)})
#define FLOAT_DATUM(value) ((Datum){.sort = A_FLOAT, .real = (value)})

// evaluator.c
_Noreturn void world_end(World *world, EvaluationEnd end);
void world_spend(World *world, int64_t effort);
void binding_add(World *world, Binding **environment, AstName name, Datum value);
Binding *binding_find(Binding *environment, const char *name);

// A run-time error unless the condition holds.
#define REQUIRE(world, condition) ((condition) ? (void)0 : world_end(world, EVALUATION_FAILED))

// data.c
Datum string_datum(World *world, Text text);
Datum list_datum(World *world, const Datum *items, size_t count);
Datum datum_slice(World *world, Datum whole, int64_t from, int64_t to);
int64_t datum_length(World *world, Datum datum);
int64_t datum_integer(World *world, Datum datum);
double datum_real(World *world, Datum datum);
uint32_t map_position(World *world, Datum map, Datum key);
Datum location_read(World *world, const Location *location);
void location_store(World *world, const Location *location, Datum value);
Datum location_reference(World *world, const Location *location);
bool cursor_advance(World *world, Cursor *cursor, Datum *item);

// operators.c
bool data_equal(Datum a, Datum b);
Datum compute_unary(World *world, Operator op, Datum a);
Datum compute_binary(World *world, Operator op, Datum a, Datum b);

// printing.c
const char *datum_type(Datum datum);
void datum_print(World *world, Buffer *out, Datum datum);

// builtins.c
Datum apply_builtin(World *world, Text name, Data arguments);

// calls.c
Datum apply_function(World *world, Datum callee, Data arguments);
Datum apply_method(World *world, Datum receiver, const char *name, Data arguments);
Datum apply_super(World *world, Activation *caller, const char *name, Data arguments);
Datum instantiate(World *world, const char *class_name, Data arguments);
bool datum_has_type(World *world, Datum datum, const char *type);
void declare_statics(World *world, const AstClass *class);
Binding *find_static(World *world, const char *qualified_name);
bool datum_has_method(Datum datum, const char *name);

// expressions.c
Datum constant_datum(Constant constant);
Datum evaluate_expression(World *world, Activation *call, const AstNode *node);
bool evaluate_condition(World *world, Activation *call, const AstNode *node);
Datum evaluate_function(World *world, const Activation *call, const AstFunction *code);

// statements.c
typedef enum { GOES_ON, BREAKS, CONTINUES, JUMPS, RETURNS, YIELDS } Completion;
Completion execute_statement(World *world, Activation *call, const AstNode *node);
