"""Answers as students lay them out: a layout is never a mistake, and a remark hides none."""

from grading import GradingTest

LOOP = "func f(n) { print(n); while n > 0 { n := n - 1; } return n; }"
LIVE = "".join(f"B{b} | n | {'n' if b < 3 else '-'}\n" for b in range(4))


class Layouts(GradingTest):
    def check(self, task, program, cases):
        """A case is an answer, its verdict, and a part of the feedback."""
        self.set_tests(f"// answer: a {task}\n{program}")
        for answer, verdict, told in cases:
            with self.subTest(answer):
                (test,) = self.grade({"a": answer})
                self.assertEqual(test["verdict"], verdict, test["output"])
                self.assertIn(told, test["output"])
                self.assertNotIn("ite analyze", test["output"])

    def test_what_is_around_an_output_is_unread(self):
        cases = [
            ("Output:\n1\n2\n3", "unread", "line 1"),
            ("$ ite run\n1\n2\n3", "unread", "line 1"),
            ("```\n1\n2\n3\n```", "unread", "line 1"),
            ("1\n2 // why\n3", "unread", "line 2"),
            ("1: 1\n2: 2\n3: 3", "unread", "line 1"),
            ("  1\n  2\n  3", "unread", "indented"),
            ("1\n\n2\n\n3", "unread", "blank line"),
            ("0\n1\n2\n3", "wrong", "3 of 4"),
            ("1\n2\n3\ndone", "wrong", "3 of 4"),
            ("1\n\n2\n3", "wrong", "3 of 4"),
            ("2\n3", "wrong", "2 of 3"),
        ]
        self.check("output", "print(1); print(2); print(3);", cases)

    def test_outcomes_with_other_line_breaks_are_unread(self):
        cases = [
            ("1\n2\n3\n\n2\n1\n4", "unread", "line 1"),
            ("1\n2\n3\n2\n1\n3", "unread", "line 1"),
            ("1 2 3 2 1 3", "unread", "line 1"),
            ("1 2 3\n\n2 1 3", "right", ""),
            ("1 2 3\n2 1 4", "wrong", "1 of 2"),
        ]
        self.check("orders", "func p(x) { print(x); return x; } print(p(1) + p(2));", cases)

    def test_tables(self):
        cases = [
            (LIVE, "right", ""),
            (LIVE.replace("B1 | n | n", "B1：in = {n}，out = {n}"), "right", ""),
            (LIVE.replace("B1 | n | n", "B1: in = out = {n}"), "unread", "line 2"),
            (LIVE.replace("n", "N"), "unread", "letter case"),
            ("(out comes first, then in)\n" + LIVE, "unread", "line 1"),
            (LIVE + "Correction: n is also in the out of B3", "unread", "line 5"),
            (LIVE + "B0 | - | -", "unread", "final table"),
        ]
        self.check("analyze live", LOOP, cases)

    def test_dominators(self):
        cases = [
            ("block,idom\nB1,B0\nB2,B1\nB3,B1", "right", ""),
            ("block,idom\nB0,-\nB2,B1\nB3,B1", "wrong", "B1 of f is missing"),
            ('block,idom\nB0,B0\nB1,"B0, B1"\nB2,"B0, B1, B2"', "unread", "whole sets"),
            ("block,idom,dom\nB0,,B0\nB1,B0,B1\nB2,B1,B2\nB3,B1,B3", "unread", "disagree"),
            ("Dominators of f\nblock,idom\n0,-\n1,0", "unread", "line 3"),
            ("idom(B0) = undefined", "unread", "`-` means none"),
        ]
        self.check("analyze dominators", LOOP, cases)

    def test_a_sheet_has_a_key_that_does_not_count(self):
        self.set_tests(
            "// answer: a output\nprint(1);",
            "// answer: b orders\nprint(1);",
            f"// answer: c.csv analyze reaching\n{LOOP}",
        )
        self.ite("grade", "hw", "--sheets", "sheets")
        sheets = {path.name: path.read_text() for path in (self.folder / "sheets").iterdir()}
        self.assertIn("x@entry", sheets["c.csv"])
        self.assertIn("no name", sheets["a"])
        self.assertEqual(self.verdicts(sheets), ["wrong"] * 3)
        filled = sheets | {name: sheets[name] + "1\n" for name in "ab"}
        self.assertEqual(self.verdicts(filled), ["right", "right", "wrong"])

    def test_an_endless_program_has_no_outcome_to_agree_on(self):
        self.write("p.ite", "while true {}")
        self.assertIn(
            "did not end", self.ite("orders", "p.ite", "--max-steps=99", status=None).stdout
        )
