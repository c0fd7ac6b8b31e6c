"""`ite heap`: the log, the heap at one step, the map, why an object lives, and the comparison."""

import re
import xml.etree.ElementTree as ET

from support import ROOT, CommandTest

EXAMPLES = ROOT / "examples" / "heap"
ZOO = ROOT / "tests" / "data" / "heap" / "zoo.ite"
TRACING = ["mark-sweep", "copying", "generational", "incremental", "concurrent"]
COLLECTORS = [*TRACING, "conservative", "refcount", "refcount-cycles", "pools", "manual"]
# Too long to draw, and too small to start a collection.
CHAIN = "var chain := nil;\nfor (var i := 0; i < 1500; i += 1) { chain := [chain]; }\n"


def numbers(action):
    return sorted(item["number"] for item in action["objects"])


class HeapTest(CommandTest):
    def heap(self, name, *options, **settings):
        path = EXAMPLES / f"{name}.ite" if isinstance(name, str) and "." not in name else name
        return self.ite_json("heap", path, *options, **settings)

    def texts_in_picture(self, *arguments, **settings):
        result = self.ite("heap", *arguments, "--format", "svg", **settings)
        svg = ET.fromstring(result.stdout)
        return [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]


class Log(HeapTest):
    def test_a_collection_names_its_roots_and_what_it_marked_and_freed(self):
        report = self.heap("cycle")
        self.assertEqual([report[key] for key in ("collections", "allocated", "freed")], [1, 5, 2])
        [entry] = report["log"]
        self.assertEqual((entry["cause"], entry["line"]), ("the program called gc()", 19))
        self.assertEqual([root["name"] for root in entry["roots"]["objects"]], ["kept", "watch"])
        self.assertEqual(numbers(entry["marked"]), [1, 2, 5])
        self.assertEqual(numbers(entry["cleared"]), [5])
        self.assertEqual(
            entry["freed"]["objects"][0], {"number": 3, "type": "Node", "line": 13, "col": 13}
        )
        self.assertEqual(entry["heap_before"] - entry["heap_after"], entry["freed"]["bytes"])
        self.assertEqual(report["output"], "freed: true\n")

    def test_only_counting_leaks_a_cycle_through_gc(self):
        for collector in [*TRACING, "refcount-cycles", "refcount"]:
            garbage = self.heap("cycle", "--gc", collector)["garbage"]["objects"]
            self.assertEqual(garbage, 2 if collector == "refcount" else 0, collector)

    def test_generations(self):
        log = self.heap("generations", "--gc", "generational", "--gc-stress")["log"]
        self.assertEqual([numbers(entry["promoted"]) for entry in log if entry["step"] == 3], [[1]])
        self.assertEqual({entry["kind"] for entry in log if "kind" in entry}, {"minor"})
        [barrier] = [entry for entry in log if "kind" not in entry]
        self.assertEqual((barrier["line"], numbers(barrier["remembered"])), (14, [1]))
        self.assertEqual(self.heap("cycle", "--gc", "generational")["log"][0]["kind"], "major")

    def test_a_pool_dies_outside_any_collection(self):
        report = self.heap("pools", "--gc", "pools")
        moved, died = report["log"]
        self.assertEqual((numbers(moved["moved"]), numbers(died["freed"])), ([3], [1, 2]))
        self.assertEqual((report["collections"], report["garbage"]["objects"]), (0, 2))

    def test_a_yield_is_not_the_end_of_a_call(self):
        self.write("p.ite", "func g() { [2]; yield 1; } var x := g(); x.next();")
        text = self.ite("heap", "p.ite", "--gc", "pools").stdout
        self.assertIn("A generator has paused", text)
        self.assertNotIn("A call has ended", text)

    def test_the_books_balance_and_listening_changes_nothing(self):
        for collector in COLLECTORS:
            options = ["--gc", collector, "--gc-stress"]
            with self.subTest(collector):
                report = self.heap(ZOO, *options, "--all")
                left = report["live"]["objects"] + report["garbage"]["objects"]
                self.assertEqual(report["allocated"], report["freed"] + left)
                self.assertEqual(report["freed"], sum(e["freed"]["count"] for e in report["log"]))
                run = self.ite("run", ZOO, *options, "--stats")
                self.assertEqual(report["output"], run.stdout)
                self.assertIn(f"steps: {report['steps']}\n", run.stderr)
                self.assertIn(f"collections: {report['collections']}\n", run.stderr)
                self.assertIn(f"peak heap: {report['peak_heap']} bytes\n", run.stderr)

    def test_output_stands_between_the_entries(self):
        lines = self.ite("heap", EXAMPLES / "revival.ite").stdout.splitlines()
        marks = [line.split()[0] for line in lines if not line.startswith(" ")]
        self.assertEqual(marks, ["step", "|", "|", "|", "step", "At"])

    def test_a_long_log_is_cut_and_a_long_line_summarised(self):
        name = self.write("a.ite", CHAIN + "gc();\nfor i in range(150) { gc(); }")
        text = self.ite("heap", name).stdout
        self.assertIn("marked      1500 objects, by site: 1500 list at 2:47", text)
        self.assertIn("the first 100 of 151 entries", text)
        self.assertEqual(self.heap(name)["omitted"], 51)

    def test_a_failed_run_still_gives_its_report(self):
        self.ite("heap", EXAMPLES / "dangling.ite", "--gc", "manual", "-o", "a.json", status=1)
        self.assertIn('"status": 1', (self.folder / "a.json").read_text())
        self.assertEqual(self.heap("holes", "--max-steps", 9, status=4)["steps"], 9)


