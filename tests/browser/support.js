// Writes pages with `ite` and opens them in headless Chromium. The ITE variable chooses another
// build, and CHROMIUM another browser.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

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

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

export async function visit(page, path, fragment = "") {
  await page.goto("about:blank");
  await page.goto(pathToFileURL(path).href + fragment);
}
