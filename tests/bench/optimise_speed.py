#!/usr/bin/env python3
"""Measures how `ite opt` grows with its input, for programs of several shapes.

Each shape is optimised at 5,000 and at 20,000 lines, so 4x is linear. The time is the least CPU
time of several runs, and includes compiling and writing the result as text.

usage: optimise_speed.py [ITE [SHAPE...]]
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import compile_speed
from compile_speed import Cost, Shape

SMALL, LARGE = 5_000, 20_000
RUNS = 3


def loops(count: int) -> Iterator[str]:
    """One function, whose loops each have something to move, to fold and to inline."""
    yield "func twice(x) { return x + x; } func f(n) { var sum := 0;"
    for i in range(count // 4):
        yield "    for (var i := 0; i < n; i += 1) {"
        yield f"        sum += twice(i) + n * ({i} + 1);"
        yield "        if sum > 1000 { sum -= n; }"
        yield "    }"
    yield "return sum; } print(f(len(args())));"


def three_address(count: int) -> Iterator[str]:
    """One function, which declares all its variables first."""
    yield "func f(n) { var sum := 0, " + ", ".join(f"k{i}, c{i}" for i in range(count // 4)) + ";"
    for i in range(count // 4):
        yield f"l{i}: k{i} := {i};"
        yield f"    c{i} := sum < k{i};"
        yield f"    if c{i} {{ goto b{i}; }} else {{ goto l{i + 1}; }}"
        yield f"b{i}: sum := sum + n; goto l{i};"
    yield f"l{count // 4}: return sum; }} print(f(len(args()) + 1));"


def long_lived(count: int) -> Iterator[str]:
    """Each variable starts as a copy of the same one, and is live across all later loops."""
    yield "for s in args() {"
    yield from (f"var v{i} := s; while v{i} < s {{ v{i} += s; }}" for i in range(count // 2))
    yield from (f"print(v{i});" for i in range(count // 2))
    yield "}"


def long_lived_loop(count: int) -> Iterator[str]:
    """Each variable is live throughout one loop."""
    yield from (f"var v{i} := 0;" for i in range(count // 2))
    yield "while len(args()) > 0 {"
    yield from (f"if v{i} < 1 {{ v{i} := v{i} + 1; }}" for i in range(count // 2))
    yield "}"


def states(count: int) -> Iterator[str]:
    """One phi has an operand for each case."""
    yield "var state := len(args()); while state >= 0 { switch state {"
    yield from (f"    case {i}: state := {i * 7919 % count} - state;" for i in range(count))
    yield "} }"


def flags(count: int) -> Iterator[str]:
    """Each line has a jump to thread."""
    yield "var n := len(args()), is_small;"
    for i in range(count):
        yield f"is_small := n > 0 && n < {i}; if is_small {{ print({i}); }}"


def calls(count: int) -> Iterator[str]:
    """Each line has a call to inline."""
    yield "func larger(a, b) { if a > b { return a; } return b; } var n := len(args());"
    yield from (f"n := larger(n, {i}) - 1;" for i in range(count))
    yield "print(n);"


def nests(count: int) -> Iterator[str]:
    """Loops stand twenty deep."""
    yield "var n := len(args()), sum := 0;"
    for _ in range(count // 40):
        yield from (f"for (var i{i} := 0; i{i} < n; i{i} += 1) {{" for i in range(20))
        yield from (f"sum += n * {i}; }}" for i in range(20))
    yield "print(sum);"


SHAPES: list[Shape] = [
    *compile_speed.SHAPES,
    *(loops, three_address, long_lived, long_lived_loop, states, flags, calls, nests),
]


def optimise_once(ite: str, source: Path) -> Cost:
    command = [ite, "opt", str(source), "--format=text", "-o", str(source.with_suffix(".txt"))]
    _, status, usage = os.wait4(os.posix_spawnp(ite, command, os.environ), 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(ite: str, shape: Shape, lines: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / f"{shape.__name__}.ite"
        source.write_text("\n".join(shape(lines)))
        return min(optimise_once(ite, source) for _ in range(RUNS))


def main() -> None:
    ite = sys.argv[1] if len(sys.argv) > 1 else "build/ite"
    chosen = sys.argv[2:]
    print(f"from {SMALL:,} to {LARGE:,} lines")
    print(f"{'shape':<16} {'seconds':>7} {'MB':>6} {'time':>7} {'memory':>7}")
    for shape in SHAPES:
        if chosen and shape.__name__ not in chosen:
            continue
        small, large = measure(ite, shape, SMALL), measure(ite, shape, LARGE)
        print(
            f"{shape.__name__:<16} {large.seconds:>7.2f} {large.megabytes:>6.0f}"
            f" {large.seconds / small.seconds:>6.1f}x {large.megabytes / small.megabytes:>6.1f}x",
            flush=True,
        )


if __name__ == "__main__":
    main()
