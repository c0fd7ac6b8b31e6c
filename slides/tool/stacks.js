// node stacks.js FILE --after 4,7,9 [--innermost]: the machine's stack after that many instructions
// of the run, side by side, as dot for @figure. All of it is read from `ite step`. The node of the
// stack after 4 instructions is named after4.
import { parseArgs } from "node:util";

import { escape, quote, run } from "./directive.js";

/** @typedef {{name: string, slots: string[], operands: string[]}} Frame */
/** @typedef {{next: string, frames: Frame[]}} Moment */

const ROW_HEIGHT = 20;
const NARROWEST = 66;
const COLOURS = { name: "#dde3ea", slot: "#d7f3e7", operand: "#dcebf8" };

/** A call leaves behind what lies under its arguments, and under its callee or receiver.
 * @param {Moment} moment */
function suspended({ next, frames }) {
  const [opcode, ...rest] = next.split(" ");
  const taken = Number(rest.at(-1)) + (["call_function", "new"].includes(opcode) ? 0 : 1);
  if (Number.isNaN(taken)) throw new Error(`cannot tell what \`${next}\` leaves on the stack`);
  const caller = frames[frames.length - 1];
  return { ...caller, operands: caller.operands.slice(0, caller.operands.length - taken) };
}

/** The stepper shows only the innermost frame, so the others come from the moment before.
 * @param {string} answers @param {Moment | undefined} before @returns {Moment} */
function momentOf(answers, before) {
  const [backtrace, locals, stack] = answers.split(/^\(ite\) .*\n/m);
  const next = stack.match(/^=> +\d+ +(.*)/m)?.[1];
  if (!next) throw new Error("the run has ended by then");
  const names = [...backtrace.matchAll(/^#\d+ +([^(\s]+)/gm)].map((match) => match[1]);
  const outer = before?.frames.slice(0, names.length - 1) ?? [];
  if (before && names.length > before.frames.length) outer.splice(-1, 1, suspended(before));
  const slots = locals.split("\n").filter((line) => line.includes(" = "));
  const operands = stack.match(/bottom first: (.*)/)?.[1].split(", ") ?? [];
  return { next, frames: [...outer, { name: names[0], slots, operands }] };
}

/** @param {string} file @param {number} count */
function record(file, count) {
  const input = "backtrace\nlocals\nstack\nstepi\n".repeat(count + 1);
  const session = run(`ite step ${quote(file)}`, ".", { input });
  /** @type {Moment[]} */
  const moments = [];
  for (const answers of session.split("(ite) backtrace\n").slice(1))
    moments.push(momentOf(answers, moments.at(-1)));
  return moments;
}

/** @param {string} text @param {string} attributes */
function row(text, attributes) {
  return `<tr><td width="${NARROWEST}" height="${ROW_HEIGHT}" ${attributes}>${escape(text)}</td></tr>`;
}

/** From the bottom up. @param {Frame} frame */
function rowsOf({ name, slots, operands }) {
  return [
    row(name, `border="1" bgcolor="${COLOURS.name}"`),
    ...slots.map((slot) => row(slot.replace(/ {.*/, ""), `border="1" bgcolor="${COLOURS.slot}"`)),
    ...operands.map((operand) => row(operand, `border="1" bgcolor="${COLOURS.operand}"`)),
  ];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    after: { type: "string" },
    innermost: { type: "boolean" },
    format: { type: "string" },
  },
});
const counts = (values.after ?? "1").split(",").map(Number);
const moments = record(positionals[0], Math.max(...counts));
const stacks = counts.map((count) =>
  moments[count].frames.slice(values.innermost ? -1 : 0).flatMap(rowsOf),
);
const height = Math.max(...stacks.map((rows) => rows.length));
const nodes = counts.map((count, index) => {
  const air = Array(height - stacks[index].length).fill(row("", ""));
  const rows = [row(moments[count - 1].next, ""), ...stacks[index], ...air].reverse();
  return `after${count} [label=<<table border="0" cellspacing="0">${rows.join("")}</table>>]`;
});
console.log(`digraph {
  nodesep=0.12; node [shape=plain, fontname="DejaVu Sans Mono", fontsize=11]
  ${nodes.join("\n  ")}
}`);
