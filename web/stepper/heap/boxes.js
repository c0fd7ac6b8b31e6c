// What a drawing of the heap holds: a box for each frame and object, and a row for each of their
// parts. The Objects pane and the Heap pane differ only in which objects they give a box.
// places.js finds the boxes their places, arrows.js joins them, and drawing.js draws it all.
"use strict";

/**
 * @typedef {object} BoxRow
 * @property {string} label
 * @property {string} text Empty where the row has an arrow.
 * @property {string} [target] The key of the box that its arrow leads to.
 * @property {number} [global] For a ref to a global: which one. The arrow ends at that row.
 * @property {number} [index] Among the record's parts.
 * @property {boolean} [isWeak]
 */

/**
 * @typedef {object} HeapBox
 * @property {string} key The same for as long as the frame or object lasts.
 * @property {number} number The object's, or 0 for a box of roots.
 * @property {string} title
 * @property {BoxRow[]} rows
 * @property {string} style The classes that colour it.
 * @property {string} note What the collector keeps about it, or a generator's state.
 */

const PLAIN_ROWS = 6;
const LONGEST_BOX_TEXT = 20;
const LONGEST_MISTAKE = 32; // a name, and the address that it holds
const TOP_LEVEL_KEY = "frame 0";

/** @param {number} number */
function objectKey(number) {
  return `#${number}`;
}

/** @param {string} text @param {number} longest */
function shortened(text, longest = LONGEST_BOX_TEXT) {
  const characters = [...text];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join("")}…` : text;
}

class BoxMaker {
  /**
   * @param {RunMemory} memory
   * @param {(number: number) => boolean} hasBox Any other object is written into its row.
   */
  constructor(memory, hasBox) {
    this.memory = memory;
    this.hasBox = hasBox;
    /** The globals that refs lead to. @type {Set<number | undefined>} */
    this.referredTo = new Set();
  }

  /** @param {Part} part @returns {BoxRow} */
  row({ label, value, index, role }, longest = 12) {
    const { memory } = this;
    const global = memory.globalOf(value);
    const number = memory.numberOf(value);
    const row = { label: shortened(label, longest), text: "", index, isWeak: role === "w" };
    this.referredTo.add(global);
    if (global !== undefined) return { ...row, target: TOP_LEVEL_KEY, global };
    if (number && this.hasBox(number)) return { ...row, target: objectKey(number) };
    return { ...row, text: shortened(memory.describe(value, 10), 14) };
  }

  /** Every arrow has a row of its own, however many plain values are left out. @param {number} record */
  rowsOf(record, parts = this.memory.references(record)) {
    const { memory } = this;
    const { kind } = memory.shapes[record];
    const whole = { label: shortened(memory.describe(packedRecord(record), 12)), text: "" };
    const rows = parts.map((part) => this.row(part));
    const hasArrows = rows.some((row) => row.target);
    if (kind === "string" || kind === "range" || (kind === "list" && !hasArrows)) return [whole];

    const shown = rows.filter((row, i) => row.target || i < PLAIN_ROWS);
    const count = kind === "list" || kind === "map" ? memory.measure(record) : rows.length;
    const rest = count - shown.filter((row) => row.label !== KEY_LABEL || kind !== "map").length;
    if (rest > 0) shown.push({ label: `${withCommas(rest)} more`, text: "" });
    const name = /^<(?:func|generator) (.*)>$/.exec(memory.shapes[record].text)?.[1];
    return name ? [{ label: shortened(`${name}()`), text: "" }, ...shown] : shown;
  }

  /** A running generator holds nothing: its variables are in its frame. @param {number} record @returns {HeapBox} */
  object(record) {
    const { memory } = this;
    const { kind, text } = memory.shapes[record];
    const number = memory.numbers[record];
    const isRunning = kind === "generator" && memory.frames().includes(record);
    const state = isRunning ? "running" : memory.generatorState(record);
    return {
      key: objectKey(number),
      number,
      title: `#${number} ${kind === "instance" ? text.slice(1, -1) : kind}`,
      rows: this.rowsOf(record, isRunning ? [] : undefined),
      style: "live",
      note: kind === "generator" ? state : "",
    };
  }

  /**
   * Call it after the objects. A frame shows only the variables at which an arrow starts or ends.
   * @param {number[]} holders @returns {HeapBox[]}
   */
  roots(holders) {
    const { memory } = this;
    const boxes = holders.map((record, position) => {
      const { kind, title } = memory.shapes[record];
      const longest = record === RECORD.mistakenRoots ? LONGEST_MISTAKE : undefined;
      const rows = memory.references(record).map((part) => this.row(part, longest));
      if (kind === "generator")
        rows.push(this.row({ label: "(generator)", value: packedRecord(record), role: "t" }));
      const key = record === RECORD.topLevel ? TOP_LEVEL_KEY : `frame ${position} ${title}`;
      return { key, number: 0, title: shortened(title), rows, style: "roots", note: "" };
    });
    for (const box of boxes)
      box.rows = box.rows.filter(
        ({ target, index }) =>
          target ||
          (box.key === TOP_LEVEL_KEY && index !== undefined && this.referredTo.has(index)),
      );
    return boxes.filter((box) => box.rows.length > 0);
  }
}
