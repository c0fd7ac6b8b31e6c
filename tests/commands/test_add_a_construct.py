"""The edits that the manual gives for `repeat ... until` fit today's code."""

import subprocess
import unittest

from support import ROOT

PAGE = ROOT / "docs/add-a-construct.md"


class AddAConstruct(unittest.TestCase):
    @unittest.skipIf("X(REPEAT," in (ROOT / "lexer/token.h").read_text(), "the page was followed")
    def test_every_diff_applies(self):
        result = subprocess.run(
            ["patch", "-p1", "--dry-run", "--force", "--fuzz=0", "--input", PAGE],
            cwd=ROOT,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertEqual(result.stdout.count(" file "), PAGE.read_text().count("\n+++ b/"))
