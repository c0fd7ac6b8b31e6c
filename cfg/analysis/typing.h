// Ite checks types at run time, so almost any operation can fail. Where the types of its operands
// are known, we can tell that it will not, and only then may a pass remove or move it.
#pragma once

#include "cfg/cfg.h"

// The types that a value may have, as a set. It is empty for a value that is never made.
typedef uint16_t Types;

enum {
    TYPE_NIL = 1 << CONSTANT_NIL,
    TYPE_BOOL = 1 << CONSTANT_BOOL,
    TYPE_DONE = 1 << CONSTANT_DONE,
    TYPE_INT = 1 << CONSTANT_INT,
    TYPE_FLOAT = 1 << CONSTANT_FLOAT,
    TYPE_STRING = 1 << CONSTANT_STRING,
    TYPE_LIST = TYPE_STRING << 1,
    TYPE_MAP = TYPE_STRING << 2,
    TYPE_RANGE = TYPE_STRING << 3,
    TYPE_FUNC = TYPE_STRING << 4,
    TYPE_OTHER = TYPE_STRING << 5, // instances, generators, refs and the rest

    TYPE_NUMBER = TYPE_INT | TYPE_FLOAT,
    TYPE_OBJECT = TYPE_LIST | TYPE_MAP | TYPE_FUNC | TYPE_OTHER, // its lifetime can be seen
    TYPE_ANY = 2 * TYPE_OTHER - 1,
};

bool types_within(Types types, Types allowed);

// "int", "number" for an int or a float, and so on. NULL for any other set.
const char *types_name(Types types);

// Of a constant, a function or a built-in. Any other operand may be anything.
Types literal_types(Operand operand);

// BUILTIN_COUNT unless this calls a built-in by its name, with a number of arguments that fits.
Builtin called_builtin(const Operation *operation);

// NO_INDEX unless this calls a file-level function in the same way.
uint32_t called_function(const Cfg *cfg, const Operation *operation);

// The rules below look at two operands at most: the first ones, or those after a built-in's name.
// Gives operand 0 or 1 of those, or an OPERAND_NONE.
Operand typed_operand(const Operation *operation, uint32_t index);

// What the operation gives if it succeeds. The state of a loop has the types of its source.
Types result_types(const Operation *operation, Types a, Types b);
bool operation_can_fail(const Operation *operation, Types a, Types b);

typedef struct FunctionTypes {
    Types *variables; // all that each may ever hold
    Types returned;   // by a call
} FunctionTypes;

// One for each function. It is exact for each version of a variable in SSA form.
FunctionTypes *find_types(Arena *arena, const Cfg *cfg);
