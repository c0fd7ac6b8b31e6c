// A second opinion on what a program does, written from docs/language.md. It walks the syntax tree
// and looks names up as it goes. Of what name resolution adds to the tree, it reads only the
// spelling `Class.member` and the type that a call names. It calls nothing of
// lang/, cfg/, codegen/ or vm/. It frees nothing, so it knows no `weak`, `finalize` or `free`.
#pragma once

#include "cfg/order.h"

typedef enum {
    EVALUATION_FINISHED,
    EVALUATION_FAILED,
    EVALUATION_TOO_DEEP,
    EVALUATION_GAVE_UP, // the effort ran out
} EvaluationEnd;

typedef struct {
    const Order *order;
    Text input;
    Names arguments;
    uint64_t max_depth;
    int64_t effort; // one for each node visited, and for each byte or element made or printed
} EvaluationOptions;

typedef struct {
    EvaluationEnd end;
    Text output;
    Position at; // of the error; line 0 where the language names no place
} Evaluated;

Evaluated evaluate_program(Arena *arena, const Ast *ast, const EvaluationOptions *options);
