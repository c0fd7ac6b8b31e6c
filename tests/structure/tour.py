"""Writes the sizes of the core's files, and their total, into the tour of docs/architecture.md."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/architecture.md"
ROW = re.compile(r"^(\| ([^|]*) \|.*\| )(\d+) \|$", re.MULTILINE)
TOTAL = re.compile(r"[\d,]+ lines in \d+ files")


def files_of(row: re.Match[str]) -> list[str]:
    return re.findall(r"`(.*?)`", row[2])


def size_of(files: list[str]) -> int:
    return sum((ROOT / file).read_bytes().count(b"\n") for file in files)


def core_files(page: str) -> list[str]:
    return [file for row in ROW.finditer(page) for file in files_of(row)]


def with_sizes(page: str) -> str:
    files = core_files(page)
    page = TOTAL.sub(f"{size_of(files):,} lines in {len(files)} files", page)
    return ROW.sub(lambda row: f"{row[1]}{size_of(files_of(row))} |", page)


if __name__ == "__main__":
    PAGE.write_text(with_sizes(PAGE.read_text()))
