"""`ite compare` on drawings: right ones in many styles, and wrong ones with their messages."""

import json
import random

from compare_support import CompareTest, dot_of, graph_of, whole_graph
from support import ROOT

DATA = ROOT / "tests/data/compare"
PROGRAMS = DATA / "programs.ite"
GCD = 't [label=2]; b [label="3-5"]; r [label=7];'
SUM = (
    'a [label="21,22"]; t [label=22]; o [label=23]; b [label=26]; s [label=22]; r [label=28];'
    "a -> t -> o -> b -> s -> t -> r;"
)
NAME = "s [label=50]; a [label=51]; b [label=52]; c [label=53]; r [label=55]; {a b c} -> r;"

# The function and options, a drawing, the kind of its one mistake, and part of the message.
WRONG = [
    ("gcd", GCD + "t -> b; t -> r", "missing-edge", "line 5: the edge `b` -> `t` is missing"),
    ("gcd", GCD + "t -> b -> t", "missing-edge", "`t` -> `r` is missing: when `b != 0` is false"),
    ("gcd", GCD + "t -> b -> t -> r -> t", "extra-edge", "`return a` leaves the function"),
    ("gcd", GCD + "t -> b -> r; t -> r", "misdirected-edge", "`b` -> `r` should lead to `t`"),
    ("gcd", GCD + "t -> b -> t; b -> r", "misdirected-edge", "`b` -> `r` should start at `t`"),
    ("gcd", GCD + "t -> b -> t; r -> t", "misdirected-edge", "should point the other way"),
    ("gcd", GCD + "start -> b; t -> b -> t -> r", "misdirected-edge", "control starts with"),
    ("gcd", GCD + "t -> b [label=F]; t -> r [label=T]; b -> t", "swapped-branches", "of `t`"),
    ("gcd", GCD + "t -> b -> t; t -> r [label=yes]", "swapped-branches", "`false` edge"),
    ("gcd", GCD + 't -> b [label="(F)"]; t -> r [label="[T]"]; b -> t', "swapped-branches", "`t`"),
    ("gcd", GCD + 't -> b [label="F (b == 0)"]; t -> r; b -> t', "swapped-branches", "`t`"),
    ("gcd", GCD + 't -> b [label="false: b == 0"]; t -> r; b -> t', "swapped-branches", "`t`"),
    ("gcd", GCD + 't -> b [label="false branch"]; t -> r; b -> t', "swapped-branches", "`t`"),
    ("gcd", GCD + 't -> b [label="if false"]; t -> r; b -> t', "swapped-branches", "`true` edge"),
    ("gcd", GCD + 't -> b [label="b == 0"]; t -> r; b -> t', "swapped-branches", "`true` edge"),
    ("gcd", 't [label="0 == b"]; t -> b [label=T]; t -> r; b -> t', "swapped-branches", "`t`"),
    ("gcd --lines", GCD + 't [label="if t1"]; t -> b -> t -> r', "label", "does not list"),
    ("gcd", GCD + "t -> b; t -> r; b -> t [label=T]", "edge-label", "is labelled `T`"),
    ("gcd", GCD + "t -> b -> t -> r; x [label=4]", "extra-block", "`x` stands for no block"),
    ("gcd", "t -> b -> c -> t -> r", "merge", "`b` and `c` must be merged"),
    ("gcd", 't [label=2]; b [label="3-5"]; t -> b -> t', "missing-block", "`return a`"),
    ("gcd", 't [label="2-5"]; r [label=7]; t -> t -> r', "split", "a test ends its block"),
    ("gcd", GCD + 'r [label="5, 7"]; t -> b -> t -> r', "label", "line 5, which belongs in `b`"),
    ("gcd", 'b [label="b := r; a := b"]; t -> b -> t -> r', "label", "in the order"),
    ("gcd --lines", GCD + "b [label=3]; t -> b -> t -> r", "label", "does not list `a := b`"),
    ("gcd --lines", GCD + 'r [label="return b"]; t -> b -> t -> r', "label", "`return b`, which"),
    ("gcd", GCD + 'b [label="r := a * b"]; t -> b -> t -> r', "label", "not in the program"),
    ("gcd", GCD + "t -> b [label=T, taillabel=F]; t -> r; b -> t", "extra-edge", "`t`"),
    ("gcd", GCD + 't [label="b < 0"]; t -> b -> t -> r', "label", "not in the program"),
    ("gcd", GCD + 'r [label="write(a)"]; t -> b -> t -> r', "label", "not in the program"),
    ("gcd", GCD + 'b [label="a := b; a := b"]; t -> b -> t -> r', "label", "more often"),
    ("gcd --blocks minimal", GCD + "t -> b -> t -> r", "split", "a minimal block"),
    ("sum_odd", SUM + "o -> t", "misdirected-edge", "line 24: the edge `o` -> `t` should lead to"),
    (
        "sum_odd",
        'a [label="21,22"]; t [label=22]; o [label=23]; b [label="26, 22"]; r [label=28];'
        "a -> t -> o -> b -> t -> r; o -> t",
        "split",
        "`continue` goes on with",
    ),
    ("name", NAME + "s -> a [label=0]; s -> b; s -> c", "missing-edge", "in `case 6`"),
    ("name", NAME + 's -> a [label=5]; s -> b [label="0,6"]; s -> c', "swapped-branches", "`s`"),
    ("inside", "c [label=59]; t [label=60]; f [label=62]; c -> {t f}", "split", "`&&`"),
    ("inside", "a -> b -> t -> exit; a -> f; b -> f", "missing-edge", "an exit node"),
    (
        "inside",
        'b [label="!(x > high)"]; t [label="return true"]; a -> {b f}; b -> t [label=F]; b -> f',
        "swapped-branches",
        "of `b`",
    ),
]


