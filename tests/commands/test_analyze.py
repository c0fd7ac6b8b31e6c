"""`ite analyze` as a student uses it, and the warnings of `ite check`."""

import re

from support import ROOT, CommandTest, programs

SUM = ROOT / "examples/passes/sum.ite"


class Analyze(CommandTest):
    def rows(self, analysis, source):
        self.write("p.ite", source)
        return self.ite_json("analyze", analysis, "p.ite", "--function", "f")["functions"][0][
            "blocks"
        ]

    def test_a_call_changes_only_what_it_can(self):
        start = "var g; func reads() { return g; } func stores() { g := 2; } var h := reads;"
        start += "func poke(r) { *r := 2; }"
        for call, is_kept in (
            ("reads()", True),
            ("h()", True),
            ("print(g)", True),
            ("stores()", False),
            ("func via() { h(); } h := stores; via()", False),
            ("poke(&g)", False),
            ("poke(&h)", True),
            ("h := stores; h()", False),
        ):
            with self.subTest(call):
                rows = self.rows("constants", f"{start} func f() {{ g := 1; {call}; }}")
                self.assertEqual("g = 1" in rows[0]["out"], is_kept)

    def test_a_loop_over_a_range_resumes_no_generator(self):
        start = "var g; func gen() { g := 2; yield 0; }"
        for source, is_kept in (("range(3)", True), ("gen()", False)):
            rows = self.rows("constants", f"{start} func f() {{ g := 1; for x in {source} {{}} }}")
            self.assertEqual("g = 1" in rows[-1]["out"], is_kept)

    def test_the_variable_of_a_loop_is_not_live_before_it(self):
        rows = self.rows("live", "func f(items) { for x in items { print(x); } }")
        self.assertEqual(rows[0]["in"], ["items"])

    def test_what_may_store_is_a_definition_that_kills_no_other(self):
        source = """var g, h; func set() { g := 2; } class C { func finalize() { h := 2; } }
                    func f() { g := 1; h := 1; set(); }"""
        self.assertCountEqual(
            self.rows("reaching", source)[0]["out"], ["g@B0:0", "g@B0:2", "h@B0:1", "h@finalizer"]
        )
        source = "func f(a) { var r := &a, x := a * 2, y := x * 2; *r := 0; }"
        self.assertEqual(self.rows("available", source)[0]["out"], ["x * 2"])

    def test_what_would_fail_or_grow_without_bound_is_no_constant(self):
        doubling = "s := s + s;" * 60
        source = f'func f() {{ var x := 1 / 0, y := 1 + "a", z := !1, s := "a"; {doubling} }}'
        self.assertEqual(self.rows("constants", source)[0]["out"], [])

    def test_a_very_busy_expression_is_computed_on_every_path(self):
        for body, busy in (
            ("if c { print(a + b); } else { a := a + b; }", ["a + b"]),
            ("if c { print(a + b); }", []),
            ("if c { a := 1; } print(a + b);", []),
            ("var r := &a; *r := 1; print(a + b);", []),
            ("if c { while true { print(1); } } print(a + b);", []),
        ):
            with self.subTest(body):
                self.assertEqual(self.rows("busy", f"func f(a, b, c) {{ {body} }}")[0]["in"], busy)

    def test_intervals_hold_under_wrap_around_and_any_type(self):
        for body, fact in (
            ("while x < 100 { x += 3; }", "x = [100, 102]"),
            ("while x > -5 { x -= 1; }", "x = [-5, -5]"),
            ("while x < n { x += 1; }", "x = [min, max]"),
            ("while x < len(n) { x += 1; }", "x = [0, max]"),
            ("while x >= 0 { x += 2; }", "x = [min, -1]"),
            ("while x < 9 { for (var j := 0; j < x; j += 1) {} x += 1; }", "x = [9, 9]"),
            ("for i in range(2, 7) { x := i; }", "x = [0, 6]"),
            ("for i in range(7, -2, -1) { x := i; break; }", "x = [-1, 7]"),
            ("x := 9223372036854775807; x += 1;", "x = [min, min]"),
            ("x := (n & 255) % 10 - 1;", "x = [-1, 8]"),
            ("switch n & 7 { case 3: x := 1; case 9: x := 50; }", "x = [0, 1]"),
            ("x := n % 10;", None),
            ("if n == 3 { x := n; }", None),
            ("if n { x := 0.5; }", None),
            ("var r := &x; *r := 5;", None),
        ):
            with self.subTest(body):
                facts = self.rows("intervals", f"func f(n) {{ var x := 0; {body} }}")[-1]["out"]
                self.assertEqual(next((f for f in facts if f.startswith("x ")), None), fact)

    def test_intervals_pass_through_phis_that_act_together(self):
        source = "var a := 1, b := 2, i := 0; while i < 9 { b := a; a := 2; i += 1; }"
        self.write("p.ite", source + "print(a, b, i);")
        graph = self.ite("opt", "p.ite", "--passes=copies", "--ssa", "--format=json").stdout
        table = self.ite_json("analyze", "intervals", "-", "--as=cfg", stdin=graph)
        facts = {re.sub(r"\.\d+", "", fact) for fact in table["functions"][0]["blocks"][-1]["in"]}
        self.assertEqual(facts, {"a = [1, 2]", "b = [1, 2]", "i = [9, 9]"})

    def test_points_to_follows_calls_fields_and_references(self):
        source = """class Box { var item; }
            func same(x) { return x; }
            func f(p) { var a := [], b := [a], box := new Box();
                        box.item := same(b); var r := &box.item, c := *r; return c[0]; }
            f(same);"""
        facts = {fact for row in self.rows("points-to", source) for fact in row["pointers"]}
        self.assertEqual(
            {fact for fact in facts if not re.match(r"t\d", fact)},
            {"p -> same", "a -> list@3", "b -> list@3#2", "list@3#2[] -> list@3", "box -> Box@3"}
            | {"Box@3.item -> list@3#2", "r -> &Box@3.item", "c -> list@3#2"},
        )

    def test_minimal_blocks_give_each_operation_a_row(self):
        graph = self.ite_json("cfg", SUM, "--blocks", "minimal")["functions"][1]
        names = self.ite("analyze", "none", SUM, status=2).stderr.split("one of ")[1]
        for analysis in names.strip().split(", "):
            table = self.ite_json("analyze", analysis, SUM, "--blocks", "minimal")["functions"][1]
            self.assertEqual(*([row["id"] for row in each["blocks"]] for each in (table, graph)))

    def test_unreachable_code_changes_nothing(self):
        source = "var g; func f(n) {{ g := 1; while n > 0 {{ n -= 1; continue; {} }} return n; }}"
        for analysis in ("dominators", "frontiers", "live", "constants"):
            with_dead_code = self.rows(analysis, source.format("g := 2; return g;"))
            without = self.rows(analysis, source.format(""))
            self.assertEqual(
                *(re.sub(r"B\d+", "B", str(rows)) for rows in (with_dead_code, without))
            )

    def test_pictures_hold_the_results(self):
        for analysis, text in (
            ("dominators", "idom: B1"),
            ("frontiers", "frontier: {B4}"),
            ("loops", "depth: 1"),
            ("live", "in: {n}"),
            ("constants", "out: {step = 1}"),
        ):
            result = self.ite("analyze", analysis, SUM, "--format", "svg")
            self.assertIn(text, result.stdout.replace("&#160;", " "))
            self.assertEqual(result.stderr, "")
        tree = self.ite("analyze", "postdominators", SUM, "--tree", "--format", "dot").stdout
        self.assertEqual(tree.count(" -> "), 7)

    def test_wrong_usage_is_explained(self):
        for arguments, message in (
            (["liev"], "did you mean `live`?"),
            (["ssa"], "choose one of dominators, postdominators, frontiers, loops, live, "),
            (["loops", "--rounds"], "computed without rounds"),
            (["live", "--rounds", "--format", "dot"], "text, latex or json"),
            (["live", "--tree"], "--tree is for"),
            (["live", "--function", "sum_of_even"], "sum_of_evens"),
        ):
            self.assertIn(message, self.ite("analyze", *arguments, SUM, status=2).stderr)

    def test_a_long_function_with_many_variables_gives_short_rows(self):
        body = "".join(f"var v{i} := n; if v{i} > 0 {{ n -= 1; }}\n" for i in range(5000))
        source = f"func f(n) {{ while n > 0 {{ {body} }} }}"
        self.assertEqual(self.rows("dominators", source)[9999]["idom"], "B9997")
        self.assertEqual(self.rows("live", source)[9999]["in"], ["n"])

    def test_the_analysis_is_what_is_missing_before_a_file(self):
        self.assertIn("WHAT is missing", self.ite("analyze", "p.ite", status=2).stderr)
        self.assertIn("FILE is missing", self.ite("analyze", "loops", status=2).stderr)


