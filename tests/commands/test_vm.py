"""The VM as a user meets it: what its errors say, how limits end a run, and what fusing leaves."""

import os
import resource
import unittest

from support import ROOT, CommandTest, programs

PRELUDE = """\
class Point { var x, y; func length() { return 0; } func move(self, dx) {} }
func count() { yield 1; }
var l := [1, 2], m := map(), n := 3, p := new Point(), r := &n, g := count();
"""

# A wrong line, and parts of its message and its mend.
MISTAKES = [
    ('"n" + 1', 'got the string "n" and the int 1', "`str(1)`"),
    ("l + 3", "two numbers, two strings or two lists", "`push(list, x)`"),
    ("l * 3", "`*` needs two numbers", "`list(n, x)`"),
    ('"%d" % n', "`%` needs two numbers", "`fixed(x, digits)`"),
    ('"3" < n', "two numbers or two strings", "`int(text)`"),
    ("p.x + 1", "got nil and the int 1", "has no value yet"),
    ("r + 1", "got a ref", "`*r`"),
    ("true & false", "two ints", "`&&`"),
    ("1.5 << 1", "the float 1.5", "`int(x)`"),
    ("n / 0", "division by zero: 3 / 0"),
    ('-"a"', "`-` needs a number"),
    ("~1.0", "`~` needs an int"),
    ("print(!n)", "`!` needs a bool", "`n != 0`"),
    ("if n {}", "a condition must be a bool, but this is the int 3", "`n != 0`"),
    ("while l {}", "the list [1, 2]", "`len(x) > 0`"),
    ("print(true && p)", "an instance of Point", "`x != nil`"),
    ("if count {}", "the function <func count>", "add `(...)`"),
    ("l[2]", "index 2 is out of range for a list of length 2", "from 0 to 1"),
    ("l[-1]", "index -1", "`len(x) - 1`"),
    ("[][0] := 1", "length 0", "`push(list, x)`"),
    ("l[1.0]", "index must be an int", "`int(x)`"),
    ('"abc"[3]', "a string of length 3"),
    ('&"abc"[0]', "a string cannot be changed", "`slice`"),
    ("&l[2]", "index 2"),
    ("&m[1]", "the map has no key 1", "`has(map, key)`"),
    ("var e := &l[1]; pop(l); &*e", "index 1"),
    ("m[l] := 1", "key must be an int or a string", "`str(...)`"),
    ("has(m, 1.0)", "the float 1.0"),
    ("r[0]", "can be indexed, but this is a ref", "`(*r)[i]`"),
    ("*n", "`*` needs a ref", "`&x`"),
    ("*weak(l) := 1", "a weak reference", "`w.get()`"),
    ("l.append(3)", "the list [1, 2] has no method `append`", "`push(list, x)`"),
    ("l.length", "has no field `length`", "`len(x)`"),
    ('"abc".charAt(0)', "`text[i]`"),
    ("m.put(1, 2)", "`map[key] := x`"),
    ("m.name := 1", '`map["name"]`'),
    ("p.lenght()", "class Point has no method `lenght`", "did you mean `length`?"),
    ("p.colour := 1", "has no field `colour`", "`var colour;`"),
    ("p.length", "is a method", "`.length(...)`"),
    ("p.x()", "the field `x` of class Point holds nil"),
    ("p.x.y", "nil has no field `y`", "`!= nil`"),
    ("r.x", "`(*r).x`"),
    ("p.move(1)", "`Point.move` takes 2 arguments, but got 1", "declares no `self`"),
    ("g.hasNext()", "its only method is `next()`"),
    ("g.next(1)", "`next` takes 0 arguments"),
    ("weak(l).next()", "its only method is `get()`"),
    ("l(0)", "only a function can be called", "`x[i]`"),
    ("g()", "`g.next()`"),
    ("var f := range; f()", "`range` takes 1 to 3 arguments, but got 0"),
    ("for i in n {}", "cannot enumerate the int 3", "`for i in range(n)`"),
    ("for k in m {}", "`for key in keys(map)`"),
    ("for x in count {}", "call the function"),
    ("for x in p {}", "needs a method `next()`"),
    ("func f() { for x in g {} yield 1; } g := f(); g.next()", "`f` is already running"),
    ("len(n)", "`len` needs a list, a map, a string or a range, but got the int 3"),
    ("len(range(-1, 9223372036854775807))", "too large"),
    ("push(r, 1)", "as its first argument", "`*r`"),
    ("list(-1, 0)", "a length of 0 or more"),
    ("slice(l, 1, 3)", "from 1 to 3 is out of range for length 2"),
    ("slice(l, 1, 0)", "0 <= from <= to"),
    ("slice(m, 0, 0)", "a list or a string"),
    ("range(0, 1.0)", "as its second argument"),
    ("keys(l)", "needs a map"),
    ("iter(g)", "a list, a string or a range"),
    ("split(n)", "needs a string"),
    ("fixed(1, 101)", "from 0 to 100"),
    ('fixed("1", 1)', "needs a number"),
    ("int(sqrt(-1))", "the float nan is out of range"),
    ("float(nil)", "a number or a string"),
    ('max(1, "a")', "needs a number"),
    ('ord("ab")', "one character"),
    ("chr(0x110000)", "a code point"),
    ("free(g)", "a list, a map or an instance"),
    ("assert(n == 2, [n])", "assertion failed: [3]"),
    ("assert(n)", "only `true` passes"),
]

