// Uses the page as a class would.
import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { ite, program, scratchPath, useTab, writePage } from "./support.js";

const DATA = "tests/data/stepping";
const ALL_PANES = "panes=source,expression,tree,graph,bytecode,variables,objects,output";
const tab = useTab();
const { press, text, texts, count } = tab;
const pages = new Map();

function open(name, view) {
  if (!pages.has(name)) pages.set(name, writePage(`${DATA}/${name}.ite`).path);
  return tab.visit(pages.get(name), view);
}

const inPage = (...call) => tab.page.evaluate(...call);
const litEdges = () =>
  inPage(() =>
    all(".taken")
      .map((edge) => edge.id)
      .sort(),
  );
const waitForView = (view) =>
  tab.page.waitForFunction((view) => location.hash === `#${view}`, {}, view);

/** Clicks the first character of these words in the source, with the mouse. */
async function clickInSource(words) {
  const point = await inPage((words) => {
    const code = all(".line code").find((line) => line.textContent.includes(words));
    let offset = code.textContent.indexOf(words);
    for (const { firstChild: node } of code.children) {
      if (offset < node.length) {
        const range = new Range();
        range.setStart(node, offset);
        range.setEnd(node, offset + 1);
        const { x, y, width, height } = range.getBoundingClientRect();
        return [x + width / 2, y + height / 2];
      }
      offset -= node.length;
    }
  }, words);
  await tab.page.mouse.click(...point);
}

test("a list that waits shows its changes, in the expression and on the stack", async () => {
  const file = program(
    "func id(v) { return v; }\nfunc grow(v) { push(v, 9); return 0; }\nvar xs := [1];\n" +
      "print(id(xs), grow(xs));\nxs[0] += seq(xs[0] := 10, 1);\nprint(xs, push(xs, 2));",
  );
  await tab.open(file, "panes=expression");
  const forms = await tab.walk(() => read(".form").at(-1) ?? "");
  assert.ok(forms.includes("print([2, 9, 2], nil)"));
  assert.ok(forms.includes("[10, 9][0]read as 1 += 1"));
  assert.ok(!forms.includes("[1, 9][0]read as 1 += 1"));
  await tab.setView("step=7&panes=bytecode");
  assert.deepEqual(await texts(".operand"), ["[1, 9]", "0"]);
});

test("with the bytecode pane, Forward runs one instruction, on one stack", async () => {
  const file = program(
    "func f(x) { return x; }\nvar a := 2, b := 3, c := 4;\nprint(f(1) + f(a * b + c));",
  );
  await tab.open(file, "step=6&panes=bytecode");
  const look = () =>
    `${read(".row.current code")} | ${all(".stack-frame")
      .map((frame) => read("h3, .operand", frame).join(" "))
      .join(" | ")}`;
  const seen = await tab.walk(look, { most: 7 });
  assert.deepEqual(seen, [
    "load a | <top> 1",
    "load b | <top> 1 2",
    "mul | <top> 1 2 3",
    "load c | <top> 1 6",
    "add | <top> 1 6 4",
    "call_function f 1 | <top> 1 10",
    "load x | <top> 1 | f",
    "return | <top> 1 | f 10",
  ]);
  assert.deepEqual((await tab.walk(look, { key: "ArrowLeft", most: 7 })).reverse(), seen);
});

test("it opens simple, and a key shows or hides a pane", async () => {
  await open("order");
  assert.deepEqual(await inPage(() => all(".pane").map((pane) => pane.ariaLabel)), [
    "Source",
    "CFG",
    "Variables",
    "Output",
  ]);
  await press("3", "4", "g", "5", "Enter");
  assert.equal(await count(".pane.graph"), 0);
  assert.deepEqual(await texts(".tree .turn"), ["7", "6", "2", "1", "5", "3", "4"]);
  assert.equal((await texts(".tree .focus text"))[0], "+");
});

test("a paused generator keeps its frame, through every resume", async () => {
  await open("tour", "step=8");
  const seen = await tab.walk(() => ({ where: read(".where")[0], paused: read(".paused dd") }), {
    most: 45,
    shiftKey: true,
  });
  const atTop = seen.filter(({ where }) => !where.startsWith("countdown")).slice(0, -1);
  assert.deepEqual([...new Set(atTop.map(({ paused }) => paused[0]))], ["3", "2", "1"]);
  assert.deepEqual(seen.at(-1).paused, []);
});

