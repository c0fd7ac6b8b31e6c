// One file has many paths, so files are told apart by device and inode. A file that does not exist
// yet is known by its folder and its name. What is no regular file, such as a terminal, is never
// replaced and cannot clash.
#include "cli/overwrite.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/output.h"
#include "tools/grader/test_file.h"

static const char *key_of(Arena *arena, const struct stat *file, const char *name)
{
    return arena_format(arena, "%ju:%ju/%s", (uintmax_t)file->st_dev, (uintmax_t)file->st_ino,
                        name);
}

static const char *folder_key(Arena *arena, const char *path, const char *name)
{
    struct stat folder;
    bool is_found = stat(path, &folder) == 0 && S_ISDIR(folder.st_mode);
    return is_found ? key_of(arena, &folder, name) : NULL;
}

static const char *file_key(Arena *arena, const char *path)
{
    struct stat file;
    if (stat(path, &file) == 0)
        return S_ISREG(file.st_mode) ? key_of(arena, &file, "") : NULL;
    path = follow_links(arena, path);
    const char *name = path_base_name(path);
    return *name ? folder_key(arena, path_beside(arena, path, "."), name) : NULL;
}

// The path is NULL where no output has the key.
static Output find_output(const Invocation *invocation, const char *key)
{
    uint32_t index = key ? table_get(&invocation->output_keys, text_of(key)) : NO_INDEX;
    return index == NO_INDEX ? (Output){0} : invocation->outputs.items[index];
}

static void add_key(Invocation *invocation, const char *key)
{
    if (key)
        *table_at(invocation->arena, &invocation->output_keys, text_of(key)) =
            invocation->outputs.count - 1;
}

// To read a folder that holds the file, at any depth, is to read the file.
static void add_folders_above(Invocation *invocation, const char *path)
{
    char *whole = realpath(path, NULL);
    for (char *slash = whole ? strrchr(whole, '/') : NULL; slash; slash = strrchr(whole, '/')) {
        slash[1] = '\0';
        add_key(invocation, folder_key(invocation->arena, whole, ""));
        slash[0] = '\0';
    }
    free(whole);
}

static Status so_far(const Invocation *invocation)
{
    return invocation->outputs_clash ? STATUS_USAGE : STATUS_FINE;
}

static bool may_clash(const Invocation *invocation)
{
    return invocation->outputs.count > 0 && !invocation->outputs_clash;
}

Status will_write(Invocation *invocation, const char *path, const char *option)
{
    const char *key = path && !invocation->outputs_clash ? file_key(invocation->arena, path) : NULL;
    Output rival = find_output(invocation, key);
    if (rival.path && strcmp(rival.option, option) != 0) {
        invocation->outputs_clash = true;
        usage_error(invocation, "%s and %s would both write `%s`", rival.option, option, path);
    } else if (key) {
        VECTOR_PUSH(invocation->arena, &invocation->outputs, (Output){path, option});
        add_key(invocation, key);
        add_folders_above(invocation, path);
    }
    return so_far(invocation);
}

static Status check_input(Invocation *invocation, const char *key, const char *name)
{
    Output output = find_output(invocation, key);
    if (!output.path)
        return STATUS_FINE;
    Diagnostics *diagnostics = &invocation->diagnostics;
    Diagnostic *error =
        report_error(diagnostics, NOWHERE, "`%s` is an input; %s would overwrite it", output.path,
                     output.option);
    if (strcmp(name, output.path) != 0)
        add_hint(diagnostics, error, "it is read through %s; write to another place", name);
    invocation->outputs_clash = true;
    return STATUS_USAGE;
}

Status will_read(Invocation *invocation, const char *path)
{
    if (may_clash(invocation))
        check_input(invocation, file_key(invocation->arena, path), path);
    return so_far(invocation);
}

Status will_read_folder(Invocation *invocation, const char *folder)
{
    if (may_clash(invocation))
        check_input(invocation, folder_key(invocation->arena, folder, ""), folder);
    return so_far(invocation);
}

Status will_read_test(Invocation *invocation, const char *path)
{
    if (!may_clash(invocation))
        return so_far(invocation);
    will_read(invocation, path);
    will_read(invocation, test_companion_path(invocation->arena, path, ".in"));
    if (!option_given(invocation, "update"))
        will_read(invocation, test_companion_path(invocation->arena, path, ".out"));
    return so_far(invocation);
}

static void will_read_each(Invocation *invocation, Names paths, uint32_t first)
{
    for (uint32_t i = first; i < paths.count; i++)
        if (strcmp(paths.items[i], "-") != 0 && access(paths.items[i], F_OK) == 0)
            will_read(invocation, paths.items[i]);
}

// Only these two formats say what they are. Any other file could be a submission.
static bool is_grade_report(Arena *arena, const char *path)
{
    enum { MOST_REPORT_BYTES = 64 << 20 };
    Text text;
    return file_read(arena, path, MOST_REPORT_BYTES, &text) == 0 &&
           (text_starts_with(text, "submission,score,max_score,") ||
            (text_starts_with(text, "{") && strstr(text.bytes, "\"ite-grades\"")));
}

// In `ite grade hw class/* -o class/marks.csv`, the shell names the last report as a submission.
static void drop_last_report(Invocation *invocation)
{
    Names *operands = &invocation->operands;
    for (uint32_t i = 1; operands->count > 2 && i < operands->count; i++) {
        const char *path = operands->items[i];
        if (find_output(invocation, file_key(invocation->arena, path)).path &&
            is_grade_report(invocation->arena, path)) {
            operands->count--;
            for (uint32_t k = i; k < operands->count; k++)
                operands->items[k] = operands->items[k + 1];
        }
    }
}

Status will_read_arguments(Invocation *invocation)
{
    struct stat input;
    if (may_clash(invocation) && fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode))
        check_input(invocation, key_of(invocation->arena, &input, ""), "standard input");
    if (!may_clash(invocation))
        return so_far(invocation);
    if (strcmp(invocation->command->name, "grade") == 0)
        drop_last_report(invocation);
    will_read_each(invocation, invocation->operands, invocation->command->first_operands ? 1 : 0);
    will_read_each(invocation, option_values(invocation, "input"), 0);
    return so_far(invocation);
}
