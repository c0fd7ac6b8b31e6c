import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";

import puppeteer from "puppeteer-core";

import { run } from "./directive.js";

const BUILD = fileURLToPath(new URL("build.js", import.meta.url));
const FOLDER = mkdtempSync(join(tmpdir(), "ite-slides-"));
after(() => rmSync(FOLDER, { recursive: true }));

const slide = (body) => `# Title\n@folder examples/graphs\n${body}\n<!-- notes -->\n`;
const built = (name) => readFileSync(join(FOLDER, "out", name), "latin1");

function build(...slides) {
  writeFileSync(join(FOLDER, "deck.md"), slides.join("---\n"));
  return spawnSync(process.execPath, [BUILD, "out", "deck.md"], { cwd: FOLDER, encoding: "utf8" });
}

test("a deck saved with CRLF becomes HTML and PDF, with what ite says and a stepper page", () => {
  const body = `@listing gcd.ite :: lines=5 bare
@listing ../syntax/scopes.ite :: lines=6 names=x
@stepper ite step gcd.ite :: at=step=3
|||
@figure ite cfg gcd.ite --function gcd :: bare mark={{B0 ;; B1->B0}}
@output echo "<b>$(ite run gcd.ite)"`;
  const { status, stdout, stderr } = build("\uFEFF" + slide(body).replaceAll("\n", "\r\n"));
  assert.equal(status, 0, stderr);
  assert.match(stdout, /: 2 slides/);
  const html = built("deck.html");
  assert.match(html, /class="node block entry marked".*class="edge [^"]* back marked"/s);
  assert.match(html, /&#60;b&#62;6|&lt;b&gt;6/);
  assert.match(html, /name-1">x<.*name-0">x</);
  assert.doesNotMatch(html, /Euclid/);
  const [, page] = built("deck.pdf").match(/\/URI +\((steppers\/.*?)#step=3\)/);
  assert.ok(existsSync(join(FOLDER, "out", page)));

  const links = [...built("deck.pdf").matchAll(/\/URI +\(\.\.\/index\.html#z=(.*?)\)/g)];
  const [step, figure] = links.map(
    ([, z]) => new URLSearchParams(String(inflateSync(Buffer.from(z, "base64url")))),
  );
  assert.deepEqual([step.get("command"), step.get("page")], ["ite step gcd.ite", "step=3"]);
  assert.equal(figure.get("command"), "ite cfg gcd.ite --function gcd --format dot");
  assert.match(figure.get("code"), /Euclid[^]*func gcd/);
});

test("the control bar covers no link", async (context) => {
  const { status, stderr } = build(slide("@figure ite cfg gcd.ite\n@stepper ite step gcd.ite"));
  assert.equal(status, 0, stderr);
  const executablePath = run('command -v "${CHROMIUM:-chromium}"', FOLDER).trim();
  const defaultViewport = { width: 1280, height: 720 };
  const browser = await puppeteer.launch({
    executablePath,
    defaultViewport,
    args: ["--no-sandbox"],
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(FOLDER, "out/deck.html")).href);
  const boxes = (selector) =>
    page.$$eval(selector, (all) => all.map((part) => part.getBoundingClientRect().toJSON()));
  const [bar] = await boxes(".bespoke-marp-osc");
  const isClear = (link) => bar.height > 0 && link.top >= bar.bottom;
  assert.deepEqual((await boxes("section a[href]")).map(isClear), [true, true, true]);
});

test("each slide that is too full or too small fails the build", () => {
  const { status, stderr } = build(
    slide("Fine."),
    slide("- item\n".repeat(30)),
    slide("w".repeat(200)),
    slide("@output seq 40"),
    slide("@output seq -s , 60"),
    slide("@figure ite icfg ../demo.ite --blocks minimal"),
  );
  assert.equal(status, 1);
  const found = [...stderr.matchAll(/slide (\d): .*(does not fit|too small)/g)];
  assert.deepEqual(
    found.map(([, number, problem]) => `${number} ${problem}`),
    ["2 does not fit", "3 does not fit", "4 too small", "5 too small", "6 too small"],
  );
});

test("a slide that is stale or mistyped is refused, with its place", () => {
  for (const [body, message] of [
    ["@listing gcd.ite :: lines=99", "there is no line 99"],
    ["@listing gcd.ite :: from=lcm", 'no line holds "lcm"'],
    ["@listing gcd.ite :: point=lcm", 'no line holds "lcm"'],
    ["@listing gcd.ite :: marks=5", "has no option marks"],
    ["@figure ite cfg gcd.ite :: mark=B9", "the figure has no B9"],
    ["@figure ite ast gcd.ite :: root=n999", "there is no node n999"],
    ["@output ite run missing.ite | cat", "ended with 2, not 0"],
    ['@output ite run gcd.ite --stats :: title="ite run gcd.ite"', "must not pose as a command"],
    ["@graph gcd.ite", "there is no @graph"],
    ["```\nprint(1)\n```", "code comes from @listing"],
    ["{{a ;; b}} {{a ;; b ;; c}}", "differ in length"],
  ]) {
    const { status, stderr } = build(slide("Fine."), slide(body));
    assert.equal(status, 1, body);
    assert.ok(stderr.startsWith("deck.md:5: ") && stderr.includes(message), stderr);
  }
});

test("a slide needs notes, and a listed program must pass its test", () => {
  assert.match(build("# Title\n<!-- _class: title -->").stderr, /no speaker's notes/);
  writeFileSync(join(FOLDER, "wrong.ite"), "print(1); // expect: 2\n");
  assert.match(build(slide(`@listing ${FOLDER}/wrong.ite`)).stderr, /`ite test .*ended with 1/);
});
