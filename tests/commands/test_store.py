"""`persistent()` and `--store`."""

import json
import os
import resource
import signal
import subprocess
import unittest

import jsonschema
from support import ITE, ROOT, CommandTest
from test_collectors import COLLECTORS

SAMPLE = ROOT / "tests/formats/store-1.json"
SCHEMA = json.loads((ROOT / "docs/schemas/store.schema.json").read_text())
CLASSES = "class Named { var name; } class Node : Named { var next; } var p := persistent();\n"
EVERYTHING = r"""
var a := new Node(), b := new Node(), long := "", table := map();
a.name := "a"; a.next := b; b.next := a;
for i in range(70) { long += "é"; }
for key in [3, "z", -1, long, "3"] { table[key] := key; }
remove(table, 3); table[3] := table;
p["ring"] := [a, b, a];
p["table"] := table;
p["ints"] := [0, -9223372036854775808, 9223372036854775807, 9007199254740992, 9007199254740993];
p["floats"] := [1.0, -0.0, 0.1 + 0.2, 5e-324, 1.7976931348623157e308, 1.0 / 0, -1.0 / 0, 0.0 / 0];
p["others"] := [nil, true, false, done, range(9, 0, -2), [], map(), "", "\"\\\n" + chr(0), long];
p[7] := p;
"""
LOOK = """
var ring := p["ring"], t := p["table"];
print(keys(p), p[7] == p, ring[0] == ring[2], ring[0].next.next == ring[0], ring[1] != ring[0]);
print(ring[0].name, ring[1].name, type(ring[1]), keys(t), t[3] == t, t["3"]);
print(p["ints"], p["floats"], p["others"]);
"""
COUNT = 'var p := persistent(); p["n"] := ite(has(p, "n"), p["n"], 0) + 1; print(p["n"]);\n'


def store_text(*objects, **members):
    return json.dumps({"format": "ite-store", "version": 1, "objects": objects, **members})


class StoreTest(CommandTest):
    def run_with_store(self, source, *flags, command="run", **settings):
        self.write("p.ite", source)
        return self.ite(command, "p.ite", "--store", "s.json", *flags, **settings)

    def stored(self):
        return (self.folder / "s.json").read_bytes()

    def refusal(self, source, *flags, status, **settings):
        """The message of a run that must leave the store, and the folder, as they were."""
        before = self.stored()
        result = self.run_with_store(source, *flags, status=status, **settings)
        self.assertEqual(self.stored(), before)
        self.assertEqual(sorted(os.listdir(self.folder)), ["p.ite", "s.json"])
        return result.stderr

    def start(self, program):
        pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        words = [ITE, "run", program, "--store", "s.json"]
        process = self.enterContext(subprocess.Popen(words, cwd=self.folder, text=True, **pipes))
        self.addCleanup(process.kill)
        return process


