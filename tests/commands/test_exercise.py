"""`ite exercise`. Its programs are held to their promises by the other commands."""

import hashlib
import re
import shlex

from support import ROOT, CommandTest

# What shows each feature in the function, once it has been laid out.
FEATURES = {
    "if": r"\bif ",
    "else": r"\belse ",
    "while": r"^ +while ",
    "do": r"\bdo \{",
    "for": r"\bfor \(",
    "for-in": r"\bfor \w+ in ",
    "nested": r"^ {8,}(while|for|do) ",
    "break": r"\bbreak;",
    "continue": r"\bcontinue;",
    "return": r"^ {8,}return ",
    "switch": r"\bswitch ",
    "goto": r"\bgoto ",
    "and": r"&&",
    "or": r"\|\|",
    "ite": r"\bite\(",
}


def features_of(program):
    return {name for name, sign in FEATURES.items() if re.search(sign, program, re.MULTILINE)}


def shape_of(function):
    """The edges alone, with the blocks numbered in the order of a search from the entry."""
    targets = {block["id"]: [edge["to"] for edge in block["edges"]] for block in function["blocks"]}
    numbers = {}

    def visit(block):
        if block not in numbers:
            numbers[block] = len(numbers)
            for target in targets[block]:
                visit(target)

    visit(function["blocks"][0]["id"])
    return tuple(tuple(numbers[target] for target in targets[block]) for block in numbers)


class Exercise(CommandTest):
    def exercise(self, seed, blocks, features="", **options):
        asked = ["--with", features] if features else []
        return self.ite("exercise", "--seed", seed, "--blocks", blocks, *asked, **options)

    def function_of(self, program, *options):
        _, function = self.ite_json("cfg", "-", *options, stdin=program)["functions"]
        return function

    def assert_no_dead_store(self, program):
        live = self.ite_json("analyze", "live", "-", "--blocks", "minimal", stdin=program)
        after = {block["id"]: block["out"] for block in live["functions"][1]["blocks"]}
        for block in self.function_of(program, "--blocks", "minimal")["blocks"]:
            for operation in block["ops"]:
                if operation.get("result"):
                    self.assertIn(operation["result"]["var"], after[block["id"]], program)

    def check(self, seed, blocks, features=""):
        with self.subTest(seed=seed, blocks=blocks, features=features):
            program = self.exercise(seed, blocks, features).stdout
            self.assertEqual(len(self.function_of(program)["blocks"]), blocks)
            self.assertLessEqual(set(filter(None, features.split(","))), features_of(program))
            self.assertEqual(self.ite("check", "-", stdin=program).stderr, "")
            self.assertNotRegex(program, r" [;,)\n]")
            counted = self.ite("cfg", "-", "--counts", "--format", "text", stdin=program).stdout
            self.assertRegex(
                counted, r"\n(\d+) of \1 reachable blocks and (\d+) of \2 edges ran\n\Z"
            )
            self.assertNotIn("unreachable", counted)
            self.ite("run", "-", "--max-steps", 20000, stdin=program)
            self.assert_no_dead_store(program)

    def test_every_size_is_met_without_pointless_code(self):
        for blocks in range(1, 31):
            for seed in "ab":
                self.check(f"{seed}{blocks}", blocks)

    def test_every_feature_is_met_at_small_and_large_sizes(self):
        for feature in FEATURES:
            for blocks in [5, 6, 11, 30]:
                self.check(feature, blocks, feature)
        self.check("all", 30, ",".join(FEATURES))

    def test_no_construct_comes_unasked_but_if_else_and_nesting(self):
        for seed in range(20):
            found = features_of(self.exercise(seed, 12, "while,break").stdout)
            self.assertEqual(found - {"if", "else", "nested"}, {"while", "break"})

    def test_seeds_give_different_programs_and_mostly_different_shapes(self):
        programs = {self.exercise(seed, 12, "while,break").stdout for seed in range(100)}
        self.assertEqual(len(programs), 100)
        self.assertGreaterEqual(len({shape_of(self.function_of(each)) for each in programs}), 90)

    def test_features_may_be_listed_in_any_order_and_form(self):
        program = self.exercise("s", 9, "while,and,break").stdout
        self.assertEqual(self.exercise("s", 9, "break, && while,while").stdout, program)
        split = ["--with", "and", "--with", "while,break"]
        self.assertEqual(self.ite("exercise", "--seed=s", "--blocks=9", *split).stdout, program)

    def test_the_least_size_that_a_refusal_names_is_met_by_every_seed(self):
        for features in ["while,break", "switch,continue,or", "while,do,for,for-in"]:
            message = self.exercise("s", 2, features, status=2).stderr
            least = int(re.search(r"needs at least (\d+) blocks, not 2", message)[1])
            self.exercise("s", least - 1, features, status=2)
            for seed in range(4):
                self.check(seed, least, features)

    def test_wrong_requests_are_refused(self):
        for blocks, features, message in [
            (0, "", "from 1 to 30"),
            (31, "", "from 1 to 30"),
            (2**32 + 8, "", "from 1 to 30"),
            (8, "while,braek", "did you mean `break`?"),
            (8, "recursion", "the features are if, else, while,"),
            (8, ",", "--with takes features"),
        ]:
            result = self.exercise("s", blocks, features, status=2)
            self.assertIn(message, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_seeds_give_what_they_gave_in_earlier_releases(self):
        # Each line has the options, and a digest of the programs for the seeds 0 to 19.
        for line in (ROOT / "tests/formats/exercises.txt").read_text().splitlines():
            digest, *options = shlex.split(line)
            programs = "".join(
                self.ite("exercise", *options, "--seed", n).stdout for n in range(20)
            )
            self.assertEqual(hashlib.sha256(programs.encode()).hexdigest()[:16], digest, options)
