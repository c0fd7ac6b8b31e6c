"""Holds each #include against the table of folders in docs/architecture.md."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROW = re.compile(r"^\| (`.*?) \|.*\| (.*) \|$", re.MULTILINE)
INCLUDE = re.compile(r'^\s*#\s*include\s*"(.*)"', re.MULTILINE)
SUFFIXES = {".c", ".h", ".inc", ".l", ".y"}


def read_table(root: Path) -> dict[str, tuple[str, ...]]:
    """From each path of the first column to the starts of the paths that it may include."""
    page = (root / "docs/architecture.md").read_text()
    section = page.split("\n## The folders\n")[1].split("\n## ")[0]
    return {
        owner: tuple(re.findall(r"`(.*?)`", f"{owners} {allowed}"))
        for owners, allowed in ROW.findall(section)
        for owner in re.findall(r"`(.*?)`", owners)
    }


def includes(root: Path, folders: set[str]) -> Iterator[tuple[str, str]]:
    for folder in sorted(folders):
        for path in sorted((root / folder).rglob("*")):
            if path.suffix in SUFFIXES:
                for included in INCLUDE.findall(path.read_text()):
                    yield path.relative_to(root).as_posix(), included


def faults(root: Path) -> Iterator[str]:
    table = read_table(root)
    tools: dict[str, set[str]] = defaultdict(set)
    for file, included in includes(root, {owner.split("/")[0] for owner in table}):
        owner = max((owner for owner in table if file.startswith(owner)), key=len)
        if ".." in included or not included.startswith(table[owner]):
            yield f"{file} includes {included}, which the row of {owner} does not allow"
        elif file.startswith("tools/") and included.startswith("tools/"):
            user, used = file.split("/")[1], included.split("/")[1]
            tools[user] |= {used} - {user}
    try:
        TopologicalSorter(tools).prepare()
    except CycleError as error:
        yield "the tools include each other in a cycle: " + ", ".join(error.args[1])


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[2]
    found = list(faults(root))
    for fault in found:
        print(f"docs/architecture.md: {fault}", file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
