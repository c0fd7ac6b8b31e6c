// The table of commands, and the prompt that looks them up.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "tools/stepper/terminal/session.h"

typedef struct {
    const char *name, *short_name;
    const char *argument; // "" for none; in brackets where it may be left out
    const char *help;
    Action *action;
    bool repeats; // at an empty line
} PromptCommand;

static Action do_help, do_quit;

static const PromptCommand commands[] = {
    {"step", "s", "[N]", "go to the next stop, into calls", do_step, true},
    {"next", "n", "[N]", "go to the next stop, over calls", do_next, true},
    {"line", "nl", "[N]", "go to the next line, over calls", do_line, true},
    {"finish", "f", "", "go on until this call returns or yields", do_finish, true},
    {"continue", "c", "", "go on to a breakpoint, a watch or the end", do_continue, true},
    {"back", "rs", "[N]", "go back to the stop before", do_back, true},
    {"goto", "g", "STEP", "go to a step, forwards or back", do_goto, false},
    {"restart", "r", "", "go back to the start", do_restart, false},
    {"stepi", "si", "[N]", "run one bytecode instruction", do_step_instruction, true},
    {"backi", "bi", "[N]", "go back one bytecode instruction", do_back_instruction, true},
    {"break", "b", "[LINE|FUNCTION]", "stop there; without one, at this line", do_break, false},
    {"watch", "w", "NAME", "stop when the variable's value changes", do_watch, false},
    {"delete", "d", "[N]", "remove a breakpoint or watch, or all of them", do_delete, false},
    {"breakpoints", "", "", "list the breakpoints and watches", do_breakpoints, false},
    {"print", "p", "NAME", "show a variable, or a part such as p.x or a[0]", do_print, false},
    {"locals", "", "", "show the variables of this call", do_locals, false},
    {"backtrace", "bt", "", "show the active calls and paused generators", do_backtrace, false},
    {"stack", "", "", "show the operand stack and this step's instructions", do_stack, false},
    {"block", "", "", "show the current basic block", do_block, false},
    {"list", "l", "", "show the source around this line", do_list, false},
    {"output", "", "", "show what has been printed up to here", do_output, false},
    {"help", "h", "", "show this list", do_help, false},
    {"quit", "q", "", "leave the stepper", do_quit, false},
};

PromptVerdict complain(Session *session, const char *format, ...)
{
    Arena arena = {0};
    Buffer shown = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_add_visible(&shown, text_of(arena_vformat(&arena, format, arguments)));
    va_end(arguments);
    fprintf(session->out, "%s\n", buffer_string(&shown));
    buffer_free(&shown);
    arena_free(&arena);
    return VERDICT_ASK_AGAIN;
}

bool parse_number(const char *text, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == '\0' && errno == 0 && *number > 0 &&
           *number <= INT64_MAX;
}

static PromptVerdict do_help(Session *session, const char *argument)
{
    (void)argument;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const PromptCommand *command = &commands[i];
        fprintf(session->out, "  %-2s  %s %-*s %s\n", command->short_name, command->name,
                21 - (int)strlen(command->name), command->argument, command->help);
    }
    fputs("An empty line repeats the last move. Ctrl-C stops a running program.\n", session->out);
    return VERDICT_ASK_AGAIN;
}

static PromptVerdict do_quit(Session *session, const char *argument)
{
    (void)session, (void)argument;
    return VERDICT_QUIT;
}

// As in gdb, the start of a name will do where only one command starts so.
static const PromptCommand *find_command(const char *word)
{
    const PromptCommand *started = NULL;
    size_t started_count = 0;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(word, commands[i].name) == 0 || strcmp(word, commands[i].short_name) == 0)
            return &commands[i];
        if (text_starts_with(text_of(commands[i].name), word)) {
            started = &commands[i];
            started_count++;
        }
    }
    return started_count == 1 ? started : NULL;
}

static PromptVerdict unknown_command(Session *session, const char *word)
{
    Suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        suggestion_offer(&suggestion, commands[i].name);
    if (suggestion.best)
        return complain(session, "There is no command `%s`. Did you mean `%s`?", word,
                        suggestion.best);
    return complain(session, "There is no command `%s`. `help` lists them.", word);
}

// Other ways to say it, mostly gdb's.
static const char *usual_words(Arena *arena, const char *line)
{
    static const char *const synonyms[][2] = {
        {"info locals", "locals"},     {"info breakpoints", "breakpoints"},
        {"info break", "breakpoints"}, {"where", "backtrace"},
        {"reverse-stepi", "backi"},    {"reverse-step", "back"},
        {"run", "continue"},           {"exit", "quit"},
    };
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (text_starts_with(text_of(line), synonyms[i][0]))
            return arena_format(arena, "%s%s", synonyms[i][1], line + strlen(synonyms[i][0]));
    return line;
}

static PromptVerdict obey(Session *session, Arena *arena, const char *line)
{
    size_t length = strcspn(line, " \t");
    const char *word = arena_copy(arena, line, length);
    const char *argument = line + length + strspn(line + length, " \t");
    const PromptCommand *command = find_command(word);
    if (!command)
        return unknown_command(session, word);
    bool is_needed = command->argument[0] && command->argument[0] != '[';
    if (argument[0] ? !command->argument[0] : is_needed)
        return complain(session, "Write it as `%s%s%s`.", command->name, is_needed ? " " : "",
                        command->argument);
    if (command->repeats) {
        buffer_clear(&session->repeatable_command);
        buffer_add_string(&session->repeatable_command, line);
    }
    return command->action(session, argument);
}

PromptVerdict obey_commands(Session *session)
{
    PromptVerdict verdict = VERDICT_ASK_AGAIN;
    while (verdict == VERDICT_ASK_AGAIN) {
        const char *typed = session->terminal->ask(session->terminal->context, "(ite) ");
        if (!typed)
            return VERDICT_QUIT;
        Text line = text_trim(text_of(typed));
        line = line.length > 0 ? line : buffer_text(&session->repeatable_command);
        Arena arena = {0};
        if (line.length > 0)
            verdict = obey(session, &arena,
                           usual_words(&arena, arena_copy(&arena, line.bytes, line.length)));
        arena_free(&arena);
    }
    return verdict;
}
