"""SSA form, `ite opt` and `ite run -O`, as a student uses them."""

import json
import math
import re

from support import ROOT, CommandTest

SCALE = ROOT / "examples/opt/scale.ite"
SWAP = ROOT / "tests/formats/cfg-2.json"
PASSES = [
    "constants",
    "copies",
    "local-values",
    "values",
    "dead-code",
    "simplify",
    "licm",
    "inline",
]
TRAPS = {
    "the lost copy": """func f(n) { var x := 1, y; do { y := x; x += 1; } while x < n; return y; }
        print(f(5));""",
    "the swap": """func f(a, b, n) { while n > 0 { var t := a; a := b; b := t; n -= 1; }
        print(a, b); } f(1, 2, 3); f(1, 2, 0);""",
    "a loop that runs zero times": """func f(n, d) { var s := 0;
        for (var i := 0; i < n; i += 1) { s += 10 / d; } return s; } print(f(0, 0), f(2, 5));""",
    "an error after output": """func f(n, d) { while n > 0 { print(n); print(10 / d); n -= 1; } }
        f(2, 1); f(2, 0);""",
    "an unused result that fails": "func f(x) { var y := x + 1; } f(1); f(nil);",
    "floats": """func f(x) { print(x + 0, x * 0, x == x, !(x < 1.0)); if !(x < 1.0) { print(1); } }
        f(-0.0); f(0.0 / 0.0); print(9223372036854775807 + 1);""",
    "lifetimes": """class A { func finalize() { print("gone"); } }
        func f() { var a := new A(), w := weak(a); gc(); print(w.get()); a := nil; gc();
        print(w.get()); } f();""",
    "an irreducible generator": """func g(n) { var i := 0; if n > 2 { goto b; }
        a: i += 1; yield i; b: i += 2; if i < 9 { goto a; } }
        for x in g(3) { print(x); } for x in g(1) { print(x); }""",
    "memory": """var g := 1; func bump() { g += 1; } func f(l) { var a := g + l[0]; bump();
        l[0] := 5; print(a, g + l[0]); while len(l) < 4 { push(l, 0); } print(l); } f([1]);""",
}


