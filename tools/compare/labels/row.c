// Reads one row of a node's label. A row is a sequence of pieces, as in `B2 (lines 5-6): x := 0`,
// and a piece is code of the program, line numbers, a jump, a title or punctuation.
#include <ctype.h>
#include <string.h>

#include "tools/compare/labels/labels.h"

#define LINE_WORDS "line lines ln l ll"
#define PUNCTUATION "; , { } ( ) [ ] : // | . @ # … ? /"
#define ENTRY_WORDS "entry start begin enter"
#define EXIT_WORDS "exit end stop halt finish"
#define EMPTY_WORDS                                                                                \
    "join merge endif end_if fi od endwhile end_while endfor endloop endswitch skip nop noop "     \
    "empty else then do default after"
#define TITLE_WORDS                                                                                \
    "init initialization test cond condition step update increment incr inc body loop header "     \
    "head dead unreachable code implicit if while for switch top main site call part of"
#define CODE_SIGNS ":= = == != < <= > >= += -= *= /= %= ++ + * % && ||"

enum { LONGEST_PIECE = 120 }; // in words, unless it is the whole row

typedef struct {
    Arena *arena;
    const Model *model;
    const Node *node;
    Words words;
    uint32_t next;
    NodeRow row;
    Claims announced; // those after the word `line`, which count among prose too
} RowReader;

static bool next_is(const RowReader *reader, const char *choices)
{
    return word_is(reader->words, reader->next, choices);
}

static bool is_program_name(const Model *model, LabelWord word)
{
    return word.kind == WORD_NAME && table_get(&model->names, word.text) != NO_INDEX;
}

// The word without the digits at its end: `join2` is a `join`, and `line_7` a `line`.
static bool stem_is(LabelWord word, const char *choices)
{
    while (word.text.length > 0 && strchr("0123456789_", word.text.bytes[word.text.length - 1]))
        word.text.length--;
    return word_is((Words){&word, 1, 1}, 0, choices);
}

// `7`, `7b`, `L7` and `line7` are all line 7. NO_INDEX for any other word.
static uint32_t line_in(Words words, uint32_t index)
{
    if (index >= words.count ||
        !(words.items[index].kind == WORD_NUMBER || stem_is(words.items[index], LINE_WORDS)))
        return NO_INDEX;
    const char *next = words.items[index].start, *end = words.items[index].end;
    while (next < end && !isdigit((unsigned char)*next))
        next++;
    uint32_t line = next < end ? 0 : NO_INDEX;
    for (; next < end && isdigit((unsigned char)*next); next++)
        line = line < 100000000 ? line * 10 + (uint32_t)(*next - '0') : line;
    return end - next <= 1 ? line : NO_INDEX;
}

// One line or one range. The `.2` of `3.2` numbers a part of line 3.
static bool read_lines(RowReader *reader)
{
    Words words = reader->words;
    bool is_announced = next_is(reader, LINE_WORDS);
    uint32_t at = reader->next + is_announced;
    at += is_announced && word_is(words, at, ": . # =");
    uint32_t first = line_in(words, at++), last = first;
    if (word_is(words, at, ".") && line_in(words, at + 1) != NO_INDEX &&
        words.items[at].end == words.items[at + 1].start)
        at += 2;
    if (word_is(words, at, "- -- … to through") && line_in(words, at + 1) != NO_INDEX) {
        last = line_in(words, at + 1);
        at += 2;
    }
    if (first == 0 || first > last || last > reader->model->line_count)
        return false;
    for (uint32_t line = first; line <= last; line++) {
        uint32_t key = model_key(reader->model, line);
        if (key == NO_INDEX)
            continue;
        Claim claim = {
            {key, key}, arena_format(reader->arena, "line %u", line), false, first < last};
        VECTOR_PUSH(reader->arena, &reader->row.claims, claim);
        if (is_announced)
            VECTOR_PUSH(reader->arena, &reader->announced, claim);
    }
    reader->row.says_nothing = true;
    reader->next = at + (word_is(words, at, "& + and") && line_in(words, at + 1) != NO_INDEX);
    return true;
}

