// Writes a random program that compiles. The same seed always gives the same text.
//
// Ite has no static types, but the generator keeps some, so that most programs run to their end.
// Loops count, and calls and backward jumps pay from a store of fuel. Each program leaves out a
// random part of the language, which makes the rest meet more often, and some contain mistakes.
#pragma once

#include "base/arena.h"
#include "base/text.h"

Text generate_program(Arena *arena, uint64_t seed);
