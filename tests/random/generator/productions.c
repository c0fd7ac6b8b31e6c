// The grammar that programs are drawn from. In a pattern,
//
//   $i     is an expression of type i         $*     one of the production's own type
//   #i     an assignable variable of type i   @i     any variable of that type
//   #=     the variable chosen last           `a b`  one of the words
//   ?X     something that statements.c writes
//
// A pattern without `$` and `?` is a leaf, and one without variables too is a literal.
#include "tests/random/generator/writer.h"

// One value from every source that makes it. A shortcut that takes equal values to be the same
// bits, or the same object, goes wrong only when two sources meet.
#define EVERY_A                                                                                    \
    "`\"A\" \"A\" \"A\" type(new/**/A()) chr(65) \"AB\"[0] \"éA\"[1] slice(\"éAB\",1,2) "        \
    "(\"\"+\"A\") "                                                                                \
    "split(\"A\\tB\")[0] str(\"A\") iter(\"Aé\").next() str(new/**/A())[1]`"
#define EVERY_DIGIT "`\"1\" \"1\" str(1) fixed(1.2,0) chr(49) str(1.5)[0] slice(str([1]),1,2)`"
#define EVERY_EMPTY "`\"\" \"\" slice(\"é\",1,1) slice(\"a\",0,0) (\"\"+\"\") str(\"\")`"
#define EVERY_WORD                                                                                 \
    "`\"nil\" \"nil\" type(nil) str(nil) (\"n\"+\"il\") slice(\"énil\",1,4) split(\"nil\\t\")[0]`"
#define EVERY_ACCENT                                                                               \
    "`\"é\" \"é\" chr(233) \"aé\"[1] slice(\"éa\",0,1) (\"é\"+\"\") iter(\"é\").next()`"
#define EVERY_ZERO                                                                                 \
    "`0 0 0.0 -0.0 len([]) int(\"-0\") float(\"0\") int(0.5) ord(chr(0)) (-4%2) (-4.0%2)`"
#define EVERY_TRUE "`true true (!false) (1<2) (1<=1) (2.5>1) (\"b\">\"a\") (nil!=1) (false||true)`"
#define EVERY_NIL "`nil nil int(\"x\") push([],1) list(1,nil)[0] (func(){})() write()`"

// The ways in which two values meet: in a test, in a comparison that gives a value, and as keys.
#define MEETINGS(every)                                                                            \
    {'b', 1, 0, "ite(" every " `== !=` " every ", true, false)"},                                  \
    {                                                                                              \
        ';', 1, 0, "if " every " `== !=` " every " { write(" every " == " every "); }"             \
    }
#define KEY_MEETINGS(every)                                                                        \
    MEETINGS(every),                                                                               \
    {                                                                                              \
        ';', 1, 0, "{ var own := map(); own[" every "] := 1; own[" every "] += 1; print(own); }"   \
    }

