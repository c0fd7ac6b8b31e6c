"""`ite trace`: one line for each step."""

import json
import subprocess

from support import ITE, ROOT, CommandTest, programs

DATA = ROOT / "tests/data/stepping"


class TraceTest(CommandTest):
    def steps(self, path, *options, **settings):
        result = self.ite("trace", path, "--format", "json", *options, **settings)
        return [json.loads(line) for line in result.stdout.splitlines()]

    def steps_of(self, source, *options, **settings):
        return self.steps(self.write("p.ite", source), *options, **settings)

    def test_text_tells_places_from_values(self):
        self.assertEqual(
            self.ite("trace", DATA / "order.ite").stdout.splitlines()[2:6],
            [
                "     3  2:13    B0   a := 2                        place a, value 2; stores 2",
                "     4  2:24    B0   b := a                        place b, value a = 2; stores 2",
                "     5  2:7     B0   t1 := a + b                   "
                "value a = 2, value b = 2; gives 4",
                "     6  2:1     B0   call print(t1)                "
                'value t1 = 4; gives nil; prints "4\\n"',
            ],
        )

    def test_a_reference_and_where_it_is_stored_are_two_places(self):
        self.write("p.ite", "var l := [7], a := 1; var r := &l[0], s := &a;")
        text = self.ite("trace", "p.ite").stdout
        self.assertIn("place r, place l[0] (l = [7], 0); stores <ref>", text)
        self.assertIn("place s, place a; stores <ref>", text)

    def test_the_other_order_takes_other_steps(self):
        steps = self.steps(DATA / "order.ite", "--order", "rtl")
        self.assertEqual(
            [(step["text"], step["value"]) for step in steps[2:5]],
            [("b := a", "1"), ("a := 2", "2"), ("t1 := a + b", "3")],
        )
        self.assertEqual(steps[5]["output"], "3\n")

    def test_a_store_to_an_element_names_its_place(self):
        step = self.steps_of("var xs := [1, 2], i := 1; xs[i] := 7;")[2]
        self.assertEqual((step["stored_in"], step["value"], step["type"]), ("xs[1]", "7", "int"))
        self.assertEqual(
            [(operand["wanted"], operand["value"]) for operand in step["operands"]],
            [("place", "[1, 2]"), ("place", "1"), ("value", "7")],
        )

    def test_skipped_operands(self):
        source = (
            "var a := 1;\n"
            "print(a > 0 || a / 0 > 1);\n"
            "print(a < 0 && len([]) > 1);\n"
            "print(ite(a == 1, 2, -a));\n"
            "print(true || a == 5);\n"
            "print(a > 0 && a < 2);\n"
        )
        skipped = [(s["line"], s["skipped"]) for s in self.steps_of(source) if "skipped" in s]
        self.assertEqual(
            skipped, [(2, ["a / 0 > 1"]), (3, ["len([]) > 1"]), (4, ["-a"]), (5, ["a == 5"])]
        )
        self.assertIn("; || skips a / 0 > 1\n", self.ite("trace", "p.ite").stdout)

    def test_a_call_is_indented_and_completed_by_its_return(self):
        steps = self.steps_of("func f(n) { return n + 1; }\nvar x := f(2);")
        self.assertEqual([step["depth"] for step in steps], [0, 1, 1, 0])
        self.assertEqual(steps[0]["calls"], "f")
        self.assertEqual(
            steps[2]["completes"], {"step": 1, "value": "3", "type": "int", "stored_in": "x"}
        )
        lines = self.ite("trace", "p.ite").stdout.splitlines()
        self.assertEqual(lines[1].index("t1 :="), lines[0].index("x :=") + 2)

    def test_a_generator_is_resumed_again_and_again(self):
        steps = self.steps(DATA / "tour.ite")
        resumes = [step["step"] for step in steps if step.get("resumes") == "countdown"]
        given = {s["completes"]["step"]: s["completes"]["value"] for s in steps if "completes" in s}
        self.assertEqual([given[step] for step in resumes], ["3", "2", "1", "done"])

    def test_a_loop_test_has_its_value_on_its_own_line(self):
        steps = self.steps_of("var i := 0;\nwhile i < 2 {\n    i += 1;\n}\nprint(i);")
        self.assertEqual(
            [(step["line"], step["value"], step["edge"]) for step in steps if "edge" in step],
            [(2, "true", "true"), (2, "true", "true"), (2, "false", "false")],
        )

    def test_a_finalizer_between_two_steps_loses_no_result(self):
        source = "class N { func finalize() { } }\nfunc f() { return 1; }\n"
        source += "print(len([new N()]) + 1, [2], f());"
        for options in (["--gc-stress"], ["--gc", "refcount"]):
            steps = self.steps_of(source, *options)
            self.assertEqual(sum("starts_finalizer" in step for step in steps), 1)
            values = [
                s["value"] for s in steps if s["line"] == 3 and "calls" not in s and "value" in s
            ]
            self.assertEqual(values, ["<N>", "[<N>]", "1", "2", "[2]", "nil"])

    def test_an_error_keeps_the_steps_before_it(self):
        self.ite("trace", DATA / "failure.ite", "-o", "steps.json", status=1)
        steps = [json.loads(line) for line in (self.folder / "steps.json").read_text().splitlines()]
        self.assertEqual(steps[0]["output"], "before\n")
        self.assertEqual((steps[-1]["step"], steps[-1]["line"]), (3, 2))
        self.assertIn("division by zero", steps[-1]["error"])
        self.assertNotIn("value", steps[-1])

    def test_a_limit_keeps_the_steps_before_it(self):
        steps = self.steps_of(
            "var i := 0; while true { print(i * 2); }", "--max-steps", 4, status=4
        )
        self.assertEqual([step.get("value") for step in steps], ["0", "0", "nil", "0"])
        self.assertFalse(any("error" in step for step in steps))
        self.assertEqual(len(self.steps_of("while true {}", "--max-steps", 3, status=4)), 3)
        steps = self.steps_of("func f() { f(); } f();", "--max-depth", 50, status=4)
        self.assertIn("error", steps[-1])

    def test_an_endless_trace_is_streamed(self):
        command = [ITE, "trace", self.write("p.ite", "while true {}")]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as process:
            self.assertIn(b"(no operation)", process.stdout.readline())
            process.stdout.close()

    def test_input_is_read(self):
        steps = self.steps_of("print(read_line());", stdin="größe\r\n")
        self.assertEqual(steps[1]["output"], "größe\n")

    def test_steps_and_output_are_those_of_a_plain_run(self):
        for path in programs("tests/conformance"):
            with self.subTest(path.name):
                run = self.ite("run", path, "--stats", "--max-steps", 5000, status=None)
                steps = self.steps(path, "--max-steps", 5000, status=run.returncode)
                self.assertEqual("".join(step.get("output", "") for step in steps), run.stdout)
                self.assertIn(f"steps: {len(steps)}\n", run.stderr)

    def test_every_kind_of_file_gives_the_same_steps(self):
        keys = ("step", "function", "block", "line", "col", "value", "output", "completes")
        for name in ("tour.ite", "tangled.ite"):
            self.ite("cfg", DATA / name, "-o", "p.json")
            self.ite("build", DATA / name, "-o", "p.itb")
            self.ite("bytecode", DATA / name, "-o", "p.ita")
            expected = [[step.get(key) for key in keys] for step in self.steps(DATA / name)]
            for other in ("p.json", "p.itb", "p.ita"):
                with self.subTest(name=name, other=other):
                    steps = [[step.get(key) for key in keys] for step in self.steps(other)]
                    self.assertEqual(steps, expected)


class Columns(TraceTest):
    def test_long_labels_keep_the_operations_in_line(self):
        listing = self.write("p.ita", "const 1\na: const 2\nquite_long: const 3\nreturn")
        lines = self.ite("trace", listing).stdout.splitlines()
        self.assertEqual([line.index("const") for line in lines[:3]], [27, 27, 27])
