"""Assignments in which each student has a program of their own."""

import csv
import hashlib
import hmac
import json
import os
import re
import shutil
import subprocess
import unicodedata
import unittest
import zipfile

from grading import ASSIGNMENTS, GradingTest
from support import ITE

EXAMPLE = ASSIGNMENTS / "variants"
SECRET = "a7Qp0zLm3XkV9rTb2NcY"
VARIANT = "// variant: task.ite --blocks 8 --with while,break\n"
DRAWING = f"// graph: cfg.dot --lines\n{VARIANT}"
TABLE = f"// answer: live.txt analyze live\n{VARIANT}"


class VariantTest(GradingTest):
    def setUp(self):
        super().setUp()
        self.set_tests(DRAWING, TABLE)
        self.write("key", f"{SECRET}\n")
        (self.folder / "key").chmod(0o600)

    def read(self, path):
        return (self.folder / path).read_text()

    def with_secret(self, *arguments, assignment="hw", **options):
        return self.ite("grade", assignment, "--secret", "key", *arguments, **options)

    def hand_out(self, *names, folder="class", **options):
        self.write("roster.txt", "\n".join(names))
        return self.with_secret("--sheets", folder, "--roster", "roster.txt", **options)

    def solve(self, student, drawn="task.ite", analysed="task.ite"):
        """Answers in the place of each sheet, under the first line of its program."""
        for name, program, command in [
            ("cfg.dot", drawn, ["cfg"]),
            ("live.txt", analysed, ["analyze", "live"]),
        ]:
            stamp = self.read(f"{student}/{program}").splitlines()[0]
            answer = self.ite(*command, f"{student}/{program}").stdout
            self.write(f"{student}/{name}", f"{stamp}\n{answer}")

    def marks(self, path, *options):
        return self.grade(self.folder / path, "--secret", "key", *options)

    def verdicts_of(self, path, *options):
        return [test["verdict"] for test in self.marks(path, *options)]


