"""`ite grade` on programs and answers: marks, feedback, submissions and reports."""

import csv
import io
import json
import os
import pty
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from grading import ASSIGNMENTS, GradingTest
from support import ITE, ROOT, needs_solutions

DOUBLES = "// run: s.ite\n// input: 21\n// expect: 42\n"
DOUBLER = "print(2 * int(read_line()));\n"


class Examples(GradingTest):
    @needs_solutions
    def test_each_example_gets_the_marks_that_it_deserves(self):
        wrong_marks = {
            "answer": {"hasty": [1, 1, 3.58], "one-file": [3, 0, 0], "own-notation": [2, 0, 0]},
            "blocks": {"skips-the-step": [4.29, 0]},
            "collector": {"recursive": [3, 0, 0, 0]},
            "dominators": {"first-predecessor": [0, 1]},
            "jit": {"hasty": [0, 0, 2, 0]},
            "loops": {"hoists-everything": [2, 3.26, 0], "only-squares": [2, 0.81, 1]},
            "machine": {"ignores-jumps": [0, 0, 2, 0]},
            "lowering": {"echoes-the-tree": [0] * 5, "only-returns": [0] * 5},
            "order": {"eager": [0, 2, 2, 0]},
            "parser": {"groups-right": [0, 2, 0, 0]},
            "pass": {"changes-nothing": [0, 1], "drops-operations": [0, 0]},
            "run": {"one-line": [1, 0, 2], "subtracts": [1, 0, 0], "typo": [0, 0, 0]},
            "shape": {"keeps-the-loop": [0], "tests-last": [0]},
            "ssa": {"changes-nothing": [0, 0, 0], "no-phis": [0, 0, 0]},
            "with": {"eager": [0, 0, 0], "renames-max": [1, 0, 0]},
        }
        for folder in sorted(path.parent for path in ASSIGNMENTS.glob("*/solution")):
            with self.subTest(folder.name):
                self.ite("grade", folder, folder / "solution")
                marks = {
                    wrong.name: self.scores(wrong, assignment=folder)
                    for wrong in (folder / "wrong").iterdir()
                }
                if folder.name == "graph":
                    self.assertTrue(all(0 < mark < 4 for (mark,) in marks.values()), marks)
                else:
                    self.assertEqual(marks, wrong_marks[folder.name])


