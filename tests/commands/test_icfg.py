"""The ICFG: where blocks are cut, which edges join them, and how exactly calls find targets."""

import os
import random
import resource

from graph_support import GraphTest, arrows, blocks_of
from support import programs

LINKS = ("call", "return", "resume", "yield")


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class Shape(GraphTest):
    def test_a_call_cuts_its_block_and_a_built_in_does_not(self):
        graph = self.graph("icfg", "func f(x) { return x; }\nprint(1); print(f(2)); f(3);")
        self.assertEqual((graph["format"], graph["entries"]), ("ite-icfg", ["<top>:B0.1"]))
        first = blocks_of(graph)["<top>:B0.1"]
        self.assertEqual(first["function"], "<top>")
        self.assertEqual([op["text"] for op in first["ops"]], ["call print(1)", "t1 := call f(2)"])
        self.assertEqual(
            arrows(graph),
            {
                ("<top>:B0.1", "call", "f:B0"),
                ("<top>:B0.1", "summary", "<top>:B0.2"),
                ("<top>:B0.2", "call", "f:B0"),
                ("<top>:B0.2", "summary", "<top>:B0.3"),
                ("f:B0", "return", "<top>:B0.2"),
                ("f:B0", "return", "<top>:B0.3"),
            },
        )

    def test_a_generator_is_resumed_at_its_entry_and_after_each_yield(self):
        graph = self.graph("icfg", "func g() { yield 1; }\nfor x in g() { print(x); }")
        self.assertEqual(
            arrows(graph, *LINKS),
            {
                ("<top>:B1", "resume", "g:B0.1"),
                ("<top>:B1", "resume", "g:B0.2"),
                ("g:B0.1", "yield", "<top>:B2"),
                ("g:B0.2", "return", "<top>:B3"),
            },
        )

    def test_yielding_done_ends_the_loop(self):
        graph = self.graph("icfg", "func g() { yield done; }\nfor x in g() { print(x); }")
        self.assertEqual(arrows(graph, "yield"), {("g:B0.1", "yield", "<top>:B3")})

    def test_so_does_passing_on_the_done_of_an_iterator(self):
        graph = self.graph("icfg", "func g() { yield iter([]).next(); } for x in g() { print(x); }")
        self.assertEqual({to for *_, to in arrows(graph, "yield")}, {"<top>:B2", "<top>:B3"})

    def test_what_next_returns_picks_the_edge_of_the_loop(self):
        source = """class C { var n; func next() { if this.n == 1 { return done; }
                    this.n := 1; return 7; } }
                    for x in new C() { print(x); }"""
        self.assertEqual(
            arrows(self.graph("icfg", source), *LINKS),
            {
                ("<top>:B1", "call", "C.next:B0"),
                ("C.next:B1", "return", "<top>:B3"),
                ("C.next:B2", "return", "<top>:B2"),
            },
        )

    def test_built_in_methods_and_values_cut_nothing(self):
        source = "class C {} var p := print; p(iter([1]).next(), weak(new C()).get());"
        self.assertEqual(list(blocks_of(self.graph("icfg", source))), ["<top>:B0"])

    def test_no_summary_keeps_the_way_past_a_built_in(self):
        source = "func f(x) {} f(1); var g := ite(len(args()) > 0, f, print); g(2); print(3);"
        graph = self.graph("icfg", source, "--no-summary")
        self.assertEqual(arrows(graph, "summary"), set())
        kinds = {name: [e["kind"] for e in b["edges"]] for name, b in blocks_of(graph).items()}
        self.assertEqual(kinds["<top>:B0.1"], ["call"])
        self.assertEqual(kinds["<top>:B3.1"], ["next", "call"])

    def test_a_finalizer_is_an_entry(self):
        source = "class A { func finalize() {} } class B { func finalize() {} } new A(); gc();"
        self.assertEqual(self.graph("icfg", source)["entries"], ["<top>:B0", "A.finalize:B0"])

    def test_function_keeps_what_it_reaches(self):
        source = "func a() { b(); } func b() { c(); } func c() {} func d() { c(); } a(); d();"
        graph = self.graph("icfg", source, "--function", "b")
        self.assertEqual({block["function"] for block in graph["blocks"]}, {"b", "c"})
        self.assertEqual(arrows(graph, "return"), {("c:B0", "return", "b:B0.2")})

    def test_unreachable_code_calls_nothing_and_keeps_its_way_in(self):
        source = "func f() {}\nf(); goto on; f(); on: print(1);"
        graph = self.graph("icfg", source)
        self.assertEqual(arrows(graph, "call"), {("<top>:B0.1", "call", "f:B0")})
        self.assertIn(("<top>:B1", "summary", "<top>:B0.2"), arrows(graph))


