"""A CFG goes to JSON and comes back as the same program; a damaged one is refused."""

import copy
import json
import random
import re

import jsonschema
from cfg_support import (
    LIMITS,
    RETURN,
    CfgTest,
    all_programs,
    block,
    blocks_of,
    op,
    operations_of,
    program,
    sample_programs,
    top,
)
from support import ROOT

EVERY_OPERATION = ROOT / "tests/data/analysis/every_operation.ite"
COUNTDOWN = ROOT / "examples/passes/countdown.json"
SCHEMA = json.loads((ROOT / "docs/schemas/cfg.schema.json").read_text())
PRINT, GC = {"builtin": "print"}, {"builtin": "gc"}


def keep_only(item, *keys):
    for key in set(item) - set(keys):
        del item[key]


def strip(cfg):
    """Leaves out all that may be, and turns round what has no order."""
    keep_only(cfg, "format", "version", "classes", "functions")
    cfg["functions"].reverse()
    for function in cfg["functions"]:
        keep_only(function, "name", "params", "captures", "blocks", "generator")
        function["blocks"][1:] = function["blocks"][:0:-1]
    for each in blocks_of(cfg):
        keep_only(each, "id", "ops", "edges")
        each["edges"].reverse()
    for each in operations_of(cfg):
        details = ["operator", "name", "function", "class", "type", "in_pool", "declares"]
        keep_only(each, "op", "result", "args", *details)
    return cfg


class RoundTrip(CfgTest):
    def test_every_program_gives_the_same_output_in_the_same_steps(self):
        for path in all_programs():
            with self.subTest(path):
                written = self.ite("cfg", path, "--format", "json").stdout
                self.write("p.json", written)
                self.assertEqual(self.outcome("p.json"), self.outcome(path))
                self.assertEqual(self.ite("cfg", "p.json", "--format", "json").stdout, written)

    def test_what_can_be_derived_may_be_left_out(self):
        for path in sample_programs():
            if re.search(r"weak\(|finalize", path.read_text()):
                continue  # without scopes, objects live longer
            with self.subTest(path):
                stripped = self.save(strip(self.ite_json("cfg", path)))
                self.assertEqual(self.outcome(stripped), self.outcome(path))

    def test_the_way_a_tool_saves_it_does_not_matter(self):
        cfg = self.ite_json("cfg", EVERY_OPERATION)
        text = json.dumps(cfg, indent=1, sort_keys=True, ensure_ascii=False)
        with_points = re.sub(r'("(?:scope|line|version)": \d+)', r"\1.0", text)
        for saved in (json.dumps(cfg), "\ufeff" + text.replace("\n", "\r\n"), with_points):
            self.write("p.json", saved)
            self.assertEqual(self.outcome("p.json"), self.outcome(EVERY_OPERATION))

    def test_an_error_points_into_the_source(self):
        self.write("p.ite", "var a := 0;\nprint(1 / a);\n")
        result = self.ite("run", self.save(self.ite_json("cfg", "p.ite")), status=1)
        self.assertRegex(result.stderr, r"^p\.ite:2:9: error: ")

    def test_version_1_still_runs(self):
        self.assertEqual(
            self.ite("run", ROOT / "tests/formats/cfg-1.json").stdout,
            "4\n[false, -9223372036854775808, true, done] 6 6 0\n",
        )

    def test_other_commands_take_it(self):
        for command in (["cfg"], ["icfg"], ["analyze", "live"], ["bytecode"]):
            self.assertIn("loop", self.ite(*command, COUNTDOWN).stdout)
        self.assertEqual(self.ite("check", COUNTDOWN).stderr, "")


