"""`ite grade` says right or wrong only for certain, and helps before the deadline."""

import json
from pathlib import Path
from xml.etree import ElementTree

from grading import ASSIGNMENTS, GradingTest
from support import ROOT, needs_solutions

POWER = (ROOT / "tests/data/marks/live-power/task.ite").read_text()
ROWS = "B0 {n base} {n base result}\nB1 {n base result} {n base result}\n"
ROWS += "B2 {n base result} {n base result}\nB3 {result} {}\n"


class Verdicts(GradingTest):
    def test_each_sample_gets_a_verdict_that_its_folder_names(self):
        samples = sorted((ROOT / "tests/data/marks").glob("*/*/*"))
        self.assertGreaterEqual(len(samples), 12)
        for sample in samples:
            with self.subTest(sample):
                (verdict,) = self.verdicts(sample, assignment=sample.parent.parent)
                self.assertIn(verdict, sample.parent.name.split("-or-"))

    def test_a_hidden_test_quotes_what_it_did_not_read(self):
        self.set_tests(POWER + "// visibility: hidden")
        for answer, quoted in {
            ROWS.replace("{result}", "{same}"): "line 4: `same`",
            ROWS + "B4 {} {}": "a block that power does not have",
            ROWS + "B3 {n} {}": "again, and differently",
            ROWS.replace("{result} {}", "{result}"): "one cell for each column",
            ROWS.replace("{}", "{"): "`{`",
            ROWS + "n": "`n` stands in no row",
            "Block | Ausgang | Eingang\n" + ROWS: "names no column",
            "Block Ausgang Eingang\n\nHomework 3\n" + ROWS: "names no column",
            ROWS.replace("B3", "the last"): "the table lacks cells",
            "B0\t\tn\t\tn\nB3\t\tn": "only more tabs",
            ROWS * 20000: "far longer",
            "Block | Aus | Ein\nin[B3] = result\n" + ROWS: "names no column",
            "I ran out of time": "`I ran out of time`",
        }.items():
            (test,) = self.grade({"t.txt": answer})
            self.assertEqual((test["verdict"], test["score"]), ("unread", 0), quoted)
            self.assertIn(quoted, test["output"])
            self.assertIn("in the form `B0: in = {...}, out = {...}`", test["output"])

    def test_a_mistake_beside_a_remark_is_still_a_mistake(self):
        self.set_tests(POWER)
        self.assertEqual(self.verdicts({"t.txt": f"Name: Ada\n{ROWS}\nThanks!"}), ["right"])
        for above in ("Ada Lovelace\n", "The live in and out sets are:", "entry | - | {n}"):
            self.assertEqual(self.verdicts({"t.txt": f"{above}\n{ROWS}"}), ["right"], above)
        answer = "Name: Ada\n" + ROWS.replace(" base", "")
        (test,) = self.grade({"t.txt": answer})
        self.assertEqual((test["verdict"], test["score"]), ("wrong", 0.68))
        self.assertIn("13 of 19 facts are right", test["output"])

    def test_a_fact_in_another_notation_is_not_called_wrong(self):
        program = "func f(a, b) { var k := 1; print(a + b, a * b); return k; }"
        for analysis, cell, verdict in (
            ("available", "a+b, a*b", "right"),
            ("available", "b+a, a*b", "unread"),
            ("available", "a+b", "wrong"),
            ("constants", "k = 1, a = NAC", "unread"),
            ("constants", "k = 1, a = 7", "wrong"),
            ("reaching", "d1, d2", "unread"),
        ):
            self.set_tests(f"// answer: a analyze {analysis}\n{program}")
            self.assertEqual(self.verdicts({"a": f"B0 | - | {cell}"}), [verdict], cell)

    def test_outcomes_in_a_sentence_are_unread(self):
        self.set_tests("// answer: a orders\nvar a := 1; print(a + (a := 5));")
        for answer in ("6 or 10", "6, 10", "- 6\n- 10", "1. 6\n2. 10"):
            self.assertEqual(self.verdicts({"a": answer}), ["unread"], answer)
        self.assertEqual(self.verdicts({"a": "6\n-2.5"}), ["wrong"])

    def test_a_file_that_is_not_utf8_is_unread(self):
        self.set_tests("// run: a\n// expect: é", '// answer: a output\nprint("é");')
        for contents in ('print("é");'.encode("latin-1"), 'print("é");'.encode("utf-16")):
            self.assertEqual(self.verdicts({"a": contents}), ["unread"] * 2)

    def test_orders_that_were_not_all_tried_are_unread(self):
        program = "var c := 0; func next() { return c += 1; }\n" + "next() - next();\n" * 12
        self.set_tests("// run: s.ite\n// orders: all\n// expect: 24")
        self.assertEqual(self.verdicts(program + "print(c);"), ["unread"])
        self.assertEqual(self.verdicts(program + "print(0);"), ["wrong"])
        self.write("many.ite", program + "// orders: all\n")
        self.assertIn("not enough", self.ite("test", "many.ite", status=1).stdout)

    def test_every_report_keeps_unread_apart_from_wrong(self):
        self.set_tests(POWER)
        self.lay_out("class", {"ada": ROWS, "bob": ROWS.replace(" base", ""), "eve": "B0 ? ?"})

        def report(name):
            paths = ("class/ada", "class/bob", "class/eve")
            return self.ite("grade", "hw", *paths, "--format", name, status=1).stdout

        self.assertIn("eve: 0 of 1, with 1 unread\n  UNREAD t00.ite", report("text"))
        self.assertRegex(report("text"), r"failed:\n +1  t00.ite\nunread.*\n  eve: t00.ite\n$")
        last_column = [line.split(",")[-1] for line in report("csv").splitlines()]
        self.assertEqual(last_column, ["unread", "0", "0", "1"])
        submissions = json.loads(report("json"))["submissions"]
        verdicts = [submission["tests"][0]["verdict"] for submission in submissions]
        self.assertEqual(verdicts, ["right", "wrong", "unread"])
        _, bob, eve = ElementTree.fromstring(report("junit"))
        self.assertEqual(
            (bob[0][0].tag, eve[0][0].tag, eve.get("errors")), ("failure", "error", "1")
        )
        self.assertIn("hand in again", self.grade(Path("class/eve"))[0]["output"])

    def test_output_that_is_run_together_is_unread(self):
        self.set_tests("// answer: a output\nprint(1); print(3, 4); print(6);")
        for answer, verdict in (("1 3 4 6", "unread"), ("1,3,5,6", "unread"), ("3 4", "wrong")):
            self.assertEqual(self.verdicts({"a": answer}), [verdict], answer)

    def test_the_blocks_may_stand_in_any_titled_column(self):
        self.set_tests(POWER)
        every = "{n, base, result}"
        rows = [("out", "Block", "in"), (every, "B0", "{n, base}"), (every, "B1", every)]
        rows += [(every, "B2", every), ("", "B3", "result")]
        for form in ("| {} | {} | {} |", "{}|{}|{}", '"{}","{}","{}"', "{}\t{}\t{}", "{};{};{}"):
            table = "\n".join(form.format(*row) for row in rows)
            self.assertEqual(self.verdicts({"t.txt": table}), ["right"], table)
            self.assertEqual(self.verdicts({"t.txt": table.replace("{n, base}", "n")}), ["wrong"])
        table = "\n".join(map("|".join, [*rows[:-1], ("B3", "-", "result")]))
        self.assertEqual(self.verdicts({"t.txt": table}), ["unread"])

    def test_output_is_aligned_as_a_diff_does(self):
        self.set_tests("// answer: a output\n// points: 10\nfor i in range(10) { print(i); }")
        for lines, score, told in (
            ("123456789", 9, "a line is missing at the start"),
            ("1234x56789", 9, "line 5 does not belong: x"),
            ("x12356780", 7, "a line is missing after line 4"),
        ):
            (test,) = self.grade({"a": "\n".join(lines)})
            self.assertEqual(test["score"], score, lines)
            self.assertIn(told, test["output"])