class Marks(VariantTest):
    def test_one_command_writes_the_examples_sheets_and_one_marks_them_into_a_csv(self):
        roster = EXAMPLE / "roster.txt"
        self.with_secret("--sheets", "class", "--roster", roster, assignment=EXAMPLE)
        self.solve("class/ada", "draw.ite", "live.ite")
        for answer in ["cfg.dot", "live.txt"]:
            shutil.copy(self.folder / "class/ada" / answer, self.folder / "class/bob")
        students = [f"class/{name}" for name in roster.read_text().split()]
        report = self.with_secret(*students, "--format=csv", assignment=EXAMPLE, status=1).stdout
        self.assertEqual(
            list(csv.reader(report.splitlines()))[1:],
            [
                ["ada", "8", "8", "4", "4", "0"],
                ["bob", "0", "8", "0", "0", "2"],
                ["cyd", "0", "8", "0", "0", "0"],
            ],
        )

    def test_a_variant_is_the_exercise_whose_seed_is_an_hmac_of_its_file_and_student(self):
        for length in [16, 55, 56, 64, 65, 200]:
            secret, name = (SECRET * 10)[:length], "x" * (length - 9)
            self.write("key", f"\ufeff{secret} \r\n")
            self.hand_out(name)
            seed = hmac.new(secret.encode(), f"task.ite\n{name}".encode(), "sha256").hexdigest()
            program = self.ite("exercise", "--seed", seed, "--with", "while,break").stdout
            stamp = hashlib.sha256(program.encode()).hexdigest()[:8]
            self.assertEqual(
                self.read(f"class/{name}/task.ite"),
                f"// Key: Variant {stamp}, for {name}\n{program}",
            )

    def test_a_sheet_that_is_filled_in_is_marked_in_every_form(self):
        self.set_tests(
            f"// answer: out.txt output\n{VARIANT}", f"// answer: live.csv analyze live\n{VARIANT}"
        )
        self.hand_out("ada")
        output = self.ite("run", "class/ada/task.ite").stdout
        self.write("sub/ada/out.txt", self.read("class/ada/out.txt") + output)
        table = self.read("class/ada/live.csv")
        for block in self.ite_json("analyze", "live", "class/ada/task.ite")["functions"][1][
            "blocks"
        ]:
            cells = ",".join(f'"{", ".join(block[side])}"' for side in ["in", "out"])
            table = table.replace(f"{block['id']},,", f"{block['id']},{cells}")
        self.write("sub/ada/live.csv", table)
        self.assertEqual(self.verdicts_of("sub/ada"), ["right", "right"])
        self.write("sub/ada/out.txt", self.read("class/ada/out.txt") + "1" + output.lstrip("-"))
        self.write("sub/ada/live.csv", table.replace('B0,"', 'B0,"t1, '))
        for test in self.marks("sub/ada"):
            self.assertEqual(test["verdict"], "wrong")

    def test_every_spelling_of_a_name_has_the_same_variant(self):
        name = "Zoë Nguyễn-Øst"
        self.hand_out(name)
        self.solve(f"class/{name}")
        for spelling in [name.upper(), unicodedata.normalize("NFD", name), "zoe_nguyen  ost"]:
            shutil.copytree(self.folder / "class" / name, self.folder / "in" / spelling / "hw")
            self.assertEqual(self.verdicts_of(f"in/{spelling}"), ["right", "right"])
        shutil.copy(self.folder / "class" / name / "cfg.dot", self.folder / f"{name}.dot")
        self.assertEqual(self.verdicts_of(f"{name}.dot")[0], "right")
        here = self.folder / "class" / name
        self.ite("grade", "../../hw", ".", "--secret", "../../key", cwd=here)

    def test_nobody_is_called_wrong_about_a_program_that_they_never_saw(self):
        self.hand_out("ada")
        self.solve("class/ada")
        shutil.copytree(self.folder / "class/ada", self.folder / "ada_17")
        for test in self.marks("ada_17"):
            self.assertEqual((test["verdict"], test["score"]), ("unread", 0))
            self.assertRegex(test["output"], r"\n\S+ is about another variant .* `ada_17`.*\n\Z")
        self.assertEqual(self.verdicts_of("ada_17", "--student", "Ada"), ["right", "right"])
        self.write("key", SECRET[::-1])
        self.assertEqual(self.verdicts_of("class/ada"), ["unread", "unread"])

    def test_without_a_stamp_an_answer_can_be_right_but_not_wrong(self):
        self.hand_out("ada")
        self.write("ada/cfg.dot", self.ite("cfg", "class/ada/task.ite").stdout)
        self.assertEqual(self.verdicts_of("ada"), ["right", "wrong"])  # live.txt is missing
        self.write("ada/cfg.dot", "digraph { a [label=4]; }")
        first = self.marks("ada")[0]
        self.assertEqual(first["verdict"], "unread")
        self.assertIn("copy the first line of task.ite", first["output"])
        shutil.copy(self.folder / "class/ada/task.ite", self.folder / "ada")
        self.assertEqual(self.verdicts_of("ada"), ["wrong", "wrong"])

    def test_the_solution_needs_neither_a_secret_nor_answers_to_variants(self):
        self.set_tests(TABLE, "// run: s.ite\n// expect: 1")
        self.lay_out("solution", {"s.ite": "print(1);"})
        report = self.ite("grade", "hw", "--solution", "solution").stdout
        self.assertIn("t00.ite\n    counted without an answer", report)
        self.assertEqual([test["score"] for test in self.marks("solution")], [0, 1])
        self.write("solution/s.ite", "print(2);")
        self.ite("grade", "hw", "--solution", "solution", status=1)

    def test_broken_variants_are_reported_before_any_mark(self):
        for message, *tests in [
            ("cannot stand in a `run` test", f"// run: s.ite\n// expect: 1\n{VARIANT}"),
            ("can have no code", f"{TABLE}print(1);"),
            ("can have no code", f"{TABLE}// expect: 1"),
            ("leave out `--function`", f"// graph: a.dot --function f\n{VARIANT}"),
            ("`orders` asks nothing", f"// answer: a.txt orders\n{VARIANT}"),
            ("first names the file", TABLE.replace("task.ite ", "")),
            ("first names the file", TABLE.replace("task.ite", "../task.ite")),
            ("takes only `--blocks N`", TABLE.replace("--blocks", "--seed")),
            ("needs at least 4 blocks", TABLE.replace("8", "3")),
            ("different options", DRAWING, TABLE.replace("8", "9")),
            ("about two programs", TABLE, TABLE.replace("task", "other")),
            ("both a variant and a file", TABLE, "// run: task.ite\n// expect: 1"),
        ]:
            with self.subTest(message):
                self.set_tests(*tests)
                self.assertIn(message, self.hand_out("ada", status=3).stderr)
        self.assertFalse((self.folder / "class").exists())


