"""Shows the most processor time that a program can take for each step of its limit.

Each program below never ends, and spends its steps on one expensive thing. It runs under every
collector with two step limits. The difference of the times, over the difference of the limits, is
what a step may cost without start-up and compiling. Usage: step_cost.py [--steps N] [WORD...].
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ITE = os.environ.get("ITE", str(Path(__file__).resolve().parents[2] / "build" / "ite"))
COLLECTORS = (
    *("mark-sweep", "copying", "generational", "incremental", "concurrent", "conservative"),
    *("refcount", "refcount-cycles", "pools", "manual"),
)
WIDE = 2000


def each(pattern: str, separator: str = " ", count: int = WIDE) -> str:
    return separator.join(pattern.replace("#", str(i)) for i in range(count))


def forever(body: str, start: str = "") -> str:
    return f"{start} while true {{ {body} }}"


def printing(real: str) -> str:
    return forever("str(l);", f"var l := list(100, {real});")


LONG = 'var a := "k"; for i in range(14) { a += a; } var b := slice(a + "k", 1, len(a) + 1);'
COLLIDING = """var m := map();
for h in range(1000) { m[(h << 10) | (-((h * 0x9E3779B97F4A7C15) >> 54) & 1023)] := 1; }"""
SPARSE = """var kept := [], all := [];
for i in range(60) { push(all, split(str(list(500, 10)))); push(kept, all[i][9]); } all := nil;"""

PROGRAMS = {
    "plain steps": forever("i += 1;", "var i := 0;"),
    "gc() beside a long list": forever("gc();", "var l := list(200000, 0);"),
    "gc() beside many objects": forever("gc();", "var l := split(str(list(30000, 10)));"),
    "gc() of an empty heap": forever("gc();"),
    "gc() of sparse pages": forever("[1]; gc();", SPARSE),
    "garbage in sparse pages": forever("f();", SPARSE + "func f() { list(20, 0); }"),
    "a nearly full heap": forever("f();", 'var l := list(1048000, 0); func f() { "a" + "b"; }'),
    "garbage deep in a recursion": "func g() { str(1234); } "
    + f"func f(n) {{ if n > 0 {{ f(n - 1); }} {forever('g();')} }} f(10000);",
    "long lists": forever("f();", "var x := []; func f() { free(list(100000, x)); }"),
    "splitting": forever("f();", "var s := str(list(9000, 10)); func f() { free(split(s)); }"),
    "printing ints": printing("0"),
    "printing floats": printing("sqrt(2)"),
    "printing small floats": printing("sqrt(2) / 1e5"),
    "printing huge floats": printing("sqrt(2) * 1e300"),
    "printing subnormal floats": printing("sqrt(2) * 1e-308"),
    "fixed()": forever("f();", "func f() { fixed(1e308, 100); fixed(5e-324, 100); }"),
    "% on huge floats": forever("x % 3; x % 3e-300;", "var x := 1.7e308;"),
    "colliding keys": forever("has(m, 0); has(m, 0);", COLLIDING),
    "refs with long keys": forever(
        "r == s;", LONG + "var m := map(); m[a] := 1; var r := &m[a], s := &m[b];"
    ),
    "a long case": forever(f'switch a {{ case "{"k" * 2**14}": a := b; }}', LONG),
    "many globals": forever("g0 := g1;", each("var g# := []; func f#() { return g#; }")),
    "a long literal": forever("f();", f"func f() {{ free([{each('#', ',')}]); }}"),
    "input and output": forever("read_line(); print();"),
    "many locals": f"func f() {{ {each('var v# := [];')} {forever('v0 := v1;')} }} f();",
    "a large frame": forever("f(false);", f"func f(b) {{ if b {{ {each('var v#;')} }} }}"),
    "many arguments": forever(f"f({each('#', ',')});", f"func f({each('p#', ',')}) {{}}"),
    "many fields": forever(
        "f();", f"class C {{ {each('var f#;')} }} func f() {{ free(new C()); }}"
    ),
    "a far `super`": forever(
        "o.m();",
        f"class B {{ func m() {{}} }} {each('class C# : B { func n#() {} }', count=300)}"
        f"class D : {each('C#', ',', 300)} {{ func m() {{ super.m(); }} }} var o := new D();",
    ),
    "moving between pools": forever(
        "g();",
        "func f(n) { if n == 0 { return list(100000, 0); } return f(n - 1); } "
        "func g() { free(f(1000)); }",
    ),
    "many weak references": forever(
        "f();",
        "var x := [], l := list(9000, 0), i := 0; func f() { l[(i += 1) % 9000] := weak(x); }",
    ),
}


def seconds_of(program: Path, collector: str, steps: int) -> float:
    command = [ITE, "run", str(program), f"--gc={collector}", f"--max-steps={steps}"]
    with subprocess.Popen(
        [*command, "--max-heap=16M"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        message = process.stderr.read().decode() if process.stderr else ""
        _, _, usage = os.wait4(process.pid, 0)
    if "step limit" not in message and "heap limit" not in message:
        sys.exit(f"under {collector}, the program did not end at a limit:\n{message[:500]}")
    return float(usage.ru_utime + usage.ru_stime)


def microseconds_per_step(program: Path, collector: str, steps: int) -> float:
    few = steps // 10
    seconds = seconds_of(program, collector, steps) - seconds_of(program, collector, few)
    return max(0.0, seconds / (steps - few) * 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=500_000, help="the larger limit")
    parser.add_argument("words", nargs="*", help="only the programs whose names hold one")
    arguments = parser.parse_args()
    print("| µs a step | " + " | ".join(COLLECTORS) + " |\n" + "|---" * (len(COLLECTORS) + 1) + "|")
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "endless.ite"
        for name, source in PROGRAMS.items():
            if arguments.words and not any(word in name for word in arguments.words):
                continue
            program.write_text(source)
            row = [
                (microseconds_per_step(program, c, arguments.steps), name, c) for c in COLLECTORS
            ]
            print(f"| {name} | " + " | ".join(f"{cost:.2f}" for cost, *_ in row) + " |", flush=True)
            costs += row
    if not costs:
        sys.exit("no program has such a name")
    cost, name, collector = max(costs)
    print(f"\nThe worst is {cost:.2f} µs a step: {name}, under {collector}.")


if __name__ == "__main__":
    main()
