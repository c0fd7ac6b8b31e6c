// The two mistakes of manual memory management, found and named.
#pragma once

#include "vm/heap/collectors/endings.h"

// A list, map or instance that free() has not ended.
bool awaits_free(const Object *object);

// False, after ending the run, if the instruction would use an object that has been freed.
bool check_for_dangling_use(Heap *heap, const Instruction *instruction);

// One warning for each place that made objects which were never freed, and are not marked.
void report_leaks(const Cells *cells, const Heap *heap, Diagnostics *diagnostics);
