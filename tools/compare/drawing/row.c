#include "tools/compare/drawing/row.h"

#include <ctype.h>
#include <string.h>

#define LINE_WORDS "line lines ln l ll"
#define PUNCTUATION "; , { } ( ) [ ] : // | . @ # … ? /"
#define ENTRY_WORDS "entry start begin enter"
#define EXIT_WORDS "exit end stop halt finish"
#define EMPTY_WORDS                                                                                \
    "join merge endif fi od endwhile endfor endloop endswitch skip nop noop empty "                \
    "else then do default after"
#define OTHER_WORDS                                                                                \
    "init initialization test cond condition step update increment incr inc body "                 \
    "loop header head dead unreachable code implicit block bb b node if while for "                \
    "switch top main site call part of"

#define CODE_SIGNS ":= = == != < <= > >= += -= *= /= %= ++ + * % && ||"
#define CODE_PREFIXES "if else elif while switch return var yield not new"

enum { LONGEST_PIECE = 120 }; // in words, unless it is the whole row

typedef struct {
    Arena *arena;
    const Model *model;
    const Node *node;
    Words words;
    uint32_t next;
    Row row;
    Claims certain; // those after the word `line`, which count in an unreadable row too
} Reader;

static const char *quote(const Reader *reader, uint32_t from, uint32_t to)
{
    const char *start = reader->words.items[from].start, *end = reader->words.items[to - 1].end;
    end += reader->words.items[to - 1].is_quoted && *end == '"';
    return arena_copy(reader->arena, start, (size_t)(end - start));
}

static bool next_is(const Reader *reader, const char *choices)
{
    return word_is(reader->words, reader->next, choices);
}

// `7`, `7b`, `L7` and `line7` are all line 7. NO_INDEX for any other word.
static uint32_t line_in(Words words, uint32_t index)
{
    if (index >= words.count || words.items[index].is_quoted)
        return NO_INDEX;
    LabelWord prefix = words.items[index];
    Text text = prefix.text;
    size_t first = 0, end = 0;
    while (first < text.length && !isdigit((unsigned char)text.bytes[first]))
        first++;
    prefix.text.length = first - (first > 0 && text.bytes[first - 1] == '_');
    uint32_t line = 0;
    for (end = first; end < text.length && isdigit((unsigned char)text.bytes[end]); end++)
        line = line < 100000000 ? line * 10 + (uint32_t)(text.bytes[end] - '0') : line;
    bool is_line = end > first && text.length <= end + 1 &&
                   (first == 0 || word_is((Words){&prefix, 1, 1}, 0, LINE_WORDS));
    return is_line ? line : NO_INDEX;
}

static void claim_lines(Reader *reader, uint32_t first, uint32_t last, Claims *claims)
{
    for (uint32_t line = first; line <= last; line++) {
        Claim claim = {model_line_key(reader->model, line), .is_in_range = first < last};
        if (claim.key == NO_INDEX)
            continue;
        claim.text = arena_format(reader->arena, "line %u", line);
        VECTOR_PUSH(reader->arena, claims, claim);
    }
}

// The `.2` of `3.2`, which is the second part of line 3.
static bool is_part_number(Words words, uint32_t point)
{
    return word_is(words, point, ".") && point + 1 < words.count &&
           words.items[point + 1].kind == WORD_NUMBER &&
           words.items[point].end == words.items[point + 1].start;
}

// One line or one range.
static bool read_lines(Reader *reader)
{
    Words words = reader->words;
    bool is_announced = next_is(reader, LINE_WORDS);
    uint32_t at = reader->next + is_announced;
    at += is_announced && word_is(words, at, ": . # =");
    uint32_t first = line_in(words, at++), last = first;
    if (is_part_number(words, at))
        at += 2;
    if (word_is(words, at, "- -- … to through") && line_in(words, at + 1) != NO_INDEX) {
        last = line_in(words, at + 1);
        at += 2;
    }
    if (first == 0 || first > last || last > reader->model->line_count)
        return false;
    claim_lines(reader, first, last, &reader->row.claims);
    if (is_announced)
        claim_lines(reader, first, last, &reader->certain);
    reader->row.says_nothing = true;
    reader->next = at + (word_is(words, at, "& + and") && line_in(words, at + 1) != NO_INDEX);
    return true;
}

static bool may_end_piece(Words words, uint32_t end)
{
    return end == words.count ||
           word_is(words, end,
                   "; , { } ( [ : // | @ goto break continue return then else " LINE_WORDS
                   " " ENTRY_WORDS " " EXIT_WORDS) ||
           word_is(words, end - 1, "; {");
}

