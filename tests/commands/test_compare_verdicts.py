"""The three verdicts of `ite compare`: a right drawing is never wrong, and a wrong one never right.

ITE_DRAWINGS=10000 tries that many random drawings, and prints the counts.
"""

import collections
import concurrent.futures
import os
import random
import re

from compare_support import CompareTest, graph_of, quoted
from support import ROOT

DATA = ROOT / "tests/data/compare"
STATUS = {"right": 0, "wrong": 1, "unread": 3}
GCD = 't [label=2]; b [label="3-5"]; r [label=7]; b -> t;'

# Options, a drawing of `gcd`, and what its message must quote.
UNREAD = [
    ("", GCD + "t -> b [label=wahr]; t -> r [label=falsch]", "`wahr`"),
    ("", GCD + 't -> b [label="T, falsch"]; t -> r', "`T, falsch`"),
    ("", GCD + 't -> b [label="b != 0 (T)"]; t -> r [label="a == 0 (F)"]', "`a == 0 (F)`"),
    ("", GCD + 't -> b [label="a > b (T)"]; t -> r [label="a > b (F)"]', "`a > b (T)`"),
    ("", GCD + "t -> b [label=1]; t -> r [label=2]", "`1`"),
    ("", GCD + 't -> b [label="a := b"]; t -> r', "`a := b`"),
    ("", GCD + 'b [label="r := b % a"]; t -> {b r}', "`r := b % a`"),
    ("", GCD + 't [label="is b = zero?"]; t -> r [label=yes]; t -> b [label=no]', "b = zero"),
    ("", GCD + 't [label="finished?"]; t -> r [label=yes]; t -> b [label=no]', "`t`"),
    ("", GCD + 'b [label="a, b := b, a % b"]; t -> {b r}', "`a, b := b, a % b`"),
    ("", GCD + 'b [label="a - b"]; t -> {b r}', "`a - b`"),
    ("", GCD + "p [shape=point]; t -> {p r}; p -> b [label=F]", "`F`"),
    ("", GCD + "p [label=else]; t -> {p r}; p -> b", "`else`"),
    (
        "",
        GCD + 't [shape=record, label="2|<x>ist so|<y>ist nicht"]; t:x -> r; t:y -> b',
        "`ist so`",
    ),
    ("", GCD + 'b [label="a % b"]; t -> {b r}', "`a % b`"),
    ("", GCD + 't [label="b != 0"]; r [label=return]; t -> {b r}', "`return`"),
    ("", GCD + 'r [label="foo(bar)"]; t -> {b r}', "`foo(bar)`"),
    ("", GCD + 't [label="if b != 0 goto B9"]; r [label="B9: 7"]; t -> {b r}', "goto B9"),
    ("", GCD + "t -> b [color=red]; t -> r [color=green]", "colours"),
    ("", GCD + "t -> {b r}; n [shape=note]; n -> t [dir=none]", "ties on a note"),
    ("", GCD + "t -> {b r}; subgraph cluster_k { label=Key; k -> l }", "cluster_legend"),
    ("", GCD + "t -> {b r} } digraph { t -> b", "which of the file's graphs"),
    ("", GCD + 't -> {b r}; k [label="Key\\nred = not taken"]', "cluster_legend"),
    ("", GCD + "t -> {b r}; k [label=Key]", "cluster_legend"),
    ("", GCD + 'b [label="r := a % 1b"]; t -> {b r}', "`r := a % 1b`"),
    ("", GCD + 'b [label="r := a // b"]; t -> {b r}', "`r := a // b`"),
    ("", GCD + 't -> {b r}; n [label="the loop head"]; n -> t [style=dotted]', "ties on a note"),
    ("", GCD + 't -> {b r}; n [shape=none, label="gcd(a, b)"]', "`shape=note`"),
    ("", GCD + 't [label="b != 0"]; t -> {b r}; "some code" -> "what follows"', "cluster_legend"),
    ("", GCD + 'r [label="ret b"]; t -> {b r}', "`ret b`"),
    ("", "4 -> 5 -> 4 -> 6", "`line 4`"),
    ("--lines", GCD + 'r [label="700"]; t -> {b r}', "`700`"),
    ("--lines", GCD + 'r [label="give it back"]; t -> {b r}', "`give it back`"),
]


