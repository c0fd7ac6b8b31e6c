"""The other ways to a graph: minimal blocks, bytecode, runs, counts, paths and neighbourhoods."""

import json
import re

from graph_support import GCD, TWO_TESTS, GraphTest, arrows, blocks_of, edges_of
from support import programs


class Minimal(GraphTest):
    def test_each_operation_is_a_block_that_names_its_maximal_one(self):
        graph = self.graph("cfg", GCD, "--blocks", "minimal", "--function", "gcd")
        self.assertEqual(
            [(b["id"], b["maximal"], len(b["ops"])) for b in graph["functions"][0]["blocks"]],
            [("B0", "B0", 1), ("B1", "B1", 1), ("B2", "B1", 1), ("B3", "B1", 1), ("B4", "B2", 1)],
        )
        self.assertIn(("gcd:B3", "next", "gcd:B0"), arrows(graph))

    def test_the_json_runs_with_the_same_output_and_steps(self):
        for path in programs("tests/conformance"):
            with self.subTest(path):
                options = ["--blocks=minimal", "--counts", "--format=json"]
                minimal = self.write("q.json", self.ite("cfg", path, *options, status=None).stdout)
                runs = [self.ite("run", file, "--stats", status=None) for file in (path, minimal)]
                first, again = (
                    (run.returncode, run.stdout, re.search("steps: .*", run.stderr)[0])
                    for run in runs
                )
                self.assertEqual(again, first)

    def test_an_edge_into_the_middle_of_a_block_finds_its_operation(self):
        source = "print(1); goto on; print(2); on: print(3);"
        self.assertIn("-> B0 at operation 1", self.text("cfg", source))
        graph = self.graph("cfg", source, "--blocks", "minimal")
        self.assertIn(("<top>:B3", "next", "<top>:B1"), arrows(graph))


class Bytecode(GraphTest):
    def test_a_file_of_bytecode_gives_the_graph_of_its_source(self):
        expected = self.graph("cfg", GCD, "--from", "bytecode")
        self.assertEqual(expected["functions"][1]["params"], ["a", "b"])
        self.assertIn(("gcd:B1", "next", "gcd:B0"), arrows(expected))
        self.ite("build", "p.ite", "-o", "p.itb")
        self.ite("bytecode", "p.ite", "-o", "p.ita")
        self.assertEqual(self.ite_json("cfg", "p.itb"), expected)
        self.assertEqual(self.ite_json("cfg", "p.ita", "--from", "bytecode"), expected)
        self.ite("cfg", "p.itb", "--from", "source", status=2)
        self.ite("icfg", "p.itb", status=2)

    def test_it_can_be_counted(self):
        graph = self.graph("cfg", GCD, "--from", "bytecode", "--counts", "--function", "gcd")
        self.assertEqual([block["count"] for block in blocks_of(graph).values()], [4, 3, 1])


class Overlay(GraphTest):
    def overlay(self, *lines):
        return self.graph("cfg", TWO_TESTS, "--from", "run", *self.inputs(*lines))

    def test_one_run_without_a_loop_is_one_block(self):
        graph = self.overlay(1)
        (block,) = blocks_of(graph).values()
        self.assertEqual((block["merged"], block["edges"]), (["B1", "B3", "B4", "B6"], []))
        self.assertEqual(len(block["ops"]), 8)
        self.assertEqual(graph["runs"][0]["sequence"], [f"<top>:B{i}" for i in (0, 1, 3, 4, 6)])

    def test_a_second_run_adds_what_is_new(self):
        graph = self.overlay(1, 0)
        self.assertEqual(arrows(graph), arrows(self.graph("cfg", TWO_TESTS)))
        new = [name for name, block in blocks_of(graph).items() if block["new"]]
        self.assertEqual(new, ["<top>:B2", "<top>:B5"])
        self.assertEqual(sum(edge["new"] for *_, edge in edges_of(graph)), 4)
        self.assertFalse(any(b["new"] for b in blocks_of(self.overlay(1, 0, 1)).values()))

    def test_nodes_keep_their_places(self):
        def places(command, *lines):
            dot = self.ite(command, "p.ite", "--from", "run", *self.inputs(*lines)).stdout
            layout = json.loads(self.graphviz(dot, "-Tjson"))
            return layout["bb"], {node["name"]: node.get("pos") for node in layout["objects"]}

        self.write("p.ite", TWO_TESTS + "func f() {} if n > 5 { f(); }")
        for command in ("cfg", "icfg"):
            self.assertEqual(places(command, 1), places(command, 1, 0))
            self.assertEqual(places(command, 1), places(command, 1, 0, 9))

    def test_a_failed_run_is_drawn_as_far_as_it_came(self):
        self.write("p.ite", "print(1); pop([]); print(2);")
        self.ite("cfg", "p.ite", "--from=run", "-o", "out.json", status=1)
        graph = json.loads((self.folder / "out.json").read_text())
        self.assertEqual(blocks_of(graph)["<top>:B0"]["ops"][-1]["text"], "call pop(t1)")
        self.assertEqual(graph["runs"][0]["stopped_at"], "an error")

    def test_a_long_sequence_is_cut_short(self):
        text = self.text("cfg", "while true {}", "--from=run", "--max-steps=5000", status=4)
        self.assertIn("B0 and 4000 more, and it stopped at the step limit", text)

    def test_an_unreadable_input_gives_no_graph(self):
        self.assertEqual(self.text("cfg", GCD, "--from=run", "--input=none", status=2), "")


