"""The blocks and edges of each construct, worked out from the language's definition.

A graph is written one block a line: `ID: operation; operation -> kind TARGET, kind TARGET`.
A `next` edge has no kind, an unreachable block's id is in parentheses, and `@` gives an `at`.
"""

import textwrap

from support import CommandTest, programs


def edge_text(edge):
    kind = "" if edge["kind"] == "next" else edge["kind"] + " "
    if edge["kind"] == "case":
        kind += next(iter(edge["value"].values())) + " "
    return kind + edge["to"] + (f"@{edge['at']}" if edge.get("at") else "")


def block_text(block):
    name = block["id"] if block["reachable"] else f"({block['id']})"
    operations = "; ".join(operation["text"] for operation in block["ops"])
    edges = ", ".join(map(edge_text, block["edges"]))
    return " ".join(filter(None, [f"{name}:", operations, edges and f"-> {edges}"]))


class LoweringTest(CommandTest):
    def functions(self, source, *options):
        graph = self.ite_json("cfg", "-", *options, stdin=source)
        return {function["name"]: function for function in graph["functions"]}

    def check(self, body, expected, *options):
        """Lowers the body of `f(a, b, c)`."""
        blocks = self.functions(f"func f(a, b, c) {{ {body} }}", *options)["f"]["blocks"]
        self.assertEqual(
            list(map(block_text, blocks)), textwrap.dedent(expected).strip().splitlines()
        )


class Edges(LoweringTest):
    def test_a_branch_that_returns_has_no_edge(self):
        self.check(
            "if a { return 1; } b := 2; return b;",
            """
            B0: if a -> true B1, false B2
            B1: return 1
            B2: b := 2; return b
            """,
        )

    def test_break_goes_behind_the_loop(self):
        self.check(
            "while a { if b { break; } c := 1; } return c;",
            """
            B0: if a -> true B1, false B3
            B1: if b -> true B3, false B2
            B2: c := 1 -> B0
            B3: return c
            """,
        )

    def test_break_after_an_inner_loop_leaves_the_outer_one(self):
        self.check(
            "while a { while b { c := 1; } c := 2; break; } return c;",
            """
            B0: if a -> true B1, false B4
            B1: if b -> true B2, false B3
            B2: c := 1 -> B1
            B3: c := 2 -> B4
            B4: return c
            """,
        )

    def test_continue_runs_the_next_expression(self):
        self.check(
            "for (a := 0; a < 9; a += 1) { if b { continue; } c := a; }",
            """
            B0: a := 0 -> B1
            B1: if a < 9 -> true B2, false B5
            B2: if b -> true B4, false B3
            B3: c := a -> B4
            B4: a := a + 1 -> B1
            B5: return
            """,
        )

    def test_continue_runs_the_test_of_do_while(self):
        self.check(
            "do { if b { continue; } c := 1; } while a;",
            """
            B0: if b -> true B2, false B1
            B1: c := 1 -> B2
            B2: if a -> true B0, false B3
            B3: return
            """,
        )

    def test_in_a_switch_continue_belongs_to_the_loop_and_break_to_the_switch(self):
        self.check(
            "for (;; a += 1) { switch a { case 1: continue; case 2, 3: break; default: return; }"
            " c := 1; }",
            """
            B0: switch a -> case 1 B3, case 2 B2, case 3 B2, default B1
            B1: return
            B2: c := 1 -> B3
            B3: a := a + 1 -> B0
            """,
        )

    def test_continue_in_for_in_takes_the_next_item(self):
        self.check(
            "for x in a { if x { continue; } b := x; }",
            """
            B0: t1 := iterate a -> B1
            B1: for x in t1 -> item B2, done B4
            B2: if x -> true B1, false B3
            B3: b := x -> B1
            B4: return
            """,
        )

    def test_empty_arms_keep_their_edges(self):
        self.check("if a { } else { }", "B0: if a -> true B1, false B1\nB1: return")
        self.check("switch a { case 1: {} }", "B0: switch a -> case 1 B1, default B1\nB1: return")

    def test_a_switch_without_cases_decides_nothing(self):
        self.check("switch a() { default: b := 1; }", "B0: call a(); b := 1; return")

    def test_short_circuits_branch(self):
        self.check(
            "if a && !b || c < 1 { return 1; }",
            """
            B0: if a -> true B1, false B2
            B1: if b -> true B2, false B3
            B2: if c < 1 -> true B3, false B4
            B3: return 1
            B4: return
            """,
        )

    def test_a_short_circuit_as_a_value(self):
        self.check(
            "c := a || b;",
            """
            B0: if a -> true B2, false B1
            B1: if b -> true B2, false B3
            B2: c := true -> B4
            B3: c := false -> B4
            B4: return
            """,
        )

    def test_only_a_literal_condition_loses_an_edge(self):
        self.check("while !false { a := 1; }", "B0: a := 1 -> B0")
        self.check("if 1 < 2 { }", "B0: if 1 < 2 -> true B1, false B1\nB1: return")
        self.check("if seq(true) { }", "B0: if true -> true B1, false B1\nB1: return")

    def test_a_label_is_no_block_and_a_jump_no_operation(self):
        self.check("a := 1; goto x; x: y: b := 2; goto z; z:", "B0: a := 1; b := 2; return")

    def test_dead_code_after_break_leaves_the_join_alive(self):
        self.check(
            "while a { if b { break; c := 1; } c := 2; }",
            """
            B0: if a -> true B1, false B4
            B1: if b -> true B4, false B3
            (B2): c := 1 -> B3
            B3: c := 2 -> B0
            B4: return
            """,
        )

    def test_dead_code_cuts_no_block(self):
        self.check(
            "a := 1; goto x; b := 2; x: c := 3;",
            "B0: a := 1; c := 3; return\n(B1): b := 2 -> B0@1",
        )

    def test_a_dead_ring_is_kept(self):
        self.check(
            "return; x: a := 1; y: b := 2; goto x;", "B0: return\n(B1): a := 1; b := 2 -> B1"
        )

    def test_a_jump_into_a_loop(self):
        self.check(
            "if a { goto inside; } while b { c := 1; inside: c := 2; }",
            """
            B0: if a -> true B3, false B1
            B1: if b -> true B2, false B4
            B2: c := 1 -> B3
            B3: c := 2 -> B1
            B4: return
            """,
        )

    def test_empty_endless_loops(self):
        self.check("a: goto a;", "B0: -> B0")
        self.check("a := 1; x: goto y; y: goto x;", "B0: a := 1 -> B1\nB1: -> B1")
        self.check("while true { continue; }", "B0: -> B0")

    def test_the_entry_is_where_the_first_jump_leads(self):
        self.check(
            "goto test; body: a := 1; test: if b { goto body; }",
            "B0: if b -> true B1, false B2\nB1: a := 1 -> B0\nB2: return",
        )

    def test_a_jump_makes_the_variables_it_skips_nil(self):
        self.check(
            "var kept := 0; if a { goto x; } var p := 1, q := 2; x: return p;",
            """
            B0: kept := 0; if a -> true B1, false B2
            B1: p := nil; q := nil -> B3
            B2: p := 1; q := 2 -> B3
            B3: return p
            """,
        )


