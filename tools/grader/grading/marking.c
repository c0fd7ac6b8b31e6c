// There are two levels of processes. One for each submission finds its files and builds it, and
// starts one for each test. All that a submission needs is freed when its process ends, so a large
// class takes no more memory than a small one, but for its verdicts.
#include "tools/grader/grading/marking.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/table.h"
#include "tools/grader/grading/trial.h"
#include "tools/grader/grading/variants/variants.h"
#include "tools/os/interrupts.h"
#include "tools/os/workers.h"

typedef struct {
    Arena *arena;
    const Marker *marker;
    Sheets sheets;
    size_t done;
    const char *fault;
} ClassMarking;

typedef struct {
    Arena *arena;
    const Marker *marker;
    Submission submission;
    Scratch **scratches; // for each question; shared by those with the same build
    VECTOR(Scratch *) own_scratches;
    Indexes round; // the questions that are being put
    Verdict *verdicts;
} SheetMarking;

static bool have_same_build(const Question *a, const Question *b)
{
    return a->kind == DIRECTIVE_PASS && b->kind == DIRECTIVE_PASS &&
           strcmp(a->build ? a->build : "", b->build ? b->build : "") == 0;
}

static void build_passes(SheetMarking *marking)
{
    const Assignment *assignment = marking->marker->assignment;
    const Question *questions = assignment->questions.items;
    for (uint32_t q = 0; q < assignment->questions.count; q++) {
        if (questions[q].kind != DIRECTIVE_PASS || marking->scratches[q])
            continue;
        Scratch *scratch = ARENA_NEW(marking->arena, Scratch);
        Names commands = {0};
        for (uint32_t other = q; other < assignment->questions.count; other++) {
            if (!have_same_build(&questions[q], &questions[other]))
                continue;
            marking->scratches[other] = scratch;
            VECTOR_PUSH(marking->arena, &commands, questions[other].command);
        }
        *scratch = scratch_prepare(marking->arena, &marking->marker->confinement,
                                   &marking->submission, questions[q].build, commands);
        VECTOR_PUSH(marking->arena, &marking->own_scratches, scratch);
    }
}

static void put_question(void *context, size_t index, FILE *reply)
{
    const SheetMarking *marking = context;
    uint32_t question = marking->round.items[index];
    QuestionTrial trial = {.arena = marking->arena,
                           .question = &marking->marker->assignment->questions.items[question],
                           .submission = &marking->submission,
                           .scratch = marking->scratches[question],
                           .reveals = marking->marker->reveals,
                           .hands_out = marking->marker->hands_out};
    trial_conduct(&trial);
    verdict_send(reply, &trial.verdict);
}

static void collect_verdict(void *context, size_t index, Text reply, const char *failure)
{
    SheetMarking *marking = context;
    Verdict *verdict = &marking->verdicts[marking->round.items[index]];
    *verdict = verdict_receive(marking->arena, &reply, failure);
    verdict->is_machine_fault |= failure_is_machine_fault(failure);
}

static void put_round(SheetMarking *marking, bool visible, unsigned at_once)
{
    const Marker *marker = marking->marker;
    marking->round.count = 0;
    for (uint32_t q = 0; q < marker->assignment->questions.count; q++)
        if (question_is_visible(&marker->assignment->questions.items[q]) == visible)
            VECTOR_PUSH(marking->arena, &marking->round, q);
    // A pass must be stopped by its own limit, which also ends whatever it started.
    unsigned seconds =
        marker->seconds + (marking->own_scratches.count ? marker->confinement.pass_seconds : 0);
    int error = jobs_run(
        &(Jobs){marking->round.count, at_once, seconds, marking, put_question, collect_verdict});
    if (error && marking->round.count)
        marking->verdicts[marking->round.items[0]] =
            (Verdict){.is_machine_fault = true,
                      .feedback = text_of(arena_format(
                          marking->arena, "cannot start a process: %s\n", strerror(error)))};
}

