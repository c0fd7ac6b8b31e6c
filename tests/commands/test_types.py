"""Static members, interfaces and chosen pools in the formats and the tools."""

import json
import struct

import jsonschema
from support import ROOT, CommandTest

FORMATS = ROOT / "tests/formats"
SAMPLE = ROOT / "tests/data/ast/version_2.ite"
TILES = ROOT / "examples/bytecode/interfaces.ite"
LISTING = """
const nil
call_typed {call}
return
.class C : I
.method m
.interface I
.signature m 0
.func C.m(this)
const 1
return
"""


class Formats(CommandTest):
    def versions(self, text):
        source = self.write("p.ite", text)
        self.ite("build", source, "-o", "p.itb")
        return (
            self.ite_json("ast", source)["version"],
            self.ite_json("cfg", source)["version"],
            int(self.ite("bytecode", source).stdout.split()[1]),
            struct.unpack_from("<I", (self.folder / "p.itb").read_bytes(), 8)[0],
        )

    def test_each_format_has_the_oldest_version_that_will_do(self):
        for text, versions in [
            ("class A { func m() {} } var keep := new A(); keep.m();", (1, 1, 1, 1)),
            ("class A { static var n := 1; } print(A.n);", (2, 1, 1, 1)),
            ("interface I {}", (2, 2, 2, 2)),
            ("class A { func m() {} } A(new A()).m();", (2, 2, 2, 2)),
            ("class A {} var p; new A() in p;", (2, 2, 2, 2)),
            ("print(pool);", (1, 2, 2, 2)),
        ]:
            self.assertEqual(self.versions(text), versions, text)

    def test_files_of_version_2_still_run(self):
        for name in ["bytecode-2.itb", "bytecode-2.ita", "cfg-2-types.json"]:
            self.assertEqual(self.ite("run", FORMATS / name).stdout, "hello, host 1\n")

    def test_the_graph_fits_its_schema(self):
        schema = json.loads((ROOT / "docs/schemas/cfg.schema.json").read_text())
        jsonschema.validate(self.ite_json("cfg", SAMPLE), schema)

    def test_a_graph_is_checked(self):
        text = self.ite("cfg", SAMPLE, "--format", "json").stdout
        for old, new, cause in [
            ('"type": "Greeter"', '"type": "Named"', "`Named` has no method `greet`"),
            ('"class": "Host", "in_pool"', '"class": "Named", "in_pool"', "has no instances"),
            ('"params": 1}', '"params": 2}', "asks for 2"),
        ]:
            self.assertIn(old, text)
            broken = self.write("p.json", text.replace(old, new))
            self.assertIn(cause, self.ite("check", broken, status=3).stderr)

    def test_the_verifier_checks_the_slot(self):
        good = LISTING.format(call="I[0] 0")
        self.ite("check", self.write("p.ita", good))
        for listing, cause in [
            (LISTING.format(call="I[1] 0"), "has the slot 1, but `I` has 1 method"),
            (LISTING.format(call="C[1] 0"), "has the slot 1, but `C` has 1 method"),
            (LISTING.format(call="I[0] 1"), "passes 1 argument, but `m` takes 0"),
            (good.replace(".method m\n", ""), "lacks the method `m`"),
            (good.replace("const nil", "new I 0"), "needs a class, not an interface"),
            (good.replace(".signature m 0", ".field f"), "interface `I` has a field"),
            (good.replace(".interface", ".class"), "class `I` has a signature"),
        ]:
            self.assertIn(cause, self.ite("check", self.write("p.ita", listing), status=3).stderr)

    def test_a_typed_call_goes_by_its_slot_alone(self):
        listing = self.ite("bytecode", SAMPLE).stdout.replace("Named[0]", "Host[0]")
        self.assertEqual(self.ite("run", self.write("p.ita", listing)).stdout, "hello, host 1\n")
        other = self.write("p.ita", listing.replace("Host[0]", "Host[1]"))
        self.assertIn("`Host.greet` takes 1 argument", self.ite("run", other, status=1).stderr)


