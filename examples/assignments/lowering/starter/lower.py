"""Lower the AST to a CFG. Straight-line code works; control flow is your task.

Add `if` (the kind `ite`), `while`, `break` and `continue`, and make `&&`, `||` and `!` branch.
Look at a tree with `ite ast FILE --format json`, and try your lowering with

    ite ast FILE --format json | python3 lower.py > mine.json
    ite cfg mine.json --format text
    ite run mine.json
"""

import json
import sys

from graph import Graph, Json


def statement(graph: Graph, node: Json) -> None:
    if node["kind"] == "seq":
        for item in node["items"]:
            statement(graph, item)
    else:
        graph.simple_statement(node)


program = Graph()
statement(program, json.load(sys.stdin)["tree"])
program.write()
