// All sheets are made in memory and held against the folder before the first is written, so a
// folder with someone's work in it stays as it is.
#include "tools/grader/grading/answer_sheets.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "tools/grader/grading/answers/outcomes.h"
#include "tools/grader/grading/answers/output.h"
#include "tools/grader/grading/variants/variants.h"
#include "tools/grader/markup.h"
#include "tools/os/folder.h"

typedef VECTOR(NamedText) Files;

static Text sheet_text(Arena *arena, const Question *question)
{
    Capture capture;
    FILE *out = capture_open(&capture);
    if (question->kind == DIRECTIVE_GRAPH)
        compare_write_sheet(out, &question->comparing);
    else if (question->topic == TOPIC_ANALYSIS)
        table_print_sheet(out, &question->table, question->file);
    else
        fprintf(out, SHEET_KEY "%s.\n",
                question->topic == TOPIC_ORDERS ? OUTCOMES_FORM : OUTPUT_FORM);
    // The key comes last, so a table's titles stay in the first row of a spreadsheet.
    if (question->variant.file)
        fprintf(out, SHEET_KEY "%s of %s. Keep this line.\n", question->variant.stamp,
                question->variant.file);
    return capture_close(&capture, arena);
}

// A graph in JSON is written by a program, which needs no sheet.
static bool has_sheet(const Question *question)
{
    return question->kind == DIRECTIVE_ANSWER ||
           (question->kind == DIRECTIVE_GRAPH && !path_has_extension(question->file, ".json"));
}

static NamedText *find_file(const Files *files, const char *path)
{
    for (uint32_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i].path, path) == 0)
            return &files->items[i];
    return NULL;
}

// Tests that name one file share its sheet, which holds each of their tables once.
static Files make_sheets(Arena *arena, const Assignment *assignment, const char *folder)
{
    Files sheets = {0};
    for (uint32_t q = 0; q < assignment->questions.count; q++) {
        const Question *question = &assignment->questions.items[q];
        const char *program =
            question->variant.file ? path_join(arena, folder, question->variant.file) : NULL;
        if (program && !find_file(&sheets, program))
            VECTOR_PUSH(arena, &sheets, (NamedText){program, question->test->source.text});
        if (!has_sheet(question))
            continue;
        NamedText sheet = {path_join(arena, folder, question->file), sheet_text(arena, question)};
        NamedText *shared = find_file(&sheets, sheet.path);
        if (!shared)
            VECTOR_PUSH(arena, &sheets, sheet);
        else if (question->topic == TOPIC_ANALYSIS && !strstr(shared->text.bytes, sheet.text.bytes))
            shared->text =
                text_of(arena_format(arena, "%s\n%s", shared->text.bytes, sheet.text.bytes));
    }
    return sheets;
}

// Only the texts are kept, and not each student's compiled programs.
static Files make_class_sheets(Arena *arena, const Assignment *assignment, Text secret,
                               Names students, const char *folder)
{
    Files all = {0};
    for (uint32_t s = 0; s < students.count; s++) {
        Arena scratch = {0};
        const char *student = students.items[s];
        Files own =
            make_sheets(&scratch, assignment_for_student(&scratch, assignment, secret, student),
                        path_join(&scratch, folder, student));
        for (uint32_t i = 0; i < own.count; i++)
            VECTOR_PUSH(arena, &all,
                        (NamedText){arena_format(arena, "%s", own.items[i].path),
                                    text_of(arena_format(arena, "%s", own.items[i].text.bytes))});
        arena_free(&scratch);
    }
    return all;
}

static bool is_in_the_way(Arena *arena, NamedText sheet)
{
    struct stat status;
    Text found;
    return lstat(sheet.path, &status) == 0 &&
           (!S_ISREG(status.st_mode) ||
            file_read(arena, sheet.path, sheet.text.length + 1, &found) != 0 ||
            !text_equals(found, sheet.text));
}

// Gives 0 or an errno value. A folder that cannot be made shows when the file is opened.
static int create_file(Arena *arena, NamedText sheet)
{
    for (const char *slash = sheet.path; (slash = strchr(slash + 1, '/'));)
        mkdir(arena_copy(arena, sheet.path, (size_t)(slash - sheet.path)), 0777);
    FILE *file = fopen(sheet.path, "wx");
    if (!file)
        return errno == EEXIST ? 0 : errno;
    bool is_whole = fwrite(sheet.text.bytes, 1, sheet.text.length, file) == sheet.text.length;
    if (fclose(file) == 0 && is_whole)
        return 0;
    int error = errno;
    remove(sheet.path);
    return error;
}

const char *answer_sheets_write(Arena *arena, const Assignment *assignment, Text secret,
                                Names students, const char *folder, FILE *out)
{
    if (!*folder)
        return "--sheets needs the name of a folder";
    Files sheets = students.count ? make_class_sheets(arena, assignment, secret, students, folder)
                                  : make_sheets(arena, assignment, folder);
    if (sheets.count == 0)
        return "no test of this assignment asks for a drawing or an answer, so there is no sheet";
    for (uint32_t i = 0; i < sheets.count; i++)
        if (is_in_the_way(arena, sheets.items[i]))
            return arena_format(arena,
                                "%s exists and is not the blank sheet, so no sheet was written; "
                                "name another folder",
                                sheets.items[i].path);
    for (uint32_t i = 0; i < sheets.count; i++) {
        int error = create_file(arena, sheets.items[i]);
        if (error)
            return arena_format(arena, "cannot write %s: %s", sheets.items[i].path,
                                strerror(error));
        print_name(out, sheets.items[i].path);
        fputc('\n', out);
    }
    return NULL;
}
