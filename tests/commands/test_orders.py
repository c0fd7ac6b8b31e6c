"""`ite orders`: its outcomes are those of brute force, for far fewer runs."""

import itertools
import random
import re

from support import CommandTest

CLASSIC = "var a := 1, b;\nprint((a := 2) + (b := a));\n"

SETUP = """
class C { var x, y; func finalize() { write("F"); } }
class P { var x, y; func init() { this.x := 1; this.y := 2; } }
func count() { for i in range(9) { yield i; } }
func bump() { return g += 1; }
func loud(v) { write(v, ";"); return v; }
var g := 1, local := 1, l := [1, 2, 3], m := map(), p := new P(), r := &l[1], q := &p.y;
var gen := count(), it := iter(l), kept := [0], w := weak(kept), say := write;
"""

# Each gives an int and has no choice of order inside.
EFFECTS = [
    ["g", "bump()", "(g := 7)", "local", "(local := 5)", "-local"],
    ["l[0]", "(l[0] := 8)", "(l[1] := 9)", "*r", "(*r := 6)", "it.next()", "len(str(l))"],
    ["len(l)", "pop(l)", "l[2]", "seq(push(l, 4), 0)", "len(l + [])"],
    ["(m[1] := 1)", "(m[2] := 2)", "m[1]", "len(m)", "seq(remove(m, 1), 0)"],
    ["p.x", "(p.x := 3)", "(p.y := 4)", "*q", "(*q := 5)"],
    ["gen.next()", "loud(1)", "loud(2)", "seq(say(3), 0)", "len(read_line())", "(1 / 0)"],
    ["seq(gc(), 0)", "seq(new C(), 0)", "seq(kept := nil, 0)", "len(type(w.get()))", "loud(4)"],
]


def random_program(generator):
    """Gives the source, and the position and operand count of each operation with a choice."""
    effects = generator.choice(EFFECTS) * 3 + generator.choice(EFFECTS)
    a, b, c, d = (generator.choice(effects) for _ in range(4))
    shape = generator.choice(
        [
            f"«[{a}, {b}, {c}]",
            f"({a} @- {b}) @- ({c} @* {d})",
            f"{a} @- ite({b} > 1, {c} @- {d}, 0)",
        ]
    )
    line = f"print({shape});"
    number = SETUP.count("\n") + 1
    marks = enumerate(re.finditer("[«@]", line))
    choices = [(f"{number}:{m.start() - i + 1}", 3 if m[0] == "«" else 2) for i, m in marks]
    return SETUP + re.sub("[«@]", "", line) + "\nprint(g, local, l, m, p.x, p.y);\n", choices