class Verdicts(CompareTest):
    def test_drawings_get_the_verdict_that_their_folder_names(self):
        drawings = sorted(DATA.glob("verdicts/*/*/*.dot"))
        self.assertGreaterEqual(len(drawings), 17)
        for drawing in drawings:
            task = drawing.parent.parent / "task.ite"
            options = re.search("graph: g.dot (.*)", task.read_text())[1].split()
            with self.subTest(drawing.name):
                verdict = self.compare(task, drawing.read_text(), *options)["verdict"]
                self.assertIn(verdict, drawing.parent.name.split("-or-"))
                self.ite("compare", task, drawing, *options, status=STATUS[verdict])

    def test_an_unread_drawing_is_told_what_was_not_read(self):
        for options, body, words in UNREAD:
            with self.subTest(body):
                arguments = ["--function=gcd", *options.split()]
                report = self.compare(DATA / "programs.ite", f"digraph {{ {body} }}", *arguments)
                self.assertEqual((report["verdict"], report["credit"]), ("unread", 0))
                self.assertIn(words, "\n".join(report["notes"]))

    def test_a_mistake_that_does_not_hang_on_an_unknown_word_is_wrong(self):
        drawing = f"digraph {{ {GCD} t -> b [label=wahr]; t -> r [label=falsch]; r -> t }}"
        mistake = self.the_mistake(DATA / "programs.ite", drawing, "--function=gcd")
        self.assertEqual(mistake["kind"], "extra-edge")

    def test_titles_are_not_taken_for_lines_or_code(self):
        for nodes in (
            't [label="1) test"]; b [label="2) body"]; r [label="[3]"]',
            'e [label="entry: a, b"]; e -> t',
        ):
            drawing = f"digraph {{ {nodes}; t -> b -> t -> r }}"
            self.assert_correct(DATA / "programs.ite", drawing, "--function=gcd")

    def test_code_is_read_however_it_is_spelled(self):
        for drawing in (
            'b [label="r <- a % b; a <- (b); b <- r"]; r [label="RETURN a"]; t -> b -> t -> r',
            't [label="not (b != 0)"]; t -> r [label=T]; t -> b [label=F]; b -> t',
            '"b != 0" -> "r = a % b\\na = b\\nb = r" -> "b != 0" -> "return a"',
        ):
            self.assert_correct(DATA / "programs.ite", f"digraph {{ {drawing} }}", "--function=gcd")

    def test_a_moved_edge_that_gives_the_same_shape_is_wrong_only_with_labels(self):
        program = "var n := 8;\nwhile n > 1 {\nn -= 1;\n}\nprint(n);"
        edges = "body -> test -> start -> test -> last"
        labels = 'start [label="line 1"]; body [label="line 3"];'
        self.assert_correct(program, f"digraph {{ {edges} }}")
        self.assertEqual(
            self.compare(program, f"digraph {{ {labels} {edges} }}")["verdict"], "wrong"
        )

    def test_prose_is_reported_as_not_checked(self):
        drawing = f'digraph {{ {GCD} r [label="give it back"]; t -> {{b r}} }}'
        report = self.compare(DATA / "programs.ite", drawing, "--function=gcd")
        self.assertEqual(report["verdict"], "right")
        self.assertIn("`give it back`, was not checked", report["notes"][0])

    def test_an_edge_may_give_the_condition_and_its_outcome(self):
        for into_loop, out in [
            ("b != 0 (T)", "b != 0 (F)"),
            ("b != 0 [yes]", "b == 0 [no]"),
            ("b == 0: false", "b == 0: true"),
        ]:
            for ends, verdict in (("br", "right"), ("rb", "wrong")):
                edges = f't -> {ends[0]} [label="{into_loop}"]; t -> {ends[1]} [label="{out}"]'
                drawing = f"digraph {{ {GCD} {edges} }}"
                report = self.compare(DATA / "programs.ite", drawing, "--function=gcd")
                self.assertEqual(report["verdict"], verdict, drawing)

    def test_each_function_may_have_a_graph_of_its_own(self):
        program = (
            "func f(n) { while n > 0 { n -= 1; } return n; }\nif f(1) > 0 { print(1); }\nf(2);"
        )
        loop, branch = "{ a -> b -> a -> c }", "{ a -> b -> c; a -> c }"
        for graphs, verdict in [
            (f"digraph f {loop} digraph main {branch}", "right"),
            (f"digraph top {branch} digraph cfg_f {loop}", "right"),
            (f"digraph f {branch} digraph main {loop}", "wrong"),
            (f"digraph f {branch} digraph f {loop} digraph main {branch}", "unread"),
            (f"digraph f {loop} digraph draft {branch}", "unread"),
        ]:
            self.assertEqual(self.compare(program, graphs)["verdict"], verdict, graphs)

    def test_the_blocks_that_store_a_condition_are_required(self):
        program = "func f(a, b) { var both := a && b; return both; }"
        for rest, verdict in (("{t f} -> r; b -> {t f}; a -> f", "right"), ("{a b} -> r", "wrong")):
            report = self.compare(program, f"digraph {{ a -> b; {rest} }}", "--function=f")
            self.assertEqual(report["verdict"], verdict, rest)

    def test_optional_code_is_right_only_in_its_own_block(self):
        before = "var x;\nwhile n > 0 {\nn -= 1;"
        inside = "while n > 0 {\nvar x;\nn -= 1;"
        each = "for x in range(n) {\nn -= 1;"
        for loop, labels, verdict in [
            (before, ("var x", "n > 0", "n -= 1"), "right"),
            (before, (None, "n > 0", "n -= 1"), "right"),
            (before, (None, "var x; n > 0", "n -= 1"), "wrong"),
            (before, (None, "lines 2, 3", "line 4"), "wrong"),
            (before, (None, "lines 2-3", "line 4"), "wrong"),
            (inside, (None, "n > 0", "var x; n -= 1"), "right"),
            (inside, (None, "n > 0; var x", "n -= 1"), "wrong"),
            (each, ("range(n)", "for x in range(n)", "n -= 1"), "right"),
            (each, ("t1 := range(n); t2 := iterate t1", "for x in t2", "n -= 1"), "right"),
            (each, (None, "for x in range(n)", "n -= 1"), "right"),
            (each, (None, "line 2", "line 3"), "right"),
            (each, (None, "t2 := iterate t1; for x in t2", "n -= 1"), "wrong"),
            (each, (None, "range(n)", "n -= 1"), "unread"),
        ]:
            nodes = [f'{name} [label="{label}"];' for name, label in zip("shb", labels) if label]
            edges = "s -> " * bool(labels[0]) + 'h -> b -> h -> "return n"'
            drawing = f"digraph {{ {' '.join(nodes)} {edges} }}"
            report = self.compare(
                f"func f(n) {{\n{loop}\n}}\nreturn n; }}", drawing, "--function=f"
            )
            with self.subTest(loop=loop, labels=labels):
                self.assertEqual(report["verdict"], verdict, report)

    def test_the_start_of_an_endless_loop_may_list_its_declaration(self):
        program = "var x;\nwhile true {\nvar y;\nprint(1);\n}"
        for label, verdict in (("var y; print(1)", "right"), ("var x; var y; print(1)", "wrong")):
            report = self.compare(program, f'digraph {{ a [label="{label}"]; a -> a }}')
            self.assertEqual(report["verdict"], verdict, label)

    def test_t_has_one_reading(self):
        for label, into_loop, verdict in [
            ("line 2", "T", "right"),
            ("line 2", "F", "unread"),
            ("!x", "T", "right"),
            ("!x", "F", "wrong"),
            ("if x", "F", "right"),
            ("if x", "T", "wrong"),
        ]:
            drawing = f'digraph {{ a [label="{label}"]; a -> b [label={into_loop}]; b -> a -> c }}'
            report = self.compare(DATA / "verdicts/not/task.ite", drawing, "--function=f")
            self.assertEqual(report["verdict"], verdict, drawing)


