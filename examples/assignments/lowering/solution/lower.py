"""Lowers `if`, `while`, `break`, `continue` and conditions that short-circuit."""

import json
import sys

from graph import Graph, Json


def condition(graph: Graph, node: Json, yes: Json, no: Json) -> None:
    if node["kind"] in ("and", "or"):
        second = graph.new_block()
        exits = (second, no) if node["kind"] == "and" else (yes, second)
        condition(graph, node["left"], *exits)
        graph.start(second)
        condition(graph, node["right"], yes, no)
    elif node["kind"] == "unary" and node["op"] == "!":
        condition(graph, node["operand"], no, yes)
    else:
        graph.branch(node, yes, no)


def lower_if(graph: Graph, node: Json, jumps: dict[str, Json]) -> None:
    then, otherwise, after = graph.new_block(), graph.new_block(), graph.new_block()
    condition(graph, node["condition"], then, otherwise)
    for block, arm in ((then, node["then"]), (otherwise, node.get("else"))):
        graph.start(block)
        if arm:
            statement(graph, arm, jumps)
        graph.jump(after)
    graph.start(after)


def lower_while(graph: Graph, node: Json) -> None:
    test, body, after = graph.new_block(), graph.new_block(), graph.new_block()
    graph.jump(test)
    graph.start(test)
    condition(graph, node["condition"], body, after)
    graph.start(body)
    statement(graph, node["body"], {"break": after, "continue": test})
    graph.jump(test)
    graph.start(after)


def statement(graph: Graph, node: Json, jumps: dict[str, Json]) -> None:
    """`jumps` holds where `break` and `continue` lead."""
    if node["kind"] == "seq":
        for item in node["items"]:
            statement(graph, item, jumps)
    elif node["kind"] == "ite":
        lower_if(graph, node, jumps)
    elif node["kind"] == "while":
        lower_while(graph, node)
    elif node["kind"] in jumps:
        graph.jump(jumps[node["kind"]])
    else:
        graph.simple_statement(node)


program = Graph()
statement(program, json.load(sys.stdin)["tree"], {})
program.write()