class Orders(CommandTest):
    def explore(self, source, *options, stdin=""):
        return self.ite_json("orders", self.write("p.ite", source), *options, stdin=stdin)

    def outcome_of(self, values, stdin=""):
        options = [f"--order={value}" for value in values]
        result = self.ite("run", "p.ite", *options, stdin=stdin, status=None)
        return result.stdout, result.returncode

    def test_the_classic_has_two_outcomes_and_a_cause(self):
        report = self.explore(CLASSIC)
        self.assertTrue(report["complete"])
        self.assertEqual(
            [(o["output"], o["status"], o["order"]) for o in report["outcomes"]],
            [("4\n", 0, []), ("3\n", 0, ["2:16=2,1"])],
        )
        text = self.ite("orders", "p.ite").stdout
        self.assertIn("--order 2:16=2,1", text)
        self.assertIn("`a := 2` writes `a`, which `b := a` reads", text)

    def test_pruning_finds_what_brute_force_finds(self):
        lines, varied = "a\nbb\nccc\ndddd\n", 0
        for seed in range(60):
            source, choices = random_program(random.Random(seed))
            report = self.explore(source, stdin=lines)
            every = [
                [f"{at}={','.join(order)}" for order in itertools.permutations("123"[:count])]
                for at, count in choices
            ]
            expected = {self.outcome_of(values, lines) for values in itertools.product(*every)}
            self.assertTrue(report["complete"])
            found = [(outcome["output"], outcome["status"]) for outcome in report["outcomes"]]
            self.assertCountEqual(found, expected, source)
            varied += len(found) > 1
            for outcome, result in zip(report["outcomes"], found, strict=True):
                order = outcome["order"]
                self.assertEqual(self.outcome_of(order, lines), result, source)
                for needed in order:
                    self.assertNotEqual(self.outcome_of(set(order) - {needed}, lines), result)
        self.assertGreater(varied, 20)

    def test_independent_operands_cost_no_run(self):
        source = """
            func fib(n) { var r := n; if n > 1 { r := fib(n - 1) + fib(n - 2); } return r; }
            var l := [0, 0], a := 1;
            print(fib(8), (l[0] := a) + (l[1] := a), a * a);
        """
        self.assertEqual(self.explore(source)["runs"], 1)

    def test_three_dependent_expressions_among_many_take_eight_runs(self):
        plain = "sum += twice(a) * twice(sum % 7) - a;\n" * 66
        source = "func twice(n) { return 2 * n; } var a := 1, sum := 0;\n"
        report = self.explore(source + (plain + "print(a - (a += 1));\n") * 3)
        self.assertEqual((report["runs"], len(report["outcomes"])), (8, 8))

    def test_a_conflict_that_only_another_order_reaches(self):
        source = "var a := 0, b := 0;\nif a + (a := 1) == 2 { print(b - (b := 5)); }"
        outputs = [outcome["output"] for outcome in self.explore(source)["outcomes"]]
        self.assertEqual(outputs, ["", "-5\n", "0\n"])

    def test_the_parts_of_an_assignment(self):
        source = "var l := [0, 0], i := 0;\nl[i] += (i := 1);\ni += (i := 5);\nprint(l, i);"
        self.assertCountEqual(
            [outcome["output"] for outcome in self.explore(source)["outcomes"]],
            ["[1, 0] 6\n", "[0, 1] 6\n", "[1, 0] 10\n", "[0, 1] 10\n"],
        )

    def test_an_endless_operand_conflicts_with_one_that_never_ran(self):
        source = "func spin() { while true {} }\n[spin(), print(1)];"
        outcomes = self.explore(source, "--max-steps=1000")["outcomes"]
        self.assertEqual([(o["output"], o["status"]) for o in outcomes], [("", 4), ("1\n", 4)])

    def test_a_program_that_never_ends_uses_up_the_budget_quickly(self):
        source = "var a := 0; while true { [a += 1, a += 2, a += 3, a += 4]; }"
        report = self.explore(source, "--max-steps=100000", "--budget=20")
        self.assertEqual((report["runs"], report["complete"]), (2, False))
        result = self.ite("orders", "p.ite", "--max-steps=100000", "--budget=20")
        self.assertIn("did not end in any order tried", result.stdout)

    def test_free_conflicts_with_a_use(self):
        report = self.explore("var l := [1];\nprint(len(l), free(l));", "--gc=manual")
        self.assertEqual([outcome["status"] for outcome in report["outcomes"]], [0, 1])

    def test_a_short_budget_is_reported(self):
        report = self.explore("[write(1), write(2), write(3), write(4)];", "--budget=5")
        self.assertEqual((report["complete"], report["runs"]), (False, 5))
        self.assertIn("incomplete", self.ite("orders", "p.ite", "--budget=5").stdout)
        report = self.ite_json("orders", "p.ite", "--budget=24")
        self.assertEqual((report["complete"], len(report["outcomes"])), (True, 24))

    def test_the_text_of_a_long_output_starts_where_the_outcomes_part(self):
        lines = "for i in range(500) { print(i); }"
        self.write("p.ite", f"{lines} [print(-1), print(-2)]; {lines}")
        text = self.ite("orders", "p.ite").stdout
        self.assertIn("(500 lines as in every outcome)\n  | -2\n  | -1\n", text)
        self.assertIn("  | 97\n  (402 more;", text)

    def test_a_given_choice_is_held(self):
        outcomes = self.explore(CLASSIC, "--order=2:16=2,1")["outcomes"]
        self.assertEqual([(o["output"], o["order"]) for o in outcomes], [("3\n", ["2:16=2,1"])])


