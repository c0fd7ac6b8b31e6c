#!/usr/bin/env python3
"""Measures how `ite build` grows with its input, for programs of several shapes.

Each shape is compiled at one size and at ten times that size. The time is the least CPU time of
several runs, and the memory the peak resident size.

usage: compile_speed.py [ITE [SHAPE...]]
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

SMALL = 20_000
RUNS = 5
Shape = Callable[[int], Iterator[str]]


def functions(count: int) -> Iterator[str]:
    for i in range(count // 8):
        yield f"func f{i}(items, limit) {{"
        yield "    var sum := 0;"
        yield "    for (var i := 0; i < len(items); i += 1) {"
        yield f"        if items[i] < limit {{ sum += f{i // 2}(items, i) * 2; }}"
        yield "        else { print(i, sum); }"
        yield "    }"
        yield "    return sum;"
        yield "}"


def labels(count: int) -> Iterator[str]:
    yield "var x := 0;"
    yield from (f"l{i}: if x < {i} {{ goto l{i * 7919 % count}; }}" for i in range(count))


def variables(count: int) -> Iterator[str]:
    yield "func f(v0) {"
    yield from (f"    var v{i + 1} := v{i} + v{i // 2};" for i in range(count))
    yield f"    return v{count}; }}"


def constants(count: int) -> Iterator[str]:
    yield from (f'print({i}, {i}.5, "text {i}");' for i in range(count))


def cases(count: int) -> Iterator[str]:
    yield "switch len(args()) {"
    yield from (f"    case {3 * i}: print({i});" for i in range(count))
    yield "}"


def closures(count: int) -> Iterator[str]:
    yield "func f(x) {"
    yield from (f"    var c{i} := func() {{ return x + {i}; }};" for i in range(count))
    yield "}"


def classes(count: int) -> Iterator[str]:
    yield "class Base { var x; func get() { return this.x; } }"
    for i in range(count):
        yield f"class C{i} : Base {{ var y{i}; func get() {{ return this.y{i}; }} }}"


def waiting(count: int) -> Iterator[str]:
    """Each element waits across the blocks of all later ones."""
    yield "var x := 0; while x < 1 { print(["
    yield from (f"    ite(x < {i}, x + 1, 0)," for i in range(count))
    yield "]); }"


SHAPES: list[Shape] = [functions, labels, variables, constants, cases, closures, classes, waiting]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def build_once(ite: str, source: Path) -> Cost:
    command = [ite, "build", str(source), "-o", str(source.with_suffix(".itb"))]
    _, status, usage = os.wait4(os.posix_spawnp(ite, command, os.environ), 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(ite: str, shape: Shape, lines: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / f"{shape.__name__}.ite"
        with source.open("w") as file:
            file.writelines(f"{line}\n" for line in shape(lines))
        return min(build_once(ite, source) for _ in range(RUNS))


def main() -> None:
    ite = sys.argv[1] if len(sys.argv) > 1 else "build/ite"
    chosen = sys.argv[2:]
    print(f"from {SMALL:,} to {10 * SMALL:,} lines")
    print(f"{'shape':<10} {'lines/s':>9} {'MB':>6} {'time':>7} {'memory':>7}")
    for shape in SHAPES:
        if chosen and shape.__name__ not in chosen:
            continue
        small, large = measure(ite, shape, SMALL), measure(ite, shape, 10 * SMALL)
        print(
            f"{shape.__name__:<10} {10 * SMALL / large.seconds:>9,.0f} {large.megabytes:>6.0f}"
            f" {large.seconds / small.seconds:>6.1f}x {large.megabytes / small.megabytes:>6.1f}x",
            flush=True,
        )


if __name__ == "__main__":
    main()
