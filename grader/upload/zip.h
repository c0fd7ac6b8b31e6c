// Writes a zip archive without compression. Every entry has the same date, so the same files give
// the same bytes.
#pragma once

#include "base/buffer.h"

// A zeroed archive is empty.
typedef struct {
    Buffer entries, directory;
    uint32_t count;
} Zip;

void zip_add(Zip *zip, const char *name, Text contents, bool is_executable);

// Frees the archive's buffers. False past the format's limits of 65,535 files and 4 GiB.
bool zip_finish(Zip *zip, Arena *arena, Text *archive);