class Operations(LoweringTest):
    def test_a_variable_is_told_from_the_function_that_it_shadows(self):
        top = self.functions("func f() {} f(); len([]); { var f := len, len := f; len(); }")[
            "<top>"
        ]
        self.assertIn("f#2 := len; len#2 := f#2; call len#2()", block_text(top["blocks"][0]))

    def test_no_needless_temporary(self):
        self.check("a := a + b * c;", "B0: t1 := b * c; a := a + t1; return")
        self.check("return a + f(b, c, 1);", "B0: t1 := call f(b, c, 1); t2 := a + t1; return t2")
        self.check("a[b] += c;", "B0: t1 := a[b]; t2 := t1 + c; a[b] := t2; return")

    def test_a_variable_is_copied_only_before_a_store_to_it(self):
        self.check("c := a + (a := 5);", "B0: t1 := a; a := 5; c := t1 + a; return")
        self.check("c := a + (b := 5);", "B0: b := 5; c := a + b; return")

    def test_a_call_could_store_only_to_what_a_closure_assigns(self):
        reads = "func g() { return a; } c := a + g();"
        self.check(reads, "B0: g := func f.g [&a]; t1 := call g(); c := a + t1; return")
        writes = "func g() { a := 1; } c := a + g();"
        self.check(writes, "B0: g := func f.g [&a]; t1 := a; t2 := call g(); c := t1 + t2; return")

    def test_orders(self):
        call = "a(b(), c());"
        self.check(
            call, "B0: t1 := call c(); t2 := call b(); call a(t2, t1); return", "--order=rtl"
        )
        self.check(
            call,
            "B0: t1 := call b(); t2 := call c(); call a(t1, t2); return",
            "--order=rtl",
            "--order=1:20=2,3,1",
        )

    def test_a_wrong_order_is_explained(self):
        for value, words in [
            ("1:9=2,2", "every operand once"),
            ("1:8=2,1", "did you mean 1:9?"),
            ("1:6=2,1,3", "this has 2"),
            ("backwards", "ltr, rtl or LINE:COL"),
        ]:
            result = self.ite("run", "-", "--order", value, stdin="print(1 + 2);", status=2)
            self.assertIn(words, result.stderr)

    def test_names_are_unique(self):
        self.check(
            "var t1 := 1; { var t1 := t1 * 2 + 1; }",
            "B0: t1 := 1; t2 := t1 * 2; t1#2 := t2 + 1; return",
        )
        source = "class C { func m() { { func g() {} } func g() { return func () {}; } } }"
        self.assertEqual(
            list(self.functions(source)),
            ["<top>", "C.m", "C.m.g", "C.m.g#2", "C.m.g#2.<func@1:56>"],
        )

    def test_each_stretch_of_dead_code_gets_one_warning(self):
        source = "func f(a) {\nreturn;\nif a { print(1); }\nprint(2);\n}\nprint(true && true);"
        warnings = self.ite("check", "-", stdin=source).stderr
        self.assertEqual(warnings.count("unreachable"), 1)
        self.assertIn(":3:4: warning: unreachable", warnings)


class Maximality(LoweringTest):
    def test_no_block_of_any_program_could_be_merged_or_dropped(self):
        for path in programs("tests/conformance", "tests/bench", "examples"):
            for function in self.ite_json("cfg", path)["functions"]:
                live = [block for block in function["blocks"] if block["reachable"]]
                entries = [edge["to"] for block in live for edge in block["edges"]]
                for block in live:
                    targets = [edge["to"] for edge in block["edges"]]
                    where = (path.name, function["name"], block["id"])
                    self.assertTrue(block["ops"] or targets == [block["id"]], where)
                    if len(targets) == 1 and targets != ["B0"]:
                        self.assertGreater(entries.count(targets[0]), 1, where)