class Grading(CompareTest):
    def hand_in(self, options, body):
        task = (DATA / "verdicts/arms/task.ite").read_text()
        self.write("hw/arms.ite", f"{task.rstrip()} {options}\n// visibility: hidden\n")
        self.write("ada/g.dot", f"digraph {{ {body} }}")

    def test_a_hidden_test_shows_what_was_not_read(self):
        self.hand_in("", "a -> b [label=wahr]; a -> c; {b c} -> d")
        self.assertIn("`wahr`", self.ite("grade", "hw", "ada", status=None).stdout)

    def test_a_sheet_that_is_filled_in_is_read(self):
        self.hand_in("--lines", "")
        self.ite("grade", "hw", "--sheets", "sheets")
        sheet = (self.folder / "sheets/g.dot").read_text()
        self.assertIn("must list its lines", sheet)
        body = 'a [label="lines 2-3"]; b [label="r := a + 1"]; c [label=6]; d [label=8];'
        self.write("ada/g.dot", sheet[:-2] + body + "a -> b [label=T]; a -> c; {b c} -> d }")
        self.ite("grade", "hw", "ada")

    def test_the_author_is_warned_of_arms_that_look_alike(self):
        body = "a [label=3]; b [label=4]; c [label=6]; d [label=8]; a -> {b c} -> d"
        for options in ("", "--lines"):
            self.hand_in(options, body)
            result = self.ite("grade", "hw", "--solution", "ada")
            self.assertEqual("add `--lines`" in result.stdout + result.stderr, not options)


def random_program(chance):
    """One statement on each line, no two alike, and no dead code."""
    lines = ["func f(a, n) {"]

    def statements(depth, in_loop):
        for _ in range(chance.randint(1, 2)):
            k = 100 + len(lines)
            test = chance.choice([f"a > {k}", f"n % {k} == 0", f"!(a < {k})"])
            kind = chance.choice(["if", "else", "while", "jump", "switch", ""]) if depth else ""
            if kind == "jump":
                jump = chance.choice(["break;", "continue;"] * in_loop + [f"return {k};"])
                lines.extend([f"if {test} {{", f"n := a - {k};", jump, "}"])
            elif kind == "switch":
                lines.append(f"switch n + {k} {{")
                for case in range(chance.randint(2, 5)):
                    lines.append(f"case {case}:")
                    statements(0, False)
                lines.append("}")
            elif kind:
                lines.append(f"{'while' if kind == 'while' else 'if'} {test} {{")
                statements(depth - 1, in_loop or kind == "while")
                if kind == "else":
                    lines.append("} else {")
                    statements(depth - 1, in_loop)
                lines.append("}")
            lines.append(f"a := a + {100 + len(lines)};")

    lines.extend(["while n > 0 {"])
    statements(2, True)
    lines.extend(["}", "return a;", "}"])
    return lines


def mutate(graph, chance, has_content):
    """Among bare nodes, a swapped or moved edge may give the same graph again."""
    edge = chance.choice(graph.edges)
    heads = [other[1] for other in graph.out(edge[0])]
    stranger = chance.choice([node for node in graph.rows if node not in heads])
    kind = chance.choice(["drop", "add"] + ["move", "swap", "invent", "double"] * has_content)
    if kind == "drop":
        graph.edges.remove(edge)
    elif kind == "add":
        graph.edges.append([edge[0], stranger, ""])
    elif kind == "move":
        edge[1] = stranger
    elif kind == "swap":
        first, second = graph.out(chance.choice([e for e in graph.edges if e[2] == "true"])[0])
        first[2], second[2] = second[2], first[2]
    return kind


KNOWN = [("T", "F"), ("true", "false"), ("Yes", "No"), ("1", "0"), ("[then]", "[else]")]
UNKNOWN = [("wahr", "falsch"), ("是", "否"), ("“T”", "“F”"), ("oui", "non"), ("+", "-")]
ASIDES = [
    ['about [shape=note, label="Exercise 3"]'],
    ['subgraph cluster_legend { k -> l [label="taken"] }'],
    ["/* n := 0 */ rankdir=LR"],
]
REMARKS = [
    'Key [label="Key\\nred = not taken"]',
    'hint [label="it starts here"]; hint -> %(node)s [style=dotted]',
    'subgraph cluster_k { label="Zeichen"; k -> l }',
]


def node_text(chance, style, rows, source):
    lines = sorted({line for line, _ in rows})
    if style == "lines":
        return [chance.choice(["lines ", "line ", "# "]) + ", ".join(map(str, lines))]
    if style == "operations":
        return [text.replace(":=", chance.choice([":=", "=", "←", "<-"])) for _, text in rows]
    if style == "source":
        spelling = chance.choice(["return", "Return"])
        return [source[line - 1].rstrip(" {").replace("return", spelling) for line in lines]
    return [chance.choice(["do some work", "weiter so"])] if style == "prose" else []


