"""Right and mutated tables, typed in many mixed styles, get the verdict that they deserve.

A right table is never wrong, a wrong one is never right, and in the forms of the manual neither is
unread. TABLES=10000 in the environment grades that many and prints the counts.
"""

import csv
import io
import json
import os
import random
import re
from collections import Counter

from grading import GradingTest

ANALYSES = [
    "dominators",
    "postdominators",
    "frontiers",
    "loops",
    "live",
    "reaching",
    "available",
    "constants",
    "types",
    "phis",
    "busy",
    "intervals",
    "points-to",
]
PROGRAMS = (
    """func f(n, base) {
        var out := 0, use := 2, text := "a, b} | c";
        while n > 0 {
            if n % 2 == 0 { out := out + (n | base); } else { out := out - use; print(n * base); }
            n := n - 1;
        }
        var pair := [[], map()], first := &pair[0];
        print(text, n * base, first);
        return out;
    }""",
    """func f(a, b) {
        var k := -1, sum := a + b;
        for i in range(a) { while b < i { b := b + k; } if a > 3 { break; } }
        if sum > 2 { k := 2.5; print([a + b], f, &sum); }
        return k;
    }""",
)
STRANGE_WORDS = ("same", "dito", "⊤", "?", "...", "$\\emptyset$", "alle", "see above")


def facts_in(cell):
    return [] if cell is None else list(cell) if isinstance(cell, list) else [str(cell)]


def whole_sets(table):
    def dominators(block):
        return [block] + [each for parent in table[block]["idom"] for each in dominators(parent)]

    return {block: {"dom": dominators(block)} for block in table}


def mutate(chance, table):
    """Leaves out a row or a fact, or adds a fact that belongs elsewhere."""
    table = {
        block: {title: list(cell) for title, cell in row.items()} for block, row in table.items()
    }
    while True:
        block = chance.choice(list(table))
        title = chance.choice(list(table[block]))
        cell, kind = table[block][title], chance.random()
        others = sorted({fact for row in table.values() for fact in row[title]} - {*cell, block})
        if kind < 0.1 and table[block] != {"idom": []}:
            del table[block]
        elif kind < 0.5 and cell and title != "depth":
            cell.remove(chance.choice(cell))
        elif others and title in ("idom", "loop", "depth"):
            cell[:] = [chance.choice(others)]
        elif others:
            cell.append(chance.choice(others))
        else:
            continue
        return table


class Typist:
    """Types a table, choosing anew for each row and each cell how to write it."""

    def __init__(self, chance):
        self.pick = chance.choice
        self.shuffled = lambda items: chance.sample(list(items), len(items))

    def block(self, name):
        return self.pick(("B", "B", "b", "BB")) + name[1:]

    def title(self, title):
        return self.pick((title, title.upper(), title.capitalize()))

    def fact(self, fact):
        if re.fullmatch(r"B\d+", fact):
            return self.block(fact)
        return fact if '"' in fact else self.pick((fact, fact.replace(" ", "")))

    def cell(self, facts, is_divided):
        text = self.pick((", ", ",")).join(map(self.fact, self.shuffled(facts)))
        if not facts:
            return self.pick(("{}", "-", "∅", "[]", "–", "" if is_divided else "{ }"))
        may_be_bare = not re.search(r"[|[]|out:", text) and (is_divided or " " not in text)
        return self.pick(("{%s}", "[%s]", "{ %s }", "%s" if may_be_bare else "{%s}")) % text

    def line(self, style, fields):
        if style in ",;\t":
            out = io.StringIO()
            quoting = self.pick((csv.QUOTE_MINIMAL, csv.QUOTE_ALL))
            csv.writer(out, delimiter=style, quoting=quoting, lineterminator="").writerow(fields)
            return out.getvalue()
        if style == "markdown":
            return f"| {self.pick(('%s', '**%s**')) % fields[0]} | {' | '.join(fields[1:])} |"
        return (" | " if style == "bars" else " " * self.pick((1, 2, 5))).join(fields)

    def row(self, style, block, row, titles):
        if style not in ("labels", "indexed"):
            cells = [self.cell(row.get(title, ["x"]), style != "spaces") for title in titles]
            return self.line(style, [self.block(block), *cells])
        cells = [(self.title(title), self.cell(row[title], False)) for title in self.shuffled(row)]
        if style == "indexed":
            return "\n".join(f"{title}[{self.block(block)}] = {cell}" for title, cell in cells)
        between = self.pick((", ", "; ", "\n    "))
        return f"{self.block(block)}: " + between.join(f"{title} = {cell}" for title, cell in cells)

    def table(self, table, strange):
        """`strange` is None, or says where words stand that the manual does not know."""
        styles = (",", ";", "\t", "markdown", "bars", "spaces", "labels", "indexed")
        usual, titles = self.pick(styles), list(next(iter(table.values())))
        lines = self.pick(([], ["Name: Ada Lovelace", ""], ["# Homework 3"], ["f:"]))
        if strange == "titles" or self.pick((True, False)):
            titles = self.shuffled(titles + self.pick(([], ["gen", "kill"], ["kill"])))
            shown = [title[::-1] + "ung" if strange == "titles" else title for title in titles]
            style = self.pick(styles[:6])
            lines.append(self.line(style, ["block", *map(self.title, shown)]))
            lines += ["|---" * (len(titles) + 1) + "|"] if style == "markdown" else []
        if strange == "cell":
            block = self.pick(list(table))
            title = self.pick(list(table[block]))
            table = table | {block: table[block] | {title: [self.pick(STRANGE_WORDS)]}}
        for block in self.pick((list(table), self.shuffled(table))):
            lines.append(
                self.row(self.pick((usual, self.pick(styles))), block, table[block], titles)
            )
        if strange == "remark":
            lines.insert(self.pick(range(len(lines) + 1)), self.pick(STRANGE_WORDS))
        return self.pick(("", "\ufeff")) + self.pick(("\n", "\r\n", " \n")).join(lines)


