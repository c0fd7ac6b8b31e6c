// Reads the label of an edge. A word can have several readings: `no` is false after an `if` and
// the end of the items after a `for ... in`. On the edge of a test, a label without any
// leaves the drawing unread. On any other edge it is a remark.
#include <string.h>

#include "tools/compare/labels/labels.h"

static const struct {
    const char *words;
    unsigned ways;
} readings[] = {
    {"t true y yes then ⊤", WAY(EDGE_TRUE) | WAY(EDGE_ITEM)},
    {"f false n no ⊥", WAY(EDGE_FALSE) | WAY(EDGE_DONE)},
    {"else otherwise", WAY(EDGE_FALSE) | WAY(EDGE_DEFAULT)},
    {"default other", WAY(EDGE_DEFAULT)},
    {"item next more", WAY(EDGE_ITEM)},
    {"done", WAY(EDGE_DONE)},
    {"call", WAY_OF_LINK(LINK_CALL) | WAY_OF_LINK(LINK_RESUME)},
    {"return ret", WAY_OF_LINK(LINK_RETURN) | WAY_OF_LINK(LINK_YIELD)},
    {"resume", WAY_OF_LINK(LINK_RESUME)},
    {"yield", WAY_OF_LINK(LINK_YIELD)},
    {"summary", WAY_OF_LINK(LINK_SUMMARY)},
};

// A remark or a count may follow the word: `T (break)`, `true ×3`, `false branch`.
unsigned ways_of_label(Words words)
{
    bool has_remark = word_is(words, 1, "( : * branch edge item more break continue");
    for (size_t i = 0; (words.count == 1 || has_remark) && i < COUNT_OF(readings); i++) {
        if (word_is(words, 0, readings[i].words))
            return readings[i].ways;
    }
    return 0;
}

bool names_a_branch(Words words)
{
    return word_is(words, 0, "case") ||
           (words.count == 1 && (ways_of_label(words) & (WAYS_OF_IF | WAYS_OF_SWITCH)));
}

// `case 1:`, `x == 1` and `1` all name the case 1.
static void read_case(const Drawing *drawing, Words words, Arrow *arrow)
{
    uint32_t first = word_is(words, 0, "case == =") ? 1 : word_is(words, 1, "== =") ? 2 : 0;
    uint32_t end = words_find(words, first, ": ( * …");
    const char *value = words_as_value(drawing->arena, words_slice(words, first, end));
    bool is_literal = end == first + 1 && (words.items[first].kind == WORD_NUMBER ||
                                           words.items[first].kind == WORD_STRING);
    bool is_known = table_get(&drawing->model->values, text_of(value)) != NO_INDEX;
    if (words.count > 0 && (is_literal || is_known)) {
        arrow->ways |= WAY(EDGE_CASE);
        arrow->value = value;
    }
}

// `(T)`, `[i < n]` and `if true` say what they say without that.
static Words unwrapped(Words words)
{
    bool is_bracketed = word_is(words, 0, "( [") && word_is(words, words.count - 1, ") ]");
    words = words_slice(words, is_bracketed, words.count - is_bracketed);
    return words_slice(words, word_is(words, 0, "if"), words.count);
}

// The hash of the words, if they may be a condition; else 0.
static uint64_t condition_of(const Model *model, Words words)
{
    LabelCode code = code_of(words, &model->names, false);
    bool may_guard = code.is_parsed && (code.is_statement || !code.has_temporary);
    return may_guard && !names_a_branch(words) ? code.hash : 0;
}

void add_labelled_arrow(Drawing *drawing, Arrow whole)
{
    Words words = unwrapped(words_of_label(drawing->arena, whole.label ? whole.label : ""));
    // Ite cuts a long list of cases short.
    if (drawing->nodes.items[whole.from].is_ours && word_is(words, words.count - 1, "…"))
        words.count = 0;
    whole.guard = model_key(drawing->model, condition_of(drawing->model, words));
    whole.label = words.count ? whole.label : NULL;
    VECTOR(Arrow) parts = {0};
    bool is_read = words.count > 0;
    for (uint32_t first = 0, end = 0; first < words.count; first = ++end) {
        end = words_find(words, first, ", / | || or");
        Words part = words_slice(words, first, end);
        Arrow arrow = whole;
        arrow.ways = ways_of_label(part);
        read_case(drawing, part, &arrow);
        is_read &= arrow.ways != 0;
        VECTOR_PUSH(drawing->arena, &parts, arrow);
    }
    for (uint32_t i = 0; is_read && i < parts.count; i++)
        drawing_add_arrow(drawing, parts.items[i]);
    if (!is_read)
        drawing_add_arrow(drawing, whole);
}

static bool is_labelled(const Arrow *arrow, const char *digit)
{
    return arrow->label && !arrow->is_exact && strcmp(arrow->label, digit) == 0;
}

// The condition in `n > 0 (T)` or `n > 0: T`, if the last word names this way; else 0.
static uint64_t answered_condition(const Drawing *drawing, const Arrow *arrow, EdgeKind way)
{
    Words words = words_of_label(drawing->arena, arrow->label ? arrow->label : "");
    uint32_t sign = words.count - 2 - word_is(words, words.count - 1, ") ]");
    bool is_answered = arrow->guard == NO_INDEX && word_is(words, sign, "( [ :") &&
                       (ways_of_label(words_slice(words, sign + 1, sign + 2)) & WAY(way));
    return is_answered ? condition_of(drawing->model, words_slice(words, 0, sign)) : 0;
}