class Keeping(StoreTest):
    def test_without_a_store_the_map_is_empty_and_nothing_is_written(self):
        for _ in range(2):
            self.assertEqual(self.ite("run", "-", stdin=COUNT).stdout, "1\n")
        self.assertEqual(os.listdir(self.folder), [])

    def test_the_sample_is_what_is_written_and_fits_the_schema(self):
        self.run_with_store(CLASSES + EVERYTHING)
        self.assertEqual(self.stored(), SAMPLE.read_bytes())
        jsonschema.validate(json.loads(self.stored()), SCHEMA)

    def test_the_sample_comes_back_whole_under_every_collector_and_tier(self):
        expected = self.ite("run", "-", stdin=CLASSES + EVERYTHING + LOOK).stdout
        self.assertIn("[1.0, -0.0, 0.30000000000000004, 5e-324,", expected)
        self.write("s.json", SAMPLE.read_bytes())
        source = "func open() { persistent(); } open(); gc();" + CLASSES + LOOK
        ways = [["--gc", name, "--gc-stress"] for name in COLLECTORS]
        for flags in [*ways, ["--jit=always"], ["--no-fuse"], ["-O"]]:
            self.assertEqual(self.run_with_store(source, *flags).stdout, expected, flags)
            self.assertEqual(self.stored(), SAMPLE.read_bytes(), flags)

    def test_every_character_is_kept(self):
        loop = "for i in range(0x110000) { if i < 0xD800 || i > 0xDFFF { %s } }"
        start = "var p := persistent(), all := []; "
        self.run_with_store(
            start + 'p["all"] := all;' + loop % "if i % 16 == 15 || i < 999 { push(all, chr(i)); }"
        )
        codes = [
            i for i in range(0x110000) if (i % 16 == 15 or i < 999) and not 0xD800 <= i <= 0xDFFF
        ]
        self.assertEqual(json.loads(self.stored())["objects"][1]["list"], [chr(i) for i in codes])
        shown = self.run_with_store('for s in persistent()["all"] { print(ord(s)); }').stdout
        self.assertEqual([int(line) for line in shown.split()], codes)

    def test_a_file_that_another_tool_has_rewritten_means_the_same(self):
        rewritten = json.dumps(json.loads(SAMPLE.read_text()), sort_keys=True, indent="\t")
        self.write("s.json", "\ufeff" + rewritten.replace("\n", "\r\n"))
        self.run_with_store(CLASSES)
        self.assertEqual(self.stored(), SAMPLE.read_bytes())

    def test_fields_go_by_name_and_a_new_one_is_nil(self):
        self.run_with_store("class C { var a, b; } var c := persistent()[0] := new C(); c.b := 2;")
        source = """class C { var c, b, a; func init() { print("init"); } }
            var c := persistent()[0]; print(c.a, c.b, c.c);"""
        self.assertEqual(self.run_with_store(source).stdout, "nil 2 nil\n")

    def test_a_loaded_instance_is_finalized_once_it_is_dropped(self):
        mortal = 'class C { func finalize() { print("gone"); } }'
        self.assertEqual(
            self.run_with_store(mortal + "persistent()[0] := new C(); gc();").stdout, ""
        )
        dropped = self.run_with_store(mortal + "remove(persistent(), 0); gc();")
        self.assertEqual(dropped.stdout, "gone\n")

    def test_persistent_objects_are_no_leaks(self):
        source = "persistent()[0] := [[]];\nvar lost := map();"
        leaks = self.run_with_store(source, "--gc=manual").stderr
        self.assertEqual((leaks.count("leak:"), leaks.count("p.ite:2:")), (1, 1))

    def test_the_optimiser_and_the_icfg_expect_instances_that_no_new_has_made(self):
        classes = "class A { func f() { return 1; } } class B { func f() { return 2; } }"
        self.run_with_store(classes + "persistent()[0] := new B();")
        source = classes + "var p := persistent(); p[1] := new A(); print(p[0].f());"
        self.assertEqual(self.run_with_store(source, "-O").stdout, "2\n")
        facts = self.ite("analyze", "points-to", "p.ite").stdout
        self.assertIn("object@store[] -> B@store", facts)

    def test_a_long_string_is_written_once(self):
        source = 'var s := "ab"; for i in range(15) { s += s; } persistent()[0] := list(1000, s);'
        self.run_with_store(source)
        self.assertLess(len(self.stored()), 100000)

    def test_a_link_is_followed_and_the_mode_stays(self):
        (self.folder / "s.json").symlink_to("real.json")
        self.run_with_store(COUNT)
        (self.folder / "real.json").chmod(0o600)
        self.assertEqual(self.run_with_store(COUNT).stdout, "2\n")
        self.assertTrue((self.folder / "s.json").is_symlink())
        self.assertEqual((self.folder / "real.json").stat().st_mode & 0o777, 0o600)

    @unittest.skipIf(os.environ.get("ITE_SANITIZED"), "too slow under the sanitizers")
    def test_a_chain_of_a_million_objects(self):
        start = "class N { var next; } var p := persistent(), n := 0;"
        self.run_with_store(
            start
            + "p[0] := nil; for i in range(1000000) { n := new N(); n.next := p[0]; p[0] := n; }"
        )
        before = self.stored()
        count = "for (var at := p[0]; at != nil; at := at.next) { n += 1; } print(n);"
        self.assertEqual(self.run_with_store(start + count).stdout, "1000000\n")
        self.assertTrue(self.stored() == before)


