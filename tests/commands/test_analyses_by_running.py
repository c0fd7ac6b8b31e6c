"""What the analyses claim holds in real runs: each claim is built into the CFG."""

import itertools
import re

from cfg_support import CfgTest, op, sample_programs
from support import ROOT

SHARING = ROOT / "tests/data/analysis/sharing.ite"


def place(function, name):
    is_variable = any(variable["name"] == name for variable in function["variables"])
    return {"var" if is_variable else "global": name}


def assert_constants(function, row):
    """Strings print differently from how they are written only where they hold a `\\u`."""
    for name, value in (fact.split(" = ", 1) for fact in row["in"] if "\\u" not in fact):
        yield op("list", "?", place(function, name))
        yield op("call", "?", {"builtin": "str"}, "?")
        yield op("binary", "?", "?", {"string": f"[{value}]"}, operator="==")
        yield op("call", None, {"builtin": "assert"}, "?")


def spoil_dead_variables(function, row):
    operations = [
        each for block in function["blocks"] if block["reachable"] for each in block["ops"]
    ]
    operands = [arg for each in operations for arg in (*each["args"], each["result"] or {})]
    names = {arg["global"] for arg in operands if "global" in arg}
    names |= {v["name"] for v in function["variables"] if v["kind"] not in ("loop", "temporary")}
    for name in sorted(names - set(row["in"])):
        yield op("copy", place(function, name), {"string": "dead"})


class ByRunning(CfgTest):
    def check(self, analysis, claims, paths):
        added = 0
        for path in paths:
            expected = self.outcome(path)
            if expected[0] == 4 or expected[2] > 5000:
                continue
            with self.subTest(path):
                cfg = self.ite_json("cfg", path, "--blocks", "minimal")
                results = self.ite_json("analyze", analysis, self.save(cfg))["functions"]
                for function, result in zip(cfg["functions"], results, strict=True):
                    rows = {row["id"]: list(claims(function, row)) for row in result["blocks"]}
                    for block in function["blocks"]:
                        block["ops"][:0] = rows.get(block["id"], [])
                    added += sum(map(len, rows.values()))
                after = self.outcome(self.save(cfg), "--max-steps", 10**8)
                self.assertEqual(after[:2], expected[:2])
        self.assertGreater(added, 100)

    def test_a_claimed_constant_is_the_value_seen(self):
        self.check("constants", assert_constants, sample_programs())

    def test_a_variable_claimed_dead_is_not_read_before_its_next_store(self):
        # Spoiling a dead variable frees its object early, which these programs would notice.
        others = [p for p in sample_programs() if not re.search(r"weak\(|finalize", p.read_text())]
        self.check("live", spoil_dead_variables, [SHARING, *others])

    def test_folding_gives_what_the_vm_gives(self):
        ints = ["0", "-1", "7", "65", "9223372036854775807", "-9223372036854775808"]
        numbers, strings = [*ints[:3], "0.0", "-2.5", "1e308", "0.0 / 0.0"], ['""', '"a"', '"é"']
        order = "== != < <= > >="
        expressions = [f"-({a})" for a in numbers] + ["~7", "!true"]
        for values, operators in (
            (ints, f"+ - * / % & | ^ << >> {order}"),
            (numbers, f"+ - * / % {order}"),
            (strings, f"+ {order}"),
            (["nil", "true", "false", "done", "0", '""'], "== !="),
        ):
            for a, operator, b in itertools.product(values, operators.split(), values):
                if not (operator in "/%" and b == "0" and a in ints):
                    expressions.append(f"({a}) {operator} ({b})")
        source = "".join(f"var v{i} := {e}; print([v{i}]);" for i, e in enumerate(expressions))
        self.write("p.ite", source)
        facts = self.ite_json("analyze", "constants", "p.ite")["functions"][0]["blocks"][0]["out"]
        claimed = [f"[{fact.split(' = ')[1]}]" for fact in facts if fact.startswith("v")]
        self.assertEqual(claimed, self.ite("run", "p.ite").stdout.splitlines())
