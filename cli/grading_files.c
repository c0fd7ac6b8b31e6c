// Only what a test asks for is read, so a report may lie among the tests or in a submission. But a
// pass is given its whole submission.
#include "cli/grading_files.h"

#include <glob.h>

#include "cli/installation.h"
#include "cli/overwrite.h"
#include "tools/grader/grading/submission.h"
#include "tools/grader/upload/setup_files.h"
#include "tools/os/folder.h"

// The programs in subfolders are read too, to warn of a test that is misplaced.
static void will_read_assignment(Invocation *invocation, const char *folder)
{
    Arena *arena = invocation->arena;
    Listing listing;
    folder_list(arena, folder, MOST_LISTED_ENTRIES, &listing);
    Names programs = listed_programs(arena, &listing);
    for (uint32_t i = 0; i < programs.count; i++)
        will_read_test(invocation, path_join(arena, folder, programs.items[i]));
    Names needed = find_setup_files(arena, folder, option_value(invocation, "solution")).needed;
    for (uint32_t i = 0; i < needed.count; i++)
        will_read(invocation, path_join(arena, folder, needed.items[i]));
}

static void will_read_submission(Invocation *invocation, const Assignment *assignment,
                                 const char *path)
{
    Arena scratch = {0};
    Submission submission = submission_open(&scratch, path);
    will_read(invocation, path);
    for (uint32_t q = 0; q < assignment->questions.count; q++) {
        const char *name = assignment->questions.items[q].file;
        if (!name) {
            will_read_folder(invocation, path);
            continue;
        }
        // A report must not become the answer that is missing.
        Text wrapping = submission.is_one_file ? text_of("") : submission_wrapping(&submission);
        will_read(invocation,
                  arena_format(&scratch, "%s/%.*s%s", path, TEXT_ARGUMENTS(wrapping), name));
        Names found = submission_candidates(&scratch, &submission, name);
        for (uint32_t i = 0; i < found.count; i++)
            will_read(invocation, path_join(&scratch, submission.folder, found.items[i]));
        const char *variant = assignment->questions.items[q].variant.file;
        found = variant ? submission_candidates(&scratch, &submission, variant) : (Names){0};
        for (uint32_t i = 0; i < found.count; i++)
            will_read(invocation, path_join(&scratch, submission.folder, found.items[i]));
    }
    arena_free(&scratch);
}

// A solution that is kept in the assignment is an input of the next run, if not of this one.
static void will_read_kept_solutions(Invocation *invocation, const Assignment *assignment)
{
    glob_t found = {0};
    glob(path_join(invocation->arena, invocation->operands.items[0], "solution*/"), 0, NULL,
         &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        will_read_submission(invocation, assignment, found.gl_pathv[i]);
    globfree(&found);
}

Status check_grading_files(Invocation *invocation, const Assignment *assignment)
{
    const char *package = option_value(invocation, "package");
    will_write(invocation, package, "--package");
    if (invocation->outputs.count == 0)
        return STATUS_FINE;
    if (package) {
        const char *tarball = distribution_path(invocation);
        if (!tarball)
            return STATUS_USAGE;
        will_read(invocation, tarball);
    }
    will_read_assignment(invocation, invocation->operands.items[0]);
    will_read_kept_solutions(invocation, assignment);
    if (option_given(invocation, "solution"))
        will_read_submission(invocation, assignment, option_value(invocation, "solution"));
    for (uint32_t i = 1; i < invocation->operands.count; i++)
        will_read_submission(invocation, assignment, invocation->operands.items[i]);
    if (option_given(invocation, "secret"))
        will_read(invocation, option_value(invocation, "secret"));
    if (option_given(invocation, "roster"))
        will_read(invocation, option_value(invocation, "roster"));
    Names shown = option_values(invocation, "allow");
    for (uint32_t i = 0; i < shown.count; i++)
        will_read_folder(invocation, shown.items[i]);
    return will_read_arguments(invocation);
}