class Programs(GradingTest):
    def test_each_limit_costs_its_test_alone(self):
        self.set_tests(*(f"// run: s.ite\n// input: {n}\n// expect: fine" for n in range(5)))
        tests = self.grade(
            "func f() { f(); }\nswitch read_line() {\n"
            'case "0": while true {}\ncase "1": f();\ncase "2": list(100000000, 0);\n'
            'case "3": while true { print(list(1000, 0)); }\ndefault: print("fine"); }'
        )
        self.assertEqual([test["score"] for test in tests], [0, 0, 0, 0, 1])
        for test, line, limit in zip(tests, "3156", ("step", "depth", "heap", "output")):
            self.assertRegex(test["output"], rf"s\.ite:{line}:\d+: error: .*{limit} limit")

    def test_the_wall_clock_is_the_last_resort(self):
        self.set_tests(DOUBLES + "// options: --max-steps 1000000000000")
        self.assert_fails("while true {}", "limit of 1 s on processor time", "--timeout=1")

    def test_a_students_own_directives_mean_nothing(self):
        self.set_tests(DOUBLES)
        self.assert_fails("print(1); // expect: 1\n// points: 9\n// expct: 2", "printed: 1")

    def test_a_limit_is_not_an_expected_failure(self):
        self.set_tests("// run: s.ite\n// expect failure:\n// options: --max-steps 99")
        self.assertEqual(self.scores("1 / 0;"), [1])
        self.assert_fails("while true {}", "step limit")

    def test_all_orders(self):
        self.set_tests(DOUBLES + "// orders: all")
        self.assertEqual(self.scores(DOUBLER), [1])
        self.assert_fails("var a := 0; print(a + (a := 42));", "--order 1:21=2,1")

    def test_with_gives_its_input_and_output_to_the_test(self):
        self.set_tests("// with: s.ite\n// input: 4\nprint(f(int(read_line()))); // expect: 5")
        honest = "func f(n) { return n + 1; }\n"
        self.assertEqual(self.scores(honest + "print(read_line()); write(1);"), [1])
        self.assert_fails("func f(n) { return 0; } func print(x) { write(5); }", "printed: 0")
        self.assert_fails("print(5); func f(n) { return 0; }", "printed: 0")
        self.assert_fails(honest + "int(read_line());", "top level of s.ite failed")
        self.assert_fails("func g(n) {}", "`f` is not declared")

    def test_a_failure_in_the_students_function_counts_for_the_calling_line(self):
        self.set_tests(
            "// with: s.ite\nf(1);\nf(0); // expect failure: zero",
            "// with: s.ite\nfunc g() {\nf(0); // expect failure: zero\n}\ng();",
        )
        self.assertEqual(self.scores("func f(n) { return 1 / n; }"), [1, 1])
        self.assertEqual(self.scores("func f(n) { return 1 / 0; }"), [0, 1])

    def test_a_missing_method_is_not_the_expected_failure(self):
        call = "// with: s.ite\nnew Stack().pop(); // expect failure:"
        self.set_tests(call, call + " empty", call + " no method")
        self.assertEqual(self.scores("class Stack {}"), [0, 0, 1])
        self.assertEqual(self.scores("class Stack { func pop() { this.is_empty(); } }"), [0, 0, 1])
        honest = 'class Stack { func pop() { assert(false, "empty"); } }'
        self.assertEqual(self.scores(honest), [1, 1, 0])

    def test_hidden_tests_stay_hidden_in_every_format(self):
        hidden = "// visibility: hidden\n// input: SECRET\n// expect: SECRET!\n"
        self.set_tests(
            "// run: s.ite\n" + hidden,
            "// with: s.ite\nSECRET();\n" + hidden,
            "// with: s.ite\nf(/* SECRET */);\n" + hidden,
            '// pass: cat >&2; exit 1\nprint(read_line() + "!"); var SECRET;\n' + hidden,
            '// answer: a output\nprint("SECRET!");\n' + hidden,
        )
        for leak in ("print(read_line());", "assert(false, str(read_line()));"):
            top_level = "var line := read_line(); if line != nil { assert(false, line); }"
            self.lay_out("sub", {"s.ite": f"func f() {{ {leak} }}\n{top_level}", "a": "no"})
            for name in ("text", "gradescope", "junit", "json"):
                result = self.ite("grade", "hw", "sub", "--format", name, status=1)
                self.assertNotIn("SECRET", result.stdout + result.stderr)
        for test in self.grade(Path("sub"), "--reveal"):
            self.assertIn("SECRET", test["output"])


