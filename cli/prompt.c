// Lines come from libedit where a person types them. From a pipe they are echoed after the prompt,
// so that the output reads as the same dialogue.
#include "cli/prompt.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HISTORY_LENGTH = 1000 };

typedef struct {
    Invocation *invocation;
    EditLine *editor; // NULL for a pipe
    History *history;
    const char *prompt;
    char *line;
    size_t capacity;
    struct sigaction old_action;
} Prompt;

// A signal handler can reach nothing but a global.
static volatile sig_atomic_t interrupted; // NOLINT(*-avoid-non-const-global-variables)

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
}

// Ctrl-C must break off the line editor's read, but no write.
static void catch_interrupts(int flags)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = flags};
    sigaction(SIGINT, &action, NULL);
}

static const char *prompt_text(EditLine *editor)
{
    Prompt *prompt;
    el_get(editor, EL_CLIENTDATA, &prompt);
    return prompt->prompt;
}

// Ctrl-C drops the line that is being typed, and asks again.
static const char *edited_line(Prompt *prompt)
{
    const char *line;
    int length;
    catch_interrupts(0);
    while (!(line = el_gets(prompt->editor, &length))) {
        bool was_interrupted = length < 0 && errno == EINTR;
        putc('\n', stdout);
        if (!was_interrupted)
            break;
    }
    catch_interrupts(SA_RESTART);
    if (!line)
        return NULL;
    char *copy = arena_copy(prompt->invocation->arena, line, strcspn(line, "\r\n"));
    HistEvent event;
    if (copy[0])
        history(prompt->history, &event, H_ENTER, copy);
    return copy;
}

static const char *piped_line(Prompt *prompt)
{
    if (getline(&prompt->line, &prompt->capacity, stdin) < 0)
        return NULL;
    prompt->line[strcspn(prompt->line, "\r\n")] = '\0';
    Text line = text_without_byte_order_mark(text_of(prompt->line));
    Buffer echo = {0};
    buffer_add_string(&echo, prompt->prompt);
    buffer_add_visible(&echo, line);
    fprintf(prompt->invocation->out, "%.*s\n", TEXT_ARGUMENTS(text_trim(buffer_text(&echo))));
    buffer_free(&echo);
    return line.bytes;
}

static const char *ask(void *context, const char *text)
{
    Prompt *prompt = context;
    prompt->prompt = text;
    if (!flush_output(prompt->invocation))
        return NULL;
    return prompt->editor ? edited_line(prompt) : piped_line(prompt);
}

static void start_editor(Prompt *prompt)
{
    setlocale(LC_CTYPE, ""); // so that names such as `größe` can be typed
    HistEvent event;
    prompt->history = history_init();
    prompt->editor = el_init("ite", stdin, stdout, stderr);
    if (!prompt->history || !prompt->editor)
        out_of_memory();
    history(prompt->history, &event, H_SETSIZE, HISTORY_LENGTH);
    history(prompt->history, &event, H_SETUNIQUE, 1);
    el_set(prompt->editor, EL_CLIENTDATA, prompt);
    el_set(prompt->editor, EL_PROMPT, prompt_text);
    el_set(prompt->editor, EL_EDITOR, "emacs");
    el_set(prompt->editor, EL_SIGNAL, 1);
    el_set(prompt->editor, EL_HIST, history, prompt->history);
    puts("Type `step`, and then Enter for each further stop. `help` lists the commands.");
}

Terminal prompt_open(Invocation *invocation)
{
    Prompt *prompt = ARENA_NEW(invocation->arena, Prompt);
    prompt->invocation = invocation;
    bool is_on_screen = isatty(fileno(invocation->out));
    if (is_on_screen && isatty(STDIN_FILENO))
        start_editor(prompt);
    sigaction(SIGINT, NULL, &prompt->old_action);
    catch_interrupts(SA_RESTART);
    return (Terminal){.out = invocation->out,
                      .is_coloured = is_on_screen && invocation->message_style == MESSAGES_COLOURED,
                      .context = prompt,
                      .ask = ask,
                      .interrupted = &interrupted};
}

void prompt_close(Terminal *terminal)
{
    Prompt *prompt = terminal->context;
    sigaction(SIGINT, &prompt->old_action, NULL);
    if (prompt->editor) {
        el_end(prompt->editor);
        history_end(prompt->history);
    }
    free(prompt->line);
}
