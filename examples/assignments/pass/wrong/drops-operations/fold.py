"""Drops each operation on constants, and forgets to put its value where it is used."""

import json
import sys

program = json.load(sys.stdin)
for block in program["functions"][0]["blocks"]:
    block["ops"] = [op for op in block["ops"] if [[*arg] for arg in op["args"]] != [["int"]] * 2]
json.dump(program, sys.stdout)
