"""The tarball and the installation, as a machine without the checkout meets them."""

import os
import subprocess
import unittest
import zipfile

from support import ITE, ROOT, CommandTest


@unittest.skipIf("ITE_SANITIZED" in os.environ, "it builds its own program")
class Shipping(CommandTest):
    def call(self, *command, **options):
        options.setdefault("cwd", self.folder)
        result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        self.assertEqual(result.returncode, 0, f"{command}\n{result.stdout}{result.stderr}")
        return result.stdout

    def files_under(self, folder):
        return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())

    def test_the_tarball_builds_and_installs_without_flex_bison_and_git(self):
        name = self.ite("--version").stdout.strip().replace(" ", "-")
        self.call("tar", "-xzf", ITE.parent / f"{name}.tar.gz")
        source, stage = self.folder / name, self.folder / "a stage"
        self.assertFalse((source / ".git").exists())
        assignments = source / "examples" / "assignments"
        self.assertTrue((assignments / "lowering" / "starter").is_dir())
        self.assertEqual([*assignments.rglob("solution*"), *assignments.rglob("wrong")], [])
        make = ["make", "-C", source, "CFLAGS=-O0", "FLEX=false", "BISON=false"]
        make += [f"DESTDIR={stage}", "PREFIX=/opt"]

        self.call(*make, "install")
        slides = subprocess.run([*make, "slides"], capture_output=True, text=True, check=False)
        self.assertIn("The slides need the solutions", slides.stderr)
        self.assertEqual(
            self.files_under(stage / "opt"),
            [
                "bin/ite",
                "share/bash-completion/completions/ite",
                f"share/ite/{name}.tar.gz",
                "share/man/man1/ite.1",
                "share/zsh/site-functions/_ite",
            ],
        )
        self.assertIn("111 steps", self.call(*make, "demo"))
        self.assertIn("<svg", (source / "build" / "demo-icfg.svg").read_text())
        self.call(*make, "clean")

        installed = {**os.environ, "PATH": f"{stage / 'opt/bin'}:{os.environ['PATH']}"}
        self.assertIn("111 steps", self.call("ite", ROOT / "examples/demo.ite", env=installed))
        self.write("assignment/one.ite", "// run: answer.ite\n// expect: 1\n")
        self.call("ite", "grade", "assignment", "--package", "upload.zip", env=installed)
        with zipfile.ZipFile(self.folder / "upload.zip") as upload:
            packed = [upload.read(member) for member in upload.namelist()]
        self.assertIn((stage / f"opt/share/ite/{name}.tar.gz").read_bytes(), packed)

        self.call(*make, "uninstall")
        self.assertEqual(self.files_under(stage), [])
