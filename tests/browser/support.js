// Writes pages with `ite` and opens them in a headless browser. The ITE variable chooses another
// build, CHROMIUM and FIREFOX other programs, and BROWSER=firefox runs every test in Firefox.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { after, afterEach, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const ITE = resolve(ROOT, process.env.ITE ?? "build/ite");
const FOLDER = mkdtempSync(join(tmpdir(), "ite-pages-"));
process.on("exit", () => rmSync(FOLDER, { recursive: true }));
let fileCount = 0;

export function scratchPath(extension) {
  return join(FOLDER, `${++fileCount}${extension}`);
}

export function program(text) {
  const path = scratchPath(".ite");
  writeFileSync(path, text);
  return path;
}

export function ite(words, options = {}) {
  return spawnSync(ITE, words, { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 28, ...options });
}

/** The program that the random tests make of this seed. */
export function generatedProgram(seed) {
  const generator = join(dirname(ITE), "tests/random/random");
  return program(execFileSync(generator, ["-p", "-f", String(seed), "-n", "1"]));
}

export function trace(file, ...words) {
  const { stdout } = ite(["trace", file, "--format", "json", ...words]);
  return stdout.trimEnd().split("\n").map(JSON.parse);
}

export function writePage(file, words = [], options = {}) {
  const path = scratchPath(".html");
  const { status, stderr } = ite(["step", file, "-o", path, ...words], options);
  assert.equal(status, 0, stderr);
  return { path, stderr };
}

function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const BROWSERS = {
  // Chromium's sandbox cannot start as root or in most containers, and the pages are our own.
  chromium: {
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    args: ["--no-sandbox", "--disable-gpu", "--disable-quic"],
  },
  firefox: {
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
  },
};

// These are globals in the page, for the functions that the tests run there.
function installHelpers() {
  window.all = (selector, root = document) => [...root.querySelectorAll(selector)];
  window.read = (selector, root) => all(selector, root).map((element) => element.textContent);
  window.walk = (look, key, most, shiftKey) => {
    const button = document.getElementById(key === "ArrowRight" ? "forward" : "back");
    const seen = [look()];
    while (most-- > 0 && button.ariaDisabled !== "true") {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
      seen.push(look());
    }
    return seen;
  };
}

/** One tab for the tests of a file or a suite. An error in the page, or a request, fails the test. */
export function useTab(name = process.env.BROWSER ?? "chromium") {
  const problems = [];
  let browser, page;
  before(async () => {
    const defaultViewport = { width: 1280, height: 720 };
    browser = await puppeteer.launch({ ...BROWSERS[name], defaultViewport, timeout: 120_000 });
    [page] = await browser.pages();
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("request", (request) => /^https?:/.test(request.url()) && problems.push(request.url()));
  });
  afterEach(() => assert.deepEqual(problems.splice(0), []));
  after(() => browser.close());

  const tab = {
    get page() {
      return page;
    },
    async visit(path, view = "") {
      if (page.url().startsWith(pathToFileURL(path).href)) await page.goto("about:blank");
      await page.goto(`${pathToFileURL(path).href}#${view}`);
      await page.evaluate(installHelpers);
    },
    open: (file, view, words) => tab.visit(writePage(file, words).path, view),
    /** As a link within the page does, which is much quicker than loading it again. */
    setView: (view) =>
      page.evaluate(
        (view) =>
          new Promise((resolve) => {
            addEventListener("hashchange", () => resolve(), { once: true });
            location.hash = `${view}&${Math.random()}`;
          }),
        view,
      ),
    /** Laying out every moment of a long walk would take most of its time. Drawings keep their room. */
    hide: () =>
      page.evaluate(() => {
        for (const sheet of all(".picture, .objects .body"))
          for (const size of ["offsetWidth", "offsetHeight"])
            Object.defineProperty(sheet, size, { value: sheet[size] });
        document.body.style.display = "none";
      }),
    texts: (selector) => page.evaluate((selector) => read(selector), selector),
    text: async (selector) => (await tab.texts(selector)).join(""),
    count: async (selector) => (await tab.texts(selector)).length,
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    /** Presses a key until the run ends. Gives what `look` sees before that, and after each press. */
    async walk(look, { key = "ArrowRight", most = 5000, shiftKey = false } = {}) {
      const call = `JSON.stringify(walk(${look}, "${key}", ${most}, ${shiftKey}))`;
      return JSON.parse(await page.evaluate(call));
    },
  };
  return tab;
}