class Tools(CommandTest):
    def test_classes_show_their_tables_and_static_members(self):
        square, tile = self.ite_json("classes", TILES)["classes"][2:]
        self.assertEqual((square["shared_with"], square["tables"]), (["Shape"], []))
        self.assertEqual(square["static_variables"], ["Square.made"])
        self.assertEqual(tile["tables"], [{"type": "Named", "functions": ["Tile.name"]}])

    def test_the_icfg_follows_only_receivers_of_the_type(self):
        program = """
            interface I { func m(); }
            class A : I { func m() {} static func make() { return new A(); } }
            class B { func m() {} }
            for o in [A.make(), new B()] { %s.m(); }
        """
        for receiver, reaches_b in [("o", True), ("I(o)", False)]:
            source = self.write("p.ite", program % receiver)
            top = self.ite("icfg", source, "--format", "text").stdout.split("\nfunction ")[0]
            self.assertIn("A.m", top.replace("A.make", ""))
            self.assertEqual("B.m" in top, reaches_b)

    def test_a_chosen_pool_saves_the_moves(self):
        program = "class N {} func f(p, n) { if n == 1 { return new N() %s; } return f(p, n - 1); }"
        for clause, moves in [("", 9), ("in p", 0)]:
            source = self.write("p.ite", program % clause + "f(pool(), 9);")
            self.assertEqual(self.ite_json("heap", source, "--gc", "pools")["pool_moves"], moves)

    def test_a_pool_ends_when_its_generator_pauses(self):
        text = "func g() { var p := pool(); yield 1; keep([], p); } for x in g() {}"
        self.ite("run", "-", stdin=text)
        result = self.ite("run", "-", "--gc", "pools", stdin=text, status=1)
        self.assertIn("the call that owned it has ended", result.stderr)

    def test_an_instance_points_to_the_static_member(self):
        text = "class A { static func f() {} } class B : A {} new B().f();"
        self.assertIn("write `A.f`", self.ite("run", "-", stdin=text, status=1).stderr)

    def test_a_path_after_in_is_explained(self):
        text = "class A { var p; } var o := new A(); o.p := pool(); new A() in o.p;"
        self.assertIn("only one name", self.ite("run", "-", stdin=text, status=1).stderr)

    def test_a_store_holds_no_pool_and_no_instance_of_an_interface(self):
        def run(text, status):
            return self.ite("run", "-", "--store", "s.json", stdin=text, status=status).stderr

        self.assertIn("pool", run("persistent()[0] := pool();", 1))
        run("class A {} persistent()[0] := new A();", 0)
        self.assertIn("the class `A`", run("interface A {} print(persistent());", 3))

    def test_the_stepper_prints_a_static_variable(self):
        source = self.write("p.ite", "class A { static var n; }\nA.n := [4, 5];\nprint(A.n);\n")
        answers = self.ite("step", source, stdin="break 3\ncontinue\nprint A.n[1]\n").stdout
        self.assertIn("A.n[1] = 5\n", answers)

    def test_the_stepper_finds_a_static_member_through_a_descendant(self):
        text = """
            class A { static var n := 1, m := 0; static func f() { A.m := 7; } }
            class B : A { static var n := 2; }
            class C : A { func f() {} }
            class D : C, B {}
            var xs := [8];
            D.f();
        """
        commands = "break D.f\ncontinue\nprint D.n\nprint C.n\nprint xs[D.m]\nwatch D.m\ncontinue\n"
        answers = self.ite("step", self.write("p.ite", text), stdin=commands).stdout
        for answer in ["1 in A.f.", "D.n = 2", "C.n = 1", "xs[D.m] = 8", "A.m is 7, and was 0"]:
            self.assertIn(answer, answers)

    def test_the_tables_of_a_run_have_a_limit(self):
        methods = " ".join(f"func m{i}() {{}}" for i in range(4000))
        types = [f"I{i}" for i in range(2600)]
        text = "".join(f"interface {name} {{ func m0(); }}" for name in types)
        text += f"class A : {', '.join(types)} {{ {methods} }} var a := new A();"
        text += "".join(f"{name}(a).m0();" for name in types)
        result = self.ite("run", self.write("p.ite", text), status=1)
        self.assertIn("past the limit of 10000000 entries", result.stderr)

    def test_rules_know_the_new_keywords(self):
        self.write("task/t.ite", "// run: own.ite\n// require: static, interface\n// expect: 1\n")
        declarations = "interface I { func m(); } class A : I { func m() {} static func f() {} }"
        for uses, status in [("I(new A()).m(); A.f();", 0), ("I(new A()).m();", 1), ("A.f();", 1)]:
            self.write("work/own.ite", f"{declarations} {uses} print(1);")
            self.ite("grade", "task", "work", status=status)

    def test_a_drawing_may_show_the_static_variables_or_not(self):
        source = self.write("p.ite", "class C { static var n := 0; }\nprint(C.n);\n")
        for first in ["", "C.n := 0; ", "static var n := 0; "]:
            drawing = self.write("p.dot", f'digraph {{ "{first}print(C.n)" }}')
            self.assertIn("is correct", self.ite("compare", source, drawing).stdout)

    def test_a_student_may_declare_keep(self):
        self.write("task/t.ite", "// with: own.ite\nprint(keep(1)); // expect: 2\n")
        self.write("work/own.ite", "func keep(n) { return n + 1; }\n")
        self.assertEqual(self.ite("grade", "task", "work").stdout, "work: 1 of 1\n")