static void mark_sheet(void *context, size_t index, FILE *reply)
{
    const ClassMarking *class = context;
    Arena *arena = class->arena;
    uint32_t count = class->marker->assignment->questions.count;
    const char *path = class->sheets.items[index].path;
    const char *student = class->sheets.items[index].student;
    Marker marker = *class->marker;
    if (student)
        marker.assignment =
            assignment_for_student(arena, marker.assignment, marker.secret, student);
    SheetMarking marking = {
        .arena = arena,
        .marker = &marker,
        .submission = path ? submission_open(arena, path) : (Submission){.is_blank = true},
        .scratches = ARENA_ARRAY(arena, Scratch *, count),
        .verdicts = ARENA_ARRAY(arena, Verdict, count),
    };
    sigset_t before = interrupts_hold(); // until the scratch folders are removed
    if (path && !marking.submission.problem)
        build_passes(&marking);
    // Visible tests come first, so that no pass can keep a hidden input to show it in their
    // feedback.
    put_round(&marking, true, class->marker->at_once / class->sheets.count);
    put_round(&marking, false, class->marker->at_once / class->sheets.count);
    for (uint32_t i = 0; i < marking.own_scratches.count; i++)
        scratch_remove(arena, marking.own_scratches.items[i]);
    interrupts_restore(&before);
    for (uint32_t q = 0; q < count; q++)
        verdict_send(reply, &marking.verdicts[q]);
}

static void collect_sheet(void *context, size_t index, Text reply, const char *failure)
{
    ClassMarking *class = context;
    uint32_t count = class->marker->assignment->questions.count;
    Verdict *verdicts = ARENA_ARRAY(class->arena, Verdict, count);
    for (uint32_t q = 0; q < count; q++) {
        verdicts[q] = verdict_receive(class->arena, &reply, failure);
        // No code of a student's runs in the process of a whole sheet.
        if ((failure || verdicts[q].is_machine_fault) && !class->fault)
            class->fault =
                arena_format(class->arena, "%.*s", TEXT_ARGUMENTS(text_trim(verdicts[q].feedback)));
    }
    class->sheets.items[index].verdicts = verdicts;
    show_progress(class->marker->progress, ++class->done, class->sheets.count, "submissions");
}

const char *mark_sheets(Arena *arena, const Marker *marker, Sheets sheets)
{
    ClassMarking class = {.arena = arena, .marker = marker, .sheets = sheets};
    show_progress(marker->progress, 0, sheets.count, "submissions");
    int error =
        jobs_run(&(Jobs){sheets.count, marker->at_once, 0, &class, mark_sheet, collect_sheet});
    return error ? arena_format(arena, "cannot start a process: %s", strerror(error)) : class.fault;
}

Sheets sheets_for(Arena *arena, Names paths)
{
    Sheets sheets = {0};
    Table names = {0};
    for (uint32_t i = 0; i < paths.count; i++) {
        Text path = text_of(paths.items[i]);
        while (path.length > 1 && (text_ends_with(path, "/") || text_ends_with(path, "/.")))
            path.length--;
        Sheet sheet = {.path = arena_copy(arena, path.bytes, path.length)};
        sheet.name = path_base_name(sheet.path);
        *table_at(arena, &names, text_of(sheet.name)) = i;
        VECTOR_PUSH(arena, &sheets, sheet);
    }
    for (uint32_t i = 0; names.count < sheets.count && i < sheets.count; i++)
        sheets.items[i].name = sheets.items[i].path;
    return sheets;
}

double question_score(const Question *question, const Verdict *verdict)
{
    if (verdict->kind == VERDICT_PASSED)
        return question->points;
    double most = fmax(0, ceil(question->points * 100 - 1e-6) - 1);
    return fmin(round(question->points * verdict->credit * 100), most) / 100;
}

double sheet_score(const Assignment *assignment, const Sheet *sheet)
{
    double score = 0;
    for (uint32_t q = 0; q < assignment->questions.count; q++)
        score += question_score(&assignment->questions.items[q], &sheet->verdicts[q]);
    return score;
}

uint32_t sheet_failures(const Assignment *assignment, const Sheet *sheet)
{
    uint32_t failures = 0;
    for (uint32_t q = 0; q < assignment->questions.count; q++)
        failures += sheet->verdicts[q].kind != VERDICT_PASSED;
    return failures;
}
