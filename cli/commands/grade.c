// `ite grade` scores submissions, checks an assignment against its solution, and packs it for
// Gradescope.
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/grading_files.h"
#include "cli/grading_variants.h"
#include "cli/installation.h"
#include "tools/grader/grading/answer_sheets.h"
#include "tools/grader/grading/reports/reports.h"
#include "tools/grader/grading/variants/students.h"
#include "tools/grader/upload/upload.h"
#include "tools/os/capacity.h"
#include "tools/os/folder.h"
#include "tools/os/workers.h"

enum { TEST_SECONDS = 60, PASS_SECONDS = 10, BUILD_SECONDS = 120, MOST_SECONDS = 1000000 };

static TestOptions default_options(const Invocation *invocation)
{
    TestOptions options = {invocation->order, invocation->run_options};
    RunOptions limits = grading_limits();
    if (!option_given(invocation, "max-steps"))
        options.run.max_steps = limits.max_steps;
    if (!option_given(invocation, "max-heap"))
        options.run.max_heap = limits.max_heap;
    if (!option_given(invocation, "max-output"))
        options.run.max_output = limits.max_output;
    return options;
}

static Status choose_user(Invocation *invocation, Confinement *confinement)
{
    const char *name = option_value(invocation, "user");
    if (!name)
        return STATUS_FINE;
    const struct passwd *user = getpwnam(name);
    if (!user)
        return usage_error(invocation, "there is no user `%s`", name);
    if (geteuid() != 0)
        return usage_error(invocation, "only root can run passes as another user");
    confinement->changes_user = true;
    confinement->user = user->pw_uid;
    confinement->group = user->pw_gid;
    return STATUS_FINE;
}

static Status set_up_marker(Invocation *invocation, Marker *marker)
{
    uint64_t seconds = option_number(invocation, "timeout", TEST_SECONDS);
    if (seconds == 0 || seconds > MOST_SECONDS)
        return usage_error(invocation, "--timeout takes 1 to %d seconds", MOST_SECONDS);
    marker->seconds = (unsigned)seconds;
    marker->confinement.pass_seconds = (unsigned)option_number(invocation, "timeout", PASS_SECONDS);
    marker->confinement.build_seconds = seconds > BUILD_SECONDS ? marker->seconds : BUILD_SECONDS;
    marker->at_once = at_most_unsigned(option_number(invocation, "jobs", default_jobs()));
    marker->reveals = option_given(invocation, "reveal");
    marker->progress = isatty(STDERR_FILENO) ? stderr : NULL;
    return choose_user(invocation, &marker->confinement);
}

// What no pass may see: the tests, the solution, the course's secret, the report, and the
// submissions. The folder of a submission holds its classmates, whether or not they are graded now.
static Names secret_paths(Invocation *invocation, const Assignment *assignment)
{
    Arena *arena = invocation->arena;
    Names secrets = option_values(invocation, "solution");
    for (uint32_t i = 0; i < invocation->operands.count; i++) {
        const char *path = invocation->operands.items[i];
        const char *folder =
            is_folder(path)
                ? path_join(arena, path, "..")
                : arena_format(arena, "%.*s.", (int)(path_base_name(path) - path), path);
        if (i > 0)
            VECTOR_PUSH(arena, &secrets, folder);
        VECTOR_PUSH(arena, &secrets, path);
    }
    for (uint32_t q = 0; q < assignment->questions.count; q++) // it may be a link
        VECTOR_PUSH(arena, &secrets, assignment->questions.items[q].test->source.path);
    if (option_given(invocation, "secret"))
        VECTOR_PUSH(arena, &secrets, option_value(invocation, "secret"));
    if (invocation->output_path)
        VECTOR_PUSH(arena, &secrets, invocation->output_path);
    return secrets;
}

static Status set_up_sandbox(Invocation *invocation, Marker *marker)
{
    Arena *arena = invocation->arena;
    Names allowed = option_values(invocation, "allow"), commands = {0};
    for (uint32_t i = 0; i < allowed.count; i++)
        if (!is_folder(allowed.items[i]))
            return usage_error(invocation, "--allow takes a folder, and %s is none",
                               allowed.items[i]);
    for (uint32_t q = 0; q < marker->assignment->questions.count; q++) {
        const Question *question = &marker->assignment->questions.items[q];
        if (question->build)
            VECTOR_PUSH(arena, &commands, question->build);
        if (question->command)
            VECTOR_PUSH(arena, &commands, question->command);
    }
    bool marks = invocation->operands.count > 1 || option_given(invocation, "solution");
    if (!marks || commands.count == 0 || marker->confinement.changes_user ||
        option_given(invocation, "no-sandbox"))
        return STATUS_FINE;
    marker->confinement.sandbox =
        sandbox_plan(arena, invocation->operands.items[0],
                     secret_paths(invocation, marker->assignment), allowed);
    const char *problem = check_sandbox(arena, &marker->confinement, commands);
    return problem ? usage_error(invocation, "%s", problem) : STATUS_FINE;
}

