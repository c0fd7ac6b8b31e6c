// The generator's state. Its types are letters:
//
//   i int      f float    b bool      s string    a anything    o an instance
//   l a list of three or more ints    k a list of two or more things, a sack
//   m a map of ints with the keys 0 and "k"       r a ref to an int
//   u a function from int to int      g a generator or iterator of ints
//   y a function from int to g        w a weak reference
#pragma once

#include "base/arena.h"
#include "base/text.h"
#include "tests/random/dice.h"

enum { UNUSABLE = '-', FOR_IN_BODY = '|' }; // in place of a type

typedef enum { ASSIGNABLE, READ_ONLY, CONSTANT_NAME } Mutability; // a loop's counter is read only

typedef struct {
    const char *name;
    char type;
    Mutability mutability;
    uint32_t stamp, block; // stamps rise through the text; the file is block 0
} Known;

// A label that jumps can go back to, or a `goto` that waits for its label.
typedef struct {
    uint32_t name;
    uint32_t stamp; // of the `goto`; of a label, of what must be in scope at a jump to it, or 0
} Landing;

// What a production needs, and what a place in the program allows.
enum {
    CALLS = 1 << 0,
    SUPER = 1 << 1,
    LOOP = 1 << 2,
    BREAK = 1 << 3,
    YIELD = 1 << 4,
    RETURN_VALUE = 1 << 5,
    RETURN_NOTHING = 1 << 6,
    TOP = 1 << 7,
    // These hold for a whole program.
    MISTAKES = 1 << 8,
    LIFETIMES = 1 << 9,
    JUMPS = 1 << 10,
    STATICS = 1 << 11, // the classes S and T
    POOLS = 1 << 12,   // the variable `home`
    WHOLE_PROGRAM = MISTAKES | LIFETIMES | JUMPS | STATICS | POOLS,
};

typedef struct {
    unsigned allows;
    uint32_t first_local; // in `scope`, after the parameters
    VECTOR(Landing) labels, gotos;
} Body;

typedef struct {
    Arena *arena;
    Dice dice;
    Buffer text;
    const char *types; // that this program uses
    VECTOR(Known) scope;
    Body body;
    uint32_t stamps, block, indentation, class_count;
    int statements_left;
} Writer;

// Expressions of depth 0 are variables and literals, and below that only literals.
enum { LITERAL = -1 };

typedef struct {
    char type; // or `*` for every type, `;` for a statement, or `!` for a last one
    uint32_t weight;
    unsigned needs;
    const char *pattern;
} Production;

// productions.c: ends with a weight of 0.
extern const Production productions[];

// patterns.c
void write_pattern(Writer *writer, const char *pattern, int depth);
void write_production(Writer *writer, char type, int depth);
void write_line(Writer *writer);
bool uses_type(const Writer *writer, char type);
char random_type(Writer *writer);

// scopes.c
const Known *pick_variable(Writer *writer, char type, Mutability most);
const char *choose_name(Writer *writer, char type);
void declare_name(Writer *writer, const char *name, char type, Mutability mutability);
void write_goto(Writer *writer);
void write_label(Writer *writer);
void write_waiting_labels(Writer *writer);

// hot_loops.c
void write_hot_loop(Writer *writer);

// statements.c
void write_statements(Writer *writer, uint32_t count);
void write_function(Writer *writer, const char *parameter, unsigned allows, const char *opening);
void write_rounds(Writer *writer);
void write_special(Writer *writer, char letter);
