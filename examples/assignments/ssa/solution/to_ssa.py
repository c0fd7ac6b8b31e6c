"""Puts a CFG into SSA form, by the dominance frontiers of Cytron and others (1991)."""

import json
import sys
from collections import Counter
from typing import Any

Json = dict[str, Any]


class Graph:
    """The reachable blocks of a function, with its dominators."""

    def __init__(self, function: Json) -> None:
        self.blocks = {block["id"]: block for block in function["blocks"] if block["reachable"]}
        self.entry = function["blocks"][0]["id"]
        self.predecessors: dict[str, list[str]] = {name: [] for name in self.blocks}
        for name in self.blocks:
            for successor in self.successors(name):
                self.predecessors[successor].append(name)
        self.dominators = {name: set(self.blocks) for name in self.blocks}
        self.dominators[self.entry] = {self.entry}
        while self.shrink_dominators():
            pass

    def successors(self, name: str) -> list[str]:
        return list(dict.fromkeys(edge["to"] for edge in self.blocks[name]["edges"]))

    def shrink_dominators(self) -> bool:
        before = dict(self.dominators)
        for name, sources in self.predecessors.items():
            if name != self.entry:
                common = set.intersection(*(self.dominators[source] for source in sources))
                self.dominators[name] = common | {name}
        return self.dominators != before

    def children(self, parent: str) -> list[str]:
        above = self.dominators[parent]
        return [name for name in self.blocks if self.dominators[name] - {name} == above]

    def frontier(self, name: str) -> list[str]:
        return [
            join
            for join, sources in self.predecessors.items()
            if name not in self.dominators[join] - {join}
            and any(name in self.dominators[source] for source in sources)
        ]


def stored(op: Json) -> str | None:
    name: str | None = (op["result"] or {}).get("var")
    return name


def place_phis(graph: Graph, variable: str) -> None:
    """A phi is a store too, so it may call for further phis."""
    pending = [
        name for name, block in graph.blocks.items() if variable in map(stored, block["ops"])
    ]
    has_phi = set()
    while pending:
        for join in graph.frontier(pending.pop()):
            if join not in has_phi:
                has_phi.add(join)
                phi = {"op": "phi", "result": {"var": variable}, "args": [], "from": []}
                graph.blocks[join]["ops"].insert(0, phi | {"of": variable})
                pending.append(join)


def rename(graph: Graph, name: str, current: dict[str, Json], versions: Counter[str]) -> None:
    """Walks down the dominator tree. `current` has the operand that stands for each variable."""
    for op in graph.blocks[name]["ops"]:
        if op["op"] != "phi":
            op["args"] = [current.get(arg.get("var"), arg) for arg in op["args"]]
        variable = stored(op)
        if variable is not None and variable in current:
            versions[variable] += 1
            op["result"] = current[variable] = {"var": f"{variable}.{versions[variable]}"}
    for successor in graph.successors(name):
        for op in graph.blocks[successor]["ops"]:
            if op["op"] == "phi":
                op["args"].append(current[op["of"]])
                op["from"].append(name)
    for child in graph.children(name):
        rename(graph, child, dict(current), versions)


def convert(function: Json) -> None:
    # A phi in the entry would have no operand for the call itself.
    entry = function["blocks"][0]["id"]
    if any(edge["to"] == entry for block in function["blocks"] for edge in block["edges"]):
        start = {"id": "start", "reachable": True, "ops": [], "edges": [{"to": entry}]}
        function["blocks"].insert(0, start)
    graph = Graph(function)
    function["blocks"] = list(graph.blocks.values())
    # The state of a `for ... in` is stored to once, and only `next` may read it.
    names = [
        variable["name"]
        for variable in function["variables"]
        if not variable.get("boxed") and variable["kind"] != "loop"
    ]
    for name in names:
        place_phis(graph, name)
    first = {
        name: {"var": name} if name in function["params"] else {"nil": "nil"} for name in names
    }
    rename(graph, graph.entry, first, Counter())


def main() -> None:
    program = json.load(sys.stdin.buffer)
    for function in program["functions"]:
        convert(function)
    json.dump(program, sys.stdout)


main()
