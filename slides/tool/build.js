// node build.js OUTPUT DECK.md...: expands each deck, has Marp make HTML of it, and has Chromium
// inspect and print that. ITE names the program to use, CHROMIUM another browser, and
// PLAYGROUND_URL the playground to which figures link.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { expandDeck } from "./deck.js";
import { quote, run } from "./directive.js";
import { inspectSlides } from "./inspect.js";

/** @typedef {{path: string, stem: string, lines: number[]}} Deck */

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const MARP_CONFIG = fileURLToPath(new URL("marp.config.js", import.meta.url));
const PLAYGROUND_URL = process.env.PLAYGROUND_URL ?? "../index.html";
// At the foot, Marp's control bar would cover links. A theme cannot reach outside the slides.
const CONTROL_BAR = `<style>
.bespoke-marp-osc { inset: 0 0 auto auto !important; transform: none !important; padding: 4px !important; }
</style>`;

/** @param {string} path @param {string} output @returns {Deck} */
function expand(path, output) {
  /** @type {Set<string>} */
  const programs = new Set();
  const context = { folder: ROOT, output, playground: PLAYGROUND_URL, programs };
  const { markdown, lines } = expandDeck(path, context);
  // The files of an assignment are no tests on their own: `ite grade` checks those.
  const tests = [...programs].filter((program) => !program.includes("/examples/assignments/"));
  if (tests.length > 0) run(`ite test ${tests.map(quote).join(" ")}`, ROOT);
  const stem = join(output, basename(path, ".md"));
  writeFileSync(`${stem}.md`, markdown);
  return { path, stem, lines };
}

/** Chromium writes links in full. Relative ones still work when the folder moves; the padding keeps
 * the PDF's byte offsets true. @param {Uint8Array} pdf @param {string} folder */
function withRelativeLinks(pdf, folder) {
  let text = Buffer.from(pdf).toString("latin1");
  for (const relative of ["", "../"]) {
    const whole = `(${pathToFileURL(join(folder, relative, "/"))}`;
    text = text.replaceAll(`/URI ${whole}`, `/URI ${`(${relative}`.padStart(whole.length)}`);
  }
  return Buffer.from(text, "latin1");
}

/** A deck with problems is printed too, for its author to look at.
 * @param {import("puppeteer-core").Page} page @param {Deck} deck */
async function print(page, { path, stem, lines }) {
  await page.goto(pathToFileURL(`${stem}.html`).href);
  const problems = await page.evaluate(inspectSlides);
  const pdf = await page.pdf({ preferCSSPageSize: true, printBackground: true, timeout: 0 });
  writeFileSync(`${stem}.pdf`, withRelativeLinks(pdf, dirname(stem)));
  console.log(`  ${stem}.pdf and .html: ${lines.length} slides`);
  return problems.map(
    ({ slide, problem }) => `${path}:${lines[slide]}: slide ${slide + 1}: ${problem}`,
  );
}

/** @param {Deck[]} decks */
async function printAll(decks) {
  const puppeteer = await import("puppeteer-core");
  const browser = await puppeteer.launch({
    executablePath: run('command -v "${CHROMIUM:-chromium}"', ROOT).trim(),
    // The sandbox cannot start as root or in most containers, and the pages are our own.
    args: ["--no-sandbox"],
    defaultViewport: { width: 1280, height: 720 },
    pipe: true,
  });
  try {
    const page = await browser.newPage();
    await page.emulateMediaType("print");
    const problems = [];
    for (const deck of decks) problems.push(...(await print(page, deck)));
    return problems;
  } finally {
    await browser.close();
  }
}

/** @param {string} output @param {string[]} paths */
async function build(output, paths) {
  mkdirSync(output, { recursive: true });
  const decks = paths.map((path) => expand(path, output));
  const expanded = decks.map((deck) => `${deck.stem}.md`);
  // Loaded only now, so that a mistake in a deck is reported at once.
  const { marpCli } = await import("@marp-team/marp-cli");
  if ((await marpCli(["--no-stdin", "--config-file", MARP_CONFIG, ...expanded])) !== 0)
    throw new Error("Marp failed");
  for (const path of expanded) rmSync(path);
  for (const { stem } of decks) appendFileSync(`${stem}.html`, CONTROL_BAR);
  const problems = await printAll(decks);
  if (problems.length > 0) throw new Error(problems.join("\n"));
}

const [output, ...paths] = process.argv.slice(2);
const ite = resolve(ROOT, process.env.ITE ?? "build/ite");
process.env.PATH = dirname(ite) + delimiter + process.env.PATH;
try {
  if (paths.length === 0) throw new Error("usage: node build.js OUTPUT DECK.md...");
  if (paths.some((path) => dirname(resolve(path)) === resolve(output)))
    throw new Error("the output needs a folder of its own");
  await build(resolve(output), paths);
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = 1;
}
