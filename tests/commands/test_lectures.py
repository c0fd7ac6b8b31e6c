"""The assignment that closes each deck of slides, checked as an instructor would."""

import re

from support import ROOT, CommandTest, needs_solutions


class Lectures(CommandTest):
    @needs_solutions
    def test_the_solution_of_each_decks_assignment_gets_full_marks(self):
        decks = sorted((ROOT / "slides").glob("[0-9]*.md"))
        self.assertTrue(decks)
        for deck in decks:
            with self.subTest(deck.name):
                names = re.findall(r"^@output ite grade (?:\S*/)?(\w+)", deck.read_text(), re.M)
                self.assertTrue(names)
                for name in names:
                    folder = ROOT / "examples" / "assignments" / name
                    result = self.ite("grade", folder, "--solution", folder / "solution")
                    self.assertIn("the solution gets full marks", result.stdout)
