// The statements that open scopes or declare names, which a pattern cannot say.
#include <inttypes.h>

#include "tests/random/generator/writer.h"

enum { DEEPEST_INDENTATION = 5 };

typedef struct {
    uint32_t count, block;
    unsigned allows;
} Mark;

static Mark open_scope(Writer *writer, unsigned allows)
{
    Mark mark = {writer->scope.count, writer->block, writer->body.allows};
    writer->block = ++writer->stamps;
    writer->body.allows |= allows;
    return mark;
}

static void close_scope(Writer *writer, Mark mark)
{
    writer->scope.count = mark.count;
    writer->block = mark.block;
    writer->body.allows = mark.allows;
}

static void put(Writer *writer, const char *text)
{
    buffer_add_string(&writer->text, text);
}

static int some_depth(Writer *writer)
{
    return 2 + (int)roll(&writer->dice, 3);
}

void write_statements(Writer *writer, uint32_t count)
{
    for (; count > 0 && writer->statements_left > 0; count--) {
        writer->statements_left--;
        write_line(writer);
        write_production(writer, ';', some_depth(writer));
    }
}

static void write_inner_statements(Writer *writer)
{
    if (writer->indentation < DEEPEST_INDENTATION)
        write_statements(writer, 1 + roll(&writer->dice, 4));
}

static void open_brace(Writer *writer)
{
    put(writer, "{");
    writer->indentation++;
}

static void close_brace(Writer *writer)
{
    writer->indentation--;
    write_line(writer);
    put(writer, "}");
}

static void write_block(Writer *writer, unsigned allows)
{
    Mark mark = open_scope(writer, allows);
    open_brace(writer);
    write_inner_statements(writer);
    if (writer->body.gotos.count > 0 && one_in(&writer->dice, 2)) {
        write_line(writer);
        write_label(writer);
        write_inner_statements(writer);
    }
    close_brace(writer);
    close_scope(writer, mark);
}

static void write_var(Writer *writer)
{
    put(writer, "var ");
    for (bool more = true; more;) {
        char type = random_type(writer);
        const char *name = choose_name(writer, type);
        put(writer, name);
        if (type != 'a' || one_in(&writer->dice, 2)) {
            put(writer, " := ");
            write_production(writer, type, some_depth(writer) - 1);
        }
        declare_name(writer, name, type, ASSIGNABLE);
        more = one_in(&writer->dice, 4);
        put(writer, more ? ", " : ";");
    }
}

static void write_counted_loop(Writer *writer)
{
    // Patterns, once the name of the counter is filled in.
    static const struct {
        const char *before, *after;
    } shapes[] = {
        {"for (var %1$s := 0; %1$s `< < <= !=` `2 3 4`; %1$s += 1) ", ""},
        {"for (var %1$s := `3 4`; %1$s `> >=` `0 1`; %1$s := %1$s - `1 2`) ", ""},
        {"for (var %1$s := 0; %1$s < 4 && $b; seq($a, %1$s += 1)) ", ""},
        {"{ var %1$s := 0; while (%1$s += 1) < `3 5` ", " }"},
        {"{ var %1$s := 0; for ($a;;) { if (%1$s += 1) > 3 { break; } ", " } }"},
        {"{ var %1$s := 0; do ", " while (%1$s += 1) < 3 `&&$b ||false`; }"},
    };
    uint32_t shape = roll(&writer->dice, COUNT_OF(shapes));
    const char *name = arena_format(writer->arena, "n%" PRIu32, ++writer->stamps);
    write_pattern(writer, arena_format(writer->arena, shapes[shape].before, name), 2);
    Mark mark = open_scope(writer, 0);
    declare_name(writer, name, 'i', READ_ONLY);
    write_block(writer, LOOP | BREAK);
    write_pattern(writer, arena_format(writer->arena, shapes[shape].after, name), 2);
    close_scope(writer, mark);
}

static void write_for_in(Writer *writer)
{
    static const Production sources[] = {
        {'i', 1, 0, "`range(3) range(1,4) range(5,0,-2) range($i&3) slice($l,0,3) $l`"},
        {'i', 1, CALLS, "`$g $g $o range(2)`"},
        {'a', 1, 0, "`$k keys($m) [$a]`"},
        {'a', 1, MISTAKES | CALLS, "seq($a)"},
        {'s', 1, 0, "`$s \"aß\"`"},
    };
    const Production *source;
    do
        source = &sources[roll(&writer->dice, COUNT_OF(sources))];
    while ((source->needs & ~writer->body.allows) || !uses_type(writer, source->type));
    bool has_parentheses = one_in(&writer->dice, 4);
    const char *name = choose_name(writer, source->type);
    buffer_format(&writer->text, "for %s%s in ", has_parentheses ? "(" : "", name);
    write_pattern(writer, source->pattern, 3);
    put(writer, has_parentheses ? ") " : " ");
    Mark mark = open_scope(writer, 0);
    declare_name(writer, name, source->type, ASSIGNABLE);
    declare_name(writer, "", FOR_IN_BODY, CONSTANT_NAME);
    write_block(writer, LOOP | BREAK);
    close_scope(writer, mark);
}

static void write_arm(Writer *writer)
{
    Mark mark = open_scope(writer, BREAK);
    writer->indentation++;
    write_pattern(writer, " `{} write(1); write(2); write(3);`", 1);
    write_inner_statements(writer);
    writer->indentation--;
    close_scope(writer, mark);
}

