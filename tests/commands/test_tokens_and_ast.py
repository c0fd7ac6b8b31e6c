"""`ite tokens` and `ite ast`: what the front end makes of correct text."""

import json
import re
import subprocess
import xml.etree.ElementTree as ET

import jsonschema
from support import ROOT, CommandTest, programs

SAMPLE = ROOT / "tests/data/ast/every_kind.ite"
NEWER_SAMPLE = ROOT / "tests/data/ast/version_2.ite"
SCHEMA = json.loads((ROOT / "docs/schemas/ast.schema.json").read_text())
KINDS = SCHEMA["$defs"]["node"]["properties"]["kind"]["enum"]


def nodes(value):
    """Every node under a JSON value, parents first."""
    if isinstance(value, dict):
        if "kind" in value:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from nodes(child)


class Tokens(CommandTest):
    def tokens(self, text):
        return self.ite_json("tokens", self.write("t.ite", text))["tokens"][:-1]

    def test_kinds_and_values(self):
        tokens = self.tokens('if x<=0x10 1e3;"a\\n"')
        self.assertEqual(
            [(token["kind"], token.get("value", token["text"])) for token in tokens],
            [
                ("keyword", "if"),
                ("name", "x"),
                ("operator", "<="),
                ("integer", {"int": "16"}),
                ("float", {"float": "1000.0"}),
                ("punctuation", ";"),
                ("string", {"string": "a\n"}),
            ],
        )

    def test_columns_count_characters(self):
        ranges = [token["range"] for token in self.tokens('größe\t"😀"\f\u00a0x')]
        self.assertEqual(ranges, [[1, 1, 1, 6], [1, 7, 1, 10], [1, 12, 1, 13]])

    def test_every_line_end_and_a_byte_order_mark(self):
        lines = ["#!/bin/ite", "a // b", "/* c", "*/ d"]
        for start, end in [("", "\n"), ("", "\r\n"), ("", "\r"), ("\ufeff", "\r\n")]:
            ranges = [token["range"] for token in self.tokens(start + end.join(lines))]
            self.assertEqual(ranges, [[2, 1, 2, 2], [4, 4, 4, 5]], repr(end))

    def test_the_edges_of_the_letters(self):
        gaps = [(0x80, 0xBF), (0xD7, 0xD7), (0xF7, 0xF7), (0x2000, 0x2BFF), (0x3000, 0x303F)]
        gaps.append((0xFEFF, 0xFF65))
        letters = [code for low, high in gaps for code in (low - 1, high + 1) if code > 0x7F]
        word = "".join(map(chr, [*letters, 0x7FF, 0x800, 0xFFFF, 0x10000, 0x10FFFF]))
        self.assertEqual([token["text"] for token in self.tokens(word)], [word])
        others = sorted({code for gap in gaps for code in gap} | {0xFF00})
        text = "".join(f"a {chr(code)}\n" for code in others)
        errors = self.ite("tokens", "-", stdin=text, status=3).stderr
        self.assertEqual(re.findall(r"\(U\+(\w+)\)", errors), [f"{code:04X}" for code in others])

    def test_a_stray_token_is_explained(self):
        result = self.ite("tokens", "-", stdin="var x = 1;", status=3)
        self.assertEqual(result.stdout, "")
        self.assertIn("write `:=`", result.stderr)

    def test_control_characters_are_shown_as_escapes(self):
        for command in ["tokens", "ast"]:
            self.assertIn('"\\u{1B}[2J"', self.ite(command, "-", stdin='"\x1b[2J"').stdout)


