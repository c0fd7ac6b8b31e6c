"""Immediate dominators by the definition: A dominates what cannot be reached without it."""

import json
import sys
from typing import Any


def reached(successors: dict[str, list[str]], entry: str, without: str = "") -> set[str]:
    seen, waiting = {without}, [entry]
    while waiting:
        block = waiting.pop()
        if block not in seen:
            seen.add(block)
            waiting += successors[block]
    return seen - {without}


def table(blocks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    successors = {block["id"]: [edge["to"] for edge in block["edges"]] for block in blocks}
    entry = blocks[0]["id"]
    alive = reached(successors, entry)
    below = {block: alive - reached(successors, entry, block) - {block} for block in alive}
    # Of a block's dominators, the nearest dominates the fewest.
    nearest_first = sorted(alive, key=lambda block: len(below[block]))
    return [
        {"id": block, "idom": next((each for each in nearest_first if block in below[each]), None)}
        for block in sorted(alive)
    ]


functions = json.load(sys.stdin)["functions"]
tables = [{"name": each["name"], "blocks": table(each["blocks"])} for each in functions]
json.dump({"functions": tables}, sys.stdout)
