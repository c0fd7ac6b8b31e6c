// The tier that compiles hot code to machine code. docs/jit.md describes it, and jit.c is the place
// to start reading. It leaves all other code to the superinstructions.
#pragma once

#include "vm/tier.h"

#if defined(__x86_64__) && defined(__linux__)
#define HAS_JIT 1
#else
#define HAS_JIT 0
#endif

extern const Tier jit_tier;
