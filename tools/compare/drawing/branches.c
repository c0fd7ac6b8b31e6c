// Reads the label of an edge. A word can have several readings: `no` is false after an `if` and
// the end of the items after a `for ... in`. On the edge of a test, a label without any
// leaves the drawing unread. On any other edge it is a remark.
#include <string.h>

#include "tools/compare/drawing/drawing.h"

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

static unsigned ways_of_word(Words words, uint32_t index)
{
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        if (word_is(words, index, readings[i].words))
            return readings[i].ways;
    }
    return 0;
}

// A remark or a count may go with the word: `T (break)`, `true ×3`, `n > 0 (T)`, `n > 0: false`.
static unsigned ways_of(Words words)
{
    uint32_t last = words.count - 1;
    if (words.count == 1 || word_is(words, 1, "( : * branch edge item more"))
        return ways_of_word(words, 0);
    if (word_is(words, 0, "has") && words.count == 2)
        return ways_of_word(words, 1) & WAYS_OF_FOR;
    uint32_t word = last - word_is(words, last, ")");
    bool ends_in_truth = words.count > 2 && word_is(words, word, "t f true false") &&
                         word_is(words, word - 1, word < last ? "(" : ": is");
    return ends_in_truth ? ways_of_word(words, word) : 0;
}

bool names_a_branch(Words words)
{
    return word_is(words, 0, "case") ||
           (words.count == 1 && (ways_of(words) & (WAYS_OF_IF | WAYS_OF_SWITCH)));
}

// `case 1:`, `x == 1` and `1` all name the case 1.
static void read_case(const Drawing *drawing, Words words, Arrow *arrow)
{
    uint32_t first = word_is(words, 0, "case == =") ? 1 : word_is(words, 1, "== =") ? 2 : 0;
    uint32_t end = first;
    while (end < words.count && !word_is(words, end, ": ( * …"))
        end++;
    const char *value = words_as_value(drawing->arena, words_slice(words, first, end));
    bool is_literal = end == first + 1 &&
                      (words.items[first].kind == WORD_NUMBER || words.items[first].is_quoted);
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
    for (uint32_t i = 1; is_bracketed && i + 1 < words.count; i++)
        is_bracketed = !word_is(words, i, "( [") || word_is(words, 0, "[");
    words = words_slice(words, is_bracketed, words.count - is_bracketed);
    return words_slice(words, word_is(words, 0, "if"), words.count);
}

void drawing_add_labelled(Drawing *drawing, uint32_t from, uint32_t to, const char *label)
{
    Words words = unwrapped(words_of_label(drawing->arena, text_of(label ? label : "")));
    // Ite cuts a long list of cases short.
    if (drawing->nodes.items[from].is_ours && word_is(words, words.count - 1, "…"))
        words.count = 0;
    Arrow whole = {from, to, .label = words.count ? label : NULL,
                   .guard = model_code_key(drawing->model, words)};
    whole.has_guard = whole.guard != NO_INDEX && !names_a_branch(words);
    VECTOR(Arrow) parts = {0};
    bool is_read = words.count > 0;
    for (uint32_t first = 0, end = 0; first < words.count; first = ++end) {
        while (end < words.count && !word_is(words, end, ", / | || or"))
            end++;
        Words part = words_slice(words, first, end);
        Arrow arrow = whole;
        arrow.ways = ways_of(part);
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

// `1` and `0` on the two edges of a node are true and false, unless the drawing numbers its edges.
void drawing_read_truth_digits(Drawing *drawing)
{
    Arrow *arrows = drawing->arrows.items;
    for (uint32_t i = 0; i < drawing->arrows.count; i++) {
        if (is_labelled(&arrows[i], "2") &&
            table_get(&drawing->model->values, text_of("2")) == NO_INDEX)
            return;
    }
    for (uint32_t n = 0; n < drawing->nodes.count; n++) {
        const Indexes *out = &drawing->nodes.items[n].out;
        for (uint32_t i = 0; out->count == 2 && i < 2; i++) {
            Arrow *one = &arrows[out->items[i]], *zero = &arrows[out->items[1 - i]];
            if (is_labelled(one, "1") && is_labelled(zero, "0")) {
                one->ways |= WAY(EDGE_TRUE) | WAY(EDGE_ITEM);
                zero->ways |= WAY(EDGE_FALSE) | WAY(EDGE_DONE);
            }
        }
    }
}
