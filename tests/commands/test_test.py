"""`ite test`: what makes a program pass, the reports, and --update."""

import json
import unittest
from xml.etree import ElementTree

from support import CommandTest

ORDER_DEPENDENT = "var a := 1;\nprint(a + (a := 5)); // expect: 6\n"


class TestCommand(CommandTest):
    def check(self, source, status, *options):
        return self.ite("test", self.write("t.ite", source), *options, status=status).stdout


class KindsOfFile(TestCommand):
    LISTING = "const 42\ncall_builtin print 1\nreturn\n"

    def test_a_listing_is_a_test(self):
        self.ite("test", self.write("t.ita", self.LISTING + "// expect: 41\n"), status=1)
        self.ite("test", "t.ita", "--update")
        self.assertEqual((self.folder / "t.ita").read_text(), self.LISTING + "// expect: 42\n")
        self.ite("test", "t.ita")
        self.write("long.out", "42\n")
        self.ite("test", self.write("long.ita", self.LISTING))
        self.ite("test", self.write("bad.ita", "pop // expect error: the stack holds 0\nreturn"))

    def test_a_listing_has_no_other_orders(self):
        for directive in ["// orders: all", "// options: --order rtl"]:
            result = self.ite("test", self.write("t.ita", self.LISTING + directive), status=1)
            self.assertIn("only one operand order", result.stdout)

    def test_what_an_editor_did_to_the_expected_output_is_named(self):
        for saved, cause in {
            "1\r2\r": "CR alone",
            "1\n2\n\n3\n": "(the end of the output)\n0 passed",
        }.items():
            self.write("t.out", saved)
            self.assertIn(cause, self.check("print(1); print(2);", 1).replace("\n\n", "\n"))

    def test_what_can_hold_no_comments_or_companions_is_refused(self):
        for path in ["-", self.write("t.json", "{}"), self.write("t.itb", "")]:
            self.assertIn("cannot be a test", self.ite("test", path, status=2).stderr)


class Expectations(TestCommand):
    def test_output_must_be_neither_more_nor_less(self):
        self.assertEqual(self.check("print(1); // expect: 1", 0), "1 passed, 0 failed\n")
        self.assertIn("printed: 2", self.check("print(1); print(2); // expect: 1", 1))
        self.assertIn("printed: (the end of the output)", self.check("// expect: 1", 1))
        self.assertIn('printed: ""', self.check("print(1); print(); // expect: 1", 1))

    def test_the_first_difference_comes_with_its_context(self):
        source = "for i in range(9) { print(i); }\n" + "".join(
            f"// expect: {line}\n" for line in "0123x"
        )
        self.assertEqual(
            self.check(source, 1).splitlines()[1:6],
            [
                "    line 5 of the output differs",
                "             3: 2",
                "             4: 3",
                "      expected: x",
                "       printed: 4",
            ],
        )

    def test_a_long_line_is_shown_where_it_differs(self):
        report = self.check(f'print("{"a" * 900}b"); // expect: {"a" * 900}c', 1)
        self.assertRegex(report, r"expected: \.\.\.a{40}c\n +printed: \.\.\.a{40}b\n")

    def test_only_exact_counts_trailing_spaces_and_the_last_newline(self):
        for program, complaint in (('print("a ");', '"a "'), ('write("a");', "end in a newline")):
            self.check(program + " // expect: a\n", 0)
            self.assertIn(complaint, self.check(program + " // expect: a\n// exact\n", 1))
        self.check('print(" a"); // expect: a', 1)
        self.check('print(" a "); // expect:  a \n// exact', 0)

    def test_look_alikes_in_strings_and_block_comments_do_not_count(self):
        self.check('var s := "\\" // expect: 1"; /* // expect: 2 */ print(3); // expect: 3', 0)

    def test_no_break_spaces_around_a_directives_name(self):
        self.check("print(1); //\u00a0expect:\u00a01", 0)

    def test_a_file_as_windows_saves_it(self):
        self.check("\ufeff// input: a \r\nprint(len(read_line())); // expect: 1\r\n// exact", 1)
        self.check("\ufeff// input: a \r\nprint(len(read_line())); // expect: 1\r\n", 0)

    def test_compile_errors_must_match_in_line_and_text(self):
        self.check("print(x); // expect error: x\nbreak; // expect error:", 0)
        self.assertIn("error on line 1", self.check("// expect error:\nprint(x);", 1))
        self.assertIn("contains `zebra`", self.check("print(x); // expect error: zebra", 1))
        self.assertIn("t.ite:2:1: error", self.check("print(x); // expect error:\nbreak;", 1))
        self.check("print(1); // expect error:", 1)
        self.check('print("open); // expect error:', 0)

    def test_failures_must_match_in_line_and_text(self):
        self.check("print(1); // expect: 1\nprint(1 / 0); // expect failure: zero", 0)
        self.check("// expect failure: zero\nprint(1 / 0);", 1)
        self.check("print(1 / 0); // expect failure: zebra", 1)
        self.check("print(1); // expect: 1\n// expect failure:", 1)
        self.assertIn("t.ite:1:9: error", self.check("print(1 / 0);", 1))

    def test_options_give_order_limits_and_arguments(self):
        self.check(ORDER_DEPENDENT + "// options: --order rtl", 1)
        self.check(ORDER_DEPENDENT + "// options: --order=ltr", 0, "--order", "rtl")
        self.check("// options: --max-steps 50\nwhile true {} // expect failure: step", 0)
        self.check('// options: -- 3 "a b"\nprint(args()); // expect: ["3", "a b"]', 0)

    def test_all_orders_names_the_order_that_fails(self):
        self.assertIn("--order 2:9=2,1", self.check(ORDER_DEPENDENT + "// orders: all", 1))
        self.check("// orders: all\n// input: 2\nprint(1 + int(read_line())); // expect: 3", 0)

    def test_collectors(self):
        self.check("// gc: mark-sweep, yet-to-come\nprint(1); // expect: 1", 0)
        self.assertIn("--gc mark-sweep", self.check("// gc: mark-sweep\nprint(1);", 1))
        self.assertIn("0 failed, 1 skipped", self.check("// gc: yet-to-come\nprint(1);", 0))

    def test_a_chosen_collector_applies_to_the_tests_that_allow_it(self):
        uses_freed = "var l := [1]; free(l); print(l); // expect: [1]\n"
        self.check(uses_freed, 0)
        self.check(uses_freed, 1, "--gc", "manual")
        self.assertIn("under --gc manual", self.check(uses_freed + "// gc: copying, manual", 1))
        self.assertIn("1 skipped", self.check(uses_freed + "// gc: copying", 0, "--gc", "manual"))

    def test_a_leak_is_only_a_warning(self):
        self.check("print([1]); // expect: [1]", 0, "--gc", "manual")

    def test_long_input_and_output_stand_in_files(self):
        self.write("t.in", "\ufeffa\r\nb")
        self.write("t.out", "\ufeffb\r\na\r\n")
        self.check("var a := read_line(); print(read_line()); print(a); // exact", 0)
        self.assertIn("keep either", self.check("// expect: b", 1))

    def test_mistyped_directives_are_reported(self):
        for comment, complaint in {
            "expcet: 1": "write `// expect: ...`",
            "options: --max-step 1": "did you mean `--max-steps`",
            "options: --max-steps": "needs a value",
            "options: 3": "after `--`",
            "orders: some": "only the word `all`",
            "gc: mark-swep": "did you mean `mark-sweep`",
        }.items():
            with self.subTest(comment):
                self.assertIn(complaint, self.check(f"// {comment}\n", 1))

    def test_an_endless_test_costs_only_itself(self):
        self.write("s/a.ite", "while true {}")
        self.write("s/b.ite", "print(1); // expect: 1")
        report = self.ite("test", "s", "--timeout", 1, status=1).stdout
        self.assertIn("limit of 1 s on processor time\n1 passed, 1 failed", report)

    def test_no_tests_is_wrong_usage(self):
        self.write("s/notes.txt", "")
        self.assertIn("holds no .ite file", self.ite("test", "s", status=2).stderr)
        self.assertIn("cannot read", self.ite("test", "missing", status=2).stderr)


