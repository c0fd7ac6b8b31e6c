"""What both passes need to know about the format `ite-cfg`; docs/cfg-json.md has the rest."""

import json
import sys
from collections.abc import Callable, Iterator
from typing import Any

Json = dict[str, Any]


def operations(function: Json) -> Iterator[Json]:
    for block in function["blocks"]:
        yield from block["ops"]


def reads(op: Json) -> set[str]:
    return {arg["var"] for arg in op["args"] if "var" in arg}


def stored(op: Json) -> str | None:
    """The variable that gets the result, unless there is none or it is a global."""
    name: str | None = (op["result"] or {}).get("var")
    return name


def shared(function: Json) -> set[str]:
    """The variables that other code can read and change, through a closure or a reference."""
    return {variable["name"] for variable in function["variables"] if variable.get("boxed")}


def sees_lifetimes(program: Json) -> bool:
    """Weak references and finalizers show when an object dies, so there even `x := nil` matters."""
    methods = [method["name"] for cls in program["classes"] for method in cls["methods"]]
    return "finalize" in methods or any(
        {"builtin": "weak"} in op["args"]
        for function in program["functions"]
        for op in operations(function)
    )


def run_pass(improve: Callable[[Json], None]) -> None:
    """Reads a CFG from standard input, improves each function in place, and writes it out."""
    program = json.load(sys.stdin.buffer)
    if not sees_lifetimes(program):
        for function in program["functions"]:
            improve(function)
    json.dump(program, sys.stdout)
    print()
