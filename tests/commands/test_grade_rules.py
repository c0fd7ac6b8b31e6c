"""`// require:` and `// forbid:`."""

from grading import GradingTest

# For each feature, a program that runs it and hardly anything else.
USES = {
    "break": "while true { break; }",
    "case": "switch 1 { case 1: len([]); }",
    "class": "class C { func init() {} } new C();",
    "continue": "for i in [1, 2] { if i == 1 { continue; } len([]); }",
    "default": "switch 1 { default: len([]); }",
    "do": "do { len([]); } while 1 > 2;",
    "else": "if 1 > 2 {} else { len([]); }",
    "false": "str(false);",
    "for": "for i in [1] {}",
    "for-in": "for i in [1] {}",
    "for(;;)": "for (; 1 > 2;) {}",
    "func": "(func () {})();",
    "goto": "goto a; a: len([]);",
    "if": "if 1 > 2 {}",
    "in": "for (i in [1]) {}",
    "ite": "ite(1 > 2, 3, 4);",
    "new": "class C {} new C();",
    "nil": "str(nil);",
    "return": "(func () { return; })();",
    "seq": "str(seq(1, 2));",
    "super": "class A { func f() {} } class B : A { func f() { super.f(); } } new B().f();",
    "switch": "switch 1 { case 2: len([]); }",
    "this": "class C { func init() { str(this); } } new C();",
    "true": "while true { break; }",
    "var": "var a := 1;",
    "while": "while 1 > 2 {}",
    "yield": "(func () { yield 1; })().next();",
    "max": "var m := max; m(1, 2);",
    "recursion": "func f(n) { if n > 0 { g(n); } } func g(n) { f(n - 1); } f(1);",
}


class Rules(GradingTest):
    def rules(self, *rules):
        self.set_tests(*(f"// run: s.ite\n// expect: 1\n// {rule}" for rule in rules))

    def with_rules(self, *rules):
        self.set_tests(*(f"// with: s.ite\nprint(f(2)); // expect: 1\n// {each}" for each in rules))

    def test_every_feature_is_seen_where_it_runs(self):
        for feature, program in USES.items():
            with self.subTest(feature):
                self.rules(f"require: {feature}", f"forbid: {feature}")
                self.assertEqual(self.scores(program + " print(1);"), [1, 0])

    def test_comments_strings_and_other_names_do_not_count(self):
        self.rules(*(f"{rule}: {each}" for rule in ("require", "forbid") for each in USES))
        words = " ".join(USES)
        scores = self.scores(f'len("{words}"); print(1); /* {words} */ max: ;')
        self.assertEqual(scores, [0] * len(USES) + [1] * len(USES))

    def test_what_did_not_run_is_forbidden_but_not_enough(self):
        for feature, program in USES.items():
            if not program.startswith(("class", "func")) and feature != "if":
                with self.subTest(feature):
                    self.rules(f"require: {feature}", f"forbid: {feature}")
                    self.assertEqual(self.scores(f"if 1 > 2 {{ {program} }} print(1);"), [0, 0])

    def test_keywords_count_as_written(self):
        self.rules("forbid: if", "forbid: ite", "forbid: for in", "forbid: for(;;)", "forbid: seq")
        self.assertEqual(self.scores("for i in [1] { print(ite(true, 1, 2)); }"), [1, 0, 0, 1, 1])
        self.assertEqual(self.scores("for (;;) { if true { break; } } print(1);"), [0, 1, 1, 0, 1])

    def test_a_students_own_max_is_no_built_in(self):
        self.rules("forbid: max", "require: max")
        self.assertEqual(self.scores("func max() { return 1; } print(max());"), [1, 0])
        self.assertEqual(self.scores("var unused := max; print(1);"), [0, 0])

    def test_forbid_in_a_function_covers_all_that_it_can_call(self):
        self.with_rules("forbid: while, max in f")
        loop = "func g() { while 1 > 2 {} return 1; }\n"
        self.assertEqual(self.scores(loop + "g(); max(1, 2); func f(n) { return 1; }"), [1])
        self.assert_fails(loop + "var l := [g]; func f(n) { return l[0](); }", "s.ite:1:12")
        self.assert_fails("var l := [max]; func f(n) { return l[0](1, 1); }", "`max` is forbidden")
        self.assert_fails("var f := func (n) { return 1; };", "no function `f`")

    def test_what_another_caller_lends_to_a_helper_is_not_covered(self):
        self.with_rules("forbid: while in f")
        shared = """
            func loops(n) { while false {} return 1; }
            func plain(n) { return 1; }
            func apply(g, n) { return g(n); }
            func relay(g, n) { func go() { return apply(g, n); } return go(); }
        """
        for other in ("relay(loops, 1);", "apply(func(n) { while false {} }, 1);"):
            self.assertEqual(
                self.scores(shared + other + "func f(n) { return relay(plain, n); }"), [1]
            )
        for way in (
            "func f(n) { return relay(loops, n); }",
            "func f(n) { var g := loops; return apply(g, n); }",
            "var h; func keep(g) { h := g; } keep(loops); func f(n) { return apply(h, n); }",
            "func c(g) { return func() { return g(1); }; } var h := c(loops); "
            "func f(n) { return h(); }",
            "var h; func c(g) { h := &g; } c(loops); func f(n) { return apply(*h, n); }",
            "func give() { return loops; } func f(n) { return apply(give(), n); }",
            "func f(g) { return ite(g == 2, 1, apply(g, 1)); } func on(g) { f(g); } on(loops);",
            "func on(g) { yield g(1); } var it := on(loops); func f(n) { return it.next(); }",
        ):
            self.assert_fails(shared + way, "s.ite:2:29")

    def test_a_built_in_belongs_to_the_function_that_lends_it(self):
        self.with_rules("forbid: max in f", "require: max in f")
        shared = "func apply(g) { return g(1, 1); } apply(max); apply(min); "
        self.assertEqual(self.scores(shared + "func f(n) { return apply(min); }"), [1, 0])
        self.assertEqual(self.scores(shared + "func f(n) { return apply(max); }"), [0, 1])

    def test_the_tests_own_code_is_not_the_students(self):
        self.set_tests(
            "// with: s.ite\n// forbid: while, max, recursion in f\n"
            "print(f(func (a, b) { while a > b {} return f(max); })); // expect: 2"
        )
        self.assertEqual(self.scores("func f(g) { return g(1, 2); }"), [1])

    def test_require_ignores_the_students_top_level_and_other_functions(self):
        self.with_rules("require: while", "require: while in f")
        loop = "func g() { while 1 > 2 {} }\n"
        self.assertEqual(self.scores(loop + "g(); func f(n) { return 1; }"), [0, 0])
        self.assertEqual(self.scores(loop + "func f(n) { g(); return 1; }"), [1, 0])

    def test_recursion_must_really_happen(self):
        self.with_rules("require: recursion in f", "forbid: recursion in f")
        self.assertEqual(self.scores("func f(n) { return ite(n > 1, f(n - 1), 1); }"), [1, 0])
        self.assertEqual(self.scores("func f(n) { return ite(n > 9, f(n - 1), 1); }"), [0, 0])
        self.assertEqual(
            self.scores("func g() { return 1; } func f(n) { g(); return g(); }"), [0, 1]
        )
