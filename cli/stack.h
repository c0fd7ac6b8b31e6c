// The phases recurse over syntax trees, which takes a larger stack than most systems give.
#pragma once

// Calls `work` on a stack that holds the deepest tree. Where no such stack can be had, the front
// end is told to refuse the trees that would not fit.
void call_with_large_stack(void (*work)(void *context), void *context);
