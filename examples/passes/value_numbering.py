#!/usr/bin/env python3
"""Local value numbering: within a block, computes each value once.

ite cfg program.ite --format json | examples/passes/value_numbering.py > better.json
"""

import itertools

from ite_cfg import Json, operations, reads, run_pass, shared, stored


def is_repeatable(op: Json) -> bool:
    """`+` may join two lists, and each such sum is a new list; beside a constant it cannot."""
    if op["op"] == "binary" and op["operator"] == "+":
        return any("var" not in arg and "global" not in arg for arg in op["args"])
    return op["op"] in ("unary", "binary")


class Numbering:
    """Equal numbers mean equal values. What others can change gets a new number at each read."""

    def __init__(self, shared_variables: set[str]) -> None:
        self.shared = shared_variables
        self.fresh = itertools.count()
        self.variables: dict[str, int] = {}
        self.computed: dict[object, int] = {}  # constants, and operators on numbers
        self.first_holder: dict[int, str] = {}

    def of_operand(self, operand: Json) -> int:
        if "global" in operand or operand.get("var") in self.shared:
            return next(self.fresh)
        if "var" not in operand:
            return self.computed.setdefault(tuple(operand.items()), next(self.fresh))
        if operand["var"] not in self.variables:
            self.store(operand["var"], next(self.fresh))
        return self.variables[operand["var"]]

    def holder(self, number: int) -> Json | None:
        name = self.first_holder.get(number)
        return {"var": name} if name is not None and self.variables[name] == number else None

    def store(self, name: str, number: int) -> None:
        self.variables[name] = number
        if self.holder(number) is None:
            self.first_holder[number] = name

    def rewrite(self, op: Json) -> None:
        numbers = [self.of_operand(arg) for arg in op["args"]]
        op["args"] = [self.holder(n) or arg for n, arg in zip(numbers, op["args"], strict=True)]
        number = numbers[0] if op["op"] == "copy" else next(self.fresh)
        if is_repeatable(op):
            number = self.computed.setdefault((op["operator"], *numbers), number)
            if holder := self.holder(number):
                op.update(op="copy", args=[holder])
        name = stored(op)
        if name is not None and name not in self.shared:
            self.store(name, number)


def number_values(function: Json) -> None:
    keep = shared(function)
    for block in function["blocks"]:
        numbering = Numbering(keep)
        for op in block["ops"]:
            numbering.rewrite(op)

    # A repeated computation is now a copy, and its readers go to the original.
    read = set().union(*map(reads, operations(function)))
    unread = {variable["name"] for variable in function["variables"]} - read - keep
    for block in function["blocks"]:
        block["ops"] = [op for op in block["ops"] if op["op"] != "copy" or stored(op) not in unread]


if __name__ == "__main__":
    run_pass(number_values)
