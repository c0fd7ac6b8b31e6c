"""What a student's pass can reach, and marks that do not depend on the machine."""

import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

from grading import GradingTest
from support import ITE

PROGRAM = "print(1); // expect: 1\n"


def processes_in(folder):
    """The ids of the processes whose command line names the folder."""
    found = subprocess.run(["pgrep", "-f", str(folder)], capture_output=True, check=False)
    return found.stdout.split()


class Sandbox(GradingTest):
    def setUp(self):
        super().setUp()
        self.set_tests(f"{PROGRAM}// pass: sh pass.sh")

    def can(self, script, *options, **variables):
        """Whether a pass gets through the script."""
        files = {"pass.sh": f"{{ {script}\n}} >&2 </dev/null && cat"}
        return self.scores(files, *options, env={**os.environ, **variables}) == [1]

    def program(self, path, script):
        self.write(path, f"#!/bin/sh\n{script}\n")
        (self.folder / path).chmod(0o755)
        return (self.folder / path).parent

    def test_only_the_sandbox_stands_in_the_way(self):
        self.write("home/diary", "")
        self.write("classmate/pass.sh", "")
        with socket.create_server(("127.0.0.1", 0)) as server:
            for script in (
                f"cat {self.folder}/hw/t00.ite",
                f"cat {self.folder}/home/diary",
                f"echo >>{self.folder}/classmate/pass.sh",
                f"test -x {ITE}",
                "command -v ite",
                "grep -qs hunter2 /proc/$$/environ /proc/$PPID/environ",
                f"bash -c ': </dev/tcp/127.0.0.1/{server.getsockname()[1]}'",
            ):
                variables = {
                    "HOME": str(self.folder / "home"),
                    "PATH": f"{ITE.parent}:/usr/bin:/bin",
                    "TOKEN": "hunter2",
                }
                self.assertTrue(self.can(script, "--no-sandbox", **variables), script)
                self.assertFalse(self.can(script, **variables), script)

    def test_a_build_is_confined_too(self):
        self.set_tests(f"{PROGRAM}// pass: cat\n// build: sh build.sh")
        self.assert_fails({"build.sh": f"cat {self.folder}/hw/t00.ite"}, "No such file")

    def test_an_allowed_folder_is_read_only_and_keeps_its_secrets(self):
        self.write("hw/lib/shared", "")
        self.write("library/shared", "")
        library, lib = self.folder / "library", self.folder / "hw" / "lib"
        self.assertTrue(
            self.can(f"cat {library}/shared {lib}/shared", "--allow", library, "--allow", lib)
        )
        self.assertFalse(self.can(f"touch {library}/shared", "--allow", library))
        self.assertFalse(self.can(f"cat {self.folder}/hw/t00.ite", "--allow", self.folder.parent))
        self.assertIn("is none", self.ite("grade", "hw", "sub", "--allow=nowhere", status=2).stderr)

    def test_a_toolchain_on_the_path_works_with_its_libraries(self):
        self.write("home/tool/lib/part", "")
        self.write("home/diary", "")
        home = self.folder / "home"
        tools = self.program("home/tool/bin/tool", 'cat "$HOME/tool/lib/part"')
        own = self.program("home/bin/own", "true")
        variables = {"HOME": str(home), "PATH": f"{tools}:{own}:{home}:/usr/bin:/bin"}
        self.assertTrue(self.can("tool && own && touch ~/cache && ! cat ~/diary", **variables))
        self.assertFalse((home / "cache").exists())

    def test_the_path_shows_nothing_of_the_assignment(self):
        self.set_tests(f"{PROGRAM}// pass: sh mine")
        tools = self.program("hw/solution/solve", "cat")
        environment = {**os.environ, "PATH": f"{tools}:/usr/bin:/bin"}
        self.assertEqual(self.scores({"mine": "solve"}, env=environment), [0])
        self.assertEqual(self.scores({"mine": "cat"}, env=environment), [1])

    def test_what_would_fail_for_every_student_gives_no_marks(self):
        self.write("elsewhere/part", "")
        tools = self.program("tools/tool", f"cat {self.folder}/elsewhere/part && cat")
        environment = {**os.environ, "PATH": f"{tools}:/usr/bin:/bin"}
        for command in ("tool", f"cat {self.folder}/elsewhere/part -"):
            self.set_tests(f"{PROGRAM}// pass: {command}")
            result = self.ite("grade", "hw", self.lay_out("sub", {}), status=2, env=environment)
            self.assertIn("--allow DIR", result.stderr)
            self.assertEqual(self.scores({}, "--allow=elsewhere", env=environment), [1])

    def test_every_place_to_write_is_bounded(self):
        room = "$(df -Pk $d | awk 'NR == 2 { print $2 }')"
        self.assertTrue(
            self.can(f"for d in . /tmp ~ /dev/shm; do [ {room} -le 524288 ] || exit; done")
        )
        self.assertTrue(self.can("for d in / /dev /usr /etc /given; do [ ! -w $d ] || exit; done"))

    def test_no_process_outlives_its_pass(self):
        script = f"setsid sh -c 'touch up; sleep 99; : {self.folder}' & until [ -e up ]; do :; done"
        for options in ((), ("--no-sandbox",)):
            self.assertTrue(self.can(script, *options))
            self.assertEqual(processes_in(self.folder), [])

    def test_without_a_sandbox_the_ways_on_are_named(self):
        refusing = self.program("tools/bwrap", "echo 'bwrap: No permissions' >&2; exit 1")
        for path in (f"{refusing}:/usr/bin:/bin", self.folder / self.lay_out("empty", {})):
            result = self.ite("grade", "hw", self.lay_out("sub", {}), status=2, env={"PATH": path})
            self.assertRegex(result.stderr, "bubblewrap.*--user.*--no-sandbox")

    def test_a_sandbox_that_fails_later_is_no_students_fault(self):
        script = f'case "$*" in *pass.sh*) exit 1;; esac; exec {shutil.which("bwrap")} "$@"'
        path = f"{self.program('tools/bwrap', script)}:/usr/bin:/bin"
        result = self.ite("grade", "hw", self.lay_out("sub", {}), status=2, env={"PATH": path})
        self.assertIn("no marks were given", result.stderr)
        self.assert_fails({"pass.sh": "echo 'bwrap: No permissions' >&2; exit 1"}, "status 1")


