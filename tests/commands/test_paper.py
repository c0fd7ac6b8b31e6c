"""TikZ, LaTeX, the style for print and blanks, as pdflatex sets them."""

import os
import re
import subprocess

from graph_support import GCD, GraphTest
from support import ITE, ROOT, programs

SPECIALS = r"""\input{x} $a$ & #1 ^^M _ % ~ <|> -- ?` !` ,, '' [1] é  ß"""
LOOP_AND_DEAD_CODE = "var n := 0;\nwhile n < 3 { n += 1; }\ngoto end;\nprint(n);\nend: print(0);\n"


def string_literal(text):
    return '"' + text.replace("\\", "\\\\") + '"'


class PaperTest(GraphTest):
    def tool(self, *command, **options):
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, check=False, **options
        )
        output = result.stdout.decode(errors="replace")
        self.assertEqual(result.returncode, 0, output[-2000:])
        return output

    def pages(self, pdf):
        return self.tool("pdftotext", "-layout", pdf, "-").split("\f")[:-1]

    def typeset(self, *parts, preamble=r"\usepackage{tikz}"):
        """The text of each page, where each part starts one. Nothing may stick out of a page."""
        inputs = [
            rf"\input{{{self.write(f'part{i}.tex', part)}}}\newpage" for i, part in enumerate(parts)
        ]
        start = rf"\documentclass{{article}}{preamble}\pagestyle{{empty}}\begin{{document}}"
        self.write("paper.tex", "\n".join([start, *inputs, r"\end{document}"]))
        log = self.tool("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex")
        self.assertNotRegex(log, "Overfull|Font Warning")
        self.assertNotIn("Missing character", (self.folder / "paper.log").read_text("latin-1"))
        return self.pages("paper.pdf")

    def output(self, source, *command):
        return self.ite(*command, self.write("p.ite", source)).stdout


class Tikz(PaperTest):
    def test_every_command_that_draws_writes_it(self):
        examples = ROOT / "examples"
        gcd = self.write("gcd.ite", GCD)
        drawing = self.write("gcd.dot", self.ite("cfg", gcd).stdout)
        expected = {
            ("ast", gcd): "gcd(a, b)",
            ("cfg", gcd): "r := a % b",
            ("cfg", gcd, "--listing"): "the entry",
            ("icfg", examples / "graphs/callbacks.ite"): "resume",
            ("analyze", "live", gcd): "in: {a, b}",
            ("opt", gcd, "--ssa"): "phi(",
            ("orders", examples / "order/two_assignments.ite", "--at=4:16"): "left to right",
            ("classes", examples / "bytecode/diamond.ite"): "init",
            ("heap", examples / "heap/cycle.ite"): "#1",
            ("heap", examples / "heap/die_young.ite", "--compare"): "copying",
            ("compare", gcd, drawing): "no mistakes",
        }
        pages = self.typeset(*(self.ite(*line, "--format=tikz").stdout for line in expected))
        for (line, words), page in zip(expected.items(), pages, strict=True):
            self.assertIn(words.replace(" ", ""), page.replace(" ", ""), line)

    def test_a_programs_text_stays_text(self):
        literal = string_literal(SPECIALS)
        source = f'var a_b := {literal};\nif args() {{ print(a_b, "λ☃"); }}\n'
        picture = self.output(source, "cfg", "--format=tikz")
        table = self.output(source, "analyze", "constants", "--format=latex")
        pages = self.typeset(picture, table)
        pieces = r"\\input{x} $a$ & #1 ^^M _ % ~ <|> -- ,, [1] ß a_b"
        for page in pages:
            for piece in pieces.split():
                self.assertIn(piece, page)
            self.assertNotRegex(page, "[¿¡–”]")
        self.assertIn(r"\u{3BB}\u{2603}", pages[0])

    def test_a_picture_too_large_for_tex_is_refused(self):
        self.write("p.ite", "print(1);\n" * 1100)
        result = self.ite("cfg", "p.ite", "-o", "g.tex", status=4)
        self.assertIn("too large for TeX", result.stderr)
        self.assertFalse((self.folder / "g.tex").exists())