DOUBLED = "var l := [1]; for i in range(60) { l := [l, l]; }\n"


def cap_memory(size):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size))


class VmTest(CommandTest):
    def run_source(self, source, *arguments, **options):
        return self.ite("run", self.write("p.ite", source), *arguments, **options)


class Errors(VmTest):
    def test_each_mistake_is_explained_at_its_line(self):
        for line, *parts in MISTAKES:
            with self.subTest(line):
                messages = self.run_source(PRELUDE + line, status=1).stderr
                self.assertRegex(messages, r"^p\.ite:4:\d+: error: ")
                explained = "\n".join(row for row in messages.splitlines() if line not in row)
                for part in parts:
                    self.assertIn(part, explained)

    def test_the_place_is_the_operator(self):
        for line, column in [("1 + nil", 3), ("l[5]", 2), ("p.z", 2), ("len(1)", 4)]:
            self.assertIn(f"p.ite:4:{column}:", self.run_source(PRELUDE + line, status=1).stderr)

    def test_values_are_cut_short_and_control_characters_escaped(self):
        for line in ['map()["\\u{1B}[2J"]', 'assert(false, "\\u{1B}[2J")']:
            messages = self.run_source(line, status=1).stderr
            self.assertIn("\\u{1B}[2J", messages.splitlines()[0])
            self.assertNotIn("\x1b", messages)
        self.assertLess(len(self.run_source(DOUBLED + "l + 1", status=1).stderr), 500)

    def test_the_chain_of_calls_lists_a_cycle_once(self):
        source = (
            "func even(n) { return odd(n - 1); }\n"
            "func odd(n) { if n < 0 { return 1 / 0; } return even(n - 1); }\n"
            "func items() { yield even(100); }\n"
            "for x in items() {}\n"
        )
        messages = self.run_source(source, status=1).stderr
        notes = [line.split("note: ")[1] for line in messages.splitlines() if "note: " in line]
        self.assertEqual(
            notes,
            [
                "in `odd`, called here",
                "in `even`, called here",
                "those 2 calls repeat 49 more times",
                "in `odd`, called here",
                "in `even`, called here",
                "in `items`, resumed here",
            ],
        )

    def test_a_long_chain_without_a_cycle_loses_its_middle(self):
        source = "".join(f"func f{i}() {{ f{i + 1}(); }}\n" for i in range(99))
        messages = self.run_source(source + "func f99() { 1 / 0; }\nf0();", status=1).stderr
        self.assertIn("82 more calls are left out", messages)
        self.assertIn("in `f0`", messages)


