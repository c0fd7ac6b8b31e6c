"""Builds the CFG of a program's top level, and lowers expressions that do not branch."""

import json
import sys
from typing import Any

Json = dict[str, Any]


class Graph:
    """Operations go into the current block until `jump` or `branch` ends it."""

    def __init__(self) -> None:
        self.blocks: list[Json] = []
        self.variables: dict[str, str] = {}
        self.current = self.new_block()

    def new_block(self) -> Json:
        self.blocks.append({"id": f"B{len(self.blocks)}", "ops": [], "edges": []})
        return self.blocks[-1]

    def start(self, block: Json) -> None:
        self.current = block

    def emit(self, node: Json, op: str, args: list[Json], result: Json | None = None) -> None:
        operation = {"op": op, "args": args, "result": result, "line": node["line"]}
        if op in ("unary", "binary") or (op == "if" and len(args) == 2):
            operation["operator"] = node["op"]
        self.current["ops"].append({**operation, "col": node["col"]})

    def jump(self, target: Json) -> None:
        self.current["edges"] = [{"to": target["id"], "kind": "next"}]
        self.start(self.new_block())

    def branch(self, test: Json, yes: Json, no: Json) -> None:
        """Ends the block with a test that has no `&&`, `||` or `!` at its top."""
        compares = test.get("op") in ("==", "!=", "<", "<=", ">", ">=")
        operands = [test["left"], test["right"]] if compares else [test]
        self.emit(test, "if", [self.value(operand) for operand in operands])
        self.current["edges"] = [
            {"to": yes["id"], "kind": "true"},
            {"to": no["id"], "kind": "false"},
        ]
        self.start(self.new_block())

    def variable(self, name: str, kind: str = "local") -> Json:
        self.variables.setdefault(name, kind)
        return {"var": name}

    def value(self, node: Json) -> Json:
        """The operand that holds an expression's value."""
        if node["kind"] == "constant":
            return dict(node["value"])
        if node["kind"] == "name":
            name = node["name"]["text"]
            return {"builtin": name} if node["name"]["is"] == "builtin" else self.variable(name)
        temporary = self.variable(f"t{len(self.variables)}", "temporary")
        self.compute(node, temporary)
        return temporary

    def compute(self, node: Json, result: Json | None = None) -> None:
        if node["kind"] in ("constant", "name"):
            self.emit(node, "copy", [self.value(node)], result)
        elif node["kind"] == "binary":
            self.emit(node, "binary", [self.value(node["left"]), self.value(node["right"])], result)
        elif node["kind"] == "call":
            operands = [node["callee"], *node["arguments"]]
            self.emit(node, "call", [self.value(operand) for operand in operands], result)
        else:
            sys.exit(f"line {node['line']}: cannot lower `{node['kind']}`")

    def simple_statement(self, node: Json) -> None:
        if node["kind"] == "var":
            for each in node["declarators"]:
                self.compute(each["value"], self.variable(each["name"]["text"]))
        elif node["kind"] == "assign":
            update = {"kind": "binary", "op": node["op"][0], "left": node["place"]}
            total = {**node, **update, "right": node["value"]}
            self.compute(node["value"] if node["op"] == ":=" else total, self.value(node["place"]))
        else:
            self.compute(node)

    def maximal_blocks(self) -> list[Json]:
        """Skips empty blocks, drops those that nothing reaches, and merges chains."""
        by_id = {block["id"]: block for block in self.blocks}
        kept, arrivals = [self.blocks[0]], {"B0": 2}
        for block in kept:
            for edge in block["edges"]:
                while not by_id[edge["to"]]["ops"] and by_id[edge["to"]]["edges"]:
                    edge["to"] = by_id[edge["to"]]["edges"][0]["to"]
                arrivals[edge["to"]] = arrivals.get(edge["to"], 0) + 1
                if arrivals[edge["to"]] == 1:
                    kept.append(by_id[edge["to"]])
        for block in kept:
            while len(block["edges"]) == 1 and arrivals[block["edges"][0]["to"]] == 1:
                following = by_id[block["edges"][0]["to"]]
                block["ops"] += following["ops"]
                block["edges"] = following["edges"]
                kept.remove(following)
        return kept

    def write(self) -> None:
        self.current["ops"].append({"op": "return", "args": [], "result": None})
        variables = [{"name": name, "kind": kind} for name, kind in self.variables.items()]
        top: Json = {"name": "<top>", "params": [], "variables": variables}
        functions = [{**top, "blocks": self.maximal_blocks()}]
        json.dump({"format": "ite-cfg", "version": 1, "functions": functions}, sys.stdout)