// Claims the words up to `end`, if they are code that the program has.
static bool claim_code(RowReader *reader, uint32_t end)
{
    const Model *model = reader->model;
    Words piece = words_slice(reader->words, reader->next, end);
    LabelCode code = code_of(piece, &model->names, true);
    uint32_t key = model_key(model, code.hash), other = NO_INDEX;
    // `k = 0` is far more likely a store to a renamed variable than a test of a temporary.
    if (words_find(piece, 0, "= <") < piece.count && !code.has_temporary)
        other = model_key(model, code_of(piece, &model->names, false).hash);
    key = key == NO_INDEX ? other : key;
    if (key == NO_INDEX || (code.has_temporary && code.is_parsed && !code.is_statement))
        return false;
    // A lone word after `entry` is a parameter. Before a colon it is a title or a label.
    const Indexes *steps = &model->keys.items[key];
    if (piece.count == 1 && (reader->row.says_entry || word_is(reader->words, end, ":")) &&
        model->steps.items[steps->items[0]].kind != STEP_LABEL)
        return false;
    const char *start = piece.items[0].start;
    const char *text =
        arena_format(reader->arena, "`%.*s`", (int)(VECTOR_LAST(&piece).end - start), start);
    VECTOR_PUSH(reader->arena, &reader->row.claims,
                (Claim){{key, other == NO_INDEX ? key : other}, text, .is_code = true});
    for (uint32_t i = 0; i < steps->count && !reader->row.has_code; i++)
        reader->row.has_code = step_is_needed(&model->steps.items[steps->items[i]]);
    reader->next = end;
    return true;
}

// The longest piece of the program that starts here. Without a name it would be a list of lines.
static bool read_code(RowReader *reader)
{
    Words words = reader->words;
    if (words_find(words, 0, "//") < reader->next)
        return false;
    uint32_t name = reader->next;
    while (name < words.count && words.items[name].kind != WORD_NAME &&
           words.items[name].kind != WORD_STRING)
        name++;
    if (reader->next == 0 && word_is(words, 0, "[") && words.count > 3)
        name = name < words.count ? name : words.count - 1;
    for (uint32_t end = words.count; end > name; end--) {
        bool may_end =
            end == words.count || word_is(words, end - 1, ";") ||
            word_is(words, end,
                    "; , { } ( [ : ? // | @ goto break continue return then else do " LINE_WORDS
                    " " ENTRY_WORDS " " EXIT_WORDS);
        bool is_whole_row = reader->next == 0 && end == words.count;
        if (!is_whole_row && end - reader->next > LONGEST_PIECE)
            end = reader->next + LONGEST_PIECE + 1;
        else if (may_end && claim_code(reader, end))
            return true;
    }
    return false;
}

// The head of an arm, or a jump to a node that the drawing has named, as in `goto B3`.
static bool read_jump(RowReader *reader)
{
    Words words = reader->words;
    NodeRow *row = &reader->row;
    uint32_t target = reader->next + 1 + word_is(words, reader->next + 1, "(");
    if (next_is(reader, "case")) {
        reader->next = words_find(words, reader->next, ":");
    } else if (next_is(reader, "goto") && target < words.count &&
               !is_program_name(reader->model, words.items[target])) {
        // If the target is a number, so is the one in front: `(7) goto (1)` is no line.
        if (words.items[target].kind == WORD_NUMBER && row->claims.count == 1 &&
            !row->claims.items[0].is_code && reader->announced.count == 0)
            row->claims.count = 0;
        uint32_t test = words_find(words, 0, "if iftrue iffalse");
        if (!row->target.bytes && test < reader->next)
            row->ways_to_target = WAY(word_is(words, test, "iffalse") ? EDGE_FALSE : EDGE_TRUE);
        row->target = row->target.bytes ? row->target : words.items[target].text;
        reader->next = target + 1;
    } else {
        return false;
    }
    return row->says_nothing = true;
}

