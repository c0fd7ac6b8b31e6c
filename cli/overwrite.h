// No command replaces a file that it reads or would read. Before any work, it names the files that
// it will write and then those that it may read. Each call gives STATUS_USAGE after a clash, which
// is reported only once.
#pragma once

#include "cli/command.h"

// `option` is the one that asks for the file, such as "-o". The path may be NULL.
Status will_write(Invocation *invocation, const char *path, const char *option);

Status will_read(Invocation *invocation, const char *path);

// Every file that is in the folder or below it now.
Status will_read_folder(Invocation *invocation, const char *folder);

// A test's source, NAME.in and NAME.out. Under `--update`, NAME.out is a result and no input.
Status will_read_test(Invocation *invocation, const char *path);

// The operands, standard input and `--input`. Call it again after each will_write().
Status will_read_arguments(Invocation *invocation);
