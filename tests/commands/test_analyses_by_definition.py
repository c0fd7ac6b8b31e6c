"""On random graphs, each analysis agrees with its definition, computed the slow way."""

import random

from cfg_support import RETURN, CfgTest, block, op, program, top

NAMES = ("a", "b", "c")


def random_operation(chance):
    result, operands = chance.choice(NAMES), chance.choices([*NAMES, 1, 2], k=2)
    if chance.random() < 0.5:
        return op("copy", result, operands[0])
    return op("binary", result, *operands, operator=chance.choice("+*"))


def random_function(name, chance):
    """Irreducible cycles, endless loops, several returns and unreachable blocks all come up."""
    ids = [f"B{i}" for i in range(chance.randint(1, 11))]
    blocks = []
    for each in ids:
        ops = [random_operation(chance) for _ in range(chance.randint(0, 2))]
        one, other = chance.choices(ids, k=2)
        test = op("if", None, chance.choice(NAMES))
        shapes = [
            block(each, [*ops, RETURN]),
            block(each, ops, next=one),
            block(each, [*ops, test], true=one, false=other),
        ]
        blocks.append(chance.choices(shapes, weights=(1, 3, 7))[0])
    return {"name": name, "params": list(NAMES), "blocks": blocks}


def reach(edges, starts, avoiding=None):
    seen, pending = set(), list(starts)
    while pending:
        node = pending.pop()
        if node not in seen and node != avoiding:
            seen.add(node)
            pending.extend(edges[node])
    return seen


def reverse(edges):
    return {node: [other for other in edges if node in edges[other]] for node in edges}


def dominators(edges, start):
    """A dominates B if B cannot be reached once A is taken away."""
    cut_off = {a: set(edges) - reach(edges, [start], avoiding=a) for a in edges}
    return {b: {a for a in edges if b in cut_off[a]} for b in edges}


def immediate(sets):
    return {b: max(sets[b] - {b}, key=lambda a: len(sets[a]), default=None) for b in sets}


def text(operand):
    return next(iter(operand.values()))


def stores(operation, name):
    return operation["result"] == {"var": name}


def expression(operation):
    if operation["op"] == "binary":
        return f" {operation['operator']} ".join(map(text, operation["args"]))
    return None


class Graph:
    def __init__(self, function):
        edges = {each["id"]: [edge["to"] for edge in each["edges"]] for each in function["blocks"]}
        reachable = reach(edges, ["B0"])
        self.edges = {node: edges[node] for node in edges if node in reachable}
        self.backwards = reverse(self.edges)
        self.ops = {each["id"]: each["ops"] for each in function["blocks"]}
        self.dominators = dominators(self.edges, "B0")

    def postorder(self, node="B0", seen=None):
        seen = {node} if seen is None else seen
        for successor in reversed(self.edges[node]):
            if successor not in seen:
                seen.add(successor)
                yield from self.postorder(successor, seen)
        yield node

    def with_exit(self):
        edges, order = {"exit": []}, list(self.postorder())
        for node, successors in self.edges.items():
            ahead = reach(self.edges, [node])
            is_trap = all(node in reach(self.edges, [other]) for other in ahead)
            is_first = node == max(ahead, key=order.index)
            edges[node] = [*successors, "exit"] if is_trap and is_first else successors
        return edges

    def points_after(self, starts, stops):
        """The (block, index) on paths from `starts` that pass no operation that `stops`."""
        edges = {}
        for node, successors in self.edges.items():
            for i, operation in enumerate(self.ops[node]):
                edges[node, i] = [] if stops(operation) else [(node, i + 1)]
            edges[node, len(self.ops[node])] = [(successor, 0) for successor in successors]
        return reach(edges, starts)

    def operations(self):
        return [(node, i, each) for node in self.edges for i, each in enumerate(self.ops[node])]

    def table(self, facts_at):
        return {n: (facts_at((n, 0)), facts_at((n, len(self.ops[n])))) for n in self.edges}


def live(graph):
    def is_live(name, point):
        ahead = graph.points_after([point], lambda each: stores(each, name))
        return any(
            (node, i) in ahead and {"var": name} in each["args"]
            for node, i, each in graph.operations()
        )

    return graph.table(lambda point: {name for name in NAMES if is_live(name, point)})


