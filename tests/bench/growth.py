#!/usr/bin/env python3
"""Measures how `icfg`, `analyze` and `compare` grow, on programs that are hard for them.

Each case runs at four sizes. The time is the least processor time of a few runs. The last two
columns are exponents from the last step in size: 1 is linear, 2 quadratic and 3 cubic.

usage: growth.py [ITE [WORD...]]    only the cases that have one of the words
"""

import math
import os
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

SIZES = [100, 250, 500, 1000]
RUNS = 3
MOST_SECONDS = 20
Shape = Callable[[int], Iterator[str]]

# Programs that pass closures around. The size is the number of lines.


def identity(lines: int) -> Iterator[str]:
    """Every closure goes through one function, so every call may reach them all."""
    yield "func id(f) { return f; }"
    for i in range(lines):
        yield f"var v{i} := id(func(g) {{ return g; }}); v{i}(v{i});"


def callbacks(lines: int) -> Iterator[str]:
    """Every closure may call every other, so the call graph is quadratic too."""
    yield "var all := [];"
    for _ in range(lines):
        yield "push(all, func(g) { return g(all[0]); });"
    yield "all[0](all[1]);"


def relay(lines: int) -> Iterator[str]:
    """What a call reaches is known only when the call before it is."""
    yield "var v0 := func(g) { return g; };"
    for i in range(lines):
        yield f"var v{i + 1} := v{i}(ite(v{i} == nil, v{i}, func(g) {{ return g; }}));"


def visitors(lines: int) -> Iterator[str]:
    """Instances take the place of closures."""
    yield "var all := [];"
    for i in range(lines // 2):
        yield f"class C{i} {{ var x; func meet(o) {{ this.x := o; return o.x; }} }}"
        yield f"push(all, new C{i}()); all[0].meet(all[1]);"


# Programs of one function. The size is about the number of blocks.


def loops(blocks: int) -> Iterator[str]:
    """Each of the nested loops has a variable and an expression of its own."""
    depth = blocks // 3
    yield "var n := len(args());"
    yield from (f"var v{i} := 0; print(v{i} * 2);" for i in range(depth))
    yield from (f"while n < {i} {{ print(n);" for i in range(depth))
    yield from (f"v{i} := n; }}" for i in range(depth))


def counters(blocks: int) -> Iterator[str]:
    """Nested loops count, and the definition of each counter reaches every block."""
    depth = blocks // 3
    yield from (f"for (var i{i} := 0; i{i} < 2; i{i} += 1) {{" for i in range(depth))
    yield "print(0);" + "}" * depth


def ladder(blocks: int) -> Iterator[str]:
    """Each step jumps back to the one before it."""
    yield "var n := len(args());"
    yield from (f"var v{i} := 0;" for i in range(blocks))
    for i in range(blocks):
        yield f"l{i}: v{i} := v{i} + n; if n < {i} {{ goto l{max(i - 1, 0)}; }}"


def copies(blocks: int) -> Iterator[str]:
    """Each turn of the loop shows that one more variable is no constant."""
    count = blocks // 2
    yield from (f"var v{i} := 0;" for i in range(count + 1))
    yield "while len(args()) > 0 {"
    yield from (f"if v{i} < 1 {{ v{i} := v{i + 1}; }}" for i in range(count))
    yield f"v{count} := 1; }}"


def ifs(blocks: int) -> Iterator[str]:
    yield "var n := len(args());"
    yield from (f"if n < {i} {{ print({i}); }}" for i in range(blocks // 2))


def switch(blocks: int) -> Iterator[str]:
    yield "switch len(args()) {"
    yield from (f"    case {i}: print({i});" for i in range(blocks))
    yield "}"


CASES: list[tuple[str, Shape]] = [
    *(("icfg --calls", shape) for shape in (identity, callbacks, relay, visitors)),
    ("analyze reaching", counters),
    *(
        (f"analyze {analysis}", shape)
        for analysis in ("reaching", "live", "available", "constants")
        for shape in (loops, ladder)
    ),
    ("analyze constants", copies),
    *(("compare", shape) for shape in (ifs, counters, switch)),
]


class Cost(NamedTuple):
    seconds: float
    output_bytes: int


def draw(ite: str, source: Path) -> Path:
    """Writes a right drawing that has only edges: other names, another order and no labels."""
    dot = subprocess.check_output([ite, "cfg", str(source), "--brief"], text=True)
    edges = re.findall(r'"<top>:B(\d+)" -> "<top>:B(\d+)"', dot)
    lines = sorted(f"n{tail[::-1]} -> n{head[::-1]};" for tail, head in edges)
    drawing = source.with_suffix(".dot")
    drawing.write_text("\n".join(["digraph {", *lines, "}"]))
    return drawing


def limit_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def run_once(command: list[str]) -> Cost:
    """The time is infinite if the command was stopped at the limit."""
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(command, stdout=output, preexec_fn=limit_time)  # noqa: PLW1509
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        seconds = usage.ru_utime + usage.ru_stime
        if child.returncode != 0 and seconds < MOST_SECONDS - 1:
            sys.exit(f"{' '.join(command)} failed")
        return Cost(math.inf if child.returncode else seconds, output.tell())


def measure(ite: str, command: str, shape: Shape, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / f"{shape.__name__}.ite"
        source.write_text("\n".join(shape(size)))
        words = [ite, *command.split(), str(source), "--format", "text"]
        if command == "compare":
            words.append(str(draw(ite, source)))
        costs = [run_once(words)]
        while len(costs) < RUNS and costs[0].seconds < 1:
            costs.append(run_once(words))
        return min(costs)


def exponent(small: float, large: float) -> str:
    if not (0 < small < math.inf and 0 < large < math.inf):
        return "-"
    return f"{math.log(large / small, SIZES[-1] / SIZES[-2]):.1f}"


def main() -> None:
    ite = sys.argv[1] if len(sys.argv) > 1 else "build/ite"
    chosen = set(sys.argv[2:])
    print(f"{'ms at size':<28}", *(f"{title:>7}" for title in [*SIZES, "time", "output"]))
    for command, shape in CASES:
        if chosen and chosen.isdisjoint([*command.split(), shape.__name__]):
            continue
        costs = [measure(ite, command, shape, size) for size in SIZES]
        print(
            f"{command:<18}{shape.__name__:<10}",
            *(f"{1000 * cost.seconds:>7.0f}" for cost in costs),
            f"{exponent(costs[-2].seconds, costs[-1].seconds):>7}",
            f"{exponent(costs[-2].output_bytes, costs[-1].output_bytes):>7}",
            flush=True,
        )


if __name__ == "__main__":
    main()