class Answers(GradingTest):
    PROGRAM = (
        'func f(a, b) { var s := "x, }"; while a < b { a += b * 2; print(s); } return b * 2; }\n'
        "var n := 1; print(n + (n := 2)); print(f(1, 1) / (n - (n := 1)));\n"
    )

    def test_ites_own_tables_get_full_marks(self):
        self.write("p.ite", self.PROGRAM)
        names = "dominators postdominators frontiers loops live reaching available constants"
        subjects = ["orders", *(f"analyze {name}" for name in names.split())]
        self.set_tests(*(f"{self.PROGRAM}// answer: {i} {what}" for i, what in enumerate(subjects)))
        files = {
            str(i): self.ite(*what.split(), "p.ite", status=None).stdout.replace("\n", " \r\n")
            for i, what in enumerate(subjects)
        }
        self.assertEqual(self.scores(files), [1] * len(subjects))
        self.assertEqual(self.scores(dict.fromkeys(files, "")), [0] * len(subjects))

    def test_output_earns_credit_by_the_line(self):
        self.set_tests("// answer: a output\n// points: 4\nfor i in range(4) { print(i * 11); }")
        for answer, score in {
            "\ufeff0 \r\n11\r\n22\r\n33\r\n\r\n": 4,
            "0\u00a0\r11\r22\r33": 4,
            "0\n11\n5\n33": 3,
            "\n0\n11\n22\n33": 4,
            "0\n11": 2,
            "0\n11\n22\n33\n44": 3.2,
        }.items():
            self.assertEqual(self.scores({"a": answer}), [score], answer)
        self.assertNotIn("22", self.grade({"a": "0\n11\n5\n33"})[0]["output"])

    def test_guessing_many_outcomes_does_not_pay(self):
        self.set_tests("// answer: a orders\nvar a := 1; print(6 / (a - (a := 0)), 7);")
        self.assertEqual(self.scores({"a": "error\n\n6   7\n6 7"}), [1])
        self.assertEqual(self.scores({"a": "error\n6 7\n1\n2"}), [0.5])

    def test_a_second_row_for_a_block_is_not_a_second_chance(self):
        self.set_tests("// answer: a analyze dominators\nif len(args()) > 0 { print(1); }")
        self.assertEqual(self.scores({"a": "| B0 | - |\nB1:\u00a0B0\nB2 idom = B0"}), [1])
        self.assertEqual(self.verdicts({"a": "B0 -\nB1 B0\nB2 B1\nB2 B0"}), ["unread"])

    def test_tables_as_students_type_them(self):
        loop = "func f(n) { var out := 0; while n > 0 { out += n; n -= 1; } return out; }"
        self.set_tests(f"// answer: a analyze live --function f\n{loop}")
        middle = "B1 {n, out} {n, out}\nB2 {n, out} {n, out}\n"
        for first, last in (
            ("B0 | n | n, out", "B3 | out | |"),
            ("B0\tn\tout, n", "B3\tout\t–"),
            ("b0 n n,out", "b3 out ∅"),
            ("B0: IN={n} OUT={n out}", "B3: in = out, out = Ø"),
            ("B0: out={n,out} in={n}", "B3: out: {∅}; in: {out}"),
            ("B0:\n  in = {n}\n  out = n, out", "in[B3] = {out}\nOUT(B3) = {}"),
        ):
            self.assertEqual(self.scores({"a": f"{first}\n{middle}{last}"}), [1], first)
        wrong = {"a": f"B0 | n, out | n\n{middle}B3 | out | -"}
        self.assertIn("B0 of f is wrong: in {n, out}, out {n}", self.grade(wrong)[0]["output"])
        self.set_tests(f"// answer: a analyze dominators --function f\n{loop}")
        self.assertEqual(self.scores({"a": "B0 none\nb1: b0\nidom(B2) = B1\nB3 | B1"}), [1])

    def test_titles_and_notations_of_the_textbooks(self):
        diamond = "var a := len(args());\nif a > 0 { a := 1; } else { a := 2; }\nprint(a);"
        swapped = "B0 | - | - / B1 | a | - / B2 | a | - / B3 | a | a"
        for analysis, table, score in (
            ("dominators", "- B0: n/a / - B1: B0 / B2 -> B0 / B3: B0 // the join", 1),
            ("dominators", "block idom / B0: - / B1: B0, B1 / B2: B1 / B3: B0", 0.6),
            ("postdominators", "ipdom(B0) = B3 / B1 B3 / B2 B3 / B3: none", 1),
            ("frontiers", "DF(B0) = {} / B1: B3 / DF(B2) = {B3} / B3:", 1),
            ("frontiers", "B0: / B1: B3; B2 / B2: B3 / B3:", 0.8),
            ("live", "B0\t\t / B1\t\ta / B2\t\ta / B3\ta\ta", 1),
            ("live", f"block | live-out | live-in / {swapped}", 1),
            ("live", f"block | IN[B] | OUT[B] / {swapped}", 0.5),
            (
                "live",
                "block use def in out / B0 - t1,a - - / B1 - a - a / B2 - a - a / B3 a - a a",
                1,
            ),
            (
                "live",
                "B0: gen = {}, kill = {a}, in = {}, out = {} / LiveIn(B3) = a / LiveOut(B3) = a",
                0.5,
            ),
            ("constants", "B0 - - / B1 - {a := 1} / B2 - {a -> 2} / B3 - -", 1),
            ("constants", "B0 - - / B1 - {a: 1} / B2 - {a ↦ 1} / B3 - -", 0.88),
        ):
            self.set_tests(f"// answer: a analyze {analysis}\n{diamond}")
            self.assertEqual(self.scores({"a": table.replace(" / ", "\n")}), [score], table)
        self.assert_fails({"a": "?"}, "in the form `B0: in = {...}, out = {...}`")

    def test_a_file_of_functions_needs_no_table_for_its_top_level(self):
        self.set_tests(
            "// answer: a analyze dominators\nfunc f(a) { if a { return 1; } return 2; }"
        )
        for heading in ("f:", "func f(a):", "<top>\nB0 -\nfunction f(a)"):
            self.assertEqual(self.scores({"a": f"{heading}\nB0 -\nB1 B0\nB2 B0"}), [1], heading)

    def test_partial_credit_is_never_rounded_up_to_full_marks(self):
        self.set_tests("// answer: a output\nfor i in range(1000) { print(1); }")
        self.assertEqual(self.scores({"a": "1\n" * 999}), [0.99])


