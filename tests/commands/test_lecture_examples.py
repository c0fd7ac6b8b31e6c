"""What lectures 4 to 6 use and `ite test` does not run."""

from support import ROOT, CommandTest


class LectureExamples(CommandTest):
    def test_the_uneven_listing_is_refused_until_it_is_mended(self):
        listing = ROOT / "examples" / "machine" / "uneven.ita"
        self.assertIn("2 values on the stack", self.ite("check", listing, status=3).stderr)
        mended = listing.read_text().replace("jump end", "add\njump end")
        self.ite("check", self.write("even.ita", mended))
