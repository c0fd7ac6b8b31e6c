// Measures the site's size, and the time from a key to the painted graph of a program of 100 lines.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { BROWSERS, compressedSize, follow, launch, ROOT, serve, settled } from "./support.js";

const EDITS = 21;
const collatz = readFileSync(join(ROOT, "web/playground/welcome.ite"), "utf8").match(
  /func[^]*\n\}\n/,
)[0];
const functions = Array.from({ length: 8 }, (_, i) => collatz.replace("collatz", `collatz${i}`));
const code = `${functions.join("")}print(collatz0(6));\nprint(collatz1(7));\nprint(collatz2(8));\nvar x := 1`;

/** In milliseconds, for all processes of the browser. Unlike the clock, it bears a busy machine. */
function processorTime(browser) {
  let ticks = 0;
  for (const id of readdirSync("/proc").filter(Number)) {
    try {
      const fields = readFileSync(`/proc/${id}/stat`, "utf8")
        .split(") ")
        .at(-1)
        .split(" ")
        .map(Number);
      if (fields[3] === browser.process().pid) ticks += fields[11] + fields[12];
    } catch {
      // The process has ended since it was listed.
    }
  }
  return 10 * ticks;
}

function summary(times) {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return `median ${sorted[EDITS >> 1]} ms, from ${sorted[0]} to ${sorted.at(-1)}`;
}

console.log(`${(compressedSize() / 1e6).toFixed(2)} MB compressed`);
const { address } = await serve();
for (const name of BROWSERS) {
  const browser = await launch(name);
  try {
    const page = await browser.newPage();
    await page.goto(address);
    await follow(page, String(new URLSearchParams({ code })));
    await page.focus("#source .cm-content");
    await page.keyboard.down("Control");
    await page.keyboard.press("End");
    await page.keyboard.up("Control");
    await page.evaluate(() => {
      let pressedAt;
      window.times = [];
      addEventListener("keydown", (event) => (pressedAt = event.timeStamp), true);
      const note = () => window.times.push(performance.now() - pressedAt);
      const afterPaint = () => requestAnimationFrame(() => setTimeout(note));
      new MutationObserver(afterPaint).observe(document.querySelector(".sheet"), {
        childList: true,
      });
    });
    const costs = [];
    for (let edit = 1; edit <= EDITS; edit++) {
      const before = processorTime(browser);
      await page.keyboard.press(edit % 2 ? "2" : "Backspace");
      await page.waitForFunction((edit) => window.times.length >= edit, { polling: 100 }, edit);
      costs.push(processorTime(browser) - before);
      await settled(page);
    }
    const blocks = (await page.$$(".graph .node")).length;
    console.log(`${name}, ${code.split("\n").length} lines, ${blocks} blocks`);
    console.log(`  key to graph: ${summary(await page.evaluate(() => window.times))}`);
    console.log(`  processor time: ${summary(costs)}`);
  } finally {
    await browser.close();
  }
}