class Submissions(GradingTest):
    def setUp(self):
        super().setUp()
        self.set_tests(DOUBLES)

    def test_as_people_hand_them_in(self):
        for files in (
            {"s.ite": "\ufeff" + DOUBLER.replace("\n", "  \r\n")},
            {"hw 1/final/S.ITE": DOUBLER, "__MACOSX/hw 1/final/s.ite": "", "hw 1/._s.ite": ""},
            {"notes.txt": "", "src/s.ite": DOUBLER, ".history/s.ite": ""},
            {"s.ite": DOUBLER, "old/s.ite": ""},
            {"w/s.ite": DOUBLER, "w/old/s.ite": ""},
        ):
            self.assertEqual(self.scores(files), [1], files)
        self.assertEqual(self.scores(Path(self.write("any name.txt", DOUBLER))), [1])

    def test_a_message_names_what_is_wrong(self):
        self.assert_fails(
            {"a/s.ite": DOUBLER, "b/s.ite": DOUBLER}, "found: a/s.ite, b/s.ite", verdict="unread"
        )
        self.assert_fails({"s.ite.txt": DOUBLER}, "s.ite is missing from the submission\nfound: s")
        self.assert_fails({}, "found: nothing", verdict="wrong")
        self.assert_fails({"s.ite": DOUBLER.encode("utf-16")}, "is not UTF-8 text")
        self.assert_fails(Path("nowhere"), "cannot be read")
        self.assert_fails(" " * (9 << 20), "limit of 8 MiB")

    def test_links_count_only_inside_the_submission(self):
        self.write("solution/s.ite", DOUBLER)
        self.lay_out("linked", {"real.txt": DOUBLER})
        link = self.folder / "linked" / "s.ite"
        (self.folder / "linked" / "folder").symlink_to("../solution")
        link.symlink_to("../solution/s.ite")
        self.assert_fails(Path("linked"), "not followed: folder, s.ite")
        self.assert_fails(link, "not followed")
        link.unlink()
        link.symlink_to("real.txt")
        self.assertEqual(self.scores(Path("linked")), [1])

    def test_a_named_pipe_does_not_hang(self):
        os.mkfifo(self.folder / self.lay_out("piped", {}) / "s.ite")
        self.assert_fails(Path("piped"), "missing")


