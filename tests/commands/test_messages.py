"""Wrong programs as beginners write them, and every word that `ite check` answers.

A file in tests/data/messages/ is a series of cases: `=== title`, the program, `---`, the messages.
Running this module as a script rewrites the messages; read the difference before keeping it.
"""

import re
import subprocess

from support import ITE, ROOT, CommandTest

FILES = sorted((ROOT / "tests/data/messages").glob("*.txt"))
CASE = re.compile(r"^=== (.*?)\n(.*?)^---\n(.*?)(?=^=== |\Z)", re.MULTILINE | re.DOTALL)


def cases(path):
    return CASE.findall(path.read_text(encoding="utf-8"))


class Messages(CommandTest):
    def test_each_program_gets_its_messages_and_no_others(self):
        for path in FILES:
            for title, program, expected in cases(path):
                with self.subTest(f"{path.stem}: {title}"):
                    status = 3 if ": error: " in expected else 0
                    result = self.ite("check", "-", stdin=program, status=status)
                    self.assertEqual(result.stderr.strip(), expected.strip())

    def test_every_message_comes_with_a_mend(self):
        answers = [expected for path in FILES for _, _, expected in cases(path)]
        self.assertGreater(len(answers), 150)
        for answer in answers:
            problems = re.findall(r"^\S+ (?:error|warning): ", answer, re.MULTILINE)
            self.assertGreater(len(problems), 0, answer)
            self.assertEqual(answer.count("\n  help: "), len(problems), answer)


def rewrite(path):
    parts = []
    for title, program, _ in cases(path):
        result = subprocess.run(
            [ITE, "check", "-"], input=program, capture_output=True, encoding="utf-8", check=False
        )
        parts.append(f"=== {title}\n{program}---\n{result.stderr}")
    path.write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    for file in FILES:
        rewrite(file)
