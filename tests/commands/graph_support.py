"""What the tests of `ite cfg` and `ite icfg` share."""

import subprocess

from support import CommandTest

GCD = """\
func gcd(a, b) {
    while b != 0 {
        var r := a % b;
        a := b;
        b := r;
    }
    return a;
}
print(gcd(12, 18));
"""

# B0 tests, B1 or B2 follow, B3 tests again, B4 or B5 follow, and B6 ends.
TWO_TESTS = """\
var n := int(read_line());
if n > 0 { print("a"); } else { print("b"); }
if n > 0 { print("c"); } else { print("d"); }
print("end");
"""


def blocks_of(graph):
    """Every block of a CFG or an ICFG, by its full name."""
    if "blocks" in graph:
        return {block["id"]: block for block in graph["blocks"]}
    return {f"{f['name']}:{b['id']}": b for f in graph["functions"] for b in f["blocks"]}


def edges_of(graph):
    """Every edge, as (from, kind, to, edge) with full names."""
    for name, block in blocks_of(graph).items():
        prefix = "" if "blocks" in graph else name.rpartition(":")[0] + ":"
        for edge in block["edges"]:
            yield name, edge["kind"], prefix + edge["to"], edge


def arrows(graph, *kinds):
    return {edge[:3] for edge in edges_of(graph) if not kinds or edge[1] in kinds}


class GraphTest(CommandTest):
    def graph(self, command, source, *options, **more):
        return self.ite_json(command, self.write("p.ite", source), *options, **more)

    def text(self, command, source, *options, **more):
        path = self.write("p.ite", source)
        return self.ite(command, path, "--format", "text", *options, **more).stdout

    def inputs(self, *lines):
        files = [self.write(f"{i}.in", f"{line}\n") for i, line in enumerate(lines, 1)]
        return [word for name in files for word in ("--input", name)]

    def graphviz(self, dot, *options):
        """What Graphviz makes of some graphs, which it must read without a warning."""
        result = subprocess.run(
            ["dot", *options], input=dot, capture_output=True, encoding="utf-8", check=False
        )
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout
