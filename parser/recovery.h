// Recovery from syntax errors, by repair (after Burke and Fisher, 1987). Where the parser is stuck,
// a list of rules looks at the tokens around that place. The first to recognise the mistake
// explains it and edits the tokens into what was meant, and the parser runs again from a little
// earlier. Bison's `error` token would discard the very tokens that show what the mistake was.
//
// A correct program never meets these rules, so they are free to guess.
#pragma once

#include "parser/parser.h"

// Reports the syntax errors of a file, beginning with the one at which `first` is stuck. True if
// every repair was certain, so that what else is wrong with the repaired tokens is worth reporting.
bool recover(Tokens *tokens, const Parse *first, Diagnostics *diagnostics);