class Machine(GradingTest):
    def test_waiting_for_a_processor_costs_no_marks(self):
        spin = "import time\nwhile time.process_time() < 0.4: pass"
        self.set_tests(*[f"{PROGRAM}// pass: /usr/bin/python3 spin.py && cat"] * 5)
        one = {min(os.sched_getaffinity(0))}
        scores = self.scores(
            {"spin.py": spin},
            "--jobs=5",
            "--timeout=1",
            preexec_fn=lambda: os.sched_setaffinity(0, one),
        )
        self.assertEqual(scores, [1] * 5)

    def test_the_time_of_all_processes_counts(self):
        self.set_tests(f"{PROGRAM}// pass: sh spin.sh")
        spin = "(while :; do :; done) & sleep 99"
        self.assert_fails({"spin.sh": spin}, "limit of 1 s on processor time", "--timeout=1")

    def start_endless(self, *arguments):
        """Gives the running `ite` and the id of the process that runs its test."""
        command = [ITE, *arguments, "--max-steps=999999999999"]
        ite = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
        self.addCleanup(ite.kill)
        worker = ite.pid
        for _ in range(2 if arguments[0] == "grade" else 1):
            search = ["pgrep", "-P", str(worker)]
            while not (child := subprocess.run(search, capture_output=True, check=False).stdout):
                self.assertIsNone(ite.poll())
                time.sleep(0.01)
            worker = int(child)
        return ite, worker

    def test_sigterm_ends_the_workers(self):
        self.set_tests("// run: s.ite\n// expect: 1")
        self.write("s.ite", "while true {}")
        for arguments in (("grade", "hw", "s.ite"), ("test", "s.ite")):
            ite, worker = self.start_endless(*arguments)
            ite.terminate()
            self.assertEqual(ite.wait(), -signal.SIGTERM)
            self.assertFalse(Path(f"/proc/{worker}").exists())

    def test_a_worker_that_is_killed_gives_no_marks(self):
        self.set_tests("// run: s.ite\n// expect: 1")
        ite, worker = self.start_endless("grade", "hw", self.write("s.ite", "while true {}"))
        os.kill(worker, signal.SIGKILL)
        self.assertEqual(ite.wait(), 2)

    def test_an_archivers_litter_is_no_student(self):
        self.set_tests("// run: s.ite\n// expect: 1")
        self.lay_out("class", {"ada/s.ite": "print(1);", "__MACOSX/ada/._s.ite": "", "._ada": ""})
        report = self.ite_json("grade", "hw", "class/__MACOSX/", "class/._ada", "class/ada")
        self.assertEqual([each["name"] for each in report["submissions"]], ["ada"])
