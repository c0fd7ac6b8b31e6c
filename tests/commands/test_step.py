"""`ite step` at its prompt, and the page as a file. tests/browser/ opens the page."""

import os
import pty
import re
import select
import signal
import subprocess

from support import ITE, ROOT, CommandTest

DATA = ROOT / "tests/data/stepping"
TOUR = DATA / "tour.ite"


def actions(text):
    return re.findall(r"^(?:before )?step \d+, \S+ B\d+: (.*)$", text, re.M)


def forms(text):
    return re.findall(r"^      = (.*)$", text, re.M)


class PromptTest(CommandTest):
    def dialogue(self, path, commands, *options):
        return self.ite("step", path, *options, stdin="\n".join(commands.split(";")) + "\n").stdout

    def answer(self, path, commands, *options):
        """What the last command printed."""
        return self.dialogue(path, commands, *options).rsplit("(ite)", 1)[1].split("\n", 1)[1]

    def walk(self, source, *options):
        return self.dialogue(self.write("p.ite", source), "step" + ";" * 60, *options)


class StopsTest(PromptTest):
    def test_a_waiting_list_is_no_copy(self):
        for operand in ("xs", "m[0]", "ite(true, xs, xs)", "(ys := xs)", "seq(0, xs)"):
            source = f"var xs := [1], m := [xs], ys;\nprint({operand}, push(xs, 2));"
            text = self.dialogue(self.write("p.ite", source), "s;" * 30)
            self.assertIn("print([1], push([1], 2))", forms(text))
            self.assertEqual(forms(text)[-1], "print([1, 2], nil)")

    def test_a_literal_arm_is_not_given_away_before_its_step(self):
        self.write("p.ite", 'var a := 0;\nprint(ite(a > 0, "yes", "no"));')
        self.assertEqual(forms(self.answer("p.ite", "goto 3")), ['print(ite(false, "yes", "no"))'])

    def test_what_nobody_wrote_gives_no_value(self):
        self.write("jump.ite", "goto L;\n{ var x := 5; L: print(x); }")
        self.assertNotIn("gave", self.answer("jump.ite", "s"))
        self.write("end.ite", "class A { func finalize() { } }\nnew A();\ngc();\nprint(1);")
        self.assertNotIn("} gave", self.answer("end.ite", "n;n"))

    def test_the_expression_reduces(self):
        self.assertEqual(
            list(dict.fromkeys(forms(self.walk("var a, b;\n(a := 2) + (b := a);")))),
            ["(a := 2) + (b := a)", "2 + (b := a)", "2 + (b := 2)", "2 + 2"],
        )

    def test_a_read_comes_at_its_turn_though_a_later_step_makes_it(self):
        source = "func f() { return 1; }\nvar a := 5;\na := a + f();"
        call = ["t1 := call f()", "return 1"]
        self.assertEqual(
            actions(self.walk(source))[1:-1],
            ["find the place a", "read a", *call, "a := a + t1", "store in a"],
        )
        self.assertEqual(
            actions(self.walk(source, "--order", "rtl"))[1:-1],
            [*call, "read a", "a := a + t1", "find the place a", "store in a"],
        )

    def test_a_place_with_parts(self):
        text = self.walk("var xs := [4], i := 0;\nxs[i] += i;")
        self.assertEqual(
            actions(text)[3:8],
            ["read xs", "read i", "find the place xs[i]", "t1 := xs[i]", "read i"],
        )
        self.assertEqual(forms(text)[-1], "[4][0] (read as 4) += 0")

    def test_each_round_evaluates_its_test_anew(self):
        text = self.walk("var i := 0;\nwhile (i += 1) < 3 {\n}")
        self.assertEqual([f for f in forms(text) if f[0].isdigit()], ["1 < 3", "2 < 3", "3 < 3"])

    def test_a_loop_tests_value_names_the_tests_line(self):
        text = self.walk("var i := 0;\nwhile i < 1 {\n    i += 1;\n}\nprint(i);")
        self.assertEqual(
            re.findall(r"^line (\d+): i < 1 gave (\w+)$", text, re.M),
            [("2", "true"), ("2", "false")],
        )

    def test_goto_into_a_loop(self):
        self.assertEqual(
            actions(self.dialogue(DATA / "goto.ite", "s;;;")),
            ["i := 5", "tag := nil", "goto inside", "read i", "read tag"],
        )

    def test_jumps_that_lead_to_one_block_are_told_apart(self):
        source = "for x in [1, 2] {\nswitch x {\ncase 1: continue;\ndefault: break;\n}\n}"
        jumps = [a for a in actions(self.walk(source)) if a in ("break", "continue")]
        self.assertEqual(jumps, ["continue", "break"])

    def test_tabs_and_wide_characters_keep_the_underline_in_place(self):
        lines = self.answer(DATA / "wide.ite", "s").splitlines()
        self.assertEqual(lines[2], '    3 |     print("😀\\t",    größe + 1);')
        self.assertEqual(lines[3], "      |                      ^~~~~")

    def test_a_finalizer(self):
        text = self.dialogue(DATA / "finalizer.ite", "break finalize;c;bt;finish;c")
        self.assertIn("#0  Noisy.finalize(this = <Noisy>) at line 2\n#1  <top> at line", text)
        self.assertEqual(re.findall(r"^(bye|after)$", text, re.M), ["bye", "after"])

    def test_an_error_leaves_the_frames_and_the_way_back(self):
        text = self.dialogue(DATA / "failure.ite", "c;p people;bt;step;back")
        self.assertIn("failure.ite:2:18: error: division by zero", text)
        self.assertIn("people = 0\n", text)
        self.assertIn("#0  share(total = 6, people = 0) at line 2\n#1  <top> at line 5\n", text)
        self.assertIn("The run has ended.", text)
        self.assertEqual(forms(text)[-1], "return 6 / 0")


