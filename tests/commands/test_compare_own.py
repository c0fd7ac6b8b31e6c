"""`ite compare` on Ite's own graphs: as they are, disguised, and with one seeded mistake."""

import itertools
import json
import os
import random
import re

from compare_support import CompareTest, dot_of, graph_of, whole_graph
from support import ROOT, programs

# Each seed spoils the live part of a graph, and gives the nodes of which the message must name
# one; or None where the graph offers no place for it.


def pick(chance, choices):
    choices = list(choices)
    return chance.choice(choices) if choices else None


def live_edges(graph):
    """Those that are the only edge between their ends."""
    ends = [tuple(edge[:2]) for edge in graph.edges]
    return [e for e in graph.edges if e[0] not in graph.dead and ends.count(tuple(e[:2])) == 1]


def stranger(graph, chance, tail):
    heads = {edge[1] for edge in graph.out(tail)}
    return pick(chance, (n for n in graph.rows if n not in heads and n not in graph.dead))


def drop_edge(graph, chance):
    edge = pick(chance, live_edges(graph))
    return edge and (graph.edges.remove(edge) or edge[:2])


def add_edge(graph, chance):
    tail = pick(chance, (node for node in graph.rows if node not in graph.dead))
    head = stranger(graph, chance, tail)
    return head and (graph.edges.append([tail, head, ""]) or [tail, head])


def misdirect_edge(graph, chance):
    edge = pick(chance, live_edges(graph))
    head = edge and stranger(graph, chance, edge[0])
    if head:
        edge[1] = head
    return head and edge[:2]


def swap_branches(graph, chance):
    edge = pick(chance, (e for e in live_edges(graph) if e[2] in ("true", "item")))
    if edge:
        first, second = graph.out(edge[0])
        first[2], second[2] = second[2], first[2]
    return edge and edge[:1]


def cut_block(graph, chance):
    live = (node for node in graph.rows if node not in graph.dead)
    node = pick(chance, (node for node in live if len(graph.rows[node]) > 1))
    if not node:
        return None
    rows, rest = graph.rows[node], node + "_1"
    cut = chance.randrange(1, len(rows))
    graph.rows[node], graph.rows[rest] = rows[:cut], rows[cut:]
    for edge in graph.out(node):
        edge[0] = rest
    graph.edges.append([node, rest, ""])
    return [node, rest]


def join_blocks(graph, chance):
    edge = pick(chance, (e for e in live_edges(graph) if e[0] != e[1] and not e[2]))
    if not edge:
        return None
    first, second = edge[:2]
    graph.edges.remove(edge)
    graph.rows[first] = graph.rows[first] + graph.rows.pop(second)
    graph.edges = [[first if end == second else end for end in other] for other in graph.edges]
    return [first]


SEEDS = {
    "missing-edge": drop_edge,
    "extra-edge": add_edge,
    "misdirected-edge": misdirect_edge,
    "swapped-branches": swap_branches,
    "merge": cut_block,
    "split": join_blocks,
}


def is_still_right(kind, graph, culprits):
    """Whether the seed only moved something that a drawing may leave out or set apart."""
    texts = [text for node in culprits for _, text in graph.rows[node]]
    is_optional = any(re.search("iterate|^return$|:= nil$", text) for text in texts)
    return is_optional and kind in ("merge", "split")


# The search for the simplest explanation promises no single message, so this list is fixed.
SEEDED = ("measure/life.ite", "programs/regex.ite", "graphs/gcd.ite", "opt/flag.ite")


def examples():
    """Under the sanitizers, a sample."""
    found = programs("examples")
    return found[::8] if os.environ.get("ITE_SANITIZED") else found


def keeps_its_labels(program, nodes):
    """For `!x` Ite tests `x`, so its `true` is a drawing's `T` only where the node shows `x`."""
    return nodes == "operations" or not re.search("!(?!=)", program.read_text())