const Production productions[] = {
    {'*', 40, 0, "@*"},
    {'*', 5, 0, "(#* := $*)"},
    {'*', 3, 0, "ite($b, $*, $*)"},
    {'*', 2, 0, "seq($a, $*)"},
    {'*', 1, 0, "seq(write($i, \" \"), $*)"},
    {'*', 1, 0, "[$*, $a][0]"},
    {'*', 1, 0, "(*&#*)"},
    {'*', 1, 0, "seq(gc(), $*)"},
    {'*', 1, MISTAKES, "seq($a)"},

    {'i', 14, 0, "`0 1 1 2 3 4 5 7 8 10 -1 -2 -7`"},
    {'i', 2, 0, "`63 64 255 007 65536 2147483647 2147483648 -2147483649 9007199254740993`"},
    {'i', 1, 0, "`9223372036854775807 -9223372036854775808 0xFFFFFFFFFFFFFFFE 0x4000000000000000`"},
    // These are addresses under `--gc conservative`.
    {'i', 1, 0, "`1000000000 1000000100 1000100040 1000200008`"},
    {'i', 24, 0, "($i `+ + + - - * * & | ^ << >>` $i)"},
    {'i', 6, 0, "(@i `+ - *` (#= `& + -` $i))"},
    {'i', 6, 0, "(#i `+ - * ^` (#= `:= += -=` $i))"},
    {'i', 2, 0, "(#i `+ - |` (*&#= `:= +=` $i))"},
    {'i', 5, 0, "($i `/ %` `1 2 3 4 8 10 1024 -1 -2 -3 0x100000000`)"},
    {'i', 2, 0, "($i `/ %` ($i | 1))"},
    {'i', 1, MISTAKES, "($i `/ %` $i)"},
    {'i', 2, 0, "(`- ~`($i))"},
    {'i', 5, 0, "(#i `+= -= *=` $i)"},
    {'i', 6, 0, "$l[`0 1 2`]"},
    {'i', 3, 0, "@l[$i & 1]"},
    {'i', 2, 0, "@l[len(#=) - 1]"},
    {'i', 3, 0, "($l[$i & 2] `:= += -=` $i)"},
    {'i', 1, MISTAKES, "`$l $l $m`[$i]"},
    {'i', 4, 0, "$m[`0 \"k\"`]"},
    {'i', 2, 0, "($m[`0 \"k\"`] `:= +=` $i)"},
    {'i', 6, 0, "(*$r)"},
    {'i', 4, 0, "(*$r `:= += *=` $i)"},
    {'i', 6, 0, "$o.n"},
    {'i', 3, 0, "($o.n `:= += -=` $i)"},
    {'i', 16, CALLS, "$u($i)"},
    {'i', 10, CALLS, "$o.`p q f`($i)"},
    {'i', 8, CALLS, "`I C0`($o).`p q`($i)"},
    {'i', 3, CALLS, "J($o).p($i)"},
    {'i', 1, CALLS | MISTAKES, "`?C K`(`$o $o $a`).q($o.n)"},
    {'i', 10, STATICS, "`S T`.n"},
    {'i', 6, STATICS, "(`S.n T.n *&T.n` `:= += -=` $i)"},
    {'i', 6, STATICS, "`S.u T.u (T.u)`($i)"},
    {'i', 20, CALLS | SUPER, "super.`p q`($i)"},
    {'i', 1, CALLS | MISTAKES, "seq($a)(`$i $a $i,$i`)"},
    {'i', 1, CALLS | MISTAKES, "seq($a).`p p() next() n() extra nothing p(1,2) next(1)`"},
    {'i', 4, 0, "len(`$l $s $m $k`)"},
    {'i', 1, 0, "len(range($i % 9, $i % 9, `1 2 -3`))"},
    {'i', 2, 0, "`min max`($i, $i)"},
    {'i', 1, 0, "abs($i)"},
    {'i', 1, 0, "int(str($i))"},
    {'i', 1, 0, "int(min(1e9, max(-1e9, $f)))"},
    {'i', 1, 0, "ord(($s + \"z\")[0])"},
    {'i', 1, MISTAKES, "`len int abs ord pop`($a)"},

    {'f', 12, 0, "`0.0 -0.0 0.5 1.0 2.0 -2.5 0.1 3.0 1e16 1.5E-7 1e308 5e-324`"},
    {'f', 1, 0, "(`0.0 1.0 -1.0` / 0.0)"},
    {'f', 20, 0, "($f `+ - * / %` `$f $f $i`)"},
    {'f', 6, 0, "($i `+ - * / %` $f)"},
    {'f', 4, 0, "(#f `+= -= *= /= %=` `$f $i`)"},
    {'f', 4, 0, "`- abs sqrt float`($f)"},
    {'f', 2, 0, "`sqrt float`($i)"},
    {'f', 2, 0, "`min max`(`$f $f (0.0/0.0)`, `$f $f (0.0/0.0)`)"},

    {'b', 3, 0, "`true true false`"},
    {'b', 30, 0, "($i `== != < <= > >=` $i)"},
    {'b', 8, 0, "(($i `% &` `2 3`) `== !=` `0 1`)"},
    {'b', 8, 0, "($f `== != < <= > >=` `$f $i`)"},
    {'b', 2, 0, "($i `== != < <= > >=` $f)"},
    {'b', 4, 0, "($s `== != < <= > >=` $s)"},
    {'b', 6, 0, "($a `== !=` `$a $a nil done`)"},
    {'b', 2, 0, "($r `== !=` $r)"},
    {'b', 16, 0, "($b `&& || && || ==` $b)"},
    {'b', 6, 0, "(!$b)"},
    {'b', 2, 0, "has($m, `$i $s`)"},
    {'b', 1, MISTAKES, "($a `< >= &&` $a)"},

    {'s', 12, 0,
     "\"`a b ab k größe \\u{1F600} a\\u{20}b\\tc \\\"\\\\\\n \\u{0} 12 -3 1.5 +2e3\\u{20}`\""},
    {'s', 2, 0, "\"\""},
    {'s', 10, 0, "($s + $s)"},
    {'s', 6, 0, "`str str type`($a)"},
    {'s', 2, 0, "slice($s + \"xyé\", `0 1`, `1 2 3`)"},
    {'s', 2, 0, "($s + \"λx\")[$i & 1]"},
    {'s', 1, 0, "chr($i & `127 0x3FFF`)"},
    {'s', 1, 0, "fixed(`$f $i`, `0 1 3`)"},
    {'s', 1, 0, "str(read_line())"},
    {'s', 1, MISTAKES, "`$s[$i] chr($i) slice($s,$i,$i) fixed($a,$i)`"},

    {'s', 2, 0, EVERY_A},
    KEY_MEETINGS(EVERY_A),
    KEY_MEETINGS(EVERY_DIGIT),
    KEY_MEETINGS(EVERY_EMPTY),
    KEY_MEETINGS(EVERY_WORD),
    KEY_MEETINGS(EVERY_ACCENT),
    MEETINGS(EVERY_ZERO),
    MEETINGS(EVERY_TRUE),
    MEETINGS(EVERY_NIL),

    {'l', 6, 0, "[`1 5`, `2 0`, `3 -4`]"},
    {'l', 10, 0, "[$i, $i, $i`, ,9 ,$i`]"},
    {'l', 2, 0, "list(`3 4 40`, $i)"},
    {'l', 2, 0, "($l + [$i])"},
    {'l', 2, 0, "slice($l + $l, `0 1`, `4 5`)"},

    {'k', 4, 0, "[`nil 1 []`, `nil \"s\"`]"},
    {'k', 12, 0, "[$a, $a]"},
    {'k', 2, 0, "list(2, $a)"},
    {'k', 2, 0, "($k + `keys($m) split($s) args() $l`)"},

    {'m', 4, 0, "table(1)"},
    {'m', 6, 0, "table($i)"},

    {'r', 1, 0, "(&[0][0])"},
    {'r', 16, 0, "(&#i)"},
    {'r', 6, 0, "(&$l[`0 1 2`])"},
    {'r', 3, 0, "(&$m[`0 \"k\"`])"},
    {'r', 6, 0, "(&$o.n)"},
    {'r', 2, 0, "(&*$r)"},
    {'r', 1, MISTAKES, "(&`$l[$i] $m[$s] $s[0] *seq($a) seq($a).n`)"},

    {'u', 2, 0, "`abs int`"},
    {'u', 16, 0, "(func?U)"},
    {'u', 6, 0, "(func(by) { return #i `+= := *` by; })"},
    {'u', 2, 0, "$o.f"},

    {'y', 1, 0, "(func(n) { yield n; yield 2; })"},
    {'y', 10, 0, "(func?Y)"},

    {'g', 2, 0, "iter(`[1,2,3] range(3)`)"},
    {'g', 3, 0, "iter($l)"},
    {'g', 20, 0, "$y($i)"},
    {'g', 6, 0, "$o.each($i)"},

    {'o', 4, 0, "new C0(1)"},
    {'o', 12, 0, "new ?C($i)"},
    {'o', 6, POOLS, "new ?C($i) in home"},
    {'o', 4, POOLS, "(func(here, n) { return new ?C(n) in here; })(pool(), $i)"},
    {'o', 1, POOLS | MISTAKES, "(func(here) { return new C0(1) in here; })($a)"},

    {'w', 1, 0, "weak([])"},
    {'w', 12, 0, "weak(`$l $k $m $o $o`)"},

    {'a', 4, 0, "`nil nil done print range(2)`"},
    {'a', 90, 0, "$?"},
    {'a', 8, 0, "$k[`0 1`]"},
    {'a', 4, 0, "($k[$i & 1] := $a)"},
    {'a', 6, 0, "$o.v"},
    {'a', 6, STATICS, "`S.v T.v T.u (T.v:=$a)`"},
    {'a', 8, POOLS, "keep($a, `home pool()`)"},
    {'a', 2, POOLS, "`pool() (pool()==home)`"},
    {'a', 8, CALLS, "$g.next()"},
    {'a', 3, CALLS, "$o.next()"},
    {'a', 8, 0, "$w.get()"},
    {'a', 2, 0, "`int float`($s)"},
    {'a', 3, 0, "(`$i $f ite($b,$i,$f)` `+ - *` ite($b, $i, $f))"},
    {'a', 1, 0, "`min max`($i, $f)"},
    {'a', 1, 0, "`range($i,$i) iter($s) read_line() &#a &$k[0]`"},

    {';', 36, 0, "?V"},
    {';', 22, 0, "print(`$a $a $i $i,$a`);"},
    {';', 4, 0, "write($a, $a);"},
    {';', 12, 0, "#i `:= := += -= *=` $i;"},
    {';', 4, 0, "#i := #= `+ - *` `1 2 $i`;"},
    {';', 1, 0, "#i `/= %=` `2 3 -4`;"},
    {';', 12, 0, "#? := $=;"},
    // Values that go round among variables, of which the optimiser makes lost copies and swaps.
    {';', 3, 0,
     "{ var one := $i, two := `2 3`, old := 0; `for(turn/**/in(range(3))) "
     "for(var/**/turn:=0;turn<3;turn+=1)` { `old:=one;one:=two;two:=old; old:=one;one+=1; "
     "old:=one;one:=two;two+=old; if(one<two){old:=two;two:=one+0;} one+=two*(old+0);` "
     "`; ; if(one==two){break;} #i:=one; two:=@i;` } print(one, `two two,old`); }"},
    {';', 6, 0, "$a;"},
    {';', 4, CALLS, "$u($i);"},
    {';', 3, CALLS, "print(@i `+ - ==` seq(@g.next(), $i));"},
    // A closure that resumes the generator whose variable it reads.
    {';', 2, CALLS,
     "{ var peek, walk; walk := (func(own) { peek := func() { return `own own walk.next()` `== + "
     "-` "
     "seq(walk.next(), `own $i`); }; yield 1; own += $i; yield 2; yield own *= 3; yield 4; yield "
     "5; })($i); "
     "walk.next(); print(peek(), peek()); }"},
    {';', 1, 0, "`; {} gc(); assert($b||true); assert(true,$s);`"},
    {';', 1, MISTAKES, "`assert($b); assert($b,$s); *seq($a):=1; seq($a)[$a]:=1; seq($a).n+=$a;`"},
    {';', 2, 0, "#s += `\"x\" $s`;"},
    {';', 4, 0, "$l[`0 1 2`] `:= += *=` $i;"},
    {';', 3, 0, "if len(@l) < 12 { push(#=, $i); }"},
    {';', 2, 0, "if len(@l) > 3 { write(pop(#=)); }"},
    {';', 4, 0, "@k[`0 1`] := `$a $a #=`;"},
    {';', 2, 0, "if len(@k) < 9 { push(#=, $a); }"},
    {';', 5, 0, "@m[`$i $s 1 2`] := $i;"},
    {';', 2, 0, "remove(@m, `1 2 \"a\" \"b\"`);"},
    {';', 5, 0, "persistent()[`1 2 $i $s`] := `$a $i $f $s $k $l $m persistent() range(3)`;"},
    {';', 3, 0,
     "if has(persistent(), \"o\") { print(persistent()[\"o\"].`n v next()`); } persistent()[\"o\"] "
     ":= $o;"},
    {';', 1, 0, "print(persistent()); remove(persistent(), `1 2`);"},
    {';', 4, 0, "*$r `:= += -=` $i;"},
    {';', 6, 0, "$o.`v:=$a v:=$a n:=$i n+=$i f:=$u`;"},
    {';', 2, 0, "*&`#a $k[1] $o.v` := $a;"},
    {';', 10, LIFETIMES, "`gc(); gc(); print($w.get());`"},
    {';', 1, LIFETIMES, "free(`$l $k $m $o`);"},
    {';', 1, 0, "?H"},
    {';', 3, TOP, "fuel := `6 12`;"},
    {';', 3, 0, "?B"},
    {';', 10, 0, "if $b ?B"},
    {';', 8, 0, "if $b ?B else ?B"},
    {';', 2, 0, "if $b ?B else if $b ?B else ?B"},
    {';', 14, 0, "?L"},
    {';', 12, 0, "?E"},
    {';', 5, 0, "?S"},
    {';', 12, 0, "?F"},
    {';', 18, JUMPS, "?G"},
    {';', 12, JUMPS, "?:"},
    {';', 8, BREAK, "if $b { break; }"},
    {';', 8, LOOP, "if $b { continue }"},
    {';', 1, LOOP, "`break continue`;"},
    {';', 36, YIELD, "yield $i;"},
    {';', 6, RETURN_VALUE, "if $b { return $i; }"},
    {';', 1, RETURN_VALUE, "return $i;"},
    {';', 3, RETURN_NOTHING, "if $b { return; }"},

    // A program's last statement costs nothing if it fails. These try one operation on operands
    // that fit it, which warms the VM's caches, and then on anything.
    {'!', 3, 0,
     "for x in [$i, ite($b, $i, 0.5), $a] { for y in [3, 2.0, $a] { print(x `+ - * / % < <= > >=` "
     "`y y 2 2.5`); } }"},
    {'!', 1, 0,
     "for x in [$i, $a] { for y in [1, $a] { print(`x&y x|1 2^y x<<y x>>y -x ~x x%4 x/4 x%0 x/0`); "
     "} }"},
    {'!', 1, 0,
     "for x in [$s, $a] { for y in [$s, $a] { if `x<y x>=y x==\"a\" x+y==y x<1 x>0.5` { write(1); "
     "} } }"},
    {'!', 1, 0,
     "for x in [$b, $a] { `print(!x); print(x&&x); print(false||x); while(x){break;} assert(x,x);` "
     "}"},
    {'!', 4, 0,
     "for x in [`$l $k $m $s [1,2]`, $a] { for y in [0, $i, $a] { print(`x[y] x[y]:=y x[y]+=1 "
     "*&x[y] x[1] x[1]:=2`, x); } }"},
    {'!', 2, 0,
     "for x in [$o, $o, $a] { print(`x.n x.n:=1 x.n+=1 *&x.v x.extra x.other:=1 x.p x.p:=1 x.p(1) "
     "x.f(1) x.v(1) x.q() x.iter() x.init(2)`); }"},
    {'!', 2, 0,
     "for x in [`$u $y len`, $a] { for y in [`1 [1]`, $a] { print(`x(y) x(y) x() x(y,y)`); } }"},
    {'!', 1, 0, "for x in [$r, $a] { print(`*x *x:=1 *x+=1 &*x==x`); }"},
    {'!', 1, 0,
     "{ var x := $l, r := &x[2]; while len(x) > `2 3` { pop(x); } print(`*r *r:=1 &*r`); }"},
    {'!', 1, 0, "{ var x := $m, r := &x[0]; remove(x, 0); print(`*r *r:=1 *r+=1 &*r`, x); }"},
    {'!', 1, 0,
     "for x in [`$g $o range(2)`, $a] { `print(x.next()); for(y/**/in(x)){print(y);break;}` }"},
    {'!', 1, 0,
     "{ var x; x := (func() { yield 1; `x.next(); for(y/**/in(x)){}` })(); for y in x { print(y); "
     "} }"},
    {'!', 1, 0,
     "{ func x(y) { `return(x(y+1)); return(1+x(y)); for(z/**/in(x(y))){yield(z);}` } for y in "
     "x(0) {} }"},
    {'!', 3, 0,
     "for x in [$?, $a] { print(`len keys iter pop split int float abs sqrt ord chr range`(x)); }"},
    {'!', 3, 0,
     "for x in [$?, $a] { for y in [1, $a] { print(`has(x,y) remove(x,y) push(x,y) list(y,x) "
     "slice(x,y,2) range(0,x,y) fixed(x,y) min(x,y) max(y,x)`); } }"},
    {0},
};
