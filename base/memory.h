// Allocation that cannot fail: the phases never test for NULL, because running out of memory
// leaves through a handler. The VM's heap is separate and has its own limit.
#pragma once

#include <stddef.h>

// Defined by whoever embeds the phases: the `ite` command, a unit test, a fuzzer.
_Noreturn void out_of_memory(void);

// Zeroed room for `count` items. Release it with free().
void *memory_allocate(size_t count, size_t item_size);

// Like realloc(): added room is not zeroed.
void *memory_resize(void *memory, size_t count, size_t item_size);

// count * item_size; a product that overflows is out of memory.
size_t memory_size(size_t count, size_t item_size);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
