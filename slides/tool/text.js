// @listing and @output: rows of a file or of a command's output. The theme sizes the type from the
// numbers of rows and columns, so that they fill the room that they get.
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";

import { bindings } from "./bindings.js";
import { escape, run } from "./directive.js";

/** @import {Context, Directive, Panel} from "./directive.js" */
/** @import {Name} from "./bindings.js" */
/** @typedef {{number: number, text: string, names?: Name[]}} Row */

const CHARACTER_WIDTH = 14.5;
const KEYWORDS =
  "break case class continue default do else false for func goto if in interface ite new nil " +
  "return seq super switch this true var while yield def static const struct typedef";
const TOKEN = new RegExp(
  String.raw`(?<comment>//.*|(?<=^|\s)# .*)|(?<string>"(?:\\.|[^"\\])*")|(?<number>\b\d[\w.]*)|` +
    String.raw`(?<keyword>\b(?:${KEYWORDS.replaceAll(" ", "|")})\b)`,
  "g",
);
const EXPECTATION = /\s*\/\/ (expect( error| failure)?|input|options|orders|gc):.*/;

/** @param {string} text @returns {Row[]} */
function rowsOf(text) {
  return text.split("\n").map((line, index) => ({ number: index + 1, text: line.trimEnd() }));
}

/** A program without its opening comment and its expectations. @param {Row[]} rows */
function codeOf(rows) {
  return rows
    .slice(rows.findIndex((row) => !row.text.startsWith("//")))
    .filter((row) => row.text === "" || row.text.replace(EXPECTATION, "") !== "")
    .map((row) => ({ ...row, text: row.text.replace(EXPECTATION, "") }));
}

/** @param {Row[]} rows @param {string} text */
function indexOfRow(rows, text, start = 0) {
  const holds = (/** @type {Row} */ row) => `\n${row.text}`.includes(text.replace(/^\^/, "\n"));
  const found = rows.findIndex((row, index) => index >= start && holds(row));
  if (found < 0) throw new Error(`no line holds "${text}"`);
  return found;
}

/** @param {Row[]} rows @param {number[]} numbers */
function demandRows(rows, numbers) {
  const missing = numbers.find((number) => !rows.some((row) => row.number === number));
  if (missing !== undefined) throw new Error(`there is no line ${missing} to show`);
}

/** @param {Row[]} rows @param {Directive} directive */
function select(rows, directive) {
  const [from, to, count] = ["from", "to", "count"].map((key) => directive.get(key));
  const numbers = directive.numbers("lines");
  demandRows(rows, numbers);
  if (numbers.length > 0) rows = rows.filter((row) => numbers.includes(row.number));
  if (from) rows = rows.slice(indexOfRow(rows, from) - Number(directive.get("above") ?? 0));
  if (to) rows = rows.slice(0, indexOfRow(rows, to, 1) + 1);
  for (const pattern of directive.all("keep")) rows = rows.filter((row) => row.text.match(pattern));
  for (const pattern of directive.all("drop"))
    rows = rows.filter((row) => !row.text.match(pattern));
  if (count) rows = rows.slice(0, Number(count));
  const first = rows.findIndex((row) => row.text);
  if (first < 0) throw new Error("nothing is left to show");
  return rows.slice(first, rows.findLastIndex((row) => row.text) + 1);
}

/** Takes out what `cut` matches, the shared indentation, and under `squeeze` wide gutters.
 * @param {Row[]} rows @param {Directive} directive */
function narrow(rows, directive) {
  const cuts = directive.all("cut").map((pattern) => new RegExp(pattern, "g"));
  const lines = rows.map((row) => cuts.reduce((text, cut) => text.replace(cut, ""), row.text));
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const squeeze = directive.has("squeeze");
  const isBlank = (/** @type {number} */ at) => lines.every((line) => (line[at] ?? " ") === " ");
  const stays = (/** @type {string} */ _, /** @type {number} */ at) =>
    at >= indent && !(squeeze && [at, at + 1, at + 2].every(isBlank));
  return rows.map((row, index) => ({
    ...row,
    names: row.names?.map((name) => ({
      ...name,
      start: name.start - indent,
      end: name.end - indent,
    })),
    text: lines[index].split("").filter(stays).join("").trimEnd(),
  }));
}