test("a loop test's value is on the line of the test", async () => {
  await tab.open(program("var i := 0;\nwhile i < 1 {\n  i += 1;\n}\nprint(i);"));
  const seen = await tab.walk(() => [
    read(".last .value")[0],
    Number(all(".line:has(.result)")[0]?.dataset.line),
    all(".line:has(.focus)").map((line) => Number(line.dataset.line)),
  ]);
  assert.deepEqual(
    seen.filter(([result]) => /true|false/.test(result)),
    [
      ["true", 2, [3]],
      ["false", 2, [5]],
    ],
  );
});

test("tabs and wide characters do not shift the highlight", async () => {
  await open("wide", "step=2");
  assert.equal(await text(".source .focus"), "größe + 1");
});

test("an error is shown where it happens", async () => {
  await open("failure");
  await press("End");
  assert.match(await text(".ending"), /^Line 2: division by zero/);
  assert.equal(await text(".source .focus"), "total / people");
});

test("over, out, play and the timeline", async () => {
  await open("tour", "step=9");
  await press("o");
  assert.equal(await text(".badge"), "Step 12");
  await press("g", "6", "Enter", "u");
  assert.equal(await text(".action"), "read k");
  await tab.page.$eval("#timeline input", (slider) => {
    slider.value = 57;
    slider.dispatchEvent(new Event("input"));
  });
  assert.equal(await text(".badge"), "Step 57");
  await press("+", "+", "+", "+", " ");
  await tab.page.waitForSelector(".ending");
  assert.equal(await text("#play"), "Play");
});

test("a line or block leads to when it next runs, by mouse or by keys", async () => {
  await open("tour");
  const steps = [];
  for (let round = 0; round < 3; round++) {
    await tab.page.click('[data-line="18"] .number');
    steps.push(await tab.page.$eval("#step", (field) => field.value));
  }
  assert.deepEqual(steps, ["13", "38", "13"]);
  await tab.page.click('[id="f0-b2"]');
  assert.equal(await text(".badge"), "Before 28");
  await tab.page.focus(".source .body");
  await press("ArrowDown", "ArrowDown", "Enter");
  assert.equal(await text(".action"), "find the place chain");
});

test("the path taken, in the CFG and in the ICFG", async () => {
  await open("tour", "step=10");
  assert.equal(await count(".taken"), 0);
  await press("i");
  assert.equal(await count(".latest.call"), 1);
  await press("i", "u");
  assert.deepEqual(await litEdges(), ["f0-b0-e0", "f0-b1-e0", "f0-b2-e1"]);
});

test("of several edges between two blocks, only the one taken is lit", async () => {
  const file = program(
    "var k := 3, n := 0;\nswitch k { case 2, 3: print(k); default: print(0); }\n" +
      "while n < 2 { n += 1; if n == 1 { continue; } }",
  );
  await tab.open(file, "panes=cfg");
  const labels = await tab.walk(() =>
    all(".taken")
      .map((edge) => read("text", edge)[0] ?? "")
      .sort()
      .join(),
  );
  const news = [...new Set(labels)].map((lit) => lit.split(",").filter(Boolean));
  assert.deepEqual(
    news
      .slice(1)
      .map((lit) => lit.join())
      .filter((lit, i, all) => lit !== all[i - 1]),
    [
      "case 3",
      "case 3,true",
      "case 3,true,true",
      "case 3,false,true,true",
      "case 3,false,false,true,true",
    ],
  );
});

test("the URL holds the whole view", async () => {
  await open("tour", "step=10");
  await press("2", "i", "f", "5", "ArrowRight");
  const view = "step=10&at=1&fit&icfg&panes=source,expression,graph,bytecode,variables,output";
  await waitForView(view);
  const look = () => [
    read(".row.current"),
    read("[data-switch][aria-pressed=true]"),
    all(".cluster").length,
  ];
  const before = await inPage(look);
  await open("tour", view);
  assert.deepEqual(await inPage(look), before);
  assert.deepEqual(before[1], ["Fit", "ICFG"]);

  await press("c", "4");
  assert.deepEqual(
    await inPage(() => all(".pane.graph").map((pane) => all(".cluster", pane).length)),
    [before[2], before[2]],
  );
  await tab.setView("step=nonsense&panes=nothing,cfg");
  assert.deepEqual(
    [await text(".badge"), await count(".pane"), await count(".pane.graph")],
    ["Step 1", 1, 1],
  );
});