static bool has_name(Words words)
{
    for (uint32_t i = 0; i < words.count; i++) {
        if (words.items[i].kind == WORD_NAME || words.items[i].is_quoted)
            return true;
    }
    return false;
}

// A lone word before a colon is a title, unless it is a label of the program.
static uint32_t key_of_piece(const Reader *reader, uint32_t end)
{
    Words piece = words_slice(reader->words, reader->next, end);
    bool is_list = piece.count == reader->words.count && word_is(piece, 0, "[") && piece.count > 3;
    uint32_t key = has_name(piece) || is_list ? model_code_key(reader->model, piece) : NO_INDEX;
    bool is_in_list =
        word_is(reader->words, end, ",") || word_is(reader->words, reader->next - 1, ",");
    if (piece.count == 1 && is_in_list && !word_is(piece, 0, "break continue return"))
        return NO_INDEX; // a list of variables, such as the parameters
    if (key == NO_INDEX || piece.count > 1 || !word_is(reader->words, end, ":"))
        return key;
    const Indexes *steps = &reader->model->keys.items[key].steps;
    return reader->model->steps.items[steps->items[0]].kind == STEP_LABEL ? key : NO_INDEX;
}

static void claim_code(Reader *reader, uint32_t key, uint32_t end)
{
    const char *text = arena_format(reader->arena, "`%s`", quote(reader, reader->next, end));
    VECTOR_PUSH(reader->arena, &reader->row.claims, (Claim){key, text, .is_code = true});
    reader->row.has_code |= reader->model->keys.items[key].first_needed_in != NO_INDEX;
    reader->next = end;
}

// The longest piece of the program that starts here.
static bool read_code(Reader *reader)
{
    for (uint32_t end = reader->words.count; end > reader->next; end--) {
        if (end - reader->next > LONGEST_PIECE && (reader->next > 0 || end < reader->words.count))
            end = reader->next + LONGEST_PIECE;
        uint32_t key = may_end_piece(reader->words, end) ? key_of_piece(reader, end) : NO_INDEX;
        if (key != NO_INDEX) {
            claim_code(reader, key, end);
            return true;
        }
    }
    return false;
}

// Such as `B2`, `bb_10` or `C`.
static bool is_numbered_name(LabelWord word)
{
    return word.kind == WORD_NAME &&
           (word.text.length == 1 || isdigit((unsigned char)word.text.bytes[word.text.length - 1]));
}

// Such as `join2` or `endif_outer`.
static bool starts_as_join(LabelWord word)
{
    LabelWord start = word;
    for (start.text.length = 4; start.text.length < word.text.length; start.text.length++) {
        if (word_is((Words){&start, 1, 1}, 0, "join merge endif end_if endwhile end_while"))
            return true;
    }
    return false;
}

// The number in `loop 2` or `B2.1` is no line.
static void skip_title(Reader *reader, bool takes_number)
{
    Words words = reader->words;
    bool has_point = word_is(words, ++reader->next, ".");
    uint32_t number = reader->next + has_point;
    if ((takes_number || has_point) && number < words.count &&
        words.items[number].kind == WORD_NUMBER && !word_is(words, number + 1, "- … ,"))
        reader->next = number + 1;
}

static bool read_title(Reader *reader)
{
    LabelWord word = reader->words.items[reader->next];
    Row *row = &reader->row;
    bool is_empty = next_is(reader, EMPTY_WORDS) || starts_as_join(word) ||
                    (next_is(reader, "end") && reader->next + 1 < reader->words.count);
    bool is_prose = next_is(reader, ENTRY_WORDS " " EXIT_WORDS " " OTHER_WORDS);
    bool is_name =
        is_numbered_name(word) ||
        (word.kind == WORD_NAME && (word_is(reader->words, reader->next + 1, ":") ||
                                    text_equals(word.text, text_of(reader->node->name))));
    if (!is_empty && !is_prose && !is_name)
        return false;
    row->says_nothing |= is_empty;
    row->says_exit |= next_is(reader, EXIT_WORDS);
    row->has_prose |= is_prose && !next_is(reader, "block bb b node");
    skip_title(reader, is_prose || is_empty);
    return true;
}

// As in `goto 5` or `goto (5)`, where the number is that of a statement and no claim to a line.
static bool jumps_to_number(const Reader *reader)
{
    Words words = reader->words;
    uint32_t target = reader->next + 1 + word_is(words, reader->next + 1, "(");
    return target < words.count && words.items[target].kind == WORD_NUMBER;
}

