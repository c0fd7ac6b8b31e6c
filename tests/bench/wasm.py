"""Times each workload in the WebAssembly build and in the native interpreter, as run.py does."""

import argparse
import statistics
import tempfile
from pathlib import Path

from run import HERE, ITE, print_row, seconds_of


def medians(commands: list[list[str]], program: Path, expected: str, runs: int) -> list[float]:
    rounds = [
        [seconds_of([*command, str(program)], expected) for command in commands]
        for _ in range(runs)
    ]
    return [statistics.median(times) for times in zip(*rounds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="of each program (default 5)")
    runs = parser.parse_args().runs
    commands = [
        [ITE, "run", "--jit", "off"],
        ["node", str(Path(ITE).parent / "wasm/ite.js"), "run"],
    ]
    with tempfile.TemporaryDirectory() as folder:
        one_line = Path(folder) / "one.ite"
        one_line.write_text("print(1);\n")
        _, start_up = medians(commands, one_line, "1\n", runs)

    print_row("workload", "native, ms", "wasm, ms", "ratio", "less start-up")
    print_row("-" * 14, *["-" * 13 + ":"] * 4)
    table = []
    for program in sorted(HERE.glob("*.ite")):
        native, wasm = medians(commands, program, program.with_suffix(".out").read_text(), runs)
        table.append((wasm / native, (wasm - start_up) / native))
        times = (f"{seconds * 1000:.0f}" for seconds in (native, wasm))
        print_row(program.stem, *times, *(f"{ratio:.1f}" for ratio in table[-1]))
    means = (f"{statistics.geometric_mean(ratios):.1f}" for ratios in zip(*table))
    print_row("geometric mean", "", "", *means)
    print(f"\nStart-up, as a one-line program shows it, takes {start_up * 1000:.0f} ms.")


if __name__ == "__main__":
    main()