class OwnGraphs(CompareTest):
    def test_every_example_passes_renamed_and_shuffled(self):
        chance = random.Random(1)
        for number, program in enumerate(examples()):
            whole = whole_graph(self.ite_json("cfg", program), chance)
            nodes = ("none", "lines", "operations")[number % 3]
            options = [] if nodes == "none" else ["--lines"]
            with self.subTest(program=program.name, nodes=nodes):
                branches = number % 2 and keeps_its_labels(program, nodes)
                self.assert_correct(program, dot_of(whole, chance, nodes, branches), *options)

    def test_every_icfg_passes_renamed_and_shuffled(self):
        chance = random.Random(4)
        for number, program in enumerate(examples()):
            graph = whole_graph(self.ite_json("icfg", program), chance)
            nodes = "lines" if number % 2 else "none"
            with self.subTest(program=program.name, nodes=nodes):
                if not keeps_its_labels(program, nodes):
                    for edge in graph.edges:
                        edge[2] = "" if edge[2] in ("true", "false") else edge[2]
                self.assert_correct(program, dot_of(graph, chance, nodes), "--icfg")

    def test_a_minimal_icfg_is_found_without_labels(self):
        for name, seed in itertools.product(("regex.ite", "calculator.ite"), range(3)):
            program, chance = ROOT / "examples/programs" / name, random.Random(seed)
            graph = whole_graph(self.ite_json("icfg", program, "--blocks=minimal"), chance)
            drawing = dot_of(graph, chance, branches=False)
            with self.subTest(program=name, seed=seed):
                self.assert_correct(program, drawing, "--icfg", "--blocks=minimal")

    def test_dead_code_and_uncalled_functions_pass_in_any_order(self):
        program, chance = ROOT / "tests/data/compare/loose_ends.ite", random.Random(5)
        for command, nodes in itertools.product(
            ("cfg", "icfg"), ("none", "lines", "operations") * 3
        ):
            graph = whole_graph(self.ite_json(command, program), chance)
            options = ["--lines"] * (nodes != "none") + ["--icfg"] * (command == "icfg")
            with self.subTest(options=options, nodes=nodes):
                self.assert_correct(program, dot_of(graph, chance, nodes, False), *options)

    def test_what_ite_writes_passes(self):
        ways = itertools.product(("cfg", "icfg"), ("dot", "json"), ("maximal", "minimal"))
        for program, (command, form, blocks) in zip(examples()[::2], itertools.cycle(ways)):
            graph = self.ite(command, program, "--format", form, "--blocks", blocks).stdout
            options = ["--lines", "--blocks", blocks] + ["--icfg"] * (command == "icfg")
            with self.subTest(program=program.name, options=options, form=form):
                self.assert_correct(program, graph, *options, name=f"graph.{form}")

    def test_json_with_only_the_documented_fields_passes(self):
        program = ROOT / "tests/data/compare/programs.ite"
        wanted = {"format", "version", "functions", "name", "params", "blocks", "id", "reachable"}
        wanted |= {"ops", "text", "line", "col", "edges", "to", "kind", "value", "int"}
        graph = json.loads(
            self.ite("cfg", program, "--format", "json").stdout,
            object_hook=lambda members: {key: members[key] for key in members if key in wanted},
        )
        self.assert_correct(program, json.dumps(graph), "--lines", name="graph.json")

    def test_a_seeded_mistake_gets_one_message(self):
        kinds = set()
        for name, (kind, seed), turn in itertools.product(SEEDED, SEEDS.items(), range(3)):
            program, chance = ROOT / "examples" / name, random.Random(f"{name} {kind} {turn}")
            functions = self.ite_json("cfg", program)["functions"]
            function = max(functions, key=lambda function: len(function["blocks"]))
            graph = graph_of(function["blocks"], chance)
            culprits = seed(graph, chance)
            if not culprits or is_still_right(kind, graph, culprits):
                continue
            drawing = dot_of(graph, chance, "operations")
            with self.subTest(program=name, kind=kind, culprits=culprits):
                mistake = self.the_mistake(program, drawing, "--function", function["name"])
                self.assertEqual(mistake["kind"], kind, f"{mistake}\n{drawing}")
                self.assertTrue(set(culprits) & set(mistake["nodes"]), mistake["message"])
                self.assertGreater(mistake["line"], 0)
                kinds.add(kind)
        self.assertEqual(kinds, set(SEEDS))
