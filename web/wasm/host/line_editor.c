// Reads the stepper's commands from a terminal; see include/histedit.h.
#include <histedit.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/arena.h"

typedef const char *(*PromptText)(EditLine *editor);

struct EditLine {
    FILE *in, *out;
    void *client_data;
    PromptText prompt;
    char *line;
    size_t capacity;
};

EditLine *el_init(const char *name, FILE *in, FILE *out, FILE *errors)
{
    (void)name, (void)errors;
    EditLine *editor = memory_allocate(1, sizeof *editor);
    *editor = (EditLine){.in = in, .out = out};
    return editor;
}

void el_set(EditLine *editor, int setting, ...)
{
    va_list values;
    va_start(values, setting);
    if (setting == EL_CLIENTDATA)
        editor->client_data = va_arg(values, void *);
    if (setting == EL_PROMPT)
        editor->prompt = va_arg(values, PromptText);
    va_end(values);
}

void el_get(EditLine *editor, int setting, void *client_data)
{
    (void)setting;
    *(void **)client_data = editor->client_data;
}

const char *el_gets(EditLine *editor, int *length)
{
    fputs(editor->prompt(editor), editor->out);
    fflush(editor->out);
    *length = (int)getline(&editor->line, &editor->capacity, editor->in);
    return *length < 0 ? NULL : editor->line;
}

void el_end(EditLine *editor)
{
    free(editor->line);
    free(editor);
}