class Input(VmTest):
    def test_lines_as_editors_save_them(self):
        self.write("in.txt", b"\xef\xbb\xbfa\r\n\xc3\xbcb\rc\n\nlast")
        source = "for i in range(5) { write([read_line()]); }"
        output = self.run_source(source, "--input", "in.txt").stdout
        self.assertEqual(output, '["a"]["üb\\rc"][""]["last"][nil]')

    def test_no_line_is_lost_to_a_collection(self):
        lines = "".join(f"line {i} {'x' * (i * 97 % 5000)}\n" for i in range(200))
        source = "var line; while (line := read_line()) != nil { print(line); }"
        self.assertEqual(self.run_source(source, "--gc-stress", stdin=lines).stdout, lines)


class Limits(VmTest):
    def test_what_grows_without_end_names_its_limit(self):
        for source, option, limit in [
            ("func f() { f(); } f();", "--max-heap=64M", "depth limit of 200000"),
            ("list(1 << 60, 0);", "--max-heap=64M", "heap limit of 64M"),
            (DOUBLED + "str(l);", "--max-heap=1M", "heap limit of 1M"),
            (DOUBLED + "print(l);", "--max-heap=1M", "heap limit of 1M"),
            (DOUBLED + "print(l);", "--max-steps=1000", "more work than the step limit"),
            (DOUBLED + "print(l);", "--max-output=1K", "output limit of 1K"),
            ('var s := "ab"; while true { s += s; }', "--max-heap=1M", "heap limit"),
            ("var m := map(); while true { m[len(m)] := 1; }", "--max-heap=1M", "heap limit"),
            ("var l; while true { l := [l]; gc(); }", "--max-steps=20000", "more work"),
            ("print(1);", "--max-heap=0", "heap limit of 0 bytes"),
        ]:
            with self.subTest(source=source, option=option):
                self.assertIn(limit, self.run_source(source, option, status=4).stderr)

    def test_comparing_long_strings_is_work(self):
        start = "var a := str(list(9000, 0)), b := str(list(9000, 0)), m := map(); m[a] := 1;"
        for body in ["a == b", "if a < b {}", "m[b]", "m[b] := 2", "has(m, b)"]:
            result = self.run_source(
                f"{start} while true {{ {body} }}", "--max-steps=9000", status=4
            )
            self.assertIn("more work", result.stderr)

    def test_slow_steps_are_work_and_end_alike_in_every_loop(self):
        names = ", ".join(f"v{i}" for i in range(2000))
        colliding = "m[(h << 10) | (-((h * 0x9E3779B97F4A7C15) >> 54) & 1023)] := 1;"
        long_key = "var k := str(list(900, 0)), m := map(); m[k] := 1; var r := &m[k], s := &m[k];"
        for start, body in [
            ("var l := list(100000, 0);", "gc();"),
            ("var l := list(50, sqrt(2));", "str(l);"),
            ("", "str(1e-300);"),
            ("", "fixed(0.5, 100);"),
            ("var x := 1e308;", "x % 3;"),
            ("var x := 1e308;", "x % 0.3;"),
            (f"var m := map(); for h in range(600) {{ {colliding} }}", "has(m, 0);"),
            (long_key, "if r == s {}"),
            (f'var k := "{"k" * 900}";', f'switch k {{ case "{"k" * 900}": k := k; }}'),
            (f"class C {{ var {names}; }}", "new C();"),
            (f"func f(b) {{ if b {{ var {names}; }} }}", "f(false);"),
            (f"func f() {{ while true {{ yield 1; }} var {names}; }} var g := f();", "g.next();"),
        ]:
            with self.subTest(body=body[:20]):
                source = f"{start} while true {{ {body} }}"
                fused, plain = (
                    self.run_source(source, "--max-steps=20000", "--stats", *loop, status=4).stderr
                    for loop in ([], ["--no-fuse"])
                )
                self.assertIn("more work", fused)
                self.assertEqual(fused, plain)

    def test_moving_between_pools_is_work(self):
        source = "func f(n) { if n == 0 { return list(90000, 0); } return f(n - 1); } f(1000);"
        self.run_source(source, "--max-steps=20000")
        result = self.run_source(source, "--max-steps=20000", "--gc=pools", status=4)
        self.assertIn("more work", result.stderr)

    def test_counting_does_not_pay_for_globals_that_stay_the_same(self):
        source = "".join(f"var g{i} := []; func f{i}() {{ return g{i}; }}" for i in range(900))
        source += "func spin() { while true { g0 := g1; } } spin();"
        result = self.run_source(source, "--max-steps=50000", "--gc=refcount", status=4)
        self.assertIn("did not finish", result.stderr)

    def test_a_crowded_heap_cannot_stall_a_run_with_a_step_limit(self):
        source = "var l; for i in range(14400) { l := [l]; } while true { [1]; }"
        result = self.run_source(source, "--max-heap=1M", "--max-steps=100000", status=4)
        self.assertIn("more work", result.stderr)

    def test_stacks_shrink_after_a_deep_recursion(self):
        source = "func f(n) { if n > 0 { f(n - 1); } } f(8000); print(len(list(60000, 0)));"
        self.assertEqual(self.run_source(source, "--max-heap=1M").stdout, "60000\n")

    def test_wrong_amounts_are_refused(self):
        for option in [
            "--max-heap=1T",
            "--max-steps=1K",
            "--max-depth=-1",
            "--max-heap=" + "9" * 20,
        ]:
            self.assertIn("takes", self.run_source("", option, status=2).stderr)