class Counts(GraphTest):
    def counts(self, command, source, *options):
        graph = self.graph(command, source, "--counts", *options)
        return [(kind, edge.get("count")) for _, kind, _, edge in edges_of(graph)]

    def test_runs_add_up_and_the_rest_is_marked(self):
        text = self.text("cfg", TWO_TESTS, "--counts", *self.inputs(1, 2))
        self.assertIn("B1 (×2)", text)
        self.assertIn("false -> B2 (never ran)", text)
        self.assertIn("5 of 7 reachable blocks and 4 of 8 edges ran", text)

    def test_edges_to_one_block_are_told_apart(self):
        self.assertEqual(self.counts("cfg", "if 1 > 2 {}"), [("true", 0), ("false", 1)])
        self.assertEqual(self.counts("cfg", "for x in [1] { break; }"), [("item", 1), ("done", 0)])
        switch = 'for v in [1, "1", "1", 1.0] { switch v { case 1, "1", nil: {} } }'
        self.assertEqual(
            self.counts("cfg", switch)[-4:], [("case", 1), ("case", 2), ("case", 0), ("default", 1)]
        )

    def test_the_icfg_counts_calls_returns_and_yields(self):
        source = "func g() { yield 1; yield 2; } for x in g() { print(x); }"
        totals = {}
        for kind, count in self.counts("icfg", source):
            totals[kind] = totals.get(kind, 0) + count
        self.assertEqual((totals["resume"], totals["yield"], totals["return"]), (3, 2, 1))

    def test_the_call_graph_counts_calls(self):
        source = "func f(n) { if n > 0 { f(n - 1); } } f(3);"
        graph = self.graph("icfg", source, "--calls", "--counts")
        self.assertEqual(
            [(f["name"], f["count"], f["edges"][0]["count"]) for f in graph["functions"]],
            [("<top>", 1, 1), ("f", 4, 3)],
        )

    def test_a_finalizer_between_two_steps_disturbs_nothing(self):
        source = """class C { func finalize() { f(); } } func f() {}
                    for i in range(50) { new C(); f(); }"""
        text = self.text("icfg", source, "--counts", "--gc-stress")
        self.assertNotIn("never ran", text)
        self.assertNotIn("unexpected", text)