class Optimiser(CommandTest):
    def outcome(self, *arguments):
        result = self.ite("run", *arguments, status=None)
        return result.returncode, result.stdout, result.stderr.split("\n")[0]

    def steps(self, *arguments):
        return int(re.search(r"steps: (\d+)", self.ite("run", "--stats", *arguments).stderr)[1])

    def optimised(self, path, *options):
        return self.write("o.json", self.ite("opt", path, "--format=json", *options).stdout)

    def test_no_pass_falls_into_a_trap(self):
        for name, source in TRAPS.items():
            expected = self.outcome(self.write("p.ite", source))
            self.assertIn(expected[0], (0, 1), name)
            self.assertEqual(self.outcome("-O", "p.ite"), expected, name)
            for passes in (*PASSES, "copies,licm"):
                with self.subTest(name, passes=passes):
                    self.assertEqual(
                        self.outcome(self.optimised("p.ite", "--passes", passes)), expected
                    )

    def test_an_error_keeps_its_chain_of_calls(self):
        self.write("p.ite", "func half(x) { return 2 / x; }\nprint(half(1), half(0));")
        plain = self.ite("run", "p.ite", status=1).stderr
        self.assertIn("in `half`", plain)
        self.assertEqual(self.ite("run", "-O", "p.ite", status=1).stderr, plain)

    def test_a_use_after_free_keeps_its_chain_of_calls(self):
        self.write("p.ite", "var g := [1]; func show() { print(g); }\nfree(g); show();")
        plain = self.ite("run", "--gc=manual", "p.ite", status=1).stderr
        self.assertIn("in `show`", plain)
        self.assertEqual(self.ite("run", "-O", "--gc=manual", "p.ite", status=1).stderr, plain)

    def test_leaving_ssa_form_needs_no_more_copies_than_the_source_had(self):
        for body in (
            "c := a; a := b; b := c;",
            "c := a; a += 1;",
            "var old := a; if old > b { a := 7; } print(old);",
            "c := a; a := shared;",
            "c := a; a := b; b := c + b;",
            "c := a; while a < 0 { a := b; }",
            "if a < b { c := a * 1; a += 1; }",
        ):
            self.write(
                "p.ite",
                "var shared := 1; func get() { return shared; }"
                "var a := len(args()), b := a + 99, c;"
                f"for i in range(50) {{ {body} }} print(a, b, c);",
            )
            self.assertEqual(self.outcome("-O", "p.ite"), self.outcome("p.ite"), body)
            self.assertLessEqual(self.steps("-O", "p.ite"), self.steps("p.ite"), body)

    def test_a_variable_whose_var_is_passed_needs_no_copy_of_nil(self):
        self.write("p.ite", "if len(args()) == 0 { goto end; } var x := args(); end: print(x);")
        self.assertEqual(self.ite("run", "-O", "p.ite").stdout, "nil\n")
        self.assertEqual(self.steps("-O", "p.ite"), self.steps("p.ite"))

    def test_very_many_copies_of_one_value_are_live_at_once(self):
        lines = [f"var v{i} := n; if n < {i % 2} {{ v{i} += {i}; }}" for i in range(1500)]
        prints = [f"print(v{i});" for i in range(1500)]
        self.write("p.ite", "\n".join(["var n := len(args());", *lines, *prints]))
        self.assertEqual(self.outcome("-O", "p.ite"), self.outcome("p.ite"))
        self.assertLessEqual(self.steps("-O", "p.ite"), self.steps("p.ite"))

    def test_the_figures(self):
        ratios = {
            path.name: self.steps("-O", path) / self.steps(path)
            for path in (ROOT / "examples/measure").glob("*.ite")
        }
        self.assertLessEqual(max(ratios.values()), 1.02)
        logs = [math.log(ratio) for name, ratio in ratios.items() if name.startswith("tac_")]
        self.assertLessEqual(math.exp(sum(logs) / len(logs)), 0.5)

    def test_phis_cost_no_step_and_need_version_2(self):
        graph = self.ite_json("cfg", SCALE, "--ssa")
        self.assertEqual((self.ite_json("opt", SCALE)["version"], graph["version"]), (1, 2))
        self.assertEqual(self.steps(self.write("s.json", json.dumps(graph))), self.steps(SCALE))

    def test_the_phis_of_a_block_act_together(self):
        for arguments in ([SWAP], ["-O", SWAP], [self.optimised(SWAP, "--passes=ssa")]):
            self.assertEqual(self.ite("run", *arguments).stdout, "1 2\n2 1\n1 2\n")

    def test_a_wrong_phi_is_refused(self):
        for change, message in (
            ({"from": ["start"]}, 'one block in "from" for each'),
            ({"from": ["start", "start"]}, "names start twice"),
            ({"from": ["start", "end"]}, "names end, which has no edge to this block"),
            ({"from": ["start"], "args": [{"int": "1"}]}, "no operand for the edge from loop"),
            ({"args": [{"int": "1"}, {"global": "g"}]}, "stay in memory"),
        ):
            graph = json.loads(SWAP.read_text())
            graph["functions"][0]["blocks"][1]["ops"][0] |= change
            self.write("p.json", json.dumps(graph))
            self.assertIn(message, self.ite("check", "p.json", status=3).stderr)

    def test_the_tools_follow_a_run_through_phis(self):
        counts = self.ite("cfg", SWAP, "--counts", "--format=text").stdout
        self.assertIn("loop (×3)", counts)
        self.assertNotRegex(counts, "never ran|unexpected")
        self.assertNotIn("place a", self.ite("trace", SWAP).stdout)
        live = self.ite_json("analyze", "live", SWAP)["functions"][0]["blocks"][1]
        self.assertEqual((live["in"], sorted(live["out"])), ([], ["a", "b", "m"]))

    def test_each_marks_and_explains(self):
        story = self.ite_json("opt", SCALE, "--passes=licm", "--each", "--function=total")
        names = [each["name"] for each in story["passes"]]
        self.assertEqual(names, ["start", "ssa", "licm", "leave-ssa"])
        licm = story["passes"][2]
        moved = next(reason for reason in licm["reasons"] if "moves to" in reason["text"])
        block = next(b for b in licm["cfg"]["functions"][0]["blocks"] if b["id"] == moved["block"])
        self.assertEqual([block["ops"][i]["text"] for i in block["new_ops"]], ["t3 := n * 4"])
        blocks = licm["cfg"]["functions"][0]["blocks"]
        marked = [b["ops"][i]["text"] for b in blocks for i in b["new_ops"]]
        self.assertEqual([text for text in marked if "+" in text], [])
        self.assertIn("moves to", self.ite("opt", SCALE, "--each", "--format=dot").stdout)

    def test_the_page_stands_alone_and_keeps_text_as_text(self):
        self.write("p.ite", 'var s := "<script>"; print(s);')
        page = self.ite("opt", "p.ite", "--passes=constants", "--format=html").stdout
        self.assertEqual((page.count('type="radio"'), page.count("<svg")), (4, 5))
        self.assertNotRegex(page, "<script|<link|src=")

    def test_wrong_usage(self):
        result = self.ite("opt", SCALE, "--passes=constant", status=2)
        self.assertIn("did you mean `constants`?", result.stderr)
        self.ite("build", SCALE, "-o", "p.itb")
        self.assertIn("needs source or a JSON CFG", self.ite("run", "-O", "p.itb", status=2).stderr)
