"""Numbers the stores from top to bottom, which is right only where no paths meet."""

import json
import sys

program = json.load(sys.stdin.buffer)
for function in program["functions"]:
    boxed = {variable["name"] for variable in function["variables"] if variable.get("boxed")}
    latest: dict[str, dict[str, str]] = {}
    for number, op in enumerate(op for block in function["blocks"] for op in block["ops"]):
        op["args"] = [latest.get(arg.get("var"), arg) for arg in op["args"]]
        name = (op["result"] or {}).get("var")
        if name is not None and name not in boxed:
            op["result"] = latest[name] = {"var": f"{name}.{number}"}
json.dump(program, sys.stdout)