class Tables(PaperTest):
    def test_a_table_has_the_cells_of_the_text_and_needs_no_package(self):
        names = re.search(r"WHAT is (.*?)\.", self.ite("help", "analyze").stdout, re.DOTALL)[1]
        names = [name for name in re.findall(r"[\w-]+", names) if name != "or"]
        self.assertGreater(len(names), 10)
        commands = [["analyze", name, "--function=gcd"] for name in names]
        commands.append(["analyze", "reaching", "--rounds", "--function=<top>"])
        tables = [self.output(GCD, *command, "--format=latex") for command in commands]
        for command, page in zip(commands, self.typeset(*tables, preamble=""), strict=True):
            self.assertCountEqual(page.split(), self.output(GCD, *command).split(), command)

    def test_a_long_and_wide_table_wraps_and_goes_on_over_pages(self):
        variables = [f"variable{i}" for i in range(12)]
        source = "".join(f"var {name} := args();" for name in variables)
        source += "if args() { print(1); }" * 30 + f"print({', '.join(variables)});"
        pages = self.typeset(self.output(source, "analyze", "live", "--format=latex"))
        self.assertGreater(len(pages), 2)
        self.assertEqual(re.findall(r"B(\d+)", "".join(pages)), [str(i) for i in range(61)])

    def test_a_tex_file_holds_the_table_or_else_the_tree(self):
        self.write("p.ite", GCD)
        for options, environment in {(): "tabular", ("--tree",): "tikzpicture"}.items():
            self.ite("analyze", "dominators", "p.ite", "-o", "out.tex", *options)
            self.assertIn(rf"\begin{{{environment}}}", (self.folder / "out.tex").read_text())


class Print(PaperTest):
    def test_no_picture_has_a_colour(self):
        heap = ROOT / "examples/heap/die_young.ite"
        self.write("p.ite", LOOP_AND_DEAD_CODE)
        for line in (["icfg", "p.ite"], ["ast", "p.ite"], ["heap", heap, "--compare"]):
            for style, has_colour in {"screen": True, "print": False}.items():
                svg = self.ite(*line, "--format=svg", f"--style={style}").stdout
                colours = re.findall(r'="#(..)(..)(..)"', svg)
                self.assertEqual(any(len(set(rgb)) > 1 for rgb in colours), has_colour, line)

    def test_a_colour_in_the_program_is_left_alone(self):
        dot = self.output(r'print("color=\"#ff0000\"", "#00ff00");', "cfg", "--style=print")
        self.assertRegex(dot, "#ff0000.*#00ff00")

    def test_it_gives_no_hints(self):
        for hint in ("back", "penwidth", "unreachable", "dashed", "maximal"):
            command = LOOP_AND_DEAD_CODE, "cfg", "--blocks=minimal"
            self.assertIn(hint, self.output(*command))
            self.assertNotIn(hint, self.output(*command, "--style=print"))

    def test_a_blank_leaves_out_its_answer_and_nothing_else(self):
        for blank in ("code", "labels", "edges"):
            tikz = self.output(GCD, "cfg", "--format=tikz", f"--blank={blank}", "--function=gcd")
            edges = re.findall(r"^\\path\[draw=black,.*controls", tikz, re.MULTILINE)
            self.assertEqual(len(edges), 0 if blank == "edges" else 3)
            self.assertEqual("return" in tikz, blank != "code")
            self.assertEqual("true" in tikz, blank == "code")

    def test_blank_facts_tell_nothing_of_the_answer(self):
        # `\char123` is the brace of a set.
        for analysis, answer in {"live": r"\char123", "loops": "B0"}.items():
            for format_ in ("latex", "tikz"):
                command = "analyze", analysis, f"--format={format_}", "--function=gcd"
                self.assertGreater(self.output(GCD, *command).count(answer), 1)
                blank = self.output(GCD, *command, "--blank=facts")
                self.assertEqual(blank.count(answer), answer == "B0")  # it names a block too
                self.assertIn("B2", blank)

    def test_a_format_that_cannot_be_blank_is_refused(self):
        self.write("p.ite", GCD)
        for line in (["analyze", "live", "--blank=facts"], ["cfg", "--blank=code", "-og.json"]):
            self.assertIn("is for pictures", self.ite(*line, "p.ite", status=2).stderr)

    def test_the_example_exam_is_one_page_without_its_answers(self):
        path = f"{ITE.parent}{os.pathsep}{os.environ['PATH']}"
        self.tool(ROOT / "examples/exam/make.sh", env={**os.environ, "PATH": path})
        (exam,), (answers,) = self.pages("exam.pdf"), self.pages("answers.pdf")
        for answer in ("{n, count}", "false", "if n > 0"):
            self.assertIn(answer, answers)
            self.assertNotIn(answer, exam)
        source = (ROOT / "examples/exam/digits.ite").read_text().splitlines()
        listed = re.findall(r"^ ?(\d+)  (.*)", (ROOT / "examples/exam/exam.tex").read_text(), re.M)
        self.assertEqual(listed, [(str(n), source[n - 1]) for n in range(4, 15)])


