// From a deck's source to the Markdown that Marp reads. A slide with alternatives is repeated, each
// directive is replaced by what it stands for, and the body is put into rows and columns.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

import { Directive } from "./directive.js";
import { figure } from "./figure.js";
import { listing, output } from "./text.js";
import { flow, stepper, tokens } from "./widgets.js";

/** @import {Context, Panel} from "./directive.js" */

/** @type {Record<string, (directive: Directive, context: Context) => Panel>} */
const DIRECTIVES = { figure, flow, listing, output, stepper, tokens };
const ALTERNATIVES = /{{(.*?;;.*?)}}(?!})/gs;
const COMMENT = /<!--.*?-->/gs;
const PROSE_WIDTH = 400;

/** `{{a ;; b}}` gives one slide with a and one with b. @param {string} slide */
function buildUp(slide) {
  const counts = new Set([...slide.matchAll(ALTERNATIVES)].map(([all]) => all.split(";;").length));
  if (counts.size > 1) throw new Error("the {{ ;; }} of one slide differ in length");
  const [count = 1] = counts;
  return Array.from({ length: count }, (_, index) =>
    slide.replace(ALTERNATIVES, (_, choices) => choices.split(";;")[index].trim()),
  );
}

/** @param {string} line @param {Context} context @returns {Panel} */
function expandLine(line, context) {
  if (/^\s*(```|~~~)/.test(line)) throw new Error("code comes from @listing or @output");
  if (!line.startsWith("@")) return { html: line, width: line.trim() ? PROSE_WIDTH : 0 };
  const directive = new Directive(line);
  if (!(directive.name in DIRECTIVES)) throw new Error(`there is no @${directive.name}`);
  try {
    const { html, width } = DIRECTIVES[directive.name](directive, context);
    const wanted = Number(directive.get("width") ?? width);
    directive.refuseUnusedOptions();
    return { html: `\n<div class="panel">${html}</div>\n`, width: wanted };
  } catch (cause) {
    throw new Error(`${line}\n${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** Columns share the width as their contents ask. @param {string} row @param {Context} context */
function expandRow(row, context) {
  const columns = row.split(/^\|\|\|$/m).map((column) => {
    const panels = column.split("\n").map((line) => expandLine(line, context));
    const width = Math.round(Math.max(...panels.map((panel) => panel.width)));
    const content = panels.map((panel) => panel.html).join("\n");
    return `<div class="column" style="--share:${width}">\n\n${content}\n\n</div>`;
  });
  return `<div class="row">\n${columns.join("\n")}\n</div>`;
}

/** The speaker's view keeps line ends, and is narrower than the source. @param {string} note */
function unwrap(note) {
  return note.replace(/(?<!\n)\n(?!\n)/g, " ");
}

/** @param {string} slide @param {Context} context */
function expandSlide(slide, context) {
  const comments = (slide.match(COMMENT) ?? []).map(unwrap);
  if (comments.every((comment) => /^<!--\s*_/.test(comment)))
    throw new Error("the slide has no speaker's notes");
  const text = slide.replace(COMMENT, "").trim();
  const [, title, body, moral = ""] = text.match(/^(# [^\n]*)(.*?)((?:\n>[^\n]*)*)$/s) ?? [];
  if (!title) throw new Error("a slide starts with a # title");
  const rows = body.split(/^===$/m).map((row) => expandRow(row, context));
  return [title, ...rows, moral, ...comments].join("\n\n");
}

/** @param {string} path @param {Context} start @returns {{markdown: string, lines: number[]}}
 * `lines` has the line of the source at which each slide starts. */
export function expandDeck(path, start) {
  const source = readFileSync(path, "utf8").replace(/^\uFEFF|[ \t\r]+$/gm, "");
  const context = { ...start };
  /** @type {{text: string, line: number}[]} */
  const slides = [];
  const mistakes = [];
  let line = 1;
  for (const slide of source.split(/^---$/m)) {
    const folder = slide.match(/^@folder (.*)/m);
    if (folder) context.folder = resolve(start.folder, folder[1]);
    try {
      for (const stage of buildUp(slide.replace(/^@folder .*/m, "")))
        slides.push({ text: expandSlide(stage, context), line });
    } catch (cause) {
      mistakes.push(`${path}:${line}: ${/** @type {Error} */ (cause).message}`);
    }
    line += slide.split("\n").length - 1;
  }
  if (mistakes.length > 0) throw new Error(mistakes.join("\n"));
  const title = JSON.stringify(source.match(/^# (.*)/m)?.[1]);
  const body = slides.map((slide) => slide.text).join("\n\n---\n\n");
  return {
    markdown: `---\ntitle: ${title}\npaginate: true\n---\n\n${body}\n`,
    lines: slides.map((slide) => slide.line),
  };
}
