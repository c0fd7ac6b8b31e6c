// What a student's command sees of the machine, as a command line for bubblewrap: the system and
// the toolchains read-only, a few folders in memory to write in, and no network.
#pragma once

#include "base/arena.h"
#include "base/text.h"

// Where a command finds the files that it is given, and where it works on its copy of them.
#define SANDBOX_GIVEN "/given"
#define SANDBOX_FOLDER "/tmp/submission"

enum { SANDBOX_BYTES = 512 << 20 };

typedef enum { MOUNT_SHOWN, MOUNT_SCRATCH, MOUNT_HIDDEN } MountKind;

typedef struct {
    const char *path; // absolute, and without links
    MountKind kind;
} Mount;

typedef struct {
    VECTOR(Mount) mounts;
    Names arguments;   // `bwrap` and its options
    Names environment; // ends in NULL
} Sandbox;

// `secrets` stay out of sight even where they lie in a folder that is shown, and so does Ite.
// Nothing in the folder `sealed` is shown for being on PATH. `allowed` are further folders to show.
const Sandbox *sandbox_plan(Arena *arena, const char *sealed, Names secrets, Names allowed);

// Whether something exists at this path, but not for a command in the sandbox.
bool sandbox_hides(Arena *arena, const Sandbox *sandbox, const char *path);

// The arguments, ending in NULL, that run a shell script. `given` is a file, a folder or NULL.
const char *const *sandbox_command(Arena *arena, const Sandbox *sandbox, const char *given,
                                   const char *script);
