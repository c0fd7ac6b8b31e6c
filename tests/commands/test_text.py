"""Text is UTF-8: what is not gets one message, except in a comment."""

import os

from grading import GradingTest

SAVE = "save it as plain text, with the encoding UTF-8"
ECHO = "var line; while (line := read_line()) != nil { print(line); }"
MALFORMED = {
    "Windows-1252": b"\xfc",
    "a lone continuation": b"\xb0",
    "cut short": b"\xe2\x82",
    "overlong": b"\xc0\xaf",
    "overlong in three bytes": b"\xe0\x80\xaf",
    "a surrogate": b"\xed\xa0\x80",
    "past U+10FFFF": b"\xf4\x90\x80\x80",
    "five bytes": b"\xf8\x88\x80\x80\x80",
    "NUL": b"\0",
}
COMMENTED = """#!/usr/bin/ité
// Müller
func f(a /* 20° */) { return a /* °€ü */ + len([/* ß */]); } // größer
if f(1) /* ü */ > 0 { /* °° */ print(f(2), f(3 /* ÿ */)); }
"""


class Source(GradingTest):
    def assert_refused(self, name, contents, place):
        errors = self.ite("check", self.write(name, contents), status=3).stderr
        self.assertTrue(errors.startswith(f"{name}:{place}: error: this file is not UTF-8"), errors)
        self.assertEqual(errors.count("error:"), 1)
        self.assertIn(SAVE, errors)

    def test_each_malformed_sequence_in_each_kind_of_file(self):
        for cause, bad in MALFORMED.items():
            with self.subTest(cause):
                self.assert_refused("t.ite", b'\r\nprint("\xc3\xa4' + bad + b'");', "2:9")
                self.assert_refused("t.ite", b"'slip';\nvar a" + bad + b";" + bad, "2:6")
                self.assert_refused("t.ita", b'ad\nconst ";//\\"' + bad + b'"\n' + bad, "2:13")
                self.assert_refused("t.json", b'{\n"a' + bad + b'": 1}', "2:3")

    def test_other_encodings_of_unicode(self):
        for encoding, place in {"utf-16": "1:1", "utf-16-le": "1:2", "utf-32-be": "1:1"}.items():
            for name in ["t.ite", "t.ita", "t.json"]:
                self.assert_refused(name, "// a\nprint(1);".encode(encoding), place)

    def test_a_fault_is_found_behind_much_text_and_in_any_locale(self):
        self.assert_refused("t.ite", ('"' + "\U0010ffff" * 5000).encode() + b'\xfc"', "1:5002")
        for locale in ["C", "C.UTF-8", "de_DE.ISO-8859-1"]:
            result = self.ite("-", stdin='print(len("größe"));', env={"LC_ALL": locale})
            self.assertEqual(result.stdout, "5\n")

    def test_a_comment_is_never_decoded(self):
        self.write("t.ite", COMMENTED.encode("cp1252"))
        self.assertEqual(self.ite("t.ite").stdout, "2 3\n")
        places = self.ite("tokens", "t.ite").stdout
        self.assertEqual(places, self.ite("tokens", self.write("u.ite", COMMENTED)).stdout)
        listing = self.ite("bytecode", "t.ite").stdout.encode() + b"; \xfc\n// \xfc\n"
        self.assertEqual(self.ite(self.write("t.ita", listing)).stdout, "2 3\n")

    def test_such_a_comment_never_spoils_a_result(self):
        self.write("t.ite", COMMENTED.encode("cp1252"))
        for command in ["ast", "cfg", "icfg", "bytecode", "trace", "orders", "analyze live"]:
            for form in ["text", "json"]:
                with self.subTest(command, format=form):
                    output = self.ite(*command.split(), "t.ite", "--format", form).stdout
                    self.assertNotRegex(output, "[\udc80-\udcff]")
        self.ite("step", "t.ite", "-o", "t.html")
        self.assertIn("<html", (self.folder / "t.html").read_text(encoding="utf-8"))

    def test_such_a_comment_costs_no_marks(self):
        self.set_tests("// run: s.ite\n// expect: 2 3")
        self.assertEqual(self.scores({"s.ite": COMMENTED.encode("cp1252")}), [1])


