// Whole files, in and out of memory.
#pragma once

#include <stdio.h>

#include "base/text.h"

// Both give 0 or an errno value: EFBIG past `limit` bytes, EISDIR for a folder. The contents are
// followed by a NUL.
int file_read(Arena *arena, const char *path, size_t limit, Text *contents);
int stream_read(Arena *arena, FILE *stream, size_t limit, Text *contents);

// Gives 0 or an errno value.
int file_write(const char *path, Text contents);

// What follows the last `/`.
const char *path_base_name(const char *path);

// In any letter case. `extension` starts with its dot.
bool path_has_extension(const char *path, const char *extension);

// Collects what a printer writes to a stream. It must not move while it is open.
typedef struct {
    FILE *stream;
    Buffer written;
} Capture;

FILE *capture_open(Capture *capture);
Text capture_close(Capture *capture, Arena *arena);
