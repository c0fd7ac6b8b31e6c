// Parses one statement or condition by precedence climbing. It builds no tree: as in value
// numbering, each operator is hashed together with the hashes of its operands.
#include <ctype.h>
#include <string.h>

#include "lang/builtins.h"
#include "tools/compare/labels/words.h"

enum { DEEPEST = 200, COMPARISON_LEVEL = 2 };

static const char *const levels[] = {
    "|| or", "&& and", "== = != < <= > >= in", "|", "^", "&", "<< >>", "+ -", "* / % mod",
};

typedef struct {
    uint64_t exact, loose;
} Term;

typedef struct {
    Words words;
    const Table *names;
    bool stores;
    uint32_t next, depth;
    LabelCode code;
} CodeParser;

static bool take(CodeParser *parser, const char *choices)
{
    bool is_there = word_is(parser->words, parser->next, choices);
    parser->next += is_there;
    return is_there;
}

static Term leaf(Text text)
{
    return (Term){text_hash(text), text_hash(text)};
}

static Term apply(const char *sign, Term left, Term right)
{
    uint64_t hash = text_hash(text_of(sign));
    return (Term){hash_pair(hash, hash_pair(left.exact, right.exact)),
                  hash_pair(hash, *sign == '<' ? hash_pair(left.loose, right.loose)
                                               : left.loose + right.loose)};
}

static Term negated(Term term)
{
    return (Term){term.exact ^ CODE_NEGATED, term.loose};
}

// Every comparison is brought down to `<` or `==`, perhaps negated.
static Term combine(Words words, uint32_t sign, Term left, Term right)
{
    if (word_is(words, sign, "< >= > <=")) {
        Term less =
            word_is(words, sign, "< >=") ? apply("<", left, right) : apply("<", right, left);
        return word_is(words, sign, "< >") ? less : negated(less);
    }
    if (word_is(words, sign, "== = !=")) {
        Term equal = left.exact < right.exact ? apply("=", left, right) : apply("=", right, left);
        if (right.exact == text_hash(text_of("true")) || right.exact == text_hash(text_of("false")))
            equal.loose = left.loose;
        return word_is(words, sign, "!=") ? negated(equal) : equal;
    }
    if (word_is(words, sign, "&& and || or"))
        return (Term){apply(word_is(words, sign, "&& and") ? "&&" : "||", left, right).exact,
                      apply("&&", left, right).loose};
    // The first character also names the operator of `+=` and `++`.
    char name[] = {words.items[sign].text.bytes[0], word_is(words, sign, "<< >>") ? '2' : 0, 0};
    return apply(word_is(words, sign, "mod") ? "%" : name, left, right);
}

static bool is_own(const CodeParser *parser, uint32_t index)
{
    return table_get(parser->names, parser->words.items[index].text) != NO_INDEX;
}

// One word as an operand. A keyword may have capitals, as in `True`.
static Term parse_word(CodeParser *parser)
{
    uint32_t index = parser->next++;
    LabelWord word = parser->words.items[index];
    if (word.kind != WORD_NAME || is_own(parser, index)) {
        // `3n` and `0x10` may be the program's code in another notation.
        parser->code.has_temporary |= word.kind == WORD_NUMBER && !is_own(parser, index) &&
                                      word.start + strspn(word.start, "0123456789") < word.end;
        parser->next += word_is(parser->words, index + 1, "#") ? 2 : 0; // as in `x#2`
        return leaf(word.text);
    }
    char lower[16] = "";
    for (size_t i = 0; i < word.text.length && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)word.text.bytes[i]);
    bool is_builtin =
        word_is(parser->words, index + 1, "(") && builtin_find(lower) != BUILTIN_COUNT;
    if (is_builtin || word_is(parser->words, index, "true false nil break continue return yield"))
        return leaf(text_of(lower));
    parser->code.has_temporary = true;
    return leaf(text_of("a temporary"));
}

static Term parse_statement(CodeParser *parser);
static Term parse_operand(CodeParser *parser);

static Term parse_list(CodeParser *parser, const char *separator, const char *closer)
{
    if (take(parser, closer))
        return leaf(text_of(""));
    Term list = parse_statement(parser);
    while (take(parser, separator))
        list = apply(separator, list, parse_statement(parser));
    parser->code.is_parsed &= take(parser, closer);
    return list;
}

static Term parse_operators(CodeParser *parser, Term left, size_t lowest)
{
    for (size_t level = COUNT_OF(levels); level-- > lowest && parser->next < parser->words.count;) {
        for (uint32_t sign = parser->next; take(parser, levels[level]); sign = parser->next) {
            parser->code.is_statement |= level <= COMPARISON_LEVEL;
            Term right = parse_operators(parser, parse_operand(parser), level + 1);
            left = combine(parser->words, sign, left, right);
        }
    }
    return left;
}