static Status mark(Invocation *invocation, const Marker *marker, Sheets sheets)
{
    const char *fault = mark_sheets(invocation->arena, marker, sheets);
    return fault ? usage_error(invocation, "no marks were given: %s", fault) : STATUS_FINE;
}

static Status report(Invocation *invocation, const Assignment *assignment, Sheets sheets)
{
    if (format_is(invocation, "gradescope"))
        report_gradescope(invocation->out, assignment, &sheets.items[0]);
    else if (format_is(invocation, "junit"))
        report_junit(invocation->out, invocation->arena, assignment, sheets);
    else if (format_is(invocation, "csv"))
        report_csv(invocation->out, assignment, sheets);
    else if (format_is(invocation, "json"))
        report_json(invocation->out, assignment, sheets);
    else
        report_text(invocation->out, invocation->arena, assignment, sheets);
    invocation->output_is_whole = true;
    for (uint32_t i = 0; i < sheets.count; i++)
        if (sheet_failures(assignment, &sheets.items[i]))
            return STATUS_FAILED;
    return STATUS_FINE;
}

// Beside submissions, or in a format for programs, this report is a message and no result.
static Status check_solution(Invocation *invocation, Marker marker, const char *path)
{
    if (access(path, R_OK) != 0)
        return usage_error(invocation, "cannot read the solution %s", path);
    Sheets sheets = sheets_for(invocation->arena, (Names){&path, 1, 1});
    VECTOR_PUSH(invocation->arena, &sheets, (Sheet){.name = "blank"});
    marker.reveals = true;
    Status status = mark(invocation, &marker, sheets);
    if (status != STATUS_FINE)
        return status;
    bool is_alone = invocation->operands.count == 1;
    bool is_result = is_alone && format_is(invocation, "text");
    report_solution(is_result ? invocation->out : stderr, marker.assignment, &sheets.items[0],
                    &sheets.items[1]);
    invocation->output_is_whole = is_result;
    if (is_alone && !is_result)
        return report(invocation, marker.assignment, (Sheets){sheets.items, 1, 1});
    return sheet_failures(marker.assignment, &sheets.items[0]) ? STATUS_FAILED : STATUS_FINE;
}

// The options that can change marks, so that Gradescope gives the same ones.
static Names marking_options(const Invocation *invocation)
{
    static const char *const kept[] = {"order", "max-steps", "max-depth", "max-heap", "max-output",
                                       "gc",    "gc-stress", "no-fuse",   "timeout",  "jobs"};
    Names words = {0};
    for (size_t k = 0; k < COUNT_OF(kept); k++) {
        for (uint32_t i = 0; i < invocation->options.count; i++) {
            GivenOption given = invocation->options.items[i];
            if (strcmp(given.option->name, kept[k]) == 0)
                VECTOR_PUSH(invocation->arena, &words,
                            arena_format(invocation->arena, "--%s%s%s", kept[k],
                                         given.value ? "=" : "", given.value ? given.value : ""));
        }
    }
    return words;
}

static Status write_package(Invocation *invocation, const Marker *marker, const char *path)
{
    Upload upload = {marker->assignment,
                     invocation->operands.items[0],
                     distribution_path(invocation),
                     marking_options(invocation),
                     option_value(invocation, "solution"),
                     marker->secret};
    if (!upload.tarball)
        return STATUS_USAGE;
    Names left_out;
    const char *problem = upload_write(invocation->arena, &upload, path, &left_out);
    for (uint32_t i = 0; !problem && i < left_out.count; i++)
        report_warning(&invocation->diagnostics, NOWHERE,
                       "%s is not packed; if setup.sh needs it, name it there", left_out.items[i]);
    return problem ? usage_error(invocation, "%s", problem) : STATUS_FINE;
}

static Status write_sheets(Invocation *invocation, const Marker *marker, Names students)
{
    const char *problem = answer_sheets_write(invocation->arena, marker->assignment, marker->secret,
                                              students, option_value(invocation, "sheets"), stderr);
    return problem ? usage_error(invocation, "%s", problem) : STATUS_FINE;
}

// `class/*` also names what an archiver left beside the students' folders.
static void drop_litter(Arena *arena, Names *operands)
{
    uint32_t kept = 1;
    for (uint32_t i = 1; i < operands->count; i++) {
        Text path = text_of(operands->items[i]);
        while (text_ends_with(path, "/"))
            path.length--;
        if (!is_litter(path_base_name(arena_copy(arena, path.bytes, path.length))))
            operands->items[kept++] = operands->items[i];
    }
    operands->count = kept;
}

