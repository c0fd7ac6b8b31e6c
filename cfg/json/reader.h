// What the parts of the reader share. A fault never stops it: each function gives a harmless value
// instead, so that one run lists several faults, and the caller looks at the count in the end.
#pragma once

#include <jansson.h>

#include "base/table.h"
#include "cfg/cfg.h"

// The key that a value has in its object, for messages, beside the value: NULL if it is missing or
// null, which mean the same.
typedef struct {
    const char *key;
    json_t *value;
} Field;

typedef struct {
    Arena *arena;
    Arena scratch;
    Diagnostics *diagnostics;
    uint32_t json_file, source_file;
    uint32_t fault_count;
    Cfg *cfg;
    Table functions, globals, classes; // indexes by name

    // Where we are, for messages.
    const char *owner_kind, *owner; // "function" or "class", and its name; or NULL
    const char *block;              // or NULL
    uint32_t operation;             // or NO_INDEX

    // Of the function that is being read.
    Function *function;
    Table variables, blocks;
    Jump *jumps;
    uint32_t jump_count;
} Reader;

// fields.c

// Reports with the function, block and operation in front.
void reader_fault(Reader *reader, const char *format, ...) PRINTF_LIKE(2);
void reader_unknown(Reader *reader, const char *what, const char *name, const char *suggestion);

Field field_of(json_t *object, const char *key);
Field field_required(Reader *reader, json_t *object, const char *key);
Field field_item(Field array, size_t index);

// These report a value of the wrong type, and take it as missing: 0, false, NULL or the fallback.
size_t field_length(Reader *reader, Field field);
bool field_flag(Reader *reader, Field field);
uint32_t field_number(Reader *reader, Field field, uint32_t fallback);
const char *field_name(Reader *reader, Field field);

// An item of an array may not be missing.
json_t *item_object(Reader *reader, Field array, size_t index);
const char *item_name(Reader *reader, Field array, size_t index);

// The index of a function, class or block; NO_INDEX if it is missing or, reported, unknown.
uint32_t field_reference(Reader *reader, Field field, const Table *table, const char *what);

// Enters a name, or reports that it is there already.
bool reader_declare(Reader *reader, Table *table, const char *what, const char *name,
                    uint32_t index);

// read_positions.c

Range read_range(Reader *reader, Field field);
void read_operation_positions(Reader *reader, json_t *object, Operation *operation);
Label *read_labels(Reader *reader, json_t *object);
void read_jump_table(Reader *reader, json_t *function);
const Jump *read_jump(Reader *reader, json_t *object);

// read_operation.c

Operand read_operand(Reader *reader, Field field);
Operation *read_operation(Reader *reader, json_t *object);

// read_function.c

// NO_INDEX where the object has no scope, or the function no table of scopes.
uint32_t read_scope(Reader *reader, json_t *object);
void read_function(Reader *reader, json_t *object, Function *function);

// derive.c

// Fills in what the file may leave out, from how its operations use things.
void derive_variables(Reader *reader, uint32_t declared_count);
void derive_operation_scopes(Function *function);
void derive_functions(Arena *scratch, Cfg *cfg);
const char *derive_bare_name(Arena *arena, const char *name);
