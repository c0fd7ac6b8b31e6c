#include "codegen/bytecode/assemble/symbols.h"

#include "base/suggest.h"

enum { MOST_ERRORS = 20 };

bool has_enough_errors(const Diagnostics *diagnostics)
{
    return diagnostics->error_count >= MOST_ERRORS;
}

uint32_t symbol_mention(Arena *arena, Symbols *symbols, Word word)
{
    uint32_t *number = table_at(arena, &symbols->numbers, text_of(word.name));
    if (*number == NO_INDEX) {
        *number = symbols->list.count;
        VECTOR_PUSH(arena, &symbols->list, (Symbol){.word = word, .value = NO_INDEX});
    }
    return *number;
}

uint32_t symbol_define(Line *line, Symbols *symbols, Word word, const char *noun)
{
    uint32_t number = symbol_mention(line->arena, symbols, word);
    Symbol *symbol = &symbols->list.items[number];
    if (symbol->is_defined) {
        Diagnostic *error =
            line_error(line, word.range, "there is a %s `%s` already", noun, word.name);
        if (error)
            add_note(line->diagnostics, error, symbol->word.range, "here");
    } else {
        symbol->word = word;
    }
    symbol->is_defined = true;
    return number;
}

static void suggest(Diagnostics *diagnostics, Diagnostic *error, const Symbols *symbols,
                    const char *typed)
{
    Suggestion suggestion = {.typed = typed};
    for (uint32_t i = 0; i < symbols->list.count; i++)
        if (symbols->list.items[i].is_defined)
            suggestion_offer(&suggestion, symbols->list.items[i].word.name);
    if (suggestion.best)
        add_hint(diagnostics, error, "did you mean `%s`?", suggestion.best);
    else if (symbols->advice)
        add_hint(diagnostics, error, "%s", symbols->advice);
}

uint32_t symbol_find(Line *line, const Symbols *symbols, Word word, const char *noun)
{
    uint32_t number = table_get(&symbols->numbers, text_of(word.name));
    if (number == NO_INDEX) {
        Diagnostic *error = line_error(line, word.range, "there is no %s `%s`", noun, word.name);
        if (error)
            suggest(line->diagnostics, error, symbols, word.name);
    }
    return number;
}

void report_undefined(Diagnostics *diagnostics, const Symbols *symbols, const char *noun,
                      const char *advice)
{
    for (uint32_t i = 0; i < symbols->list.count && !has_enough_errors(diagnostics); i++) {
        const Word *word = &symbols->list.items[i].word;
        if (symbols->list.items[i].is_defined)
            continue;
        Diagnostic *error =
            report_error(diagnostics, word->range, "there is no %s `%s`", noun, word->name);
        add_hint(diagnostics, error, "%s", advice);
        suggest(diagnostics, error, symbols, word->name);
    }
}
