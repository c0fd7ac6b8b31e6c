#include "grader/grading/answers/titles.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Each word, and Ite's own title for it.
static const char *const spellings[][2] = {
    {"in", "in"},         {"out", "out"},           {"idom", "idom"},         {"ipdom", "idom"},
    {"ipostdom", "idom"}, {"frontier", "frontier"}, {"df", "frontier"},       {"loop", "loop"},
    {"header", "loop"},   {"depth", "depth"},       {"gen", "gen"},           {"kill", "kill"},
    {"use", "gen"},       {"def", "kill"},          {"children", "children"},
};

bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || (unsigned char)byte > 127 ||
           (byte && strchr("_#@", byte));
}

// As in `live-in`, `LiveOut` and `avail in`.
static size_t prefix_length(const char *text)
{
    static const char *const prefixes[] = {"live", "reaching", "reach", "available", "avail"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        size_t length = strlen(prefixes[i]);
        if (strncasecmp(text, prefixes[i], length) == 0)
            return length + (text[length] && strchr("-_ ", text[length]));
    }
    return 0;
}

static uint32_t column_called(const AnalysisForm *form, const char *title)
{
    for (uint32_t c = 0; c < form->columns.count; c++)
        if (strcmp(form->columns.items[c].title, title) == 0)
            return c;
    return OTHER_COLUMN;
}

Title title_at(const AnalysisForm *form, const char *text)
{
    size_t prefix = prefix_length(text);
    bool holds_variables = column_called(form, "in") != OTHER_COLUMN;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *word = spellings[i][0], *own = spellings[i][1];
        uint32_t column = column_called(form, own);
        bool is_companion = holds_variables ? strcmp(own, "gen") == 0 || strcmp(own, "kill") == 0
                                            : strcmp(own, "children") == 0;
        size_t length = prefix + strlen(word);
        if ((column != OTHER_COLUMN || is_companion) &&
            strncasecmp(text + prefix, word, strlen(word)) == 0 && !is_word_byte(text[length]))
            return (Title){column, length, holds_variables && !prefix && strcmp(word, "in") != 0};
    }
    return (Title){.column = NO_INDEX};
}