test("the browser's Back restores the panes, and Play keeps the URL current", async () => {
  await open("tour", "step=3");
  await tab.setView("step=5&panes=tree");
  await inPage(() => history.back());
  await tab.page.waitForFunction(() => all(".pane").length === 4);
  await tab.open(program("var i := 0;\nwhile i < 9000 { i += 1; }"), "panes=output");
  await press("+", "+", "+", "+", "+", " ");
  await tab.page.waitForFunction(() => /step=\d\d/.test(location.hash));
  assert.equal(await text("#play"), "Pause");
});

test("in a sandboxed frame, the parent gets and sets the view", async () => {
  const html = readFileSync(writePage(`${DATA}/order.ite`).path, "utf8");
  const host = scratchPath(".html");
  writeFileSync(host, "<!DOCTYPE html><body>");
  await tab.visit(host);
  const views = await inPage(async (srcdoc) => {
    const next = () => new Promise((resolve) => (onmessage = ({ data }) => resolve(data)));
    const frame = Object.assign(document.createElement("iframe"), {
      sandbox: "allow-scripts",
      srcdoc,
    });
    document.body.append(frame);
    const first = await next();
    frame.contentWindow.postMessage({ iteView: "step=99&panes=cfg", iteTheme: "dark" }, "*");
    return [first, await next()];
  }, html);
  assert.deepEqual(views, [{ iteView: "step=1" }, { iteView: "step=8&panes=graph" }]);
  const frame = tab.page.frames().at(-1);
  assert.equal(await frame.evaluate(() => document.documentElement.dataset.theme), "dark");
});

test("predict mode hides the next stop until it is guessed", async () => {
  await open("order", `step=4.2&predict&${ALL_PANES}`);
  assert.equal(await count(".focus, .band, .line.current, .row.current, .action"), 0);
  await clickInSource("2) +");
  assert.equal(await text(".badge"), "Try again");
  await tab.page.click('.tree [data-term="8"]');
  assert.equal(await text(".action"), "read a");
  assert.match(await text(".score"), /Right · 0 of 1/);

  await press("ArrowRight");
  const answer = (await texts(".choice code")).indexOf("b := a");
  await press(...Array(answer + 1).fill("ArrowDown"), "Enter");
  assert.match(await text(".score"), /Right · 1 of 2/);
  await press("5", "ArrowRight", "ArrowRight");
  assert.equal(await text(".action"), "t1 := a + b");
});

test("predict mode takes a click on the operation itself, and gives nothing away", async () => {
  const file = program(
    "func f(v) { return v; }\nfunc g(v) { return v; }\nfunc h(v) { return v; }\n" +
      "var xs := [0], i := 0, x := 1, y := 2;\nxs[f(i)] := g(x) + h(y); // expect: nothing\nprint(xs);",
  );
  await tab.open(file, "step=7&predict&panes=source,cfg,bytecode");
  const visible = (selector) =>
    inPage(
      (selector) =>
        all(selector)
          .filter((one) => one.checkVisibility({ visibilityProperty: true }))
          .map((one) => one.textContent)
          .join(),
      selector,
    );
  assert.equal(await visible(".comment"), "");
  assert.doesNotMatch(await visible(".graph text"), /call g|\+|print/);
  assert.doesNotMatch(await visible(".row code"), /add|print/);
  assert.match(await visible(".graph text"), /call f/);
  await tab.setView("step=11&predict");
  for (const words of ["g(x)", "y);", ":= g"]) {
    await clickInSource(words);
    assert.equal(await text(".badge"), "Try again", words);
  }
  await press("ArrowDown");
  assert.equal(await inPage(() => document.activeElement.className), "choice");
  await clickInSource("+ h");
  assert.match(await text(".action"), /\+/);
});

test("the right answer is any of the buttons, about equally often", async () => {
  await open("tour", "predict&panes=output");
  const places = await tab.walk(() =>
    all(".choice").findIndex((_, index) => {
      all(".choice")[index].click();
      return all(".choice").length === 0;
    }),
  );
  const counts = [0, 1, 2, 3].map((place) => places.filter((one) => one === place).length);
  assert.ok(Math.max(...counts) < 2 * Math.min(...counts), String(counts));
});