// Such as `B2`, `bb_10` or `C`. A name of the program is none, or else `a - b` would be two.
static bool is_node_name(const RowReader *reader, uint32_t index)
{
    LabelWord word = reader->words.items[index];
    return word.kind == WORD_NAME && !is_program_name(reader->model, word) &&
           (word.text.length == 1 || isdigit((unsigned char)word.end[-1]));
}

static bool read_title(RowReader *reader)
{
    Words words = reader->words;
    LabelWord word = words.items[reader->next];
    NodeRow *row = &reader->row;
    bool is_last = reader->next + 1 == words.count;
    bool is_empty = stem_is(word, EMPTY_WORDS) || (next_is(reader, "end") && !is_last);
    bool is_title = next_is(reader, ENTRY_WORDS " " EXIT_WORDS " " TITLE_WORDS);
    bool takes_number = is_empty || is_title || next_is(reader, "block bb b node");
    // An entry node may go on with the function's name and parameters.
    bool is_name = is_node_name(reader, reader->next) || next_is(reader, "block bb node") ||
                   (word.kind == WORD_NAME &&
                    (row->says_entry || word_is(words, reader->next + 1, ":") ||
                     (words.count == 1 && text_equals(word.text, text_of(reader->node->name)))));
    if (!is_empty && !is_title && !is_name)
        return false;
    row->says_nothing |= is_empty;
    row->says_entry |= next_is(reader, ENTRY_WORDS);
    row->says_exit |= next_is(reader, EXIT_WORDS);
    row->has_title |= is_title;
    // The number in `loop 2` or `B2.1` is no line.
    bool has_point = word_is(words, ++reader->next, ".");
    uint32_t number = reader->next + has_point;
    if ((takes_number || has_point) && number < words.count &&
        words.items[number].kind == WORD_NUMBER && !word_is(words, number + 1, "- … ,"))
        reader->next = number + 1;
    return true;
}

static bool read_punctuation(RowReader *reader)
{
    uint32_t after = reader->next + 1;
    bool is_dash =
        next_is(reader, "-") && (after == reader->words.count || !is_node_name(reader, after));
    if (!is_dash && !next_is(reader, PUNCTUATION) &&
        !(word_is(reader->words, 0, "<") && next_is(reader, "< >")))
        return false;
    reader->row.says_nothing |= next_is(reader, "{ }");
    reader->next++;
    return true;
}

// Sorts text that the program does not have. It is a mistake only if it can be nothing but code
// over the program's names, and is not the program's code in another order.
static RowKind kind_of_unknown(const Model *model, Words words)
{
    words = words_slice(words, 0, words_find(words, 0, "goto // then"));
    while (word_is(words, words.count - 1, "; { ?"))
        words.count--;
    LabelCode code = code_of(words, &model->names, true);
    LabelCode as_test = code_of(words, &model->names, false);
    // `a = b = 0` and `s += ...` are not Ite, but may well stand for what the program does.
    bool is_shorthand = words_find(words, words_find(words, 0, ":= =") + 1, ":= =") < words.count ||
                        words_find(words, 0, "…") < words.count;
    if (code.is_parsed && code.is_statement && !code.has_temporary && !is_shorthand &&
        table_get(&model->loose_hashes, BYTES_OF(code.loose_hash)) == NO_INDEX &&
        table_get(&model->loose_hashes, BYTES_OF(as_test.loose_hash)) == NO_INDEX)
        return ROW_INVENTED;
    bool is_code = code.is_statement || (!code.has_temporary && words.count > 1);
    bool is_command = words.count == 2 && word_is(words, 0, "print write ret");
    bool has_sign = words_find(words, 0, CODE_SIGNS) < words.count;
    return (code.is_parsed && is_code) || is_command || has_sign ? ROW_UNCLEAR : ROW_PROSE;
}

// In `(3) x := 0` the number may count statements rather than lines.
static void drop_numbering(RowReader *reader)
{
    Claims *claims = &reader->row.claims;
    if (claims->count < 2 || claims->items[0].is_code || claims->items[0].is_in_range ||
        !claims->items[1].is_code || reader->announced.count > 0)
        return;
    const Indexes *steps = &reader->model->keys.items[claims->items[0].keys[0]];
    for (uint32_t i = 0; i < steps->count; i++) {
        if (claim_names(&claims->items[1], &reader->model->steps.items[steps->items[i]]))
            return;
    }
    claims->items++;
    claims->capacity = --claims->count;
}