class Input(GradingTest):
    def test_a_line_that_is_not_utf8_is_a_run_time_error(self):
        for cause, bad in MALFORMED.items():
            with self.subTest(cause):
                self.write("in.txt", b"ok\r\nM" + bad + b"ller\n")
                result = self.ite("-", "--input=in.txt", stdin=ECHO, status=1)
                self.assertEqual(result.stdout, "ok\n")
                self.assertIn(f"input is not UTF-8 text at line 2, column 2; {SAVE}", result.stderr)

    def test_utf16_is_never_counted(self):
        for encoding in ["utf-16", "utf-16-le", "utf-16-be"]:
            self.write("in.txt", "12\n".encode(encoding))
            self.assertEqual(self.ite("-", "--input=in.txt", stdin=ECHO, status=1).stdout, "")

    def test_an_argument_that_is_not_utf8_is_a_run_time_error(self):
        result = self.ite("-", "--", "ü", os.fsdecode(b"\xfc"), stdin="args();", status=1)
        self.assertIn("argument 2 of the program is not UTF-8", result.stderr)


class Tests(GradingTest):
    def test_companions_and_directives_must_be_utf8(self):
        self.write("t.in", "1\n".encode("utf-16-le"))
        self.write("t.out", "1\nMüller\n".encode("cp1252"))
        report = self.ite("test", self.write("t.ite", ECHO), status=1).stdout
        self.assertIn(f"t.in is not UTF-8 text at line 1, column 2; {SAVE}", report)
        self.assertIn(f"t.out is not UTF-8 text at line 2, column 2; {SAVE}", report)
        report = self.ite("test", self.write("u.ite", b"// expect: \xfc"), status=1).stdout
        self.assertIn("u.ite:1:12: error: this file is not UTF-8", report)

    def test_an_assignment_that_is_not_utf8_gets_one_message(self):
        for test in ["// run: s.ite".encode("utf-16"), b"// run: s.ite\n// name: \xfc"]:
            errors = self.ite("grade", self.set_tests(test), "s.ite", status=None).stderr
            self.assertIn("this file is not UTF-8", errors)
            self.assertEqual(errors.count("error:"), 1)

    def test_the_output_of_a_pass_must_be_utf8(self):
        self.set_tests("// pass: cat out\nprint(1); // expect: 1")
        self.assert_fails({"out": b'{"\xfc"}'}, "pass is not UTF-8 text at line 1, column 3")

    def test_companions_in_capitals_belong_to_their_test(self):
        self.lay_out("t", {"T.ITE": ECHO, "T.IN": "a\n", "T.OUT": "a\n"})
        self.ite("test", "t")
        self.write("t/T.IN", "b\n")
        self.ite("test", "t", status=1)
        self.ite("test", "t", "--update")
        self.assertEqual(sorted(os.listdir(self.folder / "t")), ["T.IN", "T.ITE", "T.OUT"])
        self.assertEqual((self.folder / "t/T.OUT").read_text(), "b\n")

    def test_blank_lines_at_the_end_count_only_under_exact(self):
        for program, saved, status in [
            ("print(1);", "\ufeff1\r\n\r\n \r\n", 0),
            ("print(1); print();", "1\n", 0),
            ("print(1);", "\n1\n", 1),
            ("print(1); // exact", "1\n\n", 1),
            ("print(1); print(); // exact", "1\n", 1),
            ("print(1); print(); // exact", "1\n\n", 0),
        ]:
            self.write("t.out", saved)
            self.ite("test", self.write("t.ite", program), status=status)

    def test_only_an_exact_test_expects_a_nul(self):
        self.ite("test", self.write("t.ite", "print(chr(0));"), "--update", status=1)
        self.ite("test", self.write("t.ite", "print(chr(0)); // exact"), "--update")
        self.ite("test", "t.ite")
