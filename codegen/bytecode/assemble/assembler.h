// What the parts of the assembler share.
#pragma once

#include "codegen/bytecode/assemble/symbols.h"
#include "codegen/bytecode/pools.h"

// An instruction as it is written. Its site is made at the end of the function, when we know
// whether that has step marks.
typedef struct {
    const char *label, *quote; // or NULL
    bool has_place;
    Site site;
} Written;

// The function that is being read.
typedef struct {
    uint32_t index;
    Code *code;
    Symbols slots, captures, labels;
    VECTOR(Range) places; // of each instruction, in the listing
    VECTOR(Written) written;
    Written coming;     // what stood before the next instruction
    bool lacks_default; // the last instruction is a `switch` that still takes cases
} Body;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Bytecode *bytecode;
    Pools pools;
    Line line;
    Symbols mnemonics, builtins, functions, classes, globals, files;
    uint32_t source;      // the file that positions refer to
    uint32_t class_index; // that `.field` and `.method` add to
    Range **places;       // for the verifier
    Body body;
} Assembler;

void read_directive(Assembler *assembler, Word directive);
void read_instruction(Assembler *assembler, Word mnemonic, bool starts_step);

// Declares the slot of a variable, or the two of a loop, and gives the first.
uint32_t add_slot(Assembler *assembler, Symbol *symbol, Slot slot);
uint32_t mention_global(Assembler *assembler, Word word, bool defines);

// `@2:10`, `2:8-2:13` and `scope 1`, each with its default where it is left out.
Position take_position(Line *line);
Range take_range(Line *line, uint32_t file);
uint32_t take_scope(Line *line);

void begin_body(Assembler *assembler, uint32_t function);
void end_body(Assembler *assembler);
void end_cases(Assembler *assembler);
