// Gives meaning to the directives that only `ite grade` reads. One that would have no effect on its
// test is an error, since its author believes that it has one.
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/suggest.h"
#include "driver/front_end.h"
#include "tools/grader/grading/variants/variants.h"

enum { MOST_POINTS = 1000000 };

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Question *question;
    const Directive *directive; // the one being read
} Reading;

static bool turn_to(Reading *reading, DirectiveKind kind)
{
    reading->directive = directive_find(&reading->question->test->directives, kind);
    return reading->directive != NULL;
}

static void refuse(const Reading *reading, const char *problem)
{
    if (problem)
        report_error(reading->diagnostics, reading->directive->comment.range, "%s", problem);
}

static Names words_of(const Reading *reading)
{
    return directive_words(reading->arena, reading->directive, reading->diagnostics);
}

static Names words_after_first(Names words)
{
    return words.count ? (Names){words.items + 1, words.count - 1, words.count - 1} : words;
}

static bool starts_with_word(Names words, const char *word)
{
    return words.count && strcmp(words.items[0], word) == 0;
}

static const char *read_text(const Reading *reading)
{
    const char *text = directive_string(reading->arena, reading->directive);
    if (!*text)
        refuse(reading, "nothing follows the colon");
    return text;
}

static void read_points(const Reading *reading)
{
    const char *text = directive_string(reading->arena, reading->directive);
    char *end;
    double points = strtod(text, &end);
    bool is_number = end > text && end == text + strspn(text, "0123456789.");
    bool by_steps = strcmp(end, " by steps") == 0;
    if (!is_number || (*end && !by_steps) || points > MOST_POINTS)
        refuse(reading, "`points` takes a number from 0 to 1000000, such as 2 or 0.5; for a pass, "
                        "`by steps` may follow");
    reading->question->is_paid_by_steps = by_steps;
    reading->question->points = points;
}

static void read_visibility(const Reading *reading)
{
    static const char *const values[] = {"visible", "hidden", "after_due_date", "after_published"};
    reading->question->visibility = directive_string(reading->arena, reading->directive);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (strcmp(reading->question->visibility, values[i]) == 0)
            return;
    refuse(reading, "`visibility` is visible, hidden, after_due_date or after_published");
}

static void read_given(const Reading *reading)
{
    static const struct {
        const char *words;
        Given given;
    } choices[] = {
        {"ast", GIVEN_AST},
        {"bytecode", GIVEN_BYTECODE},
        {"cfg", GIVEN_CFG},
        {"cfg --blocks maximal", GIVEN_CFG},
        {"cfg --blocks=maximal", GIVEN_CFG},
        {"cfg --blocks minimal", GIVEN_MINIMAL_CFG},
        {"cfg --blocks=minimal", GIVEN_MINIMAL_CFG},
        {"cfg --ssa", GIVEN_SSA},
    };
    const char *text = directive_string(reading->arena, reading->directive);
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (strcmp(text, choices[i].words) == 0) {
            reading->question->given = choices[i].given;
            return;
        }
    }
    refuse(reading, "`given` is `ast`, `bytecode`, `cfg`, `cfg --blocks minimal` or `cfg --ssa`");
}

// WHAT [--function NAME] [--blocks minimal]
static void read_analysis(const Reading *reading, Names words)
{
    Question *question = reading->question;
    const char *name = words.count ? words.items[0] : "";
    question->topic = TOPIC_ANALYSIS;
    question->analysis = analysis_find(name);
    if (!question->analysis) {
        Suggestion suggestion = {.typed = name};
        for (size_t i = 0; analysis_at(i); i++)
            suggestion_offer(&suggestion, analysis_at(i)->name);
        refuse(reading, arena_format(reading->arena, "there is no analysis `%s`; try `%s`", name,
                                     suggestion.best ? suggestion.best : analysis_at(0)->name));
    }
    const CompareOptions *options = &question->comparing;
    if (compare_options_parse(reading->arena, words_after_first(words), &question->comparing) ||
        options->icfg || options->lines || options->whole_conditions ||
        options->blocks == COMPARE_ANY_BLOCKS)
        refuse(reading,
               "only `--function NAME` and `--blocks minimal` may follow the name of an analysis");
}

static void read_graph_options(const Reading *reading, Names words)
{
    refuse(reading, compare_options_parse(reading->arena, words, &reading->question->comparing));
}