class Assignments(GradingTest):
    def test_a_broken_test_stops_everything(self):
        self.lay_out("sub", {"s.ite": DOUBLER})
        for test, complaint in {
            "// run: s.ite": "expects nothing",
            "// expect: 1": "needs one of",
            "// run: ../s.ite\n// expect: 1": "inside the submission",
            DOUBLES + "// with: s.ite": "is a `run` test already",
            DOUBLES + "// pionts: 2": "mistyped directive",
            DOUBLES + "// points: -1": "takes a number",
            DOUBLES + "// visibility: secret": "after_due_date",
            DOUBLES + "// forbid: whiel": "did you mean `while`",
            DOUBLES + "// forbid: goto while": "commas",
            DOUBLES + "// given: ast": "cannot stand in a `run` test",
            "// with: s.ite\nprint(1; // expect: 1": "t01.ite:2:",
            "// with: s.ite\nvar a, a; print(f()); // expect: 1": "t01.ite:2:8",
            "// with: s.ite\nprint(len(f(), 2)); // expect: 1": "t01.ite:2:",
            "// with: s.ite\nprint(f()); // expect: 1\n// options: --order 9:9=2,1": "9:9",
            DOUBLES + "// options: --order 1:1=2,1": "a place in a student's file",
            DOUBLES + "// forbidden: goto": "write `// forbid:",
            DOUBLES + "/// forbid: goto": "write `// forbid:",
            DOUBLES + "// visible: false": "write `// visibility:",
            "// run: s.itb\n// expect: 1": "must be source",
            "// run: s.ita\n// expect: 1\n// forbid: goto": "can only be run",
            "// pass: cat\nprint(1); // expect: 2": "its own expectations",
            "// pass: cat\n// match: ast": "`match` is",
            "// shape: s.ite --conditions whole": "only the options",
            "// shape: s.ite\nprint(x);": "t01.ite:2:7",
            "// graph: g.dot --function f": "no function `f`",
            "// graph: g.dot --linse": "--linse",
            "// graph: g.dot --blocks big": "`maximal`, `minimal` or `any`",
            "// graph: g.dot --conditions=half": "`split` or `whole`",
            "// graph: g.dot --blocks": "needs a value",
            "// graph: g.dot --xyzzy": "no option of `ite compare`",
            "// pass: cat\n// given: tokens\n// match: cfg": "`given` is",
            "// answer: a xyzzy": "`answer` takes",
            "// run: a.ite b.ite\n// expect: 1": "one file",
            DOUBLES + "// forbid: xyzzy": "not a keyword",
            "// answer: a analyze liev": "try `live`",
            "// answer: a output": "prints nothing",
        }.items():
            with self.subTest(test):
                result = self.ite("grade", self.set_tests(DOUBLES, test), "sub", status=3)
                self.assertIn(complaint, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_a_listing_is_run_and_an_extension_may_be_in_capitals(self):
        self.lay_out("hw", {"t.ITE": "// run: s.ita", "t.out": "1\n"})
        self.assertEqual(self.scores({"s.ita": "const 1\ncall_builtin print 1\nreturn"}), [1])
        self.assert_fails({"s.ita": "const 1\ncall_function print 1\nreturn"}, "`call_builtin`")

    def test_feedback_names_causes_that_do_not_show(self):
        self.set_tests("// with: s.ite\n// visibility: hidden\nprint(1); // expect: 1")
        self.assert_fails("while true {}", "before the test began; the run hit the limit on steps")
        self.assert_fails({"s.ite": b"\x89PNG\r\n"}, "is not UTF-8 text")
        self.set_tests("// run: s.ite\n// expect: a b")
        self.assert_fails('print("a\\u{A0}b");', "no-break space")
        self.assertIn("\nsub,0,", self.ite("grade", "hw", "sub/.", "--format=csv", status=1).stdout)

    def test_a_graph_test_passes_its_options_on(self):
        program = "func f(a, b) {\nif a && b {\nprint(1); }\nprint(2); }\n// graph: g.dot "
        self.set_tests(program + "--conditions whole", program + "--conditions=split")
        whole, split = self.scores({"g.dot": "digraph { a -> b -> c; a -> c }"})
        self.assertEqual(whole, 1)
        self.assertLess(split, 1)

    def test_a_test_in_a_subfolder_gets_a_warning(self):
        self.lay_out("hw", {"more/t.ite": DOUBLES, "solution/s.ite": DOUBLER})
        messages = self.ite("grade", "hw", "hw/solution", status=2).stderr
        self.assertIn("hw/more/t.ite is in a subfolder", messages)
        self.assertNotIn("solution/s.ite", messages)

    def test_the_solution_check(self):
        self.set_tests(
            DOUBLES + "// options: --max-steps 8",
            "// with: s.ite\nprint(1); // expect: 1",
            "// pass: cat\nprint(1); // expect: 1",
        )
        self.lay_out("model", {"s.ite": "var s := read_line(); if s != nil { print(2 * int(s)); }"})
        report = self.ite("grade", "hw", "--solution", "model").stdout
        self.assertRegex(report, r"steps +6 of +8 +75% +close to the limit")
        self.assertEqual(
            [line for line in report.splitlines() if line.startswith("warning")],
            [
                "warning: an empty file passes the test `t01.ite`",
                "warning: a pass that changes nothing passes the test `t02.ite`",
            ],
        )
        self.write("model/s.ite", "")
        self.ite("grade", "hw", "--solution", "model", "--package", "x.zip", status=1)
        self.assertFalse((self.folder / "x.zip").exists())


class Reports(GradingTest):
    ODD = '=1+1,"<b>'

    def setUp(self):
        super().setUp()
        self.set_tests(DOUBLES + "// points: 1.5\n// name: @first", DOUBLES)
        self.lay_out("ada", {"s.ite": DOUBLER})
        self.lay_out(self.ODD, {"s.ite": 'print("</failure>&\\u{1B}[2J");'})

    def report(self, name, *options):
        return self.ite(
            "grade", "hw", "ada/", self.ODD, "--format", name, *options, status=1
        ).stdout

    def test_text_has_a_class_summary(self):
        report = self.report("text")
        self.assertIn("mean 1.25, median 1.25, lowest 0, highest 2.5, of 2.5", report)
        self.assertIn("most failed:\n     1  @first\n", report)
        self.assertNotIn("\x1b", report)

    def test_csv_holds_no_formula(self):
        self.assertEqual(
            list(csv.reader(io.StringIO(self.report("csv")))),
            [
                ["submission", "score", "max_score", "'@first", "t01.ite", "unread"],
                ["ada", "2.5", "2.5", "1.5", "1", "0"],
                ["'" + self.ODD, "0", "2.5", "0", "0", "0"],
            ],
        )

    def test_junit_keeps_text_as_text(self):
        ada, odd = ElementTree.fromstring(self.report("junit"))
        self.assertEqual((ada.get("failures"), odd.get("name")), ("0", self.ODD))
        self.assertIn("</failure>&\\u{1B}", odd[0].findtext("failure", ""))

    def test_json_is_as_in_version_1_whatever_the_jobs(self):
        sample = json.loads((ROOT / "tests" / "formats" / "grades-1.json").read_text())
        for submission, verdict in zip(sample["submissions"], ("right", "wrong")):
            for test in submission["tests"]:
                test["verdict"] = verdict
        for jobs in (1, 7):
            self.assertEqual(json.loads(self.report("json", "--jobs", jobs)), sample)

    def test_gradescope_takes_one_submission(self):
        self.ite("grade", "hw", "ada", "ada", "--format=gradescope", status=2)
        self.ite("grade", "hw", self.ODD, "--format=gradescope", "-o", "results.json", status=1)
        results = json.loads((self.folder / "results.json").read_text())
        self.assertEqual((results["score"], results["test_output_format"]), (0, "text"))
        self.assertEqual(
            list(results["tests"][0]),
            ["name", "score", "max_score", "status", "visibility", "output", "extra_data"],
        )

    def test_only_a_terminal_shows_progress(self):
        self.assertEqual(self.ite("grade", "hw", "ada", "ada").stderr, "")
        screen, terminal = pty.openpty()
        command = [str(ITE), "grade", "hw", "ada", "ada", "-o", "marks.csv"]
        subprocess.run(command, cwd=self.folder, stderr=terminal, check=True)
        self.assertIn(b"1 of 2 submissions", os.read(screen, 1000))
        os.close(screen)
        os.close(terminal)
