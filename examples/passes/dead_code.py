#!/usr/bin/env python3
"""Dead-code elimination: drops each operation whose only effect is a store that nobody reads.

ite cfg program.ite --format json | examples/passes/dead_code.py > better.json
"""

from ite_cfg import Json, reads, run_pass, shared, stored


def is_harmless(op: Json) -> bool:
    """Even `a + b` is not: it ends the run if the types do not fit."""
    if op["op"] == "binary":
        return op["operator"] in ("==", "!=")
    return op["op"] in ("copy", "list", "closure", "ref_variable")


def sweep(block: Json, live_in: dict[str, set[str]], keep: set[str]) -> tuple[list[Json], set[str]]:
    """Walks a block backwards. Gives the operations that are needed, and what is live before."""
    live = set().union(*(live_in[edge["to"]] for edge in block["edges"]))
    needed = []
    for op in reversed(block["ops"]):
        name = stored(op)
        if name is not None and name not in live and name not in keep and is_harmless(op):
            continue
        if name is not None and op["op"] != "next":  # which stores nothing when it is done
            live.discard(name)
        live |= reads(op)
        needed.append(op)
    return needed[::-1], live


def eliminate_dead_code(function: Json) -> None:
    blocks, keep = function["blocks"], shared(function)
    live_in: dict[str, set[str]] = {block["id"]: set() for block in blocks}
    changed = True
    while changed:
        changed = False
        for block in reversed(blocks):
            _, live = sweep(block, live_in, keep)
            changed |= live != live_in[block["id"]]
            live_in[block["id"]] = live
    for block in blocks:
        block["ops"], _ = sweep(block, live_in, keep)


if __name__ == "__main__":
    run_pass(eliminate_dead_code)