class Paths(GraphTest):
    def verdict(self, command, source, path, *options):
        found = self.graph(command, source, "--path", path, *options)["path"]
        return found["allowed"], found["taken_by"]

    def test_the_graph_allows_more_than_runs_take(self):
        inputs = self.inputs(1, 0, 2)
        self.assertEqual(self.verdict("cfg", TWO_TESTS, "B0,B1,B3,B4", *inputs), (True, [1, 3]))
        self.assertEqual(self.verdict("cfg", TWO_TESTS, "B1,B3,B5", *inputs), (True, []))
        self.assertEqual(self.verdict("cfg", TWO_TESTS, "B0,B3", *inputs), (False, []))
        text = self.text("cfg", TWO_TESTS, "--path", "B0,B1,B4", *inputs)
        self.assertIn("no edge leads from B1 to B4", text)

    def test_a_path_of_a_cfg_stays_in_one_call(self):
        source = "func f(n) { if n > 0 { f(n - 1); } print(n); } f(1);"
        self.assertEqual(self.verdict("cfg", source, "f:B0,B1,B2"), (True, [1]))
        self.assertEqual(self.verdict("cfg", source, "f:B1,B0"), (False, []))

    def test_a_path_goes_on_after_a_yield(self):
        source = """func g(n) { if n > 0 { yield 1; } else { yield 2; }
                                if n > 0 { print(3); } else { print(4); } }
                    var a := g(1), b := g(0); a.next(); b.next(); a.next(); b.next();"""
        self.assertEqual(self.verdict("cfg", source, "g:B1,B3,B4"), (True, [1]))
        self.assertEqual(self.verdict("cfg", source, "g:B2,B3,B4"), (True, []))

    def test_the_icfg_allows_a_return_to_the_wrong_call(self):
        source = "func f() {} f(); f();"
        self.assertEqual(self.verdict("icfg", source, "B0.1,f:B0,<top>:B0.3"), (True, []))
        self.assertEqual(self.verdict("icfg", source, "B0.1,B0.2,f:B0,<top>:B0.3"), (True, [1]))

    def test_a_long_path_is_matched_whole(self):
        source = "for (var i := 0; i < 70; i += 1) {}"
        self.assertEqual(self.verdict("cfg", source, "B0" + ",B1,B2" * 70), (True, [1]))
        self.assertEqual(self.verdict("cfg", source, "B0" + ",B1,B2" * 71), (True, []))
        self.ite("cfg", "p.ite", "--path", "B0" + ",B1,B2" * 128, status=2)

    def test_bare_names_find_their_function(self):
        self.assertEqual(self.graph("cfg", GCD, "--path=B0,B2")["path"]["blocks"][0], "gcd:B0")
        self.write("p.ite", GCD + "func other(x) { if x { x(); } }")
        self.assertIn(
            "`gcd:B0` or `other:B0`", self.ite("cfg", "p.ite", "--path=B0,B2", status=2).stderr
        )
        self.assertIn(
            "no block `gcd:B9`", self.ite("cfg", "p.ite", "--path=gcd:B0,B9", status=2).stderr
        )


class Excerpts(GraphTest):
    def test_around_keeps_the_neighbours_and_names_the_rest(self):
        graph = self.graph("cfg", TWO_TESTS, "--around", "B1", "--radius", "1")
        self.assertEqual(list(blocks_of(graph)), ["<top>:B0", "<top>:B1", "<top>:B3"])
        text = self.text("cfg", TWO_TESTS, "--around", "B0")
        self.assertIn("| true to B4", text)
        self.assertNotIn("B6", text)

    def test_brief_leaves_out_the_operations(self):
        self.assertEqual(
            self.text("cfg", GCD, "--brief", "--function", "gcd"),
            "function gcd(a, b)\nB0 (entry)\n       true -> B1\n       false -> B2\n"
            "B1\n       -> B0 (back)\nB2 (exit)\n",
        )

    def test_a_huge_function_has_a_small_neighbourhood(self):
        source = "var x := 0;" + "if x > 0 { x := 1; }\n" * 10000
        dot = self.ite("cfg", self.write("p.ite", source), "--around", "B10000").stdout
        self.assertEqual(self.graphviz(dot, "-Tplain").count("\nnode "), 9)

    def test_options_that_would_do_nothing_are_refused(self):
        self.write("p.ite", GCD)
        self.ite("cfg", "p.ite", "--radius=1", status=2)
        self.ite("cfg", "p.ite", "--input=p.ite", status=2)
        self.ite("cfg", "p.ite", "--around=gcd:B0,B1", status=2)
        self.ite("icfg", "p.ite", "--from=bytecode", status=2)
        self.ite("icfg", "p.ite", "--calls", "--blocks=minimal", status=2)


class NeverRan(GraphTest):
    def test_the_centre_of_an_overlay_is_missed_aloud(self):
        self.write("p.ite", "var n := 0; if n > 0 { print(1); } print(2);")
        for block, warning in (("B1", True), ("B2", False)):
            result = self.ite("cfg", "p.ite", "--from=run", "--around", block, "--format=text")
            self.assertEqual(f"{block} never ran" in result.stderr, warning)