class Wording(CommandTest):
    def report(self, source, *options):
        return self.ite("orders", self.write("p.ite", source), *options).stdout

    def test_the_value_of_an_assignment_is_no_read(self):
        report = self.report("var a := 0; print((a := 1) + (a := 2)); print(a);")
        self.assertIn("`a := 1` and `a := 2` both write `a`", report)

    def test_operands_that_read_alike_are_numbered(self):
        report = self.report("var x := 0; func t() { return x += 1; } print(t() - t());")
        self.assertIn("`t()` (operand 1) writes `x`, which `t()` (operand 2) reads", report)

    def test_the_headline_claims_only_what_was_searched(self):
        held = self.report("var a := 1; print(a + (a := 5));", "--order", "1:21=1,2")
        self.assertIn("while --order holds some operations still", held)
        self.assertIn("gives this output and status", self.report("print(1 / 0 + [1][3]);"))

    def test_the_arms_of_ite_are_no_straight_sequence(self):
        self.write("p.ite", "var c := true; print(ite(c, 1, 2), 3);")
        (sequence,) = self.ite_json("orders", "p.ite", "--at", "1:21")["sequences"]
        self.assertEqual(
            "; ".join(line.strip() for line in sequence["operations"]),
            "if c; true -> B1; false -> B2; B1:; t1 := 1; -> B3; B2:; t1 := 2; -> B3; "
            "B3:; call print(t1, 3)",
        )


class OneExpression(CommandTest):
    def sequences(self, source, at):
        report = self.ite_json("orders", self.write("p.ite", source), "--at", at)
        return [(sequence["operations"], sequence["value"]) for sequence in report["sequences"]]

    def test_sequences_and_their_values(self):
        self.assertEqual(
            self.sequences(CLASSIC, "2:16"),
            [
                (["a := 2", "b := a", "t1 := a + b"], "4"),
                (["b := a", "a := 2", "t1 := a + b"], "3"),
            ],
        )

    def test_sequences_with_one_result_are_listed_too(self):
        self.assertEqual(
            self.sequences("var a := 3, b := 4;\nb := a * a + b * b;", "2:12"),
            [
                (["t1 := a * a", "t2 := b * b", "b := t1 + t2"], "25"),
                (["t2 := b * b", "t1 := a * a", "b := t1 + t2"], "25"),
            ],
        )

    def test_each_sequence_permutes_the_same_operations(self):
        source = (
            "func f() { return 1; } var xs := [0];\nprint(f() * f(), ite(f(), 2, 3), xs[0] += 4);"
        )
        listings = [
            sorted(line for line in lines if ":=" in line or "call" in line)
            for lines, _ in self.sequences(source, "2:6")
        ]
        self.assertGreater(len(listings), 11)
        self.assertEqual(listings, [listings[0]] * len(listings))

    def test_a_copy_that_one_order_needs_takes_a_name_of_its_own(self):
        self.assertEqual(
            self.sequences("var a := 1, t3 := 0;\nprint(-(a := 5) + a);", "2:17")[1][0],
            ["t4 := a", "a := 5", "t1 := -a", "t2 := t1 + t4"],
        )

    def test_a_sequence_has_its_order_in_words_and_numbers_its_operations(self):
        self.write("p.ite", "var n := 5;\nprint([n + 1, n * 2, -n]);")
        report = self.ite("orders", "p.ite", "--at=2:7").stdout
        self.assertRegex(report, r"-n +\(3\) t3 := -n\n")
        self.assertRegex(report, r"`-n`, `n \* 2`, then `n \+ 1`\n.*\(3\) t3 := -n\n")

    def test_the_picture_shows_the_side_effect_and_keeps_text_as_text(self):
        self.write("p.ite", 'var a := "";\nprint((a := "<b>&") + a);')
        svg = self.ite("orders", "p.ite", "--at=2:21", "--format=svg").stdout
        self.assertIn("stroke-dasharray", svg)
        self.assertIn("&lt;b&gt;&amp;", svg)

    def test_a_position_without_an_operation(self):
        self.write("p.ite", CLASSIC)
        self.assertIn("2:16", self.ite("orders", "p.ite", "--at=2:15", status=2).stderr)
        self.assertIn("LINE:COL", self.ite("orders", "p.ite", "--at=two", status=2).stderr)
