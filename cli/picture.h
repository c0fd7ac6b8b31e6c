// Pictures: a command writes dot, and Graphviz turns it into the format that was asked for.
#pragma once

#include "base/file.h"
#include "cli/command.h"

// Whether the format is dot, svg, png or pdf.
bool format_is_picture(const Invocation *invocation);

// Closes the capture and writes its dot to the invocation's output. `advice`, unless NULL, says
// how to get a smaller graph when Graphviz runs out of time.
Status write_picture(Invocation *invocation, Capture *dot, const char *advice);
