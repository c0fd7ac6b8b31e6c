// What ran in a test, so that code which is only there to please a `require` does not count.
#pragma once

#include "tools/grader/grading/rules/rules.h"
#include "vm/observer.h"

// Counts only while the top level stands in `counted_file`.
Coverage *coverage_new(Arena *arena, const Compiled *compiled, uint32_t counted_file);
Observer coverage_observer(Coverage *coverage);

// The rest is for after the runs.
bool coverage_has_operation(const Coverage *coverage, uint32_t function, uint32_t block,
                            uint32_t operation);

// Whether an operation, an operand or a jump inside this range of file 0 ran.
bool coverage_touches(Coverage *coverage, Range range);

// Whether the function was entered while it was active already.
bool coverage_has_recursion(const Coverage *coverage, uint32_t function);
