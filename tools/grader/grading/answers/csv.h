// The one place that calls libcsv, so that a build without it has one file to replace.
#pragma once

#include "base/arena.h"
#include "base/text.h"

// The fields of one line, without their quotes.
Names csv_fields(Arena *arena, const char *line, char divider);
