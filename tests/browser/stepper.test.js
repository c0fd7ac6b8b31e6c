// Uses the page as a class would, and holds what its panes show against `ite trace`.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";

import { ROOT, ite, launch, program, scratchPath, trace, visit, writePage } from "./support.js";

const DATA = "tests/data/stepping";
const ALL_PANES = "panes=source,expression,tree,graph,bytecode,variables,objects,output";
const pages = new Map();
const problems = [];
let browser, page;

before(async () => {
  browser = await launch();
  page = await browser.newPage({ viewport: { width: 1024, height: 768 } });
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => /^https?:/.test(request.url()) && problems.push(request.url()));
});
afterEach(() => assert.deepEqual(problems.splice(0), []));
after(() => browser.close());

async function open(name, fragment = "") {
  if (!pages.has(name)) pages.set(name, writePage(`${DATA}/${name}.ite`).path);
  await visit(page, pages.get(name), fragment);
}

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const texts = (selector) => page.locator(selector).allTextContents();
const text = async (selector) => (await texts(selector)).join("");

// Presses a key so many times, and gives what the panes show before the first and after each.
function walk(key, times, shiftKey = false) {
  const inPage = ([key, times, shiftKey]) => {
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const read = (selector) => all(selector).map((element) => element.textContent);
    const variables = (card) =>
      all("dt", card).map((dt) => [dt.textContent, dt.nextSibling.textContent]);
    const look = () => ({
      badge: read(".badge")[0],
      action: read(".action")[0],
      where: read(".where")[0],
      lines: all(".line:has(.focus)").map((line) => Number(line.dataset.line)),
      operation: document.querySelector(".band")?.dataset.operation,
      result: read(".last .value")[0],
      resultLine: Number(document.querySelector(".line:has(.result)")?.dataset.line),
      form: read(".form").at(-1),
      stacks: all(".stack").map((stack) => all(".value", stack).map((value) => value.textContent)),
      variables: Object.fromEntries(all(".variables :is(.waiting, .current)").flatMap(variables)),
      depth: all(".variables .waiting").length,
      paused: all(".variables .paused").map((card) => Object.fromEntries(variables(card))),
      objects: read(".objects .frame"),
      edges: all(".taken").map((edge) => edge.id),
      output: read(".output pre")[0],
    });
    const seen = [look()];
    while (times--) {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
      seen.push(look());
    }
    return seen;
  };
  return page.evaluate(inPage, [key, times, shiftKey]);
}

function assertStepShown(step, shown, next, printed) {
  assert.equal(shown.action, step.text);
  assert.equal(shown.operation, step.text);
  assert.equal(shown.where, `${step.function} ${step.block}`);
  assert.ok(shown.lines.includes(step.line));
  assert.equal(shown.depth, step.depth);
  assert.equal(shown.output, printed);
  // A `goto` clears the variables that it jumps past, but has no value itself.
  if (step.isAtGoto) assert.equal(next.result, undefined);
  else if (step.value && !step.completes && !step.returns_from)
    assert.equal(next.result, step.value);
  const operands = step.operands.filter(({ value }) => /^-?\d+$/.test(value));
  for (const { text, value } of operands) {
    if (text in shown.variables) assert.equal(shown.variables[text], value);
    if (step.value === value && operands.length === 1) continue; // a copy may only push it
    assert.ok(shown.stacks.flat().includes(value), `${value} is on the stack at step ${step.step}`);
  }
}

for (const name of ["tour", "tangled", "goto", "finalizer", "failure", "wide"])
  test(`the panes agree with the trace of ${name}.ite, forwards and back`, async () => {
    const steps = trace(`${DATA}/${name}.ite`);
    const lines = readFileSync(`${ROOT}/${DATA}/${name}.ite`, "utf8").split("\n");
    for (const step of steps)
      step.isAtGoto = lines[step.line - 1]?.startsWith("goto ", step.col - 1);
    await open(name, `#${ALL_PANES}`);
    const forward = await walk("ArrowRight", 0);
    while (!["End", "Error"].includes(forward.at(-1).badge))
      forward.push(...(await walk("ArrowRight", 20)).slice(1));
    forward.length = forward.findIndex(({ badge }) => ["End", "Error"].includes(badge)) + 1;

    assert.equal(forward.filter(({ badge }) => badge.startsWith("Step")).length, steps.length);
    let printed = "";
    for (const step of steps) {
      const index = forward.findIndex(({ badge }) => badge === `Step ${step.step}`);
      assertStepShown(step, forward[index], forward[index + 1], printed);
      printed += step.output ?? "";
    }
    assert.equal(forward.at(-1).output, printed);
    const lastStops = forward.slice(-50);
    assert.deepEqual((await walk("PageUp", lastStops.length - 1)).reverse(), lastStops);

    const dialogue = ite(["step", `${DATA}/${name}.ite`], {
      input: `s${"\n".repeat(forward.length)}`,
    });
    const squeezed = (form) =>
      form.replace(/\(read as ([^)]*)\)/g, "read as $1").replace(/\s/g, "");
    assert.deepEqual(
      forward.slice(0, -1).flatMap(({ form }) => (form ? squeezed(form) : [])),
      [...dialogue.stdout.matchAll(/^ {6}= (.*)$/gm)].map((match) => squeezed(match[1])),
    );
  });