/** @param {Row} row @param {boolean} isCode @param {string[]} pointed */
function paint({ text, names = [] }, isCode, pointed) {
  const classes = text.split("").map(() => "");
  for (const match of isCode ? text.matchAll(TOKEN) : []) {
    const kind = Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0] ?? "";
    classes.fill(kind, match.index, match.index + match[0].length);
  }
  for (const part of pointed)
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1))
      for (let index = at; index < at + part.length; index++) classes[index] += " pointed";
  for (const { start, end, variable } of names) classes.fill(`name name-${variable}`, start, end);
  let html = "";
  for (let start = 0, end = 1; start < text.length; end++) {
    if (classes[end] === classes[start]) continue;
    html += `<span class="${classes[start]}">${escape(text.slice(start, end))}</span>`;
    start = end;
  }
  return html;
}

/** @param {Row[]} all @param {Directive} directive
 * @param {{kind: string, heading: string, numbered: boolean}} look @returns {Panel} */
function textPanel(all, directive, { kind, heading, numbered }) {
  const rows = narrow(select(all, directive), directive);
  const [marked, faded] = [directive.numbers("mark"), directive.numbers("fade")];
  const pointed = directive.all("point").filter(Boolean);
  demandRows(rows, [...marked, ...faded]);
  for (const part of pointed) indexOfRow(rows, part);
  const gutter = numbered ? String(rows.at(-1)?.number).length + 1 : 0;
  const lines = rows.map((row) => {
    const { number } = row;
    const state = marked.includes(number) ? "marked" : faded.includes(number) ? "faded" : "";
    const label = numbered ? `<span class="gutter">${`${number} `.padStart(gutter)}</span>` : "";
    return `<div class="${state}">${label}${paint(row, kind === "listing", pointed)}</div>`;
  });
  const columns = gutter + Math.max(...rows.map((row) => row.text.length));
  const title = directive.get("title") ?? heading;
  // A browser would break a long command after the dashes of an option.
  const words = escape(title).replace(/--[\w-]+/g, '<span style="white-space:nowrap">$&</span>');
  return {
    html:
      (title ? `<div class="heading ${kind}">${words}</div>` : "") +
      `<div class="text ${kind}" style="--rows:${rows.length};--columns:${columns}">` +
      `<div>${lines.join("")}</div></div>`,
    width: Math.max((columns + 2) * CHARACTER_WIDTH, Math.min(title.length, 36) * 12 + 30),
  };
}

/** @param {Directive} directive @param {Context} context */
export function listing(directive, context) {
  const path = resolve(context.folder, directive.argument);
  const rows = rowsOf(readFileSync(path, "utf8"));
  const isProgram = path.endsWith(".ite");
  if (isProgram) context.programs.add(path);
  for (const name of bindings(path, directive.list("names")))
    (rows[name.line - 1].names ??= []).push(name);
  return textPanel(isProgram && !directive.has("whole") ? codeOf(rows) : rows, directive, {
    kind: "listing",
    heading: isProgram ? basename(path) : directive.argument.replaceAll("../", ""),
    numbered: isProgram && !directive.has("bare"),
  });
}

/** @param {Directive} directive @param {Context} context */
export function output(directive, context) {
  const status = Number(directive.get("status") ?? 0);
  if (/^(\$|ite )/.test(directive.get("title") ?? ""))
    throw new Error("a title must not pose as a command: without one, the slide shows what ran");
  return textPanel(rowsOf(run(directive.argument, context.folder, { status })), directive, {
    kind: "output",
    // Folding only fits the lines to the slide, as a narrow terminal would.
    heading: `$ ${directive.argument.replace(/ 2>&1 \| fold [^|;&]*$/, "")}`,
    numbered: false,
  });
}