class MovesTest(PromptTest):
    def test_next_and_finish(self):
        self.assertEqual(actions(self.answer(TOUR, "goto 9;step")), ["read x"])
        self.assertEqual(actions(self.answer(TOUR, "goto 9;next")), ["if t3 > 100"])
        self.assertIn("square(k) gave 9\nstep 12,", self.answer(TOUR, "goto 10;finish"))
        self.assertIn("no call to finish", self.answer(TOUR, "finish"))
        self.assertEqual(actions(self.answer(TOUR, "goto 8;line")), ["read seen"])

    def test_back_retraces_every_stop(self):
        forward = actions(self.dialogue(TOUR, "step" + ";" * 39))
        self.assertEqual(actions(self.dialogue(TOUR, "step 40;back" + ";" * 39))[1:], forward[::-1])
        self.assertIn("start of the run", self.answer(TOUR, "back"))

    def test_going_back_neither_asks_nor_prints_again(self):
        path = self.write("p.ite", 'write("name? "); print("hello", read_line());')
        text = self.dialogue(path, "c;Ada;restart;c;goto 2;output;c")
        self.assertEqual((text.count("input> "), text.count("hello Ada")), (1, 1))
        self.assertEqual(text.count("\nname? \n"), 2)  # once more for `output`
        self.assertEqual(text.count("The program has finished"), 3)

    def test_input_from_a_file(self):
        path = self.write("p.ite", "var line := read_line();")
        options = ("--input", self.write("in.txt", "first\n"))
        self.assertEqual(self.answer(path, "c;restart;c;p line", *options), 'line = "first"\n')

    def test_instructions(self):
        text = self.answer(DATA / "order.ite", "goto 5;stepi 2")
        self.assertRegex(text, r"=> +\d+  add\noperand stack, bottom first: 2, 2\n")
        self.assertIn("bottom first: 2\n", self.answer(DATA / "order.ite", "goto 5;stepi 2;backi"))

    def test_files_without_source(self):
        self.ite("cfg", TOUR, "-o", "p.json")
        self.ite("build", TOUR, "-o", "p.itb")
        for path in ("p.json", "p.itb"):
            self.assertEqual(self.answer(path, "break square;c;c;c;p x"), "x = 1\n")
            self.assertIn("no source text", self.answer(path, "list"))


