// The reference in Markdown. Each part opens with the empty line that sets it apart.
#include <string.h>

#include "cli/manual/manual.h"
#include "cli/manual/reference.h"

static void write_prose(FILE *out, const char *prose)
{
    bool in_code = false;
    for (const char *c = prose; *c; c++) {
        in_code ^= *c == '`';
        if (!in_code && strchr("<*\\", *c))
            fputc('\\', out);
        fputc(*c, out);
    }
    fputc('\n', out);
}

static void heading(FILE *out, int level, const char *title)
{
    fprintf(out, "\n%s %s\n", level == 1 ? "##" : "###", title);
}

static void paragraph(FILE *out, const char *prose)
{
    fputc('\n', out);
    write_prose(out, prose);
}

static void item(FILE *out, const char *code, const char *prose)
{
    fprintf(out, "\n- `%s`: ", code);
    write_prose(out, prose);
}

static void listing(FILE *out, Names lines)
{
    fputs("\n```sh\n", out);
    for (uint32_t i = 0; i < lines.count; i++)
        fprintf(out, "%s\n", lines.items[i]);
    fputs("```\n", out);
}

void write_markdown(Arena *arena, FILE *out)
{
    fputs("<!-- `make docs` writes this page from cli/commands/ and cli/manual/. -->\n"
          "# The `ite` command\n\n| command | does |\n|---|---|\n",
          out);
    Commands commands = all_commands(arena);
    for (uint32_t i = 0; i < commands.count; i++) {
        const Command *command = commands.items[i];
        fprintf(out, "| [`%s%s%s`](#ite-%s) | %s |\n", command->name, *command->operands ? " " : "",
                command->operands, command->name, command->summary);
    }
    write_reference(arena, out, &(Markup){heading, paragraph, item, listing});
}
