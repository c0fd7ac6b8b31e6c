// Serves the built playground from a folder of a server on this machine, and drives a browser.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import puppeteer from "puppeteer-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const SITE = resolve(ROOT, process.env.PLAYGROUND ?? "build/playground");
export const BROWSERS = process.env.BROWSERS?.split(" ") ?? ["chromium", "firefox"];
const FOLDER = "/a/course/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Like many hosts, it does not know the media type of WebAssembly. */
export async function serve() {
  const strays = [];
  const server = createServer(({ url }, response) => {
    const path = join(SITE, url.slice(FOLDER.length) || "index.html");
    if (!url.startsWith(FOLDER) || !existsSync(path)) {
      strays.push(url);
      return response.writeHead(404).end();
    }
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(readFileSync(path));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  server.unref();
  return { address: `http://127.0.0.1:${server.address().port}${FOLDER}`, strays };
}

export function launch(name) {
  const command = name === "firefox" ? "firefox-esr" : "chromium";
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, command));
  return puppeteer.launch({
    browser: name === "firefox" ? "firefox" : "chrome",
    executablePath: process.env[name.toUpperCase()] ?? onPath.find(existsSync),
    args: name === "firefox" ? [] : ["--no-sandbox", "--disable-gpu", "--disable-quic"],
    defaultViewport: { width: 1360, height: 800 },
    timeout: 120_000,
  });
}

export function settled(page) {
  return page.waitForSelector("#results:not([data-state=busy])", { timeout: 90_000 });
}

/** Follows a link within the open page, which spares loading it again. */
export async function follow(page, fragment) {
  await page.evaluate((fragment) => {
    document.querySelector("#results").dataset.state = "busy";
    location.hash = `${fragment}&`;
  }, fragment);
  await settled(page);
}

export function textOf(page, selector) {
  return page.$$eval(selector, (all) => all.map((element) => element.textContent).join("\n"));
}

/** The middle of the first place where the editor shows this text. */
export function placeOf(page, text) {
  return page.evaluate((text) => {
    const line = [...document.querySelectorAll("#source .cm-line")].find((line) =>
      line.textContent.includes(text),
    );
    const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    let offset = line.textContent.indexOf(text) + (text.length >> 1);
    while (walker.nextNode().length <= offset) offset -= walker.currentNode.length;
    const range = new Range();
    range.setStart(walker.currentNode, offset);
    range.setEnd(walker.currentNode, offset + 1);
    const { x, y, width, height } = range.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  }, text);
}

/** In bytes, with each file compressed as a server would. */
export function compressedSize() {
  const sizes = readdirSync(SITE).map((name) => gzipSync(readFileSync(join(SITE, name))).length);
  return sizes.reduce((sum, size) => sum + size);
}