test("a list that waits as an operand shows what has been pushed to it", async () => {
  const { path } = writePage(program("var xs := [1];\nprint(xs, push(xs, 2));"));
  await visit(page, path, "#step=3&panes=source,expression");
  assert.equal((await texts(".form")).at(-1), "print([1, 2], nil)");
});

test("it opens simple, and a key shows or hides a pane", async () => {
  await open("order");
  assert.deepEqual(
    await page.locator(".pane").evaluateAll((panes) => panes.map((p) => p.ariaLabel)),
    ["Source", "CFG", "Variables", "Output"],
  );
  await press("3", "4", "g", "5", "Enter");
  assert.equal(await page.locator(".pane.graph").count(), 0);
  assert.deepEqual(await texts(".tree .turn"), ["7", "6", "2", "1", "5", "3", "4"]);
  assert.equal(await text(".tree .focus text >> nth=0"), "+");
});

test("a paused generator keeps its frame, through every resume", async () => {
  await open("tour", "#step=8");
  const seen = await walk("ArrowRight", 45, true);
  const atTop = seen.filter(({ where }) => !where.startsWith("countdown")).slice(0, -1);
  assert.deepEqual([...new Set(atTop.map(({ paused }) => paused[0].n))], ["3", "2", "1"]);
  assert.deepEqual(seen.at(-1).paused, []);
});

test("a loop test's value is on the line of the test", async () => {
  await visit(page, writePage(program("var i := 0;\nwhile i < 1 {\n  i += 1;\n}\nprint(i);")).path);
  const afterTests = (await walk("ArrowRight", 8)).filter(({ result }) =>
    /true|false/.test(result),
  );
  assert.deepEqual(
    afterTests.map(({ result, resultLine, lines }) => [result, resultLine, lines]),
    [
      ["true", 2, [3]],
      ["false", 2, [5]],
    ],
  );
});

test("tabs and wide characters do not shift the highlight", async () => {
  await open("wide", "#step=2");
  assert.equal(await text(".source .focus"), "größe + 1");
});

test("an error is shown where it happens", async () => {
  await open("failure");
  await press("End");
  assert.match(await text(".ending"), /^Line 2: division by zero/);
  assert.equal(await text(".source .focus"), "total / people");
});

test("over, out, play and the timeline", async () => {
  await open("tour", "#step=9");
  await press("o");
  assert.equal(await text(".badge"), "Step 12");
  await press("g", "6", "Enter", "u");
  assert.equal(await text(".action"), "read k");
  await page.locator("#timeline input").fill("57");
  assert.equal(await text(".badge"), "Step 57");
  await press("+", "+", "+", "+", " ");
  await page.waitForSelector(".ending");
  assert.equal(await text("#play"), "Play");
});

test("a line or block leads to when it next runs, by mouse or by keys", async () => {
  await open("tour");
  const steps = [];
  for (let round = 0; round < 3; round++) {
    await page.click('[data-line="18"] .number');
    steps.push(await page.inputValue("#step"));
  }
  assert.deepEqual(steps, ["13", "38", "13"]);
  await page.click('[id="f0-b2"]');
  assert.equal(await text(".badge"), "Before 28");
  await page.focus(".source .body");
  await press("ArrowDown", "ArrowDown", "Enter");
  assert.equal(await text(".action"), "find the place chain");
});

test("the path taken, in the CFG and in the ICFG", async () => {
  await open("tour", "#step=10");
  assert.equal(await page.locator(".taken").count(), 0);
  await press("i");
  assert.equal(await page.locator(".latest.call").count(), 1);
  await press("i", "u");
  assert.deepEqual((await walk("", 0))[0].edges.sort(), ["f0-b0-e0", "f0-b1-e0", "f0-b2-e1"]);
});

test("objects and their arrows, under any collector", async () => {
  const file = program(
    "class P { var to; }\nvar a := new P(), m := map();\na.to := [a];\nm[7] := weak(a);\n" +
      "var lost := [1];\nlost := nil;\ngc();",
  );
  for (const collector of ["mark-sweep", "copying", "refcount"]) {
    await visit(page, writePage(file, ["--gc", collector]).path, "#step=99&panes=objects");
    assert.deepEqual(await texts(".objects h3"), ["<top>", "P", "map", "list", "weak"]);
    assert.equal(await page.locator(".arrow").count(), 6);
    assert.equal(await page.locator(".arrow.weak").count(), 1);
  }
});