def drawings():
    for entry in (DATA / "drawings.txt").read_text().split("\n== ")[1:]:
        heading, drawing = entry.split("\n", 1)
        program, *options = heading.split()
        yield DATA / program, drawing, options


class Drawings(CompareTest):
    def test_right_ones_pass(self):
        self.assertGreaterEqual(len(list(drawings())), 30)
        for program, drawing, options in drawings():
            with self.subTest(drawing.splitlines()[0]):
                self.assert_correct(program, drawing, *options)

    def test_a_function_of_one_block_changes_no_mistake_and_no_credit(self):
        self.write(
            "p.ite", "func f(n) {\nvar s := 0;\nvar i := 0;\nwhile i < n {\ni += 1; }\nreturn i;\n}"
        )
        labelled = 'a [label="2-3"]; b [label=4]; c [label=5]; d [label=6]; b -> c -> b -> d'
        for drawing in ("a -> b -> c; b -> d", "a -> b -> c; b -> d; junk", labelled):
            self.write("g.dot", f"digraph {{ {drawing} }}")
            report = self.ite_json("compare", "p.ite", "g.dot", status=1)
            self.assertEqual([mistake["kind"] for mistake in report["mistakes"]], ["missing-edge"])
            self.assertEqual(report["credit"], 0.75)

    def test_a_record_label_that_graphviz_refuses_gets_advice(self):
        self.write("g.dot", 'digraph { t [shape=record, label="{i < n|{<t>T|<f>F}}"] }')
        self.assertIn("before each `<`", self.ite("compare", PROGRAMS, "g.dot", status=3).stderr)

    def test_wrong_ones_get_one_message(self):
        for options, body, kind, words in WRONG:
            with self.subTest(body):
                drawing = f"digraph {{ {body} }}"
                mistake = self.the_mistake(PROGRAMS, drawing, "--function", *options.split())
                self.assertEqual(mistake["kind"], kind, mistake["message"])
                self.assertIn(words, mistake["message"])

    def test_parts_of_a_line_may_be_numbered(self):
        program = (
            "var s := 0;\nvar n := 3;\nfor (var i := 0; i < n; i += 1) {\ns += i;\n}\nprint(s);"
        )
        nodes = 'a [label="1, 2, 3.1"]; b [label="3.2"]; c [label="4, 3.3"]; d [label=6];'
        self.assert_correct(program, f"digraph {{ {nodes} a -> b -> c -> b -> d }}", "--lines")

    def test_a_loop_over_a_generator_needs_no_summary(self):
        program = "func g() {\nyield 1;\n}\nfor v in g() {\nprint(v);\n}\nprint(0);"
        edges = "make -> next -> {first last}; first -> body -> next; last -> after;"
        for summaries in ("", "next -> {body after}; first -> last"):
            self.assert_correct(program, f"digraph {{ {edges} {summaries} }}", "--icfg")

    def test_an_implicit_return_may_lead_to_itself(self):
        program = "func f(n) {\nif n > 0 {\nf(n - 1);\n}\n}\nf(3);\nprint(0);"
        graph = whole_graph(self.ite_json("icfg", self.write("p.ite", program)), random.Random(1))
        self.assert_correct(program, dot_of(graph, random.Random(1)), "--icfg")

    def test_a_declaration_may_read_like_a_later_store(self):
        drawing = 'digraph { a [label="x := nil; print(1); x := nil"] }'
        self.assert_correct("var x;\nprint(1);\nx := nil;", drawing, "--lines")

    def test_an_icfg_needs_every_return_edge(self):
        drawing = "digraph { a [label=4]; b [label=5]; c [label=6]; f [label=2]; a -> f -> b -> f }"
        mistake = self.the_mistake(DATA / "calls.ite", drawing, "--icfg")
        self.assertIn("`f` -> `c` is missing: a return leads", mistake["message"])

    def test_two_edges_to_one_node_may_be_drawn_as_one(self):
        program = "var a := 1;\nif a > 0 {}\nprint(a);"
        for edge in ("a -> b", 'a -> b [label="T/F"]', "a -> b [label=T]; a -> b [label=F]"):
            self.assert_correct(program, f"digraph {{ {edge} }}")
        self.the_mistake(program, "digraph { a -> b [label=T] }")

    def test_only_functions_of_one_block_may_be_left_out(self):
        loop = "func f(n) {\nwhile n > 0 { n -= 1; }\nreturn n;\n}\nprint(f(1));\n"
        drawing = "digraph { t -> b -> t -> r }"
        self.assertEqual(self.compare(loop, drawing)["functions"], ["f"])
        mistake = self.the_mistake(loop + "func g(a) { if a { return 1; } return 2; }", drawing)
        self.assertIn("the graph of `g` is missing", mistake["message"])

    def test_credit_falls_by_a_block_for_each_mistake(self):
        for body, credit in [(SUM + "o -> s", 1), (SUM, 5 / 6), (SUM + "r -> a", 4 / 6), ("", 0)]:
            report = self.compare(PROGRAMS, f"digraph {{ {body} }}", "--function", "sum_odd")
            self.assertAlmostEqual(report["credit"], credit)

    def test_the_picture_marks_the_mistake(self):
        self.write("g.dot", f"digraph {{ {GCD} t -> b -> r; t -> r }}")
        self.ite("compare", PROGRAMS, "g.dot", "--function=gcd", "-o", "g.svg", status=1)
        picture = (self.folder / "g.svg").read_text().replace("&#45;", "-")
        self.assertIn("from-n1 to-n2 wrong", picture)
        self.assertIn("from-n1 to-n0 missing", picture)

    def test_the_order_of_operands_counts(self):
        self.write("p.ite", "var a := 1;\nprint(ite(a > 0, 1, 2),\nite(a > 1 && a < 5, 3, 4));")
        self.ite("cfg", "p.ite", "--order", "rtl", "-o", "g.dot")
        self.ite("compare", "p.ite", "g.dot", "--order", "rtl")
        self.ite("compare", "p.ite", "g.dot", status=1)


