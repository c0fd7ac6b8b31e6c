// A file joins the driver's list of passes at the stage that its kind holds: `.ite` as text,
// `.json` as a CFG, and `.itb` and `.ita` as bytecode. `--as` names the kind where the file's name
// does not, as in a pipe.
#include "cli/load.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/suggest.h"
#include "cfg/json/read.h"
#include "codegen/bytecode/assemble.h"
#include "codegen/bytecode/itb.h"
#include "codegen/bytecode/itb/format.h"
#include "driver/optimise.h"
#include "parser/recovery.h"

// The JSON of a CFG is many times the size of its source.
enum { MAX_FILE_SIZE = 1 << 30 };

typedef enum { FILE_SOURCE, FILE_CFG, FILE_BYTECODE, FILE_LISTING } FileKind;

static const struct {
    const char *name, *extension, *description;
    Stage stage;
} kinds[] = {
    [FILE_SOURCE] = {"source", ".ite", "source", STAGE_TEXT},
    [FILE_CFG] = {"cfg", ".json", "a JSON CFG", STAGE_CFG},
    [FILE_BYTECODE] = {"bytecode", ".itb", "bytecode", STAGE_BYTECODE},
    [FILE_LISTING] = {"listing", ".ita", "a bytecode listing", STAGE_BYTECODE},
};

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

static FileKind kind_of_file(const Invocation *invocation, const char *path)
{
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        if (option_given(invocation, "as") ? option_is(invocation, "as", kinds[kind].name)
                                           : path_has_extension(path, kinds[kind].extension))
            return (FileKind)kind;
    return FILE_SOURCE;
}

Stage stage_of_file(const Invocation *invocation, const char *path)
{
    return kinds[kind_of_file(invocation, path)].stage;
}

// `{"name":` starts no Ite program.
static bool starts_as_json(Text text)
{
    if (!text_starts_with(text, "{"))
        return false;
    Text key = text_trim(text_slice(text, 1, text.length));
    size_t end = 1;
    while (end < key.length && key.bytes[end] != '"' && key.bytes[end] != '\\')
        end++;
    return text_starts_with(key, "\"") && text_starts_with(text_slice(key, end, key.length), "\":");
}

// How each kind of file starts when Ite has written it.
static FileKind apparent_kind(Text text)
{
    if (text_starts_with(text, ITB_MAGIC))
        return FILE_BYTECODE;
    text = text_trim(text);
    if (text_starts_with(text, ".version "))
        return FILE_LISTING;
    return starts_as_json(text) ? FILE_CFG : FILE_SOURCE;
}

// The contents never decide how a file is read. But whoever forgets `--as` deserves better than a
// list of syntax errors.
static Status check_contents(Invocation *invocation, const char *path, FileKind kind, Text text)
{
    FileKind apparent = apparent_kind(text);
    if (apparent == FILE_SOURCE || apparent == kind)
        return STATUS_FINE;
    Diagnostics *diagnostics = &invocation->diagnostics;
    Diagnostic *error = report_error(diagnostics, NOWHERE, "`%s` is read as %s, but looks like %s",
                                     path, kinds[kind].description, kinds[apparent].description);
    add_hint(diagnostics, error, "give `--as %s`, or a name that ends in `%s`",
             kinds[apparent].name, kinds[apparent].extension);
    return STATUS_REFUSED;
}

static Status check_kind(Invocation *invocation, const char *path, FileKind kind, Stage first)
{
    static const char *const needs[] = {
        [STAGE_TEXT] = "source", [STAGE_AST] = "source", [STAGE_CFG] = "source or a JSON CFG"};
    if (kinds[kind].stage > first)
        return usage_error(invocation, "`%s` is %s, but this needs %s", path,
                           kinds[kind].description, needs[first]);
    const Order *order = &invocation->order;
    if (kind != FILE_SOURCE && (order->right_to_left || order->choices.count > 0))
        return usage_error(invocation, "`--order` needs source: in `%s` the order is fixed already",
                           path);
    return STATUS_FINE;
}

// Fills in the stage at which the file joins.
static bool enter(Invocation *invocation, const char *path, FileKind kind, Text text,
                  Compilation *program)
{
    Arena *arena = invocation->arena;
    Diagnostics *diagnostics = &invocation->diagnostics;
    uint32_t file = kind == FILE_BYTECODE
                        ? sources_add_without_text(arena, &invocation->sources, path)
                        : sources_add(arena, &invocation->sources, path, text);
    VECTOR_PUSH(arena, &program->files, file);
    switch (kind) {
    case FILE_SOURCE: return true;
    case FILE_CFG: program->cfg = cfg_read_json(arena, file, diagnostics); break;
    case FILE_BYTECODE: program->bytecode = itb_read(arena, text, file, diagnostics); break;
    case FILE_LISTING: program->bytecode = assemble(arena, file, diagnostics); break;
    }
    return program->cfg || program->bytecode;
}

Status load_program(Invocation *invocation, const char *path, Stage first, Stage last,
                    Compilation *program)
{
    *program = (Compilation){.arena = invocation->arena,
                             .diagnostics = &invocation->diagnostics,
                             .order = invocation->order,
                             .recovery = recover,
                             .warns_of_unreachable_code = !invocation->omits_warnings};
    FileKind kind = kind_of_file(invocation, path);
    Text text;
    Status status =
        read_file(invocation, path, kind == FILE_SOURCE ? MAX_SOURCE_SIZE : MAX_FILE_SIZE, &text);
    if (status == STATUS_FINE)
        status = check_kind(invocation, shown_path(path), kind, first);
    if (status == STATUS_FINE)
        status = check_contents(invocation, shown_path(path), kind, text);
    if (status != STATUS_FINE)
        return status;
    if (!enter(invocation, shown_path(path), kind, text, program))
        return STATUS_REFUSED;
    if (option_given(invocation, "optimise"))
        schedule_optimisation(program, default_opt_passes(invocation->arena), (OptSettings){0});
    return compile(program, last);
}

Status load_graph(Invocation *invocation, const char *path, Compilation *program)
{
    Status status = load_program(invocation, path, STAGE_CFG, STAGE_CFG, program);
    if (status != STATUS_FINE || !option_given(invocation, "ssa"))
        return status;
    schedule_optimisation(program, (OptPasses){0}, (OptSettings){.stays_in_ssa = true});
    return compile(program, STAGE_CFG);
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
        add_hint(diagnostics, error, "did you mean `%s`?", meant);
    else
        add_hint(diagnostics, error, "names look like `<top>`, `f`, `Class.method`, `outer.inner`");
    return STATUS_USAGE;
}
