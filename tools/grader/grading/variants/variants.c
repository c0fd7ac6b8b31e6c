#include "tools/grader/grading/variants/variants.h"

#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "tools/common/options.h"
#include "tools/grader/grading/answers/marks.h"
#include "tools/grader/grading/variants/digest.h"
#include "tools/grader/grading/variants/students.h"

#define STAMP_WORD "Variant "

// A student can try secrets against a sheet, so one that can be guessed protects nothing.
enum { SHORTEST_SECRET = 16, LONGEST_SECRET = 4096, STAMP_DIGITS = 8 };

const char *variant_read(Arena *arena, Names words, Variant *variant)
{
    static const Option options[] = {
        {.name = "blocks", .value = "N"}, {.name = "with", .value = "FEATURE,..."}, {0}};
    const char *file = words.count ? words.items[0] : "";
    if (!path_has_extension(file, ".ite") || strchr(file, '/') || *file == '-')
        return "`variant` first names the file in which students get their program, as in "
               "`// variant: task.ite --blocks 8 --with while,break`";
    const char *blocks = NULL;
    Names with = {0};
    for (uint32_t next = 1; next < words.count;) {
        ScannedOption scanned = scan_option(arena, list_options(arena, options), words, &next);
        if (!scanned.option)
            return "after its file, `variant` takes only `--blocks N` and `--with FEATURE,...`";
        if (scanned.is_malformed)
            return describe_malformed(arena, scanned);
        if (strcmp(scanned.option->name, "blocks") == 0)
            blocks = scanned.value;
        else
            VECTOR_PUSH(arena, &with, scanned.value);
    }
    variant->file = file;
    return exercise_request(arena, blocks, with, &variant->request);
}

void variant_assign(Arena *arena, Question *question, Text seed, const char *student)
{
    Variant *variant = &question->variant;
    Text program = exercise_write(arena, variant->request, seed);
    variant->student = student;
    variant->stamp = arena_format(arena, STAMP_WORD "%.*s", STAMP_DIGITS,
                                  digest_in_hex(arena, sha256(arena, program)));
    // As a key, this line can be copied into any answer. The name takes one line whatever it holds,
    // so that the program's lines keep their numbers.
    Buffer source = {0};
    buffer_format(&source, SHEET_KEY "%s, for ", variant->stamp);
    buffer_add_visible(&source, text_of(student ? student : "nobody"));
    buffer_format(&source, "\n%s", program.bytes);
    Test *test = arena_copy(arena, question->test, sizeof *test);
    test->source.text = buffer_finish(&source, arena);
    question->test = test;
}

const char *variant_clash(Arena *arena, const Question *question, const Question *other)
{
    const Variant *own = &question->variant, *theirs = &other->variant;
    if (other->file && strcmp(own->file, other->file) == 0)
        return arena_format(arena, "%s is both a variant and a file to hand in", own->file);
    bool shares_program = theirs->file && strcmp(own->file, theirs->file) == 0;
    if (shares_program && (own->request.blocks != theirs->request.blocks ||
                           own->request.features != theirs->request.features))
        return arena_format(arena, "two tests give the variant %s different options", own->file);
    if (!shares_program && other->file && strcmp(question->file, other->file) == 0)
        return arena_format(arena, "%s would hold answers about two programs", question->file);
    return NULL;
}

const char *secret_read(Arena *arena, const char *path, Text *secret)
{
    // The path is not shown: it may be the secret itself, given in place of its file.
    int error = file_read(arena, path, LONGEST_SECRET, secret);
    if (error)
        return arena_format(arena, "--secret takes a file, and this one cannot be read: %s",
                            strerror(error));
    const char *problem = decode_text(arena, path, secret);
    *secret = text_trim(*secret);
    if (problem)
        return problem;
    if (secret->length >= SHORTEST_SECRET && strcspn(secret->bytes, "\r\n") >= secret->length)
        return NULL;
    return arena_format(arena,
                        "the secret in %s must be one line of at least %d characters; "
                        "`head -c 24 /dev/urandom | base64` prints one",
                        path, SHORTEST_SECRET);
}

bool assignment_has_variants(const Assignment *assignment)
{
    for (uint32_t q = 0; q < assignment->questions.count; q++)
        if (assignment->questions.items[q].variant.file)
            return true;
    return false;
}

// The samples were prepared without an error, and no seed can bring one about.
const Assignment *assignment_for_student(Arena *arena, const Assignment *assignment, Text secret,
                                         const char *student)
{
    Assignment *own = ARENA_NEW(arena, Assignment);
    own->points = assignment->points;
    for (uint32_t q = 0; q < assignment->questions.count; q++) {
        Question question = assignment->questions.items[q];
        if (question.variant.file) {
            const char *message =
                arena_format(arena, "%s\n%s", question.variant.file, student_key(arena, student));
            const char *seed = digest_in_hex(arena, hmac_sha256(arena, secret, text_of(message)));
            variant_assign(arena, &question, text_of(seed), student);
            question_prepare(arena, &question, diagnostics_new(arena));
        }
        VECTOR_PUSH(arena, &own->questions, question);
    }
    return own;
}

StampFound variant_find_stamp(const Variant *variant, Text file)
{
    if (strstr(file.bytes, variant->stamp))
        return STAMP_OWN;
    for (const char *at = file.bytes; (at = strstr(at, STAMP_WORD)); at++)
        if (strspn(at + strlen(STAMP_WORD), "0123456789abcdef") == STAMP_DIGITS)
            return STAMP_OTHER;
    return STAMP_NONE;
}