class Objects(HeapTest):
    def test_before_and_after_a_collection(self):
        before, after = (self.heap("cycle", "--at", step)["objects"] for step in (11, 12))
        self.assertEqual([o["number"] for o in before if o["state"] == "garbage"], [3, 4])
        self.assertEqual(before[4]["references"], [{"name": "", "to": 3, "weak": True}])
        self.assertEqual([o["number"] for o in after], [1, 2, 5])

    def test_frames_generators_and_keys_hold_objects(self):
        step = self.heap(ZOO)["log"][0]["step"]
        report = self.heap(ZOO, "--at", step)
        holders = {(root["holder"], root["name"]) for root in report["roots"]}
        self.assertLessEqual({("static", "paused"), ("fill", "scratch")}, holders)
        held = {o["type"]: [r["name"] for r in o["references"]] for o in report["objects"]}
        self.assertEqual(held["map"], ['"<b>0"', "(key)"])
        self.assertIn("items", held["generator"])

    def test_live_is_what_a_collection_keeps(self):
        for entry in self.heap(ZOO, "--gc-stress")["log"][-3:]:
            objects = self.heap(ZOO, "--gc-stress", "--at", entry["step"])["objects"]
            if entry["finalized"]["count"] == 0:
                live = [o["number"] for o in objects if o["state"] == "live"]
                self.assertEqual(live, numbers(entry["marked"]))

    def test_an_object_has_one_number_under_every_collector(self):
        name = self.write(
            "a.ite", "var a := [];\nfor i in range(200) { push(a, i); }\nvar b := [];"
        )
        for collector in COLLECTORS:
            last = self.heap(name, "--gc", collector, "--at", 9999)["objects"][-1]
            self.assertEqual((last["number"], last["line"]), (3, 3), collector)

    def test_why_gives_the_shortest_path(self):
        name = self.write("a.ite", "var far := [[[[]]]];\nvar near := [0, far[0][0][0]];")
        why = self.heap(name, "--why", 1)["why"]
        self.assertEqual(why["path"], [{"name": "near", "to": 5}, {"name": "1", "to": 1}])

    def test_a_weak_reference_is_no_reason_to_live(self):
        why = self.heap("cycle", "--gc", "refcount", "--why", 3)["why"]
        self.assertEqual((why["state"], why["path"]), ("garbage", []))

    def test_sites_count_a_list_with_its_storage(self):
        report = self.heap("forgetful_stack", "--sites")
        self.assertEqual(report["sites"][0]["live"], {"objects": 3, "bytes": 3 * (32 + 24 + 1600)})
        self.assertEqual(sum(s["live"]["bytes"] for s in report["sites"]), report["live"]["bytes"])

    def test_a_large_heap_is_summarised_and_says_so(self):
        name = self.write("a.ite", CHAIN)
        self.assertIn("summarised by site", self.ite("heap", name, "--at", 4500).stdout)
        self.assertIn("1500 × list", self.texts_in_picture(name))
        self.assertIn("... 1492 more", self.ite("heap", name, "--why", 1).stdout)
        self.assertIn("0, then 1492 more", self.texts_in_picture(name, "--why", 1))
        self.assertEqual(len(self.heap(name, "--at", 10**6, "--all")["objects"]), 1500)

    def test_the_picture_dashes_weak_arrows_and_greys_garbage(self):
        dot = self.ite("heap", EXAMPLES / "cycle.ite", "--at", 11, "--format", "dot").stdout
        self.assertEqual(
            re.findall(r'"(\w+)":p0:e -> "(\w+)".*dashed', dot), [("object5", "object3")]
        )
        self.assertEqual(re.findall(r'id="object(\d)", fontcolor="#707070"', dot), ["3", "4"])

    def test_the_picture_tells_old_from_young(self):
        options = ["--gc", "generational", "--gc-stress", "--at", 6, "--format", "dot"]
        dot = self.ite("heap", EXAMPLES / "generations.ite", *options).stdout
        labels = re.findall(r"#\d (\w+)</b>.* bytes, (\w+)", dot)
        self.assertEqual(labels, [("Shelf", "old"), ("Book", "young")])

    def test_text_stays_text_in_every_picture(self):
        name = self.write("a.ite", 'var m := map();\nm["<&\\"]\\\\N"] := ["<i>" + "\\u{1b}"];')
        self.assertIn(r'"<i>\u{1B}"', self.texts_in_picture(name))
        self.assertIn(r'["<i>" + "\u{1b}"]', self.texts_in_picture(name, "--sites"))

    def test_wrong_usage(self):
        for options, message in [
            (["--why", 3], "#3 is freed by then"),
            (["--why", 6], "there is no object #6"),
            (["--at", 0], "steps count from 1"),
            (["--compare", "--map"], "do not go together"),
        ]:
            result = self.ite("heap", EXAMPLES / "cycle.ite", *options, status=2)
            self.assertIn(message, result.stderr)
        self.assertIn(
            "ends with step 15", self.ite("heap", EXAMPLES / "cycle.ite", "--at", 99).stderr
        )