class PointsTest(PromptTest):
    def test_a_breakpoint_on_a_jump_sees_the_loops_variables(self):
        path = self.write("p.ite", "for x in [7] {\n    print(x);\n    break;\n}")
        self.assertEqual(actions(self.answer(path, "break 3;c")), ["break"])
        self.assertEqual(self.answer(path, "break 3;c;print x"), "x = 7\n")

    def test_a_breakpoint_is_hit_once_a_round(self):
        for source in ("var i := 0;\nwhile true { i += 1; }", "var i := 0;\nfor (; ; i += 1) { }"):
            self.assertEqual(self.answer(self.write("p.ite", source), "b 2;c;;;p i"), "i = 2\n")

    def test_a_breakpoint_moves_to_a_line_that_runs(self):
        self.assertEqual(self.answer(TOUR, "break 5"), "Breakpoint 1 at line 7.\n")
        self.assertIn("Nothing runs", self.answer(TOUR, "break 99"))
        self.assertIn("has finished", self.answer(TOUR, "break 7;delete 1;c"))

    def test_a_watch_sees_changes_by_any_route(self):
        source = "var a := 1, r := &a;\n*r := 2;\na := 2;\na := [];\npush(a, 3);"
        text = self.dialogue(self.write("p.ite", source), "step;watch a;c;;;")
        self.assertEqual(re.findall(r"^Watch 1: a is (.*?), and", text, re.M), ["2", "[]", "[3]"])

    def test_a_watch_follows_a_generators_variable(self):
        text = self.dialogue(TOUR, "watch n;c;;;;")
        self.assertEqual(re.findall(r"^Watch 1: n is (\d)", text, re.M), ["3", "2", "1", "0"])


class LookingTest(PromptTest):
    def test_a_paused_generator_stays_in_sight(self):
        for step, n in ((8, 3), (28, 2), (33, 1)):
            self.assertIn(
                f"paused generator countdown(n = {n}) at line 8", self.answer(TOUR, f"g {step};bt")
            )

    def test_print(self):
        self.assertEqual(self.answer(TOUR, "c;p chain.next.value"), "chain.next.value = 3\n")
        self.assertEqual(self.answer(TOUR, "g 30;p seen[2]"), "seen[2] = 9\n")
        self.assertEqual(self.answer(TOUR, "g 28;p seen[k]"), "seen[k] = 9\n")
        self.assertEqual(self.answer(TOUR, "c;p seen[3]"), "`seen` has no part `[3]`.\n")

    def test_print_shows_fields_and_captured_variables(self):
        source = "class P { var x, y; }\nfunc make(n) { return func() { return n; }; }\n"
        path = self.write("p.ite", source + "var p := new P(), c := make(3);\np.x := [1];")
        self.assertEqual(self.answer(path, "c;p p"), "p = <P> {x: [1], y: nil}\n")
        self.assertEqual(self.answer(path, "c;p c"), "c = <func> {n: 3}\n")

    def test_list(self):
        path = self.write("p.ite", "print(1);\n\n\tprint(2); // \x1b\n")
        rows = self.answer(path, "b 3;c;list").splitlines()
        self.assertEqual(rows[:2], ["     1 | print(1);", "     2 |"])
        self.assertRegex(rows[2], r"^=>   3 \|     print\(2\); // [^\x1b]+$")

    def test_every_command_in_the_help_is_known(self):
        names = re.findall(r"^  .. {2}(\w+)", self.answer(TOUR, "help"), re.M)
        self.assertIn("backtrace", names)
        self.assertNotIn("no command", self.dialogue(TOUR, ";".join(names)))
        self.assertIn("no command", self.answer(TOUR, "xyzzy"))

    def test_the_innermost_variable_of_a_name(self):
        path = self.write("p.ite", "var x := 1;\n{ var x := 2;\nprint(x); }\nprint(x);")
        self.assertEqual(self.answer(path, "b 3;c;p x"), "x = 2\n")
        self.assertEqual(self.answer(path, "b 4;c;info locals"), "x = 1\n")

    def test_block(self):
        self.assertEqual(
            self.answer(TOUR, "goto 12;block"),
            "<top> B3:\n   t3 := call square(k)\n=> if t3 > 100\n"
            "     true -> B1\n     false -> B4\n",
        )

    def test_mistakes_get_an_answer(self):
        for command, answer in {
            "stpe": "Did you mean `step`?",
            "step x": "not a number",
            "step 99999999999999999999": "not a number",
            "goto": "Write it as `goto STEP`.",
            "break sqaure": "Did you mean `square`?",
            "watch nothing": "no variable",
            "print nothing": "No variable",
            "print seen[": "has no part",
            "delete 4": "no breakpoint",
        }.items():
            self.assertIn(answer, self.answer(TOUR, command))

    def test_commands_saved_on_windows(self):
        saved = self.ite("step", TOUR, stdin="\ufeffgoto 8 \r\nstep\r\n\r\nlocals").stdout
        self.assertEqual(saved, self.dialogue(TOUR, "goto 8;step;;locals"))