static Status check_usage(Invocation *invocation)
{
    uint32_t submissions = invocation->operands.count - 1;
    if (option_given(invocation, "input") || invocation->run_options.arguments.count)
        return usage_error(invocation, "a test takes its input and arguments from its comments");
    if (invocation->run_options.jit != JIT_OFF)
        return usage_error(invocation, "grading always interprets, since it runs others' programs");
    if (!submissions && !option_given(invocation, "solution") &&
        !option_given(invocation, "package") && !option_given(invocation, "sheets"))
        return usage_error(invocation,
                           "name a submission, or give --solution, --sheets or --package");
    if (submissions > 1 && format_is(invocation, "gradescope"))
        return usage_error(invocation, "Gradescope's format holds one submission, not %u",
                           submissions);
    return STATUS_FINE;
}

static Status grade(Invocation *invocation)
{
    Assignment assignment;
    Marker marker = {.assignment = &assignment};
    Names students = {0};
    TestOptions defaults = default_options(invocation);
    drop_litter(invocation->arena, &invocation->operands);
    Status status = check_usage(invocation);
    if (status == STATUS_FINE)
        status = set_up_marker(invocation, &marker);
    if (status == STATUS_FINE)
        status = assignment_load(invocation->arena, invocation->operands.items[0], &defaults,
                                 &assignment, stderr, invocation->message_style);
    if (status == STATUS_FINE)
        status = check_grading_files(invocation, &assignment);
    if (status == STATUS_FINE)
        status = set_up_variants(invocation, &marker, &students);
    if (status == STATUS_FINE)
        status = set_up_sandbox(invocation, &marker);
    if (status == STATUS_FINE && option_given(invocation, "solution"))
        status = check_solution(invocation, marker, option_value(invocation, "solution"));
    if (status == STATUS_FINE && option_given(invocation, "sheets"))
        status = write_sheets(invocation, &marker, students);
    if (status == STATUS_FINE && option_given(invocation, "package"))
        status = write_package(invocation, &marker, option_value(invocation, "package"));
    uint32_t count = invocation->operands.count - 1;
    if (status != STATUS_FINE || count == 0)
        return status;
    Sheets sheets =
        sheets_for(invocation->arena, (Names){invocation->operands.items + 1, count, count});
    const char *student = option_value(invocation, "student");
    for (uint32_t i = 0; i < count; i++)
        sheets.items[i].student =
            student ? student : student_of_submission(invocation->arena, sheets.items[i].path);
    status = mark(invocation, &marker, sheets);
    return status == STATUS_FINE ? report(invocation, &assignment, sheets) : status;
}

const Command grade_command = {
    .name = "grade",
    .rank = 150,
    .operands = "ASSIGNMENT [SUBMISSION...]",
    .summary = "score submissions against an assignment",
    .details = "An assignment is a folder of .ite files, one a test. A submission is a folder, or "
               "one file. Besides the comments of `ite test`, each test has one of the first six:\n"
               "\n"
               "  // run: FILE              the student's program prints what is expected\n"
               "  // with: FILE             this file runs after the student's, and uses it\n"
               "  // graph: FILE [OPTIONS]  the student's graph passes `ite compare`\n"
               "  // pass: COMMAND          COMMAND rewrites this program's JSON CFG\n"
               "  // shape: FILE            the student's program has a CFG of this shape\n"
               "  // answer: FILE WHAT      FILE gives the output, orders or analyze table\n"
               "  // variant: FILE OPTIONS  each student gets an `ite exercise` of their own\n"
               "  // given:, match:, build: what a pass reads, must agree with, is built by\n"
               "  // require:, forbid:      keywords, built-ins or recursion [in FUNCTION]\n"
               "  // points:, name:, visibility:\n"
               "\n"
               "A test may take 10 million steps, a 64M heap and 1M of output unless its options "
               "say otherwise. A pass is a student's own program, and runs in a sandbox.",
    .examples = "ite grade homework --solution homework/solution\n"
                "ite grade homework class/* --format csv -o marks.csv\n"
                "ite grade quiz --secret course.key --roster roster.txt --sheets sheets\n",
    .formats = "text|gradescope|junit|csv|json",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {"jobs", "N", "run N tests at a time (default: what processors and memory allow)",
             false},
            {"solution", "DIR", "check that this model solution gets full marks", false},
            {"sheets", "DIR", "write a blank answer for each drawing and table", false},
            {"secret", "FILE", "the course's secret, from which variants are made", false},
            {"roster", "FILE", "with --sheets: a list of the students, or their folder", false},
            {"student", "NAME", "the owner of the one submission, or of the sheets", false},
            {"package", "X.zip", "write an upload for Gradescope", false},
            {"reveal", NULL, "show the details of hidden tests, and the right answers", false},
            {"timeout", "N", "processor seconds for a test (default 60) and a pass (10)", false},
            {"allow", "DIR", "let builds and passes read this folder too", true},
            {"user", "NAME", "as root, run them as this user instead of in the sandbox", false},
            {"no-sandbox", NULL, "run them with your own rights", false},
            {0},
        },
    .run = grade,
};