test("the URL holds the step", async () => {
  await open("order", "#step=4");
  await press("ArrowLeft", "2");
  await page.waitForURL(/#step=4\.2&panes=source,expression,graph,variables,output$/);
  await page.reload();
  assert.equal(await text(".action"), "read a");
  await open("order", "#step=nonsense&panes=nothing,source");
  assert.equal(await text(".badge"), "Step 1");
});

test("predict mode hides the next stop until it is guessed", async () => {
  await open("order", `#step=4.2&predict&${ALL_PANES}`);
  assert.equal(
    await page.locator(".focus, .band, .line.current, .row.current, .action").count(),
    0,
  );
  await page.click('[data-line="2"] span:text-is("2") >> nth=1');
  assert.equal(await text(".badge"), "Try again");
  await page.click('.tree [data-term="8"]');
  assert.equal(await text(".action"), "read a");
  assert.match(await text(".score"), /Right · 0 of 1/);

  await press("ArrowRight");
  const answer = (await texts(".choice code")).indexOf("b := a");
  await press(...Array(answer + 1).fill("ArrowDown"), "Enter");
  assert.match(await text(".score"), /Right · 1 of 2/);
  await press("ArrowRight", "ArrowRight");
  assert.equal(await text(".action"), "t1 := a + b");
});

test("two orders side by side", async () => {
  await open("order");
  await press("d");
  assert.deepEqual(await texts(".banner strong"), ["left to right", "right to left"]);
  assert.deepEqual(await texts(".differs .action"), ["a := 2", "b := a"]);
  assert.equal(await text(".difference >> nth=0"), "First difference: step 3");
  await press("End");
  assert.deepEqual(await texts(".output pre"), ["4\n", "3\n"]);
});

test("both orders get the same input", async () => {
  const file = program("print(read_line() + read_line());");
  const { path } = writePage(file, ["--versus", "1:19=2,1"], { input: "a\nb\n" });
  await visit(page, path, "#step=99&compare");
  assert.deepEqual(await texts(".output pre"), ["ab\n", "ba\n"]);
});

test("a program's text stays text", async () => {
  const nasty = "</script><img src=x onerror=alert(1)><!--<script>&amp;]]>";
  const file = program(`var m := map();\nm["${nasty}"] := ["<b>"];\nprint(keys(m)[0]);`);
  await visit(page, writePage(file).path, `#step=99&${ALL_PANES}`);
  assert.equal(await text(".output pre"), `${nasty}\n`);
  assert.ok((await text(".source")).includes(nasty));
  assert.ok((await text(".graph svg")).includes("</script><img"));
  assert.equal(await page.locator("img").count(), 0);
});

test("an endless run gives its first 100,000 steps, in under 10 MB", async () => {
  const file = program(
    "func f(n) { return n * 7; }\nvar i := 0;\nwhile true { print(f(i += 1)); }",
  );
  const { path, stderr } = writePage(file);
  assert.match(stderr, /only the first 100000 steps/);
  assert.ok(statSync(path).size < 10e6);
  await visit(page, path, "#step=99996");
  assert.equal(await text("#total"), "of the first 100,000");
  assert.match(await text(".output pre"), /\n139986\n$/);
  await press("End");
  assert.match(await text(".ending"), /only its first 100,000 steps/);
});

test("without Graphviz, or without source, the other panes work", async () => {
  const { path, stderr } = writePage(`${DATA}/order.ite`, [], { env: { PATH: "/nowhere" } });
  assert.match(stderr, /the page has no graphs/);
  await visit(page, path, "#step=99");
  assert.equal(await page.locator("#show-graph").count(), 0);
  assert.equal(await text(".output pre"), "4\n");

  const bytecode = scratchPath(".itb");
  ite(["build", `${DATA}/order.ite`, "-o", bytecode]);
  await visit(page, writePage(bytecode).path, "#step=5");
  assert.deepEqual(await texts(".stack"), ["empty", "2", "22"]);
});

test("everything fits a projector, light and dark", async () => {
  const backgrounds = new Set();
  for (const fragment of ["#step=43", `#step=43&${ALL_PANES}`, "#step=43&compare&predict"]) {
    await open("tour", fragment);
    for (let theme = 0; theme < 2; theme++) {
      const { size, background } = await page.evaluate(() => ({
        size: [document.documentElement.scrollWidth, document.documentElement.scrollHeight],
        background: getComputedStyle(document.body).backgroundColor,
      }));
      assert.deepEqual(size, [1024, 768]);
      backgrounds.add(background);
      await press("t");
    }
  }
  assert.equal(backgrounds.size, 2);
});
