// The reports that people read.
#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "tools/grader/grading/reports/reports.h"
#include "tools/grader/markup.h"

enum { MOST_FAILED_SHOWN = 5 };

uint32_t count_unread(const Assignment *assignment, const Sheet *sheet)
{
    uint32_t unread = 0;
    for (uint32_t q = 0; q < assignment->questions.count; q++)
        unread += sheet->verdicts[q].kind == VERDICT_UNREAD;
    return unread;
}

static void print_sheet(FILE *out, const Assignment *assignment, const Sheet *sheet)
{
    print_name(out, sheet->name);
    fprintf(out, ": " POINTS " of " POINTS, sheet_score(assignment, sheet), assignment->points);
    if (count_unread(assignment, sheet))
        fprintf(out, ", with %u unread", count_unread(assignment, sheet));
    fputc('\n', out);
    for (uint32_t q = 0; q < assignment->questions.count; q++) {
        const Question *question = &assignment->questions.items[q];
        if (sheet->verdicts[q].kind == VERDICT_PASSED)
            continue;
        fputs(sheet->verdicts[q].kind == VERDICT_UNREAD ? "  UNREAD " : "  FAIL ", out);
        print_name(out, question->name);
        fprintf(out, " (" POINTS " of " POINTS ")\n", question_score(question, &sheet->verdicts[q]),
                question->points);
        print_indented(out, "      ", sheet->verdicts[q].feedback);
    }
}

static int compare_scores(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static void print_statistics(FILE *out, Arena *arena, const Assignment *assignment, Sheets sheets)
{
    double *scores = ARENA_ARRAY(arena, double, sheets.count), sum = 0;
    uint32_t count = sheets.count, flawless = 0;
    for (uint32_t i = 0; i < count; i++) {
        scores[i] = sheet_score(assignment, &sheets.items[i]);
        sum += scores[i];
        flawless += sheet_failures(assignment, &sheets.items[i]) == 0;
    }
    qsort(scores, count, sizeof *scores, compare_scores);
    fprintf(out, "\n%u submissions, %u with full marks\n", count, flawless);
    fprintf(out,
            "mean %.2f, median " POINTS ", lowest " POINTS ", highest " POINTS ", of " POINTS "\n",
            sum / count, (scores[(count - 1) / 2] + scores[count / 2]) / 2, scores[0],
            scores[count - 1], assignment->points);
}

static void print_most_failed(FILE *out, Arena *arena, const Assignment *assignment, Sheets sheets)
{
    uint32_t count = assignment->questions.count;
    uint32_t *failures = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t i = 0; i < sheets.count; i++)
        for (uint32_t q = 0; q < count; q++)
            failures[q] += sheets.items[i].verdicts[q].kind == VERDICT_FAILED;
    for (int shown = 0; shown < MOST_FAILED_SHOWN; shown++) {
        uint32_t worst = 0;
        for (uint32_t q = 1; q < count; q++)
            worst = failures[q] > failures[worst] ? q : worst;
        if (failures[worst] == 0)
            return;
        fprintf(out, "%s%6u  ", shown ? "" : "most failed:\n", failures[worst]);
        print_name(out, assignment->questions.items[worst].name);
        fputc('\n', out);
        failures[worst] = 0;
    }
}

// These marks are not final, so the list is never cut short.
static void print_unread(FILE *out, const Assignment *assignment, Sheets sheets)
{
    const char *title = "unread, and without points so far:\n";
    for (uint32_t i = 0; i < sheets.count; i++) {
        for (uint32_t q = 0; q < assignment->questions.count; q++) {
            if (sheets.items[i].verdicts[q].kind != VERDICT_UNREAD)
                continue;
            fprintf(out, "%s  ", title);
            print_name(out, sheets.items[i].name);
            fputs(": ", out);
            print_name(out, assignment->questions.items[q].name);
            fputc('\n', out);
            title = "";
        }
    }
}

void report_text(FILE *out, Arena *arena, const Assignment *assignment, Sheets sheets)
{
    for (uint32_t i = 0; i < sheets.count; i++)
        print_sheet(out, assignment, &sheets.items[i]);
    if (sheets.count < 2)
        return;
    print_statistics(out, arena, assignment, sheets);
    print_most_failed(out, arena, assignment, sheets);
    print_unread(out, assignment, sheets);
}

static void print_use(FILE *out, const char *what, uint64_t used, uint64_t limit)
{
    double percent = limit ? 100.0 * (double)used / (double)limit : 100;
    fprintf(out, "    %-6s %10" PRIu64 " of %10" PRIu64 " %4.0f%%%s\n", what, used, limit, percent,
            percent > 50 ? "  close to the limit" : "");
}

static void print_limits(FILE *out, const Question *question, RunStats used)
{
    const RunOptions *limits = &question->test->options.run;
    fputs("  ", out);
    print_name(out, question->name);
    fputc('\n', out);
    print_use(out, "steps", used.steps, limits->max_steps);
    print_use(out, "depth", used.peak_depth, limits->max_depth);
    print_use(out, "heap", used.peak_heap, limits->max_heap);
    print_use(out, "output", used.output_size, limits->max_output);
}

static void warn_of_wrong_answers(FILE *out, const Question *question, const Verdict *blank)
{
    Arena arena = {0};
    const char *answer = question_blind_spot(&arena, question);
    if (blank->kind == VERDICT_PASSED)
        answer = question->kind == DIRECTIVE_PASS ? "a pass that changes nothing" : "an empty file";
    if (answer) {
        fputs("warning: ", out);
        print_name(out, answer);
        fputs(" passes the test `", out);
        print_name(out, question->name);
        fputs("`\n", out);
    }
    bool is_drawing =
        question->kind == DIRECTIVE_GRAPH && !path_has_extension(question->file, ".json");
    const char *warning = is_drawing ? compare_task_warning(&arena, question_reference(question),
                                                            &question->comparing)
                                     : NULL;
    if (warning) {
        fputs("warning: in the test `", out);
        print_name(out, question->name);
        fprintf(out, "`, %s\n", warning);
    }
    arena_free(&arena);
}

void report_solution(FILE *out, const Assignment *assignment, const Sheet *solution,
                     const Sheet *blank)
{
    print_sheet(out, assignment, solution);
    for (uint32_t q = 0; q < assignment->questions.count; q++) {
        const Question *question = &assignment->questions.items[q];
        if (solution->verdicts[q].stats.steps)
            print_limits(out, question, solution->verdicts[q].stats);
        if (question->variant.file) {
            fputs("  ", out);
            print_name(out, question->name);
            fputs("\n    counted without an answer, since each student has a variant\n", out);
        }
    }
    for (uint32_t q = 0; q < assignment->questions.count; q++)
        warn_of_wrong_answers(out, &assignment->questions.items[q], &blank->verdicts[q]);
    fprintf(out, "the solution %s full marks\n",
            sheet_failures(assignment, solution) ? "does not get" : "gets");
}