class Statements(PaperTest):
    def code(self, source):
        return re.findall(r"^ +\d+  (.*)", self.text("cfg", source, "--statements"), re.MULTILINE)

    def test_a_statement_stands_for_its_operations(self):
        source = """
            var xs := [1, 2], s;
            for x in range(len(xs)) { xs[x] +=
                x * 2; }
            switch len(xs) + 1 { case 1: s := "a"; }
            if s == "a" && len(xs) > 2 { return xs[0] + 1; }
            return;
        """
        expected = [
            "var xs := [1, 2]",
            "var s",
            "iterate range(len(xs))",
            "for x in range(len(xs))",
            "xs[x] += x * 2",
            "switch len(xs) + 1",
            's := "a"',
            'if s == "a"',
            "if len(xs) > 2",
            "return xs[0] + 1",
            "return",
        ]
        self.assertEqual(self.code(f"func f() {{ {source} }}")[1:], expected)

    def test_the_top_level_has_its_declarations_and_its_last_statement(self):
        source = "var a := 1 + 2, g := 3; func f() { return g; } print(a * 2);"
        self.assertEqual(self.code(source)[:3], ["var a := 1 + 2", "var g := 3", "print(a * 2)"])

    def test_a_statement_that_no_block_holds_keeps_its_operations(self):
        self.assertEqual(
            self.code("var x := ite(args(), 1, 2);\nprint(x + // why\n1);"),
            ["if args()", "x := 1", "x := 2", "t2 := x + 1", "call print(t2)", "return"],
        )

    def test_a_statement_has_the_id_of_its_last_operation(self):
        dot = self.output("print(1 + args()); print(2);", "cfg", "--statements")
        self.assertEqual(re.findall(r'id="f0-b0-o(\d)"', dot), ["2", "3", "4"])

    def test_it_needs_the_source(self):
        self.write("p.json", self.output(GCD, "cfg", "--format=json"))
        for line in (["p.json"], ["p.ite", "--from=bytecode"], ["p.ite", "--ssa"]):
            self.assertIn("--statements", self.ite("cfg", *line, "--statements", status=2).stderr)


class Compare(PaperTest):
    def test_ite_accepts_its_own_drawing_in_each_style(self):
        for path in programs("tests/conformance", "examples/graphs", "examples/programs"):
            for style in ("--style=print", "--statements"):
                with self.subTest(path=path, style=style):
                    self.ite("compare", path, "-", stdin=self.ite("cfg", path, style).stdout)


class Pages(PaperTest):
    def test_a_pdf_has_a_page_for_each_function(self):
        self.write("p.ite", GCD)
        self.ite("cfg", "p.ite", "-o", "g.pdf", env={**os.environ, "TMPDIR": str(self.folder)})
        self.assertEqual([page.split()[0] for page in self.pages("g.pdf")], ["<top>", "gcd(a,"])
        self.assertEqual(sorted(os.listdir(self.folder)), ["g.pdf", "p.ite"])

    def test_functions_that_edges_join_share_a_page(self):
        self.ite("icfg", self.write("p.ite", GCD), "-o", "g.pdf")
        self.assertEqual(len(self.pages("g.pdf")), 1)
