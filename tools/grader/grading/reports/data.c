// The reports that programs read.
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "tools/grader/grading/reports/reports.h"
#include "tools/grader/markup.h"

#define UNREAD_NOTICE                                                                              \
    "Not marked yet: the marker could not tell whether this is right. You can hand in again.\n"

// The members are named as Gradescope's specification names them. It has only two statuses, and
// keeps `extra_data` for whatever else an autograder has to say.
static void write_tests(JsonWriter *json, const Assignment *assignment, const Sheet *sheet,
                        bool is_for_gradescope)
{
    json_begin_array(json, "tests");
    for (uint32_t q = 0; q < assignment->questions.count; q++) {
        const Question *question = &assignment->questions.items[q];
        const Verdict *verdict = &sheet->verdicts[q];
        json_begin_object(json, NULL);
        json_put_string(json, "name", question->name);
        json_put_number(json, "score", question_score(question, verdict));
        json_put_number(json, "max_score", question->points);
        json_put_string(json, "status", verdict->kind == VERDICT_PASSED ? "passed" : "failed");
        json_put_string(json, "visibility", question->visibility);
        Buffer output = {0};
        if (is_for_gradescope && verdict->kind == VERDICT_UNREAD)
            buffer_add_string(&output, UNREAD_NOTICE);
        buffer_add(&output, verdict->feedback);
        json_put_text(json, "output", buffer_text(&output));
        buffer_free(&output);
        if (is_for_gradescope)
            json_begin_object(json, "extra_data");
        json_put_string(json, "verdict", verdict_word(verdict));
        if (is_for_gradescope)
            json_end_object(json);
        json_end_object(json);
    }
    json_end_array(json);
}

void report_gradescope(FILE *out, const Assignment *assignment, const Sheet *sheet)
{
    JsonWriter json = {.out = out, .broken_depth = 2};
    json_begin_object(&json, NULL);
    json_put_number(&json, "score", sheet_score(assignment, sheet));
    // Feedback quotes the student, so it must not be taken for HTML or Markdown.
    json_put_string(&json, "test_output_format", "text");
    json_put_string(&json, "test_name_format", "text");
    write_tests(&json, assignment, sheet, true);
    json_end_object(&json);
}

void report_json(FILE *out, const Assignment *assignment, Sheets sheets)
{
    JsonWriter json = {.out = out, .broken_depth = 4};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", "ite-grades");
    json_put_int(&json, "version", 1);
    json_put_number(&json, "max_score", assignment->points);
    json_begin_array(&json, "submissions");
    for (uint32_t i = 0; i < sheets.count; i++) {
        json_begin_object(&json, NULL);
        json_put_string(&json, "name", sheets.items[i].name);
        json_put_number(&json, "score", sheet_score(assignment, &sheets.items[i]));
        write_tests(&json, assignment, &sheets.items[i], false);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

void report_csv(FILE *out, const Assignment *assignment, Sheets sheets)
{
    fputs("submission,score,max_score", out);
    for (uint32_t q = 0; q < assignment->questions.count; q++) {
        fputc(',', out);
        print_csv_cell(out, assignment->questions.items[q].name);
    }
    fputs(",unread\n", out);
    for (uint32_t i = 0; i < sheets.count; i++) {
        const Sheet *sheet = &sheets.items[i];
        print_csv_cell(out, sheet->name);
        fprintf(out, "," POINTS "," POINTS, sheet_score(assignment, sheet), assignment->points);
        for (uint32_t q = 0; q < assignment->questions.count; q++)
            fprintf(out, "," POINTS,
                    question_score(&assignment->questions.items[q], &sheet->verdicts[q]));
        fprintf(out, ",%u\n", count_unread(assignment, sheet));
    }
}

void report_junit(FILE *out, Arena *arena, const Assignment *assignment, Sheets sheets)
{
    Names names = {0};
    for (uint32_t q = 0; q < assignment->questions.count; q++)
        VECTOR_PUSH(arena, &names, assignment->questions.items[q].name);
    junit_begin(out);
    for (uint32_t i = 0; i < sheets.count; i++)
        junit_suite(out, sheets.items[i].name, names, sheets.items[i].verdicts);
    junit_end(out);
}
