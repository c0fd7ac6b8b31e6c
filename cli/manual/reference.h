// The reference has one outline and one text. A Markup says how a format spells each part.
#pragma once

#include "cli/table.h"

// In prose, `backquotes` mark code.
typedef struct {
    void (*heading)(FILE *out, int level, const char *title); // level 1 or 2
    void (*paragraph)(FILE *out, const char *prose);
    void (*item)(FILE *out, const char *code, const char *prose);
    void (*listing)(FILE *out, Names lines);
} Markup;

void write_reference(Arena *arena, FILE *out, const Markup *markup);
