#include "tools/compare/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Longer signs first. One without a second spelling stands for itself.
static const char *const signs[][2] = {
    {"...", "…"}, {"..", "…"}, {"…"},
    {":="},       {"≔", ":="}, {"←", ":="},
    {"=="},       {"!="},      {"≠", "!="},
    {"<="},       {"≤", "<="}, {">="},
    {"≥", ">="},  {"&&"},      {"∧", "&&"},
    {"||"},       {"∨", "||"}, {"¬", "!"},
    {"<<"},       {">>"},      {"+="},
    {"-="},       {"*="},      {"/="},
    {"%="},       {"++"},      {"--"},
    {"//"},       {"–", "-"},  {"—", "-"},
    {"−", "-"},   {"×", "*"},  {"·", "*"},
    {"∈", "in"},  {"“", "\""}, {"”", "\""},
    {"‘", "'"},   {"’", "'"},  {"\xC2\xA0", " "},
};

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static const char *const *sign_at(Text text, size_t offset)
{
    for (size_t i = 0; !isalnum((unsigned char)text.bytes[offset]) && i < COUNT_OF(signs); i++) {
        if (text.bytes[offset] == signs[i][0][0] &&
            text_starts_with(text_slice(text, offset, text.length), signs[i][0]))
            return signs[i];
    }
    return NULL;
}

static LabelWord take_word(Text text, size_t *offset)
{
    size_t start = (*offset)++;
    const char *const *sign = sign_at(text, start);
    LabelWord word = {.kind = WORD_SIGN, .start = text.bytes + start};
    if (sign) {
        *offset = start + strlen(sign[0]);
    } else if (is_name_byte(text.bytes[start])) {
        word.kind = isdigit((unsigned char)text.bytes[start]) ? WORD_NUMBER : WORD_NAME;
        while (*offset < text.length && is_name_byte(text.bytes[*offset]) &&
               !sign_at(text, *offset))
            ++*offset;
    }
    word.text = sign && sign[1] ? text_of(sign[1]) : text_slice(text, start, *offset);
    word.end = text.bytes + *offset;
    return word;
}

// Gives the offset after a comment that starts there, or the same offset.
static size_t skip_comment(Text text, size_t offset)
{
    Text rest = text_slice(text, offset, text.length), line;
    if (text_starts_with(rest, "//") && text_take_line(&rest, &line))
        return offset + line.length;
    if (!text_starts_with(rest, "/*"))
        return offset;
    for (offset += 2; offset < text.length; offset++) {
        if (text_starts_with(text_slice(text, offset, text.length), "*/"))
            return offset + 2;
    }
    return offset;
}

static Words cut_words(Arena *arena, Text text, bool has_comments)
{
    Words words = {0};
    bool is_quoted = false, is_escaped = false;
    for (size_t offset = 0; offset < text.length;) {
        size_t after = has_comments && !is_quoted ? skip_comment(text, offset) : offset;
        if (after > offset) {
            offset = after;
            continue;
        }
        LabelWord word = take_word(text, &offset);
        char first = word.text.bytes[0];
        is_quoted ^= first == '"' && !is_escaped;
        is_escaped = first == '\\' && !is_escaped;
        word.is_quoted = is_quoted;
        if ((unsigned char)first > ' ' && !strchr("\"'\\", first))
            VECTOR_PUSH(arena, &words, word);
    }
    return words;
}

Words words_of_label(Arena *arena, Text text)
{
    return cut_words(arena, text, false);
}

Words words_of_source(Arena *arena, Text text)
{
    return cut_words(arena, text, true);
}

Words words_slice(Words words, uint32_t from, uint32_t to)
{
    return from < to ? (Words){words.items + from, to - from, to - from} : (Words){0};
}

bool word_is(Words words, uint32_t index, const char *choices)
{
    if (index >= words.count || words.items[index].is_quoted)
        return false;
    Text word = words.items[index].text;
    while (*choices) {
        size_t length = strcspn(choices, " ");
        if (length == word.length && strncasecmp(choices, word.bytes, length) == 0)
            return true;
        choices += length + (choices[length] == ' ');
    }
    return false;
}

static Text spell(Words words, uint32_t index, const Table *names, Equals equals)
{
    static const char *const operators[][2] = {{"and", "&&"}, {"or", "||"}, {"not", "!"}};
    LabelWord word = words.items[index];
    if ((equals >= EQUALS_STORES && word_is(words, index, ":=")) ||
        (equals == EQUALS_ALSO_COMPARES && word_is(words, index, "==")))
        return text_of("=");
    if (word.kind != WORD_NAME || table_get(names, word.text) != NO_INDEX)
        return word.text;
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (word_is(words, index, operators[i][0]))
            return text_of(operators[i][1]);
    }
    bool is_keyword = word_is(words, index, "return iterate func nil true false in");
    return is_keyword ? word.text : text_of("_");
}

static void write_plain(Buffer *buffer, Words words, const Table *names, Equals equals)
{
    for (uint32_t i = 0; i < words.count; i++) {
        if (word_is(words, i, "#") && i + 1 < words.count) {
            i++; // the number of a repeated name
        } else if (!word_is(words, i, "( ) { } ; ? var call")) {
            buffer_add_string(buffer, buffer->length ? " " : "");
            buffer_add(buffer, spell(words, i, names, equals));
        }
    }
}

// The word at `sign` is `+=`, `++` or the like.
static void write_update(Buffer *buffer, Words words, uint32_t sign, const Table *names,
                         Equals equals)
{
    Words before = words_slice(words, 0, sign), after = words_slice(words, sign + 1, words.count);
    bool counts = word_is(words, sign, "++ --");
    Words place = sign == 0 ? after : before;
    write_plain(buffer, place, names, equals);
    buffer_add_string(buffer, equals == EQUALS_AS_WRITTEN ? " :=" : " =");
    write_plain(buffer, place, names, equals);
    buffer_format(buffer, " %c%s", words.items[sign].text.bytes[0], counts ? " 1" : "");
    if (sign > 0)
        write_plain(buffer, after, names, equals);
}

void words_write_code(Buffer *buffer, Words words, const Table *names, Equals equals)
{
    uint32_t first = 0, sign = 0;
    while (word_is(words, first, "else do if iffalse iftrue elif while for foreach switch"))
        first++;
    words = words_slice(words, first, words.count);
    while (sign < words.count && !word_is(words, sign, "+= -= *= /= %= ++ --"))
        sign++;
    buffer_clear(buffer);
    if (sign < words.count)
        write_update(buffer, words, sign, names, equals);
    else
        write_plain(buffer, words, names, equals);
    // Any unknown word would pass for a lone temporary.
    if (first > 0 && text_equals(buffer_text(buffer), text_of("_")))
        buffer_add_string(buffer, " ?");
    else if (text_equals(buffer_text(buffer), text_of("_")))
        buffer_clear(buffer);
}

const char *words_as_value(Arena *arena, Words words)
{
    Buffer value = {0};
    for (uint32_t i = 0; i < words.count; i++)
        buffer_format(&value, "%s%.*s", i ? " " : "", TEXT_ARGUMENTS(words.items[i].text));
    return buffer_finish(&value, arena).bytes;
}