static void read_match(const Reading *reading)
{
    Question *question = reading->question;
    Names words = words_of(reading);
    bool is_icfg = starts_with_word(words, "icfg");
    if (starts_with_word(words, "analyze")) {
        read_analysis(reading, words_after_first(words));
    } else if (is_icfg || starts_with_word(words, "cfg")) {
        read_graph_options(reading, words_after_first(words));
        question->comparing.icfg |= is_icfg;
        question->topic = question->comparing.icfg ? TOPIC_ICFG : TOPIC_CFG;
    } else if (words.count == 1 && starts_with_word(words, "ssa")) {
        question->must_give_ssa = true;
    } else {
        refuse(reading, "`match` is `cfg`, `icfg`, `ssa` or `analyze WHAT`");
    }
}

static void read_answer(const Reading *reading, Names words)
{
    if (starts_with_word(words, "analyze"))
        read_analysis(reading, words_after_first(words));
    else if (words.count == 1 && starts_with_word(words, "output"))
        reading->question->topic = TOPIC_OUTPUT;
    else if (words.count == 1 && starts_with_word(words, "orders"))
        reading->question->topic = TOPIC_ORDERS;
    else
        refuse(reading, "after its file, `answer` takes `output`, `orders` or `analyze WHAT`");
}

// FILE, and what its kind of test takes after that.
static void read_file_and_more(const Reading *reading)
{
    Question *question = reading->question;
    Names words = words_of(reading), more = words_after_first(words);
    const char *file = words.count ? words.items[0] : "";
    question->file = text_starts_with(text_of(file), "./") ? file + 2 : file;
    if (!*file || *file == '/' || *file == '-' || strstr(file, "../"))
        refuse(reading, "the name of a file inside the submission must follow the colon");
    else if (question->kind == DIRECTIVE_ANSWER)
        read_answer(reading, more);
    else if (question->kind == DIRECTIVE_GRAPH || question->kind == DIRECTIVE_SHAPE)
        read_graph_options(reading, more);
    else if (more.count)
        refuse(reading, "only the name of one file may follow the colon");
}

static bool read_kind(Reading *reading)
{
    bool found = false;
    for (DirectiveKind kind = DIRECTIVE_RUN; kind <= DIRECTIVE_ANSWER; kind++) {
        if (!turn_to(reading, kind))
            continue;
        if (found) {
            refuse(reading, arena_format(reading->arena, "this is a `%s` test already",
                                         directive_name(reading->question->kind)));
            return false;
        }
        found = true;
        reading->question->kind = kind;
        if (kind == DIRECTIVE_PASS)
            reading->question->command = read_text(reading);
        else
            read_file_and_more(reading);
    }
    if (!found)
        report_error(reading->diagnostics, (Range){0},
                     "a test needs one of `// run:`, `// with:`, `// graph:`, `// pass:`, "
                     "`// shape:` and `// answer:`");
    return found;
}

static void allow_if(Reading *reading, bool is_allowed, DirectiveKind kind)
{
    if (!is_allowed && turn_to(reading, kind))
        refuse(reading,
               arena_format(reading->arena, "`%s` cannot stand in a `%s` test",
                            directive_name(kind), directive_name(reading->question->kind)));
}

static bool runs_students_program(DirectiveKind kind)
{
    return kind == DIRECTIVE_RUN || kind == DIRECTIVE_WITH || kind == DIRECTIVE_SHAPE;
}

