"""The limits of docs/limits.md from just below and just above, but for those on source text."""

import os
import resource
import unittest

from support import CommandTest

DOUBLED = "var l := [1]; for i in range(60) { l := [l, l]; }\n"

LARGE = {
    "9,000 terms": "var a := 1; print(a" + " + a" * 8999 + ");",
    "4,000 else if": "var a := 9;\n"
    + " else ".join(f"if a == {i} {{ print({i}); }}\n" for i in range(4000)),
    "a 10 MB string": 'print(len("' + "x" * 10_000_000 + '"));',
}

COMMANDS = [
    *["run", "tokens", "ast", "cfg", "cfg --blocks minimal", "cfg --from bytecode"],
    *["cfg --from run", "icfg", "analyze dominators", "analyze live", "analyze constants"],
    *["bytecode", "build", "classes", "trace", "step", "orders", "heap"],
]

slow_with_sanitizers = unittest.skipIf(
    os.environ.get("ITE_SANITIZED"), "the sanitizers need address space and time"
)


def within_two_gibibytes():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


class Limits(CommandTest):
    def run_source(self, source, *options, **settings):
        return self.ite("run", self.write("p.ite", source), *options, **settings)

    def assert_edge(self, source, below, above, words):
        self.run_source(source, below)
        self.assertIn(words, self.run_source(source, above, status=4).stderr)

    def test_steps_output_and_heap(self):
        self.assert_edge("print(1); print(2);", "--max-steps=3", "--max-steps=2", "step limit of 2")
        self.assert_edge("print(123);", "--max-output=4", "--max-output=3", "output limit of 3")
        source = "var l := list(1000, 0);"
        peak = int(self.run_source(source, "--stats").stderr.split()[-2])
        self.assert_edge(source, f"--max-heap={peak}", f"--max-heap={peak - 1}", "heap limit")

    def test_work(self):
        self.run_source("list(1000000, 0);", "--max-steps=9")
        result = self.run_source("list(1000001, 0);", "--max-steps=9", status=4)
        self.assertIn("more work", result.stderr)

    def test_the_default_depth(self):
        down = "func down(n) { if n > 1 { down(n - 1); } }"
        self.run_source(down + "down(200000);")
        self.assertIn("limit of 200000", self.run_source(down + "down(200001);", status=4).stderr)

    def test_the_default_heap_and_the_largest_object(self):
        self.assertIn("limit of 1G", self.run_source("list(1 << 26, 0);", status=4).stderr)
        result = self.run_source("list(1 << 27, 0);", "--max-heap=8G", status=4)
        self.assertIn("would pass 2G", result.stderr)

    def test_nesting_when_printed(self):
        source = "var l := []; for i in range({}) {{ l := [l]; }} print(l);"
        self.assertNotIn("...", self.run_source(source.format(999)).stdout)
        self.assertIn("[[...]]", self.run_source(source.format(1000)).stdout)

    def test_inherited_entries(self):
        def chain(length):
            return "class C0 {}" + "".join(f"class C{i + 1} : C{i} {{}}" for i in range(length))

        self.run_source(chain(2827))  # 2827 * 2828 / 2 ancestors
        self.assertIn("limit of 4000000", self.run_source(chain(2828), status=3).stderr)

    def test_the_length_of_a_path(self):
        self.write("p.ite", "while len(args()) > 0 {}")
        self.ite("cfg", "p.ite", "--path", ",".join(["B0"] * 256))
        result = self.ite("cfg", "p.ite", "--path", ",".join(["B0"] * 257), status=2)
        self.assertIn("256", result.stderr)

    @slow_with_sanitizers
    def test_runaways_end_with_their_limit_in_little_memory(self):
        million = 1_000_000
        for source, status, limit in [
            ("(" * million + "1" + ")" * million, 3, "limit of 10"),
            ("{" * million + "}" * million, 3, "limit of 10"),
            ("1" + "+1" * million, 3, "limit of 10"),
            ("func f() { f(); } f();", 4, "depth limit"),
            ("func g() { for x in g() { yield x; } } g().next();", 4, "limit of"),
            ("list(1 << 60, 0);", 4, "heap limit of 64M"),
            (DOUBLED + "str(l);", 4, "heap limit of 64M"),
            (DOUBLED + "print(l);", 4, "heap limit of 64M"),
        ]:
            result = self.run_source(
                source, "--max-heap=64M", status=status, preexec_fn=within_two_gibibytes
            )
            self.assertIn(limit, result.stderr)

    @slow_with_sanitizers
    def test_every_command_works_just_below_the_limits(self):
        for name, source in LARGE.items():
            self.write("p.ite", source)
            for command in COMMANDS:
                with self.subTest(name=name, command=command):
                    self.ite(*command.split(), "p.ite", "-o", "out")
                    self.assertLess((self.folder / "out").stat().st_size, 200 * len(source))
