// Steps through collections in the heap pane, holds what it shows against `ite heap`, and checks the
// drawing that it shares with the objects pane.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";

import { ite, program, trace, useTab, writePage } from "./support.js";

const ZOO = "tests/data/heap/zoo.ite";
const COLLECTORS = [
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
];
const tab = useTab();
const { press, text, texts, count } = tab;

const report = (...words) => JSON.parse(ite(["heap", "--format", "json", ...words]).stdout);
const example = (name) => `examples/heap/${name}.ite`;

function open(file, words = [], view = "panes=heap") {
  return tab.open(file, view, words);
}

function lookAtHeap() {
  const numbered = (selector) => all(selector).filter((element) => element.dataset.number !== "0");
  const byNumber = (look) =>
    Object.fromEntries(numbered(".object").map((box) => [box.dataset.number, look(box)]));
  return {
    badge: read(".badge")[0],
    phase: read(".phase")[0],
    action: all(".collector-action")[0].lastChild?.textContent ?? "",
    isActing: all(".acting").length > 0,
    objects: byNumber((box) => box.classList[1]),
    details: byNumber((box) => read(".note", box)[0] ?? read("text", box).at(-1)),
    cells: numbered(".cell[data-number]").map((cell) => `${cell.classList[1]} ${cell.textContent}`),
    arrows: all(".reference").length,
  };
}

async function watch(key, most) {
  await tab.hide();
  return tab.walk(lookAtHeap, { key, most });
}

async function firstPause(file, collector, ...words) {
  await open(file, ["--gc", collector, ...words]);
  await press("n");
  const seen = (await watch("ArrowRight", 40)).slice(1);
  return seen.slice(
    0,
    seen.findIndex((shown) => !shown.isActing),
  );
}

const moment = (seen, words) => seen.find((shown) => shown.action.includes(words));

