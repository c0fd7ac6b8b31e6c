// Files change on their way from a student's laptop: they gain a wrapping folder, another letter
// case, CRLF or a byte-order mark (which breaks a `#!` line), and lose the permission to execute.
// The copy undoes all of that.
#include "tools/grader/grading/passes/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/table.h"
#include "base/text.h"
#include "tools/os/folder.h"

enum { MOST_BYTES = 256 << 20, OPEN_TO_ALL = 0755 };

// The words of a command that may be files: `./fold`, `src/fold.py`, but not `make` or `-O2`.
static void add_file_words(Arena *arena, Names *words, Table *seen, const char *command)
{
    Names all = command_words(arena, command);
    for (uint32_t i = 0; i < all.count; i++) {
        const char *word = all.items[i];
        if (!strpbrk(word, "./") || strchr("-/$", word[0]) || strstr(word, ".."))
            continue;
        word += text_starts_with(text_of(word), "./") ? 2 : 0;
        uint32_t *index = table_at(arena, seen, text_of(word));
        if (*index == NO_INDEX && *word && strcmp(word, ".") != 0) {
            *index = words->count;
            VECTOR_PUSH(arena, words, word);
        }
    }
}

SubmissionLayout choose_layout(Arena *arena, const Submission *submission, const char *build,
                               Names commands)
{
    Names words = {0};
    Table seen = {0};
    add_file_words(arena, &words, &seen, build ? build : "");
    uint32_t sources = build ? words.count : UINT32_MAX; // what follows a build may be its product
    for (uint32_t i = 0; i < commands.count; i++)
        add_file_words(arena, &words, &seen, commands.items[i]);
    SubmissionLayout layout = {0};
    for (uint32_t i = 0; i < words.count; i++) {
        if (!layout.main_file && i < sources && strchr(words.items[i], '.'))
            layout.main_file = words.items[i];
        Names found = submission_candidates(arena, submission, words.items[i]);
        // Where there is a build, a word such as `./fold` is its product.
        if (found.count != 1 || (submission->is_one_file && build && !strchr(words.items[i], '.')))
            continue;
        VECTOR_PUSH(arena, &layout.renamed, (Renaming){found.items[0], words.items[i]});
        if (!layout.root && !submission->is_one_file)
            layout.root =
                arena_copy(arena, found.items[0], strlen(found.items[0]) - strlen(words.items[i]));
    }
    Text wrapping = submission_wrapping(submission);
    if (!layout.root)
        layout.root = arena_copy(arena, wrapping.bytes, wrapping.length);
    return layout;
}

Text with_plain_line_ends(Arena *arena, Text text)
{
    char *bytes = arena_allocate(arena, text.length + 1, 1);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] != '\r' || i + 1 == text.length || text.bytes[i + 1] != '\n')
            bytes[length++] = text.bytes[i];
    return text_without_byte_order_mark((Text){bytes, length});
}

static int hand_over(const char *path, const Confinement *confinement)
{
    if (chmod(path, OPEN_TO_ALL) != 0 ||
        (confinement->changes_user && chown(path, confinement->user, confinement->group) != 0))
        return errno;
    return 0;
}

// Makes the folders on the way to a path, after its first `existing` bytes.
static int make_folders(char *path, size_t existing, const Confinement *confinement)
{
    int error = 0;
    for (char *slash = strchr(path + existing, '/'); slash && !error;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, OPEN_TO_ALL) == 0)
            error = hand_over(path, confinement);
        else if (errno != EEXIST)
            error = errno;
        *slash = '/';
    }
    return error;
}

typedef struct {
    const Submission *submission;
    const char *folder;
    const Confinement *confinement;
    size_t room;
} Copying;

static int copy_file(Copying *copying, const char *from, const char *to)
{
    Arena arena = {0};
    char *path = arena_format(&arena, "%s/%s", copying->folder, to);
    Text text = text_of("");
    int error = file_read(&arena, path_join(&arena, copying->submission->folder, from),
                          copying->room, &text);
    bool is_binary = !error && memchr(text.bytes, '\0', text.length);
    if (!error) {
        copying->room -= text.length;
        error = make_folders(path, strlen(copying->folder), copying->confinement);
    }
    if (!error)
        error = file_write(path, is_binary ? text : with_plain_line_ends(&arena, text));
    if (!error)
        error = hand_over(path, copying->confinement);
    // `make` must not take a program that was built on the student's machine for up to date.
    if (!error && is_binary)
        utimensat(AT_FDCWD, path, (const struct timespec[]){{.tv_sec = 1}, {.tv_sec = 1}}, 0);
    arena_free(&arena);
    return error;
}

int copy_submission(Arena *arena, const Submission *submission, const SubmissionLayout *layout,
                    const char *folder, const Confinement *confinement)
{
    Copying copying = {submission, folder, confinement, MOST_BYTES};
    int error = make_folders(arena_format(arena, "%s/", folder), strlen(folder), confinement);
    for (uint32_t i = 0; !error && i < submission->files.count; i++) {
        const char *file = submission->files.items[i];
        if (text_starts_with(text_of(file), layout->root))
            error = copy_file(&copying, file, file + strlen(layout->root));
    }
    for (uint32_t i = 0; !error && i < layout->renamed.count; i++)
        error = copy_file(&copying, layout->renamed.items[i].from, layout->renamed.items[i].to);
    return error;
}
