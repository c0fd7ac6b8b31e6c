// A submission as people hand it in: in a wrapping folder, with other letter case in its names,
// among an editor's litter, or as one bare file.
#pragma once

#include <stdio.h>

#include "grader/test_file.h"

typedef struct {
    const char *folder;
    Names files;         // relative to `folder`; with the links that stay inside it
    Names refused_links; // those that lead out
    bool is_one_file;    // which then stands for whichever file a test names
    bool is_blank;       // every file is empty and every pass changes nothing
    const char *problem; // why nothing of it can be read; or NULL
} Submission;

Submission submission_open(Arena *arena, const char *path);

// The files that could be meant by a name. Only a single one is an answer.
Names submission_candidates(Arena *arena, const Submission *submission, const char *name);

// The folders that all files stand in, with their last slash.
Text submission_wrapping(const Submission *submission);

// Gives the path of the one file that is meant, or tells `feedback` why there is none.
const char *submission_find(Arena *arena, const Submission *submission, const char *name,
                            FILE *feedback);

// Says nothing unless that file is UTF-16. For a pass, which may well be any other binary file.
void submission_tell_of_utf16(Arena *arena, const Submission *submission, const char *name,
                              FILE *feedback);

// Gives the text without a byte-order mark, or tells `feedback` why it cannot.
bool submission_read(Arena *arena, const Submission *submission, const char *name, NamedText *file,
                     FILE *feedback);

void submission_print_contents(FILE *out, const Submission *submission);