class LosingNothing(StoreTest):
    def setUp(self):
        super().setUp()
        self.run_with_store(COUNT)

    def test_a_run_that_fails_or_hits_a_limit(self):
        self.refusal(COUNT + "pop([]);", status=1)
        self.refusal(COUNT + "print(", status=3)
        self.refusal(COUNT + "while true {}", "--max-steps=99", status=4)
        self.refusal(COUNT + "list(9999, 0);", "--max-heap=9K", status=4)
        self.refusal(COUNT, "--max-output=1", status=4)
        self.refusal(COUNT + "func f() { f(); } f();", status=4)

    @unittest.skipUnless(os.path.exists("/dev/full"), "no device is always full")
    def test_a_run_whose_output_is_lost(self):
        self.refusal(COUNT, "-o", "/dev/full", status=2)

    def test_a_program_that_never_asks_for_the_map(self):
        self.refusal("print(1);", status=0)

    def test_a_store_that_does_not_fit_into_the_heap(self):
        self.run_with_store("persistent()[0] := list(9999, 0);")
        self.assertIn("heap", self.refusal(COUNT, "--max-heap=9K", status=4))

    def test_a_killed_run_stops_no_later_one(self):
        self.write("p.ite", COUNT + "read_line();")
        for count, number in enumerate([signal.SIGTERM, signal.SIGKILL], start=2):
            process = self.start("p.ite")
            self.assertEqual(process.stdout.readline(), f"{count}\n")
            process.send_signal(number)
            self.assertEqual(process.wait(), -number)
            self.assertEqual(len(os.listdir(self.folder)), 2 + (number == signal.SIGKILL))
            self.assertEqual(self.ite("run", "p.ite", "--store", "s.json").stdout, f"{count}\n")
        self.assertEqual(len(os.listdir(self.folder)), 2)

    def test_a_full_disk(self):
        def allow_little():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        for length in (500, 50000):
            source = COUNT + f"p[0] := list({length}, 0);"
            message = self.refusal(source, status=2, preexec_fn=allow_little)
            self.assertIn("cannot write the store `s.json`: File too large", message)

    def test_runs_at_once_take_turns(self):
        self.write("p.ite", COUNT + "read_line();")
        first = self.start("p.ite")
        self.assertEqual(first.stdout.readline(), "2\n")
        others = [self.start("p.ite") for _ in range(8)]
        self.assertIn("| 2\n", self.ite("heap", "p.ite", "--store", "s.json").stdout)
        for process in [*others, first]:
            process.stdin.close()
        self.assertEqual(sorted(int(process.stdout.read()) for process in others), [*range(3, 11)])
        self.assertEqual(self.run_with_store(COUNT).stdout, "11\n")

    def test_a_lock_of_the_webassembly_build(self):
        (self.folder / ".s.json.ite-lock").mkdir()
        self.assertIn("remove `.s.json.ite-lock`", self.run_with_store(COUNT, status=2).stderr)

    def test_what_cannot_be_saved_is_named_with_its_path(self):
        start = "class C { var f; } func g() { yield 1; } var c := new C(), n := 0;"
        for value, kind in [
            ("(func(x) { return func() { return x; }; })(1)", "closure"),
            ("g", "function"),
            ("print", "function"),
            ("g()", "generator"),
            ("iter([])", "iterator"),
            ("&n", "ref"),
            ("&c.f", "ref"),
            ("weak(c)", "weak reference"),
            ("pool()", "pool"),
        ]:
            source = start + f'persistent()["a b"] := [0, c]; c.f := {value};'
            message = self.refusal(source, status=1)
            self.assertIn(f'cannot save the {kind} at `persistent()["a b"][1].f`', message)
        message = self.refusal("free(persistent()[1] := []);", "--gc=manual", status=1)
        self.assertIn("the freed list at `persistent()[1]`", message)
        self.assertIn("freed map", self.refusal("free(persistent());", "--gc=manual", status=1))

    def test_a_long_path_is_cut_in_the_middle(self):
        source = "var l := print; for i in range(99) { l := [l]; } persistent()[5] := l;"
        path = "persistent()[5]" + "[0]" * 5 + " ... 88 more ... " + "[0]" * 6
        self.assertIn(f"`{path}`", self.refusal(source, status=1))

    def test_a_missing_class_or_field(self):
        self.write("s.json", SAMPLE.read_bytes())
        for command in ("run", "orders"):
            message = self.refusal("print(1);", command=command, status=3)
            self.assertIn("holds the class `Node`, which the program lacks", message)
        message = self.refusal("class Node { var next; func name() {} }", status=3)
        self.assertIn("the field `Node.name`", message)

    def test_a_newer_store(self):
        self.write("s.json", store_text({"set": []}, version=2))
        self.assertIn("a store of version 2", self.refusal(COUNT, status=3))
        self.write("s.json", '{"objects": [{"set": []}], "version": 2, "format": "ite-store"}')
        self.assertIn("a store of version 2", self.refusal(COUNT, status=3))

    def test_a_store_that_is_cut_off_anywhere(self):
        whole = store_text({"map": [["k", {"object": 1}]]}, {"class": "C", "fields": {"f": 10}})
        for length in range(len(whole)):
            self.write("s.json", whole[:length])
            self.assertIn("store: ", self.refusal("class C { var f; }" + COUNT, status=3))

    def test_a_damaged_store(self):
        root = {"map": []}
        for text, reason in [
            ("print(1);", "not a store"),
            ('{"format": "ite-cfg", "version": 2}', "not a store"),
            (store_text(root) + "{}", "more follows"),
            (store_text(root, notes=[]), "nothing else"),
            (store_text(root, version="1"), "a version"),
            (store_text(), "must be a map"),
            (store_text({"list": []}), "must be a map"),
            (store_text({"map": [[1, {"object": 1}]]}), "object 0 refers to an object that is not"),
            (store_text({"map": [[1, {"object": -1}]]}), "not there"),
            (store_text({"map": [[1, 1], [1, 2]]}), "a key twice"),
            (store_text({"map": [["s", 1], [{"object": 1}, 2]]}, {"string": "s"}), "a key twice"),
            (store_text({"map": [[None, 1]]}), "neither an int nor a string"),
            (store_text({"map": [[1, 2**63]]}), "too big"),
            (store_text({"map": [[1, []]]}), "no value"),
            (store_text({"map": [[1, {"int": "1.5"}]]}), "no value"),
            (store_text({"map": [[1, "\ud800"]]}), "invalid Unicode"),
            (store_text(root, {"range": [1, 2, 0]}), "no range"),
            (store_text(root, {"range": []}), "no range"),
            (store_text({"map": [[1, {"object": 1}]]}, {"string": {"object": 1}}), "no string"),
            (store_text(root, {"list": [], "map": []}), "no kind of object"),
            (store_text(root, {"class": "C"}), "no kind of object"),
            (store_text(root, {}), "no kind of object"),
            (store_text({"map": [["@", 1]]}).encode().replace(b"@", b"\xe9"), "not UTF-8"),
            (store_text(root).encode("utf-16"), "not UTF-8"),
        ]:
            self.write("s.json", text)
            self.assertIn(reason, self.refusal(COUNT, status=3), text)

    def test_no_file_has_two_jobs(self):
        self.assertIn("would both write", self.refusal(COUNT, "-o", "./s.json", status=2))
        self.assertIn("is an input", self.refusal(COUNT, "--input", "s.json", status=2))
        self.assertIn("is an input", self.refusal(COUNT, "-o", "s.json", command="trace", status=2))
        self.assertIn("is an input", self.ite("p.ite", "--store", "./p.ite", status=2).stderr)
        self.assertEqual((self.folder / "p.ite").read_text(), COUNT)

    def test_a_store_that_cannot_be_written_is_refused_before_the_run(self):
        for path in (".", "-", "missing/s.json", "/dev/null"):
            self.assertEqual(self.ite("run", "p.ite", "--store", path, status=2).stdout, "", path)