class Tree(CommandTest):
    def ast(self, text):
        return self.ite_json("ast", "-", stdin=text)

    def test_the_sample_has_every_kind_and_fits_the_schema(self):
        ast = self.ite_json("ast", SAMPLE)
        newer = self.ite_json("ast", NEWER_SAMPLE)
        self.assertEqual({node["kind"] for node in nodes([ast, newer])}, set(KINDS))
        jsonschema.validate(ast, SCHEMA)
        jsonschema.validate(newer, SCHEMA)
        del next(node for node in nodes(ast) if node["kind"] == "for_in")["source"]
        self.assertRaises(jsonschema.ValidationError, jsonschema.validate, ast, SCHEMA)

    def test_other_programs_fit_the_schema(self):
        validator = jsonschema.Draft202012Validator(SCHEMA)
        for program in programs("tests/language/grammar", "tests/language/text"):
            validator.validate(self.ite_json("ast", program))

    def test_the_kinds_are_those_of_the_code_and_of_the_manual(self):
        in_code = re.findall(r"^    AST_(\w+),", (ROOT / "ast/ast.h").read_text(), re.MULTILINE)
        self.assertEqual([kind.lower() for kind in in_code], KINDS)
        manual = (ROOT / "docs/ast-json.md").read_text()
        for kind in KINDS:
            self.assertRegex(manual, rf"\n\| [^|]*`{kind}`")

    def test_version_1_is_still_what_is_written(self):
        kept = json.loads((ROOT / "tests/formats/ast-1.json").read_text())
        self.assertEqual(self.ite_json("ast", SAMPLE), kept)

    def test_version_2_is_still_what_is_written(self):
        kept = json.loads((ROOT / "tests/formats/ast-2.json").read_text())
        self.assertEqual(self.ite_json("ast", NEWER_SAMPLE), kept)

    def test_positions(self):
        tree = self.ast("var o;\n((o.f)[1] + o.m(-2)) * 3")["tree"]["items"][1]
        self.assertEqual(
            [(n["kind"], n["col"], n.get("outer_range", n["range"])[1::2]) for n in nodes(tree)],
            [
                ("binary", 22, [1, 25]),
                ("binary", 11, [1, 21]),
                ("index", 7, [2, 10]),
                ("field", 4, [2, 7]),
                ("name", 3, [3, 4]),
                ("constant", 8, [8, 9]),
                ("method_call", 16, [13, 20]),
                ("name", 13, [13, 14]),
                ("constant", 17, [17, 19]),
                ("constant", 24, [24, 25]),
            ],
        )
        self.assertEqual(tree["left"]["range"], [2, 2, 2, 20])

    def test_only_a_minus_directly_before_a_number_is_part_of_it(self):
        items = self.ast("-1; -(1); - -1; -1[0]")["tree"]["items"]
        self.assertEqual([item["kind"] for item in items], ["constant", "unary", "unary", "unary"])

    def test_the_chain_of_scopes(self):
        ast = self.ast("var g; func f(p) { var a, b; { var c; } for x in p { l: func n() { } } }")
        rows = ast["variables"]
        self.assertEqual(
            [(row["name"], row["outer"]) for row in rows],
            [
                ("g", None),
                ("p", None),
                ("a", None),
                ("b", 2),
                ("c", 3),
                (None, 3),
                ("x", 5),
                ("n", 6),
            ],
        )
        self.assertEqual([node["scope"] for node in nodes(ast) if node["kind"] == "label"], [6])

    def test_captures_and_stores(self):
        ast = self.ast(
            "var g; func f(a, b) { func() { func() { a := g; a }; a; func() { a; &b } }; b := 1 }"
        )
        self.assertEqual(
            [(row["enclosing"], row["captures"]) for row in ast["functions"]],
            [(None, []), (None, []), (1, [1, 2]), (2, [1]), (2, [1, 2])],
        )
        self.assertEqual(
            [{flag for flag, value in row.items() if value is True} for row in ast["variables"]],
            [
                {"file_level", "captured"},
                {"captured", "assigned", "assigned_outside"},
                {"captured", "assigned", "address_taken"},
            ],
        )

    def test_text_in_a_picture_stays_text(self):
        literal = r'"<b>&amp; \\N \" ] {"'
        dot = self.ite("ast", "-", "--format", "dot", stdin=SAMPLE.read_text() + literal).stdout
        drawn = subprocess.run(
            ["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True
        )
        self.assertEqual(drawn.stderr, b"")
        self.assertIn(literal, list(ET.fromstring(drawn.stdout).itertext()))

    def roots(self, *options, **more):
        source = "class C { func m() {\nif 1 { 2; }\nelse { 3; 4; }\n} }\n\nfunc f() { 5; }"
        result = self.ite("ast", "-", *options, stdin=source, **more)
        return re.findall(r"^ *\d+:\d+ +(\w.*)", result.stdout, re.MULTILINE) or result.stderr

    def test_a_function_or_a_line_is_chosen(self):
        self.assertEqual(self.roots("--function=C.m"), ["function m()"])
        self.assertEqual(self.roots("--line=2"), ["ite"])
        self.assertEqual(self.roots("--line=3"), ["constant 3", "constant 4"])
        self.assertEqual(self.roots("--function=<top>"), self.roots())
        self.assertIn("did you mean `C.m`", self.roots("--function=m", status=2))
        self.assertIn("starts on line 5", self.roots("--line=5", status=2))
        self.assertIn("of that function", self.roots("--line=2", "--function=f", status=2))

    def test_each_picture_format(self):
        for extension, start in [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]:
            self.ite("ast", "-", "-o", f"tree.{extension}", stdin="1 + 2")
            self.assertTrue((self.folder / f"tree.{extension}").read_bytes().startswith(start))
