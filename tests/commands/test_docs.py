"""Runs every ```console block of the README and the manual, and compares what it prints.

A line that starts with `$ ` is a command for bash, and may go on after a backslash. The lines
below it are its standard output and error; `...` stands for any lines. The commands of one page
run in order, in a scratch copy of the repository's files.
"""

import os
import re
import shutil
import subprocess
import textwrap

from support import HAS_JIT, ITE, ROOT, CommandTest

PAGES = [
    *ROOT.glob("README.md"),
    *sorted(ROOT.glob("docs/**/*.md")),
    *ROOT.glob("editors/*.md"),
    *sorted(ROOT.glob("examples/**/*.md")),
]
BLOCK = re.compile(r"^ *```console\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
FENCED = re.compile(r"^ *(`{3,}).*?^ *\1", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


def sessions(text):
    """Each command of a page with its output."""
    for block in BLOCK.findall(text):
        before, *parts = COMMAND.split(textwrap.dedent(block))
        assert not before.strip(), f"a console block starts without a command:\n{block}"
        yield from zip(parts[::2], parts[1::2])


def lines(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def matches(expected, actual):
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + r"\n"
        for line in lines(expected)
    )
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in lines(actual))) is not None


def anchors(text):
    """The names that GitHub gives to the headings of a page."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", text), re.MULTILINE)
    names = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    repeats = [names[:index].count(name) for index, name in enumerate(names)]
    return [f"{name}-{count}" if count else name for name, count in zip(names, repeats)]


class Docs(CommandTest):
    def test_only_an_ellipsis_is_lenient(self):
        self.assertTrue(matches("a\n...\nd\n", "a\nb\nc\nd\n"))
        for expected in ["a\n", "a\n...\nc\n", "a\n.\n", ""]:
            self.assertFalse(matches(expected, "a\nb\n"), expected)

    def scratch_root(self, page):
        root = self.folder / page.relative_to(ROOT)
        for folder in ["docs", "editors", "examples", "tests"]:
            ignored = shutil.ignore_patterns("node_modules", "__pycache__")
            shutil.copytree(ROOT / folder, root / folder, symlinks=True, ignore=ignored)
        # Students read the manual in the tarball, which lacks these.
        for name in ["solution", "wrong"]:
            for folder in root.glob(f"examples/assignments/*/{name}"):
                shutil.rmtree(folder)
        (root / "build").mkdir()
        (root / "build" / "ite").symlink_to(ITE)
        return root

    def check_page(self, page):
        root = self.scratch_root(page)
        environment = {**os.environ, "PATH": f"{root / 'build'}:{os.environ['PATH']}"}
        status = 0
        for command, expected in sessions(page.read_text()):
            with self.subTest(page=str(page.relative_to(ROOT)), command=command):
                result = subprocess.run(
                    ["bash", "-c", f"exec 2>&1; (exit {status}); {command}"],  # for `echo $?`
                    cwd=root,
                    env=environment,
                    input="",
                    capture_output=True,
                    text=True,
                    timeout=300,
                    check=False,
                )
                status = result.returncode
                self.assertIn(status, range(5), result.stdout)
                if not matches(expected, result.stdout):
                    self.assertEqual(lines(expected), lines(result.stdout))

    def test_every_session_prints_what_its_page_shows(self):
        self.maxDiff = None
        pages = [page for page in PAGES if BLOCK.search(page.read_text())]
        pages = [page for page in pages if HAS_JIT or page.name != "jit.md"]
        self.assertTrue(pages)
        for page in pages:
            self.check_page(page)

    def test_anchors_are_named_as_on_github(self):
        page = "# `run` and *with*\n```sh\n# a comment\n```\n## 1. Why?\n## 1. Why?\n"
        self.assertEqual(anchors(page), ["run-and-with", "1-why", "1-why-1"])

    def test_every_link_leads_to_a_file_and_its_heading(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md", ROOT / "slides" / "README.md"]:
            prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text()))
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)", prose):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target.read_text()))