class Map(HeapTest):
    def offsets(self, collector):
        report = self.heap("holes", "--map", "--gc", collector)
        contents = [piece for region in report["regions"] for piece in region["contents"]]
        return report["fragmentation"], [(piece["number"], piece["offset"]) for piece in contents]

    def test_copying_closes_the_holes(self):
        self.assertEqual(self.offsets("mark-sweep"), (67, [(3, 80), (6, 200), (9, 320), (12, 440)]))
        self.assertEqual(self.offsets("copying"), (0, [(12, 0), (9, 40), (6, 80), (3, 120)]))
        self.assertEqual(self.texts_in_picture(EXAMPLES / "holes.ite", "--map").count("hole"), 8)

    def test_every_collector_gives_the_same_bytes_twice(self):
        for collector in COLLECTORS:
            options = [
                ZOO,
                "--map",
                "--gc",
                collector,
                "--gc-stress",
                "--at",
                25,
                "--format",
                "dot",
            ]
            self.assertEqual(self.ite("heap", *options).stdout, self.ite("heap", *options).stdout)

    def test_a_large_heap_is_sliced(self):
        text = self.ite("heap", self.write("a.ite", CHAIN), "--map", "--gc", "copying").stdout
        self.assertEqual(re.findall(r"\[(.*)\]", text), ["#" * 64, "." * 64])

    def test_slices_show_a_minority_at_its_share(self):
        self.write(
            "a.ite",
            "class C { var next; }\nvar kept;\nfor i in range(3000) {\n"
            "var c := new C(); if i % 4 == 0 { c.next := kept; kept := c; } }",
        )
        strips = re.findall(r"\[(.*)\]", self.ite("heap", "a.ite", "--map").stdout)
        self.assertAlmostEqual(strips[2].count("#"), 64 / 4, delta=1)
        self.assertIn("summarised", " ".join(self.texts_in_picture("a.ite", "--map")))