for (const collector of COLLECTORS) {
  test(`${collector}: forwards agrees with ite heap, and back retraces it`, async () => {
    const words = [
      "--gc",
      collector,
      ...(/^(gen|inc|conc)/.test(collector) ? ["--gc-stress"] : []),
    ];
    await open(ZOO, words);
    const forwards = await watch("ArrowRight");
    assert.deepEqual((await watch("ArrowLeft", 60)).reverse(), forwards.slice(-61));

    const { log, steps } = report(ZOO, ...words);
    assert.deepEqual(
      forwards.flatMap(({ action }) => /^#(\d+) \w+ is (freed|ended)\.$/.exec(action)?.[1] ?? []),
      log.flatMap((entry) => entry.freed.objects.map(({ number }) => String(number))),
    );
    for (let step = 2; step <= steps; step += 3) {
      const { objects, roots } = report(ZOO, ...words, "--at", String(step));
      const shown = forwards.find(({ badge }) => badge === `Step ${step}`);
      assert.deepEqual(
        Object.keys(shown.objects),
        objects.map(({ number }) => String(number)),
        `step ${step}`,
      );
      if (/^(inc|conc)/.test(collector)) continue; // the colours stay between slices
      const states = objects.map(({ state }) => (state === "freed" ? "tombstone" : state));
      assert.deepEqual(Object.values(shown.objects), states, `step ${step}`);
      assert.equal(
        shown.arrows,
        roots.length + objects.flatMap(({ references }) => references).length,
        `step ${step}`,
      );
    }
  });
}

test("objects turn grey and black, and the sweep frees the white ones", async () => {
  const seen = await firstPause(example("cycle"), "mark-sweep");
  assert.equal(seen[0].phase, "Collection 1: the program called gc().");
  const marking = moment(seen, "#2 Node turns grey");
  assert.match(marking.phase, /^Mark:/);
  assert.deepEqual(marking.objects, { 1: "grey", 2: "grey", 3: "white", 4: "white", 5: "black" });
  const sweeping = moment(seen, "#3 Node is freed");
  assert.deepEqual(sweeping.objects, {
    1: "black",
    2: "black",
    3: "freed",
    4: "white",
    5: "black",
  });
  assert.deepEqual(sweeping.cells.slice(1, 4), ["black #2Node", "freed #3freed", "white #4Node"]);
});

test("the words that a conservative collector mistakes for roots have a box", async () => {
  const seen = await firstPause(example("mistaken"), "conservative");
  assert.match(moment(seen, "#1 Node turns grey").action, /population = 1000000008/);
  assert.match(moment(seen, "#4 Node turns grey").action, /third \(out of scope\)/);
});

test("the persistent map is a root", async () => {
  const seen = await firstPause(program("persistent()[0] := [1]; gc();"), "mark-sweep");
  assert.match(moment(seen, "#1 map turns grey").action, /persistent/);
  assert.deepEqual(Object.values(seen.at(-1).objects), ["live", "live"]);
});

test("a copy leaves a forwarding pointer", async () => {
  const { cells } = moment(await firstPause(example("holes"), "copying"), "#9 Bead is copied");
  assert.deepEqual(
    cells.filter((cell) => !cell.startsWith("white")),
    ["forwarding #9→ 40", "forwarding #12→ 0", "grey #12Bead", "grey #9Bead"],
  );
});

test("the cycle detector subtracts", async () => {
  const seen = await firstPause(example("cycle"), "refcount-cycles");
  const { details } = seen.find(({ phase }) => phase.startsWith("Rescue"));
  assert.deepEqual(
    Object.values(details).map((detail) => detail.replace("count 1, copy ", "")),
    ["1", "0", "0", "0", "1"],
  );
});

test("a count falls to 0, and takes the next with it", async () => {
  const seen = await firstPause(program("var a := [[]];\na := nil;\nprint(a);"), "refcount");
  assert.deepEqual(seen[0].details, { 1: "count 1", 2: "count 0" });
  assert.deepEqual(
    seen.slice(1).map(({ action }) => action),
    ["The count of #1 list is now 0.", "#2 list is freed.", "#1 list is freed."],
  );
});

test("a pool dies, after its result has moved out", async () => {
  const seen = await firstPause(example("pools"), "pools");
  assert.deepEqual(seen[0].details, { 1: "pool 1", 2: "pool 1", 3: "pool 0" });
  assert.deepEqual(seen.at(-1).details, { 1: "freed", 2: "freed", 3: "pool 0" });
});

test("a minor collection leaves old objects alone", async () => {
  await open(example("generations"), ["--gc", "generational", "--gc-stress"], "step=4&panes=heap");
  const seen = await watch("ArrowRight", 30);
  assert.deepEqual(seen.find(({ phase }) => phase.startsWith("Minor")).objects, {
    1: "live",
    3: "white",
  });
  assert.equal(
    seen.find(({ phase }) => phase.startsWith("The write barrier")).details[1],
    "remembered",
  );
});

test("a write barrier straight after a collection has its own heading", async () => {
  const file = program("var old := [];\ngc();\ngc();\npush(old, [1]);\npush(old, old);");
  await open(file, ["--gc", "generational", "--gc-stress"]);
  const seen = await watch("ArrowRight");
  const after = seen.filter((_, i) => seen[i - 1]?.phase.startsWith("The program goes on"));
  const barriers = after.filter(({ phase, action }) => `${phase}${action}`.includes("remembered."));
  assert.ok(barriers.length > 0);
  for (const { phase } of barriers) assert.match(phase, /^The write barrier: #1 list is old/);
});

test("incremental colours last until the cycle is over, even with no white object left", async () => {
  const file = program("var all := [];\nfor i in range(8) { push(all, [i]); }");
  await open(file, ["--gc", "incremental", "--gc-stress"]);
  const seen = await watch("ArrowRight");
  const colours = ({ objects }) => [...new Set(Object.values(objects))].sort().join();
  const rests = seen.filter(({ phase }) => phase.startsWith("A cycle is under way")).map(colours);
  assert.ok(rests.includes("black") && rests.some((rest) => rest.includes("grey")));
  for (const shown of seen.filter(({ phase }) => phase.startsWith("Sweep")))
    assert.doesNotMatch(colours(shown), /live|garbage/);
});

test("a link leads to a place inside a collection", async () => {
  await open(example("cycle"), [], "step=11&at=8&panes=heap");
  const [linked] = await watch("ArrowRight", 0);
  await tab.setView("step=11&panes=heap");
  assert.deepEqual((await watch("ArrowRight", 8)).at(-1), linked);
  assert.ok(linked.isActing);
});

test("objects and their arrows, under any collector", async () => {
  const file = program(
    "class P { var to; }\nvar a := new P(), m := map();\na.to := [a];\nm[7] := weak(a);\n" +
      "var lost := [1];\nlost := nil;\ngc();",
  );
  for (const collector of ["copying", "refcount"]) {
    await open(file, ["--gc", collector], "step=99&panes=objects");
    assert.deepEqual(await texts(".title"), ["<top>", "#1 P", "#2 map", "#3 list", "#4 weak"]);
    assert.deepEqual([await count(".reference"), await count(".reference.weak")], [6, 1]);
  }
});

test("a ref to a file-level variable is an arrow to it", async () => {
  const file = program(
    "func swap(p, q) { var t := *p; *p := *q; *q := t; }\nvar a := 1, b := 2, r := &b;\nswap(&a, &b);",
  );
  await open(file, [], "step=8&panes=objects");
  assert.deepEqual((await texts(".reference title")).sort(), [
    "<top>.r → b",
    "swap.p → a",
    "swap.q → b",
  ]);
});

test("every element has its arrow, and roots beyond the frames in sight count", async () => {
  const file = program(
    "func down(n, held) { if n > 0 { down(n - 1, [n]); } else { print(n); } }\nvar xs := [];\n" +
      "for i in range(70) { push(xs, ite(i % 5 == 4, [i], i)); }\ndown(14, nil);",
  );
  const step = trace(file).find(({ output }) => output).step;
  await open(file, [], `step=${step}&panes=heap`);
  const { live, garbage, roots } = report(file, "--at", String(step));
  assert.equal(
    await text(".phase"),
    `${live.objects} live, ${garbage.objects} garbage and not yet freed`,
  );
  assert.equal(await count(".reference"), roots.length + 14);
});

function lookAtDrawing() {
  const pane = all(".picture")[0].getBoundingClientRect();
  const boxes = all(".object").map((box) => {
    const { e, f } = box.transform.baseVal[0].matrix;
    const { width, height } = box.firstChild;
    const { left, right, bottom } = box.getBoundingClientRect();
    return {
      number: Number(box.dataset.number),
      edges: [e, f, e + width.baseVal.value, f + height.baseVal.value].map((at) => at / 10),
      isInSight: left >= pane.left && right <= pane.right && bottom <= pane.bottom,
      font: 15 * box.getScreenCTM().a,
    };
  });
  return { boxes, arrows: all(".reference").map((arrow) => arrow.dataset.corners) };
}

/** No arrow may touch a box but at its two ends, or share a stretch with another. */
function assertArrowsAreClear({ boxes, arrows }) {
  const stretches = new Set();
  for (const arrow of arrows) {
    const corners = arrow.split(" ").map((corner) => corner.split(",").map(Number));
    let [x, y] = corners[0];
    for (const [toX, toY] of corners.slice(1)) {
      const [dx, dy] = [Math.sign(toX - x), Math.sign(toY - y)];
      for (; x !== toX || y !== toY; x += dx, y += dy) {
        const [midX, midY] = [x + dx / 2, y + dy / 2];
        assert.ok(!stretches.has(`${midX} ${midY}`), `${arrow} runs over another arrow`);
        stretches.add(`${midX} ${midY}`);
        for (const [left, top, right, bottom] of boxes.map(({ edges }) => edges))
          assert.ok(
            midX < left || midX > right || midY < top || midY > bottom,
            `${arrow} runs through a box`,
          );
      }
    }
  }
}

const DOZENS = {
  variables: [..."abcdefghijkl"].map((name, i) => `var ${name} := [${i}];`).join("\n"),
  ring:
    "class Node { var value, next; }\nvar first := new Node(), last := first, i := 0;\n" +
    "while (i += 1) < 12 { last := last.next := new Node(); }\nlast.next := first;",
};

for (const [name, source] of Object.entries(DOZENS))
  test(`a dozen objects can be read, and stay where they are: ${name}`, async () => {
    await open(program(source), [], "panes=source,heap,variables,output");
    const seen = await tab.walk(lookAtDrawing, { shiftKey: true });
    const places = new Map(
      seen.at(-1).boxes.map(({ number, edges }) => [number, edges.slice(0, 2)]),
    );
    assert.equal(places.size, 13);
    for (const drawing of seen) {
      assertArrowsAreClear(drawing);
      for (const { number, edges, isInSight, font } of drawing.boxes) {
        assert.deepEqual(edges.slice(0, 2), places.get(number));
        assert.ok(isInSight && font >= 15, `#${number} has text of ${font} px`);
      }
    }
  });

test("the pane opens by itself only where the run is about the heap", async () => {
  await open(example("cycle"), [], "");
  assert.equal(await count(".pane.heap"), 1);
  await open(example("pools"), [], "");
  assert.equal(await count(".pane.heap"), 0);
});

test("a large heap is summarised by site, until it is small again", async () => {
  const file = program(
    "var all := nil;\nfor i in range(300) { all := [all]; }\nall := [];\ngc();\nprint(all);",
  );
  await open(file);
  await press("n");
  assert.match(await text(".heap caption"), /summarised by site/);
  assert.match(await text(".heap .sites"), /list2\[all\]3009,600/);
  await press("End");
  assert.equal(await text(".heap .phase"), "1 live, 0 garbage and not yet freed");
});

test("a long run keeps to the pane's share of the page, and says where it ends", async () => {
  const file = program("var i := 0;\nwhile true { var pair := [i, [i += 1]]; }");
  const { path } = writePage(file, ["--gc", "refcount"]);
  assert.ok(statSync(path).size < 10e6);
  await tab.visit(path, "step=99999");
  assert.match(await text(".heap .phase"), /only up to step \d/);
  assert.ok(
    await tab.page.evaluate(
      "JSON.parse(byId('data').textContent).runs[0].memory.heap.packed.length < 310000",
    ),
  );
});
