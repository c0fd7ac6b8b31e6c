// Builds the model of the program, reads the other graph, and gives one of three verdicts.
//
// Some labels can mean two things, so a drawing has a strict reading and a lenient one. It is right
// if the exact search matches the strict reading, and wrong only if it can match neither. Anything
// in between is unread. For a wrong drawing, a second search finds the simplest explanation.
#include "tools/compare/compare.h"

#include <string.h>

#include "base/file.h"
#include "tools/compare/match/match.h"

enum { MOST_DOUBTS = 10 };

static Comparison refusal(Arena *arena, ComparisonEnd end, const char *reason)
{
    Comparison comparison = {.end = end};
    VECTOR_PUSH(arena, &comparison.messages, made_visible(arena, reason));
    return comparison;
}

static Drawing *empty_drawing(Arena *arena, Reference reference, const CompareOptions *options,
                              Form form)
{
    uint32_t function =
        options->function ? cfg_find_function(reference.cfg, options->function) : NO_INDEX;
    Drawing *drawing = ARENA_NEW(arena, Drawing);
    *drawing =
        (Drawing){.arena = arena, .model = model_build(arena, reference, options, form, function)};
    return drawing;
}

// Each block of the program is worth the same, and a mistake costs one of them. Functions that may
// be left out add none, or else a loose node would raise the credit.
static double credit_of(const Model *model, const Judgement *judgement)
{
    uint32_t required = 0, optional = 0;
    for (uint32_t i = 0; i < judgement->functions.count; i++) {
        const ModelFunction *function = &model->functions.items[judgement->functions.items[i]];
        *(function->is_omissible ? &optional : &required) += function->block_count;
    }
    uint32_t blocks = required ? required : optional;
    return judgement->weight < blocks ? (double)(blocks - judgement->weight) / blocks : 0;
}

static Judgement judge_drawing(Arena *arena, const Drawing *given)
{
    Judgement judgement = {0};
    if (given->confusion) {
        VECTOR_PUSH(arena, &judgement.doubts, given->confusion);
        return judgement;
    }
    StepPlacement placement = placement_new(arena, given->model);
    const Drawing *strict = drawing_interpret(given, READING_STRICT);
    MatchEnd strictly = match_exactly(strict, placement);
    if (strictly == MATCH_FOUND)
        return judge(arena, strict, placement);
    const Drawing *lenient = drawing_interpret(given, READING_LENIENT);
    MatchEnd leniently = match_exactly(lenient, placement);
    if (leniently == MATCH_FOUND) {
        judgement = judge(arena, lenient, placement);
        for (uint32_t i = 0; i < lenient->doubts.count; i++)
            VECTOR_PUSH(arena, &judgement.doubts, lenient->doubts.items[i]);
    } else if (leniently == MATCH_IMPOSSIBLE) {
        judgement = explain_mistakes(arena, strict);
        bool may_be_simpler = judgement.weight > 1 && lenient->doubts.count > 0;
        Judgement other = may_be_simpler ? explain_mistakes(arena, lenient) : judgement;
        return other.weight < judgement.weight ? other : judgement;
    }
    if (judgement.doubts.count == 0)
        VECTOR_PUSH(arena, &judgement.doubts,
                    "too many nodes are alike to try every way of matching them; list each node's "
                    "lines, as in `label=\"lines 3-5\"`, and put each function in a cluster of its "
                    "name");
    return judgement;
}

static Comparison verdict_of(Arena *arena, const Model *model, const Judgement *judgement)
{
    if (judgement->mistakes.count == 0 && judgement->doubts.count > 0) {
        Comparison unread = {.end = COMPARISON_UNREAD};
        for (uint32_t i = 0; i < judgement->doubts.count && i < MOST_DOUBTS; i++)
            VECTOR_PUSH(arena, &unread.messages, made_visible(arena, judgement->doubts.items[i]));
        return unread;
    }
    Comparison comparison = {judgement->mistakes.count ? COMPARISON_WRONG : COMPARISON_RIGHT,
                             .credit = credit_of(model, judgement), .details = judgement->mistakes};
    for (uint32_t i = 0; i < judgement->mistakes.count; i++)
        VECTOR_PUSH(arena, &comparison.messages, judgement->mistakes.items[i].message);
    comparison.note = judgement->note ? made_visible(arena, judgement->note) : NULL;
    return comparison;
}