class Mistakes(HeapTest):
    KEPT = (
        (1, "population = 1000000008"),
        (2, "population = 1000000008"),
        (4, "third (out of scope)"),
    )

    def test_the_log_names_each_object_and_its_word(self):
        for stress in ([], ["--gc-stress"]):
            kept = self.heap("mistaken", "--gc=conservative", *stress)["log"][-1]["mistaken"]
            self.assertEqual(tuple((o["number"], o["name"]) for o in kept["objects"]), self.KEPT)

    def test_so_do_the_objects_and_their_picture(self):
        objects = self.heap("mistaken", "--gc=conservative", "--at=11")["objects"]
        self.assertEqual(
            tuple((o["number"], o["kept_by"]) for o in objects if "kept_by" in o), self.KEPT
        )
        texts = self.texts_in_picture(EXAMPLES / "mistaken.ite", "--gc=conservative")
        self.assertLessEqual({"by mistake", "third (out of scope)"}, set(texts))

    def test_a_word_that_leads_to_a_live_object_is_no_harm(self):
        self.write("a.ite", "var kept := []; { var stale := kept; } gc();")
        self.assertNotIn("mistake", self.ite("heap", "a.ite", "--gc=conservative").stdout)


class Comparison(HeapTest):
    def compare(self, *arguments, **settings):
        rows = self.heap(*arguments, "--compare", **settings)["collectors"]
        return {row["collector"]: row for row in rows}

    def test_each_row_is_that_collector_s_own_run(self):
        rows = self.compare(ZOO)
        self.assertEqual(list(rows), COLLECTORS)
        for collector, row in rows.items():
            alone = self.heap(ZOO, "--gc", collector)
            for key in ("collections", "work", "longest_pause", "peak_heap", "freed", "garbage"):
                self.assertEqual(row[key], alone[key], (collector, key))

    def test_the_figures_tell_the_collectors_apart(self):
        rows = self.compare("die_young", "--max-heap", "256K")
        usual = rows["mark-sweep"]
        self.assertLess(2 * rows["generational"]["work"], usual["work"])
        self.assertLess(2 * rows["incremental"]["longest_pause"], usual["longest_pause"])
        self.assertLess(2 * rows["refcount"]["peak_heap"], usual["peak_heap"])
        self.assertEqual(max(high for _, high in usual["heap_sizes"]), usual["peak_heap"])

    def test_all_read_the_same_input(self):
        name = self.write("a.ite", "for i in range(int(read_line())) { [i]; }")
        self.assertEqual(
            {row["allocated"] for row in self.compare(name, stdin="7\n").values()}, {8}
        )

    def test_failures_and_other_output_are_pointed_out(self):
        self.assertIn("use after free", self.compare("dangling")["manual"]["error"])
        self.assertIn(
            "Under refcount the output differs from that under mark-sweep.",
            self.ite("heap", EXAMPLES / "cycle.ite", "--compare").stdout,
        )
        self.ite("heap", self.write("a.ite", "pop([]);"), "--compare", status=1)

    def test_a_run_that_ends_early_has_a_short_row(self):
        self.write("p.ite", "func f() { var a := [0]; a[0] := a; } for i in range(300) { f(); }")
        text = self.ite("heap", "p.ite", "--compare", "--max-heap", "4K", status=None).stdout
        rows = dict(re.findall(r"^(\S+) +([▁-█]+)$", text, re.MULTILINE))
        self.assertEqual((len(rows["mark-sweep"]), len(rows["refcount"])), (60, 10))

    def test_the_chart(self):
        texts = self.texts_in_picture(EXAMPLES / "holes.ite", "--compare")
        self.assertIn("67%", texts)
        self.assertIn("heap size over time", texts)
