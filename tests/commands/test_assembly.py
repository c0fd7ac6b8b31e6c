"""Assembly code as students write it, and what the assembler and the verifier say about it."""

import re

from support import ROOT, CommandTest

END = "const nil|return"


class AssemblyTest(CommandTest):
    def listing(self, lines):
        """`|` stands for a line end."""
        return self.write("p.ita", lines.replace("|", "\n"))

    def assert_refused(self, cases):
        for lines, *parts in cases:
            with self.subTest(lines):
                errors = self.ite("run", self.listing(lines), status=3).stderr
                self.assertEqual(errors.count("error:"), 1, errors)
                for part in parts:
                    self.assertIn(part, errors)


class Assembler(AssemblyTest):
    def test_the_examples_print_what_they_expect(self):
        examples = sorted((ROOT / "examples/bytecode").glob("*.ita"))
        self.assertTrue(examples)
        for path in examples:
            expected = "".join(re.findall(r"// expect: (.*\n)", path.read_text()))
            self.assertEqual(self.ite("run", path, "--gc-stress").stdout, expected)

    def test_constants(self):
        constants = r'-9223372036854775808 0xFF 1e3 -0.0 -inf nan true nil done "a\t\"\u{3B1};//"'
        lines = "".join(f"const {constant}|" for constant in constants.split())
        self.assertEqual(
            self.ite("run", self.listing(lines + "call_builtin print, 10 ; all|return")).stdout,
            '-9223372036854775808 255 1000.0 -0.0 -inf nan true nil done a\t"α;//\n',
        )

    def test_a_file_as_editors_save_it(self):
        clean = (ROOT / "examples/bytecode/shapes.ita").read_text()
        saved = "\ufeff" + clean.replace("    ", "\t\u00a0").replace("\n", " \r\n").rstrip()
        self.assertEqual(
            self.ite("run", self.write("p.ita", saved)).stdout, "the unit square\na larger one\n"
        )

    def test_without_marks_each_instruction_is_a_step_at_its_line(self):
        path = self.listing("const 1|  const nil|  add|return")
        self.assertIn("p.ita:3:3: error:", self.ite("run", path, status=1).stderr)
        self.assertIn("p.ita:2:3:", self.ite("run", path, "--max-steps", "1", status=4).stderr)

    def test_with_marks_only_those_are_steps(self):
        path = self.listing("* const 1|const 2|add|* return")
        self.ite("run", path, "--max-steps", "2")
        self.ite("run", path, "--max-steps", "1", status=4)

    def test_a_line_added_to_a_listing_sees_the_variables_around_it(self):
        listing = self.ite("bytecode", "-", stdin="{ var a := [7]; len(a); }").stdout
        added = "store a\n* call_builtin gc 0\npop\n* load a\ncall_builtin print 1\npop"
        path = self.write("p.ita", listing.replace("store a", added))
        self.assertEqual(self.ite("run", path).stdout, "[7]\n")

    def test_wrong_types_fail_as_they_run(self):
        for lines in [
            ".var &x|load_box x|return",
            "const 1|store x|ref_box x|return",
            ".loop l|next l out|return|out: " + END,
            "const 1|closure f|call 0|return|.func f|.capture c|load_capture c|return",
            "call_function f 0|return|.class A|.func f of A|const 1|call_super m 0|return",
        ]:
            with self.subTest(lines):
                self.assertIn("error:", self.ite("run", self.listing(lines), status=1).stderr)

    def test_mistakes(self):
        self.assert_refused(
            [
                ("cosnt 1|return", "1:1: error: there is no instruction `cosnt`", "mean `const`"),
                ("iconst_m1|return", "no instruction `iconst_m1`", "`ite bytecode FILE.ite` shows"),
                ("const|return", "1:6: error: expected a number, a string"),
                ("const 1 2|return", "1:9: error: expected the end of the line"),
                ("const 9223372036854775808|return", "fits 64 bits"),
                ('const "a|return', "no closing quote"),
                (r'const "\u{D800}"|return', "escapes are"),
                ("call_builtin print|return", "expected the number of arguments"),
                ("call_builtin pritn 0|return", "no built-in `pritn`", "mean `print`"),
                ("const 1|store count|load cuont|return", "3:6:", "mean `count`"),
                ("load_global g|return", "no global `g`", "`.global`"),
                ("again: jump agian", "no label `agian`", "mean `again`"),
                ("a: nop|a: nop|jump a", "2:1: error: there is a label `a` already"),
                ("jump out|out:", "no instruction follows the label `out`"),
                ("const 1|switch|case 1 -> a|a: " + END, "2:1: error: the `switch` has no default"),
                ("default -> a|a: " + END, "belongs between a `switch`"),
                (f"{END}|.func f|{END}|.func f|{END}", "6:7: error: there is a function `f`"),
                (f"{END}|.func <top>|{END}", "before the first `.func` are the top level"),
                (f"{END}|.fnuc f", "no directive `.fnuc`", "mean `.func`"),
                (f"{END}|.field x", "belongs under a `.class`"),
                (f"{END}|.class A|.method m", "no function `A.m`"),
                (f"{END}|.class A : B", "no class `B`"),
                (f".scope 2 in 0|{END}", "this is scope 1"),
                (f".version 3|{END}", "version 3, but this Ite reads versions 1 to 2"),
            ]
        )

    def test_one_run_reports_several_mistakes_but_not_a_flood(self):
        self.assertEqual(
            self.ite("check", self.listing("ad|sbu"), status=3).stderr.count("error:"), 2
        )
        flood = self.ite("check", self.write("p.ita", b"ad\n" * 1000), status=3).stderr
        self.assertEqual(flood.count("p.ita:"), 20)


