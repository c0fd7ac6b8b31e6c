"""Builds and walks CFGs in the format `ite-cfg`."""

import json
import re

from support import CommandTest, programs

LIMITS = ("--max-steps", 100000, "--max-depth", 1000)


def all_programs():
    return programs("examples", "tests/conformance", "tests/language", "tests/data/analysis")


def sample_programs():
    return programs("examples", "tests/conformance", "tests/data/analysis")


def blocks_of(cfg):
    return [block for function in cfg["functions"] for block in function["blocks"]]


def operations_of(cfg):
    return [op for block in blocks_of(cfg) for op in block["ops"]]


def op(kind, result, *args, **fields):
    """A name stands for a variable and a number for an int."""

    def operand(arg):
        if isinstance(arg, int):
            return {"int": str(arg)}
        return {"var": arg} if isinstance(arg, str) else arg

    return {"op": kind, "result": operand(result), "args": list(map(operand, args)), **fields}


def block(name, ops, **edges):
    return {"id": name, "ops": ops, "edges": [{"to": to, "kind": k} for k, to in edges.items()]}


def program(*functions):
    return {"format": "ite-cfg", "version": 1, "functions": list(functions)}


def top(*blocks, **fields):
    return {"name": "<top>", "blocks": list(blocks), **fields}


RETURN = op("return", None)


class CfgTest(CommandTest):
    def save(self, cfg):
        return self.write("p.json", json.dumps(cfg))

    def outcome(self, path, *options):
        """The status, the output and the number of steps."""
        result = self.ite("run", path, "--stats", *LIMITS, *options, status=None)
        steps = re.search(r"^steps: (\d+)$", result.stderr, re.MULTILINE)
        self.assertTrue(steps, result.stderr)
        return result.returncode, result.stdout, int(steps[1])
