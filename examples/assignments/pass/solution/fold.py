"""Folds sums, differences and products of integer constants into the operations that use them."""

import json
import operator
import sys
from typing import Any

FOLDS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def wrap(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63


def fold_block(block: dict[str, Any], temporaries: set[str]) -> None:
    known: dict[str, dict[str, str]] = {}
    for op in list(block["ops"]):
        op["args"] = [known.get(arg.get("var"), arg) for arg in op["args"]]
        name = (op["result"] or {}).get("var")
        is_constant = op["op"] == "binary" and all("int" in arg for arg in op["args"])
        if is_constant and op["operator"] in FOLDS and name in temporaries:
            left, right = (int(arg["int"]) for arg in op["args"])
            known[name] = {"int": str(wrap(FOLDS[op["operator"]](left, right)))}
            block["ops"].remove(op)


def block_temporaries(function: dict[str, Any]) -> set[str]:
    """The temporaries that only one block mentions."""
    homes: dict[str, set[str]] = {}
    for block in function["blocks"]:
        for op in block["ops"]:
            for operand in [*op["args"], op["result"] or {}]:
                homes.setdefault(operand.get("var", ""), set()).add(block["id"])
    names = (each["name"] for each in function["variables"] if each["kind"] == "temporary")
    return {name for name in names if len(homes.get(name, ())) == 1}


def main() -> None:
    program = json.load(sys.stdin)
    for function in program["functions"]:
        temporaries = block_temporaries(function)
        for block in function["blocks"]:
            fold_block(block, temporaries)
    json.dump(program, sys.stdout)


main()
