#!/usr/bin/env python3
"""A first pass: copy propagation within each block, and then the copies that nobody reads go.

ite cfg program.ite --format json | examples/passes/first.py | ite run - --as cfg
"""

import json
import sys
from typing import Any

Json = dict[str, Any]


def is_shared(operand: Json, boxed: set[str]) -> bool:
    return "global" in operand or operand.get("var") in boxed


def propagate_copies(block: Json, boxed: set[str]) -> None:
    copies: dict[str, Json] = {}  # for a variable, the operand that it is a copy of
    for op in block["ops"]:
        op["args"] = [copies.get(arg.get("var"), arg) for arg in op["args"]]
        result = op["result"]
        if result is None or is_shared(result, boxed):
            continue
        # The store ends every copy from this variable, and the one into it.
        copies = {name: source for name, source in copies.items() if source != result}
        copies.pop(result["var"], None)
        if op["op"] == "copy" and not is_shared(op["args"][0], boxed):
            copies[result["var"]] = op["args"][0]


def drop_unread_copies(blocks: list[Json], boxed: set[str]) -> None:
    read = {arg.get("var") for block in blocks for op in block["ops"] for arg in op["args"]}

    def is_needless(op: Json) -> bool:
        if op["op"] != "copy" or op["result"] is None or is_shared(op["result"], boxed):
            return False
        return op["result"]["var"] not in read

    for block in blocks:
        block["ops"] = [op for op in block["ops"] if not is_needless(op)]


def main() -> None:
    program = json.load(sys.stdin.buffer)
    for function in program["functions"]:
        boxed = {variable["name"] for variable in function["variables"] if variable.get("boxed")}
        for block in function["blocks"]:
            propagate_copies(block, boxed)
        drop_unread_copies(function["blocks"], boxed)
    json.dump(program, sys.stdout)


main()
