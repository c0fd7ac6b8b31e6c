// Writes docs/images/playground.png: the first program side by side, with the mouse on `3 * n`.
import { join } from "node:path";

import { follow, launch, placeOf, ROOT, serve, settled } from "./support.js";

const { address } = await serve();
const browser = await launch("chromium");
try {
  const page = await browser.newPage();
  await page.setViewport({ width: 1600, height: 740 });
  await page.goto(address);
  await settled(page);
  await follow(page, "view=stages&function=collatz");
  await page.mouse.move(...(await placeOf(page, "*")));
  await page.waitForSelector(".band");
  await page.screenshot({ path: join(ROOT, "docs/images/playground.png") });
} finally {
  await browser.close();
}