class Schema(CfgTest):
    validator = jsonschema.Draft202012Validator(SCHEMA)

    def test_our_output_and_the_smallest_example_are_valid(self):
        self.validator.check_schema(SCHEMA)
        for path in (EVERY_OPERATION, ROOT / "tests/conformance/goto.ite"):
            self.validator.validate(self.ite_json("cfg", path))
        self.validator.validate(json.loads(COUNTDOWN.read_text()))
        self.assertFalse(self.validator.is_valid(program(top(block("B0", [op("new", "x")])))))

    def test_the_schema_and_the_manual_have_all_that_we_write(self):
        cfg, definitions = self.ite_json("cfg", EVERY_OPERATION), SCHEMA["$defs"]
        ssa = self.ite_json("cfg", ROOT / "examples/opt/diamond.ite", "--ssa")
        self.validator.validate(ssa)
        cfg["functions"] += ssa["functions"]
        manual = (ROOT / "docs/cfg-json.md").read_text()
        ssa = self.ite_json("cfg", ROOT / "examples/opt/scale.ite", "--ssa")
        kinds = {each["op"] for each in [*operations_of(cfg), *operations_of(ssa)]}
        self.assertEqual(kinds, set(definitions["operation"]["properties"]["op"]["enum"]))
        written = {
            "class": cfg["classes"],
            "function": cfg["functions"],
            "variable": [each for function in cfg["functions"] for each in function["variables"]],
            "block": blocks_of(cfg),
            "operation": operations_of(cfg),
            "edge": [edge for each in blocks_of(cfg) for edge in each["edges"]],
        }
        for name, items in written.items():
            self.assertLessEqual(set().union(*items), set(definitions[name]["properties"]))
            for word in (*definitions[name]["properties"], *kinds):
                self.assertIn(f"`{word}`", manual)


class Forgiving(CfgTest):
    def test_a_value_that_is_needed_outside_its_scope_survives_a_collection(self):
        store, collect = op("list", "x", 1, scope=1), op("call", None, GC, scope=2)
        use = op("call", None, PRINT, "x", scope=1)
        shapes = (
            [block("A", [store, collect, use, RETURN])],
            [
                block("A", [store], next="B"),
                block("B", [collect], next="C"),
                block("C", [use, RETURN]),
            ],
        )
        for blocks in shapes:
            function = top(*blocks, scopes=[0, 0, 0], variables=[{"name": "x", "scope": 1}])
            self.assertEqual(self.ite("run", self.save(program(function))).stdout, "[1]\n")

    def test_a_loop_that_is_done_leaves_its_variable_as_it_was(self):
        function = top(
            block("A", [op("list", "x", 1, scope=1), op("list", "none", scope=0)], next="B"),
            block("B", [op("call", None, GC), op("iterate", "each", "none")], next="C"),
            block("C", [op("next", "x", "each", scope=1)], item="C", done="D"),
            block("D", [op("call", None, PRINT, "x", scope=1), RETURN]),
            scopes=[0, 0],
            variables=[{"name": "x", "scope": 1}],
        )
        path = self.save(program(function))
        self.assertEqual(self.ite("run", path).stdout, "[1]\n")
        self.assertIn(
            "x", self.ite_json("analyze", "live", path)["functions"][0]["blocks"][2]["in"]
        )

    def test_a_captured_variable_needs_no_declaration(self):
        ops = [
            op("copy", "x", 1),
            op("closure", "f", "x", function="get"),
            op("copy", "x", 2),
            op("call", "y", "f"),
            op("call", None, PRINT, "y", "f"),
            RETURN,
        ]
        get = {"name": "get", "captures": ["c"], "blocks": [block("A", [op("return", None, "c")])]}
        path = self.save(program(top(block("entry", ops)), get))
        self.assertEqual(self.ite("run", path).stdout, "2 <func get>\n")


