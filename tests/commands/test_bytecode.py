"""`ite bytecode`, `ite build`, `ite classes` and the graph recovered from bytecode."""

import json
import re
import struct
import subprocess
from collections import Counter

from support import ROOT, CommandTest, programs

EVERYTHING = ROOT / "tests/data/bytecode/everything.ite"
DIAMOND = ROOT / "examples/bytecode/diamond.ite"
SAMPLES = [EVERYTHING, *programs("examples", "tests/conformance")]
FAILING = "func half(n) {\n    return 10 / n;\n}\nprint(half(2));\nprint(half(0));\n"


class GeneratedCode(CommandTest):
    def code(self, source, function="f"):
        listing = self.ite_json("bytecode", "-", stdin=source)
        (found,) = (each for each in listing["functions"] if each["name"] == function)
        return "; ".join("*" * each["step"] + each["text"] for each in found["instructions"])

    def test_a_temporary_in_position_stays_on_the_stack(self):
        self.assertEqual(
            self.code("func f(a, b) { return (a + 1) * (b - 2); }"),
            "*load a; const 1; add; *load b; const 2; sub; *mul; *return",
        )

    def test_one_operand_slides_under_a_temporary(self):
        self.assertEqual(
            self.code("func f(n) { return n * f(n); }"),
            "*load n; call_function f 1; *load n; swap; mul; *return",
        )

    def test_another_temporary_gets_a_slot_that_its_use_empties(self):
        self.assertIn(
            "*list 0; store t1; *load a; load i; take t1; set_index",
            self.code("func f(a, i) { a[i] := []; }"),
        )

    def test_a_loop_takes_one_jump_a_round(self):
        self.assertEqual(
            self.code("func f(n) { n := 0; while n < 9 { n += 1; } }"),
            "*const 0; store n; jump B1; *load n; const 1; add; store n; "
            "*load n; const 9; lt; jump_if_true B2; *const nil; return",
        )

    def test_a_closure_that_captures_itself_gets_its_box_first(self):
        self.assertIn(
            "*const nil; new_box g; ref_box g; closure f.g; store_box g",
            self.code("func f() { func g() { return g; } }"),
        )

    def test_an_empty_loop_is_a_step_and_dead_code_gets_none(self):
        self.assertEqual(self.code("func f() { a: goto a; print(1); }"), "*nop; jump B0")

    def test_a_boxed_variable_that_a_pass_left_undeclared_is_nil(self):
        cfg = self.ite_json("cfg", "-", stdin="func f() { var x := 1; print(x); return &x; } f();")
        del cfg["functions"][1]["blocks"][0]["ops"][0]
        result = self.ite("run", self.write("p.json", json.dumps(cfg)))
        self.assertEqual(result.stdout, "nil\n")

    def test_json_gives_targets_as_offsets(self):
        listing = self.ite_json("bytecode", "-", stdin='switch 1 { case "a": print(); }')
        switch = listing["functions"][0]["instructions"][1]
        self.assertEqual(switch["cases"], [{"value": {"string": "a"}, "target": 2}])
        self.assertEqual((switch["op"], switch["default"], switch["line"]), ("switch", 4, 1))

    def test_json_holds_the_classes(self):
        listing = self.ite_json("bytecode", DIAMOND)
        self.assertEqual(listing["classes"], self.ite_json("classes", DIAMOND)["classes"])
        owners = {each["name"]: each.get("class") for each in listing["functions"]}
        self.assertEqual((owners["<top>"], owners["Animal.init"]), (None, "Animal"))

    def test_fusing_only_adds_comments(self):
        plain = self.ite("bytecode", EVERYTHING).stdout
        fused = self.ite("bytecode", EVERYTHING, "--fused").stdout
        self.assertNotEqual(fused, plain)
        self.assertEqual(self.ite("bytecode", self.write("fused.ita", fused)).stdout, plain)


