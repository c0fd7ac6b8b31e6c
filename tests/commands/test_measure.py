"""`ite measure`: its figures are those of `ite run --stats`, and a wrong pass gets none."""

import csv
import io
import json
import math

from support import ROOT, CommandTest

FIRST = ROOT / "examples/passes/first.py"
PROGRAMS = ROOT / "examples/measure"


class Measure(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("set/a.ite", "var x := 2; var y := x; print(y + 1); // expect: 3")
        self.write("set/b.ite", "// input: 4\nvar n := 3; print(int(read_line()) + n); n / 0;")

    def steps(self, *arguments, **options):
        result = self.ite("run", *arguments, "--stats", "--diagnostics=json", **options)
        return json.loads(result.stderr.splitlines()[-1])["steps"]

    def test_all_formats_give_the_steps_and_their_geometric_mean(self):
        options = ("set", "--pass", FIRST, "--pass", "cat # a, b")
        first, same = self.ite_json("measure", *options)["results"]
        self.assertEqual([(p["before"], p["after"]) for p in first["programs"]], [(5, 3), (6, 5)])
        self.assertEqual(self.steps("set/a.ite"), 5)
        self.assertAlmostEqual(first["geometric_mean"], math.sqrt(3 / 5 * 5 / 6))
        self.assertEqual(same["geometric_mean"], 1)
        rows = list(csv.reader(io.StringIO(self.ite("measure", *options, "--format=csv").stdout)))
        self.assertEqual(rows[1], ["set/a.ite", str(FIRST), "5", "3", "0.6000", "passed"])
        self.assertEqual(rows[-1], ["geometric mean", "cat # a, b", "", "", "1.0000", "passed"])
        text = self.ite("measure", *options).stdout
        self.assertRegex(text, r"set/a.ite +5 +3 +0.60 +5 +1.00\n.*\ngeometric mean +0.71 +1.00\n")

    def test_a_wrong_pass_is_told_why_and_gets_no_mean(self):
        endless = '{"format":"ite-cfg","version":1,"functions":[{"name":"<top>","blocks":'
        endless += '[{"id":"a","edges":[{"to":"a"}]}]}]}'
        for command, problem in (
            ("""sed 's/"+"/"-"/'""", "prints something else"),
            ("""sed 's|"/"|"*"|'""", "the run should fail: division by zero"),
            (f"echo '{endless}'", "step limit"),
            ("echo oops >&2; exit 3", "ended with status 3\noops"),
            ("true", "wrote nothing"),
            ("echo debugging; cat", "not JSON"),
        ):
            with self.subTest(command):
                options = ("set", "--pass", "cat", "--pass", command)
                right, wrong = self.ite_json("measure", *options, status=1)["results"]
                self.assertEqual((right["geometric_mean"], wrong["geometric_mean"]), (1, None))
                self.assertIn(problem, wrong["programs"][1]["problem"])

    def test_a_program_that_is_wrong_by_itself_blames_no_pass(self):
        for source, problem in (
            ("print(x);", "not declared"),
            ("print(1); // expect: 2", "expected: 2"),
            ("while true {}", "does not end"),
        ):
            self.write("set/c.ite", source)
            result = self.ite("measure", "set", "--pass=cat", "--max-steps=1000", status=1)
            self.assertRegex(result.stdout, f"(?s)FAIL set/c.ite before any pass\n.*{problem}")

    def test_our_own_passes_take_the_steps_of_their_graphs(self):
        program = PROGRAMS / "tac_collatz.ite"
        lists = ("--passes", "dead-code", "--pass", "cat", "--passes", "constants,copies,dead-code")
        results = self.ite_json("measure", program, *lists)["results"]
        self.assertEqual([result["pass"] for result in results], list(lists[1::2]))
        graph = self.ite("opt", program, "--passes", lists[-1], "--format", "json").stdout
        self.assertEqual(
            results[2]["programs"][0]["after"], self.steps("-", "--as=cfg", stdin=graph)
        )
        (default,) = self.ite_json("measure", program)["results"]
        self.assertEqual(default["programs"][0]["after"], self.steps(program, "-O"))
        self.assertIn("dead-code", self.ite("measure", program, "--passes=dead", status=2).stderr)

    def test_no_program_is_overwritten(self):
        self.ite("measure", "set", "--pass=cat", "--format=csv", "-o", "set/a.ite", status=2)

    def test_the_first_pass_is_right_on_the_programs_that_ship(self):
        (result,) = self.ite_json("measure", PROGRAMS, "--pass", FIRST)["results"]
        self.assertLess(result["geometric_mean"], 0.95)
