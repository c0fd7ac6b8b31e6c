// The zip file from which Gradescope builds an autograder.
#pragma once

#include "tools/grader/grading/assignment.h"

typedef struct {
    const Assignment *assignment;
    const char *folder;   // the assignment's
    const char *tarball;  // the source of this version of Ite
    Names options;        // for `ite grade`, one word each
    const char *solution; // or NULL
    Text secret;          // of the course; it is packed only for variants
} Upload;

// Writes the file whole or not at all. Gives NULL, or what went wrong. `left_out` gets the files
// beside the assignment's setup.sh that it does not name.
const char *upload_write(Arena *arena, const Upload *upload, const char *path, Names *left_out);
