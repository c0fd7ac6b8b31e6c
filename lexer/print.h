// A file's tokens, written out. None of them may be a stray.
#pragma once

#include <stdio.h>

#include "lexer/token.h"

void tokens_write_text(FILE *out, const Tokens *tokens);
void tokens_write_json(FILE *out, const Tokens *tokens);
