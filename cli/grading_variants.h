// The options of `ite grade` that only variants need: --secret, --roster and --student.
#pragma once

#include "cli/command.h"
#include "tools/grader/grading/marking.h"

// Checks them, and reads the secret into the marker and the roster into `students`.
Status set_up_variants(Invocation *invocation, Marker *marker, Names *students);