class TerminalTest(CommandTest):
    def start(self, source):
        self.terminal, slave = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        self.process = subprocess.Popen(
            [ITE, "step", self.write("p.ite", source)],
            cwd=self.folder,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env={**os.environ, "TERM": "xterm", "NO_COLOR": "1"},
        )
        os.close(slave)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        self.type("", "(ite) ")

    def type(self, keys, until):
        os.write(self.terminal, keys.encode())
        seen = b""
        while until.encode() not in seen:
            self.assertTrue(select.select([self.terminal], [], [], 300)[0], seen)
            seen += os.read(self.terminal, 4096)
        return seen.decode()

    def test_ctrl_c_returns_from_an_endless_program(self):
        self.start('print("running"); while true {}')
        self.type("continue\n", "running\r\n")
        self.process.send_signal(signal.SIGINT)
        self.assertIn("Interrupted.", self.type("", "(ite) "))
        self.assertIn("step 1,", self.type("restart\n", "(ite) "))
        os.write(self.terminal, b"quit\n")
        self.assertEqual(self.process.wait(), 0)

    def test_the_up_key_recalls_a_command(self):
        self.start("var a := 1, b := 2, c := 3, d := 4, e := 5;")
        self.type("step 2\n", "(ite) ")
        self.assertIn("step 5,", self.type("\x1b[A\n", "= e := 5"))


class PageFileTest(CommandTest):
    def test_the_page_is_self_contained_and_repeatable(self):
        self.ite("step", TOUR, "-o", "a.html")
        page = (self.folder / "a.html").read_text()
        self.assertEqual(self.ite("step", TOUR, "--format", "html").stdout, page)
        self.assertEqual(re.findall(r'(?:src|href)="([^"]*)"', page), ["data:,"])

    def test_a_flood_of_output_is_cut(self):
        source = 'var s := "<"; while len(s) < 4000000 { s := s + s; } while true { print(s); }'
        result = self.ite("step", self.write("p.ite", source), "-o", "p.html")
        self.assertIn("warning: the page holds only the first", result.stderr)
        self.assertLess((self.folder / "p.html").stat().st_size, 10_000_000)

    def test_wrong_uses_of_versus(self):
        self.assertIn("for a page", self.ite("step", TOUR, "--versus", "rtl", status=2).stderr)
        for order in ("sideways", "1:1=2,1"):
            self.ite("step", TOUR, "--versus", order, "-o", "p.html", status=2)
        self.assertFalse((self.folder / "p.html").exists())


class StandardInput(CommandTest):
    def test_a_piped_program_leaves_no_commands(self):
        self.assertIn("leaves no commands", self.ite("step", "-", stdin="print(1);").stderr)