class Sheets(GradingTest):
    def test_a_sheet_is_wrong_when_blank_and_right_when_filled_in(self):
        for name, blank, filled in (
            ("t.txt", "|                 |                 |", "| {} | {} |"),
            ("t.csv", ",,", ',"{}","{}"'),
            ("deep/t.tsv", "\t\t", "\t{}\t{}"),
        ):
            self.set_tests(POWER.replace("t.txt", name))
            self.ite("grade", "hw", "--sheets", "sheets")
            sheet = (self.folder / "sheets" / name).read_text()
            (test,) = self.grade({name: sheet})
            self.assertEqual((test["verdict"], test["score"]), ("wrong", 0))
            every = "n, base, result"
            for cells in (("n, base", every), (every, every), (every, every), ("result", "")):
                sheet = sheet.replace(blank, filled.format(*cells), 1)
            self.assertEqual(self.verdicts({name: sheet}), ["right"], sheet)

    def test_tasks_may_share_a_file(self):
        self.set_tests(POWER, POWER.replace("live", "dominators"), POWER)
        self.ite("grade", "hw", "--sheets", "sheets")
        self.assertEqual((self.folder / "sheets/t.txt").read_text().count(" of power"), 2)
        tables = [self.ite("analyze", name, "hw/t00.ite").stdout for name in ("dominators", "live")]
        self.assertEqual(self.verdicts({"t.txt": "\n".join(tables)}), ["right"] * 3)

    def test_no_work_is_overwritten(self):
        for _ in range(2):
            self.ite("grade", ASSIGNMENTS / "answer", "--sheets", "sheets")
        self.write("sheets/live.txt", "my work")
        (self.folder / "sheets/output.txt").unlink()
        result = self.ite("grade", ASSIGNMENTS / "answer", "--sheets", "sheets", status=2)
        self.assertIn("live.txt exists", result.stderr)
        self.assertEqual((self.folder / "sheets/live.txt").read_text(), "my work")
        self.assertFalse((self.folder / "sheets/output.txt").exists())

    @needs_solutions
    def test_the_solution_check_names_tasks_that_tell_too_little(self):
        for task, answer, warning in (
            ("analyze available\nprint(1);", "B0 - -", "a table with nothing in its cells"),
            ("analyze live --function f\nfunc f(n) { while true { print(n); } }", None, "swapped"),
            ("orders\nprint(1 + 2);", "3", "tries only left to right"),
        ):
            self.set_tests(f"// answer: a {task}")
            table = answer or self.ite("analyze", "live", "hw/t00.ite").stdout
            self.lay_out("solution", {"a": table})
            self.assertIn(warning, self.ite("grade", "hw", "--solution", "solution").stdout)
        good = ASSIGNMENTS / "answer"
        self.assertNotIn("warning", self.ite("grade", good, "--solution", good / "solution").stdout)