static Comparison conclude(Arena *arena, const Drawing *drawing)
{
    Judgement judgement = judge_drawing(arena, drawing);
    if (drawing->nodes.count == 0 ||
        judgement.functions.count + judgement.mistakes.count + judgement.doubts.count == 0) {
        judgement = (Judgement){0};
        VECTOR_PUSH(
            arena, &judgement.mistakes,
            (GraphMistake){"missing-function", .message = "the graph has no blocks", .weight = 1});
    }
    Comparison comparison = verdict_of(arena, drawing->model, &judgement);
    comparison.drawing = drawing;
    for (uint32_t i = 0; i < judgement.functions.count; i++)
        VECTOR_PUSH(arena, &comparison.functions,
                    drawing->model->functions.items[judgement.functions.items[i]].name);
    return comparison;
}

Comparison compare_graph(Arena *arena, Reference reference, const char *path, Text graph,
                         const CompareOptions *options, Graphviz graphviz)
{
    bool is_json = path_has_extension(path, ".json");
    Drawing *drawing =
        empty_drawing(arena, reference, options, is_json ? FORM_COMPUTED : FORM_DRAWN);
    if (is_json)
        drawing_read_json(drawing, graph);
    else
        drawing_read_dot(drawing, graph, graphviz);
    if (drawing->lacks_graphviz)
        return refusal(arena, COMPARISON_NO_GRAPHVIZ, drawing->problem);
    if (drawing->problem)
        return refusal(arena, COMPARISON_INVALID,
                       arena_format(arena, "cannot read %s: %s", path, drawing->problem));
    return conclude(arena, drawing);
}

// The other program's author knows it by its own blocks, and may not see the reference at all.
static const char *shape_message(Arena *arena, const Comparison *comparison,
                                 const GraphMistake *mistake)
{
    static const char *const phrases[][2] = {{"missing-edge", "an edge is missing"},
                                             {"extra-edge", "there is an edge too many"},
                                             {"misdirected-edge", "an edge leads the wrong way"},
                                             {"merge", "there is a block too many"},
                                             {"extra-block", "there are too many blocks"},
                                             {"split", "a branch or a join is missing"},
                                             {"missing-block", "there are too few blocks"}};
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        if (strcmp(mistake->kind, phrases[i][0]) == 0)
            buffer_format(&text, "the shapes differ: %s", phrases[i][1]);
    }
    if (text.length == 0)
        return mistake->message;
    for (uint32_t i = 0; i < mistake->nodes.count && i < 3; i++)
        buffer_format(&text, "%s%s", i ? ", " : "; look at ",
                      comparison->drawing->nodes.items[mistake->nodes.items[i]].name);
    return buffer_finish(&text, arena).bytes;
}

Comparison compare_shapes(Arena *arena, Reference reference, const Cfg *other,
                          const CompareOptions *options)
{
    CompareOptions shapes = {.function = options->function, .icfg = options->icfg};
    Drawing *drawing = empty_drawing(arena, reference, &shapes, FORM_SHAPE);
    drawing_read_view(drawing, options->icfg
                                   ? view_of_icfg(arena, icfg_build(arena, other), NO_INDEX, true)
                                   : view_of_cfg(arena, other, NO_INDEX));
    Comparison comparison = conclude(arena, drawing);
    if (comparison.end == COMPARISON_UNREAD)
        return refusal(arena, COMPARISON_UNREAD,
                       "too many blocks are alike to decide whether the shapes agree");
    comparison.messages.count = 0;
    for (uint32_t i = 0; i < comparison.details.count; i++) {
        const char *message = shape_message(arena, &comparison, &comparison.details.items[i]);
        if (i == 0 || strcmp(message, VECTOR_LAST(&comparison.messages)) != 0)
            VECTOR_PUSH(arena, &comparison.messages, message);
    }
    return comparison;
}
