// The small directives: a link to a stepper page, a row of tokens, and a chain of stages.
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";

import { escape, quote, run } from "./directive.js";
import { playgroundLink } from "./playground.js";

/** @import {Context, Directive, Panel} from "./directive.js" */

/** @param {Directive} directive @param {Context} context @returns {Panel} */
export function stepper(directive, context) {
  const program = directive.argument.match(/([\w-]+)\.it[ea]\b/)?.[1];
  const identity = `${basename(context.folder)} ${directive.argument}`;
  const hash = createHash("sha256").update(identity).digest("hex").slice(0, 6);
  const page = `steppers/${program}-${hash}.html`;
  mkdirSync(join(context.output, "steppers"), { recursive: true });
  run(`${directive.argument} -o ${quote(join(context.output, page))}`, context.folder, {
    status: Number(directive.get("status") ?? 0),
  });
  const target = escape([page, ...directive.all("at")].join("#"));
  const title = escape(directive.get("title") ?? "Step through it");
  const link = playgroundLink(directive.argument, context, directive.get("at"));
  const html =
    `<div class="links"><a class="stepper" target="_blank" href="${target}">▶ ${title}</a>` +
    `${link ? `<a class="playground" ${link}></a>` : ""}</div>`;
  return { html, width: 280 };
}

/** @param {Directive} directive @param {Context} context @returns {Panel} */
export function tokens(directive, context) {
  const lines = directive.numbers("lines");
  const chips = run(`ite tokens ${quote(directive.argument)}`, context.folder)
    .split("\n")
    .map((row) => row.match(/^\s*(\d+):\d+\s+(\S+)\s+(.+)/) ?? [])
    .filter(([, line]) => lines.includes(Number(line)))
    .map(([, , kind, text]) => `<div class="${kind}"><b>${escape(text)}</b>${kind}</div>`);
  if (chips.length === 0) throw new Error("those lines hold no tokens");
  return { html: `<div class="tokens">${chips.join("")}</div>`, width: 900 };
}

/** `text -scanner-> *tokens*`: boxes, with a star around those to mark, and named arrows.
 * @param {Directive} directive @returns {Panel} */
export function flow(directive) {
  const parts = directive.argument.split(/ -(?:(\S.*?)-)??> /).map((part = "", index) => {
    if (index % 2 === 1) return `<div class="arrow">${escape(part)}</div>`;
    const state = part.startsWith("*") ? "marked" : "";
    return `<div class="stage ${state}">${escape(part.replace(/^\*(.*)\*$/, "$1"))}</div>`;
  });
  return { html: `<div class="flow">${parts.join("")}</div>`, width: 900 };
}
