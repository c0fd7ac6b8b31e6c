// A rule's directive is a list of features, in which `in NAME` narrows all the features since the
// last `in` to one function:
//
//   // forbid: while, for in sum, goto        the loops in `sum`, and `goto` anywhere
#include <string.h>

#include "base/suggest.h"
#include "tools/grader/grading/rules/rules.h"
#include "tools/grader/grading/rules/uses.h"

// Gives NULL, or what is wrong.
static const char *set_feature(Arena *arena, GradingRule *rule, const char *word)
{
    Suggestion suggestion = {.typed = word};
    rule->feature = word;
    rule->kind = builtin_find(word) != BUILTIN_COUNT ? FEATURE_BUILTIN : FEATURE_RECURSION;
    if (rule->kind == FEATURE_BUILTIN || strcmp(word, "recursion") == 0)
        return NULL;
    rule->kind = FEATURE_KEYWORD;
    for (size_t i = 0; rule_keyword(i); i++) {
        if (strcmp(word, rule_keyword(i)) == 0)
            return NULL;
        suggestion_offer(&suggestion, rule_keyword(i));
    }
    for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++)
        suggestion_offer(&suggestion, builtin_signature(builtin)->name);
    suggestion_offer(&suggestion, "recursion");
    if (suggestion.best)
        return arena_format(arena, "unknown feature `%s`; did you mean `%s`?", word,
                            suggestion.best);
    return arena_format(arena, "`%s` is not a keyword, a built-in or `recursion`", word);
}

// FEATURE [in NAME]
static const char *read_item(Arena *arena, GradingRule *rule, Names words)
{
    bool has_function = words.count >= 3 && strcmp(words.items[words.count - 2], "in") == 0;
    uint32_t count = has_function ? words.count - 2 : words.count;
    rule->function = has_function ? VECTOR_LAST(&words) : NULL;
    if (count == 2 && strcmp(words.items[0], "for") == 0 && strcmp(words.items[1], "in") == 0)
        return set_feature(arena, rule, "for-in");
    if (count != 1)
        return "write `FEATURE` or `FEATURE in FUNCTION`, with commas between several";
    return set_feature(arena, rule, words.items[0]);
}

static void read_directive(Arena *arena, Rules *rules, const Directive *directive, bool is_required,
                           Diagnostics *diagnostics)
{
    Names items = directive_items(arena, directive);
    uint32_t unplaced = rules->count;
    for (uint32_t i = 0; i < items.count; i++) {
        GradingRule rule = {.is_required = is_required};
        Directive item = {text_of(items.items[i]), directive->comment};
        const char *problem = read_item(arena, &rule, directive_words(arena, &item, diagnostics));
        if (problem) {
            report_error(diagnostics, directive->comment.range, "%s", problem);
            return;
        }
        VECTOR_PUSH(arena, rules, rule);
        for (; rule.function && unplaced < rules->count; unplaced++)
            rules->items[unplaced].function = rule.function;
    }
}

Rules rules_read(Arena *arena, const Directives *directives, Diagnostics *diagnostics)
{
    Rules rules = {0};
    for (DirectiveKind kind = DIRECTIVE_REQUIRE; kind <= DIRECTIVE_FORBID; kind++)
        for (uint32_t i = 0; i < directives->of[kind].count; i++)
            read_directive(arena, &rules, &directives->of[kind].items[i], kind == DIRECTIVE_REQUIRE,
                           diagnostics);
    return rules;
}
