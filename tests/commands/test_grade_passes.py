"""`ite grade` on students' own commands, and the upload for Gradescope."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
import unittest
import zipfile
from pathlib import Path

from grading import ASSIGNMENTS, GradingTest
from support import ITE, ROOT, needs_solutions

PROGRAM = "func f(n) { if n > 1 { n := 1; } return n; }\nprint(f(2)); // expect: 1\n"
CAT = "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) >= 0;) putchar(c); }\n"


class Passes(GradingTest):
    def passes(self, *commands):
        self.set_tests(*(f"{PROGRAM}// pass: {command}" for command in commands))

    def test_every_way_to_fail_is_named(self):
        failures = {
            "echo oops >&2; exit 3": "ended with status 3\noops",
            "kill -SEGV $$": "crashed with signal 11",
            "yes": "limit on output",
            "true": "wrote nothing",
            "echo {}": "no valid CFG",
            "echo folding; cat": "to standard error\nline 1 of the pass's output",
            "cat; echo done": "to standard error",
            "if": "ended with status 2",
            """sed 's/"int": "1"/"int": "0"/g'""": "printed: 0",
            "python3 -c 'bytearray(2 << 30)'": "MemoryError",
            "pwd >&2; false": "status 1\n.\n",
        }
        self.passes(*failures, "cat")
        *failed, last = self.grade({"notes": ""})
        self.assertEqual(last["score"], 1)
        for test, complaint in zip(failed, failures.values(), strict=True):
            self.assertIn(complaint, test["output"])

    def test_credit_by_the_steps_saved(self):
        def dropping(names):
            return f'sed -E \'/"text": "[{names}] := /d\''

        program = "var a := 1, b := 2, c := 3, d := 4, e := 5;\nprint(e); // expect: 5\n"
        head = "// points: 6 by steps\n// options: --max-steps 4\n// pass: "
        commands = ("cat", *map(dropping, ("a", "ab", "abc", "abcd", "abce")))
        self.set_tests(*(f"{head}{command}\n{program}" for command in commands))
        tests = self.grade({"notes": ""})
        self.assertEqual([test["score"] for test in tests], [0, 2, 4, 6, 6, 0])
        self.assertIn("it saves 2 of the 3 steps", tests[2]["output"])
        for test, problem in (
            ("// pass: cat", "below the 7 steps"),
            ("// run: s.ite", "is for a pass that writes a CFG"),
        ):
            self.set_tests(f"// points: 6 by steps\n{test}\n{program}")
            self.assertIn(problem, self.ite("grade", "hw", "sub", status=3).stderr)

    def test_a_pass_is_given_ssa_and_must_give_it(self):
        boxes = """sed 's/"kind": "parameter"/&, "boxed": true/'"""
        self.passes(
            "cat\n// given: cfg --ssa\n// match: ssa",
            "cat\n// match: ssa",
            f"{boxes}\n// match: ssa",
            """sed 's/"int": "1"/"int": "0"/g'\n// given: cfg --ssa\n// match: ssa""",
            "cat\n// match: ssa\n// visibility: hidden",
        )
        right, plain, boxed, wrong, hidden = self.grade({"notes": ""})
        self.assertEqual([test["score"] for test in (right, plain, boxed, wrong)], [1, 0, 0, 0])
        self.assertIn("`n` is a parameter, and is stored to", plain["output"])
        self.assertIn("the boxed variable `n` of `f` is not in the graph", boxed["output"])
        self.assertEqual(hidden["output"], "what the pass wrote is not in SSA form\n")

    def test_a_tool_that_the_machine_lacks_gives_no_marks(self):
        self.lay_out("sub", {"fold.hs": ""})
        for commands in ("no-such-tool fold.hs", "cat\n// build: no-such-tool fold.hs"):
            self.passes(commands)
            result = self.ite("grade", "hw", "sub", status=2)
            self.assertIn("needs `no-such-tool`, which is not installed", result.stderr)
        self.passes("sh fold.sh")
        self.assert_fails({"fold.sh": "no-such-tool"}, "status 127")

    def test_a_hidden_test_still_says_what_is_wrong_with_the_file(self):
        self.passes("python3 fold.py\n// visibility: hidden")
        self.assert_fails({"fold_v2.py": ""}, "fold.py is missing")
        self.assert_fails({"a/fold.py": "", "b/fold.py": ""}, "more than one file could be")
        self.assert_fails({"fold.py": "pass".encode("utf-16")}, "is not UTF-8 text")

    def wait_until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def sleeper_has_ended(self):
        command = ["ps", "-o", "stat=", "-p", (self.folder / "pid").read_text().strip()]
        return subprocess.run(command, capture_output=True, check=False).stdout[:1] in b"Z"

    def test_a_pass_ends_with_all_that_it_started(self):
        self.passes(f"setsid sleep 99 & echo $! >{self.folder}/pid; wait")
        self.assert_fails({}, "limit of 1 s on waiting", "--timeout=1", "--no-sandbox")
        self.wait_until(self.sleeper_has_ended)

    def test_an_interrupt_ends_a_pass_or_a_build_and_leaves_nothing(self):
        pid = self.folder / "pid"
        sleep = f"sleep 99 & echo $! >{pid}.new; mv {pid}.new {pid}; wait"
        scratch = self.folder / self.lay_out("tmp", {})
        for commands in (f"// pass: {sleep}", f"// pass: cat\n// build: {sleep}"):
            pid.unlink(missing_ok=True)
            self.set_tests(PROGRAM + commands)
            grader = subprocess.Popen(
                [ITE, "grade", "hw", self.lay_out("sub", {}), "--timeout=99", "--no-sandbox"],
                cwd=self.folder,
                env={**os.environ, "TMPDIR": str(scratch)},
                start_new_session=True,
            )
            self.wait_until(pid.exists)
            grader.terminate()
            self.assertEqual(grader.wait(), -signal.SIGTERM)
            self.assertTrue(self.sleeper_has_ended())
            self.assertEqual(list(scratch.iterdir()), [])

    def test_each_pass_has_a_fresh_copy_and_leaves_nothing(self):
        self.passes(*["rm mine && mkdir d && touch d/x && chmod 0 d && cat"] * 3)
        environment = {**os.environ, "TMPDIR": str(self.folder / self.lay_out("tmp", {}))}
        self.assertEqual(self.scores({"mine": ""}, env=environment), [1, 1, 1])
        self.assertTrue((self.folder / "sub" / "mine").exists())
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_a_machine_without_room_gives_no_marks(self):
        self.passes("cat")
        environment = {**os.environ, "TMPDIR": str(self.folder / "missing")}
        result = self.ite("grade", "hw", self.lay_out("sub", {}), status=2, env=environment)
        self.assertIn("no marks were given", result.stderr)

    def test_a_shortage_of_memory_is_unread_and_stops_no_classmate(self):
        counters = self.folder / self.write("vmstat", "\noom_kill 0\n")
        greedy = f"printf '\\noom_kill %s\\n' $$ >{counters}; kill -9 $$"
        self.lay_out("class", {"ada/fold.sh": greedy, "bob/fold.sh": "cat"})
        mock = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", counters, "/proc/vmstat"]
        grade = [ITE, "grade", "hw", "class/ada", "class/bob", "--no-sandbox", "--format=json"]
        for commands in ("sh fold.sh", "cat\n// build: sh fold.sh </dev/null"):
            self.write("vmstat", "\noom_kill 0\n")
            self.passes(commands)
            result = subprocess.run(
                [*mock, *grade], cwd=self.folder, capture_output=True, check=False
            )
            submissions = json.loads(result.stdout)["submissions"]
            self.assertEqual([s["tests"][0]["verdict"] for s in submissions], ["unread", "right"])

    @unittest.skipUnless(os.geteuid() == 0, "only root can change the user")
    def test_a_link_in_place_of_the_copy_lends_no_rights(self):
        build = f"cd .. && rm -r built && ln -s {self.folder}/hw built"
        self.passes(f"cat t00.ite >&2; false\n// build: {build}")
        self.assertNotIn("print", self.assert_fails({}, "Permission denied", "--user=nobody"))

    def test_a_build_runs_once(self):
        self.passes(*[f"./fold\n// build: cc -o fold fold.c && echo >>{self.folder}/builds"] * 3)
        self.assertEqual(self.scores({"hw/Fold.c": CAT, "notes": ""}, "--no-sandbox"), [1, 1, 1])
        self.assertEqual((self.folder / "builds").read_text(), "\n")
        self.passes(*["./fold\n// build: cc -o fold fold.c && echo 'it is built'"] * 3)
        self.assertEqual(self.scores(Path(self.write("mine.c", CAT))), [1, 1, 1])
        self.assertIn("fold.c:1:", self.assert_fails({"fold.c": "int main( {"}, "the build failed"))

    def test_scripts_as_people_hand_them_in(self):
        self.passes("./src/fold.sh")
        script = "\ufeff#!/bin/sh\r\ncat\r\n"
        for files in ({"src/fold.sh": script}, {"hw/src/FOLD.sh": script, "__MACOSX/hw/x": ""}):
            self.assertEqual(self.scores(files), [1], files)
        self.assert_fails({"other.sh": script}, "found: other.sh")

    def test_a_pass_reads_what_ite_itself_prints(self):
        self.write("t00.ite", PROGRAM)
        for given in ("ast", "bytecode", "cfg --blocks minimal"):
            self.passes(f"cat >{self.folder}/given.json\n// given: {given}")
            self.grade({}, "--no-sandbox")
            received = json.loads((self.folder / "given.json").read_text())
            printed = self.ite_json(*given.split(), "t00.ite", cwd=self.folder / "hw")
            if given.startswith("cfg"):
                received, printed = (
                    [block["ops"] for each in cfg["functions"] for block in each["blocks"]]
                    for cfg in (received, printed)
                )
            self.assertEqual(received, printed)

    def test_match_holds_the_output_against_ites_own(self):
        subjects = (
            "cfg",
            "icfg",
            "analyze live",
            "analyze loops",
            "analyze constants --function f",
        )
        self.write("p.ite", PROGRAM)
        self.write("q.ite", PROGRAM.replace("if n > 1 { n := 1; }", "n := 1;"))
        self.passes(*(f"cat {i}.json\n// match: {what}" for i, what in enumerate(subjects)))
        for source, score in (("p.ite", 1), ("q.ite", 0)):
            files = {
                f"{i}.json": self.ite(*what.split(), source, "--format=json").stdout
                for i, what in enumerate(subjects)
            }
            self.assertEqual(self.scores(files), [score] * len(subjects))

    def test_an_analysis_in_another_format_is_told_what_it_lacks(self):
        self.passes("cat out\n// match: analyze live")
        for output, complaint in {
            "{": "line 1 of the pass's output",
            "{}": "no list `functions`",
            '{"functions": [{}]}': "needs a `name`",
            '{"functions": [{"name": "f", "blocks": [{}]}]}': "needs an `id`",
        }.items():
            self.assert_fails({"out": output}, complaint)

    @needs_solutions
    def test_an_analysis_is_marked_on_the_blocks_that_were_given(self):
        directives = "// given: cfg --blocks minimal\n// match: analyze dominators\n"
        self.set_tests(f"// pass: python3 dominators.py\n{directives}var a := 1; print(a);")
        self.assertEqual(self.scores(ASSIGNMENTS / "dominators/solution"), [1])

    def test_a_matching_graph_must_also_do_what_ours_does(self):
        swap = """sed 's/"int": "7"/"int": "8"/g'"""
        for program, complaint in {
            "print(7);": "printed: 8",
            "var l := [0, 0, 0, 0, 0, 0, 0, 0]; l[7];": "it fails",
            "var l := [7]; if l[0] == 3 + 4 { l[1]; }": "it should fail",
            "// options: --max-steps 50\nwhile true { print(7); }": "printed: 8",
        }.items():
            self.set_tests(
                *(f"// pass: {each}\n// match: cfg\n{program}" for each in (swap, "cat"))
            )
            wrong, right = self.grade({})
            self.assertEqual((wrong["score"], right["score"]), (0, 1), program)
            self.assertIn(complaint, wrong["output"])

    def test_a_slow_graph_hears_its_steps(self):
        steps = self.ite("run", self.write("p.ite", PROGRAM), "--stats").stderr.split()[1]
        self.passes("cat\n// options: --max-steps 2")
        self.assert_fails({}, f"takes {steps} steps; the goal is 2")
        self.passes("cat\n// options: --max-steps 2\n// visibility: hidden")
        self.assertNotIn("goal", self.assert_fails({}, "limit on steps"))

    def test_minimal_blocks_must_be_merged(self):
        self.set_tests(
            "// pass: cat\n// given: cfg --blocks minimal\n// match: cfg\nprint(1); print(2);"
        )
        self.assertIn("test's program, t00.ite", self.assert_fails({}, "merge"))

    @needs_solutions
    def test_the_lowering_assignment_tells_progress_and_mistakes(self):
        lowering = ASSIGNMENTS / "lowering"
        self.assertEqual(self.scores(lowering / "starter", assignment=lowering), [1, 0, 0, 0, 0])
        files = {path.name: path.read_text() for path in (lowering / "solution").glob("*.py")}
        self.assertEqual(files["graph.py"], (lowering / "starter" / "graph.py").read_text())
        files["lower.py"] = files["lower.py"].replace('"continue": test', '"continue": body')
        self.assertEqual(self.scores(files, assignment=lowering), [1, 2, 0, 2, 2])