// The head of an arm, or a jump to a node that the drawing has named.
static bool read_passage(Reader *reader)
{
    if (next_is(reader, "case")) {
        while (reader->next < reader->words.count && !next_is(reader, ":"))
            reader->next++;
    } else if (next_is(reader, "goto") && jumps_to_number(reader)) {
        // Then so is the one in front: `(7) goto (1)`.
        if (reader->row.claims.count == 1 && !reader->row.claims.items[0].is_code &&
            reader->certain.count == 0)
            reader->row.claims.count = 0;
        reader->next += word_is(reader->words, reader->next + 1, "(") ? 3 : 2;
    } else if (next_is(reader, "goto") && reader->next + 1 < reader->words.count &&
               table_get(&reader->model->names, reader->words.items[reader->next + 1].text) ==
                   NO_INDEX) {
        reader->next += 2;
    } else {
        return false;
    }
    return reader->row.says_nothing = true;
}

// Whether the next word stands between two of the program's names, as the `-` of `a - b` does.
static bool is_between_names(const Reader *reader)
{
    const LabelWord *words = reader->words.items;
    uint32_t at = reader->next;
    return at > 0 && at + 1 < reader->words.count && words[at - 1].kind == WORD_NAME &&
           table_get(&reader->model->names, words[at - 1].text) != NO_INDEX &&
           table_get(&reader->model->names, words[at + 1].text) != NO_INDEX;
}

static bool read_piece(Reader *reader)
{
    if (read_code(reader) || read_lines(reader) || read_passage(reader) || read_title(reader))
        return true;
    bool is_punctuation = next_is(reader, PUNCTUATION) ||
                          (next_is(reader, "-") && !is_between_names(reader)) ||
                          (word_is(reader->words, 0, "<") && next_is(reader, "< >"));
    reader->row.says_nothing |= next_is(reader, "{ }");
    reader->next += is_punctuation;
    return is_punctuation;
}

static bool share_a_step(const Model *model, uint32_t line_key, uint32_t code_key)
{
    const Indexes *steps = &model->keys.items[line_key].steps;
    for (uint32_t s = 0; s < steps->count; s++) {
        const ModelStep *step = &model->steps.items[steps->items[s]];
        for (uint32_t i = 0; i < step->mentions.count; i++) {
            if (step->mentions.items[i].key == code_key)
                return true;
        }
    }
    return false;
}

// In `(3) x := 0` the number may count statements rather than lines.
static void drop_numbering(Reader *reader)
{
    Claims *claims = &reader->row.claims;
    if (claims->count < 2 || claims->items[0].is_code || claims->items[0].is_in_range ||
        !claims->items[1].is_code || reader->certain.count > 0 ||
        share_a_step(reader->model, claims->items[0].key, claims->items[1].key))
        return;
    claims->items++;
    claims->capacity = --claims->count;
}

// Ite's own rows may be cut short or list several jumps, but their line is always right.
static void read_own_row(Reader *reader)
{
    read_lines(reader);
    reader->next++;
    uint32_t key = key_of_piece(reader, reader->words.count);
    if (key != NO_INDEX)
        claim_code(reader, key, reader->words.count);
}

// Whether operands and operators take turns, and each name is one of the program's.
static bool is_well_formed(const Model *model, Words words)
{
    bool wants_operand = true;
    for (uint32_t i = 0; i < words.count; i++) {
        LabelWord word = words.items[i];
        if (word.is_quoted) {
            wants_operand = false;
        } else if (word_is(words, i, "( ) [ ] { ; ?") ||
                   (wants_operand && word_is(words, i, "- ! " CODE_PREFIXES))) {
            wants_operand |=
                word_is(words, i, "( [ ;") && i + 1 < words.count && !word_is(words, i + 1, ") ]");
        } else if (word.kind == WORD_SIGN) {
            if (wants_operand || !word_is(words, i, CODE_SIGNS " - / , . --"))
                return false;
            wants_operand = !word_is(words, i, "++ --");
        } else {
            bool is_foreign =
                word.kind == WORD_NAME && table_get(&model->names, word.text) == NO_INDEX;
            if (!wants_operand || is_foreign)
                return false;
            wants_operand = false;
        }
    }
    return !wants_operand;
}

// `a = b = 0` and `a, b := b, a` are not Ite, but may well say what several statements do.
static bool stores_several(Words words)
{
    uint32_t stores = 0;
    bool has_comma = false;
    for (uint32_t i = 0; i < words.count; i++) {
        has_comma |= stores == 0 && word_is(words, i, ",");
        stores += word_is(words, i, ":= =");
    }
    return stores > 1 || (stores == 1 && has_comma);
}

