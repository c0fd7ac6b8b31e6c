// What the program asks of JavaScript beyond WASI. web/wasm/program.ts is the other side.
//
// An import can give only a number. One that has bytes to give keeps them as its answer, which
// host_answer() then fetches.
#pragma once

#include "base/arena.h"
#include "base/text.h"

#define IMPORT(name) __attribute__((import_module("ite"), import_name(name)))
#define EXPORT(name) __attribute__((export_name(name)))

// The bytes are followed by a NUL, and belong to the caller, who frees them.
char *host_answer(size_t *length);
Text host_answer_in(Arena *arena);

// The deepest syntax tree that the engine's stack can hold.
IMPORT("treeHeight") uint32_t host_tree_height(void);

// Answers with the file's path without links, if there is such a file.
IMPORT("resolve") bool host_resolve(const char *path);

// Makes a folder that is removed when the command ends. Gives 0 or an errno value. If the folder is
// there already and `waits`, it goes on trying for some seconds.
IMPORT("lock") int host_lock(const char *path, bool waits);

// Gives a GraphvizEnd, and answers with the output or the problem.
IMPORT("graphviz")
int host_graphviz(const char *dot, size_t length, const char *engine, const char *format);

// Calls the export `runJob` in a copy of the program. Gives that copy's exit status or one of
// these, and answers with what it handed to host_reply().
enum { JOB_TIMED_OUT = -1, JOB_CRASHED = -2 };
IMPORT("fork") int host_fork(const void *jobs, size_t index, unsigned seconds);
IMPORT("reply") void host_reply(const char *bytes, size_t length);
