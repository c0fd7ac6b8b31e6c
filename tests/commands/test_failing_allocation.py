"""Each allocation of a command fails in turn. It must then succeed all the same, or say why not."""

import os
import platform
import subprocess
import unittest

from support import ROOT, CommandTest

PROGRAM = """
class C { var x; func init(x) { this.x := x; } func finalize() { print("gone"); } }
func items(n) { for i in range(n) { yield [i, str(i * 1.5)]; } }
var m := map(), a := 1, w := weak(new C(func () { return a; }));
for item in items(2) { m[item[1]] := list(40, a + (a := 2)); }
gc();
print(len(str(m)), w.get(), read_line());
// expect: gone
// expect: 258 nil nil
"""


@unittest.skipUnless(platform.libc_ver()[0] == "glibc", "the failing allocator wraps glibc's")
@unittest.skipIf(os.environ.get("ITE_SANITIZED"), "the sanitizers have an allocator of their own")
@unittest.skipIf(os.environ.get("ITE_COVERAGE"), "gcov crashes where its own allocation fails")
class FailingAllocation(CommandTest):
    def setUp(self):
        super().setUp()
        self.allocator = self.folder / "failing_malloc.so"
        source = ROOT / "tests/data/failing_malloc.c"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", self.allocator, source], check=True)
        self.write("p.ite", PROGRAM)

    def attempt(self, words, fail_at, once=0):
        settings = {"LD_PRELOAD": self.allocator, "FAIL_AT": str(fail_at), "FAIL_ONCE": str(once)}
        result = self.ite(*words, "-o", "out", status=None, env={**os.environ, **settings})
        output = self.folder / "out"
        written = output.read_bytes() if output.exists() else None
        output.unlink(missing_ok=True)
        return result, written

    def check(self, command):
        words = command.split()
        clean, whole = self.attempt(words, 0)
        self.assertEqual(clean.returncode, 0, clean.stderr)
        files, stopped = set(self.folder.iterdir()), 0
        for fail_at in range(1, int(clean.stderr.split()[-1]) + 1):
            for once in (0, 1):
                result, written = self.attempt(words, fail_at, once)
                where = f"{command}: allocation {fail_at}, once={once}\n{result.stderr}"
                self.assertEqual(set(self.folder.iterdir()), files, where)
                if result.returncode == 0:
                    self.assertEqual(written, whole, where)
                    continue
                stopped += 1
                self.assertIn(result.returncode, (2, 4), where)
                self.assertIn("memory", result.stderr, where)
        self.assertGreater(stopped, 0)

    def test_compiling_and_showing(self):
        for command in ["tokens", "ast", "cfg", "icfg --counts", "bytecode", "analyze live"]:
            self.check(f"{command} p.ite")

    def test_running(self):
        for collector in ["mark-sweep", "generational", "refcount-cycles", "pools"]:
            self.check(f"run p.ite --gc {collector}")

    def test_observing(self):
        for command in ["trace", "orders"]:
            self.check(f"{command} p.ite")

    def test_reading_each_format(self):
        self.write("q.ite", "print([1]);")
        for command, name in [("cfg", "q.json"), ("build", "q.itb"), ("bytecode", "q.ita")]:
            self.ite(command, "q.ite", "-o", name)
            self.check(f"run {name}")
