"""What the tests of `ite grade` share."""

import json
import shutil

from support import ROOT, CommandTest

ASSIGNMENTS = ROOT / "examples" / "assignments"


class GradingTest(CommandTest):
    def lay_out(self, folder, files):
        shutil.rmtree(self.folder / folder, ignore_errors=True)
        (self.folder / folder).mkdir(parents=True)
        for name, contents in files.items():
            self.write(f"{folder}/{name}", contents)
        return folder

    def set_tests(self, *tests):
        return self.lay_out("hw", {f"t{i:02}.ite": test for i, test in enumerate(tests)})

    def grade(self, submission, *options, assignment="hw", **keywords):
        """The entries of Gradescope's report. A submission is files, one text, or a path."""
        if isinstance(submission, dict):
            submission = self.lay_out("sub", submission)
        elif isinstance(submission, str):
            submission = self.lay_out("sub", {"s.ite": submission})
        result = self.ite(
            "grade",
            assignment,
            submission,
            "--format=gradescope",
            *options,
            status=None,
            **keywords,
        )
        self.assertIn(result.returncode, (0, 1), result.stderr)
        tests = json.loads(result.stdout)["tests"]
        self.assertEqual(result.returncode, any(test["status"] == "failed" for test in tests))
        return [test | test["extra_data"] for test in tests]

    def verdicts(self, submission, *options, **keywords):
        return [test["verdict"] for test in self.grade(submission, *options, **keywords)]

    def scores(self, submission, *options, **keywords):
        return [test["score"] for test in self.grade(submission, *options, **keywords)]

    def assert_fails(self, submission, complaint, *options, verdict=None):
        first = self.grade(submission, *options)[0]
        self.assertEqual(first["score"], 0)
        self.assertIn(complaint, first["output"])
        if verdict:
            self.assertEqual(first["verdict"], verdict)
        return first["output"]
