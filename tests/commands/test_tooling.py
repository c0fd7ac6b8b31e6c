"""The scripts around the build, on stand-ins for the package manager and for test programs."""

import runpy
import shutil
import subprocess
import sys

from support import ROOT, CommandTest


class ToolingTest(CommandTest):
    def script(self, name, body):
        (self.folder / self.write(name, f"#!/bin/sh\n{body}\n")).chmod(0o755)

    def copy(self, name):
        (self.folder / name).parent.mkdir(exist_ok=True)
        return shutil.copy(ROOT / name, self.folder / name)


class Setup(ToolingTest):
    """PATH holds only the stand-ins and a few text tools, so nothing is really installed."""

    def setUp(self):
        super().setUp()
        self.script("bin/id", "echo 1000")
        self.script("bin/sudo", 'echo "sudo $*"')
        self.script("bin/apt-get", 'echo "root $*"')
        self.script("bin/dpkg-query", "case $4 in libc6-dev) echo install ok installed; esac")
        self.script("bin/flex", "")
        self.script("bin/npm", 'echo "npm $*"')
        for tool in ["cut", "dirname", "echo", "env", "find", "grep", "sort", "xargs"]:
            (self.folder / "bin" / tool).symlink_to(str(shutil.which(tool)))

    def set_up(self, *goals):
        environment = {"PATH": str(self.folder / "bin")}
        return subprocess.check_output([self.copy(".ci/setup"), *goals], env=environment, text=True)

    def test_the_demo_gets_what_is_missing_and_no_test_tools(self):
        installing = self.set_up("demo").splitlines()[-1]
        self.assertTrue(installing.startswith("sudo "))
        self.assertEqual(
            installing.split(" install ")[1],
            "bison bubblewrap fonts-dejavu-core gcc graphviz libcsv-dev libedit-dev libjansson-dev "
            "libmd-dev libminizip-dev poppler-utils zlib1g-dev",
        )

    def test_tests_get_their_tools(self):
        self.assertRegex(
            self.set_up("test"),
            r" install .*chromium.*libcmocka-dev.*\nnpm --prefix tests/browser ci",
        )

    def test_root_needs_no_sudo(self):
        self.script("bin/id", "echo 0")
        self.assertRegex(self.set_up("demo"), r"\nroot .*update\nroot .* install ")

    def test_nothing_missing_needs_no_sudo(self):
        self.script("bin/dpkg-query", "echo install ok installed")
        self.assertEqual(self.set_up("sanitize"), "")

    def test_other_systems_are_told_the_packages(self):
        (self.folder / "bin" / "apt-get").unlink()
        self.assertIn(
            "brew install bison flex graphviz jansson libcsv libmd minizip poppler\n",
            self.set_up("demo"),
        )


class Runner(ToolingTest):
    def ending(self, kind):
        command = [sys.executable, self.copy("tests/run.py"), kind]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        return result.returncode, result.stdout.splitlines()[-1]

    def test_a_suite_that_fails_crashes_or_runs_nothing_is_a_failure(self):
        self.write("tests/unit/test_a.c", "")
        for body, ending in {
            "echo ok 1; echo ok 2": (0, "2 passed, 0 failed"),
            "echo ok 1; echo not ok 2": (1, "1 passed, 1 failed"),
            "echo ok 1; kill -9 $$": (1, "1 passed, 1 failed"),
            "true": (1, "0 passed, 1 failed"),
        }.items():
            with self.subTest(body):
                self.script("build/tests/unit/test_a", body)
                self.assertEqual(self.ending("unit"), ending)

    def test_python_tests_are_counted_one_by_one(self):
        self.write(
            "tests/commands/test_a.py",
            "import unittest\nclass A(unittest.TestCase):\n"
            "    def test_a(self): pass\n    def test_b(self): self.fail()\n"
            "    def test_c(self): 1 / 0\n    def test_d(self): self.skipTest('')\n",
        )
        self.assertEqual(self.ending("commands"), (1, "1 passed, 2 failed, 1 skipped"))


class PlantedFaults(CommandTest):
    def test_each_fault_has_its_one_place_in_the_source(self):
        """`make planted` is slow and seldom run, so its patterns would go stale unseen."""
        faults = runpy.run_path(str(ROOT / "tests/random/plant_faults.py"))["FAULTS"]
        self.assertGreater(len(faults), 50)
        stale = [f.name for f in faults if (ROOT / f.path).read_text().count(f.right) != 1]
        self.assertEqual(stale, [], "bring these up to date in tests/random/plant_faults.py")