static void check_combination(Reading *reading)
{
    const Question *question = reading->question;
    DirectiveKind kind = question->kind;
    bool runs_source = runs_students_program(kind);
    allow_if(reading, kind == DIRECTIVE_PASS, DIRECTIVE_GIVEN);
    allow_if(reading, kind == DIRECTIVE_PASS, DIRECTIVE_MATCH);
    allow_if(reading, kind == DIRECTIVE_PASS, DIRECTIVE_BUILD);
    allow_if(reading, kind == DIRECTIVE_GRAPH || kind == DIRECTIVE_ANSWER, DIRECTIVE_VARIANT);
    allow_if(reading, runs_source, DIRECTIVE_REQUIRE);
    allow_if(reading, runs_source, DIRECTIVE_FORBID);
    allow_if(reading, runs_source && kind != DIRECTIVE_WITH, DIRECTIVE_ORDERS);
    allow_if(reading, false, DIRECTIVE_EXPECT_ERROR);
    const CompareOptions *comparing = &question->comparing;
    if (turn_to(reading, DIRECTIVE_SHAPE) &&
        (comparing->whole_conditions || comparing->lines || comparing->blocks != COMPARE_MAXIMAL))
        refuse(reading, "`shape` takes only the options `--function` and `--icfg`");
    bool runs_graph = kind == DIRECTIVE_PASS && question->topic != TOPIC_ANALYSIS &&
                      question->topic != TOPIC_ICFG;
    if (question->is_paid_by_steps && !runs_graph && turn_to(reading, DIRECTIVE_POINTS))
        refuse(reading, "`by steps` is for a pass that writes a CFG");
    if (turn_to(reading, DIRECTIVE_GC) && question->test->collectors.count == 0)
        refuse(reading, "none of these collectors exists");
    bool only_runs = kind == DIRECTIVE_RUN || kind == DIRECTIVE_WITH ||
                     (kind == DIRECTIVE_PASS && !turn_to(reading, DIRECTIVE_MATCH));
    if (only_runs && !question_expects_a_run(question) && turn_to(reading, kind))
        refuse(reading, "this test expects nothing: add `// expect:` lines or a NAME.out file");
}

// The student's file is compiled as source, unless a `run` test asks for a listing.
static void check_program_file(Reading *reading)
{
    const Question *question = reading->question;
    const Test *test = question->test;
    turn_to(reading, question->kind);
    if (path_has_extension(question->file, ".itb") || path_has_extension(question->file, ".json"))
        refuse(reading, "the student's program must be source, or for `run` an `.ita` listing");
    else if (path_has_extension(question->file, ".ita") &&
             (question->kind != DIRECTIVE_RUN || question->rules.count > 0 ||
              test->under_all_orders || test->options.order.right_to_left))
        refuse(reading, "a listing can only be run: `with`, `shape`, rules and orders need source");
    if (question->kind != DIRECTIVE_WITH && test->options.order.choices.count > 0)
        refuse(reading, "`--order LINE:COL=...` cannot name a place in a student's file");
}

// Reads file 0 of the diagnostics, which is the test.
static bool has_code(const Reading *reading)
{
    Tokens tokens = {0};
    bool found = !scan_file(0, &tokens, reading->diagnostics);
    for (uint32_t i = 0; i < tokens.count; i++)
        found |= tokens.items[i].kind != TOKEN_END;
    tokens_free(&tokens);
    return found;
}

static void read_variant(const Reading *reading)
{
    Question *question = reading->question;
    if (has_code(reading) || question_expects_a_run(question) || question->test->input.length)
        refuse(reading, "Ite writes the program of a variant, so this test can have no code, input "
                        "or expectations");
    else if (question->comparing.function)
        refuse(reading, "a variant has only one function, so leave out `--function`");
    else if (question->topic == TOPIC_ORDERS)
        refuse(reading, "a variant gives the same output in every order, so `orders` asks nothing");
    else
        refuse(reading, variant_read(reading->arena, words_of(reading), &question->variant));
}

Question question_read(Arena *arena, const Test *test, Diagnostics *diagnostics)
{
    Question question = {.test = test,
                         .name = path_base_name(test->source.path),
                         .points = 1,
                         .visibility = "visible"};
    Reading reading = {arena, diagnostics, &question, NULL};
    if (turn_to(&reading, DIRECTIVE_NAME))
        question.name = read_text(&reading);
    if (turn_to(&reading, DIRECTIVE_POINTS))
        read_points(&reading);
    if (turn_to(&reading, DIRECTIVE_VISIBILITY))
        read_visibility(&reading);
    if (turn_to(&reading, DIRECTIVE_BUILD))
        question.build = read_text(&reading);
    if (turn_to(&reading, DIRECTIVE_GIVEN))
        read_given(&reading);
    if (turn_to(&reading, DIRECTIVE_MATCH))
        read_match(&reading);
    question.rules = rules_read(arena, &test->directives, diagnostics);
    if (!read_kind(&reading))
        return question;
    check_combination(&reading);
    if (runs_students_program(question.kind))
        check_program_file(&reading);
    if (diagnostics->error_count == 0 && turn_to(&reading, DIRECTIVE_VARIANT))
        read_variant(&reading);
    return question;
}