class Files(CompareTest):
    def test_files_as_people_save_them(self):
        drawing = f"// größe\ndigraph {{  \n{GCD}\n t -> b -> t -> r [comment=é]\n}}"
        for saved in (
            ("\ufeff" + drawing.replace("\n", "\r\n")).encode(),
            drawing.replace("\n", "\r").encode(),
            drawing.replace(" ", "\u00a0").encode(),
            drawing.replace("é", "e").encode("latin-1"),
        ):
            self.assert_correct(PROGRAMS, saved, "--function", "gcd", "--lines")

    def test_what_cannot_be_read_is_refused_with_its_cause(self):
        block = {"id": "a", "edges": [{"to": "b"}]}
        dangling = {"format": "ite-cfg", "version": 1, "functions": [{"blocks": [block]}]}
        for name, contents, cause in [
            ("g.dot", "digraph {\na -> }", "g.dot: Graphviz failed: syntax error in line 2"),
            ("g.dot", "digraph { a }".encode("utf-16"), "not UTF-8"),
            ("g.dot", "digraph { é }".encode("latin-1"), "not UTF-8"),
            ("g.dot", "digraph {\n1a -> b;\nb -> }", "syntax error in line 3"),
            ("g.dot", "graph TD\nA[x] --> B", "as in `digraph {"),
            ("g.json", "{", "not JSON"),
            ("g.json", '{"format": "ite-icfg", "version": 1}', "--icfg"),
            ("g.json", json.dumps(dangling), "`b`, which is no block"),
        ]:
            result = self.ite("compare", PROGRAMS, self.write(name, contents), status=3)
            self.assertIn(cause, result.stderr)

    def test_a_mistyped_function_gets_a_suggestion(self):
        result = self.ite("compare", PROGRAMS, self.write("g.dot", ""), "--function=gdc", status=2)
        self.assertIn("did you mean `gcd`?", result.stderr)

    def test_an_empty_file_earns_nothing(self):
        self.assertEqual(self.compare(PROGRAMS, "")["credit"], 0)


