"""Every example is in the index, and the command that it suggests works."""

import os
import re
import shutil
import subprocess

from support import ITE, ROOT, CommandTest

FOLDER = ROOT / "examples"
EXAMPLES = [path for path in sorted(FOLDER.rglob("*.it[ea]")) if "assignments" not in path.parts]


class Examples(CommandTest):
    def test_the_index_lists_every_example(self):
        listed = re.findall(r"\]\((\S+\.it[ea])\)", (FOLDER / "README.md").read_text())
        self.assertCountEqual(listed, [str(path.relative_to(FOLDER)) for path in EXAMPLES])

    def test_each_suggested_command_works(self):
        shutil.copytree(FOLDER, self.folder / "examples")
        environment = {**os.environ, "PATH": f"{ITE.parent}:{os.environ['PATH']}"}
        for path in EXAMPLES:
            with self.subTest(example=str(path.relative_to(FOLDER))):
                commands = re.findall(r"^// Try: +(.*)", path.read_text(), re.MULTILINE)
                self.assertTrue(commands)
                result = subprocess.run(
                    ["bash", "-c", commands[0]],
                    cwd=self.folder,
                    env=environment,
                    input=b"",
                    capture_output=True,
                    check=False,
                )
                # Some are there to show an error, which is then one in the example itself.
                if result.returncode != 0:
                    self.assertIn(result.returncode, (1, 3), result.stderr)
                    self.assertRegex(result.stderr.decode(), rf"{path.name}:\d+:\d+: error")