class StoredCode(CommandTest):
    def outcome(self, path):
        """What a run shows, without the quoted source lines that only source has."""
        result = self.ite("run", path, "--stats", "--max-steps", "20000", status=None)
        errors = [line for line in result.stderr.splitlines() if not re.match(r" *\d* \|", line)]
        return result.returncode, result.stdout, [e for e in errors if "warning:" not in e]

    def test_both_files_run_as_their_source(self):
        for name, source in [("all.ite", EVERYTHING.read_text()), ("failing.ite", FAILING)]:
            self.ite("build", self.write(name, source), "-o", "p.itb")
            self.ite("bytecode", name, "-o", "p.ita")
            expected = self.outcome(name)
            self.assertEqual(self.outcome("p.itb"), expected)
            self.assertEqual(self.outcome("p.ita"), expected)
        self.assertIn("failing.ite:2:15: error:", self.ite("run", "p.itb", status=1).stderr)

    def test_listing_and_assembling_is_a_fixed_point(self):
        for path in SAMPLES + sorted((ROOT / "examples/bytecode").glob("*.ita")):
            with self.subTest(path.name):
                listing = self.ite("bytecode", path).stdout
                self.assertEqual(self.ite("bytecode", self.write("p.ita", listing)).stdout, listing)

    def test_a_built_file_lists_as_its_source_without_the_quotes(self):
        self.ite("build", EVERYTHING, "-o", "p.itb")
        unquoted = re.sub(r"(?m)^ *// .*\n", "", self.ite("bytecode", EVERYTHING).stdout)
        self.assertEqual(self.ite("bytecode", "p.itb").stdout, unquoted)

    def test_the_bytes_do_not_depend_on_the_folder_and_hold_no_source(self):
        self.ite("build", self.write("p.ite", FAILING), "-o", "here.itb")
        self.ite("build", self.folder / self.write("deep/er/p.ite", FAILING), "-o", "there.itb")
        self.ite("build", "here.itb", "-o", "again.itb")
        here = (self.folder / "here.itb").read_bytes()
        self.assertEqual((self.folder / "there.itb").read_bytes(), here)
        self.assertEqual((self.folder / "again.itb").read_bytes(), here)
        self.assertEqual(here[:12], b"\x89ITB\r\n\x1a\n\x01\0\0\0")
        self.assertNotIn(b"10 / n", here)

    def test_build_does_not_write_over_a_listing(self):
        result = self.ite("build", EVERYTHING, "-o", self.write("p.ita", "nop"), status=2)
        self.assertIn("-o NAME.itb", result.stderr)
        self.assertEqual((self.folder / "p.ita").read_text(), "nop")

    def test_files_of_version_1_still_run(self):
        for name in ["bytecode-1.itb", "bytecode-1.ita"]:
            self.assertEqual(
                self.ite("run", ROOT / "tests/formats" / name).stdout,
                "small plain 1.5 8 -1.5 [1.5, -64, done] 90 false\n93\n",
            )

    def test_other_files_are_refused_with_their_cause(self):
        good = (ROOT / "tests/formats/bytecode-1.itb").read_bytes()
        for contents, cause in [
            (good[:8] + struct.pack("<I", 7) + good[12:], "version 7, but this Ite reads up to"),
            (good.replace(b"\r\n", b"\n"), "copied as text"),
            (good[:-1], "ends too early"),
            (good + b"\0", "goes on after the last function"),
            (b"print(1);", "not an Ite bytecode file"),
            (b"", "not an Ite bytecode file"),
        ]:
            self.assertIn(cause, self.ite("run", self.write("p.itb", contents), status=3).stderr)


