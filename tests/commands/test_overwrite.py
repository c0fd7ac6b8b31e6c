"""No command replaces a file that it reads, however that file is found."""

import re
import subprocess

from grading import GradingTest
from support import ITE

FILES = {
    "g.ite": "print(read_line());",
    "data": "1\n",
    "t/a.ite": "print(read_line());",
    "t/a.in": "1\n",
    "t/a.out": "old\n",
    "t/deep/B.ITE": "print(1);",
    "t/deep/B.OUT": "1\n",
    "hw/1.ite": "// answer: answer.txt output\nprint(1);",
    "hw/2.ite": "// run: s.ite",
    "hw/2.in": "1\n",
    "hw/2.out": "1\n",
    "hw/setup.sh": "pip install -r requirements.txt\n",
    "hw/requirements.txt": "networkx\n",
    "hw/solution/answer.txt": "1\n",
    "hw/solution/s.ite": "print(1);",
    "passes/1.ite": "// pass: cat\nprint(1); // expect: 1",
    "class/ada/answer.txt": "1\n",
    "class/ada/s.ite": "print(1);",
    "class/bob/work/ANSWER.TXT": "1\n",
    "class/bob/work/lib/helper.py": "pass\n",
}


class Overwrite(GradingTest):
    def setUp(self):
        super().setUp()
        for name, contents in FILES.items():
            self.write(name, contents)

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_refused(self, line, complaint="is an input"):
        # Without a format, such a name would be refused for its extension alone.
        if re.search(r"-o \S+\.(ite|zip)\b", line, re.IGNORECASE) and not line.startswith("run"):
            line += " --format json"
        before = self.contents()
        with self.subTest(line):
            result = subprocess.run(
                ["sh", "-c", f'"$0" {line}', ITE],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertEqual((result.returncode, result.stdout), (2, ""), result.stderr)
            self.assertIn(complaint, result.stderr)
            self.assertEqual(result.stderr.count("error:"), 1)
            self.assertEqual(self.contents(), before)

    def test_standard_input(self):
        self.assert_refused("ast - -o g.ite < g.ite")
        self.assert_refused("ast /dev/stdin -o g.ite < g.ite")
        self.assert_refused("run g.ite -o data < data")
        self.assert_refused("compare g.ite - -o data < data")

    def test_tests_and_their_companions(self):
        for path in ["a.ite", "a.in", "a.out", "deep/B.ITE", "deep/B.OUT", "deep/B.in"]:
            self.assert_refused(f"test t -o t/{path}")
        self.assert_refused("test t/a.ite -o t/deep/../a.in")

    def test_links_in_either_direction(self):
        (self.folder / "report").symlink_to("t/a.in")
        self.assert_refused("test t -o report")
        (self.folder / "t/c.ite").symlink_to("../g.ite")
        self.assert_refused("test t -o g.ite")
        (self.folder / "other").symlink_to("class")
        self.assert_refused("grade hw other/ada -o class/ada/s.ite")

    def test_update(self):
        self.assert_refused("test t --update -o t/a.out", "would both write")
        (self.folder / "t/a.out").unlink()
        self.assert_refused("test t --update -o t/a.out", "would both write")
        (self.folder / "t/a.out").symlink_to("a.in")
        self.assert_refused("test t --update")

    def test_assignments_solutions_and_submissions(self):
        for option in ["-o", "--package"]:
            for path in [
                *[name for name in FILES if name.startswith(("hw/", "class/ada/"))],
                "class/bob/work/ANSWER.TXT",
            ]:
                self.assert_refused(f"grade hw class/* --solution hw/solution {option} {path}")
        self.assert_refused("grade hw --package hw/1.ite")
        self.assert_refused("grade hw --solution g.ite -o g.ite")
        self.assert_refused("grade hw class/ada --package x.zip -o ./x.zip", "would both write")

    def test_every_file_that_a_pass_is_given(self):
        self.assert_refused("grade passes class/bob -o class/bob/work/lib/helper.py")
        self.assert_refused("grade passes class/bob --allow t -o t/deep/B.OUT")

    def test_answers_that_a_later_run_would_read(self):
        self.assert_refused("grade hw class/ada -o hw/solution/answer.txt")
        (self.folder / "class/ada/answer.txt").unlink()
        self.assert_refused("grade hw class/ada -o class/ada/answer.txt")

    def test_the_last_report_is_no_submission(self):
        for name in ("class/r.csv", "class/r.json"):
            self.ite("grade", "hw", "class/ada", "-o", name)
            first = (self.folder / name).read_text()
            self.ite("grade", "hw", name, "class/ada", "-o", name)
            self.assertEqual((self.folder / name).read_text(), first)
        self.assert_refused("grade hw class/ada data -o data")

    def test_a_report_replaces_the_last_one(self):
        for line, status in [
            ("test t -o t/report.txt", 1),
            ("test t --update -o t/report.txt", 0),
            ("grade hw class/ada -o hw/report.txt", 0),
            ("grade hw class/ada -o class/ada/report.txt", 0),
            ("grade hw class/ada class/bob -o class/report.txt", 1),
            ("analyze live g.ite -o live", 0),
        ]:
            report = self.folder / self.write(line.split()[-1], "last week")
            self.ite(*line.split(), status=status)
            self.assertNotIn("last week", report.read_text())
