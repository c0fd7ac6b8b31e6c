#!/usr/bin/env python3
"""Times saving and loading a store of many objects, to show that both grow linearly.

usage: store.py ITE
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = [100_000, 1_000_000]
START = "class N { var next; } var p := persistent(), n;"
SHAPES = {
    "one chain": "p[0] := nil; for i in range(SIZE) { n := new N(); n.next := p[0]; p[0] := n; }",
    "one map": "for i in range(SIZE) { p[str(i)] := new N(); }",
}


def measure(ite: str, store: Path, source: str) -> str:
    """The processor time and the peak memory of one run, as two cells."""
    program = store.with_suffix(".ite")
    program.write_text(source)
    process = subprocess.Popen([ite, "run", program, "--store", store])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(process.returncode)
    return f"{(usage.ru_utime + usage.ru_stime) * 1000:,.0f} | {usage.ru_maxrss // 1024}"


def main(ite: str) -> None:
    print("| shape | objects | make and save, ms | MB | load and save, ms | MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for shape, code in SHAPES.items():
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                store = Path(folder, "store.json")
                first = measure(ite, store, START + code.replace("SIZE", str(size)))
                print(f"| {shape} | {size:,} | {first} | {measure(ite, store, START)} |")


if __name__ == "__main__":
    main(sys.argv[1])