class Classes(CommandTest):
    def test_the_layout_of_a_diamond(self):
        duck = self.ite_json("classes", DIAMOND)["classes"][3]
        self.assertEqual(duck["order"], ["Duck", "Swimmer", "Flyer", "Animal"])
        self.assertEqual(
            [(field["offset"], field["name"], field["class"]) for field in duck["fields"]],
            [(0, "name", "Animal"), (1, "depth", "Swimmer"), (2, "height", "Flyer")],
        )
        self.assertEqual(
            [
                (entry["function"], entry["inherited"], entry["overrides"])
                for entry in duck["methods"]
            ],
            [
                ("Animal.init", True, []),
                ("Swimmer.moves", True, ["Flyer.moves", "Animal.moves"]),
                ("Animal.describe", True, []),
                ("Flyer.land", True, []),
                ("Duck.quack", False, []),
            ],
        )

    def test_every_kind_of_file_shows_the_same(self):
        text = self.ite("classes", DIAMOND).stdout
        self.assertRegex(text, r"1  moves +Flyer.moves +overrides Animal.moves\n")
        self.ite("build", DIAMOND, "-o", "p.itb")
        self.ite("bytecode", DIAMOND, "-o", "p.ita")
        self.assertEqual(self.ite("classes", "p.itb").stdout, text)
        self.assertEqual(self.ite("classes", "p.ita").stdout, text)

    def test_graphviz_reads_the_picture_without_a_warning(self):
        odd = '.class "<b>&\\"\\u{1}"\n.field ""\n.class node : "<b>&\\"\\u{1}"\nconst 1\nreturn'
        for path in [DIAMOND, self.write("odd.ita", odd), self.write("none.ite", "")]:
            dot = self.ite("classes", path, "--format", "dot").stdout
            drawn = subprocess.run(
                ["dot", "-Tsvg"], input=dot, capture_output=True, text=True, check=True
            )
            self.assertEqual(drawn.stderr, "")


def edges_of(function):
    return {
        block["id"]: [((edge["kind"], edge.get("value")), edge["to"]) for edge in block["edges"]]
        for block in function["blocks"]
        if block["reachable"]
    }


def shape(edges):
    """The graph with its blocks numbered in the order in which a walk from the entry meets them."""
    numbers, waiting = {"B0": 0}, ["B0"]
    for block in waiting:
        for _, target in edges[block]:
            if target not in numbers:
                numbers[target] = len(numbers)
                waiting.append(target)
    return [[(kind, numbers[target]) for kind, target in edges[block]] for block in waiting]


def made_maximal(function):
    edges = edges_of(function)
    for block in function["blocks"]:
        if re.fullmatch(r" *\d+: jump \d+", block["ops"][0]["text"]):
            ((_, onward),) = edges.pop(block["id"])
            for out in edges.values():
                out[:] = [(kind, onward if to == block["id"] else to) for kind, to in out]
    entering = Counter(["B0", *(to for out in edges.values() for _, to in out)])
    for out in edges.values():
        while len(out) == 1 and out[0][0][0] == "next" and entering[out[0][1]] == 1:
            out[:] = edges[out[0][1]]
    return edges


class RecoveredGraph(CommandTest):
    def test_it_has_the_shape_of_the_source_graph(self):
        nested = "for x in [] { while x { break; } } for y in [] { for z in y {} } for w in [] {}"
        looping = "for x in [] { do { x := x; } while x; }"
        for path in [*SAMPLES, self.write("nested.ite", nested + looping)]:
            with self.subTest(str(path)):
                source = self.ite_json("cfg", path)["functions"]
                recovered = self.ite_json("cfg", path, "--from", "bytecode")["functions"]
                self.assertEqual(
                    [shape(made_maximal(function)) for function in recovered],
                    [shape(edges_of(function)) for function in source],
                )

    def test_the_text_gives_each_cut_its_reason(self):
        listing = """
            top:  next items end
                  store x
                  load x
                  jump_if_true top
                  const 1
                  return
                  iterate items
            end:  const 2
                  return
        """
        text = self.ite("cfg", self.write("p.ita", listing), "--from=bytecode", "--format=text")
        self.assertEqual(
            re.findall(r"---- (.*)", text.stdout),
            [
                "B0: the entry; target of 3",
                "B1: after the next at 0 and its store",
                "B2: after the jump_if_true at 3",
                "B3: after the return at 5 (unreachable)",
                "B4: target of 0",
            ],
        )
