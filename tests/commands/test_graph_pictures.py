"""Pictures: Graphviz reads them without a warning, and they show what the program says."""

import json
import re
from xml.etree import ElementTree

from graph_support import GCD, GraphTest, arrows
from support import ROOT, programs

VARIANTS = [
    ["cfg"],
    ["icfg"],
    ["cfg", "--blocks=minimal"],
    ["cfg", "--from=bytecode"],
    ["cfg", "--listing"],
    ["cfg", "--statements", "--blank=labels"],
    ["cfg", "--from=run"],
    ["icfg", "--counts", "--no-summary", "--brief"],
    ["icfg", "--calls", "--from=run"],
    ["cfg", "--around=<top>:B0", "--path=<top>:B0,B0"],
]

HOSTILE = r"""
func node(edge, graph) { subgraph: if edge { goto subgraph; } return "\"\\<{|}>]&amp;\u{1}\\N"; }
func größe() { switch "" { case "<b>\\", "\u{0}\n": {} } return; print("</td>"); }
print(node(false, 1), größe(), func() {}, "a    b");
"""

DEAD_CODE = """
func f(x) { if x { print(1); } return; print(2); if x { print(3); } while x { g(); } }
func g() { top: print(1); goto top; print(2); if f(1) { print(3); } goto top; }
func h(x) { print(true || x); print(false && x); print(false && (x || x)); }
for i in range(0) { f(g()); }
for i in range(0) { f(false); }
"""


def numbers(text):
    return [float(number) for number in text.split(",")]


