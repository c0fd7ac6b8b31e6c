// Only what makes poor reading is refused here. What does not compile or can never run is found
// later, by the compiler and the VM.
#include "tools/exercise/draft.h"

#include <string.h>

static uint32_t count_phrases(const char *const *phrases)
{
    uint32_t count = 0;
    while (phrases[count])
        count++;
    return count;
}

static bool declares(Arena *arena, const char *code, const char *name)
{
    return strstr(code, arena_format(arena, "var %s ", name)) ||
           strstr(code, arena_format(arena, "for %s ", name));
}

// A variable without a value, such as the number of the round, must come from the frame.
static bool has_its_variables(Arena *arena, const Draft *draft, const char *code)
{
    for (const ThemeVariable *variable = draft->theme->variables; variable->name; variable++) {
        if (variable->role != ROLE_INPUT && phrase_mentions(code, variable->name) &&
            (!draft->step || (!variable->value && !declares(arena, draft->frame, variable->name))))
            return false;
    }
    return true;
}

static bool admit(Arena *arena, Draft *draft, const char *code)
{
    draft->features |= features_of_phrase(code);
    return !(draft->features & ~draft->allowed) && has_its_variables(arena, draft, code);
}

static void insert(Statements *statements, uint32_t at, const char *code)
{
    for (uint32_t i = statements->count++; i > at; i--)
        statements->items[i] = statements->items[i - 1];
    statements->items[at] = code;
}

bool draft_start(Arena *arena, Chance *chance, Features allowed, Draft *draft)
{
    const Theme *theme = exercise_themes[chance_below(chance, exercise_theme_count)];
    const char *frame = theme->frames[chance_below(chance, count_phrases(theme->frames))];
    *draft = (Draft){theme, allowed, .frame = phrase_fill(arena, chance, frame)};
    if (features_of_phrase(draft->frame) & (WITH_LOOPS | WITH_GOTO)) {
        draft->step = phrase_fill(arena, chance, theme->step);
        insert(&draft->places[PLACE_RULE], 0, draft->step);
    }
    return admit(arena, draft, draft->frame) && (!draft->step || admit(arena, draft, draft->step));
}

static bool is_one_if(const char *code)
{
    return text_starts_with(text_of(code), "if ") && text_ends_with(text_of(code), "}");
}

// Puts one `if` into the last arm of another, or after its `else`.
static bool join(Arena *arena, Chance *chance, Draft *draft, Statements *statements,
                 const char *code)
{
    const char **outer = &statements->items[chance_below(chance, statements->count)];
    if (*outer == draft->step || !is_one_if(*outer) || !is_one_if(code) ||
        features_of_phrase(*outer) & (WITH_BREAK | WITH_CONTINUE | WITH_RETURN | WITH_GOTO))
        return false;
    // Just after `height := 0`, a rule such as `height /= 2` would do nothing.
    bool sets_result = strstr(*outer, arena_format(arena, "%s := ", draft->theme->result));
    if (strstr(*outer, "else {") || chance_below(chance, 2) == 0) {
        *outer = arena_format(arena, "%.*s %s }", (int)strlen(*outer) - 1, *outer, code);
        return !sets_result;
    }
    *outer = arena_format(arena, "%s else %s", *outer, code);
    return admit(arena, draft, "else ");
}

bool draft_grow(Arena *arena, Chance *chance, Draft *draft)
{
    static const ThemePlace odds[] = {PLACE_OPENING, PLACE_RULE, PLACE_RULE,
                                      PLACE_RULE,    PLACE_RULE, PLACE_CLOSING};
    ThemePlace place = odds[chance_below(chance, COUNT_OF(odds))];
    Statements *statements = &draft->places[place];
    uint32_t phrase = chance_below(chance, count_phrases(draft->theme->phrases[place]));
    if (statements->used >> phrase & 1)
        return false;
    statements->used |= 1U << phrase;
    const char *code = phrase_fill(arena, chance, draft->theme->phrases[place][phrase]);
    Features features = features_of_phrase(code);
    bool is_in_loop = place == PLACE_RULE && draft->step;
    // Without a loop around it, a rule that leaves would only skip the other rules.
    if (!admit(arena, draft, code) ||
        (place == PLACE_RULE && !is_in_loop && features & (WITH_RETURN | WITH_GOTO)))
        return false;
    if (is_in_loop && features & WITH_LOOPS)
        draft->features |= WITH_NESTED;

    uint32_t last = statements->count;
    if (is_in_loop && features & WITH_CONTINUE) {
        // It must have something to skip.
        for (last = 0; statements->items[last] != draft->step;)
            last++;
    } else if (statements->count > 0 && chance_below(chance, 5) < 2) {
        return join(arena, chance, draft, statements, code);
    }
    insert(statements, chance_below(chance, last + 1), code);
    return true;
}

static void add_statements(Buffer *out, const Statements *statements)
{
    for (uint32_t i = 0; i < statements->count; i++)
        buffer_format(out, " %s ", statements->items[i]);
}

static const char *body_of(Arena *arena, const Draft *draft)
{
    Buffer body = {0};
    const Statements *place = draft->places;
    for (const char *at = draft->frame; *at; at++) {
        if (*at == '@')
            add_statements(&body, place++);
        else
            buffer_add(&body, (Text){at, 1});
    }
    add_statements(&body, place);
    if (strstr(buffer_string(&body), "goto finish;"))
        buffer_add_string(&body, " finish:");
    buffer_format(&body, " return %s;", draft->theme->result);
    return buffer_finish(&body, arena).bytes;
}

static bool is_parameter(Arena *arena, const char *body, const ThemeVariable *variable)
{
    return variable->role != ROLE_STATE && phrase_mentions(body, variable->name) &&
           !declares(arena, body, variable->name);
}

const char *draft_function(Arena *arena, const Draft *draft)
{
    const char *body = body_of(arena, draft);
    Buffer parameters = {0}, states = {0};
    for (const ThemeVariable *variable = draft->theme->variables; variable->name; variable++) {
        if (is_parameter(arena, body, variable))
            buffer_format(&parameters, "%s%s", parameters.length ? ", " : "", variable->name);
        else if (variable->role == ROLE_STATE && phrase_mentions(body, variable->name))
            buffer_format(&states, "var %s := %s; ", variable->name, variable->value);
    }
    return arena_format(arena, "func %s(%s) { %s %s }", draft->theme->name,
                        buffer_finish(&parameters, arena).bytes,
                        buffer_finish(&states, arena).bytes, body);
}

const char *draft_call(Arena *arena, Chance *chance, const Draft *draft)
{
    const char *body = body_of(arena, draft);
    Buffer arguments = {0};
    for (const ThemeVariable *variable = draft->theme->variables; variable->name; variable++)
        if (is_parameter(arena, body, variable))
            buffer_format(&arguments, "%s%s", arguments.length ? ", " : "",
                          phrase_fill(arena, chance, variable->value));
    return arena_format(arena, "%s(%s)", draft->theme->name,
                        buffer_finish(&arguments, arena).bytes);
}