class Upload(GradingTest):
    def package(self, *options):
        self.ite("grade", "hw", "--package", "upload.zip", *options)
        return zipfile.ZipFile(self.folder / "upload.zip")

    def test_the_upload_holds_the_tests_but_no_solution(self):
        self.lay_out("hw", {"t.ite": "// run: s.ite", "t.out": "1", "solution/s.ite": "print(1);"})
        version = self.ite("--version").stdout.split()[1]
        with self.package("--max-steps", 50, "--jobs", 3) as upload:
            self.assertIsNone(upload.testzip())
            self.assertEqual(upload.read("options"), b"--max-steps=50\n--jobs=3\n")
            self.assertEqual(upload.getinfo("run_autograder").external_attr >> 16, 0o100755)
            self.assertEqual(
                upload.namelist(),
                ["setup.sh", "run_autograder", "options", f"ite-{version}.tar.gz"]
                + ["assignment/t.ite", "assignment/t.out"],
            )

    def test_the_upload_holds_what_setup_names_and_tells_of_the_rest(self):
        setup = "\ufeff# not the solution\r\npip install -r ./needs.txt wheels/*.whl\r\nrm /x/*\r\n"
        named = {"needs.txt": "-r base.txt\r\n", "base.txt": "", "wheels/a.whl": ""}
        others = {"solution/s.ite": "", "notes.md": "", "wheels/b.txt": ""}
        self.lay_out(
            "hw", {"t.ite": "// run: s.ite\n// expect: 1", "setup.sh": setup, **named, **others}
        )
        warnings = self.ite("grade", "hw", "--package", "upload.zip").stderr
        self.assertEqual(warnings.count("is not packed"), 1)
        self.assertIn("notes.md is not packed", warnings)
        self.ite("grade", "hw", "--package", "hw/base.txt", status=2)
        with zipfile.ZipFile(self.folder / "upload.zip") as upload:
            packed = [name.removeprefix("assignment/") for name in upload.namelist()[4:]]
            self.assertCountEqual(packed, ["t.ite", "setup.sh", *named])
            self.assertEqual(
                upload.read("assignment/setup.sh").decode(), setup[1:].replace("\r", "")
            )

    def test_setup_installs_every_library_that_the_build_needs(self):
        libraries = re.compile(r"\b\w*lib\w+-dev\b")
        build = re.search(r"^build='[^']*'", (ROOT / ".ci" / "setup").read_text(), re.MULTILINE)[0]
        setup = (ROOT / "tools" / "grader" / "package" / "setup.sh").read_text()
        self.assertEqual(set(libraries.findall(setup)), set(libraries.findall(build)))

    def script(self, *command):
        """Runs as on a machine that lacks the packages, with an apt-get that only takes notes."""
        self.write("bin/dpkg", "#!/bin/sh\nexit 1\n")
        self.write("bin/apt-get", f'#!/bin/sh\necho "$@" >>{self.folder}/apt.log\n')
        for stand_in in (self.folder / "bin").iterdir():
            stand_in.chmod(0o755)
        path = f"{self.folder}/bin:/usr/bin:{os.environ['PATH']}"
        environment = {"PATH": path, "CFLAGS": "-O0"}
        result = subprocess.run(command, env=environment, capture_output=True, check=False)
        self.assertEqual(result.returncode, 0, result.stderr.decode())

    @unittest.skipUnless(
        ITE.parent.name == "build", "the upload builds its own Ite; once is enough"
    )
    def test_both_scripts_grade_a_submission(self):
        root = self.folder / "autograder"
        self.set_tests(
            "// run: s.ite\n// expect: 1",
            f"{PROGRAM}// pass: touch mine && ls {root} >&2 && cat",
            f"{PROGRAM}// pass: cat {root}/source/assignment/t00.ite >&2 && cat",
            f"{PROGRAM}// pass: touch {root}/results/results.json && cat",
            f"{PROGRAM}// pass: cat {root}/submission_metadata.json >&2 && cat",
        )
        self.write("hw/setup.sh", "cp list.txt ../extra-setup-ran\r\n")
        self.write("hw/list.txt", "")
        with self.package() as upload:
            upload.extractall(root / "source")
        self.folder.chmod(0o755)
        self.script("bash", root / "source" / "setup.sh")
        self.assertIn("libjansson-dev", (self.folder / "apt.log").read_text())
        self.assertTrue((root / "source" / "extra-setup-ran").exists())
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        self.write("autograder/submission/hw/s.ite", "print(1);")
        self.write("autograder/submission_metadata.json", "{}")
        if os.geteuid() != 0:  # the sandbox would refuse these commands, which name what it hides
            for test in sorted((root / "source" / "assignment").glob("*.ite"))[1:]:
                test.unlink()
        self.script(root / "run_autograder")
        tests = json.loads((root / "results" / "results.json").read_text())["tests"]
        self.assertEqual(tests[0]["score"], 1)
        if os.geteuid() == 0:
            self.assertEqual([test["score"] for test in tests], [1, 1, 0, 0, 0])
            for test in tests[2:]:
                self.assertIn("Permission denied", test["output"])
