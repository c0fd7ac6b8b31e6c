// Pictures: a command writes dot, and Graphviz turns it into the format that was asked for.
#pragma once

#include "base/file.h"
#include "cli/command.h"
#include "tools/draw/view.h"

// Whether the format is dot, svg, png, pdf or tikz.
bool format_is_picture(const Invocation *invocation);

// Closes the capture and writes its dot to the invocation's output. `advice`, unless NULL, says
// how to get a smaller graph where this one is too large.
Status write_picture(Invocation *invocation, Capture *dot, const char *advice);

// The same for a view, with the hints and the blanks that the options ask for.
Status write_view_picture(Invocation *invocation, View *view, const char *advice);

// Whether `--blank` names this part.
bool leaves_blank(const Invocation *invocation, const char *part);
