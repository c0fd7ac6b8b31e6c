// The outline of the reference: what holds for every command, the shared options, each command.
#include "cli/manual/reference.h"

#include "cli/manual/manual.h"

typedef struct {
    const char *title, *paragraphs;
} Section;

static const Section sections[] = {
    {"Description",
     "Ite runs a small language and shows every stage on the way: tokens, syntax tree, "
     "control-flow graphs, bytecode and each step of a run. `ite FILE` is short for `ite run "
     "FILE`, and `ite --version` prints the version.\n"
     "Options stand before or after FILE, as `--name value` or `--name=value`. Where one is given "
     "twice the last counts, unless it is repeatable. `--` starts the program's own arguments. "
     "The same input always gives the same bytes out."},
    {"Files",
     "FILE is `.ite` source, a `.json` CFG, `.itb` bytecode or its `.ita` listing, wherever that "
     "holds enough for the command. Any other name is source, and `-` is standard input. `--as` "
     "says "
     "what FILE is, whatever its name, so that a pipe can carry any of the four: `ite cfg x.ite "
     "--format json | ./pass | ite run - --as cfg`.\n"
     "Results go to standard output, or with `-o PATH` to a file, which appears whole or not at "
     "all: a failed command leaves an existing PATH as it was. A report of a failure, such as "
     "that of `ite test`, is a result. The file keeps its permissions, a link is followed, and a "
     "device or FIFO is written directly. No command overwrites a file that it reads, however it "
     "finds that file: it refuses with status 2. A report may lie among the tests or in a "
     "submission, unless a pass is given that submission.\n"
     "`--format` defaults to the extension of `-o`, or else to the first format listed; any other "
     "choice defaults to its first. "
     "Without `--format`, an extension that plainly names a format which the command lacks is "
     "refused. The formats svg, png, pdf and tikz need Graphviz."},
    {"Messages",
     "Messages go to standard error. Each starts `FILE:LINE:COL: error:` (or `warning`, `note`), "
     "then shows the line with the range underlined and, where there is one, a hint. "
     "`--diagnostics json` gives one object a line. Colour appears only on a terminal, and never "
     "where `NO_COLOR` is set."},
    {"Limits of a run",
     "A step is one operation of the CFG, and a block without operations costs one step. A SIZE "
     "is in bytes, or ends in K, M or G. Under the same options a limit stops a program at the "
     "same place on every machine. `--max-steps N` also allows 100 times N units of work, and at "
     "least a million: bytes or elements copied, compared or printed, and objects marked by "
     "`gc()`."},
};

static const struct {
    const char *status, *meaning;
} statuses[] = {
    {"0", "fine"},
    {"1", "the program, a test or a comparison failed"},
    {"2", "wrong usage, a file that cannot be read or written, or a missing tool"},
    {"3", "the input was refused: a compile error, an invalid CFG or invalid bytecode"},
    {"4", "a run or Graphviz hit a limit, or memory ran out"},
};

typedef struct {
    Arena *arena;
    FILE *out;
    const Markup *markup;
} Writer;

static void write_paragraphs(const Writer *writer, const char *text)
{
    Names paragraphs = split(writer->arena, text, '\n');
    for (uint32_t i = 0; i < paragraphs.count; i++)
        if (*paragraphs.items[i])
            writer->markup->paragraph(writer->out, paragraphs.items[i]);
}

static void write_options(const Writer *writer, Options options)
{
    for (uint32_t i = 0; i < options.count; i++)
        writer->markup->item(writer->out, option_form(writer->arena, options.items[i]),
                             option_help(writer->arena, options.items[i]));
}

static void write_statuses(const Writer *writer)
{
    writer->markup->heading(writer->out, 1, "Exit status");
    write_paragraphs(writer, "A closed pipe ends `ite` by SIGPIPE, without a message. Otherwise:");
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        writer->markup->item(writer->out, statuses[i].status, statuses[i].meaning);
}

static void name_shared_options(const Writer *writer, const Command *command)
{
    const char *list = NULL;
    for (size_t i = 0; option_group(i); i++) {
        const OptionGroup *group = option_group(i);
        if (group->takes && command_takes(command, group))
            list = arena_format(writer->arena, "%s%s%s", list ? list : "", list ? ", " : "",
                                group->title);
    }
    if (list)
        write_paragraphs(writer, arena_format(writer->arena, "Shared options: %s.", list));
}

static void write_command(const Writer *writer, const Command *command)
{
    Arena *arena = writer->arena;
    writer->markup->heading(writer->out, 2, arena_format(arena, "ite %s", command->name));
    write_paragraphs(
        writer, arena_format(arena, "`%s`: %s.", command_form(arena, command), command->summary));
    write_paragraphs(writer, command->details);
    write_options(writer, command_own_options(arena, command));
    name_shared_options(writer, command);
    writer->markup->listing(writer->out, split(arena, command->examples, '\n'));
}

void write_reference(Arena *arena, FILE *out, const Markup *markup)
{
    Writer writer = {arena, out, markup};
    Commands commands = all_commands(arena);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        markup->heading(out, 1, sections[i].title);
        write_paragraphs(&writer, sections[i].paragraphs);
    }
    write_statuses(&writer);
    markup->heading(out, 1, "Shared options");
    for (size_t i = 0; option_group(i); i++) {
        markup->heading(out, 2, option_group(i)->title);
        write_options(&writer, group_options(arena, option_group(i), NULL));
    }
    markup->heading(out, 1, "Commands");
    for (uint32_t i = 0; i < commands.count; i++)
        write_command(&writer, commands.items[i]);
}