class BackEdges(CommandTest):
    def test_the_graph_calls_back_only_what_the_loops_do(self):
        self.write("p.ite", "var x := 1; if x > 0 { goto L; } while x < 3 { x += 1; L: x += 2; }")
        self.write("q.ite", "var x := 1; while x < 3 { x += 1; }")
        for command in ("cfg", "icfg"):
            for name, tags in (("p.ite", ["retreating"]), ("q.ite", ["back"])):
                text = self.ite(command, name, "--format", "text").stdout
                self.assertEqual(re.findall("back|retreating", text), tags)
        self.assertIn("<i>retreating</i>", self.ite("cfg", "p.ite").stdout)


class Warnings(CommandTest):
    def warnings(self, source):
        messages = self.ite("check", self.write("p.ite", source)).stderr
        return re.findall(r"^p\.ite:1:(\d+): warning: (`.*)$", messages, re.MULTILINE)

    def test_a_variable_that_is_never_read(self):
        for source, column in (
            ("var x := 1;", "5"),
            ("func f() { var x := 1; x := 2; }", "16"),
            ("var x; func f() { x := 1; }", "5"),
            ("{ var x := 1; print(x); } { var x; }", "33"),
        ):
            self.assertEqual(self.warnings(source), [(column, "`x` is never read")])

    def test_a_read_before_any_store(self):
        for source, column in (
            ("var x; print(x, x); x := 1;", "14"),
            ("func f(c) { var x; if c { x := 1; } else { print(x); } }", "50"),
            ("func f() { goto l; var x := 1; l: print(x); }", "41"),
            ("goto l; var x := 1; l: print(x);", "30"),
            ("var x; func f() { print(x); }", "25"),
        ):
            expected = [(column, "`x` is read before any store, so it is nil")]
            self.assertEqual(self.warnings(source), expected)

    def test_an_assignment_to_itself(self):
        expected = "`a` is assigned to itself, which changes nothing"
        for source, column, names_the_field in (
            ("class P { var a; func init(a) { a := a; } }", "33", True),
            ("class P { var a; } class Q : P { func set(a) { a := a; } }", "48", True),
            ("class P { var a; func init(a) { this.a := this.a; } }", "33", False),
            ("func f(a) { a := (a); }", "13", False),
        ):
            with self.subTest(source):
                self.assertEqual(self.warnings(source), [(column, expected)])
                messages = self.ite("check", "p.ite").stderr
                self.assertEqual("write `this.a := a`" in messages, names_the_field)

    def test_a_comparison_with_a_new_object(self):
        for test, expected in (
            ("x == []", "`==` is always false here: a new list equals only itself"),
            ("[1] != x", "`!=` is always true here: a new list equals only itself"),
            ("x == x + []", "`==` is always false here: a new list equals only itself"),
            ('x == split("")', "`==` is always false here: a new list equals only itself"),
            ("x == map()", "`==` is always false here: a new map equals only itself"),
        ):
            with self.subTest(test):
                self.assertEqual(self.warnings(f"var x := []; print({test});"), [("20", expected)])
                self.assertIn(self.ite("run", "p.ite").stdout.strip(), expected)

    def test_a_main_that_is_never_called(self):
        for source in ("func main() { print(1); }", "func main() { main(); }"):
            self.assertEqual(self.warnings(source), [("6", "`main` is never called")])

    def test_no_false_alarm(self):
        for source in (
            "func main() {} main();",
            "func main() {} func start(f) { f(); } start(main);",
            "func f(a, b) { a.x := b.x; a.x := a.y; a += a; }",
            "func f(a) { var b := a; print(b == a, len([a]) == 1, slice(a, 0, 1) == a); }",
            "func map() { return 1; } print(map() == 1);",
            "func f(unused) { var _spare := 1; for round in range(3) {} }",
            "var x := nil; print(x);",
            "var best; for x in [1] { if best == nil { best := x; } }",
            "func f(c) { var x; if c { x := 1; } if c { print(x); } }",
            "func f() { var x; var set := func () { x := 1; }; set(); print(x); }",
            "func f() { var x; var r := &x; *r := 1; print(x); }",
            "var x; func set() { x := 1; } set(); print(x);",
            "func f() { var x := 1; return func () { return x; }; }",
            "var keep; var w := weak([1]); keep := w.get(); gc(); print(w.get());",
        ):
            with self.subTest(source):
                self.assertEqual(self.warnings(source), [])

    def test_none_in_the_examples(self):
        messages = self.ite("check", *programs("examples")).stderr
        self.assertNotRegex(messages, "never read|before any store|never called|to itself")

    def test_a_read_whose_value_is_dropped_is_a_read(self):
        for use in ("switch x { default: print(1); }", "print(seq(x, 2));", "func f() { x; } f();"):
            self.assertEqual(self.warnings(f"var x := 1; {use}"), [])
