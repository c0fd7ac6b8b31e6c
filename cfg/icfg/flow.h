// What the files of the flow analysis share. An abstract value stands for all the values that one
// place in the program makes, and a cell for all the instances of one variable, one field of an
// abstract object, or the elements of an abstract list or map. Numbers, bools and nil lead to no
// code, and are not followed.
#pragma once

#include "base/table.h"
#include "cfg/icfg/solver.h"
#include "cfg/icfg/targets.h"

typedef enum {
    ABSTRACT_DONE,
    ABSTRACT_FUNCTION,  // `index` is the function
    ABSTRACT_GENERATOR, // likewise
    ABSTRACT_BUILTIN,
    ABSTRACT_INSTANCE,  // `index` is the class
    ABSTRACT_CONTAINER, // a list or map; from here on `index` is the cell of what it holds
    ABSTRACT_SEQUENCE,  // a string or range
    ABSTRACT_ITERATOR,
    ABSTRACT_REF,
    ABSTRACT_WEAK,
} AbstractKind;

typedef struct {
    AbstractKind kind;
    uint32_t index;
    uint32_t maker; // tells apart instances of one class; 0 for those of a store
} AbstractValue;

typedef struct {
    Cell variables; // the first
    Cell returned;  // of a generator: what it yields
    Bitset listed;  // the targets of all its operations, each by its `target_number`
    bool is_entered;
    bool has_final_targets;
} FunctionCells;

typedef struct Use Use;

typedef struct {
    Arena *arena; // for the results; everything else is in the solver's
    const Cfg *cfg;
    FunctionTargets *results;
    Solver solver;
    bool is_coarse; // one abstract object for each class, and one for all containers

    VECTOR(AbstractValue) values;
    Table value_numbers, constant_cells, field_cells;
    FunctionCells *functions;
    Cell globals, shared_contents;
    Cell sequence_contents;
    Cell stored_contents;  // NO_INDEX until `persistent()` is called
    Indexes newly_entered; // functions whose operations have no rules yet
    VECTOR(Use *) uses;    // each at its number less 1; a function's stand together and in order
} Flow;

// One operation, as the rules see it.
struct Use {
    Flow *flow;
    uint32_t number, function, block;
    const Operation *operation;
    OperationTargets *targets;
    Bitset linked;            // the targets whose flows are in place, each by its `target_number`
    const Operand *arguments; // of a call
    uint32_t argument_count;
    Cell result;
    Cell contents;    // of the object that it makes; NO_INDEX until it makes one
    bool opens_store; // it may call `persistent()`
};

// A number of its own for each target.
static inline uint32_t target_number(Target target)
{
    return target.index * (TARGET_BUILTIN + 1) + target.kind;
}

// targets.c: the whole analysis. The flow and its cells are in `scratch`, the targets in `arena`.
Flow *flow_analyse(Arena *arena, Arena *scratch, const Cfg *cfg);

// flow.c: values and cells.

void flow_start(Flow *flow);
uint32_t flow_value(Flow *flow, AbstractKind kind, uint32_t index);
uint32_t flow_instance(Flow *flow, uint32_t class_index, uint32_t maker);
uint32_t flow_sequence(Flow *flow);
Cell flow_operand(Flow *flow, uint32_t function, Operand operand);

// NO_INDEX unless the value is an instance with that field.
Cell flow_field(Flow *flow, uint32_t value, const char *name);

// The cell of what the value holds if it is of that kind, else NO_INDEX.
Cell flow_contents(const Flow *flow, uint32_t value, AbstractKind kind);

// The same for whatever can be indexed.
Cell flow_elements(const Flow *flow, uint32_t value);

// Makes a new object the result, and gives the cell of what it holds.
Cell use_make(Use *use, AbstractKind kind);
void use_give(Use *use, uint32_t value);
void use_watch(Use *use, Operand operand, void (*apply)(const Rule *, uint32_t), Cell cell);
Cell use_cell(const Use *use, Operand operand);

// rules.c: what each operation does to the cells.

void add_rules(Use *use);
void rule_read_element(const Rule *rule, uint32_t value);
void rule_write_element(const Rule *rule, uint32_t value);
void rule_copy(const Rule *rule, uint32_t value);

// calls.c: the operations that may run code.

void flow_enter(Flow *flow, uint32_t function);
void add_call_rules(Use *use);
void add_finalizer_rules(Use *use, uint32_t instance); // of one that the operation makes

// builtin_rules.c

void add_builtin_rules(Use *use, Builtin builtin);
