// A file joins the pipeline at the stage that its kind holds, and goes down it one pass at a time.
//
//   .ite ─front_end→ AST ─lower_program→ CFG ─generate_bytecode→ bytecode
//                                  .json ─┘              .itb, .ita ─┘
#include "cli/load.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/suggest.h"
#include "cfg/lower.h"
#include "codegen/generate.h"
#include "parser/front_end.h"

// The JSON of a CFG is many times the size of its source.
enum { MAX_FILE_SIZE = 1 << 30 };

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

static const char *shown_path(const char *path)
{
    return is_standard_input(path) ? "<stdin>" : path;
}

static Status read_file(Invocation *invocation, const char *path, size_t limit, Text *text)
{
    int error = is_standard_input(path) ? stream_read(invocation->arena, stdin, limit, text)
                                        : file_read(invocation->arena, path, limit, text);
    if (error == EISDIR)
        return usage_error(invocation, "`%s` is a folder, not a file", shown_path(path));
    if (error == EFBIG) {
        report_error(&invocation->diagnostics, NOWHERE, "`%s` is over the limit of %zu MiB",
                     shown_path(path), limit >> 20);
        return STATUS_REFUSED;
    }
    if (error)
        return usage_error(invocation, "cannot read `%s`: %s", shown_path(path), strerror(error));
    return STATUS_FINE;
}

Status load_text(Invocation *invocation, const char *path, Text *text)
{
    return read_file(invocation, path, MAX_FILE_SIZE, text);
}

static bool make_ast(Invocation *invocation, Program *program)
{
    program->ast = front_end(invocation->arena, &program->file, 1, &invocation->diagnostics);
    return program->ast != NULL;
}

static bool make_cfg(Invocation *invocation, Program *program)
{
    Diagnostics *warnings = invocation->omits_warnings ? NULL : &invocation->diagnostics;
    program->cfg = lower_program(invocation->arena, program->ast, &invocation->order, warnings);
    return true;
}

Status load_program(Invocation *invocation, const char *path, Stage first, Stage last,
                    Program *program)
{
    (void)first;
    *program = (Program){0};
    Text text;
    Status status = read_file(invocation, path, MAX_SOURCE_SIZE, &text);
    if (status != STATUS_FINE)
        return status;
    program->file = sources_add(invocation->arena, &invocation->sources, shown_path(path), text);
    if (last >= STAGE_AST && !make_ast(invocation, program))
        return STATUS_REFUSED;
    if (program->ast && !order_check(&invocation->order, program->ast, &invocation->diagnostics))
        return STATUS_USAGE;
    if (last >= STAGE_CFG)
        make_cfg(invocation, program);
    if (last >= STAGE_BYTECODE)
        program->bytecode = generate_bytecode(invocation->arena, program->cfg);
    return STATUS_FINE;
}

Status chosen_function(Invocation *invocation, const Cfg *cfg, uint32_t *function)
{
    const char *name = option_value(invocation, "function");
    *function = name ? cfg_find_function(cfg, name) : NO_INDEX;
    if (!name || *function != NO_INDEX)
        return STATUS_FINE;

    Diagnostics *diagnostics = &invocation->diagnostics;
    Suggestion suggestion = {.typed = name};
    const char *qualified = NULL; // `Stack.push` for `push`
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        const char *known = cfg->functions.items[i]->name, *dot = strrchr(known, '.');
        suggestion_offer(&suggestion, known);
        if (!qualified && dot && strcmp(dot + 1, name) == 0)
            qualified = known;
    }
    const char *meant = qualified ? qualified : suggestion.best;
    Diagnostic *error = report_error(diagnostics, NOWHERE, "there is no function `%s`", name);
    if (meant)
        add_mend(diagnostics, error, "did you mean `%s`?", meant);
    else
        add_mend(diagnostics, error, "names look like `<top>`, `f`, `Class.method`, `outer.inner`");
    return STATUS_USAGE;
}
