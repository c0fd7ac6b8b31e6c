"""Times `ite grade` on 300 submissions with 20 tests each, and on ten times as many.

Every tenth submission is wrong, does not compile, or lacks its file. The marks are checked too.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ITE = Path(os.environ.get("ITE", Path(__file__).resolve().parents[2] / "build" / "ite")).resolve()
TESTS = 20
TARGET_SECONDS = 10
RIGHT = """func sum(n) {
    var total := 0;
    for i in range(n + 1) { total += i; }
    return total;
}
var line := read_line();
if line != nil { print(sum(int(line))); }
"""
WRONG = [RIGHT.replace("n + 1", "n"), RIGHT.replace(":=", "="), None]


def write_assignment(folder: Path) -> None:
    folder.mkdir()
    for number in range(TESTS):
        n = 50 * (number + 1)
        head = (
            f"// run: sum.ite\n// input: {n}"
            if number % 2
            else f"// with: sum.ite\nprint(sum({n}));"
        )
        (folder / f"{number:02}.ite").write_text(f"{head}\n// expect: {n * (n + 1) // 2}\n")


def write_class(folder: Path, size: int) -> list[str]:
    names = [f"{size}-{number}" for number in range(size)]
    for number, name in enumerate(names):
        (folder / name).mkdir()
        program = RIGHT if number % 10 else WRONG[number % len(WRONG)]
        if program:
            (folder / name / "sum.ite").write_text(program)
    return names


def measure(folder: Path, size: int) -> float:
    command = [
        str(ITE),
        "grade",
        "tests",
        *write_class(folder, size),
        "--jobs=2",
        "-o",
        "marks.csv",
    ]
    start = time.perf_counter()
    _, _, usage = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
    seconds = time.perf_counter() - start
    with (folder / "marks.csv").open() as marks:
        scores = [float(row["score"]) for row in csv.DictReader(marks)]
    if scores != [TESTS if number % 10 else 0 for number in range(size)]:
        sys.exit("the marks are wrong")
    processor = usage.ru_utime + usage.ru_stime
    print(f"{size:5} submissions: {seconds:6.2f} s, {processor:6.2f} s of CPU time")
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        write_assignment(Path(name) / "tests")
        seconds = measure(Path(name), 300)
        print(f"ten times the class takes {measure(Path(name), 3000) / seconds:.1f} times as long")
    if seconds > TARGET_SECONDS:
        sys.exit(f"300 submissions took over {TARGET_SECONDS} s")


if __name__ == "__main__":
    main()