class Watching(StoreTest):
    def test_the_tools_read_the_store_and_never_write_it(self):
        self.write("s.json", before := store_text({"map": [["n", 41233]]}))
        for command in ("trace", "orders", "heap", "step"):
            result = self.run_with_store(COUNT, command=command, stdin="continue\nback\ncontinue\n")
            self.assertIn("41234", result.stdout, command)
            self.assertNotIn("41235", result.stdout, command)
        self.assertIn("41234", self.run_with_store(COUNT, "--format=html", command="step").stdout)
        self.assertEqual(self.stored().decode(), before)

    def test_the_map_is_a_root(self):
        self.write("s.json", store_text({"map": [["k", {"object": 1}]]}, {"list": [5]}))
        source = "persistent(); gc();"
        report = json.loads(
            self.run_with_store(source, "--why=2", "--format=json", command="heap").stdout
        )
        self.assertEqual(
            report["roots"], [{"holder": "persistent", "name": "persistent()", "to": 1}]
        )
        self.assertEqual(report["why"]["state"], "live")
        commands = 'continue\nlocals\nprint persistent()["k"][0]\n'
        shown = self.run_with_store(source, command="step", stdin=commands).stdout
        self.assertIn('persistent() = {"k": [5]}', shown)
        self.assertIn('persistent()["k"][0] = 5', shown)

    def test_loaded_instances_are_shown_with_their_classes(self):
        classes = "class A {} class B {} "
        self.run_with_store(classes + "persistent()[0] := [new A(), new B()];")
        shown = self.run_with_store(classes + "persistent();", "--sites", command="heap").stdout
        self.assertIn("A at 1:23: persistent()", shown)
        self.assertIn("B at 1:23: persistent()", shown)

    def test_a_graded_program_reaches_no_store(self):
        self.write("t/a.ite", COUNT + "// options: --store s.json\n// expect: 1\n")
        result = self.ite("test", "t", status=None)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("--store", result.stdout + result.stderr)
        for command in (["test", "t"], ["grade", "t", "t"], ["measure", "t"]):
            self.assertIn("--store", self.ite(*command, "--store", "s.json", status=2).stderr)
        self.assertEqual(os.listdir(self.folder), ["t"])
