"""`ite run` and `ite check`, and the files that they are given."""

import json
import os
import resource
import subprocess
import unittest

from support import ITE, CommandTest

ECHO = "var line := read_line(); while line != nil { print(line); line := read_line(); }"
DEAD_CODE = "func f() {\n    var unused := 1;\n    return 2;\n    print(3);\n}\nprint(f());\n"


class Run(CommandTest):
    def test_source_comes_from_standard_input(self):
        self.assertEqual(self.ite("run", "-", stdin="print(6 * 7);").stdout, "42\n")
        self.assertIn("<stdin>:1:7: error:", self.ite("-", stdin="print(x);", status=3).stderr)

    def test_input_comes_from_standard_input_or_a_file(self):
        self.write("p.ite", ECHO)
        long = "".join(f"line {n}\n" for n in range(20_000))
        self.assertEqual(self.ite("p.ite", stdin=long).stdout, long)
        self.write("in.txt", b"\xef\xbb\xbfone\r\ntwo")
        self.assertEqual(self.ite("p.ite", "--input", "in.txt", stdin="no").stdout, "one\ntwo\n")

    def test_a_question_is_out_before_its_answer_is_read(self):
        self.write("p.ite", 'print("name?"); print("hello", read_line());')
        pipe = subprocess.PIPE
        with subprocess.Popen([ITE, "p.ite"], cwd=self.folder, stdin=pipe, stdout=pipe) as child:
            assert child.stdout
            self.assertEqual(child.stdout.readline(), b"name?\n")
            self.assertEqual(child.communicate(b"Ada\n")[0], b"hello Ada\n")

    def test_output_comes_before_the_error_that_follows_it(self):
        self.write("p.ite", 'print("before");\nprint(1 / 0);\n')
        result = subprocess.run(
            [ITE, "p.ite"],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        self.assertRegex(result.stdout.decode(), r"\Abefore\np\.ite:2:\d+: error:")
        self.assertEqual(result.returncode, 1)

    def test_each_limit_gives_status_4_and_its_name(self):
        for option, value, program in [
            ("--max-steps", "100", "while true {}"),
            ("--max-depth", "10", "func f() { f(); } f();"),
            ("--max-heap", "64K", "var l := nil; while true { l := [l]; }"),
            ("--max-output", "1K", "while true { print(1); }"),
        ]:
            with self.subTest(option):
                self.assertIn(option, self.ite("-", option, value, stdin=program, status=4).stderr)

    def test_stats_go_to_standard_error(self):
        self.write("p.ite", "func f() { return 1; } print(f());")
        result = self.ite("p.ite", "--stats")
        self.assertEqual(result.stdout, "1\n")
        self.assertRegex(result.stderr, r"\Asteps: 4\ncalls: 1\ncollections: 0\npeak heap: \d+")
        stats = json.loads(self.ite("p.ite", "--stats", "--diagnostics=json").stderr)
        self.assertEqual((stats["steps"], stats["calls"]), (4, 1))

    def test_the_highest_tree_fits_a_small_stack_limit(self):
        def shrink_stack():
            hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
            resource.setrlimit(resource.RLIMIT_STACK, (256 << 10, hard))

        self.write("p.ite", "print(" + " + ".join(["1"] * 9_900) + ");")
        self.assertEqual(self.ite("p.ite", preexec_fn=shrink_stack).stdout, "9900\n")


class Warnings(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("p.ite", DEAD_CODE)

    def warned_lines(self, *arguments):
        messages = self.ite(*arguments, "--diagnostics", "json").stderr.splitlines()
        return [json.loads(message)["line"] for message in messages]

    def test_check_gives_all_and_still_passes(self):
        self.assertEqual(self.warned_lines("check", "p.ite"), [2, 4])

    def test_a_graph_warns_of_what_it_greys(self):
        self.assertEqual(self.warned_lines("cfg", "p.ite"), [4])

    def test_run_gives_none(self):
        self.assertEqual(self.warned_lines("run", "p.ite"), [])

    def test_check_goes_on_after_a_bad_file(self):
        self.write("bad.ite", "print(x);")
        result = self.ite("check", "bad.ite", "p.ite", status=3)
        self.assertRegex(result.stderr, r"(?s)bad\.ite:1:7: error.*p\.ite:4:5: warning")
        self.ite("check", "missing.ite", "bad.ite", status=2)


class Files(CommandTest):
    def test_a_file_of_one_kind_under_the_name_of_another(self):
        self.write("p.ite", "print(6 * 7);")
        for command, path in [("cfg", "p.json"), ("build", "p.itb"), ("bytecode", "p.ita")]:
            self.ite(command, "p.ite", "-o", path)
            for name in {"q.txt", "q.json", "q.itb", "q.ita"} - {"q" + path[1:]}:
                self.write(name, (self.folder / path).read_bytes())
                self.assertIn(f"ends in `{path[1:]}`", self.ite(name, status=3).stderr)
        piped = self.ite("-", stdin=(self.folder / "p.json").read_text(), status=3)
        self.assertIn("`<stdin>` is read as source, but looks like a JSON CFG", piped.stderr)

    def test_as_says_what_a_file_is_whatever_its_name(self):
        self.write("p.ite", "print(6 * 7);")
        for command, kind in [("cfg", "cfg"), ("build", "bytecode"), ("bytecode", "listing")]:
            self.ite(command, "p.ite", "-o", "q.json" if kind == "cfg" else "q")
            data = (self.folder / ("q.json" if kind == "cfg" else "q")).read_bytes()
            self.write("other.ite", data)
            self.assertEqual(self.ite("other.ite", "--as", kind).stdout, "42\n")
            self.assertEqual(self.ite("run", "-", "--as", kind, stdin=data).stdout, "42\n")
            self.assertIn("B0", self.ite("cfg", "-", "--as", kind, stdin=data).stdout)
            self.assertIn(f"`--as {kind}`", self.ite("-", stdin=data, status=3).stderr)
            refusal = self.ite("ast", "-", "--as", kind, stdin=data, status=2)
            self.assertRegex(refusal.stderr, "`<stdin>` is .*, but this needs source")
        self.write("p.json", "print(1);")
        self.assertEqual(self.ite("p.json", "--as", "source").stdout, "1\n")

    def test_source_that_starts_almost_as_json_does(self):
        for source in ['{"a"}', r'{"a\": 1"}', "{}", '{ a: "b" }']:
            self.ite("-", stdin=source)
        for source in ["{", '{"']:
            self.assertIn("<stdin>:1:", self.ite("-", stdin=source, status=3).stderr)

    def test_every_kind_of_file_runs_and_is_checked(self):
        self.write("p.ite", "print(6 * 7);")
        for command, path in [("cfg", "p.json"), ("build", "p.itb"), ("bytecode", "p.ita")]:
            with self.subTest(path):
                self.ite(command, "p.ite", "-o", path)
                self.assertEqual(self.ite(path).stdout, "42\n")
                self.assertEqual(self.ite("check", path).stderr, "")
                self.assertIn("needs source", self.ite("ast", path, status=2).stderr)
                self.assertIn("fixed already", self.ite(path, "--order=rtl", status=2).stderr)

    def test_a_binary_file_gets_one_message_under_every_name(self):
        for path in ["p.ite", "p.json", "p.itb", "p.ita"]:
            with self.subTest(path):
                self.write(path, b"\x7fELF\x02\x01\x01\x00" + bytes(range(256)) * 40)
                result = self.ite("check", path, "--diagnostics=json", status=3)
                self.assertEqual(len(result.stderr.splitlines()), 1)

    def test_what_cannot_be_read_gives_status_2(self):
        self.write("folder/p.ite", ECHO)
        for line, message in {
            "missing.ite": "cannot read `missing.ite`: No such file",
            "run folder": "`folder` is a folder",
            "folder/p.ite --input missing.txt": "cannot read `missing.txt`: No such file",
            "folder/p.ite --input folder": "cannot read `folder`: Is a directory",
        }.items():
            with self.subTest(line):
                self.assertIn(message, self.ite(*line.split(), status=2).stderr)

    def test_input_that_fails_is_not_taken_for_its_end(self):
        result = self.ite(self.write("p.ite", ECHO), preexec_fn=lambda: os.close(0), status=2)
        self.assertIn("cannot read standard input", result.stderr)

    def test_an_endless_file_is_refused(self):
        self.assertIn("64 MiB", self.ite("run", "/dev/zero", status=3).stderr)

    @unittest.skipIf("ITE_SANITIZED" in os.environ, "ASan needs its address space")
    def test_running_out_of_memory_leaves_no_file(self):
        def cap_memory():
            resource.setrlimit(resource.RLIMIT_AS, (48 << 20, 48 << 20))

        result = self.ite("ast", "/dev/zero", "-o", "out.txt", preexec_fn=cap_memory, status=4)
        self.assertIn("out of memory", result.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])