class Tables(GradingTest):
    def right_table(self, analysis):
        report = self.ite("analyze", analysis, "hw/t00.ite", "--function=f", "--format=json")
        titles = self.ite("analyze", analysis, "hw/t00.ite", "--function=f").stdout.splitlines()[1]
        asked = [title for title in titles.split()[1:] if title != "children"]
        return {
            block["id"]: {title: facts_in(block[title]) for title in asked}
            for block in json.loads(report.stdout)["functions"][0]["blocks"]
        }

    def check(self, program, analysis, count, counts):
        chance = random.Random(analysis + program)
        self.set_tests(f"// answer: a analyze {analysis} --function f\n{program}")
        right, cases = self.right_table(analysis), []
        for _ in range(count):
            is_right = chance.random() < 0.5
            strange = chance.choice((None,) * 7 + ("titles", "cell", "remark"))
            table = whole_sets(right) if "dom" in analysis and chance.random() < 0.3 else right
            text = Typist(chance).table(table if is_right else mutate(chance, table), strange)
            cases.append(("right" if is_right else "wrong", strange, text))
        self.lay_out("class", {str(i): case[2].encode() for i, case in enumerate(cases)})
        paths = [f"class/{i}" for i in range(count)]
        report = json.loads(self.ite("grade", "hw", *paths, "--format=json", status=None).stdout)
        self.assertEqual(len(report["submissions"]), count)
        for (truth, strange, text), submission in zip(cases, report["submissions"]):
            test = submission["tests"][0]
            allowed = {None: [truth], "cell": ["unread"]}.get(strange, [truth, "unread"])
            self.assertIn(test["verdict"], allowed, f"{analysis}\n{text}\n{test['output']}")
            counts[truth, f"strange {strange}" if strange else "documented", test["verdict"]] += 1

    def test_minimal_blocks_and_the_books_infinity(self):
        program = "var i := 0; while i < len(args()) { i += 1; }"
        self.set_tests(f"// answer: a analyze intervals --blocks minimal\n{program}")
        right = self.ite("analyze", "intervals", "hw/t00.ite", "--blocks", "minimal").stdout
        for answer, verdict in (
            (right, "right"),
            (right.replace("max]", "+∞]").replace(" = ", " ∈ "), "right"),
            (right.replace("max]", "inf]"), "right"),
            (right.replace("[0, max]", "[-inf, inf]"), "wrong"),
            (self.ite("analyze", "intervals", "hw/t00.ite").stdout, "wrong"),
        ):
            self.write("a", answer)
            report = self.ite_json("grade", "hw", "a", status=None)
            self.assertEqual(report["submissions"][0]["tests"][0]["verdict"], verdict, answer)

    def test_no_table_is_misjudged(self):
        total, counts = int(os.environ.get("TABLES", "320")), Counter()
        for program in PROGRAMS:
            for analysis in ANALYSES:
                with self.subTest(analysis):
                    self.check(program, analysis, total // len(PROGRAMS) // len(ANALYSES), counts)
        if "TABLES" in os.environ:
            for key, count in sorted(counts.items()):
                print(count, *key)
