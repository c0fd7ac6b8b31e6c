// The four reports of `ite test`. Each lists the tests in the order of their paths, however they
// were spread over processes.
#include <string.h>

#include "base/json.h"
#include "tools/grader/markup.h"
#include "tools/grader/testing/suite.h"

static const char *const verdict_words[] = {
    [VERDICT_FAILED] = "failed",
    [VERDICT_PASSED] = "passed",
    [VERDICT_SKIPPED] = "skipped",
    [VERDICT_UPDATED] = "updated",
};

static void report_text(FILE *out, const Suite *suite)
{
    static const char *const headings[] = {
        [VERDICT_FAILED] = "FAIL", [VERDICT_SKIPPED] = "skip", [VERDICT_UPDATED] = "updated"};
    for (uint32_t i = 0; i < suite->paths.count; i++) {
        const Verdict *verdict = &suite->verdicts[i];
        if (verdict->kind == VERDICT_PASSED)
            continue;
        fprintf(out, "%s ", headings[verdict->kind]);
        print_name(out, suite->paths.items[i]);
        fputc('\n', out);
        print_indented(out, "    ", verdict->feedback);
    }
    fprintf(out, "%u passed, %u failed", suite_count(suite, VERDICT_PASSED),
            suite_count(suite, VERDICT_FAILED));
    for (VerdictKind kind = VERDICT_SKIPPED; kind <= VERDICT_UPDATED; kind++)
        if (suite_count(suite, kind))
            fprintf(out, ", %u %s", suite_count(suite, kind), verdict_words[kind]);
    fputc('\n', out);
}

// In TAP a `#` would start a directive such as SKIP.
static void print_tap_name(FILE *out, const char *name)
{
    for (; *name; name++) {
        if (*name == '#' || *name == '\\')
            fputc('\\', out);
        fputc((unsigned char)*name < ' ' ? '?' : *name, out);
    }
}

static void report_tap(FILE *out, const Suite *suite)
{
    fprintf(out, "TAP version 13\n1..%u\n", suite->paths.count);
    for (uint32_t i = 0; i < suite->paths.count; i++) {
        const Verdict *verdict = &suite->verdicts[i];
        fprintf(out, "%sok %u - ", verdict->kind == VERDICT_FAILED ? "not " : "", i + 1);
        print_tap_name(out, suite->paths.items[i]);
        if (verdict->kind != VERDICT_SKIPPED)
            fputc('\n', out);
        print_indented(out, verdict->kind == VERDICT_SKIPPED ? " # SKIP " : "# ",
                       verdict->feedback);
    }
}

static void report_json(FILE *out, const Suite *suite)
{
    JsonWriter json = {.out = out, .broken_depth = 2};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", "ite-test");
    json_put_int(&json, "version", 1);
    for (VerdictKind kind = 0; kind < COUNT_OF(verdict_words); kind++)
        json_put_int(&json, verdict_words[kind], suite_count(suite, kind));
    json_begin_array(&json, "tests");
    for (uint32_t i = 0; i < suite->paths.count; i++) {
        json_begin_object(&json, NULL);
        json_put_string(&json, "path", suite->paths.items[i]);
        json_put_string(&json, "status", verdict_words[suite->verdicts[i].kind]);
        json_put_text(&json, "feedback", suite->verdicts[i].feedback);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

void suite_report(FILE *out, const Suite *suite, const char *format)
{
    if (strcmp(format, "tap") == 0) {
        report_tap(out, suite);
    } else if (strcmp(format, "json") == 0) {
        report_json(out, suite);
    } else if (strcmp(format, "junit") == 0) {
        junit_begin(out);
        junit_suite(out, "ite test", suite->paths, suite->verdicts);
        junit_end(out);
    } else {
        report_text(out, suite);
    }
}
