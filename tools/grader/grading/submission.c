// Finding a file is generous wherever only one can be meant. Where two can, guessing might grade
// last week's draft, so the student is told instead.
#include "tools/grader/grading/submission.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/encoding.h"
#include "base/file.h"
#include "tools/grader/difference.h"
#include "tools/os/folder.h"

enum { MOST_ENTRIES = 20000, MOST_MEBIBYTES = 8, SHOWN_NAMES = 12 };

static bool link_stays_inside(Arena *arena, const char *folder, const char *link)
{
    char *root = realpath(folder, NULL), *target = realpath(path_join(arena, folder, link), NULL);
    struct stat status;
    bool stays = root && target &&
                 text_starts_with(text_of(target), arena_format(arena, "%s/", root)) &&
                 stat(target, &status) == 0 && S_ISREG(status.st_mode);
    free(root);
    free(target);
    return stays;
}

static Submission open_folder(Arena *arena, const char *path)
{
    Listing listing;
    int error = folder_list(arena, path, MOST_ENTRIES, &listing);
    Submission submission = {.folder = path, .files = listing.files};
    if (error == EFBIG)
        submission.problem = arena_format(arena, "it holds more than %d files", MOST_ENTRIES);
    else if (error)
        submission.problem = strerror(error);
    for (uint32_t i = 0; i < listing.links.count; i++) {
        const char *link = listing.links.items[i];
        Names *list =
            link_stays_inside(arena, path, link) ? &submission.files : &submission.refused_links;
        VECTOR_PUSH(arena, list, link);
    }
    return submission;
}

Submission submission_open(Arena *arena, const char *path)
{
    if (is_folder(path))
        return open_folder(arena, path);
    const char *name = path_base_name(path);
    Submission submission = {.folder = arena_copy(arena, path, (size_t)(name - path)),
                             .is_one_file = true};
    VECTOR_PUSH(arena, &submission.files, name);
    struct stat status;
    if (lstat(path, &status) != 0)
        submission.problem = strerror(errno);
    else if (S_ISLNK(status.st_mode))
        submission.problem = "it is a link, and links out of a submission are not followed";
    else if (!S_ISREG(status.st_mode))
        submission.problem = "it is neither a file nor a folder";
    return submission;
}

// Editors keep old copies in such places as `.history/`.
static bool is_hidden(const char *path)
{
    return path[0] == '.' || strstr(path, "/.");
}

Text submission_wrapping(const Submission *submission)
{
    const char *first = NULL;
    size_t length = 0;
    for (uint32_t i = 0; i < submission->files.count; i++) {
        const char *path = submission->files.items[i];
        if (is_hidden(path))
            continue;
        if (!first) {
            first = path;
            length = strlen(path);
        }
        while (length > 0 && (first[length - 1] != '/' || strncmp(first, path, length) != 0))
            length--;
    }
    return (Text){first ? first : "", length};
}

typedef enum { MATCH_NONE, MATCH_DEEPER, MATCH_BUT_FOR_CASE, MATCH_EXACT } Match;

static Match match_path(const char *path, size_t wrapping, const char *name)
{
    if (strlen(path) < strlen(name) || (is_hidden(path) && !is_hidden(name)))
        return MATCH_NONE;
    size_t start = strlen(path) - strlen(name);
    if ((start > 0 && path[start - 1] != '/') || strcasecmp(path + start, name) != 0)
        return MATCH_NONE;
    if (start > wrapping)
        return MATCH_DEEPER;
    return strcmp(path + start, name) == 0 ? MATCH_EXACT : MATCH_BUT_FOR_CASE;
}

Names submission_candidates(Arena *arena, const Submission *submission, const char *name)
{
    if (submission->is_one_file)
        return submission->files;
    Names candidates = {0};
    Match best = MATCH_DEEPER;
    size_t wrapping = submission_wrapping(submission).length;
    for (uint32_t i = 0; i < submission->files.count; i++) {
        Match match = match_path(submission->files.items[i], wrapping, name);
        if (match > best) {
            best = match;
            candidates.count = 0;
        }
        if (match == best)
            VECTOR_PUSH(arena, &candidates, submission->files.items[i]);
    }
    return candidates;
}

static void print_names(FILE *out, const char *title, Names names)
{
    fputs(title, out);
    for (uint32_t i = 0; i < names.count && i < SHOWN_NAMES; i++) {
        fputs(i ? ", " : " ", out);
        print_visible(out, text_of(names.items[i]));
    }
    if (names.count > SHOWN_NAMES)
        fprintf(out, " and %u more", names.count - SHOWN_NAMES);
    fputs(names.count ? "\n" : " nothing\n", out);
}

void submission_print_contents(FILE *out, const Submission *submission)
{
    print_names(out, "found:", submission->files);
    if (submission->refused_links.count)
        print_names(out, "links that were not followed:", submission->refused_links);
}

const char *submission_find(Arena *arena, const Submission *submission, const char *name,
                            FILE *feedback)
{
    Names found = submission_candidates(arena, submission, name);
    if (found.count == 1)
        return path_join(arena, submission->folder, found.items[0]);
    if (found.count == 0) {
        fprintf(feedback, "%s is missing from the submission\n", name);
        submission_print_contents(feedback, submission);
    } else {
        fprintf(feedback, "more than one file could be %s; hand in only one\n", name);
        print_names(feedback, "found:", found);
    }
    return NULL;
}

void submission_tell_of_encoding(Arena *arena, const Submission *submission, const char *name,
                                 FILE *feedback)
{
    Names found = submission_candidates(arena, submission, name);
    Text text;
    if (found.count != 1 || file_read(arena, path_join(arena, submission->folder, found.items[0]),
                                      MOST_MEBIBYTES << 20, &text) != 0)
        return;
    const char *problem = decode_text(arena, name, &text);
    if (problem)
        fprintf(feedback, "unless it is a compiled program: %s\n", problem);
}

bool submission_read(Arena *arena, const Submission *submission, const char *name, NamedText *file,
                     FILE *feedback)
{
    *file = (NamedText){name, text_of("")};
    if (submission->is_blank)
        return true;
    const char *path = submission_find(arena, submission, name, feedback);
    if (!path)
        return false;
    int error = file_read(arena, path, MOST_MEBIBYTES << 20, &file->text);
    if (error == EFBIG)
        fprintf(feedback, "%s is larger than the limit of %d MiB\n", name, MOST_MEBIBYTES);
    else if (error)
        fprintf(feedback, "%s cannot be read: %s\n", name, strerror(error));
    return !error;
}