class Refusing(CfgTest):
    def refusal(self, contents):
        text = contents if isinstance(contents, (str, bytes)) else json.dumps(contents)
        return self.ite("run", self.write("p.json", text), status=3).stderr

    def test_a_fault_of_the_file_is_named(self):
        valid = program(top(block("B0", [RETURN])))
        for contents, message in (
            ("", "this file is empty"),
            ('{"format":\n  ]', "p.json:2:3: error: this is not JSON"),
            (json.dumps(valid).encode("utf-16"), "p.json:1:1: error: this file is not UTF-8"),
            ("[]", 'expected an object with "format": "ite-cfg"'),
            ({**valid, "format": "ite-icfg"}, 'not "ite-icfg"'),
            ({**valid, "version": 3, "functions": 0}, "this is version 3 of ite-cfg"),
            (program(), "there is no function `<top>`"),
            (program(top(), top()), "the function `<top>` is listed twice"),
            (program(top()), 'function `<top>`: "blocks" is empty'),
            ({**valid, "classes": [{"name": "A", "bases": ["B"]}]}, "class `A`: there is no class"),
            (program(top(block("B0", [], next="B9"))), "block B0: there is no block `B9`"),
            (program(top(block("B0", []))), "function `<top>`, block B0: "),
            (
                program(top(block("B0", [RETURN]), jumps=[{"kind": "break", "jump": 0}])),
                "leads in a circle",
            ),
        ):
            with self.subTest(message):
                self.assertIn(message, self.refusal(contents))

    def test_a_fault_of_an_operation_is_named_with_its_place(self):
        for faulty, message in (
            (op("cpy", "x", 1), "there is no kind of operation `cpy`; did you mean `copy`?"),
            (op("copy", "x", "y"), "there is no variable `y`"),
            (op("copy", "x", {"int": 1}), 'the value of "int" must be in quotes'),
            (op("copy", "x", {"int": "1.5"}), '"1.5" is no int'),
            (op("copy", "x", {"variable": "y"}), 'expected an operand in "args"'),
            (op("copy", "x", 1, 2), "`copy` cannot have 2 operands"),
            (op("copy", "x", 1, line="3"), 'expected a whole number, 0 or more in "line"'),
            (op("binary", "x", 1, 2), '"operator" is missing'),
            (op("binary", "x", 1, 2, operator="&&"), "there is no binary operator `&&`"),
            (op("call", None, {"builtin": "pritn"}), "there is no built-in `pritn`; did you"),
            (op("call", None, {"function": "f"}), "there is no function `f`"),
            (RETURN, "`return` must be the last"),
        ):
            with self.subTest(message):
                cfg = program(top(block("B7", [op("copy", "x", 0), faulty, RETURN])))
                self.assertIn(
                    f"function `<top>`, block B7, operation 1: {message}", self.refusal(cfg)
                )

    def test_damage_never_crashes(self):
        original, chance = self.ite_json("cfg", EVERY_OPERATION), random.Random(4)
        statuses = set()
        for _ in range(200):
            cfg = copy.deepcopy(original)
            damage(cfg, chance)
            result = self.ite("run", self.save(cfg), *LIMITS, "--gc-stress", status=None)
            self.assertIn(result.returncode, (0, 1, 3, 4), result.stderr)
            statuses.add(result.returncode)
            if result.returncode != 3:
                self.ite("analyze", chance.choice(["live", "constants"]), "p.json")
        self.assertLessEqual({0, 1, 3}, statuses)


def slots(value):
    """Every (container, key) of a JSON tree, but for positions, which would crowd out the rest."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], (dict, list)) and key not in ("source", "range"):
            yield from slots(value[key])


def damage(cfg, chance):
    """Drops a value, or replaces it by nonsense or by one from a similar place."""
    everywhere = list(slots(cfg))
    container, key = chance.choice(everywhere)
    similar = [c[k] for c, k in everywhere if k == key]
    kind = chance.random()
    if kind < 0.2:
        del container[key]
    elif kind < 0.35:
        container[key] = chance.choice([None, -1, 2**40, 0.5, "", "\0", [], {}, [None], True])
    else:
        container[key] = copy.deepcopy(chance.choice(similar))