static void write_switch(Writer *writer)
{
    static const char *const heads[] = {"case 0:",
                                        "case 1, -1:",
                                        "case 2:",
                                        "default:",
                                        "case 3, -2, 4:",
                                        "case \"a\", \"\", nil:",
                                        "case true, 1000000:",
                                        "case false, \"k\", 7:"};
    write_pattern(writer, "switch `$i%4 $i&3 $i $a` {", 3);
    uint32_t first = roll(&writer->dice, COUNT_OF(heads));
    for (uint32_t i = 0; i < COUNT_OF(heads); i++) {
        if (one_in(&writer->dice, 2)) {
            write_line(writer);
            put(writer, heads[(first + i) % COUNT_OF(heads)]);
            write_arm(writer);
        }
    }
    write_line(writer);
    put(writer, "}");
}

// From the parameters on. A function that makes calls pays first, which ends all recursion.
void write_function(Writer *writer, const char *parameter, unsigned allows, const char *opening)
{
    Mark mark = open_scope(writer, 0);
    Body outer = writer->body;
    if (parameter)
        declare_name(writer, parameter, 'i', ASSIGNABLE);
    writer->body = (Body){allows | (outer.allows & (WHOLE_PROGRAM | SUPER)),
                          .first_local = writer->scope.count};
    buffer_format(&writer->text, "(%s) ", parameter ? parameter : "");
    open_brace(writer);
    put(writer, opening);
    if ((allows & CALLS) && !((outer.allows & MISTAKES) && one_in(&writer->dice, 4)))
        put(writer, allows & RETURN_VALUE ? " if (fuel -= 1) < 0 { return 1; }"
                                          : " if (fuel -= 1) < 0 { return; }");
    write_inner_statements(writer);
    write_waiting_labels(writer);
    write_line(writer);
    if (allows & (YIELD | RETURN_VALUE))
        write_pattern(writer, allows & YIELD ? "yield $i;" : "return $i;", some_depth(writer));
    close_brace(writer);
    writer->body = outer;
    close_scope(writer, mark);
}

static void write_function_of_type(Writer *writer, char type)
{
    unsigned allows = type == 'u' ? RETURN_VALUE : YIELD | RETURN_NOTHING;
    allows |= one_in(&writer->dice, 3) ? 0 : CALLS;
    writer->statements_left--;
    write_function(writer, choose_name(writer, 'i'), allows, "");
}

static void write_named_function(Writer *writer)
{
    char type = uses_type(writer, 'y') && one_in(&writer->dice, 2) ? 'y' : 'u';
    const char *name = choose_name(writer, type);
    buffer_format(&writer->text, "func %s", name);
    declare_name(writer, name, type, CONSTANT_NAME);
    write_function_of_type(writer, type);
    if (writer->body.allows & CALLS) {
        const char *use = type == 'u' ? "print(%s($i));" : "for each in %s($i) { write(each); }";
        write_line(writer);
        write_pattern(writer, arena_format(writer->arena, use, name), 2);
    }
}

// A loop around a long part of the program, so that code runs again with other values.
void write_rounds(Writer *writer)
{
    write_line(writer);
    write_pattern(writer, "for (var round := 0; round < `3 5 8`; seq(round += 1, fuel := 8)) ", 1);
    Mark mark = open_scope(writer, 0);
    declare_name(writer, "round", 'i', READ_ONLY);
    open_scope(writer, 0);
    open_brace(writer);
    write_statements(writer, 4 + roll(&writer->dice, 12));
    close_brace(writer);
    close_scope(writer, mark);
}

// Moves the only reference to an object between a long chain and a holder, again and again. A
// collector that works in slices or by generations loses it unless its barrier sees each store.
static void write_shuffle(Writer *writer)
{
    static const struct {
        char type;
        const char *holder, *place, *end;
    } holders[] = {
        {'a', "[[0]]", "hand[0]", ""},
        {'a', "[[0]]", "*&hand[0]", ""},
        {'a', "[[0]]", "hand[0]", "push(hand, pop(hand));"},
        {'a', "(func(own) { return &own; })([0])", "*hand", ""},
        {'m', "table([0])", "hand[0]", "hand[turn + 1] := [turn];"},
        {'o', "new ?C(1)", "hand.v", ""},
        {'a',
         "(func() { var own; while true { var old := own; own := at[0]; at[0] := old; yield 0; } "
         "})()",
         "at[0]", "hand.next();"},
    };
    uint32_t i;
    do
        i = roll(&writer->dice, COUNT_OF(holders));
    while (!uses_type(writer, holders[i].type));
    static const char pattern[] =
        "{ var chain, at; for link in range(`8 16`) { chain := [[link], chain]; } var hand := "
        "%1$s; "
        "for turn in range(`5 9`) { at := chain; for hop in range(turn * 5 %% 7) { at := at[1]; } "
        "{ var held := %2$s; %2$s := at[0]; at[0] := held; } %3$s at := [turn]; } print(chain, "
        "hand); }";
    write_pattern(
        writer,
        arena_format(writer->arena, pattern, holders[i].holder, holders[i].place, holders[i].end),
        1);
}

void write_special(Writer *writer, char letter)
{
    switch (letter) {
    case 'B': write_block(writer, 0); break;
    case 'C':
        buffer_format(&writer->text, "C%" PRIu32, roll(&writer->dice, writer->class_count));
        break;
    case 'E': write_for_in(writer); break;
    case 'F': write_named_function(writer); break;
    case 'G': write_goto(writer); break;
    case 'H': write_shuffle(writer); break;
    case 'L': write_counted_loop(writer); break;
    case 'S': write_switch(writer); break;
    case 'U': write_function_of_type(writer, 'u'); break;
    case 'V': write_var(writer); break;
    case 'Y': write_function_of_type(writer, 'y'); break;
    default: write_label(writer);
    }
}