def tree(depth, is_odd=True):
    """Ifs inside ifs, all alike but for the last leaf."""
    if depth == 0:
        return "while a > 9 { a -= 1; }" if is_odd else "a += 1;"
    return f"if a > {depth} {{ {tree(depth - 1, False)} }} else {{ {tree(depth - 1, is_odd)} }}\n"


DIAMOND = "if a > 0 { a += 1; } else { a -= 1; }\n"
LARGE = {
    "diamonds": DIAMOND * 333,
    "diamonds in a loop": f"do {{ {DIAMOND * 333} }} while a > 0;",
    "two arms that differ at their ends": (
        f"if a > 1 {{ {DIAMOND * 166} }} else {{ {DIAMOND * 166} {tree(0)} }}"
    ),
    "a tree": tree(8),
    "a switch": "switch a {" + "".join(f"case {n}: a += 1;\n" for n in range(1000)) + "}",
}


class LargeAndSymmetric(CompareTest):
    def test_unlabelled_drawings(self):
        chance = random.Random(3)
        for name, body in LARGE.items():
            program = f"func f(a) {{\n{body}\nreturn a;\n}}"
            report = self.ite_json("cfg", self.write("p.ite", program), "--function", "f")
            graph = graph_of(report["functions"][0]["blocks"], chance)
            with self.subTest(name):
                self.assert_correct(program, dot_of(graph, chance, branches=False), "--function=f")
                del graph.edges[len(graph.edges) // 2]
                # Two of them need some labels for the mistake to get a single message.
                nodes = "lines" if name == "diamonds in a loop" else "none"
                drawing = dot_of(graph, chance, nodes, branches=name == "a tree")
                self.the_mistake(program, drawing, "--function=f")

    def test_a_search_that_ends_at_its_bound_says_so(self):
        chance = random.Random(4)
        chains = "".join(f"func g{i}() {{ {'yield 1;' * (1 + i % 3)} }}\n" for i in range(24))
        graph = whole_graph(self.ite_json("icfg", self.write("p.ite", chains)), chance)
        looped = graph.copy()
        looped.edges += [["x", "y", ""], ["y", "x", ""]]
        self.assertEqual(self.compare(chains, dot_of(looped, chance), "--icfg")["verdict"], "wrong")
        # Each of these chains could be any of the functions, but there are too many.
        graph.edges += [[f"x{i}", f"x{i + 1}", ""] for i in range(240) if i % 4 < 3]
        report = self.compare(chains, dot_of(graph, chance), "--icfg")
        self.assertEqual((report["verdict"], report["certain"]), ("unread", False))
        self.assertIn("too many nodes are alike", report["notes"][0])
        self.assertTrue(self.compare("print(1);", "digraph { x -> y -> x }")["certain"])

    def test_a_switch_whose_unlabelled_cases_lead_to_different_places(self):
        chance = random.Random(5)
        arms = ["return 1;", "a += 1;", "continue;", "if a > 5 { return 2; }", "a += 2; break;"]
        cases = "".join(f"case {n}: {chance.choice(arms)}\n" for n in range(60))
        program = f"func f(a) {{ while a > 0 {{ switch a {{ {cases} }} a -= 1; }} return a; }}"
        report = self.ite_json("cfg", self.write("p.ite", program), "--function", "f")
        graph = graph_of(report["functions"][0]["blocks"], chance)
        self.assert_correct(program, dot_of(graph, chance, branches=False), "--function=f")
        for dropped in range(0, len(graph.edges), 11):
            slipped = graph.copy()
            edge = slipped.edges.pop(dropped)
            if any(other[:2] == edge[:2] for other in slipped.edges):
                continue
            for nodes, branches in (("none", False), ("lines", True)):
                with self.subTest(edge=edge, nodes=nodes):
                    drawing = dot_of(slipped, chance, nodes, branches)
                    self.the_mistake(program, drawing, "--function=f")