static Term parse_primary(CodeParser *parser)
{
    Words words = parser->words;
    uint32_t at = parser->next;
    bool precedes_word = at + 1 < words.count && words.items[at + 1].kind != WORD_SIGN;
    if (take(parser, "!"))
        return negated(parse_operand(parser));
    if (word_is(words, at, "not") && !is_own(parser, at) && take(parser, "not"))
        return negated(parse_operators(parser, parse_operand(parser), COMPARISON_LEVEL));
    if (precedes_word && take(parser, "call"))
        return parse_operand(parser);
    if (take(parser, "- ~ * & new") || (precedes_word && take(parser, "iterate")))
        return apply("prefix", leaf(words.items[at].text), parse_operand(parser));
    if (take(parser, "("))
        return parse_list(parser, ";", ")");
    if (take(parser, "["))
        return apply("list", parse_list(parser, ",", "]"), (Term){0});
    parser->code.is_parsed &=
        at < words.count && (words.items[at].kind != WORD_SIGN || word_is(words, at, "…"));
    return parser->code.is_parsed ? parse_word(parser) : (Term){0};
}

static Term parse_operand(CodeParser *parser)
{
    parser->code.is_parsed &= ++parser->depth < DEEPEST;
    Term term = parser->code.is_parsed ? parse_primary(parser) : (Term){0};
    while (parser->code.is_parsed && parser->next + 1 < parser->words.count) {
        const LabelWord *sign = &parser->words.items[parser->next];
        if (take(parser, "(")) {
            parser->code.is_statement |= sign[-1].end == sign->start;
            term = apply("(", term, parse_list(parser, ",", ")"));
        } else if (take(parser, "[")) {
            term = apply("[", term, parse_list(parser, ",", "]"));
        } else if (take(parser, ".")) {
            term = apply(".", term, parse_word(parser));
        } else {
            break;
        }
    }
    parser->depth--;
    return term;
}

static bool take_store_sign(CodeParser *parser)
{
    Words words = parser->words;
    uint32_t at = parser->next;
    bool is_arrow = word_is(words, at, "<") && word_is(words, at + 1, "-") &&
                    words.items[at].end == words.items[at + 1].start;
    parser->next += parser->stores && is_arrow ? 2 : 0;
    return parser->next > at || take(parser, parser->stores ? ":= =" : ":=");
}

static Term parse_statement(CodeParser *parser)
{
    Words words = parser->words;
    take(parser, "var");
    uint32_t sign = parser->next;
    bool jumps = word_is(words, sign, "return yield break continue goto");
    bool counts = take(parser, "++ --");
    Term left = jumps ? parse_word(parser) : parse_operand(parser);
    if (jumps && parser->next >= words.count) {
        parser->code.is_statement = true;
        return left;
    }
    sign = counts ? sign : parser->next;
    parser->code.is_parsed &= ++parser->depth < DEEPEST;
    if (parser->code.is_parsed && (jumps || take_store_sign(parser)))
        left = apply(":=", left, parse_statement(parser));
    else if (counts || take(parser, "++ --"))
        left = apply(":=", left, combine(words, sign, left, leaf(text_of("1"))));
    else if (parser->code.is_parsed && take(parser, "+= -= *= /= %="))
        left = apply(":=", left, combine(words, sign, left, parse_statement(parser)));
    else
        sign = NO_INDEX;
    parser->depth--;
    parser->code.is_statement |= sign != NO_INDEX;
    return parse_operators(parser, left, 0);
}

LabelCode code_of(Words words, const Table *names, bool stores)
{
    CodeParser parser = {words, names, stores, .code.is_parsed = true};
    parser.words.count -= word_is(words, words.count - 1, ";");
    take(&parser, "else do");
    bool tests = take(&parser, "while if iffalse iftrue elif switch");
    parser.stores &= !tests;
    parser.code.is_statement = tests;
    take(&parser, "for foreach");
    uint32_t first = parser.next;
    Term term = parse_statement(&parser);
    while (take(&parser, ";"))
        term = apply(";", term, parse_statement(&parser));
    parser.code.is_parsed &= parser.next == parser.words.count;
    // What this grammar lacks, such as a function expression, must be copied word for word.
    if (!parser.code.is_parsed) {
        term = (Term){0};
        for (parser.next = first; parser.next < parser.words.count;) {
            if (!take(&parser, "( ) { } ; var"))
                term = apply(" ", term, take(&parser, "= :=") ? (Term){0} : parse_word(&parser));
        }
    }
    parser.code.hash = term.exact;
    parser.code.loose_hash = term.loose;
    return parser.code;
}
