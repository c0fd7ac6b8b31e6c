// As much of libedit as cli/prompt.c uses. The terminal itself edits the line, without a history.
#pragma once

#include <stdio.h>

typedef struct EditLine EditLine;
typedef FILE History;
typedef int HistEvent;

enum { EL_CLIENTDATA, EL_PROMPT, EL_EDITOR, EL_SIGNAL, EL_HIST };

EditLine *el_init(const char *name, FILE *in, FILE *out, FILE *errors);
void el_set(EditLine *editor, int setting, ...);
void el_get(EditLine *editor, int setting, void *client_data);
const char *el_gets(EditLine *editor, int *length);
void el_end(EditLine *editor);

enum { history, H_SETSIZE, H_SETUNIQUE, H_ENTER };

#define history_init() stdin
#define history(history, event, ...) ((void)(event))
#define history_end(history) ((void)0)
