"""Everything that is written from the table of commands."""

import re
import shlex
import subprocess

from support import ROOT, CommandTest

COMMANDS = sorted(path.stem for path in (ROOT / "cli" / "commands").glob("*.c"))


class Help(CommandTest):
    def test_the_overview_lists_every_command(self):
        overview = self.ite().stdout
        self.assertEqual(sorted(re.findall(r"^  (\w+)  ", overview, re.MULTILINE)), COMMANDS)
        for word in ["help", "--help", "-h"]:
            self.assertEqual(self.ite(word).stdout, overview)

    def test_version(self):
        self.assertRegex(self.ite("--version").stdout, r"\Aite \d+\.\d+\.\d+\n\Z")

    def test_each_command_has_help_with_examples_whose_options_exist(self):
        for command in COMMANDS:
            with self.subTest(command):
                text = self.ite("help", command).stdout
                self.assertEqual(self.ite(command, "--help").stdout, text)
                self.assertRegex(text, rf"\nUsage: ite {command}( \S+)+\n")
                examples = re.findall(rf"\bite {command} ([^|>;\n]*)", text.split("Examples:")[1])
                self.assertTrue(examples)
                for example in examples:
                    self.ite(command, "--help", *shlex.split(example, comments=True))

    def test_the_reference_is_current(self):
        written = self.ite("help", "--format", "markdown").stdout
        self.assertEqual((ROOT / "docs" / "commands.md").read_text(), written, "run `make docs`")

    def output_of(self, *command):
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=True
        )
        self.assertEqual(result.stderr, "")
        return result.stdout

    def test_groff_reads_the_man_page_without_a_warning(self):
        self.ite("help", "--format", "man", "-o", "ite.1")
        page = self.output_of("groff", "-man", "-ww", "-Tutf8", "-P-cbou", "ite.1")
        for expected in [*(f"ite {command}\n" for command in COMMANDS), "--max-steps N"]:
            self.assertIn(expected, page)

    def test_bash_completes_commands_options_and_choices(self):
        self.ite("help", "--format", "bash", "-o", "ite.bash")
        script = '. ./ite.bash; COMP_WORDS=(ite "$@"); COMP_CWORD=$#; _ite; echo "${COMPREPLY[*]}"'
        for words, offered in {
            "ru": "run",
            "help che": "check",
            "run p.ite --st": "--stats --store",
            "check --st": "",
            "cfg --format p": "png pdf",
            "cfg --format = s": "svg",
            "run --gc mark": "mark-sweep",
            "run p": "",
        }.items():
            with self.subTest(words):
                reply = self.output_of("bash", "-c", script, "bash", *words.split())
                self.assertEqual(reply.strip(), offered)

    def test_zsh_is_handed_each_option_with_its_choices(self):
        self.ite("help", "--format", "zsh", "-o", "_ite")
        script = '_arguments() { print -rl -- "$@" }; words=(ite run ""); CURRENT=3; . ./_ite'
        specifications = self.output_of("zsh", "-f", "-c", script)
        self.assertRegex(specifications, r"\n\*--order=\[.*LINE\\:COL.*\]:order:\(ltr rtl\)\n")
        self.assertRegex(specifications, r"\n--input=\[.*\]:input:_files\n")
