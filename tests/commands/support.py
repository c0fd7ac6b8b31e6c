"""Runs the `ite` command as a user does. The ITE variable chooses another build."""

import json
import os
import platform
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ITE = Path(os.environ.get("ITE", ROOT / "build" / "ite")).resolve()
HAS_JIT = (platform.system(), platform.machine()) == ("Linux", "x86_64")
HAS_SOLUTIONS = any(ROOT.glob("examples/assignments/*/solution"))
needs_solutions = unittest.skipUnless(HAS_SOLUTIONS, "the tarball has no solutions")


def programs(*folders):
    """The programs under these folders of the repository that are meant to compile."""
    found = sorted(path for folder in folders for path in (ROOT / folder).rglob("*.ite"))
    return [
        path
        for path in found
        if "assignments" not in path.parts and b"// expect error:" not in path.read_bytes()
    ]


class CommandTest(unittest.TestCase):
    """Each test gets a folder of its own, and `ite` runs there."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def ite(self, *arguments, stdin="", status=0, **options):
        """Runs `ite`, and checks its exit status unless `status` is None."""
        options.setdefault("cwd", self.folder)
        result = subprocess.run(
            [ITE, *map(str, arguments)],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            capture_output=True,
            timeout=300,
            check=False,
            **options,
        )
        result.stdout = result.stdout.decode(errors="surrogateescape")
        result.stderr = result.stderr.decode(errors="surrogateescape")
        if status is not None:
            self.assertEqual(result.returncode, status, f"ite {arguments}\n{result.stderr}")
        return result

    def ite_json(self, *arguments, **options):
        return json.loads(self.ite(*arguments, "--format", "json", **options).stdout)
