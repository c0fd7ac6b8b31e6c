"""Turns Ite's own graphs into drawings, and asks `ite compare` about them."""

import json
from dataclasses import dataclass, field

from support import CommandTest


@dataclass
class Graph:
    """`rows` has the (line, text) of each node's operations; an edge is [from, to, label]."""

    rows: dict = field(default_factory=dict)
    edges: list = field(default_factory=list)
    dead: set = field(default_factory=set)

    def copy(self):
        return Graph(dict(self.rows), [list(edge) for edge in self.edges], set(self.dead))

    def out(self, node):
        return [edge for edge in self.edges if edge[0] == node]


def label_of(edge):
    if edge["kind"] != "case":
        return "" if edge["kind"] == "next" else edge["kind"]
    ((tag, text),) = edge["value"].items()
    return "case " + (json.dumps(text, ensure_ascii=False) if tag == "string" else text)


def graph_of(blocks, random, prefix="n"):
    """The blocks of a JSON CFG or ICFG, under names that say nothing."""
    numbers = random.sample(range(100, 100 + 2 * len(blocks)), len(blocks))
    names = {block["id"]: f"{prefix}{number}" for block, number in zip(blocks, numbers)}
    graph = Graph()
    for block in blocks:
        name = names[block["id"]]
        graph.rows[name] = [(op["line"], op["text"]) for op in block["ops"]]
        graph.edges += [[name, names[edge["to"]], label_of(edge)] for edge in block["edges"]]
        if not block["reachable"]:
            graph.dead.add(name)
    return graph


def whole_graph(report, random):
    """All functions of a JSON CFG or ICFG, with nothing to tell which node belongs to which."""
    if report["format"] == "ite-icfg":
        return graph_of(report["blocks"], random)
    whole = Graph()
    for index, function in enumerate(report["functions"]):
        graph = graph_of(function["blocks"], random, f"n{index}_")
        whole.rows.update(graph.rows)
        whole.edges += graph.edges
    return whole


def quoted(text):
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def dot_of(graph, random, nodes="none", branches=True):
    """`nodes` says what their labels give: "none", "lines" or "operations"."""
    statements = []
    for name, rows in graph.rows.items():
        lines = "lines " + ", ".join(str(line) for line in sorted({line for line, _ in rows}))
        operations = "".join(quoted(text) + "\\l" for _, text in rows)
        label = {"none": None, "lines": lines, "operations": operations}[nodes]
        statements.append(f'{name} [label="{label}"]' if label and rows else name)
    for tail, head, label in graph.edges:
        statements.append(f"{tail} -> {head}" + f' [label="{quoted(label)}"]' * branches)
    random.shuffle(statements)
    return "digraph {\n" + ";\n".join(statements) + "\n}\n"


class CompareTest(CommandTest):
    def compare(self, program, graph, *options, name="graph.dot"):
        """`program` is a path, or source text. Gives the report."""
        if isinstance(program, str):
            program = self.write("program.ite", program)
        report = self.ite_json("compare", program, self.write(name, graph), *options, status=None)
        self.assertEqual(report["correct"], report["credit"] == 1)
        return report

    def assert_correct(self, program, graph, *options, **keywords):
        report = self.compare(program, graph, *options, **keywords)
        self.assertEqual(report["verdict"], "right", f"{report}\n{graph[:3000]}")

    def the_mistake(self, program, graph, *options, **keywords):
        mistakes = self.compare(program, graph, *options, **keywords)["mistakes"]
        self.assertEqual(len(mistakes), 1, f"{mistakes}\n{graph[:3000]}")
        return mistakes[0]
