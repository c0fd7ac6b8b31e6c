// Where control may go: labels and `goto`, `break` and `continue`, and the arms of a switch. A
// `goto` may jump forward, so it is resolved at the end of its function.
#include "ast/resolve/resolver.h"

void declare_label(Resolver *resolver, AstNode *node)
{
    Body *body = resolver->body;
    AstLabel *label = &node->label;
    uint32_t *index = table_at(resolver->scratch, &body->label_indexes, text_of(label->name.text));
    if (*index != NO_INDEX) {
        Diagnostics *diagnostics = resolver->diagnostics;
        Diagnostic *error = report_error(diagnostics, label->name.range,
                                         "the label `%s` is already declared", label->name.text);
        add_note(diagnostics, error, body->labels.items[*index].node->range, "the first is here");
        add_hint(diagnostics, error, "rename one: a function's labels differ, even across blocks");
        return;
    }
    *index = body->labels.count;
    VECTOR_PUSH(resolver->scratch, &body->labels, (LabelSite){node, body->for_in});
    label->index = body->function->label_count++;
    label->scope = body->innermost;
}

static void report_unknown_label(Resolver *resolver, const AstName *name)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    const Body *body = resolver->body;
    Diagnostic *error =
        report_error(diagnostics, name->range, "there is no label `%s` %s", name->text,
                     body->function->index ? "in this function" : "at the top level");
    Suggestion suggestion = {.typed = name->text};
    uint32_t candidates = may_suggest(resolver) ? body->labels.count : 0;
    for (uint32_t i = 0; i < candidates; i++)
        suggestion_offer(&suggestion, body->labels.items[i].node->label.name.text);
    if (suggestion.best)
        add_hint(diagnostics, error, "did you mean `%s`?", suggestion.best);
    else
        add_hint(diagnostics, error,
                 "write `%s:` where the jump should land; it cannot enter or leave a function",
                 name->text);
}

static void report_jump_into_for_in(Resolver *resolver, const AstNode *jump, LabelSite site)
{
    Diagnostics *diagnostics = resolver->diagnostics;
    Diagnostic *error =
        report_error(diagnostics, jump->range,
                     "`goto %s` jumps into a `for ... in` loop from outside", jump->jump.name.text);
    add_note(diagnostics, error, site.node->range,
             "the label is here, in the loop that starts on line %u", site.for_in->at.line);
    add_hint(diagnostics, error,
             "the loop would have nothing to enumerate: jump to before it, or use a `while` loop");
}

void resolve_gotos(Resolver *resolver)
{
    const Body *body = resolver->body;
    for (uint32_t i = 0; i < body->gotos.count; i++) {
        AstNode *node = body->gotos.items[i];
        uint32_t index = table_get(&body->label_indexes, text_of(node->jump.name.text));
        if (index == NO_INDEX) {
            report_unknown_label(resolver, &node->jump.name);
            continue;
        }
        LabelSite site = body->labels.items[index];
        node->jump.target = &site.node->label;
        if (site.for_in && !range_contains(site.for_in->for_in.body->range, node->range))
            report_jump_into_for_in(resolver, node, site);
    }
}

void check_break_or_continue(Resolver *resolver, const AstNode *node)
{
    const Body *body = resolver->body;
    bool is_break = node->kind == AST_BREAK;
    if (body->loop_depth > 0 || (is_break && body->switch_depth > 0))
        return;
    Diagnostic *error = report_error(resolver->diagnostics, node->range, "%s%s",
                                     is_break ? "`break` is outside any loop or switch"
                                              : "`continue` is outside any loop",
                                     body->function->enclosing ? " of its own function" : "");
    add_hint(resolver->diagnostics, error, "%s",
             body->function->index ? "to leave the function, write `return`"
                                   : "to skip ahead, `goto` a label");
}

// The constants of one switch, by their text, and where each stood first.
typedef struct {
    Table indexes;
    VECTOR(Range) ranges;
    Buffer text;
} Cases;

static void check_case_is_new(Resolver *resolver, Cases *cases, const char *what, Range range)
{
    uint32_t *index = table_at(resolver->scratch, &cases->indexes, buffer_text(&cases->text));
    if (*index == NO_INDEX) {
        *index = cases->ranges.count;
        VECTOR_PUSH(resolver->scratch, &cases->ranges, range);
        return;
    }
    Diagnostics *diagnostics = resolver->diagnostics;
    Diagnostic *error = report_error(diagnostics, range, "this switch already has `%s%.60s`", what,
                                     buffer_string(&cases->text));
    add_note(diagnostics, error, cases->ranges.items[*index], "the first is here");
    add_hint(diagnostics, error, "remove one of them: only one arm can run");
}

static void check_arm(Resolver *resolver, Cases *cases, const AstArm *arm)
{
    buffer_clear(&cases->text);
    if (arm->constants.count == 0)
        check_case_is_new(resolver, cases, "default", arm->range);
    for (uint32_t i = 0; i < arm->constants.count; i++) {
        buffer_clear(&cases->text);
        constant_write(&cases->text, arm->constants.items[i]->constant);
        check_case_is_new(resolver, cases, "case ", arm->constants.items[i]->range);
    }
    if (arm->body->seq.items.count > 0)
        return;
    Diagnostic *error = report_error(resolver->diagnostics, arm->range,
                                     "this arm has no statement, and arms do not fall through");
    add_hint(resolver->diagnostics, error,
             "to share an arm, list its constants, as in `case 1, 2:`; to do nothing, write `{}`");
}

void check_arms(Resolver *resolver, const AstSwitch *choice)
{
    Cases cases = {0};
    for (uint32_t i = 0; i < choice->arms.count; i++)
        check_arm(resolver, &cases, &choice->arms.items[i]);
    buffer_free(&cases.text);
}