def reaching(graph):
    starts = {f"{name}@entry": ("B0", 0) for name in NAMES}
    for node, i, each in graph.operations():
        if each["result"]:
            starts[f"{text(each['result'])}@{node}:{i}"] = (node, i + 1)
    reached = {
        name: graph.points_after([start], lambda each, name=name: stores(each, name[0]))
        for name, start in starts.items()
    }
    return graph.table(lambda point: {name for name in reached if point in reached[name]})


def available(graph):
    missing = {}
    for name in {expression(each) for _, _, each in graph.operations()} - {None}:
        spoilers = [
            (node, i + 1)
            for node, i, each in graph.operations()
            if stores(each, name[0]) or stores(each, name[-1])
        ]
        missing[name] = graph.points_after(
            [("B0", 0), *spoilers], lambda each, name=name: expression(each) == name
        )
    return graph.table(lambda point: {name for name in missing if point not in missing[name]})


def evaluate(operations, values):
    values = dict(values)
    for each in operations:
        args = [int(a["int"]) if "int" in a else values.get(a["var"]) for a in each["args"]]
        if each["result"] and None in args:
            values.pop(text(each["result"]), None)
        elif each["result"]:
            value = args[0] * args[-1] if each.get("operator") == "*" else sum(args)
            values[text(each["result"])] = (value + 2**63) % 2**64 - 2**63
    return set(values.items())


def constants(graph):
    """Kildall's fixed point, with a value for each variable and no order of blocks."""
    before, pending = {"B0": set()}, ["B0"]
    while pending:
        node = pending.pop()
        after = evaluate(graph.ops[node], before[node])
        for successor in graph.edges[node]:
            if successor not in before or not before[successor] <= after:
                before[successor] = before.get(successor, after) & after
                pending.append(successor)
    return graph.table(
        lambda p: {f"{x} = {v}" for x, v in evaluate(graph.ops[p[0]][: p[1]], before[p[0]])}
    )


def in_and_out(rows):
    return {row["id"]: (set(row["in"]), set(row["out"])) for row in rows}


