// Writing LaTeX: whatever a program's text holds, it stays text on the page.
#pragma once

#include <stdio.h>

#include "base/text.h"

// The result needs no package, and reads the same in the font encodings OT1 and T1. A character
// that pdflatex has no glyph for is shown as its Ite escape, such as \u{3BB}.
void latex_write_text(FILE *out, Text text);

// The same where TikZ is loaded, so that it can draw the arrows of a legend.
void latex_write_picture_text(FILE *out, Text text);
