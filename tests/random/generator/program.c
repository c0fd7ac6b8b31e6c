// A whole program: which part of the language it uses, its classes, and its top level.
#include <inttypes.h>

#include "tests/random/generator/generator.h"
#include "tests/random/generator/writer.h"

// With bases in falling order, a hierarchy this small always has a C3 order.
enum { MOST_CLASSES = 5 };

static void choose_language(Writer *writer)
{
    static const char *const groups[] = {"f", "s", "l", "k", "m", "r", "u", "u", "gy", "o"};
    bool has_lifetimes = one_in(&writer->dice, 8);
    Buffer types = {0};
    buffer_add_string(&types, has_lifetimes ? "ibawl" : "iba");
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (one_in(&writer->dice, 2))
            buffer_add_string(&types, groups[i]);
    writer->types = buffer_finish(&types, writer->arena).bytes;

    writer->body.allows = TOP | CALLS | (has_lifetimes ? LIFETIMES : 0);
    writer->body.allows |= one_in(&writer->dice, 4) ? MISTAKES : 0;
    writer->body.allows |= one_in(&writer->dice, 3) ? 0 : JUMPS;
    writer->body.allows |= one_in(&writer->dice, 3) ? STATICS : 0;
    writer->body.allows |= one_in(&writer->dice, 3) ? POOLS : 0;
    writer->class_count = 1 + roll(&writer->dice, MOST_CLASSES);
}

static void write_member(Writer *writer, const char *pattern)
{
    write_line(writer);
    write_pattern(writer, pattern, 1);
}

// The first class has every method that patterns call, and the others override some.
static void write_method(Writer *writer, uint32_t class, const char *head, unsigned allows)
{
    if (class > 0 && one_in(&writer->dice, 2))
        return;
    write_member(writer, head);
    writer->statements_left = (int)roll(&writer->dice, 3);
    write_function(writer, "x", allows, "");
}

static void write_fixed_members(Writer *writer, uint32_t class)
{
    if (class == 0) {
        write_member(writer, "var `n,v,f f,n,v`;");
        write_member(writer, "func init(x) { this.n := x; this.f := abs; }");
        write_member(writer,
                     "func next() { this.n += 1; return ite(this.n % 3 == 0, done, this.n); }");
        return;
    }
    write_member(writer, "var `extra v other,extra`;");
    if (one_in(&writer->dice, 2))
        write_member(writer, "func init(x) { super.init(x `+ *` 2); this.v := `x [x] this`; }");
    if (one_in(&writer->dice, 3))
        write_member(writer,
                     "func iter() { `return[this.n] return(range(2)) return(this) yield(7)`; }");
}

static void write_class(Writer *writer, uint32_t class)
{
    write_line(writer);
    buffer_format(&writer->text, "class C%" PRIu32, class);
    const char *separator = " : ";
    for (uint32_t base = class; base-- > 0;) {
        if (one_in(&writer->dice, 2) || (base == 0 && *separator == ' ')) {
            buffer_format(&writer->text, "%sC%" PRIu32, separator, base);
            separator = ", ";
        }
    }
    write_pattern(writer, class == 0 ? " : `I,J J,I K K,J` {" : "`,K ,J /**/ /**/` {", 1);
    writer->indentation++;
    declare_name(writer, "this", 'o', CONSTANT_NAME);
    writer->body.allows |= class > 0 ? SUPER : 0;
    write_fixed_members(writer, class);
    write_method(writer, class, "func p", RETURN_VALUE | (class > 0 ? CALLS : 0));
    write_method(writer, class, "func q", RETURN_VALUE | CALLS);
    if (uses_type(writer, 'g'))
        write_method(writer, class, "func each", YIELD | RETURN_NOTHING);
    if ((writer->body.allows & LIFETIMES) && one_in(&writer->dice, 2)) {
        write_member(writer, "func finalize");
        writer->statements_left = 2;
        write_function(writer, NULL, RETURN_NOTHING,
                       " write(\"~\"); if (fuel -= 1) < 0 { return; }");
    }
    writer->body.allows &= ~SUPER;
    writer->scope.count--;
    writer->indentation--;
    write_member(writer, "}");
}

// T may hide what it inherits from S.
static void write_statics(Writer *writer)
{
    write_member(writer, "class S { static var n := `3 -1 0`, v`:=0.5 :=\"s\" /**/`; static func "
                         "u(x) { return `x+S.n S.n+=x x*2`; } }");
    write_member(
        writer,
        "class T : S { `static/**/var/**/n:=7 static/**/func/**/u(x){return(T.n-=1);} /**/` }");
}

static void write_summary(Writer *writer)
{
    buffer_add_string(&writer->text, "\nprint(fuel");
    for (uint32_t i = 0; i < writer->scope.count; i++)
        if (writer->scope.items[i].mutability == ASSIGNABLE)
            buffer_format(&writer->text, ", %s", writer->scope.items[i].name);
    buffer_add_string(&writer->text, ");\n");
}

Text generate_program(Arena *arena, uint64_t seed)
{
    Writer writer = {.arena = arena, .dice = {seed}};
    choose_language(&writer);
    write_pattern(&writer, "var fuel := `8 20`, jumps := `4 9`;", 1);
    write_member(&writer, "class A {}"); // its name is a string of one character
    if (writer.body.allows & POOLS)
        write_member(&writer, "var home := pool();");
    if (writer.body.allows & STATICS)
        write_statics(&writer);
    if (uses_type(&writer, 'o'))
        write_member(&writer, "interface I { func q(x); func p(x); } interface J { func next(); "
                              "func p(x) } interface K : `I,J J,I` {}");
    bool has_hot_loop = one_in(&writer.dice, 3);
    if (has_hot_loop)
        write_member(&writer, "var late; func latest() { return late; }");
    if (uses_type(&writer, 'm'))
        write_member(&writer,
                     "func table(x) { var m := map(); m[0] := x; m[\"k\"] := 2; return m; }");
    for (uint32_t count = 1 + roll(&writer.dice, 3); count > 0; count--)
        write_member(&writer, "?V");
    for (uint32_t class = 0; class < writer.class_count && uses_type(&writer, 'o'); class ++)
        write_class(&writer, class);
    writer.statements_left = 6 + (int)roll(&writer.dice, 36);
    write_statements(&writer, roll(&writer.dice, 4));
    if (has_hot_loop)
        write_hot_loop(&writer);
    if (!one_in(&writer.dice, 4))
        write_rounds(&writer);
    write_statements(&writer, UINT32_MAX);
    write_waiting_labels(&writer);
    write_summary(&writer);
    if (one_in(&writer.dice, 3)) {
        write_production(&writer, '!', 3);
        write_line(&writer);
    }
    return buffer_finish(&writer.text, arena);
}
