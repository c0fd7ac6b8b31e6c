// The frames and objects at a tick. tools/stepper/html/records.h describes the data.
//
// Applying a change swaps its value with the cell's, so applying it again undoes it. Going to any
// tick is therefore one pass over the changes in between, forwards or back.
"use strict";

/** @typedef {{kind: string, title: string, text: string, labels: string[], roles: string}} Shape */
/** @typedef {{shapes: Shape[], records: string, changes: string, heap: HeapData}} MemoryData */

/**
 * @typedef {object} Part
 * @property {string} label
 * @property {number} value
 * @property {string} role As in a shape, or else o for an operand and w for a weak reference.
 * @property {number} [index]
 * @property {number} [key] The value that a map holds it under.
 */

const CELL = { presence: 0, link: 1, firstPart: 2 };
const RECORD = { machine: 0, topLevel: 1, otherRoots: 2, mistakenRoots: 3 };
const TICK = { stop: 0, instruction: 1, kinds: 3 };
const KEY_LABEL = "(key)";

// Past so many elements only some are recorded, so their indexes are not known.
const NUMBERED_ELEMENTS = 50;

class RunMemory {
  /** @param {MemoryData} data @param {string[]} texts */
  constructor(data, texts) {
    this.texts = texts;
    /** @type {Shape[]} */ this.shapes = [];
    /** Each record's object number, or 0. @type {number[]} */ this.numbers = [];
    /** The other way round. @type {Map<number, number>} */ this.byNumber = new Map();
    for (const packed = new PackedNumbers(data.records); packed.hasMore();) {
      const record = this.shapes.push(data.shapes[packed.next()]) - 1;
      this.numbers.push(packed.next());
      if (this.numbers[record]) this.byNumber.set(this.numbers[record], record);
    }
    /** @type {number[][]} */ this.cells = this.shapes.map(() => []);

    /** Triples of a record, an index and a value. @type {number[]} */
    this.changes = [];
    /** For each tick. @type {number[]} */ this.changeEnds = [];
    /** @type {number[]} */ this.stopTicks = [];
    /** @type {number[]} */ this.instructionTicks = [];
    this.applied = 0;
    const numbers = new PackedNumbers(data.changes);
    for (let record = 0; numbers.hasMore();) {
      const mark = numbers.next();
      if (mark === TICK.stop) this.stopTicks.push(this.changeEnds.length);
      if (mark === TICK.instruction) this.instructionTicks.push(this.changeEnds.length);
      if (mark < TICK.kinds) this.changeEnds.push(this.changes.length);
      else
        this.changes.push((record += numbers.nextDifference()), mark - TICK.kinds, numbers.next());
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

  /** Valid until the next call. @param {number} tick */
  at(tick) {
    const target = this.changeEnds[tick];
    for (; this.applied < target; this.applied += 3) this.swap(this.applied);
    while (this.applied > target) this.swap((this.applied -= 3));
    return this;
  }

  /** The first tick, and each later one up to the last that looks different. @param {number} first @param {number} last */
  *ticksThatDiffer(first, last) {
    for (let tick = first; tick <= last && tick < this.changeEnds.length; tick++)
      if (tick === first || this.changeEnds[tick] > this.changeEnds[tick - 1]) yield tick;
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

  /** The number of the object that a value stands for, or 0. @param {number} value */
  numberOf(value) {
    return packedKind(value) === PACKED.record ? this.numbers[packedPayload(value)] : 0;
  }

  /** For a ref to a global, its index among the top level's parts. @param {number} value */
  globalOf(value) {
    const record = packedPayload(value);
    const isRef = packedKind(value) === PACKED.record && this.shapes[record].kind === "global";
    return isRef ? packedPayload(this.cell(record, CELL.link)) : undefined;
  }

  /** Empty for a generator that is running. @param {number} record */
  generatorState(record) {
    return packedText(this.cell(record, CELL.link), this.texts);
  }

  /** The text of a string, a range or what free() has ended; else empty. @param {number} record */
  leafText(record) {
    const link = this.cell(record, CELL.link);
    const isLeaf = packedKind(link) === PACKED.text && this.shapes[record].kind !== "generator";
    return isLeaf ? packedText(link, this.texts) : "";
  }

  /** The active calls that are in sight, the top level first. */
  frames() {
    const frames = [];
    let frame = this.recordOf(this.cell(RECORD.machine, CELL.presence));
    for (; frame && frame !== RECORD.topLevel; frame = this.recordOf(this.cell(frame, CELL.link)))
      frames.unshift(frame);
    return [RECORD.topLevel, ...frames];
  }

  /** The records of the objects in sight that these holders reach, nearest first. @param {number[]} holders */
  reachedFrom(holders, followsWeak = true) {
    const reached = new Set(holders);
    for (const record of reached)
      for (const { value, role } of this.references(record)) {
        const child = this.recordOf(value);
        if (child && (followsWeak || role !== "w")) reached.add(child);
      }
    return [...reached].filter((record) => this.numbers[record]);
  }

  /** @param {number} record @returns {Part[]} */
  parts(record) {
    const { kind, labels, roles } = this.shapes[record];
    const values = this.leafText(record) ? [] : this.cells[record].slice(CELL.firstPart);
    const isKeyed = kind === "map" || kind === "roots";
    return values.flatMap((value, index) => {
      if (!value || (isKeyed && index % 2 === 0)) return [];
      const part = { label: labels[index], value, index, role: roles[index] ?? "t" };
      if (isKeyed)
        return { ...part, label: this.describe(values[index - 1]), key: values[index - 1] };
      if (kind === "list") return { ...part, label: index < NUMBERED_ELEMENTS ? `${index}` : "…" };
      if (kind === "weak") return { ...part, role: "w" };
      if (index < labels.length) return part;
      return roles ? { ...part, label: "(operand)", role: "o" } : { ...part, label: KEY_LABEL };
    });
  }

  /** The parts as a collector sees them: a key in the heap counts, and a closure holds the captures. @param {number} record */
  references(record) {
    return this.parts(record).flatMap((part) => {
      if (part.role === "c") return [];
      const { key = PACKED.nothing } = part;
      return this.numberOf(key) ? [part, { label: KEY_LABEL, value: key, role: "t" }] : part;
    });
  }

  /** A frame's variables, with the values in their boxes. @param {number} frame @returns {Part[]} */
  variables(frame) {
    const named = this.parts(frame).filter(({ role }) => "vbc".includes(role));
    return named.map((part) => {
      const box = part.role === "v" ? undefined : this.recordOf(part.value);
      return box ? { ...part, value: this.cell(box, CELL.firstPart) } : part;
    });
  }

  /** As the program would print it, but shorter. @param {number} value @returns {string} */
  describe(value, room = 60, around = /** @type {number[]} */ ([])) {
    if (packedKind(value) !== PACKED.record) return packedText(value, this.texts);
    const record = packedPayload(value);
    const { kind, text } = this.shapes[record];
    if (this.leafText(record)) return this.leafText(record);
    if (kind !== "list" && kind !== "map") return text;

    const items = [];
    const isShown = this.recordOf(value) && !around.includes(record);
    for (const part of isShown ? this.parts(record) : []) {
      if (room <= 0 || items.length === NUMBERED_ELEMENTS) break;
      const key = kind === "map" ? `${part.label}: ` : "";
      items.push(key + this.describe(part.value, room - 2, [...around, record]));
      room -= items[items.length - 1].length + 2;
    }
    if (!isShown || items.length < this.measure(record)) items.push("…");
    return kind === "list" ? `[${items.join(", ")}]` : `{${items.join(", ")}}`;
  }
}