@unittest.skipIf(os.environ.get("ITE_SANITIZED"), "the sanitizers need address space and time")
class Memory(VmTest):
    def test_ten_gigabytes_of_garbage_need_little_memory(self):
        source = 'var s := str(list(3400, 0)); for i in range(1000000) { s + "!"; } print(len(s));'
        self.assertEqual(self.run_source(source, preexec_fn=cap_memory(64 << 20)).stdout, "10200\n")

    def test_a_list_linked_a_million_deep_is_collected(self):
        source = """
            var l; for i in range(1000000) { l := [l]; }
            var w := weak(l); gc(); write(w.get() == l); l := nil; gc(); write(w.get());
        """
        self.assertEqual(self.run_source(source).stdout, "truenil")

    def test_a_machine_with_less_memory_than_the_limit(self):
        for source in [
            "list(50000000, 0);",
            "var l := []; while true { push(l, 1); }",
            "var l; while true { l := [l]; }",
            DOUBLED + "str(l);",
        ]:
            result = self.run_source(source, status=4, preexec_fn=cap_memory(32 << 20))
            self.assertIn("out of memory below the heap limit of 1G", result.stderr)


class Fusing(VmTest):
    def test_every_program_runs_the_same_without_it(self):
        for path in programs("tests/language", "tests/conformance", "tests/bench", "examples"):
            with self.subTest(path.name):
                fused, plain = (
                    self.ite("run", path, "--stats", "--max-steps=200000", *flags, status=None)
                    for flags in ([], ["--no-fuse"])
                )
                self.assertEqual((fused.stdout, fused.stderr), (plain.stdout, plain.stderr))

    def test_the_listing_shows_one_superinstruction_for_each_operation(self):
        listing = self.ite("bytecode", "--fused", ROOT / "tests/bench/fib.ite").stdout
        for text in ["if n !< 2 goto", "s0 := n - 1", "s0 := call fib(s0)", "s0 := s0 + s1"]:
            self.assertIn(text, listing)

    def test_take_leaves_nil_for_code_that_looks(self):
        source = (
            ".func <top>()\n.temp t\nconst 1\nstore t\ntake t\nload t\n"
            "call_builtin print 2\nreturn\n"
        )
        self.assertEqual(self.ite("run", self.write("p.ita", source)).stdout, "1 nil\n")
