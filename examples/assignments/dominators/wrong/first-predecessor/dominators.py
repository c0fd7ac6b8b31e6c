"""Takes a block's first predecessor for its immediate dominator."""

import json
import sys

top = json.load(sys.stdin)["functions"][0]
parents: dict[str, object] = {"B0": None}
for block in top["blocks"]:
    for edge in block["edges"]:
        parents.setdefault(edge["to"], block["id"])
rows = [{"id": name, "idom": parent} for name, parent in parents.items()]
json.dump({"functions": [{"name": top["name"], "blocks": rows}]}, sys.stdout)