// Some labels are clear only as a pair. `1` and `0` are true and false, unless the drawing numbers
// its edges. Beside `n > 0 (T)`, both `n > 0 (F)` and `n <= 0 (F)` say that `n <= 0` holds.
void read_label_pairs(Drawing *drawing)
{
    Arrow *arrows = drawing->arrows.items;
    bool has_two = false;
    for (uint32_t i = 0; i < drawing->arrows.count; i++)
        has_two |= is_labelled(&arrows[i], "2");
    bool is_numbered = has_two && table_get(&drawing->model->values, text_of("2")) == NO_INDEX;
    for (uint32_t n = 0; n < drawing->nodes.count; n++) {
        const Indexes *out = &drawing->nodes.items[n].out;
        for (uint32_t i = 0; out->count == 2 && i < 2; i++) {
            Arrow *yes = &arrows[out->items[i]], *no = &arrows[out->items[1 - i]];
            if (!is_numbered && is_labelled(yes, "1") && is_labelled(no, "0")) {
                yes->ways |= WAY(EDGE_TRUE) | WAY(EDGE_ITEM);
                no->ways |= WAY(EDGE_FALSE) | WAY(EDGE_DONE);
            }
            uint64_t holds = answered_condition(drawing, yes, EDGE_TRUE);
            uint64_t fails = answered_condition(drawing, no, EDGE_FALSE);
            if (holds && (fails == holds || fails == (holds ^ CODE_NEGATED))) {
                yes->guard = model_key(drawing->model, holds);
                no->guard = model_key(drawing->model, holds ^ CODE_NEGATED);
            }
        }
    }
}

// ---- What a label says about a route ------------------------------------------------------------

// `T` refers to the condition that the node shows, or else to the one in the source. The test is
// the last code in its node, so the last claim counts.
Polarity polarity_of(const Drawing *drawing, uint32_t node, uint32_t test)
{
    const ModelStep *step = &drawing->model->steps.items[test];
    const Node *drawn = &drawing->nodes.items[node];
    bool is_two_way =
        step->operation && (step->operation->kind == OP_IF || step_does(step, OP_NEXT));
    if (!is_two_way || drawn->is_ours || position_compare(drawn->test_at, step->range.start) == 0)
        return POLARITY_SAME;
    for (uint32_t i = drawn->claims.count; i-- > 0;) {
        const StepMention *shown = claim_names(&drawn->claims.items[i], step);
        if (shown && shown->polarity != POLARITY_UNKNOWN)
            return shown->polarity;
    }
    if (drawn->has_open_polarity && (step->is_negated || drawn->prose || drawn->unclear))
        return POLARITY_UNKNOWN;
    // A computed graph has the kinds of edge that Ite's own has.
    bool is_drawn = drawing->model->form == FORM_DRAWN;
    return step->is_inverted && is_drawn ? POLARITY_FLIPPED : POLARITY_SAME;
}

// The way out of the route's test on which the label holds, as `i >= n` does on the false edge of
// `i < n`. Gives 0 for any other label.
static unsigned way_of_guard(const Drawing *drawing, const Arrow *arrow, const Route *route)
{
    const ModelStep *test = &drawing->model->steps.items[route->from];
    if (!arrow->label || arrow->is_exact || !step_does(test, OP_IF))
        return 0;
    const StepMention *guard = claim_names(&(Claim){.keys = {arrow->guard, arrow->guard}}, test);
    if (!guard || guard->polarity == POLARITY_UNKNOWN)
        return 0;
    return WAY(guard->polarity == POLARITY_SAME ? EDGE_TRUE : EDGE_FALSE);
}

// The labels that the route and its siblings can have. `T` is wrong where there is no test.
static unsigned family_of(const Route *route)
{
    static const unsigned families[] = {WAYS_OF_IF, WAYS_OF_FOR, WAYS_OF_SWITCH, WAYS_OF_LINKS};
    unsigned family = route->ways & WAY(EDGE_NEXT) ? WAYS_OF_IF : 0;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        family |= route->ways & families[i] ? families[i] : 0;
    return family;
}

static bool label_speaks_of(const Drawing *drawing, const Arrow *arrow, const Route *route)
{
    return arrow->is_exact || (arrow->ways & family_of(route)) ||
           way_of_guard(drawing, arrow, route);
}

bool is_unknown_branch(const Drawing *drawing, const Arrow *arrow, const Route *route)
{
    bool is_link = drawing->model->options.icfg && (arrow->ways & WAYS_OF_LINKS);
    return (route->first->ways & WAYS_OF_TESTS) && arrow->label && !is_link &&
           !label_speaks_of(drawing, arrow, route);
}

bool label_fits(const Drawing *drawing, const Arrow *arrow, const Route *route)
{
    if (!arrow->label && !arrow->hinted_ways)
        return true;
    unsigned ways = route->ways, guarded = way_of_guard(drawing, arrow, route);
    unsigned both = ways & WAYS_OF_IF ? WAYS_OF_IF : ways & WAYS_OF_FOR ? WAYS_OF_FOR : 0;
    Polarity polarity = both ? polarity_of(drawing, arrow->from, route->from) : POLARITY_SAME;
    ways = polarity == POLARITY_SAME      ? ways
           : polarity == POLARITY_FLIPPED ? ways ^ both
                                          : ways | both;
    if (arrow->hinted_ways && (route->first->ways & WAYS_OF_TESTS) && !(arrow->hinted_ways & ways))
        return false;
    if (guarded)
        return guarded & route->ways;
    if ((arrow->ways & ways) == WAY(EDGE_CASE))
        return strcmp(arrow->value, route->first->value) == 0;
    return (arrow->ways & ways) || !label_speaks_of(drawing, arrow, route);
}
