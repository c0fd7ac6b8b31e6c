// The editor, the views, links, files and limits. EXAMPLES=all opens every example, where a few
// stand for them otherwise.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import {
  append,
  click,
  downloaded,
  inEachBrowser,
  link,
  page,
  shared,
  source,
  text,
  until,
  value,
} from "./student.js";
import { compressedSize, follow, placeOf, ROOT, settled, SITE } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "ite-playground-"));
after(() => rmSync(folder, { recursive: true }));

const SUM = 'var s := "😀"; var n := 2;\nprint(s, "😀", n * 3 + 1);';

async function openFile(name, contents) {
  writeFileSync(join(folder, name), contents);
  await (await page.$("#file")).uploadFile(join(folder, name));
  await until(() => document.querySelector("#file").value === "");
  await settled(page);
}

test("the site is under 2 MB compressed", () => assert.ok(compressedSize() < 2e6));

test("the site holds the examples, and no solution of an assignment", () => {
  const letters = (path) => readFileSync(path, "utf8").replace(/\\n|[^a-z]/g, "");
  const site = readdirSync(SITE)
    .map((name) => letters(join(SITE, name)))
    .join();
  assert.ok(site.includes(letters(join(ROOT, "examples/graphs/gcd.ite"))));
  const assignments = join(ROOT, "examples/assignments");
  const solutions = readdirSync(assignments, { recursive: true })
    .filter((path) => /solution\/[^/]*\.\w+$/.test(path))
    .map((path) => [path, letters(join(assignments, path))])
    .filter(([, text]) => text.length > 40);
  assert.ok(solutions.length > 5);
  for (const [path, text] of solutions) assert.ok(!site.includes(text), path);
});

