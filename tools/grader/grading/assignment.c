// Tests stand directly in the assignment's folder, which leaves its subfolders to the solution,
// the starter code and the like.
#include "tools/grader/grading/assignment.h"

#include <string.h>

#include "tools/grader/grading/variants/variants.h"
#include "tools/os/folder.h"

enum { GRADING_STEPS = 10000000, GRADING_HEAP = 64 << 20, GRADING_OUTPUT = 1 << 20 };

RunOptions grading_limits(void)
{
    RunOptions options = run_options_default();
    options.max_steps = GRADING_STEPS;
    options.max_heap = GRADING_HEAP;
    options.max_output = GRADING_OUTPUT;
    return options;
}

static void print_all(FILE *out, Diagnostics *diagnostics, MessageStyle style)
{
    diagnostics_sort(diagnostics);
    for (uint32_t i = 0; i < diagnostics->list.count; i++)
        diagnostic_print(out, diagnostics->sources, diagnostics->list.items[i], style);
}

static bool looks_like_a_test(const char *path, const TestOptions *defaults)
{
    Arena arena = {0};
    const Test *test = test_load(&arena, path, defaults, diagnostics_new(&arena));
    bool has_kind = false;
    for (DirectiveKind kind = DIRECTIVE_RUN; kind <= DIRECTIVE_ANSWER; kind++)
        has_kind |= test_has(test, kind);
    arena_free(&arena);
    return has_kind;
}

static Names find_tests(Arena *arena, const char *folder, const TestOptions *defaults,
                        Diagnostics *diagnostics)
{
    Names tests = {0};
    Listing listing;
    int error = folder_list(arena, folder, MOST_LISTED_ENTRIES, &listing);
    if (error) {
        report_error(diagnostics, NOWHERE, "cannot read the assignment %s: %s", folder,
                     strerror(error));
        return tests;
    }
    Names programs = listed_programs(arena, &listing);
    for (uint32_t i = 0; i < programs.count; i++) {
        const char *path = path_join(arena, folder, programs.items[i]);
        if (!strchr(programs.items[i], '/'))
            VECTOR_PUSH(arena, &tests, path);
        else if (looks_like_a_test(path, defaults))
            report_warning(diagnostics, NOWHERE, "%s is in a subfolder, so it is not graded", path);
    }
    if (tests.count == 0)
        report_error(diagnostics, NOWHERE, "the assignment %s holds no .ite test", folder);
    return tests;
}

static Status check_variants(Arena *arena, const Assignment *assignment, FILE *problems,
                             MessageStyle style)
{
    const Question *questions = assignment->questions.items;
    uint32_t count = assignment->questions.count;
    for (uint32_t q = 0; q < count; q++) {
        for (uint32_t other = 0; questions[q].variant.file && other < count; other++) {
            const char *clash = variant_clash(arena, &questions[q], &questions[other]);
            if (!clash)
                continue;
            Diagnostics *diagnostics = diagnostics_new(arena);
            report_error(diagnostics, NOWHERE, "in %s and %s: %s", questions[q].test->source.path,
                         questions[other].test->source.path, clash);
            print_all(problems, diagnostics, style);
            return STATUS_REFUSED;
        }
    }
    return STATUS_FINE;
}

Status assignment_load(Arena *arena, const char *folder, const TestOptions *defaults,
                       Assignment *assignment, FILE *problems, MessageStyle style)
{
    *assignment = (Assignment){0};
    Diagnostics *diagnostics = diagnostics_new(arena);
    Names paths = find_tests(arena, folder, defaults, diagnostics);
    print_all(problems, diagnostics, style);
    Status status = diagnostics->error_count ? STATUS_USAGE : STATUS_FINE;
    for (uint32_t i = 0; i < paths.count; i++) {
        diagnostics = diagnostics_new(arena);
        const Test *test = test_load(arena, paths.items[i], defaults, diagnostics);
        Question question = {0};
        if (diagnostics->error_count == 0)
            question = question_read(arena, test, diagnostics);
        if (diagnostics->error_count == 0 && question.variant.file)
            variant_assign(arena, &question, text_of("sample"), NULL);
        if (diagnostics->error_count == 0)
            question_prepare(arena, &question, diagnostics);
        print_all(problems, diagnostics, style);
        if (diagnostics->error_count)
            status = STATUS_REFUSED;
        VECTOR_PUSH(arena, &assignment->questions, question);
        assignment->points += question.points;
    }
    return status == STATUS_FINE ? check_variants(arena, assignment, problems, style) : status;
}

bool question_is_visible(const Question *question)
{
    return strcmp(question->visibility, "visible") == 0;
}

bool question_expects_a_run(const Question *question)
{
    const Test *test = question->test;
    return test->has_output_file || test_has(test, DIRECTIVE_EXPECT) ||
           test_has(test, DIRECTIVE_EXPECT_FAILURE);
}

Reference question_reference(const Question *question)
{
    return (Reference){question->reference.ast, question->reference.cfg,
                       &question->test->options.order};
}