class Verifier(AssemblyTest):
    def test_two_depths_at_a_join_name_both_paths(self):
        self.assert_refused(
            [
                (
                    (ROOT / "tests/data/bytecode/uneven.ita").read_text(),
                    "7:9: error: `return` (instruction 6 of `<top>`) is reached with 2 values",
                    "5:9: note: the path start -> yes brings 2 values, through `jump end`",
                    "6:9: note: the path start -> no brings 1 value, through `const 3`",
                ),
                ("top: const 1|jump top", "starts with an empty stack", "path top brings 1 value"),
            ]
        )

    def test_paths(self):
        self.assert_refused(
            [
                (
                    "const 1|add|return",
                    "2:1:",
                    "takes 2 values, but the stack holds 1",
                    "a b -- a+b",
                ),
                (".loop l|next l out|out2: return|out: return", "4:6:", "the stack holds 0"),
                ("const 1|pop", "2:1:", "run off the end"),
                ("const 1|* return", "1:1:", "starts the function without a step mark"),
                ("* nop|a: nop|jump a", "2:4:", "is on a cycle without a step mark"),
                ("* nop|a: const 1|switch|default -> a", "is on a cycle"),
                ("call 4294967295|return", "has the count 4294967295"),
                ("", "`<top>` has no instructions"),
            ]
        )

    def test_instructions(self):
        self.assert_refused(
            [
                (
                    f"call_function f 0|return|.func f(x)|{END}",
                    "passes 0 arguments, but `f` takes 1",
                ),
                ("const 1|new A 1|return|.class A", "passes 1 argument, but `A` takes 0"),
                (
                    f"new B 0|return|.class A|.method init|.class B : A|.func A.init(o, x)|{END}",
                    "passes 0 arguments, but `B` takes 1",
                ),
                ("call_builtin len 0|return", "which `len` does not take"),
                ("function <top>|return", "needs a file-level function"),
                ("closure <top>|return", "needs a closure"),
                (".loop l|load l|return", "only `iterate` and `next` may"),
                (f".var x|const 1|iterate x|{END}", "needs a loop, not a variable"),
                (f"const 1|yield|{END}", "is no generator"),
                ("const 1|call_super m 0|return", "belongs to no class"),
                (
                    f"const 1|switch|case 1.5 -> a|default -> a|a: {END}",
                    "no int, string, bool or nil",
                ),
                (f"const 1|switch|case 1->a|case 1->a|default->a|a: {END}", "repeats a value"),
                ("* const 1 @1:1 scope 3|return", "scope that does not exist"),
            ]
        )

    def test_tables(self):
        self.assert_refused(
            [
                (f".func <top>(x)|{END}", "has no parameters"),
                (f".capture x|{END}", "which only a closure can"),
                (f".scope 1 in 1|{END}", "does not come after the scope around it"),
                (f".var x scope 1|{END}", "slot `x` that is in a scope that does not exist"),
                (f".loop &l|{END}", "is a loop's"),
                (f"{END}|.class A|.method m|.func A.m()|{END}", "first parameter for `this`"),
                (f"{END}|.class A|.method m <top>", "is a function of another kind"),
                (f"{END}|.class A|.method init|.func A.init(a) generator|{END}", "is a generator"),
                (f"{END}|.class A : A", "inherits from itself"),
                (f"{END}|.class A|.class B : A|.class C : A, B", "5:8:", "`A`", "`B`"),
            ]
        )