class Targets(GraphTest):
    """Each program also has a decoy that a cruder analysis would link."""

    def callees(self, source, caller="<top>"):
        graph = self.graph("icfg", source + "\nfunc decoy() {} var kept := [decoy];", "--calls")
        self.assertNotIn("unexpected", self.text("icfg", source, "--counts", "--no-summary"))
        node = next(f for f in graph["functions"] if f["name"] == caller)
        return {edge["to"] for edge in node["edges"]}

    def test_functions_travel_through_every_kind_of_place(self):
        for use in [
            "var v := f; v();",
            "[f][0]();",
            "var l := [0]; l[0] := f; l[0]();",
            "var l := []; push(l, f); pop(l)();",
            "var l := []; var p := push; p(l, f); l[0]();",
            "list(2, f)[1]();",
            "([] + [f])[0]();",
            "slice([f], 0, 1)[0]();",
            "iter([f]).next()();",
            "for h in [f] { h(); }",
            "for h in iter([f]) { h(); }",
            'var m := map(); m["k"] := f; m["k"]();',
            'var l := split("a"); l[0] := f; l[0]();',
            "var l := args(); push(l, f); l[0]();",
            "var l := [f]; weak(l).get()[0]();",
            "var v; var r := &v; *r := f; v();",
            "{ var v; var r := &v; *&*r := f; v(); }",
            "var l := [0]; var r := &l[0]; *r := f; l[0]();",
            "var o := new Box(); o.held := f; o.held();",
            "var o := new Box(); *&o.held := f; (o.held)();",
            "var a := new Box(), b := new Box(); a.held := f; b.held := g; a.held();",
            "var a := [f], b := [g]; a[0]();",
        ]:
            with self.subTest(use):
                source = "func f() {} func g() {} class Box { var held; }\n" + use
                self.assertEqual(self.callees(source), {"f"})

    def test_a_closure_stores_to_what_it_captures(self):
        source = "func f() {} func a() { var v; func set() { v := f; } set(); v(); } a();"
        self.assertEqual(self.callees(source, "a"), {"a.set", "f"})

    def test_two_generators_in_two_loops_are_not_cross_linked(self):
        source = """func a() { yield 1; } func b() { yield 2; }
                    for x in a() { print(x); } for y in b() { print(y); }"""
        resumed = {(f, t.split(":")[0]) for f, _, t in arrows(self.graph("icfg", source), "resume")}
        self.assertEqual(resumed, {("<top>:B1", "a"), ("<top>:B4", "b")})

    def test_a_method_is_found_for_the_classes_that_arrive(self):
        source = """class A { func m() {} } class B : A { func m() {} } class C : A {}
                    class D { func m() {} }
                    var d := new D(); for o in [new B(), new C()] { o.m(); }"""
        self.assertEqual(self.callees(source), {"A.m", "B.m"})

    def test_super_follows_the_order_of_the_instance(self):
        classes = """class A { func m() {} } class B : A { func m() { super.m(); } }
                     class C : A { func m() { super.m(); } } class D : B, C {}"""
        self.assertEqual(self.callees(classes + "new D().m();", "B.m"), {"C.m"})
        self.assertEqual(self.callees(classes + "new B().m();", "B.m"), {"A.m"})

    def test_iter_is_called_once(self):
        source = """class Inner { func iter() {} func next() { return done; } }
                    class Outer { func iter() { return new Inner(); } func next() {} }
                    for x in new Outer() {}"""
        self.assertEqual(self.callees(source), {"Outer.iter", "Inner.next"})

    def test_the_wrong_number_of_arguments_enters_nothing(self):
        source = "func f() {} func g(x) {} var l := [f, g]; l[0]();"
        self.assertEqual(self.callees(source), {"f"})

    def test_code_that_nothing_calls_has_targets_but_gives_none(self):
        source = """func f() {} func g() {} func apply(h) { h(); } func unused() { apply(g); }
                    class C { func a() { this.b(); } func b() {} } apply(f);"""
        self.assertEqual(self.callees(source, "apply"), {"f"})
        self.assertEqual(self.callees(source, "unused"), {"apply"})
        self.assertEqual(self.callees(source, "C.a"), {"C.b"})

    def test_lists_that_all_hold_each_other_are_still_followed(self):
        source = "func f() {} var l := [f];" + "l := [l] + l;" * 3000 + "pop(l)();"
        graph = self.graph("icfg", source, "--calls")
        self.assertEqual(graph["functions"][0]["edges"], [{"to": "f", "kind": "call"}])

    def test_instances_that_all_hold_each_other_take_little_memory(self):
        source = """class N { var link; func init(n) { this.link := n; }
                              func go() { if this.link != nil { this.link.go(); } } } var n;"""
        source += "n := new N(n);" * 20000 + "n.go();"
        limit = None if "ITE_SANITIZED" in os.environ else limit_memory
        text = self.text("icfg", source, "--calls", preexec_fn=limit)
        self.assertIn("N.go\n       call -> N.go\n", text)

    def test_a_long_chain_of_calls(self):
        count = 5000
        source = "".join(f"func f{i}(h) {{ f{i + 1}(h); }}\n" for i in range(count))
        source += f"func f{count}(h) {{ h(); }} func last() {{}} f0(last);"
        self.assertIn(f"f{count}\n       call -> last\n", self.text("icfg", source, "--calls"))


