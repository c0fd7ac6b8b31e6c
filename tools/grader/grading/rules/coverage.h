// What ran in a test, so that code which is only there to please a `require` does not count.
#pragma once

#include "tools/grader/grading/rules/rules.h"
#include "vm/observer.h"

// Counts only while the top level stands in `counted_file`.
TestCoverage *coverage_new(Arena *arena, const CompiledProgram *compiled, uint32_t counted_file);
Observer coverage_observer(TestCoverage *coverage);

// The rest is for after the runs.
bool coverage_has_operation(const TestCoverage *coverage, uint32_t function, uint32_t block,
                            uint32_t operation);

// Whether an operation, an operand or a jump inside this range of file 0 ran.
bool coverage_touches(TestCoverage *coverage, Range range);

// Whether the function was entered while it was active already.
bool coverage_has_recursion(const TestCoverage *coverage, uint32_t function);