static void read_pieces(RowReader *reader)
{
    Words words = reader->words;
    if (words.count == 1 && next_is(reader, ENTRY_WORDS " " EXIT_WORDS))
        read_title(reader);
    uint32_t statement = 0; // where the last one starts
    while (reader->next < words.count) {
        statement = next_is(reader, ": ;") ? reader->next + 1 : statement;
        if (!read_code(reader) && !read_lines(reader) && !read_jump(reader) &&
            !read_title(reader) && !read_punctuation(reader))
            break;
    }
    if (reader->next < words.count && !(words.count == 1 && names_a_branch(words))) {
        RowKind kind = kind_of_unknown(reader->model, words_slice(words, statement, words.count));
        // What stands before prose is lost with it, and may have been code.
        if (kind == ROW_PROSE && kind_of_unknown(reader->model, words) != ROW_PROSE)
            kind = ROW_UNCLEAR;
        reader->row = (NodeRow){kind, .claims = reader->announced};
    }
    drop_numbering(reader);
}

static NodeRow read_words(const Drawing *drawing, const Node *node, Words words)
{
    RowReader reader = {drawing->arena, drawing->model, node, .words = words};
    NodeRow *row = &reader.row;
    // Ite's own rows may be cut short or list several jumps, but their line is always right.
    if (node->is_ours && read_lines(&reader)) {
        if (reader.next < words.count)
            claim_code(&reader, words.count);
    } else {
        read_pieces(&reader);
    }
    // `[2]` and `2) body` say no more than `2` does.
    uint32_t first = word_is(words, 0, "( [");
    bool is_numbered = word_is(words, first + 1, ") ]") && line_in(words, first) != NO_INDEX &&
                       row->kind <= ROW_PROSE && row->claims.count <= 1 && !row->has_code;
    row->is_bare =
        words.count == 1 || (words.count == 2 && word_is(words, 1, ": .")) || is_numbered;
    row->number = row->is_bare ? line_in(words, is_numbered ? first : 0) : NO_INDEX;
    return *row;
}

// What follows `//` may give the line. If it cannot be read, it is a comment, or else a division.
NodeRow row_read(const Drawing *drawing, const Node *node, const char *text)
{
    Words words = words_of_label(drawing->arena, text);
    NodeRow row = read_words(drawing, node, words);
    uint32_t comment = words_find(words, 0, "//");
    if (row.kind != ROW_READ && comment < words.count)
        row = read_words(drawing, node, words_slice(words, 0, comment));
    if (row.kind == ROW_INVENTED && (comment < words.count || strchr(text, '\\')))
        row.kind = ROW_UNCLEAR; // dot may have swallowed another backslash
    return row;
}

const char *rows_joined(const Drawing *drawing, const char *first, const char *second,
                        bool *is_copy)
{
    Words defining = words_of_label(drawing->arena, first);
    uint32_t sign = words_find(defining, 1, ":= =");
    if (sign + 1 >= defining.count || defining.items[sign - 1].kind != WORD_NAME ||
        is_program_name(drawing->model, defining.items[sign - 1]))
        return NULL;
    const char *value = defining.items[sign].end;
    int length = (int)(defining.items[words_find(defining, sign, "; //") - 1].end - value);
    Words using = words_of_label(drawing->arena, second);
    for (uint32_t i = 0; i < using.count; i++) {
        LabelWord use = using.items[i];
        if (!text_equals(use.text, defining.items[sign - 1].text) || word_is(using, i + 1, ":= ="))
            continue;
        *is_copy = word_is(using, i - 1, ":= = if iffalse") &&
                   (i + 1 == using.count || word_is(using, i + 1, "; goto"));
        return arena_format(drawing->arena, "%.*s(%.*s)%s", (int)(use.start - second), second,
                            length, value, use.end);
    }
    return NULL;
}