class Rosters(VariantTest):
    def test_a_roster_is_a_list_a_table_or_a_folder(self):
        names = ["Byron, Ada", "bob@example.org"]
        self.write("list.txt", "\ufeffByron, Ada \r\n\r\nbob@example.org\r\n")
        self.write("a.csv", 'Name,SID,Email\nx,1,"Byron, Ada"\n,,\ny,2,bob@example.org\n')
        self.write("b.csv", "id;NAME\n1;Byron, Ada\n2;bob@example.org")
        for name in [*names, "__MACOSX", ".git"]:
            (self.folder / "folder" / name).mkdir(parents=True)
        self.write("folder/notes.txt", "")
        programs = set()
        for number, roster in enumerate(["list.txt", "a.csv", "b.csv", "folder"]):
            self.with_secret("--sheets", number, "--roster", roster)
            self.assertEqual(sorted(os.listdir(self.folder / str(number))), names)
            programs |= {self.read(f"{number}/{name}/task.ite") for name in names}
        self.assertEqual(len(programs), 2)

    def test_a_bad_roster_writes_nothing(self):
        for message, *names in [
            ("`José` and `jose` count as one name", "José", "jose"),
            ("cannot be the name", "ada", "../bob"),
            ("cannot be the name", "ada", ".."),
            ("`a\\tb` cannot be the name", "a\tb"),
            ("names no student", " "),
        ]:
            self.assertIn(message, self.hand_out(*names, status=2).stderr)
        for message, table in [("must have the title", "ada,1\n"), ("line 2", "id,email\n1,\n")]:
            self.write("r.csv", table)
            result = self.with_secret("--sheets", "class", "--roster", "r.csv", status=2)
            self.assertIn(message, result.stderr)
        self.assertIn("--roster FILE", self.with_secret("--sheets", "class", status=2).stderr)
        self.assertFalse((self.folder / "class").exists())

    def test_sheets_never_replace_work_and_a_latecomer_can_be_added(self):
        self.hand_out("ada", "bob")
        self.hand_out("ada", "bob")
        self.write("class/bob/live.txt", "my work")
        self.assertIn("bob/live.txt exists", self.hand_out("cyd", "bob", status=2).stderr)
        self.assertFalse((self.folder / "class/cyd").exists())
        self.with_secret("--sheets", "class", "--student", "cyd")
        self.assertIn("for cyd", self.read("class/cyd/task.ite"))
        self.assertEqual(self.read("class/bob/live.txt"), "my work")

    def test_no_output_replaces_an_input(self):
        self.hand_out("ada")
        for path in ["key", "class/ada/task.ite", "class/ada/cfg.dot"]:
            for option in ["-o", "--package"]:
                before = self.read(path)
                self.with_secret("class/ada", option, path, status=2)
                self.assertEqual(self.read(path), before)
        self.with_secret("--sheets=new", "--roster=roster.txt", "-o", "roster.txt", status=2)
        self.assertEqual(self.read("roster.txt"), "ada")


