// What a student does with the built playground. BROWSERS=firefox picks one browser.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { BROWSERS, launch, serve, settled, textOf } from "./support.js";

const { address, strays } = await serve();

/** The page of the browser whose tests are running. */
export let page;

/** Declares the tests once for each browser, which is started once for all of them. */
export function inEachBrowser(declareTests) {
  for (const name of BROWSERS) {
    describe(name, () => {
      let browser;
      const errors = [];
      const requests = [];
      before(async () => {
        browser = await launch(name);
        page = await browser.newPage();
        page.on("pageerror", (error) => errors.push(error.message));
        page.on("request", (request) => requests.push(request.url()));
        await page.goto(address);
        await settled(page);
      });
      after(() => browser?.close());
      declareTests();
      test("it asked for nothing outside its folder, and threw nothing", () => {
        assert.deepEqual(
          requests.filter((url) => /^http/.test(url) && !url.startsWith(address)),
          [],
        );
        assert.deepEqual([...strays, ...errors], []);
      });
    });
  }
}

export const link = (keys) => String(new URLSearchParams(keys));
export const text = (selector) => textOf(page, selector);

export const source = () => text("#source .cm-line");

export const value = (selector) => page.$eval(selector, (element) => element.value);

export const until = (condition, ...values) =>
  page.waitForFunction(condition, { timeout: 60_000 }, ...values);

export async function click(selector) {
  await page.click(selector);
  await settled(page);
}

export async function append(editor, typed) {
  await page.focus(`${editor} .cm-content`);
  await page.keyboard.down("Control");
  await page.keyboard.press("End");
  await page.keyboard.up("Control");
  await page.keyboard.type(typed);
  await settled(page);
}

export async function shared() {
  await page.click("#share");
  await page.waitForSelector("#sharing[open]");
  await page.click("#sharing form button");
  return (await value("#link")).split("#")[1];
}

/** Takes the file from the page's own link, so that nothing is written to the disk. */

export async function downloaded(selector) {
  return page.evaluate(async (selector) => {
    const { createObjectURL } = URL;
    let blob;
    URL.createObjectURL = (given) => createObjectURL((blob = given));
    const name = await new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(this.download);
      };
      document.querySelector(selector).click();
    });
    URL.createObjectURL = createObjectURL;
    return { name, text: await blob.text() };
  }, selector);
}