class Reports(CommandTest):
    def report(self, name, *options):
        self.write("s/a#1.ite", "print(1); // expect: 1")
        self.write("s/deep/b.ite", 'print("<&\\u{1B}\\u{FFFF}"); // expect: 1')
        self.write("s/z.ite", "// gc: yet-to-come")
        return self.ite("test", "s", "--format", name, *options, status=1).stdout

    def test_tap(self):
        self.assertEqual(
            [line for line in self.report("tap").splitlines() if not line.startswith("#")],
            [
                "TAP version 13",
                "1..3",
                "ok 1 - s/a\\#1.ite",
                "not ok 2 - s/deep/b.ite",
                "ok 3 - s/z.ite # SKIP it holds under other collectors only",
            ],
        )

    def test_junit(self):
        suite = ElementTree.fromstring(self.report("junit"))[0]
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "skipped")], list("311"))
        self.assertIn("<&\\u{1B}\\u{FFFF}", suite[1].findtext("failure", ""))

    def test_json_whatever_the_jobs(self):
        report = self.report("json", "--jobs", 1)
        self.assertEqual(report, self.report("json", "--jobs", 8))
        statuses = [test["status"] for test in json.loads(report)["tests"]]
        self.assertEqual(statuses, ["passed", "failed", "skipped"])


class Update(TestCommand):
    def updated(self, source):
        self.assertIn("1 updated", self.check(source, 0, "--update"))
        self.ite("test", "t.ite")
        return (self.folder / "t.ite").read_bytes().decode()

    def test_comments_stay_beside_their_lines(self):
        self.assertEqual(
            self.updated("print(1); // expect: 0\nprint(2);\nprint(3);  // expect: 3\n"),
            "print(1); // expect: 1\n// expect: 2\nprint(2);\nprint(3);  // expect: 3\n",
        )

    def test_surplus_comments_go(self):
        self.assertEqual(
            self.updated("print(1); // expect: 1\n1; // expect: 2\n  // expect: 3\n2;\n"),
            "print(1); // expect: 1\n1;\n2;\n",
        )

    def test_the_file_keeps_its_mark_and_line_ends(self):
        self.assertEqual(
            self.updated("\ufeffprint(1);\r\nprint();"),
            "\ufeffprint(1);\r\nprint();\r\n// expect: 1\r\n// expect:\r\n",
        )

    def test_what_comments_cannot_hold_goes_into_a_file(self):
        self.assertEqual(self.updated('write("a\\rb"); // expect: a'), 'write("a\\rb");')
        self.assertEqual((self.folder / "t.out").read_bytes(), b"a\rb")
        self.updated("print(2);")
        self.assertEqual((self.folder / "t.out").read_bytes(), b"2\n")

    def test_an_error_is_never_blessed(self):
        for source in ("print(1); print(1 / 0); // expect: 2", "print(x); // expect: 2"):
            self.check(source, 1, "--update")
            self.assertEqual((self.folder / "t.ite").read_text(), source)


if __name__ == "__main__":
    unittest.main()
