"""Moves each invariant operation to the entry, even one that can fail."""

import json
import sys

program = json.load(sys.stdin.buffer)
for function in program["functions"]:
    entry, *rest = function["blocks"]
    varying = {(op["result"] or {}).get("var") for block in rest for op in block["ops"]} - {None}
    for block in rest:
        for op in list(block["ops"]):
            is_invariant = not any(arg.get("var") in varying for arg in op["args"])
            if op["op"] == "binary" and is_invariant:
                block["ops"].remove(op)
                entry["ops"].append(op)
                varying.remove(op["result"]["var"])
json.dump(program, sys.stdout)
