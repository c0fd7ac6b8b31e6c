"""Every collector runs every test program, and keeps the promises that tell it from the others."""

import json

from support import ROOT, CommandTest

COLLECTORS = [
    "mark-sweep",
    "copying",
    "generational",
    "incremental",
    "concurrent",
    "conservative",
    "refcount",
    "refcount-cycles",
    "pools",
    "manual",
]

CHAIN = """
func build(n) { var chain; for i in range(n) { chain := [chain]; } return weak(chain); }
var w := build(1000000);
gc();
print(w.get());
"""

RINGS = "for i in range(20000) { var ring := [nil]; ring[0] := ring; }"
RINGS_IN_CALLS = "func f() { var ring := [nil]; ring[0] := ring; } for i in range(20000) { f(); }"


class Collectors(CommandTest):
    def run_under(self, collector, source, *options, status=0):
        return self.ite("run", "-", "--gc", collector, *options, stdin=source, status=status)

    def fitting(self, source):
        """The collectors under which the program stays within a small heap."""
        statuses = {
            name: self.run_under(name, source, "--max-heap=64K", status=None).returncode
            for name in COLLECTORS
        }
        self.assertLessEqual(set(statuses.values()), {0, 4})
        return {name for name, status in statuses.items() if status == 0}

    def test_every_program_under_every_collector_with_the_heap_checker(self):
        paths = [
            path
            for folder in ("tests/language", "tests/conformance", "examples")
            for path in sorted((ROOT / folder).rglob("*.ite"))
            if "assignments" not in path.parts
        ]
        for collector in COLLECTORS:
            result = self.ite("test", "--gc", collector, "--gc-stress", *paths, status=None)
            self.assertEqual(result.returncode, 0, f"{collector}\n{result.stdout}")

    def test_a_list_linked_a_million_deep_is_dropped(self):
        for collector in COLLECTORS[:-1]:
            self.assertEqual(self.run_under(collector, CHAIN).stdout, "nil\n", collector)

    def test_which_garbage_each_collector_gets_rid_of(self):
        everyone = set(COLLECTORS)
        self.assertEqual(self.fitting(RINGS), everyone - {"refcount", "pools", "manual"})
        self.assertEqual(self.fitting(RINGS_IN_CALLS), everyone - {"refcount", "manual"})
        freed = "func f(i) { var l := [str(i)]; free(l); } for i in range(20000) { f(i); }"
        self.assertEqual(self.fitting(freed), everyone)
        self.assertEqual(self.fitting("var l := []; while true { push(l, [1]); }"), set())

    def test_a_counting_collector_holds_no_garbage(self):
        def peak(collector):
            source = "for i in range(20000) { [i]; }"
            result = self.run_under(collector, source, "--stats", "--diagnostics=json")
            return json.loads(result.stderr)["peak_heap"]

        self.assertLess(100 * peak("refcount"), peak("mark-sweep"))

    def test_many_weak_references_die_one_by_one(self):
        source = """
            func f() {
                var kept := [], weaks := [];
                for i in range(50000) { push(kept, [i]); push(weaks, weak(kept[i])); }
                while len(kept) > 10 { pop(kept); }
                gc();
                var alive := 0;
                for w in weaks { if w.get() != nil { alive += 1; } }
                return alive;
            }
            print(f());
        """
        for collector in COLLECTORS[:-2]:
            self.assertEqual(self.run_under(collector, source).stdout, "10\n", collector)


