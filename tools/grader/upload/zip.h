// Writes a zip archive with minizip. Every entry has the same date, so the same files give the same
// bytes.
#pragma once

#include "base/arena.h"
#include "base/text.h"

typedef struct {
    const char *name;
    Text contents;
    bool is_executable;
} ZipEntry;

typedef VECTOR(ZipEntry) ZipEntries;

// Writes the file whole or not at all. Gives 0 or an errno value.
int zip_write(Arena *arena, const char *path, ZipEntries entries);
