"""The JIT: that it is invisible and bounded, and that `ite jit` tells the truth about it."""

import os
import random
import re
import resource
import subprocess
import unittest
from pathlib import Path

from support import HAS_JIT, ITE, ROOT, CommandTest, programs

EXAMPLE = ROOT / "examples/machine/changing_type.ite"
PROGRAMS = sorted((ROOT / "tests/language/jit").glob("*.ite"))
COUNTING = "var s := 0; for i in range(1000) { s += i; } print(s);"
COMPILED_PAGE = r"(?m) r-xp 0+ 00:00 0 *$"
COLLECTORS = ["mark-sweep", "copying", "generational", "incremental", "concurrent"]


def machine_code(report):
    return [
        line
        for piece in report["pieces"]
        for part in piece["code"]
        for line in part["machine_code"]
    ]


class Options(CommandTest):
    def test_stats_count_compilations_only_with_the_option(self):
        self.assertNotIn("compiled", self.ite("run", "-", "--stats", stdin=COUNTING).stderr)
        off = self.ite("run", "-", "--stats", "--jit", "off", stdin=COUNTING).stderr
        self.assertTrue(off.endswith("compiled: 0\n"), off)

    def test_an_unknown_mode_is_refused(self):
        message = self.ite("run", EXAMPLE, "--jit", "on", status=2).stderr
        self.assertIn("--jit takes hot, off or always", message)

    def test_grading_cannot_be_made_to_compile(self):
        self.write("hw/t.ite", "// options: --jit always\nprint(1); // expect: 1\n")
        self.write("ada/main.ite", "")
        asked = self.ite("grade", "hw", "ada", "--jit", "hot", status=2)
        self.assertIn("grading always interprets", asked.stderr)
        self.assertIn("`--jit` is no option", self.ite("grade", "hw", "ada", status=3).stderr)


