"""Times each workload in Ite and in Lua, checks its output, and prints a Markdown table.

The interpreters take turns, so that a busy moment of the machine hits them alike. A time is the
median of the processor time (user and system) of whole processes, start-up and compiling included.
"""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ITE = os.environ.get("ITE", str(HERE.parent.parent / "build" / "ite"))
RIVALS = ("lua5.4", "luajit -joff", "luajit")
INTERPRETED = "--jit off"
COLUMNS = (INTERPRETED, *RIVALS)
WEIGHED = ("ite", INTERPRETED, "lua5.4")
LIMITED = "ite with a step limit"
START_UP_RUNS = 300


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def seconds_of(command: list[str], expected: str) -> float:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0 or output != expected:
        sys.exit(f"`{' '.join(command)}` printed {output!r} instead of {expected!r}")
    return float(usage.ru_utime + usage.ru_stime)


def megabytes_of(command: list[str]) -> float:
    """Asks GNU time: a child of Python would inherit Python's own, larger, peak."""
    result = subprocess.run(
        ["time", "--format=%M", *command], capture_output=True, text=True, check=True
    )
    return int(result.stderr.split()[-1]) / 1024


def measure(program: Path, runs: int) -> dict[str, Cost]:
    expected = program.with_suffix(".out").read_text()
    commands = {
        "ite": [ITE, "run", str(program)],
        INTERPRETED: [ITE, "run", "--jit", "off", str(program)],
        LIMITED: [ITE, "run", "--max-steps", str(10**12), str(program)],
    } | {rival: [*rival.split(), str(program.with_suffix(".lua"))] for rival in RIVALS}
    rounds = [
        {name: seconds_of(command, expected) for name, command in commands.items()}
        for _ in range(runs)
    ]
    return {
        name: Cost(
            statistics.median(times[name] for times in rounds),
            megabytes_of(command) if name in WEIGHED else math.nan,
        )
        for name, command in commands.items()
    }


def ratio(costs: dict[str, Cost], other: str) -> float:
    return costs["ite"].seconds / costs[other].seconds


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_table(programs: list[Path], runs: int) -> list[dict[str, Cost]]:
    print_row(
        "workload",
        "ite, ms",
        *(f"÷ {name}" for name in COLUMNS),
        *(f"{name}, MB" for name in WEIGHED),
    )
    print("|---|" + "--:|" * (1 + len(COLUMNS) + len(WEIGHED)))
    table = []
    for program in programs:
        costs = measure(program, runs)
        table.append(costs)
        print_row(
            program.stem,
            f"{costs['ite'].seconds * 1000:.0f}",
            *(f"{ratio(costs, name):.2f}" for name in COLUMNS),
            *(f"{costs[name].megabytes:.1f}" for name in WEIGHED),
        )
    means = (f"**{mean_ratio(table, name):.2f}**" for name in COLUMNS)
    print_row("**geometric mean**", "", *means, *[""] * len(WEIGHED))
    return table


def mean_ratio(table: list[dict[str, Cost]], other: str) -> float:
    return statistics.geometric_mean(ratio(costs, other) for costs in table)


def measure_start_up() -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "one.ite"
        program.write_text("print(1);\n")
        program.with_suffix(".lua").write_text("print(1)\n")
        program.with_suffix(".out").write_text("1\n")
        return measure(program, START_UP_RUNS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=Path, help="each with its .lua and .out")
    parser.add_argument("--runs", type=int, default=5, help="of each program (default 5)")
    arguments = parser.parse_args()
    missing = [tool for tool in ("lua5.4", "luajit", "time") if not shutil.which(tool)]
    if missing:
        sys.exit(f"the benchmark needs: apt-get install {' '.join(missing)}")

    table = print_table(arguments.programs or sorted(HERE.glob("*.ite")), arguments.runs)
    growth = max(costs["ite"].megabytes - costs[INTERPRETED].megabytes for costs in table)
    print(f"\nThe JIT adds at most {growth:.1f} MB to the peak memory.")
    print(f"A step limit changes the time by {1 / mean_ratio(table, LIMITED) - 1:+.1%}.")
    start_up = measure_start_up()
    print(
        f"A one-line program takes {start_up['ite'].seconds * 1000:.2f} ms, "
        f"{ratio(start_up, 'lua5.4'):.2f} of its time in Lua 5.4 and "
        f"{ratio(start_up, INTERPRETED):.2f} of that with `{INTERPRETED}`."
    )


if __name__ == "__main__":
    main()