# Statements on the variables {a}, {b} and {c} that check the types of what those hold.
MOVES = [
    "{a} := {b};",
    "{a} := f{n};",
    "{a} := {builtin};",
    "{a} := done;",
    "{a} := [{b}, {c}];",
    "{a} := list(1, {b});",
    "{a} := new C{n}({b});",
    "{a} := &{b};",
    "{a} := func(p) {{ {b} := p; return {c}; }};",
    "{a} := func(p) {{ yield p; yield {b}; }};",
    'if type({b}) == "func" {{ {a} := {b}({c}); }}',
    'if type({b}) == "list" {{ {a} := {b}[0]; push({b}, {c}); }}',
    'if type({b}) == "list" {{ {a} := slice({b}, 0, 1) + [{c}]; }}',
    'if type({b}) == "list" {{ {a} := &{b}[0]; }}',
    'if type({b}) == "list" {{ {a} := iter({b}); }}',
    'if type({b}) == "list" {{ {a} := weak({b}).get(); }}',
    'if type({b}) == "ref" {{ {a} := *{b}; *{b} := {c}; }}',
    'if type({b}) == "generator" || type({b}) == "iterator" {{ {a} := {b}.next(); }}',
    'if type({b})[0] == "C" {{ {a} := {b}.m({c}); }}',
    'if type({b})[0] == "C" {{ {a} := &{b}.held; }}',
    'if type({b})[0] == "C" || type({b}) == "generator" {{ for i in {b} {{ {a} := i; }} }}',
]


def shuffling_program(seed):
    """A program that passes functions and objects around at random, and calls what turns up."""
    dice = random.Random(seed)

    def moves(count, *names):
        return " ".join(
            dice.choice(MOVES).format(
                n=dice.randrange(3),
                builtin=dice.choice(["type", "print"]),
                **dict(zip("abc", dice.choices(["u", "v", "w", *names], k=3), strict=True)),
            )
            for _ in range(count)
        )

    # Short programs leave the analysis little slack in which a missing rule could hide.
    calls = "".join(f'if type({name}) == "func" {{ {name}(f2); }}' for name in "uvwyz")
    return f"""var u := func(p) {{}}, v := [func(p) {{}}], w := new C0(func(p) {{}});
        func f0(x) {{ {moves(2, "x")} return x; }}
        func f1(x) {{ yield x; {moves(2, "x")} yield u; }}
        func f2(x) {{ return v; }}
        class C0 {{ var held; func init(x) {{ this.held := x; }}
                    func m(x) {{ return this.held; }}
                    func next() {{ var x := this.held; this.held := done; return x; }} }}
        class C1 : C0 {{ func m(x) {{ {moves(1, "x")} return super.m(x); }}
                         func iter() {{ yield this.held; }} }}
        class C2 : C1, C0 {{ func finalize() {{ w := this.held; }}
                             func iter() {{ return new C0(this.held); }} }}
        {{ var y := f0, z := func(p) {{ return p; }};
           for round in range(3) {{ {moves(8, "y", "z")} gc(); {calls} }} }}"""


class ManyClosures(GraphTest):
    def test_two_crowds_of_closures_stay_apart(self):
        """Their numbers alternate, over several words of a bit vector."""
        lines = [f"func {name}(f) {{ return f; }}" for name in "ab"]
        for i in range(200):
            name = "ab"[i % 2]
            lines.append(f"func {name}{i}(g) {{ return g; }} {name}({name}{i})({name}{i});")
        lines += [f"func use_{x}() {{ {x}(nil)(nil)(nil); }} use_{x}();" for x in "ab"]
        found = arrows(self.graph("icfg", "\n".join(lines)))
        for first, name in enumerate("ab"):
            self.assertEqual(
                {to for source, _, to in found if source.startswith(f"use_{name}:")}
                - {to for _, kind, to in found if kind != "call"},
                {f"{name}:B0", *(f"{name}{i}:B0" for i in range(first, 200, 2))},
            )


class Soundness(GraphTest):
    """A run adds each transfer that the graph lacks as an `unexpected` edge."""

    def test_every_transfer_of_every_program_is_an_edge(self):
        for path in programs("tests/conformance", "tests/language", "examples"):
            lines = path.read_bytes().decode(errors="replace").split("// input: ")[1:]
            typed = "".join(line.split("\n")[0] + "\n" for line in lines)
            for graph in (["cfg"], ["icfg", "--no-summary"]):
                with self.subTest(path=path, graph=graph):
                    options = ["--counts", "--brief", "--format=text", "--max-steps=20000"]
                    result = self.ite(*graph, path, *options, stdin=typed, status=None)
                    self.assertIn(result.returncode, (0, 1, 4), result.stderr)
                    self.assertIn("edges ran", result.stdout)
                    self.assertNotIn("unexpected)", result.stdout)

    def test_random_programs_that_pass_functions_around(self):
        for seed in range(int(os.environ.get("ITE_SEEDS", "300"))):
            options = ["--counts", "--no-summary", "--brief", "--max-steps=5000"]
            text = self.text("icfg", shuffling_program(seed), *options, status=None)
            self.assertIn("edges ran", text)
            self.assertNotIn("unexpected", text, f"seed {seed}")
