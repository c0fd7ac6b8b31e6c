// Loops that run long enough to be compiled to machine code, and in which a value then changes its
// type, class or size. That is when guards fail, and when their exits get code of their own.
#include "tests/random/generator/writer.h"

// All texts are patterns. `%1$s` is how the loop reads the value, `lap` counts, and `sum` is a
// number.
static const struct {
    char needs; // a type that the program must use
    const char *early, *late, *use;
} values[] = {
    {'i', "`3 -7 0.5 $i`", "`2 0 -1 1.5 (0.0/0.0) 9223372036854775807 lap lap*0.5`",
     "sum `+= -= :=` `%1$s*lap lap-%1$s lap/%1$s %1$s/3 %1$s%%4 -%1$s abs(%1$s) min(%1$s,lap) "
     "max(sum,%1$s) sqrt(%1$s) float(%1$s)`;"},
    {'i', "`60 60.5`", "`lap 115 115.5 (0.0/0.0)`",
     "if %1$s `< <= == != > >=` `lap lap 115.0` { sum += 1; } else { sum -= 0.5; }"},
    {'i', "`1 2 65`", "`3 lap-60 lap*2 -1 2.5`",
     "sum += `[1,2,3,4][%1$s&3] ord(chr(%1$s)) len(range(%1$s)) len(range(1,%1$s)) int(%1$s) "
     "[5,6,7][%1$s%%4]`;"},
    // The interpreter runs the lap that first takes a new way, so these drift into their error.
    {'i', "1", "`1 1 0 lap/60`",
     "sum += `[1,2,3][%1$s+lap/60] ([1,2,3][%1$s+lap/60]:=1) ord(\"abc\"[%1$s+lap/60]) "
     "[1,2][%1$s-lap/60] 7/(%1$s-lap/120) lap%%(%1$s-lap/120)`;"},
    {'i', "`[1,2] \"ab\" range(2)`", "`[0.5,nil,3] \"aéb\" \"xyz\" range(7,1,-3) [] iter([4])`",
     "for item in %1$s { sum += `1 len(type(item)) len(str(item))`; }"},
    {'i', "`[1,2] \"ab\"`", "`[0.5,nil,3] \"aéb\" \"é!\" [lap,[]] [1] \"a\"`",
     "sum += len(%1$s) + len(str(%1$s[`0 1 lap%%2`]));"},
    {'i', "`\"a\" \"ab\" \"int\"`",
     "`\"b\" \"ac\" \"ab\" \"a\"+\"b\" \"\" \"é\" type(lap) str(lap)`",
     "if %1$s `== == != < >=` `\"a\" \"ab\" \"int\" %1$s type(sum)` { sum += 1; }"},
    {'i', "`1 nil true \"a\"`", "`2 false \"k\" 1.0 [] lap%4`",
     "switch %1$s { case 1, nil: sum += 1; case true, \"a\": sum += 2; case 2, \"k\": sum *= -1; "
     "}"},
    {'i', "`true lap>=0`", "`false lap%2==0 lap<125`",
     "`if(%1$s){sum+=1;} if(!%1$s){sum+=1;} assert(%1$s||lap<128);`"},
    {'i', "`abs (func(by){return(by+1);})`", "`float (func(by){return(by*0.5+lap);}) $u`",
     "sum += %1$s(lap);"},
    {'o', "new C0(1)", "new ?C(2)",
     "`sum+=%1$s.n; %1$s.n+=lap; sum+=len(type(%1$s)); %1$s.v:=[%1$s.next()]; "
     "%1$s.v:=[J(%1$s).next()]; %1$s.v:=C0(%1$s).next();`"},
    {'i', "(func() { while true { yield 1; } })()",
     "(func() { while true { yield 2; yield 0.5; for each in [3, 4] { yield each; } } })()",
     "sum += %1$s.next();"},
    {'i', "map()", "map()",
     "{ var key := ite(lap < `112 124`, `len(%1$s) lap%%5`, `lap%%7 lap+1 \"k\" -1 len(%1$s)`); "
     "if `!has(%1$s,key) true` { %1$s[key] := `lap lap [lap] ite(lap<115,1,0.5)`; } "
     "sum += len(str(%1$s[key])); if lap == `118 200` { remove(%1$s, `0 len(%1$s)-1 999`); } }"},
};

// Where the value is kept, and through what it is read.
static const struct {
    char needs;
    const char *declaration, *place, *reading;
} holders[] = {
    {'i', "var kept;", "kept", "kept"},
    {'i', "var kept;", "kept", "kept"},
    {'i', "", "late", "late"},
    {'i', "", "late", "latest()"},
    {'i', "var kept := [0];", "kept[0]", "kept[0]"},
    {'i', "var kept := map();", "kept[0]", "kept[0]"},
    {'o', "var kept := new C0(0);", "kept.v", "kept.v"},
    {'i', "var own, kept := &own;", "*kept", "(*kept)"},
    {'i', "var kept; func get() { return kept; }", "kept", "get()"},
    {'i', "var kept; func get(own) { for once in [own] { return once; } }", "kept", "get(kept)"},
    {'i', "var kept, walk := (func() { while true { yield kept; } })();", "kept", "walk.next()"},
};

void write_hot_loop(Writer *writer)
{
    uint32_t value, holder;
    do {
        value = roll(&writer->dice, COUNT_OF(values));
        holder = roll(&writer->dice, COUNT_OF(holders));
    } while (!uses_type(writer, values[value].needs) || !uses_type(writer, holders[holder].needs));
    Arena *arena = writer->arena;
    const char *place = holders[holder].place;
    bool is_in_function = one_in(&writer->dice, 2);
    const char *loop = arena_format(
        arena,
        "%s{ %s var sum := `0 0 0.0`, lap := 0; %s := %s; `while(lap<130) "
        "for(laps/**/in(range(130)))` "
        "{ if `lap==105 lap==111 lap>107 lap>104&&lap%%3==0` { %s := %s; } %s "
        "`; ; sum+=$i;` lap += 1; } print(sum); }%s",
        is_in_function ? "(func() " : "", holders[holder].declaration, place, values[value].early,
        place, values[value].late, arena_format(arena, values[value].use, holders[holder].reading),
        is_in_function ? ")();" : "");
    write_line(writer);
    write_pattern(writer, loop, 1);
}