class Secret(VariantTest):
    def test_a_missing_or_weak_secret_is_refused_and_not_quoted(self):
        self.hand_out("ada")
        for arguments in [["class/ada"], ["--package=u.zip"], ["--sheets=s", "--student=ada"]]:
            result = self.ite("grade", "hw", *arguments, status=2)
            self.assertIn("give --secret FILE", result.stderr)
        result = self.ite("grade", "hw", "class/ada", "--secret", SECRET, status=2)
        self.assertNotIn(SECRET, result.stderr)
        for weak in ["", "hunter2\n", f"hunter2\n{SECRET}"]:
            self.write("key", weak)
            message = self.with_secret("class/ada", status=2).stderr
            self.assertIn("one line of at least 16 characters", message)
            self.assertNotIn("hunter2", message)

    def test_it_is_in_no_sheet_and_no_report(self):
        shown = self.hand_out("ada", "bob").stderr
        for form in ["text", "csv", "json", "junit", "gradescope"]:
            result = self.with_secret("class/ada", "--reveal", "--format", form, status=1)
            shown += result.stdout + result.stderr
        shown += "".join(path.read_text() for path in (self.folder / "class").glob("*/*"))
        self.assertNotIn(SECRET, shown)
        self.assertIsNone(re.search("[0-9a-f]{9}", shown), "nor is a seed")

    def test_it_may_not_lie_among_sheets_or_submissions(self):
        self.write("class/key", SECRET)
        for arguments in [["class/key"], ["class"], ["--sheets=class", "--student=ada"]]:
            result = self.ite("grade", "hw", "--secret=class/key", *arguments, status=2)
            self.assertIn("students could see the secret", result.stderr)

    @unittest.skipUnless(os.geteuid() == 0, "only root can change the user")
    def test_it_may_not_be_open_to_the_user_who_runs_passes(self):
        self.hand_out("ada")
        (self.folder / "key").chmod(0o644)
        self.assertIn("chmod 600", self.with_secret("class/ada", "--user=nobody", status=2).stderr)

    def test_a_pass_cannot_read_it_even_in_an_allowed_folder(self):
        self.set_tests(TABLE, "print(1); // expect: 1\n// pass: sh pass.sh")
        self.lay_out("course", {"key": SECRET, "notes": "open to all"})
        script = f"cat {self.folder}/course/* >&2; exit 1"
        _, test = self.grade({"pass.sh": script}, "--secret=course/key", "--allow=course")
        self.assertIn("open to all", test["output"])
        self.assertNotIn(SECRET, test["output"])


class Paper(VariantTest):
    def test_the_examples_script_prints_each_students_variant(self):
        self.write("roster.txt", "Zoë 100% $x_{1}\n李\n")
        self.with_secret("--sheets", "class", "--roster", "roster.txt", assignment=EXAMPLE)
        students = sorted((self.folder / "class").iterdir())
        environment = {**os.environ, "PATH": f"{ITE.parent}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run(
            [EXAMPLE / "paper.sh", *students], cwd=self.folder, env=environment, check=True
        )
        quiz, answers = (
            subprocess.check_output(["pdftotext", "-layout", name, "-"], cwd=self.folder, text=True)
            for name in ["quiz.pdf", "answers.pdf"]
        )
        programs = [student / name for student in students for name in ["draw.ite", "live.ite"]]
        for page, program in zip(quiz.split("\f")[:-1], programs, strict=True):
            self.assertIn(re.search(r"Variant \w+", program.read_text())[0], page)
        self.assertIn("for Zoe 100% $x_{1}", quiz)
        self.assertRegex(answers, r"\n *B0 +\{")
        self.assertNotRegex(quiz, r"\n *B0 +\{")


class Gradescope(VariantTest):
    def autograde(self, users):
        self.write("auto/submission_metadata.json", json.dumps({"users": users}))
        subprocess.run(["bash", self.folder / "auto/source/run_autograder"], check=True)
        results = self.read("auto/results/results.json")
        self.assertNotIn(SECRET, results)
        return json.loads(results)["tests"]

    def test_the_upload_marks_the_variant_of_the_owners_address(self):
        self.set_tests(DRAWING, TABLE + "// visibility: after_due_date")
        self.hand_out("ada@example.org")
        self.with_secret("--package", "upload.zip")
        with zipfile.ZipFile(self.folder / "upload.zip") as upload:
            upload.extractall(self.folder / "auto/source")
        (self.folder / "auto/source/ite/build").mkdir(parents=True)
        (self.folder / "auto/source/ite/build/ite").symlink_to(ITE)
        ada = {"email": "Ada@example.org", "id": 1, "name": "Ada"}

        self.write("auto/submission/hello.txt", "")
        visible, hidden = self.autograde([ada])
        program = self.read("class/ada@example.org/task.ite").split("\n", 1)[1]
        self.assertIn(program, visible["output"])
        self.assertNotIn("func", hidden["output"])

        self.solve("class/ada@example.org")
        shutil.copytree(self.folder / "class", self.folder / "auto/submission/class")
        self.assertEqual([test["score"] for test in self.autograde([ada])], [1, 1])
        for users in [[], [ada | {"email": "-bob@example.org"}]]:
            verdicts = [test["extra_data"]["verdict"] for test in self.autograde(users)]
            self.assertEqual(verdicts, ["unread", "unread"])