class Conservative(CommandTest):
    def survives(self, source, collector="conservative"):
        source += " gc(); print(w.get() != nil);"
        return self.ite("run", "-", "--gc", collector, stdin=source).stdout == "true\n"

    def test_an_int_keeps_the_object_that_it_points_into(self):
        start = "class C { var f; } var w := weak(new C()), n := "
        words = [10**9 - 1, 10**9, 10**9 + 39, 10**9 + 40, 10**9 + 99999, -1, 2**63 - 1]
        kept = [word for word in words if self.survives(f"{start}{word};")]
        self.assertEqual(kept, [10**9, 10**9 + 39])
        self.assertFalse(self.survives(f"{start}{10**9};", "mark-sweep"))
        self.assertFalse(self.survives(f"{start}[{10**9}];"), "objects are scanned exactly")

    def test_a_large_object_has_an_address_too(self):
        fields = ", ".join(f"f{i}" for i in range(40))
        start = f"class C {{ var {fields}; }} var w := weak(new C()), n := "
        self.assertTrue(self.survives(f"{start}{10**15 + 663};"))
        self.assertFalse(self.survives(f"{start}{10**15 + 664};"))

    def test_a_stale_slot_keeps_its_object_until_the_call_returns(self):
        block = "{ var stale := [1]; w := weak(stale); }"
        self.assertTrue(self.survives(f"var w; {block}"))
        self.assertFalse(self.survives(f"var w; func f() {{ {block} }} f();"))


class Concurrent(CommandTest):
    def test_runs_are_the_same_with_the_thread_and_in_turns_and_in_every_tier(self):
        def run(command, *flags):
            program = ROOT / "tests/threads/busy_heap.ite"
            return self.ite(command, program, "--gc=concurrent", *flags)

        runs = [
            run("run", "--stats", "--diagnostics=json", *flags)
            for flags in ([], ["--jit=off"], ["--no-fuse"])
        ]
        in_turns = json.loads(run("heap", "--format=json").stdout)
        self.assertGreater(in_turns["freed"], 50000)
        for result in runs:
            self.assertEqual(result.stdout, in_turns["output"])
            for key in ("steps", "collections", "peak_heap"):
                self.assertEqual(json.loads(result.stderr)[key], in_turns[key], key)

    def test_a_step_limit_stops_at_one_place_whoever_marks(self):
        source = """
            var kept := list(30000, nil);
            for i in range(30000) { kept[i] := [i]; }
            while true { write("."); list(400, 0); }
        """
        flags = ["--gc=concurrent", "--max-steps=150000"]
        threaded = self.ite("run", "-", *flags, stdin=source, status=4)
        self.assertIn("more work than", threaded.stderr)
        in_turns = self.ite("heap", "-", *flags, "--format=json", stdin=source, status=4)
        self.assertEqual(len(json.loads(in_turns.stdout)["output"]), len(threaded.stdout))


class Manual(CommandTest):
    def errors(self, source, status=1):
        return self.ite("run", "-", "--gc=manual", stdin=source, status=status).stderr

    def test_every_use_after_free_names_both_places(self):
        start = "class C { var f; func m() {} }\nvar l := [1], o := new C(), m := map();\n"
        start += "var r := &l[0], it := iter(l), outer := [[m]], c := new C(); c.f := len;\n"
        start += "free(l); free(o); free(m);\n"
        uses = ["l[0]", "l[0] := 1", "len(l)", "l + []", "l == nil", "*r", "it.next()", "c.f(l)"]
        uses += ["for x in l {}", "o.f", "o.f := 1", "o.m()", "m[1] := 1", "print(outer)"]
        for use in uses:
            self.assertRegex(
                self.errors(start + use),
                r":5:\d+: error: use after free: this \w+ was made at line 2, .* freed at line 4",
                use,
            )

    def test_a_list_freed_during_its_loop(self):
        self.assertIn("after free", self.errors("var l := [1, 2]; for x in l { free(l); }"))

    def test_a_second_free(self):
        self.assertIn(
            "freed twice: this list was made at line 1, column 10, and freed at line 2, column 1",
            self.errors("var l := [];\nfree(l);\ngc();\nfree(l);"),
        )

    def test_a_dangling_reference_may_be_copied_and_a_weak_one_is_cleared(self):
        source = "var l := [], w := weak(l); free(l); var k := l; assert(w.get() == nil);"
        self.assertEqual(self.errors(source, status=0), "")

    def test_leaks_are_listed_by_where_they_were_made(self):
        leaks = self.errors("for i in range(3) { [i]; }\nfree([]);\nvar m := map();", status=0)
        self.assertEqual(leaks.count("warning"), 2)
        self.assertIn(":1:21: warning: leak: 3 list objects made here were never freed", leaks)
        self.assertIn(":3:10: warning: leak: 1 map object made here was never freed", leaks)
