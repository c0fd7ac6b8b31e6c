"""Loop-invariant code motion on a CFG in SSA form."""

import json
import sys
from typing import Any

Json = dict[str, Any]
SAFE_ON_INTS = ("+", "-", "*", "&", "|", "^", "<<", ">>")


def stored(op: Json) -> str | None:
    name: str | None = (op["result"] or {}).get("var")
    return name


def gives_int(op: Json, ints: set[str | None]) -> bool:
    if op["op"] == "call":
        return bool(op["args"][0] == {"builtin": "len"})
    keeps_ints = op["op"] in ("copy", "phi") or op.get("operator") in (*SAFE_ON_INTS, "/", "%")
    return keeps_ints and all("int" in arg or arg.get("var", "") in ints for arg in op["args"])


def find_ints(ops: list[Json], boxed: set[str]) -> set[str | None]:
    """A counter is an int only if it was one a round before, so all count as ints until refuted."""
    ints = {stored(op) for op in ops} - boxed - {None}
    while refuted := {stored(op) for op in ops if not gives_int(op, ints)} & ints:
        ints -= refuted
    return ints


def loop_of(header: str, predecessors: dict[str, set[str]], entry: str) -> set[str]:
    """The blocks that reach a back edge to the header without passing it, and the header."""

    def upstream(block: str) -> set[str]:
        found, pending = {header}, [block]
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += predecessors[name]
        return found

    # The header dominates a predecessor if no way leads from that back to the entry.
    return set().union(*(body for body in map(upstream, predecessors[header]) if entry not in body))


def hoist(body: list[Json], preheader: Json, ints: set[str | None]) -> bool:
    varying = {stored(op) for block in body for op in block["ops"]} - {None}
    for block in body:
        for op in block["ops"]:
            is_safe = op["op"] == "copy" or op["op"] == "binary" and op["operator"] in SAFE_ON_INTS
            is_invariant = not any(arg.get("var") in varying for arg in op["args"])
            if is_safe and stored(op) in ints and is_invariant:
                block["ops"].remove(op)
                preheader["ops"].append(op)
                return True
    return False


def improve(function: Json) -> None:
    blocks = {block["id"]: block for block in function["blocks"]}
    predecessors: dict[str, set[str]] = {name: set() for name in blocks}
    for name, block in blocks.items():
        for edge in block["edges"]:
            predecessors[edge["to"]].add(name)
    boxed = {variable["name"] for variable in function["variables"] if variable.get("boxed")}
    ints = find_ints([op for block in blocks.values() for op in block["ops"]], boxed)
    # An inner loop stands later, and what leaves it may then leave the outer one too.
    for header in reversed(blocks):
        loop = loop_of(header, predecessors, function["blocks"][0]["id"])
        outside = [blocks[name] for name in predecessors[header] - loop]
        if len(outside) == 1 and [edge["kind"] for edge in outside[0]["edges"]] == ["next"]:
            while hoist([blocks[name] for name in blocks if name in loop], outside[0], ints):
                pass


def main() -> None:
    program = json.load(sys.stdin.buffer)
    for function in program["functions"]:
        improve(function)
    json.dump(program, sys.stdout)


main()
