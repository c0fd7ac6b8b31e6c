"""The limits on source, from just below and just above."""

import os
import resource
import unittest

from support import CommandTest

DEPTH = 10_000
SIZE = 64 << 20


def nested(head, depth):
    """A statement and its block are two levels; parentheses make up an odd one."""
    count = depth // 2 - 1
    return head * count + ("(1)" if depth % 2 else "1") + "}" * count


# Each gives a program whose tree, with the file's own level, is exactly n deep.
SHAPES = {
    "parentheses": lambda n: "(" * (n - 2) + "1" + ")" * (n - 2),
    "blocks": lambda n: "{" * (n - 1) + "}" * (n - 1),
    "terms": lambda n: "1" + "+1" * (n - 2),
    "lists": lambda n: "[" * (n - 1) + "]" * (n - 1),
    "prefixes": lambda n: "!" * (n - 2) + "true",
    "assignments": lambda n: "var a;" + "a:=" * (n - 2) + "1",
    "calls": lambda n: "abs(" * (n - 2) + "1" + ")" * (n - 2),
    "ite": lambda n: "ite(true,1," * (n - 2) + "1" + ")" * (n - 2),
    "else if": lambda n: "if true {}" + " else if true {}" * (n - 3),
    "functions": lambda n: nested("func f(){", n),
    "loops": lambda n: nested("for(;;){", n),
    "switches": lambda n: nested("switch 1{default:", n),
}


class SourceLimits(CommandTest):
    def assert_refused(self, text, limit):
        errors = self.ite("check", self.write("p.ite", text), status=None)
        self.assertEqual(errors.returncode, 3)
        self.assertEqual(errors.stderr.count("error:"), 1)
        self.assertIn(limit, errors.stderr)
        self.assertLess(len(errors.stderr), 1000)

    def test_the_deepest_tree_of_each_shape_is_printed_in_linear_room(self):
        for name, shape in SHAPES.items():
            for form in ["text", "dot", "json"]:
                with self.subTest(shape=name, format=form):
                    output = self.ite("ast", "-", "--format", form, stdin=shape(DEPTH)).stdout
                    self.assertLess(len(output), 600 * DEPTH)

    def test_one_level_more_is_refused(self):
        for name, shape in SHAPES.items():
            with self.subTest(name):
                self.assert_refused(shape(DEPTH + 1), "limit of 10,000")

    def test_a_million_levels_are_refused(self):
        for name in ["parentheses", "blocks", "terms"]:
            with self.subTest(name):
                self.assert_refused(SHAPES[name](1_000_000), "limit of 10,000")

    def test_too_deep_a_tree_is_found_after_another_error(self):
        errors = self.ite(
            "check", "-", stdin="1 +;\n" + SHAPES["terms"](DEPTH + 1), status=3
        ).stderr
        self.assertEqual(errors.count("error:"), 2)
        self.assertIn("limit of 10,000", errors)

    def test_4000_else_ifs_and_9000_terms_run(self):
        arms = "".join(f" else if n == {i} {{ print({i}); }}" for i in range(4000))
        text = "var n := 3999; if n < 0 { }" + arms + "print(n" + " + n" * 8999 + ");"
        self.assertEqual(self.ite("run", "-", stdin=text).stdout, f"3999\n{3999 * 9000}\n")

    def test_a_string_of_10_megabytes(self):
        text = 'print(len("' + "é\\n" * 2_500_000 + '"));'
        self.assertEqual(self.ite("run", "-", stdin=text).stdout, "5000000\n")

    def test_the_size_of_a_file(self):
        text = b"print(1); //".ljust(SIZE, b"x")
        self.assertEqual(self.ite("run", self.write("p.ite", text)).stdout, "1\n")
        self.assert_refused(text + b"x", "64 MiB")

    def test_100_errors_are_reported_and_then_the_limit(self):
        for line in ["print('a');\n", "print(1 +);\n"]:
            for count, ends_early in [(99, False), (100, False), (101, True), (5000, True)]:
                errors = self.ite("check", "-", stdin=line * count, status=3).stderr
                self.assertEqual(errors.count("error:"), min(count, 101))
                self.assertEqual("the limit is 100" in errors, ends_early)

    def test_a_search_for_mistakes_that_ends_early_says_so(self):
        long_function = "func f() {\n" + "print(1);\n" * 20_000 + "print(1 +);\n" * 60 + "}"
        for source in ["print(1);\n" + ") " * 1000, long_function]:
            errors = self.ite("check", "-", stdin=source, status=3).stderr
            self.assertEqual(errors.count("the search for mistakes ends here"), 1)


def limits(**sizes):
    """Sets the hard limits too, as `ulimit` does."""

    def apply():
        for name, size in sizes.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name.upper()}"), (size, size))

    return apply


class SmallStack(CommandTest):
    CHAIN = "var n := 7; if n < 0 {}" + " else if n == 1 {}" * 8000 + " else { print(n); }"

    def test_every_shape_is_compiled_under_a_small_stack(self):
        for name, shape in SHAPES.items():
            with self.subTest(name):
                self.ite("check", "-", stdin=shape(DEPTH), preexec_fn=limits(stack=256 << 10))

    def test_a_long_chain_runs_in_each_kind_of_process(self):
        self.write("hw/t.ite", "// run: p.ite\n// expect: 7")
        self.write("p.ite", self.CHAIN + "// expect: 7")
        for line in ["run p.ite", "test p.ite", "grade hw p.ite", "orders p.ite"]:
            with self.subTest(line):
                self.ite(*line.split(), preexec_fn=limits(stack=8 << 20))

    @unittest.skipIf(os.environ.get("ITE_SANITIZED"), "the sanitizers need much address space")
    def test_without_room_for_another_stack_a_deep_tree_is_refused(self):
        tight = limits(stack=8 << 20, data=100 << 20)
        errors = self.ite("-", stdin=self.CHAIN, preexec_fn=tight, status=3).stderr
        self.assertIn("the 597 levels that this machine's stack can hold", errors)
        for name, shape in SHAPES.items():
            with self.subTest(name):
                self.ite("check", "-", stdin=shape(597), preexec_fn=tight)
