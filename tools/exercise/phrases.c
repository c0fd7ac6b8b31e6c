#include "tools/exercise/phrases.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static uint64_t draw(Chance *chance)
{
    uint64_t bits = chance->state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

// text_hash() will not do, since it may change between releases.
Chance chance_from(Text seed)
{
    Chance chance = {0};
    for (size_t i = 0; i < seed.length; i++) {
        uint64_t bits = draw(&chance);
        chance.state = bits ^ (unsigned char)seed.bytes[i];
    }
    return chance;
}

uint32_t chance_below(Chance *chance, uint32_t bound)
{
    return (uint32_t)(draw(chance) % bound);
}

static void fill(Buffer *out, Chance *chance, Text phrase);

// `at` is just inside the parenthesis. Gives the place after the one that closes it.
static const char *fill_choice(Buffer *out, Chance *chance, const char *at)
{
    Text choices[8];
    uint32_t count = 0;
    const char *start = at;
    for (int depth = 1; depth > 0; at++) {
        depth += (*at == '(') - (*at == ')');
        if (count < COUNT_OF(choices) && (depth == 0 || (depth == 1 && *at == '?'))) {
            choices[count++] = text_trim((Text){start, (size_t)(at - start)});
            start = at + 1;
        }
    }
    if (!chance->is_terse || choices[0].length > 0 || chance_below(chance, 4) == 0)
        fill(out, chance, choices[chance_below(chance, count)]);
    return at;
}

static const char *fill_number(Buffer *out, Chance *chance, const char *at)
{
    const char *end = at + 1;
    if (*at != '=') {
        char *rest;
        uint32_t low = (uint32_t)strtoul(at, &rest, 10);
        uint32_t high = (uint32_t)strtoul(rest + 1, &rest, 10);
        uint32_t unit = *rest == '/' ? (uint32_t)strtoul(rest + 1, &rest, 10) : 1;
        chance->last_number = low + unit * chance_below(chance, (high - low) / unit + 1);
        end = rest;
    }
    buffer_format(out, "%u", chance->last_number);
    return end;
}

static void fill(Buffer *out, Chance *chance, Text phrase)
{
    for (const char *at = phrase.bytes; at < phrase.bytes + phrase.length;) {
        if (*at == '$')
            at = fill_choice(out, chance, at + 2);
        else if (*at == '#')
            at = fill_number(out, chance, at + 1);
        else
            buffer_add(out, (Text){at++, 1});
    }
}

const char *phrase_fill(Arena *arena, Chance *chance, const char *phrase)
{
    Buffer out = {0};
    fill(&out, chance, text_of(phrase));
    Text code = text_trim(buffer_finish(&out, arena));
    return arena_copy(arena, code.bytes, code.length);
}

static bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

bool phrase_mentions(const char *code, const char *name)
{
    for (const char *at = code; (at = strstr(at, name)); at++)
        if ((at == code || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)]))
            return true;
    return false;
}

static bool is_word(Text word, const char *text)
{
    return text_equals(word, text_of(text));
}

void phrase_lay_out(Buffer *out, const char *code)
{
    int depth = 0;
    uint64_t do_blocks = 0; // a bit for each open block, the innermost lowest
    Text first = {0};       // of the line; empty until that has begun
    while (*(code += strspn(code, " "))) {
        Text word = {code, strcspn(code, " ")};
        code += word.length;
        bool is_label = !first.length && text_ends_with(word, ":") && !is_word(word, "default:");
        bool ends_line = is_label || (text_ends_with(word, ";") && !is_word(first, "for"));
        if (is_word(word, "}")) {
            ends_line = !(do_blocks & 1) && !text_starts_with(text_trim(text_of(code)), "else ");
            do_blocks >>= 1;
            depth--;
        }
        // An empty choice can leave a semicolon on its own.
        int spaces = first.length ? !is_word(word, ";") : 4 * (depth - is_label);
        buffer_format(out, "%*s%.*s", spaces, "", TEXT_ARGUMENTS(word));
        first = first.length ? first : word;
        if (is_word(word, "{")) {
            ends_line = true;
            do_blocks = do_blocks << 1 | is_word(first, "do");
            depth++;
        }
        if (ends_line) {
            buffer_add_string(out, "\n");
            first = (Text){0};
        }
    }
}
