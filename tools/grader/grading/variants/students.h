// Who is in a class. A name passes through rosters, archives and file systems, and each may spell
// it in its own way.
#pragma once

#include "base/text.h"

// What all spellings of a name share: Latin letters in lower case and without accents, and one
// space for each run of spaces, `_` and `-`. Variants are seeded by it, so it may never change.
const char *student_key(Arena *arena, const char *name);

// The name of the folder, or that of the file without its extension. The path has no last slash.
const char *student_of_submission(Arena *arena, const char *path);

// Both give NULL, or what is wrong. A roster is a list with a name on each line, a spreadsheet's
// table, or a folder that has a folder for each student.
const char *roster_read(Arena *arena, const char *path, Names *students);
const char *roster_check(Arena *arena, Names students);
