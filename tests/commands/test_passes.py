"""The passes in examples/passes keep what a program does, and save steps."""

import importlib
import sys
from subprocess import run

from cfg_support import CfgTest, sample_programs
from support import ROOT

PASSES = ROOT / "examples/passes"
sys.path.insert(0, str(PASSES))
sys.dont_write_bytecode = True


class Passes(CfgTest):
    def test_each_keeps_the_output_of_every_example(self):
        sees_lifetimes = importlib.import_module("ite_cfg").sees_lifetimes
        passes = (
            importlib.import_module("dead_code").eliminate_dead_code,
            importlib.import_module("value_numbering").number_values,
        )
        for path in sample_programs():
            status, output, steps = self.outcome(path)
            for improve in passes if status != 4 else ():
                with self.subTest(path=path, improve=improve.__name__):
                    cfg = self.ite_json("cfg", path)
                    for function in [] if sees_lifetimes(cfg) else cfg["functions"]:
                        improve(function)
                    after = self.outcome(self.save(cfg))
                    self.assertEqual(after[:2], (status, output))
                    self.assertLessEqual(after[2], steps)

    def through(self, path, *scripts):
        text = self.ite("cfg", path, "--format", "json").stdout.encode()
        for script in scripts:
            command = [sys.executable, "-B", PASSES / script]
            text = run(command, input=text, capture_output=True, check=True).stdout
        return self.outcome(self.write("p.json", text))

    def test_each_saves_steps_and_they_can_be_chained(self):
        path = PASSES / "wasteful.ite"
        self.assertEqual(self.through(path), (0, "9\n", 8))
        self.assertEqual(self.through(path, "dead_code.py"), (0, "9\n", 7))
        self.assertEqual(self.through(path, "value_numbering.py"), (0, "9\n", 7))
        self.assertEqual(self.through(path, "value_numbering.py", "dead_code.py"), (0, "9\n", 6))

    def test_what_only_looks_redundant_stays(self):
        for source, status, output in (
            ("var a := [1]; var b := a + a; var c := a + a; print(b == c);", 0, "false\n"),
            ("var a := 1; var b := a * 2; a := 5; print(a * 2, b);", 0, "10 2\n"),
            ("var a := 0; var unused := 1 / a; print(1);", 1, ""),
            ("var a := []; var w := weak(a); a := nil; gc(); print(w.get());", 0, "nil\n"),
        ):
            with self.subTest(source):
                after = self.through(
                    self.write("p.ite", source), "value_numbering.py", "dead_code.py"
                )
                self.assertEqual(after[:2], (status, output))
