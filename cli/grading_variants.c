#include "cli/grading_variants.h"

#include <sys/stat.h>

#include "tools/grader/grading/variants/students.h"
#include "tools/grader/grading/variants/variants.h"
#include "tools/os/folder.h"

// A submission may be quoted in feedback or copied for a pass, and the sheets are handed out.
static Status check_secret_is_apart(Invocation *invocation, const Marker *marker, const char *path)
{
    Names open_places = option_values(invocation, "sheets");
    for (uint32_t i = 1; i < invocation->operands.count; i++)
        VECTOR_PUSH(invocation->arena, &open_places, invocation->operands.items[i]);
    for (uint32_t i = 0; i < open_places.count; i++)
        if (path_is_within(invocation->arena, path, open_places.items[i]))
            return usage_error(invocation, "students could see the secret in %s; keep it elsewhere",
                               open_places.items[i]);
    struct stat status;
    if (marker->confinement.changes_user && stat(path, &status) == 0 &&
        status.st_mode & (S_IRGRP | S_IROTH))
        return usage_error(invocation,
                           "under --user, a pass could read the secret; run `chmod 600 %s`", path);
    return STATUS_FINE;
}

static Status read_secret(Invocation *invocation, Marker *marker)
{
    const char *path = option_value(invocation, "secret");
    if (path) {
        const char *problem = secret_read(invocation->arena, path, &marker->secret);
        return problem ? usage_error(invocation, "%s", problem)
                       : check_secret_is_apart(invocation, marker, path);
    }
    if (invocation->operands.count > 1 || option_given(invocation, "sheets") ||
        option_given(invocation, "package"))
        return usage_error(invocation, "this assignment has a variant for each student, so it "
                                       "needs the course's secret: give --secret FILE");
    return STATUS_FINE;
}

static Status read_students(Invocation *invocation, Names *students)
{
    const char *roster = option_value(invocation, "roster"), *problem = NULL;
    bool writes_sheets = option_given(invocation, "sheets");
    *students = option_values(invocation, "student");
    if (students->count && (roster || invocation->operands.count > 2))
        problem = "--student is for one student's sheets or submission, not for a class";
    else if (roster && !writes_sheets)
        problem = "--roster goes with --sheets; in grading, a submission's name is its student's";
    else if (roster)
        problem = roster_read(invocation->arena, roster, students);
    else if (writes_sheets && students->count == 0)
        problem = "each student gets sheets of their own, so give --roster FILE or --student NAME";
    if (!problem && writes_sheets)
        problem = roster_check(invocation->arena, *students);
    return problem ? usage_error(invocation, "%s", problem) : STATUS_FINE;
}

Status set_up_variants(Invocation *invocation, Marker *marker, Names *students)
{
    if (!assignment_has_variants(marker->assignment) && option_given(invocation, "roster"))
        return usage_error(invocation, "no test has `// variant:`, so all students get the same "
                                       "sheets; leave out --roster");
    Status status = STATUS_FINE;
    if (assignment_has_variants(marker->assignment) || option_given(invocation, "secret"))
        status = read_secret(invocation, marker);
    if (status != STATUS_FINE || !assignment_has_variants(marker->assignment))
        return status;
    marker->hands_out = option_given(invocation, "student");
    return read_students(invocation, students);
}