def node_statement(chance, name, rows):
    title = [name.upper()] * chance.randrange(2)
    form = chance.choice(["plain", "record", "html"])
    if not rows:
        return name
    if form == "html":
        cells = [row.replace("<", "&lt;").replace(">", "&gt;") for row in title + rows]
        return f"{name} [label=<{'<br/>'.join(cells)}<br/>>]"
    if form == "record":
        fields = [re.sub("([<>{}|])", r"\\\1", row) for row in title + rows]
        return f'{name} [shape=record, label="{{{"|".join(fields)}}}"]'
    return f'{name} [label="' + "\\l".join(title + rows) + '"]'


def random_drawing(chance, source, blocks):
    """Gives the dot, its options, whether it is right, and whether all its forms are documented."""
    graph = graph_of(blocks, chance)
    entry = next(iter(graph.rows))
    returns = [node for node in graph.rows if not graph.out(node)]
    styles = chance.choice(
        [["bare"], ["prose"], ["lines"]] + [["lines", "operations", "source"]] * 3
    )
    has_content = "lines" in styles
    mutation = mutate(graph, chance, has_content) if chance.random() < 0.5 else None
    invented = chance.choice(list(graph.rows)) if mutation == "invent" else None
    vocabulary = KNOWN + UNKNOWN * (chance.random() < 0.25)
    is_documented, statements = True, []
    for name, rows in graph.rows.items():
        style = chance.choice(styles)
        text = node_text(chance, style, rows, source) + ["n := n * a"] * (name == invented)
        text += ["return a"] * 2 * (mutation == "double" and rows[-1][1] == "return a")
        statements.append(node_statement(chance, name, text))
        words = chance.choice(vocabulary)
        is_negated = "!(" in source[rows[-1][0] - 1]
        truth = dict(
            zip(("true", "false"), words[::-1] if is_negated and style != "operations" else words)
        )
        for _, head, label in graph.out(name):
            is_documented &= label not in truth or words in KNOWN
            # A lone digit is no truth value.
            is_documented &= label not in truth or words[0] != "1" or not mutation
            place = chance.choice(["label", "xlabel", "taillabel"])
            attributes = f'{place}="{quoted(truth.get(label, label))}"'
            forward, back = f"{name} -> {head} [", f"{head} -> {name} [dir=back, "
            statements.append(chance.choice([forward] * 4 + [back]) + attributes + "]")
        # Without the condition in the node, a swap under `!` may be the other reading of T.
        is_documented &= not (mutation in ("swap", "move") and is_negated and style == "lines")
    statements += [f"start -> {entry}"] * chance.randrange(2)
    statements += [f"{node} -> exit" for node in returns] * chance.randrange(2)
    statements += chance.choice([[]] * 6 + ASIDES)
    if chance.random() < 0.1:
        statements.append(chance.choice(REMARKS) % {"node": entry})
        is_documented = False
    chance.shuffle(statements)
    options = ["--function=f"] + ["--lines"] * (has_content and chance.random() < 0.5)
    return "digraph {\n" + ";\n".join(statements) + "\n}", options, not mutation, is_documented


class RandomDrawings(CompareTest):
    def test_no_verdict_is_false(self):
        chance, counts = random.Random(13), collections.Counter()
        cases = []
        for number in range(int(os.environ.get("ITE_DRAWINGS", "80"))):
            if number % 20 == 0:
                source = random_program(chance)
                program = self.folder / self.write(f"{number}.ite", "\n".join(source))
                blocks = self.ite_json("cfg", program, "--function=f")["functions"][0]["blocks"]
            cases.append((number, program, source, *random_drawing(chance, source, blocks)))

        def compare(case):
            number, program, _, drawing, options, *_ = case
            return self.compare(program, drawing, *options, name=f"{number}.dot")

        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            reports = list(pool.map(compare, cases))
        for (number, _, source, drawing, _, is_right, is_documented), report in zip(cases, reports):
            truth = "right" if is_right else "wrong"
            counts[truth, "documented" if is_documented else "unknown", report["verdict"]] += 1
            with self.subTest(number):
                allowed = [truth] + ["unread"] * (not is_documented)
                self.assertIn(
                    report["verdict"], allowed, "\n".join([str(report), *source, drawing])
                )
        self.assertEqual({verdict for _, _, verdict in counts}, set(STATUS))
        if "ITE_DRAWINGS" in os.environ:
            print(*sorted(counts.items()), sep="\n")