inEachBrowser(() => {
  test("the first screen has a program, its graph and the command", async () => {
    assert.match(await source(), /func collatz/);
    assert.match(await text(".graph text"), /t2 := 3 \* n/);
    assert.equal(await text(".command code"), "ite cfg main.ite -o cfg.svg");
    const overflowing = await page.$$eval(
      ".graph .node",
      (nodes) =>
        nodes.filter(
          (node) => node.getBBox().width > node.querySelector("polygon").getBBox().width + 3,
        ).length,
    );
    assert.equal(overflowing, 0);
  });

  test("the program's own words are coloured", async () => {
    await follow(page, link({ code: 'class A { }\n/* if\n*/ while iffy { "\\" if"; }' }));
    const coloured = (await text("#source .cm-line > span[class^='ͼ']")).split("\n");
    assert.deepEqual(coloured, ["class", "/* if", "*/", "while", '"\\" if"']);
  });

  test("every mode of every view shows something", async () => {
    const code =
      "class A { var x; }\nvar a := new A();\nprint(seq(a.x := 1, 1) + (a.x := 2));\nfunc f() { }";
    await follow(
      page,
      link({ code, drawing: "digraph { a }", table: "B0: {}, {}", function: "f", view: "run" }),
    );
    for (const view of await page.$$eval("[role=tab]", (all) =>
      all.map((tab) => tab.dataset.view),
    )) {
      await click(`[role=tab][data-view=${view}]`);
      const modes = await page.$$eval(".modes button", (all) => all.map((mode) => mode.name));
      for (const mode of modes.length > 0 ? modes : [""]) {
        if (mode) await click(`[name=${mode}]`);
        if (view === "orders" && mode === "show-graph") {
          await page.type("[name=at]", "3:24\n");
          await settled(page);
        }
        const panes = await page.$$eval(".pane", (all) =>
          all.map(
            (pane) => `${pane.dataset.status} ${!!pane.querySelector(".row, svg text, iframe")}`,
          ),
        );
        assert.deepEqual(
          new Set(panes),
          new Set(["0 true"]),
          `${view} ${mode}: ${await text(".message")}`,
        );
      }
    }
  });

  test("an example opens as its first comment suggests", async () => {
    await page.select("#programs", "basics/word_count.ite");
    await settled(page);
    assert.equal(await value("#input"), "to be or not to be\n");
    assert.equal(await text(".command code"), "ite run word_count.ite --input input.txt");
    await follow(page, "example=analysis/power.ite");
    assert.match(await text(".command code"), /analyze live power.ite --rounds --function power$/);
    await follow(page, "example=syntax/shift_reduce.ite");
    assert.equal(await text(".command code"), "ite run shift_reduce.ite -- 1 - 2 - 3");
    if (process.env.EXAMPLES !== "all") return;
    for (const path of await page.$$eval("#programs optgroup option", (all) =>
      all.map((o) => o.value),
    )) {
      await follow(page, link({ example: path }));
      const isRefused = /no_order|uneven/.test(path);
      assert.equal(
        (await page.$(".stale")) !== null,
        isRefused,
        `${path}: ${await text(".message")}`,
      );
    }
  });

  test("the manual's links open", async () => {
    const manual = readFileSync(join(ROOT, "docs/playground.md"), "utf8");
    const fragments = [...manual.matchAll(/^index\.html#(\S+)/gm)].map((match) => match[1]);
    assert.ok(fragments.length > 2);
    for (const fragment of fragments) {
      await follow(page, fragment);
      assert.equal(await text("#notice-text, .message.failure"), "", fragment);
    }
    await follow(page, "view=tokens");
    for (const view of await page.$$eval("[role=tab]", (all) => all.map((tab) => tab.dataset.view)))
      assert.ok(manual.includes(`| \`${view}\` |`), `the manual lacks the view ${view}`);
  });

  test("source lights its node, operation and instructions, and they light it", async () => {
    await follow(page, link({ code: SUM, view: "stages" }));
    await page.mouse.move(...(await placeOf(page, "*")));
    const lit = await page.$$eval(".pane .lit", (all) =>
      all.map((part) => part.textContent.replace(/\s+/g, " ").replace(/@.*/, "").trim()),
    );
    assert.deepEqual(
      lit.map((part) => part.replace(/^\d+ (\* )?/, "")),
      ["binary*", "t1 := n * 3", "load n", "const 3", "mul"],
    );
    const rows = await page.$$(".row");
    await rows[(await text(".row")).split("\n").findIndex((row) => / add\b/.test(row))].hover();
    assert.equal(await text("#source .lit"), "n * 3 + 1");
    assert.match(await text(".graph .lit"), /^binary\+\nt2 := t1 \+ 1/);
  });

  test("the keyboard points at tokens and at a graph from bytecode", async () => {
    await page.mouse.move(0, 0);
    await follow(page, link({ code: SUM, view: "tokens" }));
    await page.focus(".text");
    await page.keyboard.type("nnnnnp");
    assert.equal(await text("#source .lit"), '"😀"');
    await follow(page, link({ code: "print(1 + 2);", from: "bytecode" }));
    await page.focus(".graph");
    await page.keyboard.type("n");
    assert.equal(await text("#source .lit"), "1 + 2");
    await page.focus("[role=tab][aria-selected=true]");
    await page.keyboard.press("ArrowRight");
    await settled(page);
    assert.match(await text(".command code"), /^ite icfg /);
  });

  test("a graph pans, zooms, shows one function and downloads", async () => {
    await follow(page, "view=cfg");
    const box = () => page.$eval(".sheet", (sheet) => sheet.getBoundingClientRect().toJSON());
    const fitted = await box();
    await page.focus(".graph");
    await page.keyboard.type("+++");
    const zoomed = await box();
    assert.ok(zoomed.width > 2 * fitted.width);
    await page.mouse.move(900, 400);
    await page.mouse.down();
    await page.mouse.move(940, 400, { steps: 2 });
    await page.mouse.up();
    assert.equal(Math.round((await box()).x - zoomed.x), 40);

    await page.select("[name=function]", "collatz");
    await settled(page);
    assert.doesNotMatch(await text(".graph text"), /<top>/);
    assert.match((await downloaded('[title="Download as TikZ"]')).text, /tikzpicture/);
    const starts = { dot: /^digraph "cfg"/, SVG: /^<svg[^]*collatz\(n\)/, PNG: /^.PNG/ };
    for (const [format, start] of Object.entries(starts)) {
      const file = await downloaded(`[title="Download as ${format}"]`);
      assert.equal(file.name, `cfg.${format.toLowerCase()}`);
      assert.match(file.text, start);
    }
  });

  test("the rounds of an analysis mark what changed", async () => {
    await follow(page, "view=analyze&show=rounds&function=collatz");
    await page.click("[title='Next round']");
    assert.equal(await text(".tools output"), "Round 2 of 3");
    assert.deepEqual((await text(".changed")).match(/^B\d/gm), ["B5", "B4", "B3"]);
  });

  test("errors and hints follow the typing, and the last graph stays", async () => {
    await follow(page, link({ code: "var count := 1;\n" }));
    await append("#source", "print(cont);");
    assert.match(await text("#problems li"), /Line 2`cont` is not declared.*`count`/);
    assert.equal(await text(".cm-lintRange-error"), "cont");
    assert.match(await text(".stale .graph text"), /count := 1/);
  });

  test("a drawing is drawn and marked", async () => {
    const drawing = "digraph { a [label=5]; b [label=6]; c [label=10]; a -> b; a -> c; ";
    await follow(page, link({ example: "graphs/gcd.ite", view: "compare", drawing }));
    assert.match(await text(".message"), /syntax error/);
    await append("#drawing", "b -> c }");
    assert.match(await text(".banner .row"), /`b` -> `c` should lead to `a`/);
    assert.ok(await page.$(".graph .edge.wrong"));
    for (let i = 0; i < 3; i++) await page.keyboard.press("Backspace");
    await append("#drawing", "a }");
    assert.match(await text(".banner .row"), /is correct/);
  });

  test("a link holds the program, the view and the step", async () => {
    await follow(page, link({ code: SUM, view: "step", order: "rtl", page: "step=3" }));
    const stepShown = async (step) => {
      const frame = await (await page.$("iframe")).contentFrame();
      await frame.waitForFunction(
        (step) => document.querySelector("#step")?.value === step,
        {},
        step,
      );
    };
    await stepShown("3");
    const fragment = await shared();
    await follow(page, "view=tokens");
    await follow(page, fragment);
    assert.equal(await source(), SUM);
    assert.match(await text(".command code"), /^ite step main.ite --order rtl/);
    await stepShown("3");
  });

  test("a packed link that was made earlier still opens", async () => {
    await follow(
      page,
      "z=eJxLzk9JtS0oyswrUTWySCxKLwZSqkaWQKSWl5ibapufk6KXWZKqBpKyNdQ2UivLTC23LSrNAwAaSBK1",
    );
    assert.equal(await text(".command code, .row"), '["1", "2"]\nite run old.ite -- 1 2');
  });

  test("own work survives a reload, a link and an edit of that link", async () => {
    await click("[role=tab][data-view=run]");
    await click("#new");
    await append("#source", "print(41 + 1);");
    const own = await value("#programs");
    // The address may be behind the text, and Chromium may lose the history's state.
    await page.evaluate(() => history.replaceState(null, "", "#code=&view=run"));
    await page.reload();
    await settled(page);
    assert.equal(await source(), "print(41 + 1);");
    await follow(page, link({ code: "print(1);", view: "run" }));
    await append("#source", "print(2);");
    assert.equal(await text(".row"), "1\n2");
    await page.select("#programs", own);
    await settled(page);
    assert.equal(await text(".row"), "42");
  });

  test("a damaged link says so", async () => {
    const whole = await shared();
    const changed = whole.slice(0, 20) + (whole[20] === "A" ? "B" : "A") + whole.slice(21);
    for (const [fragment, message] of [
      [whole.slice(0, -4), /damaged/],
      [changed, /damaged/],
      ["z=%%%", /damaged/],
      ["example=nothing.ite", /no example “nothing.ite”/],
      ["view=<b>x</b>", /no view “<b>x<\/b>”/],
      [whole.slice(5), /means nothing/],
    ]) {
      await follow(page, fragment);
      assert.match(await text("#notice:not([hidden])"), message);
    }
  });

  test("files open as people save them, and save again", async () => {
    await follow(page, "view=run");
    await openFile("-my work.ite", '\ufeffvar a := "é";\r\nprint(a, args(), read_line());\r\n');
    await page.$eval("#feed", (details) => (details.open = true));
    await page.type("#args", "'a b' c");
    await page.type("#input", "line");
    await settled(page);
    assert.equal(await text(".row"), 'é ["a b", "c"] line');
    const file = await downloaded("#save");
    assert.equal(file.name, "my_work.ite");
    assert.match(file.text, /^var a := "é";/);
    await openFile("latin.ite", Buffer.from('print("é");', "latin1"));
    assert.match(await text("#notice"), /latin.ite is not UTF-8/);
    assert.equal(await value("#name"), "my_work.ite");
  });

  test("limits and Stop end what does not end itself", async () => {
    await follow(page, link({ code: 'while true { print("flood"); }', view: "run" }));
    assert.match(await text(".message"), /output/);
    assert.match(await text(".aside"), /more lines/);
    await follow(page, link({ code: "while true { }", view: "step", show: "trace" }));
    assert.match(await text(".command code"), /--max-steps 2000/);

    const endless = link({
      code: "while true { }",
      view: "run",
      options: "--max-steps 999999999999",
    });
    await page.evaluate((fragment) => (location.hash = fragment), endless);
    await page.waitForSelector("#stop", { visible: true });
    await click("#stop");
    assert.equal(await text(".message"), "Stopped.");
    assert.equal(await source(), "while true { }");
    await click("[role=tab][data-view=tokens]");
    assert.match(await text(".row"), /keyword +while/);
  });

  test("a quote that is not closed is named", async () => {
    await follow(page, link({ view: "run", args: "it's" }));
    assert.equal(await text(".message"), "A quote is not closed in the arguments.");
  });

  test("a huge graph leaves the page alive and the text whole", async () => {
    const code = `var n := 0;\n${"if n < 9 { n += 1; } else { n -= 1; }\n".repeat(5000)}`;
    await page.evaluate((fragment) => (location.hash = fragment), link({ code, view: "cfg" }));
    await until(() => document.querySelector("#source .cm-line").textContent === "var n := 0;");
    await click("[role=tab][data-view=tokens]");
    assert.match(await text(".aside"), /^\d+ more lines/);
    assert.equal((await downloaded("#save")).text, code);
  });

  test("text from a program or a link stays text", async () => {
    const markup = "<img src=missing.png><b id=made>";
    const code = `print("${markup}");`;
    for (const view of ["run", "ast", "cfg", "bytecode"]) {
      await follow(page, link({ code, view, name: markup }));
      assert.ok((await text(".row, .graph text")).includes(markup), view);
      assert.equal(await page.$("#made, main img"), null);
    }
    const drawing = 'digraph { a [href="missing.html", id="stop", label="<b>"] }';
    await follow(page, link({ code, view: "compare", show: "drawing", drawing }));
    assert.equal(await text(".graph text"), "<b>");
    assert.equal(await page.$(".graph a, .graph [*|href]"), null);
  });

  test("it fits a tablet, in the dark", async () => {
    await page.setViewport({ width: 768, height: 1024 });
    await follow(page, "view=cfg");
    await page.click("#theme");
    const seen = await page.evaluate(() => ({
      overflow: document.documentElement.scrollWidth - innerWidth,
      scheme: getComputedStyle(document.documentElement).colorScheme,
      isGraphRoomy: document.querySelector(".graph").clientHeight > 300,
    }));
    assert.deepEqual(seen, { overflow: 0, scheme: "dark", isGraphRoomy: true });
  });
});
