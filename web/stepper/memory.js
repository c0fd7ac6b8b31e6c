// The frames and objects at a stop. tools/stepper/html/records.h describes the data.
//
// Applying a change swaps its value with the cell's, so applying it again undoes it. Going to any
// stop is therefore one pass over the changes in between, forwards or back.
"use strict";

/** @typedef {{kind: string, title: string, labels: string[], roles: string}} Shape */
/** @typedef {{label: string, value: number}} Part */

const CELL = { presence: 0, link: 1, firstPart: 2 };
const RECORD = { machine: 0, topLevel: 1 };

/** @type {WeakMap<Run, RunMemory>} */
const MEMORIES = new WeakMap();

/** @param {Run} run @param {number} stop */
function memoryAt(run, stop) {
  const memory = MEMORIES.get(run) ?? new RunMemory(run);
  MEMORIES.set(run, memory);
  memory.goTo(stop);
  return memory;
}

class RunMemory {
  /** @param {Run} run */
  constructor(run) {
    const data = /** @type {{shapes: Shape[], records: string, changes: string}} */ (
      run.data.memory
    );
    this.run = run;
    /** @type {Shape[]} */ this.shapes = [];
    for (const ids = new PackedNumbers(data.records); ids.hasMore();)
      this.shapes.push(data.shapes[ids.next()]);
    /** @type {number[][]} */ this.cells = this.shapes.map(() => []);

    /** Triples of a record, an index and a value. @type {number[]} */
    this.changes = [];
    /** @type {number[]} */ this.changeEnds = [];
    this.applied = 0;
    const numbers = new PackedNumbers(data.changes);
    for (let record = 0; numbers.hasMore();) {
      const index = numbers.next() - 1;
      if (index < 0) this.changeEnds.push(this.changes.length);
      else this.changes.push((record += numbers.nextDifference()), index, numbers.next());
    }
  }

  /** @param {number} change */
  swap(change) {
    const cells = this.cells[this.changes[change]];
    const index = this.changes[change + 1];
    const old = cells[index] ?? PACKED.nothing;
    cells[index] = this.changes[change + 2];
    this.changes[change + 2] = old;
  }

  /** @param {number} stop */
  goTo(stop) {
    const target = this.changeEnds[stop];
    for (; this.applied < target; this.applied += 3) this.swap(this.applied);
    while (this.applied > target) this.swap((this.applied -= 3));
  }

  /** @param {number} record @param {number} index */
  cell(record, index) {
    return this.cells[record][index] ?? PACKED.nothing;
  }

  /** The record that a value stands for, if it is in sight. @param {number} value */
  recordOf(value) {
    const record = packedPayload(value);
    const isSeen = packedKind(value) === PACKED.record && this.cell(record, CELL.presence);
    return isSeen ? record : undefined;
  }

  /** A frame's line, or the number of an object's parts. @param {number} record */
  measure(record) {
    return packedPayload(this.cell(record, CELL.presence));
  }

  /** Empty for a generator that is running. @param {number} record */
  generatorState(record) {
    return this.run.text(this.cell(record, CELL.link));
  }

  /** The active calls that are in sight, the top level first. */
  frames() {
    const frames = [];
    let frame = this.recordOf(this.cell(RECORD.machine, CELL.presence));
    for (; frame && frame !== RECORD.topLevel; frame = this.recordOf(this.cell(frame, CELL.link)))
      frames.unshift(frame);
    return [RECORD.topLevel, ...frames];
  }

  /** The objects that the frames reach, nearest first, each with its distance. */
  objects() {
    const frames = this.frames();
    const distances = new Map(frames.map((frame) => [frame, 0]));
    for (const [record, distance] of distances)
      for (const { value } of this.parts(record)) {
        const child = this.recordOf(value);
        if (child && !distances.has(child)) distances.set(child, distance + 1);
      }
    for (const frame of frames) distances.delete(frame);
    return distances;
  }

  /** @param {number} record @returns {(Part & {role: string})[]} */
  parts(record) {
    const { kind, labels, roles } = this.shapes[record];
    const values = this.cells[record].slice(CELL.firstPart);
    return values.flatMap((value, i) => {
      if (!value || (kind === "map" && i % 2 === 0)) return [];
      const label =
        kind === "map" ? this.run.text(values[i - 1]) : kind === "list" ? String(i) : labels[i];
      return { label: label ?? "(operand)", value, role: roles[i] ?? "t" };
    });
  }

  /** A frame's variables, with the values in their boxes. @param {number} frame @returns {Part[]} */
  variables(frame) {
    const named = this.parts(frame).filter(({ role }) => role !== "t");
    return named.map(({ label, value, role }) => {
      const box = role === "b" ? this.recordOf(value) : undefined;
      return { label, value: box ? this.cell(box, CELL.firstPart) : value };
    });
  }

  /** As the program would print it, but shorter. @param {number} value @returns {string} */
  describe(value, room = 60, around = /** @type {number[]} */ ([])) {
    if (packedKind(value) !== PACKED.record) return this.run.text(value);
    const record = packedPayload(value);
    const { kind, title } = this.shapes[record];
    if (kind === "generator" && !title.startsWith("<")) return `<generator ${title}>`;
    if (kind !== "list" && kind !== "map") return title;

    const items = [];
    const isShown = this.recordOf(value) && !around.includes(record);
    for (const part of isShown ? this.parts(record) : []) {
      if (room <= 0) break;
      const key = kind === "map" ? `${part.label}: ` : "";
      items.push(key + this.describe(part.value, room - 2, [...around, record]));
      room -= items[items.length - 1].length + 2;
    }
    if (!isShown || items.length < this.measure(record)) items.push("…");
    return kind === "list" ? `[${items.join(", ")}]` : `{${items.join(", ")}}`;
  }
}
