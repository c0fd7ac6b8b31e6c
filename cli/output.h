// Where a command's result goes. A file appears whole or not at all.
#pragma once

#include "cli/command.h"

// Sets `invocation->out`.
Status output_open(Invocation *invocation);

// Keeps or discards the result of a command that ended with `status`. Gives that status, or
// STATUS_USAGE after reporting that the result could not be written.
Status output_close(Invocation *invocation, Status status);

// For an end without output_close(). It may be called from a signal handler.
void output_abandon(void);

// One more file for output_abandon() to remove, or NULL.
void output_guard_draft(const char *path);

// The path of `name` in the folder that holds `path`.
const char *path_beside(Arena *arena, const char *path, const char *name);

// Unlike realpath(), this follows a link to a file that does not exist yet.
const char *follow_links(Arena *arena, const char *path);