@unittest.skipUnless(HAS_JIT, "the JIT needs Linux on x86-64")
class Running(CommandTest):
    def outcome(self, *arguments, **options):
        result = self.ite("run", *arguments, "--stats", status=None, **options)
        return result.returncode, result.stdout, re.sub(r"compiled: .*\n", "", result.stderr)

    def assert_invisible(self, *arguments, modes=("hot", "always"), **options):
        plain = self.outcome(*arguments, "--no-fuse", **options)
        for mode in modes:
            with self.subTest(arguments=arguments, mode=mode):
                self.assertEqual(self.outcome(*arguments, "--jit", mode, **options), plain)
        return plain

    def test_collections_are_the_interpreters(self):
        for collector in COLLECTORS:
            for pressure in ["--max-heap=48K", "--gc-stress"]:
                self.assert_invisible(PROGRAMS[0], "--gc", collector, pressure)

    def test_every_program_under_stress_and_at_a_random_limit(self):
        dice = random.Random(1)
        for path in programs("tests/language", "tests/conformance", "examples"):
            stress = ["--gc-stress", "--gc", dice.choice(COLLECTORS), "--max-steps=5000"]
            message = self.assert_invisible(path, *stress, modes=["always"])[2]
            if steps := re.search(r"(?m)^steps: (\d+)", message):
                limit = dice.randint(1, int(steps[1]) + 1)
                self.assert_invisible(path, "--max-steps", limit, modes=["always"])

    def test_calls_and_switches_with_very_many_targets(self):
        for count in (40, 60, 256, 257):
            source = "var all := [], s := 0;" + "".join(
                f"class C{i} {{ var f{i}, n; func get() {{ return {i}; }} }} push(all, new C{i}());"
                for i in range(count)
            )
            cases = "".join(f"case {i}: s := s * 3 + {i};" for i in range(count))
            source += "for i in range(20) { for o in all { o.n := o.get();"
            source += f"switch o.n {{ {cases} }}"
            cases = "".join(f"case {i * i - 900}: s += {i};" for i in range(count))
            source += f"switch o.n * o.n - 900 - i % 2 {{ {cases} }}"
            cases = "".join(f'case "{i + 3}": s := s * 5 + {i};' for i in range(count))
            source += f"switch str(o.n) {{ {cases} }} }} }} print(s);"
            self.assertEqual(self.assert_invisible("-", stdin=source)[0], 0)

    def test_the_output_limit_cuts_at_the_same_byte(self):
        source = 'func say(i) { print(i, "é", [i]); write(i); } for i in range(999) { say(i); }'
        for size in range(5000, 5018):
            output = self.assert_invisible("-", "--max-output", size, stdin=source)[1]
            self.assertIn(len(output.encode()), (size - 1, size))

    def test_a_full_disk_stops_at_the_same_step(self):
        def fill_disk():
            os.dup2(os.open("/dev/full", os.O_WRONLY), 1)

        source = "for i in range(99999) { print(i); }"
        message = self.assert_invisible("-", stdin=source, preexec_fn=fill_disk)[2]
        self.assertIn("No space left", message)

    def test_it_rests_after_a_loop_that_keeps_leaving_machine_code(self):
        source = "for i in range(1000) { %s }\nfor i in range(%d) {}"
        for body, rounds, lines in [
            ("", 1000, [1, 2]),
            ("free([]);", 1000, [1]),
            ("free([]);", 1000000, [1, 2]),
        ]:
            hot = self.ite_json("jit", "-", stdin=source % (body, rounds))["hot"]
            self.assertEqual(sorted({place["line"] for place in hot}), lines)
            self.assert_invisible("-", stdin=source % (body, rounds))

    def test_a_limit_stops_at_the_same_place(self):
        for steps in range(5000, 5040):
            self.assert_invisible(PROGRAMS[0], "--max-steps", steps, modes=["always"])

    def test_an_error_in_inlined_code_has_the_whole_chain_of_calls(self):
        source = """func inner(a, i) { return a[i]; }
                    func outer(a, i) { return 1 + inner(a, i); }
                    var a := list(500, 1), s := 0;
                    for i in range(600) { s += outer(a, i); }"""
        status, _, message = self.assert_invisible("-", stdin=source)
        self.assertEqual(status, 1)
        self.assertRegex(message, r"(?s)index 500 .*inner.*outer")

    def test_deep_recursion_needs_no_stack_of_c(self):
        source = """func down(n) { return ite(n == 0, 0, 1 + down(n - 1)); }
                    print(down(1000000), down(1000000));"""
        result = self.ite(
            *["run", "-", "--max-depth", 2000000],
            stdin=source,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20)),
        )
        self.assertEqual(result.stdout, "1000000 1000000\n")

    def test_the_code_is_bounded(self):
        body = "".join(f"if a[{i % 7}] < i {{ s += a[i % 7] * {i}; }}\n" for i in range(3000))
        self.write(
            "p.ite", f"var a := list(7, 1), s := 0; for i in range(9) {{ {body} }} print(s);"
        )
        report = self.ite_json("jit", "p.ite", "--jit", "always")
        self.assertTrue(report["full"])
        self.assertLess(report["bytes"], 512 << 10)
        self.assert_invisible("p.ite", modes=["always"])

    def pages_after(self, rounds):
        self.write("p.ite", f"for i in range({rounds}) {{}} print(); read_line();")
        command = [ITE, "run", self.folder / "p.ite"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            maps = Path(f"/proc/{process.pid}/maps").read_text()
            process.stdin.close()
        return maps

    def test_no_page_is_writable_and_executable(self):
        pages = self.pages_after(200000)
        self.assertRegex(pages, COMPILED_PAGE)
        self.assertNotRegex(pages, r" .wx. ")

    def test_a_short_run_compiles_nothing(self):
        self.assertNotRegex(self.pages_after(10000), COMPILED_PAGE)

    @unittest.skipIf(os.environ.get("ITE_SANITIZED"), "the sanitizers must be loaded first")
    def test_without_executable_memory_the_interpreter_runs(self):
        library = self.folder / "refusal.so"
        source = ROOT / "tests/data/no_executable_memory.c"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
        environment = {**os.environ, "LD_PRELOAD": library}
        self.assertEqual(self.assert_invisible(EXAMPLE, env=environment)[1], "1500.0\n")
        self.assertIn("refused executable memory", self.ite("jit", EXAMPLE, env=environment).stdout)


@unittest.skipUnless(HAS_JIT, "the JIT needs Linux on x86-64")
class Showing(CommandTest):
    def test_the_listing_is_what_objdump_reads(self):
        for program in PROGRAMS:
            collector = "generational" if program.stem == "calls" else "mark-sweep"
            status = int("// expect failure:" in program.read_text())
            report = self.ite_json("jit", program, "--jit=always", "--gc", collector, status=status)
            lines = machine_code(report)
            self.assertGreater(len(lines), 500)
            self.write("code", bytes.fromhex("".join(line["bytes"] for line in lines)))
            command = "objdump -D -b binary -m i386:x86-64 -M intel --no-show-raw-insn code"
            dump = subprocess.check_output(
                [*command.split(), f"--adjust-vma={lines[0]['address']}"],
                cwd=self.folder,
                text=True,
            )
            read = re.findall(r"(?m)^ *([0-9a-f]+):\t(.*)", dump)
            self.assertEqual(len(read), len(lines))
            for line, (address, text) in zip(lines, read):
                self.assertEqual(
                    (line["address"], line["text"].replace(", ", ",")),
                    (int(address, 16), " ".join(text.split())),
                )

    def test_a_loop_has_a_version_for_each_type(self):
        report = self.ite_json("jit", EXAMPLE)
        self.assertEqual([place["function"] for place in report["hot"]], ["<top>"])
        self.assertEqual([guard["check"] for guard in report["guards"]], ["total is int"])
        homes = {
            fact["type"]: fact["in"]
            for piece in report["pieces"]
            for fact in piece["assumes"]
            if fact["name"] == "total"
        }
        self.assertRegex(homes["int"], "^r")
        self.assertRegex(homes["float"], "^xmm")

    def test_failures_are_counted_after_a_guard_has_its_own_code(self):
        source = "var a := [1, 0.5], s := 0.0; for i in range(1000) { s += a[i % 2]; }"
        guards = self.ite_json("jit", "-", "--jit", "always", stdin=source)["guards"]
        self.assertAlmostEqual(sum(guard["failures"] for guard in guards), 500, delta=2)

    def test_a_generator_is_entered_in_the_middle_of_its_loop(self):
        source = "func g() { var s := 0; for i in range(999) { s += i; } yield s; } g().next();"
        hot = self.ite_json("jit", "-", stdin=source)["hot"]
        self.assertEqual([place["function"] for place in hot], ["g"])

    def test_one_function_can_be_chosen(self):
        source = "func f(n) { for i in range(n) {} } func g(n) { while n > 0 { n -= 1; } }"
        source += "f(500); g(500);"
        report = self.ite_json("jit", "-", "--function", "g", stdin=source)
        self.assertEqual({piece["function"] for piece in report["pieces"]}, {"g"})
        self.assertIn("`h`", self.ite("jit", "-", "--function=h", stdin=source, status=2).stderr)

    def test_it_says_why_there_is_nothing_to_show(self):
        self.assertIn("Nothing became hot", self.ite("jit", "-", stdin="print(1);").stdout)
        for option in ["--jit=off", "--no-fuse", "--gc=refcount"]:
            self.assertIn("nothing is compiled", self.ite("jit", EXAMPLE, option, status=2).stderr)
