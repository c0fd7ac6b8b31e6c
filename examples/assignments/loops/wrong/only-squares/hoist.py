"""Moves only squares, and nothing that depends on them, so it saves a part of the steps."""

import json
import sys

program = json.load(sys.stdin.buffer)
for function in program["functions"]:
    entry, *rest = function["blocks"]
    varying = {(op["result"] or {}).get("var") for block in rest for op in block["ops"]} - {None}
    for block in rest:
        for op in list(block["ops"]):
            is_invariant = not any(arg.get("var") in varying for arg in op["args"])
            if op.get("operator") == "*" and op["args"][0] == op["args"][1] and is_invariant:
                block["ops"].remove(op)
                entry["ops"].append(op)
json.dump(program, sys.stdout)
