"""Commands, options and help: what holds for every command."""

import json
import os
import pty
import subprocess

from support import ITE, CommandTest

ORDER_MATTERS = "var a := 1; var b := 0; print((a := 2) + (b := a));\n"


class Parsing(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("p.ite", ORDER_MATTERS)

    def test_options_stand_anywhere_and_in_both_forms(self):
        self.assertEqual(self.ite("run", "p.ite").stdout, "4\n")
        for line in [
            "run p.ite --order rtl",
            "run --order rtl p.ite",
            "run --order=rtl p.ite",
            "run --order ltr p.ite --order rtl",
            "run p.ite --order 1:40=2,1",
            "p.ite --order rtl",
            "--order rtl p.ite",
        ]:
            with self.subTest(line):
                self.assertEqual(self.ite(*line.split()).stdout, "3\n")

    def test_words_after_two_dashes_are_the_programs(self):
        self.write("p.ite", "print(args());")
        result = self.ite("p.ite", "--", "--help", "a b", "", "--")
        self.assertEqual(result.stdout, '["--help", "a b", "", "--"]\n')

    def test_two_dashes_let_a_file_start_with_a_dash(self):
        self.assertEqual(self.ite("check", "--", self.write("-p.ite", "print(1);")).stderr, "")

    def test_a_file_without_an_extension_runs(self):
        self.assertEqual(self.ite(self.write("hello", "print(1);")).stdout, "1\n")

    def test_wrong_usage_names_the_cause_and_runs_nothing(self):
        for line, message in {
            "rnu p.ite": "did you mean `run`?",
            "help chekc": "did you mean `check`?",
            "xylophone": "`ite help` lists the commands",
            "version": "did you mean `ite --version`?",
            "--verison": "did you mean `ite --version`?",
            "run p.ite --max-step 5": "did you mean `--max-steps`?",
            "run p.ite -order rtl": "did you mean `--order`?",
            "check p.ite --stats": "`ite run` has it",
            "run p.ite --xylophone": "`ite help run` lists its options",
            "run p.ite --max-steps": "`--max-steps` needs a value",
            "run p.ite -o --stats": "`-o` needs a value",
            "run p.ite --output=": "`--output` needs a value",
            "run p.ite --stats=yes": "`--stats` takes no value",
            "run p.ite --max-steps -1": "-1",
            "run p.ite --max-heap 8Q": "8Q",
            "run p.ite --gc magic": "magic",
            "run p.ite --order sideways": "sideways",
            "run p.ite --order 9:9=2,1": "9:9",
            "test p.ite --jobs many": "takes a whole number, not `many`",
            "test p.ite --jobs 99999999999999999999": "is too big",
            "cfg p.ite --format jsno": "did you mean `json`?",
            "cfg p.ite --function top": "there is no function `top`",
            "help run --format man": "leave out `run`",
            "run": "FILE is missing",
            "check": "FILE is missing",
            "run p.ite 3": "arguments come after `--`",
            "--order rtl cfg p.ite": "the command comes before its options",
        }.items():
            with self.subTest(line):
                result = self.ite(*line.split(), status=2)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_a_method_is_suggested_by_its_bare_name(self):
        self.write("p.ite", "class Stack { func push(x) {} }")
        result = self.ite("cfg", "p.ite", "--function", "push", status=2)
        self.assertIn("did you mean `Stack.push`?", result.stderr)

    def test_wrong_usage_is_json_wherever_that_is_asked_for(self):
        result = self.ite("run", "--typo", "p.ite", "--diagnostics", "json", status=2)
        self.assertIn("--typo", json.loads(result.stderr)["message"])
        for option in [["--diagnostics", "json"], ["--diagnostics=json"]]:
            result = self.ite("rnu", "p.ite", *option, status=2)
            self.assertEqual(json.loads(result.stderr)["help"], "did you mean `run`?")


class Terminal(CommandTest):
    def on_terminal(self, *arguments, **variables):
        reader, writer = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        self.status = subprocess.call(
            [ITE, *arguments], stdout=writer, stderr=writer, cwd=self.folder, env=environment
        )
        os.write(writer, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(reader, 4096)
        return shown

    def test_colour_needs_a_terminal_and_consent(self):
        self.write("p.ite", "print(x);")
        self.assertIn(b"\x1b[", self.on_terminal("p.ite"))
        self.assertNotIn(b"\x1b", self.on_terminal("p.ite", NO_COLOR="1"))
        self.assertNotIn(b"\x1b", self.on_terminal("p.ite", TERM="dumb"))
        self.assertNotIn("\x1b", self.ite("p.ite", status=3).stderr)

    def test_binary_output_is_kept_off_a_terminal(self):
        self.write("p.ite", "print(1);")
        for line in ["cfg p.ite --format png", "ast p.ite --format pdf", "build p.ite"]:
            with self.subTest(line):
                self.assertIn(b"-o", self.on_terminal(*line.split()))
                self.assertEqual(self.status, 2)