class Pictures(GraphTest):
    def svg(self, source, *command):
        dot = self.ite(*command, self.write("p.ite", source)).stdout
        return ElementTree.fromstring(self.graphviz(dot, "-Tsvg"))

    def words(self, svg):
        texts = svg.iterfind(".//{*}text")
        return [text.text.replace("\xa0", " ").strip() for text in texts]

    def lay_out(self, dumps):
        # Graphviz 2.43 mixes up the graphs of one input unless they all declare these.
        declared = ["-Edir=forward", "-Earrowhead=normal", "-Earrowtail=normal"]
        layouts = self.graphviz("".join(dumps), "-Tplain", *declared)
        self.assertEqual(layouts.count("\nstop\n"), len(dumps))

    def test_graphviz_reads_every_dump_without_a_warning(self):
        everything = programs("tests/conformance", "tests/language", "examples")
        self.lay_out([self.ite("icfg", path).stdout for path in everything])

    def test_graphviz_lays_out_every_variant_without_a_warning(self):
        awkward = [self.write(f"{i}.ite", s) for i, s in enumerate([HOSTILE, DEAD_CODE, ""])]
        for path in [*programs("tests/conformance"), *awkward]:
            with self.subTest(path):
                self.lay_out([self.ite(*v, path, status=None).stdout for v in VARIANTS])

    def test_a_hundred_functions_that_call_each_other_are_drawn(self):
        body = "{{ for j in range(x) {{ if j > 0 {{ f{}(j); }} else {{ f{}(j); }} }} }}\n"
        source = "".join(
            f"func f{i}(x) " + body.format((7 * i + 1) % 100, (i + 1) % 100) for i in range(100)
        )
        svg = self.ite("icfg", self.write("p.ite", source + "f0(0);"), "--format=svg").stdout
        self.assertEqual(svg.count('class="cluster function"'), 101)

    def test_a_programs_text_stays_text(self):
        words = self.words(self.svg(HOSTILE, "icfg"))
        self.assertIn("node(edge, graph)", words)
        self.assertIn(r'return "\"\\<{|}>]&amp;\u{1}\\N"', words)
        self.assertIn(r'case "<b>\\"', words)
        self.assertIn('call print("</td>")', words)
        self.assertIn("subgraph:", words)
        self.assertIn("goto subgraph", words)

    def test_an_edge_into_the_middle_of_a_block_says_where(self):
        svg = self.svg("print(1); goto on;\nprint(2);\non: print(3);", "cfg")
        self.assertIn("into line 3", self.words(svg))

    def test_a_jump_before_the_first_operation_is_shown(self):
        text = self.text("cfg", "goto start; print(1); start: print(2);")
        self.assertIn("B0 start: after goto start (entry, exit)", text)

    def test_very_long_names_and_strings_are_cut_short(self):
        name = "é" * 20000
        source = f'func {name}({name}) {{ {name}: return "{"&" * 20000}"; }} {name}(1);'
        for command in (["icfg", "--from=run"], ["icfg", "--calls"]):
            self.assertLess(max(map(len, self.words(self.svg(source, *command)))), 100)

    def test_blocks_operations_and_edges_have_ids(self):
        groups = {g.get("id"): g.get("class") for g in self.svg(GCD, "icfg").iterfind(".//{*}g")}
        self.assertEqual(groups["f1-b1"], "node block")
        self.assertEqual(groups["f1-b1-e0"], "edge flow next from-f1-b1 to-f1-b0 back")
        self.assertEqual(groups["f1-b2-e0"], "edge flow return from-f1-b2 to-f0-b0-p1")
        self.assertLessEqual({"a_f1-b1-o2", "a_f0-b0-o1"}, set(groups))

    def test_nothing_stands_above_an_entry(self):
        for command in (["cfg"], ["icfg"], ["icfg", "--no-summary"], ["cfg", "--blocks=minimal"]):
            dot = self.ite(*command, self.write("p.ite", DEAD_CODE)).stdout
            heights = {}
            for node in json.loads(self.graphviz(dot, "-Tjson"))["objects"]:
                if "pos" in node:
                    height = float(node["pos"].split(",")[1])
                    heights.setdefault(node["name"].rpartition(":")[0], []).append(height)
            for function, found in heights.items():
                self.assertEqual(found[0], max(found), (command, function))

    def test_back_edges_and_no_others_lead_upwards(self):
        for path in programs("tests/conformance"):
            layout = json.loads(self.graphviz(self.ite("cfg", path).stdout, "-Tjson"))
            for edge in layout.get("edges", []):
                tail, head = (
                    float(layout["objects"][edge[end]]["pos"].split(",")[1])
                    for end in ("tail", "head")
                )
                if "unreachable" not in edge.get("class", "") and edge.get("style") != "invis":
                    self.assertEqual("back" in edge["class"], head >= tail, (path, edge["id"]))

    def layout(self, path, *options):
        layout = json.loads(self.graphviz(self.ite("cfg", path, *options).stdout, "-Tjson"))
        return layout, {thing["name"]: thing for thing in layout["objects"]}

    def test_the_dot_of_a_long_program_has_only_the_edges_of_its_cfg(self):
        dot = self.ite("cfg", ROOT / "examples/programs/calculator.ite").stdout
        self.assertNotIn("invis", dot)

    def test_the_functions_of_a_long_program_fill_a_screen(self):
        for name in ("calculator", "maze", "regex"):
            svg = self.ite("cfg", ROOT / f"examples/programs/{name}.ite", "--format=svg").stdout
            width, height = map(int, re.search(r'width="(\d+)pt" height="(\d+)pt"', svg).groups())
            self.assertTrue(1 < width / height < 2.7, (name, width, height))

    def test_the_way_back_in_a_maximal_block_keeps_clear_of_the_way_down(self):
        path = self.write("p.ite", "var n := 0; do { n += 1; } while n < 3;")
        layout, things = self.layout(path, "--blocks=minimal")
        edges = {edge["id"]: edge["_draw_"][-1]["points"] for edge in layout["edges"]}
        down, back = edges["f0-b1-e0"], edges["f0-b2-e0"]
        self.assertGreater(min(x for x, _ in back), max(x for x, _ in down) + 20)
        frames = [thing for name, thing in things.items() if name.startswith("cluster_group")]
        self.assertEqual([frame["label"] for frame in frames], ["", "", ""])

    def test_each_block_stands_beside_its_piece_of_the_listing(self):
        _, things = self.layout(self.write("p.ite", GCD), "--listing", "--function=gcd")
        cuts = re.findall(r"---- ((B(\d+)): .*)", self.text("cfg", GCD, "--from=bytecode"))[1:]
        self.assertGreater(len(cuts), 2)
        for reason, block, number in cuts:
            piece, node = things[f"piece_{number}"], things[f"gcd:{block}"]
            self.assertIn(reason, piece["label"])
            self.assertEqual(numbers(piece["pos"])[1], numbers(node["pos"])[1])

    def test_the_way_back_beside_a_listing_keeps_clear_of_other_edges(self):
        path = ROOT / "examples/graphs/gcd.ite"
        layout, _ = self.layout(path, "--listing", "--function=gcd")
        drawn = [edge for edge in layout["edges"] if "_draw_" in edge]
        edges = {edge["id"]: [x for x, _ in edge["_draw_"][-1]["points"]] for edge in drawn}
        back = edges.pop("f1-i4-e0")
        self.assertLess(max(back), min(x for way in edges.values() for x in way))

    def test_dot_has_the_edges_of_the_json(self):
        for command in ("cfg", "icfg"):
            expected = {(a, b) for a, _, b in arrows(self.graph(command, DEAD_CODE))}
            edges = re.findall(r'"(.*)" -> "(.*?)" \[(.*)', self.ite(command, "p.ite").stdout)
            edges = [edge for edge in edges if "style=invis" not in edge[2]]
            drawn = {(b, a) if "dir=back" in rest else (a, b) for a, b, rest in edges}
            self.assertEqual(drawn, expected)

    def test_the_legend_names_the_kinds_of_edge(self):
        words = self.words(self.svg(GCD + "func g() { yield 1; } g().next();", "icfg"))
        self.assertLessEqual({"call", "return", "resume", "yield", "summary", "back"}, set(words))

    def test_each_format_is_what_it_says(self):
        self.write("p.ite", GCD)
        for name, start in [("a.png", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")]:
            self.ite("cfg", "p.ite", "-o", name)
            self.assertTrue((self.folder / name).read_bytes().startswith(start))

    def test_without_graphviz_dot_and_text_still_work(self):
        self.write("p.ite", GCD)
        bare = {"PATH": str(self.folder)}
        self.assertIn("digraph", self.ite("icfg", "p.ite", env=bare).stdout)
        self.assertIn("install", self.ite("cfg", "p.ite", "-o", "a.svg", env=bare, status=2).stderr)
        self.assertFalse((self.folder / "a.svg").exists())