// Sorts text that the program does not have into invented code, unclear text and prose.
static Row classify_unread(const Model *model, Words words)
{
    uint32_t end = 0;
    bool has_sign = false, has_dash = false; // a dash or a slash also occurs in prose
    for (; end < words.count && !word_is(words, end, "goto //"); end++) {
        has_sign |= word_is(words, end, CODE_SIGNS);
        has_dash |= word_is(words, end, "- -- /");
    }
    words = words_slice(words, 0, end);
    bool is_call = word_is(words, 1, "(") && words.items[0].end == words.items[1].start;
    bool is_plain_code = has_sign || is_call || word_is(words, 0, "return");
    bool is_code = (is_plain_code || has_dash) && is_well_formed(model, words);
    bool is_invented =
        is_code && is_plain_code && !stores_several(words) && !model_has_anagram(model, words);
    return (Row){.is_invented = is_invented, .is_unclear = !is_invented && (is_code || has_sign)};
}

static void read_pieces(Reader *reader)
{
    Words words = reader->words;
    if (words.count == 1 && word_is(words, 0, ENTRY_WORDS " " EXIT_WORDS)) {
        read_title(reader);
        return;
    }
    bool is_branch = words.count == 1 && names_a_branch(words) && !next_is(reader, "else default");
    uint32_t statement = 0; // where the last one starts
    while (reader->next < words.count && reader->row.is_readable) {
        statement = next_is(reader, ": ;") ? reader->next + 1 : statement;
        reader->row.is_readable = read_piece(reader);
    }
    reader->row.is_readable |= is_branch;
    if (!reader->row.is_readable) {
        reader->row = classify_unread(reader->model, words_slice(words, statement, words.count));
        reader->row.claims = reader->certain;
        // What stands before the prose is lost with it, and may have been code.
        Row whole = classify_unread(reader->model, words);
        reader->row.is_unclear |=
            !reader->row.is_invented && (whole.is_unclear || whole.is_invented);
    }
    drop_numbering(reader);
}

static Row read_words(const Drawing *drawing, const Node *node, Words words)
{
    Reader reader = {drawing->arena, drawing->model, node, words, .row.is_readable = true};
    if (node->is_ours && line_in(words, 0) != NO_INDEX)
        read_own_row(&reader);
    else
        read_pieces(&reader);
    // `[2]` and `2) body` say no more than `2` does.
    uint32_t first = word_is(words, 0, "( [");
    bool is_numbered = word_is(words, first + 1, ") ]") && line_in(words, first) != NO_INDEX &&
                       !reader.row.is_unclear && !reader.row.is_invented &&
                       reader.row.claims.count <= 1 && !reader.row.has_code;
    reader.row.is_bare =
        words.count == 1 || (words.count == 2 && word_is(words, 1, ": .")) || is_numbered;
    reader.row.number = reader.row.is_bare ? line_in(words, is_numbered ? first : 0) : NO_INDEX;
    reader.row.is_jump_label = reader.row.number != NO_INDEX && word_is(words, 1, ":") &&
                               words.items[0].kind == WORD_NAME &&
                               isdigit((unsigned char)words.items[0].text.bytes[1]);
    return reader.row;
}

// What follows `//` may give the line. If it cannot be read, it is a comment.
Row row_read(const Drawing *drawing, const Node *node, const char *text)
{
    Words words = words_of_label(drawing->arena, text_of(text));
    Row row = read_words(drawing, node, words);
    for (uint32_t i = 1; !row.is_readable && i < words.count; i++) {
        if (word_is(words, i, "//"))
            return read_words(drawing, node, words_slice(words, 0, i));
    }
    return row;
}

const char *row_joined(const Drawing *drawing, const char *first, const char *second)
{
    Words defining = words_of_label(drawing->arena, text_of(first));
    Words using = words_of_label(drawing->arena, text_of(second));
    uint32_t sign = 1;
    while (sign < defining.count && !word_is(defining, sign, ":= ="))
        sign++;
    if (sign + 1 >= defining.count)
        return NULL;
    LabelWord temporary = defining.items[sign - 1];
    if (temporary.kind != WORD_NAME ||
        table_get(&drawing->model->names, temporary.text) != NO_INDEX)
        return NULL;
    const char *value = defining.items[sign].end;
    for (uint32_t i = 0; i < using.count; i++) {
        LabelWord use = using.items[i];
        if (text_equals(use.text, temporary.text) && !word_is(using, i + 1, ":= ="))
            return arena_format(drawing->arena, "%.*s%.*s %s", (int)(use.start - second), second,
                                (int)strcspn(value, ";"), value, use.end);
    }
    return NULL;
}
