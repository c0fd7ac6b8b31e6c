// Chooses a production that fits the place, and writes its pattern out.
#include <string.h>

#include "tests/random/generator/writer.h"

typedef struct {
    char type; // of the production
    Known last;
    int depth;
} Expansion;

bool uses_type(const Writer *writer, char type)
{
    return strchr(writer->types, type) != NULL;
}

char random_type(Writer *writer)
{
    return one_in(&writer->dice, 4) ? 'i'
                                    : writer->types[roll(&writer->dice, strlen(writer->types))];
}

void write_line(Writer *writer)
{
    buffer_format(&writer->text, "\n%*s", (int)writer->indentation * 4, "");
}

static bool expand_variable(Writer *writer, Expansion *expansion, char type, Mutability most)
{
    const Known *known = type == '=' ? &expansion->last : pick_variable(writer, type, most);
    if (!known || expansion->depth == LITERAL)
        return false;
    expansion->last = *known;
    buffer_add_string(&writer->text, known->name);
    return true;
}

static bool expand_mark(Writer *writer, Expansion *expansion, char mark, char letter)
{
    if (mark != '?' && letter == '?')
        letter = random_type(writer);
    if (letter == '*')
        letter = expansion->type;
    if (mark == '#' || mark == '@')
        return expand_variable(writer, expansion, letter, mark == '#' ? ASSIGNABLE : CONSTANT_NAME);
    if (letter == '=')
        letter = expansion->last.type;
    if (mark == '$')
        write_production(writer, letter, expansion->depth - 1);
    else
        write_special(writer, letter);
    return true;
}

static Text pick_word(Writer *writer, const char *words)
{
    Text chosen = {0};
    for (uint32_t count = 1; count == 1 || words[-1] != '`'; count++) {
        size_t length = strcspn(words, " `");
        if (one_in(&writer->dice, count))
            chosen = (Text){words, length};
        words += length + 1;
    }
    return chosen;
}

static bool can_write(const Writer *writer, const Expansion *expansion, char mark, char letter)
{
    if (mark != '$' && mark != '?')
        return true;
    if (mark == '?')
        return expansion->depth > 0 && (writer->statements_left > 0 || strchr("BCV", letter));
    return expansion->depth > 0 && (strchr("*?=", letter) || uses_type(writer, letter));
}

// False, after writing a part, where the pattern needs what is not there.
static bool expand(Writer *writer, Expansion *expansion, Text pattern)
{
    for (const char *next = pattern.bytes; next < pattern.bytes + pattern.length; next++) {
        if (*next == '`') {
            if (!expand(writer, expansion, pick_word(writer, next + 1)))
                return false;
            next = strchr(next + 1, '`');
        } else if (strchr("$#@?", *next)) {
            if (!can_write(writer, expansion, next[0], next[1]) ||
                !expand_mark(writer, expansion, next[0], next[1]))
                return false;
            next++;
        } else {
            buffer_add(&writer->text, (Text){next, 1});
        }
    }
    return true;
}

// Takes back what it wrote if it fails. A pattern that has written a block never fails afterwards,
// so no label or `goto` is lost.
static bool try_pattern(Writer *writer, char type, const char *pattern, int depth)
{
    size_t length = writer->text.length;
    if (expand(writer, &(Expansion){.type = type, .depth = depth}, text_of(pattern)))
        return true;
    writer->text.length = length;
    return false;
}

void write_pattern(Writer *writer, const char *pattern, int depth)
{
    while (!try_pattern(writer, ';', pattern, depth))
        continue;
}

static bool fits(const Writer *writer, const Production *production, char type)
{
    return (production->type == type || (production->type == '*' && type != ';' && type != '!')) &&
           (production->needs & ~writer->body.allows) == 0;
}

static const Production *pick_production(Writer *writer, char type)
{
    uint32_t total = 0;
    for (const Production *each = productions; each->weight; each++)
        total += fits(writer, each, type) ? each->weight : 0;
    uint32_t left = roll(&writer->dice, total);
    const Production *chosen = productions;
    for (; !fits(writer, chosen, type) || left >= chosen->weight; chosen++)
        left -= fits(writer, chosen, type) ? chosen->weight : 0;
    return chosen;
}

void write_production(Writer *writer, char type, int depth)
{
    for (;;) {
        const Production *chosen = pick_production(writer, type);
        // A run ends at its first mistake, so they must be rarer than a weight of 1 makes them.
        bool is_passed_over = (chosen->needs & MISTAKES) && !one_in(&writer->dice, 3);
        if (!is_passed_over && try_pattern(writer, type, chosen->pattern, depth))
            return;
    }
}