test("two orders side by side", async () => {
  await open("order");
  await press("d");
  assert.deepEqual(await texts(".banner strong"), ["left to right", "right to left"]);
  assert.deepEqual(await texts(".differs .action"), ["a := 2", "b := a"]);
  assert.equal((await texts(".difference"))[0], "First difference: step 3");
  await press("End");
  assert.deepEqual(await texts(".output pre"), ["4\n", "3\n"]);
});

test("both orders get the same input", async () => {
  const file = program("print(read_line() + read_line());");
  const { path } = writePage(file, ["--versus", "1:19=2,1"], { input: "a\nb\n" });
  await tab.visit(path, "step=99&compare");
  assert.deepEqual(await texts(".output pre"), ["ab\n", "ba\n"]);
});

test("a program's text stays text", async () => {
  const nasty = "</script><img src=x onerror=alert(1)><!--<script>&amp;]]>";
  const file = program(`var m := map();\nm["${nasty}"] := ["<b>"];\nprint(keys(m)[0]);`);
  await tab.visit(writePage(file).path, `step=99&${ALL_PANES}`);
  assert.equal(await text(".output pre"), `${nasty}\n`);
  assert.ok((await text(".source")).includes(nasty));
  assert.ok((await text(".graph svg")).includes("</script><img"));
  assert.equal(await count("img"), 0);
});

test("a line at the page's limit is no difference between two orders", async () => {
  await tab.open(
    program(
      'var i := 0;\nwhile true { i += 1; print("line number", i, "of a flood of output that fills the page"); }',
    ),
  );
  await press("d");
  assert.equal((await texts(".difference"))[0], "No recorded step differs");
});

test("an endless run gives its first 100,000 steps, in under 10 MB", async () => {
  const file = program(
    "func f(n) { return n * 7; }\nvar i := 0;\nwhile true { print(f(i += 1)); }",
  );
  const { path, stderr } = writePage(file);
  assert.match(stderr, /only the first 100000 steps/);
  assert.ok(statSync(path).size < 10e6);
  await tab.visit(path, "step=99996");
  assert.equal(await text("#total"), "of the first 100,000");
  assert.match(await text(".output pre"), /\n139986\n$/);
  await press("End");
  assert.match(await text(".ending"), /only its first 100,000 steps/);
});

test("without Graphviz, or without source, the other panes work", async () => {
  const { path, stderr } = writePage(`${DATA}/order.ite`, [], { env: { PATH: "/nowhere" } });
  assert.match(stderr, /the page has no graphs/);
  await tab.visit(path, "step=99");
  assert.equal(await count("#show-graph"), 0);
  assert.equal(await text(".output pre"), "4\n");

  const bytecode = scratchPath(".itb");
  ite(["build", `${DATA}/order.ite`, "-o", bytecode]);
  await tab.visit(writePage(bytecode).path, "step=5");
  await press("ArrowRight", "ArrowRight");
  assert.deepEqual(await texts(".operand"), ["2", "2"]);
});

test("everything fits a projector and a phone, light and dark", async () => {
  const backgrounds = new Set();
  await open("tour");
  for (const [width, height] of [
    [1024, 768],
    [360, 640],
  ]) {
    await tab.page.setViewport({ width, height });
    for (const view of ["step=43", `step=43&${ALL_PANES}`, "step=43&compare&predict"]) {
      await tab.setView(view);
      await press("t");
      const { outside, background } = await inPage(() => ({
        outside: all("header button, footer button, #step, .caption, .caption button")
          .filter((element) => {
            const { right, bottom } = element.getBoundingClientRect();
            return (
              right > innerWidth ||
              bottom > innerHeight ||
              element.scrollWidth > element.clientWidth
            );
          })
          .map((element) => element.textContent),
        background: getComputedStyle(document.body).backgroundColor,
      }));
      assert.deepEqual(outside, [], `${width}: ${view}`);
      backgrounds.add(background);
    }
  }
  assert.equal(backgrounds.size, 2);
});

test("`static` and `interface` have a keyword's colour only where they are one", async () => {
  const file = program(
    "interface I {}\nclass A { static var static; }\nfor interface in [A.static] { interface; }",
  );
  await tab.open(file, "panes=source");
  const keywords = await texts(".line .keyword");
  assert.deepEqual(keywords, ["interface", "class", "static", "var", "for", "in"]);
});