class ByDefinition(CfgTest):
    def results(self, analysis, *options, count=300):
        chance = random.Random(analysis)
        functions = [random_function(f"f{i}", chance) for i in range(count)]
        path = self.save(program(top(block("B0", [RETURN])), *functions))
        found = self.ite_json("analyze", analysis, path, *options)["functions"][1:]
        return zip(map(Graph, functions), found, strict=True)

    def check_tree(self, found, sets):
        parents = {b: None if a == "exit" else a for b, a in immediate(sets).items() if b != "exit"}
        self.assertEqual({row["id"]: row["idom"] for row in found["blocks"]}, parents)
        for row in found["blocks"]:
            self.assertEqual(set(row["children"]), {b for b in parents if parents[b] == row["id"]})

    def test_dominators(self):
        for graph, found in self.results("dominators", "--rounds"):
            self.check_tree(found, graph.dominators)
            last_round = {row["id"]: set(row["out"]) for row in found["rounds"][-1]}
            self.assertEqual(last_round, graph.dominators)
            self.assertEqual(set(found["unreachable"]), set(graph.ops) - set(graph.edges))

    def test_postdominators(self):
        for graph, found in self.results("postdominators", "--rounds"):
            sets = dominators(reverse(graph.with_exit()), "exit")
            self.check_tree(found, sets)
            for row in found["rounds"][-1]:
                self.assertEqual({*row["in"], "exit"}, sets[row["id"]])

    def test_frontiers(self):
        for graph, found in self.results("frontiers"):
            for row in found["blocks"]:
                expected = {
                    b
                    for p in graph.edges
                    for b in graph.edges[p]
                    if row["id"] in graph.dominators[p] - (graph.dominators[b] - {b})
                }
                self.assertCountEqual(row["frontier"], expected)

    def test_natural_loops(self):
        for graph, found in self.results("loops"):
            latches = {
                h: {p for p in graph.backwards[h] if h in graph.dominators[p]} for h in graph.edges
            }
            bodies = {h: reach(graph.backwards, latches[h], h) | {h} for h in latches if latches[h]}
            around = {
                b: sorted((h for h in bodies if b in bodies[h]), key=lambda h: len(bodies[h]))
                for b in graph.edges
            }
            self.assertEqual(
                {loop["header"]: set(loop["blocks"]) for loop in found["loops"]}, bodies
            )
            for loop in found["loops"]:
                chain = [*around[loop["header"]], None]
                self.assertCountEqual(loop["latches"], latches[loop["header"]])
                self.assertEqual((loop["parent"], loop["depth"]), (chain[1], len(chain) - 1))
            for row in found["blocks"]:
                chain = [*around[row["id"]], None]
                self.assertEqual((row["loop"], row["depth"]), (chain[0], len(chain) - 1))

    def test_irreducible_regions(self):
        count = 0
        for graph, found in self.results("loops"):
            edges = {
                p: [b for b in graph.edges[p] if b not in graph.dominators[p]] for p in graph.edges
            }
            ahead = {b: reach(edges, edges[b]) for b in edges}
            regions = {frozenset(a for a in ahead[b] if b in ahead[a]) for b in edges}
            self.assertCountEqual(
                [frozenset(each["blocks"]) for each in found["irreducible"]],
                regions - {frozenset()},
            )
            for each in found["irreducible"]:
                targets = {b for p in set(edges) - set(each["blocks"]) for b in edges[p]}
                self.assertCountEqual(each["entries"], targets & set(each["blocks"]))
                count += 1
        self.assertGreater(count, 10)

    def test_dataflow(self):
        for definition in (live, reaching, available, constants):
            for graph, found in self.results(definition.__name__, count=150):
                self.assertEqual(in_and_out(found["blocks"]), definition(graph), graph.ops)

    def test_the_result_is_the_last_round_on_large_graphs(self):
        """Without `--rounds` the solver goes another way. Here the sets span several words."""
        chance = random.Random(1)
        names = [f"v{i}" for i in range(150)]
        lines = [f"var {name} := {i % 2};" for i, name in enumerate(names)]
        for i in range(60):
            a, b, c = chance.choices(names[::5], k=3)
            back = max(0, i - chance.randint(1, 3))
            lines.append(f"print({names[2 * i + 1]} * {b}, {names[-i]} - 1);")
            lines.append(f"l{i}: {a} := {b} * {c}; if {a} < 1 {{ goto l{back}; }}")
        for analysis in ("live", "reaching", "available", "constants"):
            command = ["analyze", analysis, "-"]
            [shown], [plain] = (
                self.ite_json(*command, *options, stdin="\n".join(lines))["functions"]
                for options in (["--rounds"], [])
            )
            self.assertGreater(len(shown["rounds"]), 3, analysis)
            self.assertGreater(max(len(row["in"]) for row in plain["blocks"]), 64, analysis)
            self.assertEqual(in_and_out(plain["blocks"]), in_and_out(shown["rounds"][-1]))

    def test_each_round_follows_from_gen_kill_and_the_round_before(self):
        for analysis in ("live", "reaching", "available"):
            for graph, found in self.results(analysis, "--rounds", count=100):
                self.check_rounds(analysis, graph, found)

    def check_rounds(self, analysis, graph, found):
        rows = {row["id"]: row for row in found["blocks"]}
        order = list(graph.postorder())[:: 1 if analysis == "live" else -1]
        inputs = graph.edges if analysis == "live" else graph.backwards
        meet = set.intersection if analysis == "available" else set.union
        everything = {fact for row in rows.values() for fact in row["gen"] + row["kill"]}
        flowing = dict.fromkeys(order, everything if analysis == "available" else set())
        at_entry = {f"{name}@entry" for name in NAMES if analysis == "reaching"}
        for table in found["rounds"]:
            self.assertEqual([row["id"] for row in table], order)
            for node, sets in in_and_out(table).items():
                start = [at_entry] if node == "B0" and analysis != "live" else []
                before = meet(*[flowing[each] for each in inputs[node]] + start or [set()])
                flowing[node] = set(rows[node]["gen"]) | before - set(rows[node]["kill"])
                self.assertEqual(sets[:: -1 if analysis == "live" else 1], (before, flowing[node]))
        self.assertEqual(in_and_out(found["rounds"][-1]), in_and_out(found["blocks"]))
