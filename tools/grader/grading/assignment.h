// An assignment is a folder of tests. Loading it finds every mistake of the instructor's that can
// be found without a submission, so that no mark is ever given from a broken test.
#pragma once

#include "tools/compare/compare.h"
#include "tools/exercise/exercise.h"
#include "tools/grader/execution.h"
#include "tools/grader/grading/answers/table.h"
#include "tools/grader/grading/rules/rules.h"

typedef enum { GIVEN_CFG, GIVEN_MINIMAL_CFG, GIVEN_SSA, GIVEN_AST, GIVEN_BYTECODE } Given;

// What an `answer` gives, or what a pass writes.
typedef enum {
    TOPIC_NONE,
    TOPIC_OUTPUT,
    TOPIC_ORDERS,
    TOPIC_ANALYSIS,
    TOPIC_CFG,
    TOPIC_ICFG,
} Topic;

// What `// variant:` asks for: see variants/variants.h.
typedef struct {
    const char *file; // in which a student gets the program; NULL in a test without variants
    ExerciseRequest request;
    const char *student, *stamp; // of the program that the test has now
} Variant;

// One test of an assignment.
typedef struct {
    const Test *test;
    const char *name;
    double points;
    const char *visibility;
    DirectiveKind kind; // DIRECTIVE_RUN to DIRECTIVE_ANSWER
    const char *file;   // the student's; NULL for a pass
    Rules rules;
    Variant variant;

    const char *command, *build; // of a pass; `build` may be NULL
    Given given;
    bool must_give_ssa;
    bool is_paid_by_steps; // a graph that misses the limit on steps earns a part of the points
    uint64_t given_steps;  // then, what the graph takes that the pass is given

    // The test's own program, where that is what the student's work is about.
    CompiledProgram reference;
    Topic topic;
    CompareOptions comparing;
    const Analysis *analysis;

    // The right answer, for the topic that has it.
    TableTask table;
    Names outcomes;
    Text output;
} Question;

typedef struct {
    VECTOR(Question) questions; // in the order of their files' names
    double points;
} Assignment;

// 10 million steps, a heap of 64 MiB and 1 MiB of output.
RunOptions grading_limits(void);

// Prints to `problems` whatever is wrong, and then gives another status than STATUS_FINE.
Status assignment_load(Arena *arena, const char *folder, const TestOptions *defaults,
                       Assignment *assignment, FILE *problems, MessageStyle style);

// Reads the grading directives of a test, from its text alone.
Question question_read(Arena *arena, const Test *test, Diagnostics *diagnostics);

// Compiles the test's own program, and works out the right answer from it.
void question_prepare(Arena *arena, Question *question, Diagnostics *diagnostics);

// The test's own graph, in the form that a pass is given. It needs a prepared question.
const Cfg *question_given_cfg(Arena *arena, const Question *question);

// Describes a plainly wrong answer that the question cannot tell from the right one; or NULL. The
// words go before "passes the test".
const char *question_blind_spot(Arena *arena, const Question *question);

bool question_is_visible(const Question *question);

// Whether the test says anything about a run.
bool question_expects_a_run(const Question *question);
Reference question_reference(const Question *question);
