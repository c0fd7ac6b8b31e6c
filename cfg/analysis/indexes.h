// Sets as ascending lists of indexes.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

void indexes_append(Arena *arena, Indexes *list, const Indexes *more);
void indexes_sort(Indexes *indexes);
bool indexes_contain(const Indexes *ascending, uint32_t index);
