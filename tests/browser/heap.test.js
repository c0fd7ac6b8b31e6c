// Steps through collections in the heap pane, and holds what it shows against `ite heap`.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";

import { ite, launch, program, visit, writePage } from "./support.js";

const ZOO = "tests/data/heap/zoo.ite";
const COLLECTORS = [
  "mark-sweep",
  "copying",
  "generational",
  "incremental",
  "refcount",
  "refcount-cycles",
  "pools",
  "manual",
];
const errors = [];
let browser, page;

before(async () => {
  browser = await launch();
  page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.on("pageerror", (error) => errors.push(error));
});
afterEach(() => assert.deepEqual(errors.splice(0), []));
after(() => browser.close());

const report = (...words) => JSON.parse(ite(["heap", "--format", "json", ...words]).stdout);
const example = (name) => `examples/heap/${name}.ite`;

function open(file, words = [], fragment = "#panes=heap") {
  return visit(page, writePage(file, words).path, fragment);
}

// Presses a key until its button is disabled or `most` times. Gives what the pane shows meanwhile.
function watch(key, most = 2000) {
  const inPage = ([key, most]) => {
    const all = (selector) => [...document.querySelectorAll(`.heap ${selector}`)];
    const looks = (selector) => all(selector).filter((element) => element.dataset.number !== "0");
    const look = () => ({
      badge: document.querySelector(".badge").textContent,
      phase: all(".phase")[0].textContent,
      action: all(".collector-action")[0].lastChild?.textContent ?? "",
      isActing: all(".acting").length > 0,
      objects: Object.fromEntries(
        looks(".object").map((box) => [box.dataset.number, box.classList[1]]),
      ),
      details: Object.fromEntries(
        looks(".object").map((box) => [
          box.dataset.number,
          box.querySelector(".detail").textContent,
        ]),
      ),
      cells: looks(".cell[data-number]").map((cell) => `${cell.classList[1]} ${cell.textContent}`),
      arrows: all(".reference").length,
    });
    const button = document.getElementById(key === "ArrowLeft" ? "back" : "forward");
    document.body.style.display = "none"; // Laying out every moment would take most of the time.
    const seen = [look()];
    while (most-- > 0 && (button.ariaDisabled !== "true" || seen.at(-1).isActing)) {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      seen.push(look());
    }
    return seen;
  };
  return page.evaluate(inPage, [key, most]);
}

async function firstPause(file, collector, ...words) {
  await open(file, ["--gc", collector, ...words]);
  await page.keyboard.press("n");
  const seen = (await watch("ArrowRight", 40)).slice(1);
  return seen.slice(
    0,
    seen.findIndex((shown) => !shown.isActing),
  );
}

const moment = (seen, words) => seen.find((shown) => shown.action.includes(words));

for (const collector of COLLECTORS) {
  test(`${collector}: forwards agrees with ite heap, and back retraces it`, async () => {
    const words = ["--gc", collector, ...(/^(gen|inc)/.test(collector) ? ["--gc-stress"] : [])];
    await open(ZOO, words);
    const forwards = await watch("ArrowRight");
    assert.deepEqual((await watch("ArrowLeft")).reverse(), forwards);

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
      if (collector === "incremental") continue; // its colours stay between slices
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
  await open(example("generations"), ["--gc", "generational", "--gc-stress"], "#step=4&panes=heap");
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

test("incremental colours last from one slice to the next", async () => {
  await open(ZOO, ["--gc", "incremental", "--gc-stress"]);
  const seen = await watch("ArrowRight");
  assert.ok(
    seen.some(({ isActing, objects }) => !isActing && Object.values(objects).includes("grey")),
  );
});

test("the pane opens by itself only where the run is about the heap", async () => {
  await open(example("cycle"), [], "");
  assert.equal(await page.locator(".pane.heap").count(), 1);
  await open(example("pools"), [], "");
  assert.equal(await page.locator(".pane.heap").count(), 0);
});

test("a large heap is summarised by site, until it is small again", async () => {
  const file = program(
    "var all := nil;\nfor i in range(300) { all := [all]; }\nall := [];\ngc();\nprint(all);",
  );
  await open(file);
  await page.keyboard.press("n");
  assert.match(await page.textContent(".heap caption"), /summarised by site/);
  assert.match(await page.textContent(".heap .sites"), /list2\[all\]3009,600/);
  await page.keyboard.press("End");
  assert.equal(await page.textContent(".heap .phase"), "1 live, 0 garbage and not yet freed");
});

test("a long run keeps to the pane's share of the page, and says where it ends", async () => {
  const file = program("var i := 0;\nwhile true { var pair := [i, [i += 1]]; }");
  const { path } = writePage(file, ["--gc", "refcount"]);
  assert.ok(statSync(path).size < 10e6);
  await visit(page, path, "#step=99999");
  assert.match(await page.textContent(".heap .phase"), /only up to step \d/);
  assert.ok(
    await page.evaluate("JSON.parse(byId('data').textContent).runs[0].heap.packed.length < 310000"),
  );
});
