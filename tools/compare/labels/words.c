#include "tools/compare/labels/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Longer signs come first. One without a second spelling stands for itself.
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

static const char *const *sign_at(const char *next, const char *end)
{
    for (size_t i = 0; !isalnum((unsigned char)*next) && i < COUNT_OF(signs); i++) {
        if (*next == signs[i][0][0] &&
            text_starts_with((Text){next, (size_t)(end - next)}, signs[i][0]))
            return signs[i];
    }
    return NULL;
}

static LabelWord word_at(const char *start, const char *end)
{
    const char *const *sign = sign_at(start, end);
    LabelWord word = {WORD_SIGN, .start = start, .end = start + (sign ? strlen(sign[0]) : 1)};
    if (!sign && is_name_byte(*start)) {
        word.kind = isdigit((unsigned char)*start) ? WORD_NUMBER : WORD_NAME;
        while (word.end < end && is_name_byte(*word.end) && !sign_at(word.end, end))
            word.end++;
    }
    word.text = sign && sign[1] ? text_of(sign[1]) : (Text){start, (size_t)(word.end - start)};
    return word;
}

// A quotation mark that nothing closes, such as an apostrophe, stays a sign.
static LabelWord string_at(LabelWord quote, const char *end)
{
    for (const char *next = quote.end; next < end;) {
        LabelWord word = word_at(next, end);
        Text text = {quote.end, (size_t)(next - quote.end)};
        if (text_equals(word.text, quote.text) && *word.start == *quote.start)
            return (LabelWord){WORD_STRING, text, quote.start, word.end};
        next = word.end + (*next == '\\' && word.end < end);
    }
    return quote;
}

// Of the comment with which the text starts, or 0.
static size_t comment_length(Text text)
{
    Text line;
    if (text_starts_with(text, "//") && text_take_line(&text, &line))
        return line.length;
    for (size_t i = 2; text_starts_with(text, "/*") && i < text.length; i++) {
        if (text_starts_with(text_slice(text, i, text.length), "*/"))
            return i + 2;
    }
    return 0;
}

static Words cut_words(Arena *arena, Text text, bool has_comments)
{
    Words words = {0};
    for (const char *next = text.bytes, *end = next + text.length; next < end;) {
        const char *after =
            next + (has_comments ? comment_length((Text){next, (size_t)(end - next)}) : 0);
        LabelWord word = word_at(next, end);
        if (after == next && (word.text.bytes[0] == '"' || word.text.bytes[0] == '\''))
            word = string_at(word, end);
        if (after == next && (word.kind == WORD_STRING || (unsigned char)word.text.bytes[0] > ' '))
            VECTOR_PUSH(arena, &words, word);
        next = after > next ? after : word.end;
    }
    return words;
}

Words words_of_label(Arena *arena, const char *text)
{
    return cut_words(arena, text_of(text), false);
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
    if (index >= words.count || words.items[index].kind == WORD_STRING)
        return false;
    Text word = words.items[index].text;
    while (*choices) {
        size_t length = 1;
        while (choices[length] && choices[length] != ' ')
            length++;
        if (length == word.length && strncasecmp(choices, word.bytes, length) == 0)
            return true;
        choices += length + (choices[length] == ' ');
    }
    return false;
}

uint32_t words_find(Words words, uint32_t index, const char *choices)
{
    while (index < words.count && !word_is(words, index, choices))
        index++;
    return index;
}

const char *words_as_value(Arena *arena, Words words)
{
    Buffer value = {0};
    for (uint32_t i = 0; i < words.count; i++)
        buffer_add(&value, words.items[i].text);
    return buffer_finish(&value, arena).bytes;
}

uint64_t hash_pair(uint64_t a, uint64_t b)
{
    uint64_t bits = (a + 1) * 0x9E3779B97F4A7C15U + b;
    bits = (bits ^ (bits >> 31)) * 0xD6E8FEB86659FD93U;
    bits = (bits ^ (bits >> 29)) * 0xD6E8FEB86659FD93U;
    return bits ^ (bits >> 32);
}
