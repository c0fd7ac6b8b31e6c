// What `ite grade` reads and writes, for cli/overwrite.h.
#pragma once

#include "cli/command.h"
#include "tools/grader/grading/assignment.h"

Status check_grading_files(Invocation *invocation, const Assignment *assignment);
