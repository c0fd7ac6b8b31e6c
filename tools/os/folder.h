// The files of tests and submissions. They are listed in an order that is the same on every
// machine.
#pragma once

#include "base/arena.h"
#include "base/text.h"

enum { MOST_LISTED_ENTRIES = 1000000 };

typedef struct {
    Names files; // regular ones, relative to the folder
    Names links; // symbolic ones, which are not followed
} Listing;

// Leaves out `.git`, `__MACOSX` and the `._NAME` files of macOS. Gives 0 or an errno value, EFBIG
// past `limit` entries.
int folder_list(Arena *arena, const char *folder, size_t limit, Listing *listing);

// The `.ite` files of a listing, links too, except hidden ones.
Names listed_programs(Arena *arena, const Listing *listing);

// Whether a name is one of those that folder_list() leaves out.
bool is_litter(const char *name);

bool is_folder(const char *path);
const char *path_join(Arena *arena, const char *folder, const char *name);
void sort_names(Names *names);

// Whether the path is the other one, which may be NULL, or lies in it. Links are followed.
bool path_is_within(Arena *arena, const char *path, const char *other);

// Writes a file whole or not at all, and gives 0 or an errno value. A link keeps pointing at the
// file, and the file keeps its mode.
int file_replace(Arena *arena, const char *path, Text contents);
