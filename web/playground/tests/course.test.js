// The later parts of the course: SSA, the optimiser, exercises, and links from slides.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  append,
  click,
  inEachBrowser,
  link,
  page,
  shared,
  source,
  text,
  until,
  value,
} from "./student.js";
import { follow, settled } from "./support.js";

const choices = (name) => page.$$eval(`[name=${name}] option`, (all) => all.map((o) => o.value));
const verdict = () => text(".banner:not(.stale) .row, .banner .message:not([hidden])");

async function pointAt(selector, pattern) {
  const texts = await page.$$eval(selector, (all) => all.map((part) => part.textContent));
  const part = (await page.$$(selector))[texts.findIndex((text) => pattern.test(text))];
  await part.evaluate((part) => part.dispatchEvent(new Event("pointerover", { bubbles: true })));
  return text("#source .lit");
}

async function another() {
  const line = await page.$("#source .cm-line");
  await page.click("#another");
  await until((line) => !line.isConnected, line);
  await settled(page);
}

inEachBrowser(() => {
  test("graphs in SSA form and optimised graphs point at their source", async () => {
    await follow(page, "example=opt/scale.ite&view=cfg&function=total");
    await click("[name=ssa]");
    assert.match(await text(".graph text"), /sum.2 := phi\(/);
    assert.equal(await pointAt(".graph .linked", /:= n \* 4/), "n * 4");
    await follow(page, "example=opt/scale.ite&view=opt&show=graph&passes=inline");
    assert.equal(await pointAt(".graph .linked", /:= n \* 4/), "n * 4");
  });

  test("each form of a graph points at the right source", async () => {
    for (const [form, part, lit] of [
      ["view=cfg&blocks=minimal", /:= n \* 4/, "n * 4"],
      ["view=cfg&options=--blocks=minimal+--ssa", /:= n \* 4/, "n * 4"],
      ["view=icfg&options=--blocks+minimal", /:= n \* 4/, "n * 4"],
      ["view=icfg&ssa", /:= n \* 4/, "n * 4"],
      ["view=analyze&blocks=minimal", /:= n \* 4/, "n * 4"],
      ["view=cfg&from=run", /:= n \* 4/, "n * 4"],
      ["view=cfg&show=cuts", /: mul/, "n * 4"],
      ["view=cfg&statements", /sum := sum/, "sum := sum + twice(i) + n * 4"],
      ["view=ast&function=total", /binary\s*\*/, "n * 4"],
      ["view=ast&line=7", /binary\s*\*/, "n * 4"],
    ]) {
      await follow(page, `example=opt/scale.ite&${form}`);
      assert.equal(await pointAt(".graph .linked", part), lit, form);
    }
  });

  test("classes show their tables for interfaces", async () => {
    await follow(page, "example=bytecode/interfaces.ite&view=classes");
    assert.match(await text(".graph text"), /interface/);
  });

  test("the passes are stepped through with their reasons, and a link holds the pass", async () => {
    await follow(page, "example=opt/scale.ite&passes=constants,licm");
    assert.match(await text(".summary"), /^1. ssa/);
    await page.focus(".steps [aria-pressed=true]");
    for (let i = 0; i < 2; i++) {
      await page.keyboard.press("ArrowRight");
      await settled(page);
    }
    const fragment = await shared();
    await follow(page, "view=tokens");
    await follow(page, fragment);
    assert.match(await text(".summary"), /^3. licm/);
    assert.match(
      await pointAt(".reasons li", /n \* 4 moves to .* n is not stored to/),
      /sum := sum/,
    );
    for (const pass of [2, 3])
      assert.equal(await pointAt(`[data-pass="${pass}"] .linked`, /:= n \* 4/), "n * 4");
  });

  test("each analysis is shown, and can be asked for as a table", async () => {
    await follow(page, "example=opt/scale.ite&view=analyze");
    const analyses = await choices("analysis");
    assert.ok(analyses.includes("intervals"));
    for (const analysis of analyses) {
      const keys = { example: "opt/scale.ite", analysis, function: "total" };
      await follow(page, link({ ...keys, view: "analyze", show: "text" }));
      await follow(page, link({ ...keys, view: "table", table: await text(".row") }));
      assert.equal(await verdict(), "The table is right.", analysis);
    }
  });

  test("a link is not overwritten by the address of the scene before it", async () => {
    await follow(page, link({ code: "print(1);" }));
    const fragment = await page.evaluate(async () => {
      // This fires no `hashchange`, so it stands for a link whose event a busy browser delays.
      history.replaceState(null, "", "#code=held");
      await new Promise((resolve) => setTimeout(resolve, 1000));
      return location.hash;
    });
    assert.equal(fragment, "#code=held");
  });

  test("a table is marked, and each question keeps its own", async () => {
    await follow(page, link({ code: "func f(a, b) { return a; }", view: "table", function: "f" }));
    assert.match(await text("#table .cm-line"), /^Live variables of f\n[^]*\| B0 /);
    assert.equal(await verdict(), "Edit table.txt to begin.");
    await page.click("#table .cm-line:nth-child(5)");
    for (const key of ["Home", ...Array(9).fill("ArrowRight"), "b"]) await page.keyboard.press(key);
    await settled(page);
    assert.match(await verdict(), /^B0 of f is wrong: in \{b\}/);
    for (const key of ["Backspace", "a"]) await page.keyboard.press(key);
    await settled(page);
    assert.equal(await verdict(), "The table is right.");

    await page.select("[name=analysis]", "reaching");
    await settled(page);
    assert.match(await text("#table .cm-line"), /^Reaching/);
    await page.select("[name=analysis]", "live");
    await settled(page);
    assert.equal(await verdict(), "The table is right.");
    await click("#blank");
    assert.match(await verdict(), /is wrong/);
    await append("#source", "(");
    assert.match(await verdict(), /waits until the program has no errors/);
  });

  test("another exercise has the blocks asked for, and leaves the last answer stored", async () => {
    await follow(page, link({ code: "print(1);", view: "compare" }));
    await append("#drawing", "// mine");
    const own = await value("#programs");
    await page.$eval("#size", (box) => (box.value = "6"));
    await page.type("#with", "do,break");
    await another();
    assert.match(await source(), /\bdo \{[^]*break/);
    assert.doesNotMatch(await text("#drawing .cm-line"), /mine/);

    await click("[role=tab][data-view=table]");
    await another();
    assert.equal((await page.$$(".graph .node")).length, 6);
    assert.equal((await text("#table .cm-line")).match(/^\| B\d/gm).length, 6);

    await page.$eval("#size", (box) => (box.value = "1"));
    await page.click("#another");
    await page.waitForSelector("#notice:not([hidden])");
    assert.match(await text("#notice-text"), /blocks/);
    await page.select("#programs", own);
    await click("[role=tab][data-view=compare]");
    assert.match(await text("#drawing .cm-line"), /mine/);
  });

  test("every collector of the program is in the menu, and draws the heap", async () => {
    await follow(page, "example=heap/cycle.ite&view=heap");
    const collectors = await choices("gc");
    assert.ok(collectors.includes("conservative") && collectors.includes("concurrent"));
    for (const gc of collectors) {
      await page.select("[name=gc]", gc);
      await settled(page);
      assert.ok(await page.$('.pane[data-status="0"] svg text'), gc);
    }
  });

  test("a store changes only when it is saved, and the heap shows it", async () => {
    await follow(page, "example=heap/visitors.ite");
    await append("#source", "// edits run it again");
    assert.equal(await text(".row"), 'visit 1 ["Ada"]');
    await click(".saver");
    assert.equal(await text(".row"), 'visit 2 ["Ada", "Ada"]');
    await follow(page, await shared());
    assert.equal(await text(".row"), 'visit 2 ["Ada", "Ada"]');
    await click("[role=tab][data-view=heap]");
    assert.equal((await text(".graph text")).match(/\bVisit\b/g).length, 2);
    await page.type("#store", "?");
    await settled(page);
    assert.match(await text(".message"), /store.json/);
  });

  test("a link's command chooses the view", async () => {
    for (const [command, shown] of [
      [
        "ite cfg a.ite --function '<top>' --brief --format dot",
        "ite cfg main.ite --function '<top>' --brief -o cfg.svg",
      ],
      [
        "ite heap a.ite --gc copying --at 3 --format dot",
        "ite heap main.ite --gc copying --at 3 -o heap.svg",
      ],
      ["ite analyze frontiers a.ite --format text", "ite analyze frontiers main.ite"],
      ["ite opt a.ite --passes licm", "ite opt main.ite --passes licm -o opt.svg"],
      ["ite run -O a.ite -- 1", "ite run main.ite --optimise -- 1"],
    ]) {
      await follow(page, link({ command }));
      assert.equal(await text(".command code"), shown);
    }
  });
});
