"""The editor packages and the language reference list the words that the compiler knows."""

import json
import re

from support import ROOT, CommandTest

EDITORS = ROOT / "editors"
SCANNER = (ROOT / "lexer/scanner.l").read_text()
KEYWORDS = set(re.findall(r'^"([a-z]+)" +EMIT', SCANNER, re.MULTILINE))
BUILTINS = set(re.findall(r"X\([A-Z_]+, (\w+), \d", (ROOT / "lang/builtins.h").read_text()))
REFERENCE = (ROOT / "docs/language.md").read_text()


class Editors(CommandTest):
    def assert_lists(self, groups):
        builtins = {word for group, words in groups if "builtin" in group.lower() for word in words}
        others = {
            word for group, words in groups if "builtin" not in group.lower() for word in words
        }
        self.assertEqual(builtins, BUILTINS)
        self.assertEqual(others, KEYWORDS | {"done"})

    def test_vs_code(self):
        grammar = json.loads((EDITORS / "vscode/ite.tmLanguage.json").read_text())
        groups = [
            (rule["name"], words.split("|"))
            for rule in grammar["patterns"]
            for words in re.findall(r"\\b\(([a-z_|]+)\)\\b", rule.get("match", ""))
        ]
        self.assert_lists(groups)

    def test_vim(self):
        syntax = (EDITORS / "vim/syntax/ite.vim").read_text()
        lines = re.findall(r"^syntax keyword (\w+) (.*)", syntax, re.MULTILINE)
        self.assert_lists([(group, words.split()) for group, words in lines])

    def test_the_problem_matcher_reads_a_message(self):
        package = json.loads((EDITORS / "vscode/package.json").read_text())
        pattern = package["contributes"]["problemMatchers"][0]["pattern"]
        errors = self.ite("check", self.write("my file.ite", "\n  oops;"), status=3).stderr
        (found,) = re.finditer(pattern["regexp"], errors, re.MULTILINE)
        self.assertEqual(
            [found[pattern[part]] for part in ["file", "line", "column", "severity", "message"]],
            ["my file.ite", "2", "3", "error", "`oops` is not declared"],
        )


class Reference(CommandTest):
    def test_its_keywords_and_built_ins(self):
        self.assertEqual(set(re.search(r"\| keyword \| `(.*)`", REFERENCE)[1].split()), KEYWORDS)
        table = REFERENCE.split("## Built-ins")[1].split("\n## ")[0]
        calls = "".join(re.findall(r"^\| [^|]*", table, re.MULTILINE))
        self.assertEqual(set(re.findall(r"`(\w+)\(", calls)), BUILTINS)

    def test_its_programs_print_what_they_say(self):
        examples = re.findall(r"```ite\n(.*?)```", REFERENCE, re.DOTALL)
        self.assertGreater(len(examples), 0)
        for example in examples:
            expected = re.findall(r"// expect: (.*)", example)
            self.assertEqual(self.ite("run", "-", stdin=example).stdout.splitlines(), expected)
