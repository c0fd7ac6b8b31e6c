// node versions.js FILE --show total: the versions of blocks that `ite jit` made and the jumps
// between them, as dot for @figure. Each says what it assumes of that variable, and each way round
// the loop is a row. The nodes are named version4 or exit3. Exits without code are left out.
import { parseArgs } from "node:util";

import { quote, run } from "./directive.js";

/** @typedef {{text: string, remark: string | null}} Instruction */
/** @typedef {{kind: string, number: number, block: string, assumes: {name: string, type: string}[],
 *   code: {machine_code: Instruction[]}[]}} Piece */

const COLOURS = new Map([
  ["int", "#dcebf8"],
  ["float", "#d7f3e7"],
]);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { show: { type: "string" }, format: { type: "string" } },
});
/** @type {{pieces: Piece[]}} */
const report = JSON.parse(run(`ite jit ${quote(positionals[0])} --format json`, "."));
const pieces = report.pieces.filter((piece) => piece.kind !== "entry");
const names = pieces.map((piece) => piece.kind + piece.number);

/** @param {Piece} piece @param {number} index */
function node({ kind, number, block, assumes }, index) {
  const type = assumes.find((fact) => fact.name === values.show)?.type ?? "?";
  const label = `${block}, ${kind} ${number}\\n${values.show}: ${type}`;
  return `${names[index]} [label="${label}", fillcolor="${COLOURS.get(type) ?? "#f3f5f8"}"]`;
}

/** @param {Piece} piece @param {number} index */
function edges(piece, index) {
  const code = piece.code.flatMap((line) => line.machine_code);
  const jumps = code
    .map(({ remark }) => remark?.replace(/ |,.*/g, "") ?? "")
    .filter((target) => names.includes(target))
    .map(
      (target) =>
        `${target} [constraint=false${target.startsWith("exit") ? ", style=dashed" : ""}]`,
    );
  const goesOn = index + 1 < pieces.length && !/^(jmp|ret)/.test(code.at(-1)?.text ?? "");
  return [...jumps, ...(goesOn ? [names[index + 1]] : [])].map((to) => `${names[index]} -> ${to}`);
}

/** @type {string[][]} */
const rows = [];
for (const [index, piece] of pieces.entries()) {
  if (piece.kind === "exit" || piece.block === pieces[0].block) rows.push([]);
  rows.at(-1)?.push(names[index]);
}
const stacking = rows
  .slice(1)
  .map(([first], at) => `${rows[at][0]} -> ${first} [style=invis, weight=100]`);
console.log(`digraph {
  nodesep=0.6; ranksep=0.3; edge [arrowsize=0.8]
  node [shape=box, style=filled, width=1.5, fontname="DejaVu Sans Mono", fontsize=11]
  ${[...pieces.map(node), ...pieces.flatMap(edges), ...stacking].join("\n  ")}
  ${rows.map((row) => `{rank=same; ${row.join(" ")}}`).join("\n  ")}
}`);
