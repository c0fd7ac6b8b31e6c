// A submission as people hand it in: in a wrapping folder, with other letter case in its names,
// among an editor's litter, or as one bare file.
#pragma once

#include <stdio.h>

#include "tools/grader/test_file.h"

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

// Says nothing if that file is text. It is only a hint for a pass that failed, which may be binary.
void submission_tell_of_encoding(Arena *arena, const Submission *submission, const char *name,
                                 FILE *feedback);

// Gives the file's bytes, or tells `feedback` why it cannot. Their reader checks that they are
// text, since only it knows where the comments are: see base/encoding.h.
bool submission_read(Arena *arena, const Submission *submission, const char *name, NamedText *file,
                     FILE *feedback);

void submission_print_contents(FILE *out, const Submission *submission);
