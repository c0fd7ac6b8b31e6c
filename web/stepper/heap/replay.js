// Replays the event log that tools/stepper/html/heap/event_log.h describes. To go back, it replays
// from the start.
"use strict";

// In the order of HeapEventKind, and then of the log's own kinds.
const RECORD_KINDS = /** @type {const} */ ([
  "begin",
  "phase",
  "end",
  "allocate",
  "resize",
  "root",
  "grey",
  "black",
  "move",
  "promote",
  "remember",
  "count",
  "subtract",
  "pool",
  "clear",
  "finalize",
  "free",
  "tombstone",
  "object",
  "roots",
  "site",
  "details",
  "stop",
]);

/**
 * @typedef {{kind: (typeof RECORD_KINDS)[number], numbers: number[]}} HeapRecord
 * @typedef {{type: string, line: number, quote: string}} HeapOrigin
 * @typedef {{collector: string, opensPane: boolean, endStop: number, origins: HeapOrigin[],
 *   packed: string}} HeapData
 * @typedef {{space: string, region: number, offset: number}} HeapPlace
 * @typedef {{label: string, text: string, target: number}} HeapPart
 * @typedef {{name: string, parts: HeapPart[]}} HeapHolder A frame, or the static variables.
 */

/** An object, or the storage of a list or map, whose number is 0. */
class HeapPiece {
  /** @param {number} serial @param {HeapPlace} place @param {number} number @param {HeapOrigin} origin @param {number} size */
  constructor(serial, place, number, origin, size) {
    this.serial = serial;
    this.place = place;
    this.number = number;
    this.origin = origin;
    this.size = size;
    /** Where its forwarding pointer lies. @type {HeapPlace | undefined} */
    this.oldPlace = undefined;
    /** @type {"live" | "garbage" | "tombstone" | "freed"} */ this.fate = "live";
    /** @type {"" | "white" | "grey" | "black"} */ this.colour = "";
    /** Its distance from a root, when it last had one. */ this.column = 1;
    this.storage = 0;
    this.content = "";
    /** @type {HeapPart[]} */ this.parts = [];
    /** How many parts have no row. */ this.rest = 0;
    /** What the collector notes about it. @type {{count?: number, copy?: number, pool?: number}} */
    this.notes = {};
    this.isRemembered = false;
    this.isCleared = false;
    this.isWaiting = false;
  }

  get name() {
    return this.number ? `#${this.number} ${this.origin.type}` : this.origin.type;
  }
}

/** @param {number[]} numbers @param {number} size */
function inGroupsOf(numbers, size) {
  return Array.from({ length: numbers.length / size }, (_, i) =>
    numbers.slice(i * size, (i + 1) * size),
  );
}

// A phase whose caption starts like this begins a search, for which objects turn white.
const STARTS_SEARCH = /^(Roots|Major|Minor|A cycle begins|Copy):? /;

/** The heap after some number of records. */
class HeapState {
  /** @param {HeapOrigin[]} origins @param {string[]} texts */
  constructor(origins, texts) {
    this.origins = origins;
    this.texts = texts;
    this.position = 0;
    this.hasDetails = true;
    this.isSearching = false;
    this.phase = "";
    /** @type {Map<number, HeapPiece>} */ this.pieces = new Map();
    /** @type {HeapHolder[]} */ this.holders = [];
    /** @type {Map<HeapOrigin, {objects: number, bytes: number}>} */ this.sites = new Map();
  }

  /** @param {number} packed */
  text(packed) {
    return packedText(packed, this.texts);
  }

  /** @param {number[]} numbers @returns {HeapPlace} */
  place([space, region, offset]) {
    return { space: this.text(space), region, offset };
  }

  /** What is freed stays in the picture for a while, so that the rest holds still. */
  forgetFreed() {
    for (const piece of this.pieces.values())
      if (piece.fate === "freed") this.pieces.delete(piece.serial);
  }

  /** @param {string} caption */
  startPhase(caption) {
    this.phase = caption;
    if (!STARTS_SEARCH.test(caption)) return;
    this.isSearching = true;
    for (const piece of this.pieces.values())
      piece.colour = caption.startsWith("Minor") && piece.place.space !== "nursery" ? "" : "white";
  }

  /** Only a slice leaves white or grey objects behind, and then the colours stay. */
  endCollection() {
    const pieces = [...this.pieces.values()].filter((piece) => piece.fate !== "freed");
    this.isSearching = pieces.some(({ colour }) => colour === "white" || colour === "grey");
    for (const piece of pieces) {
      piece.oldPlace = piece.notes.copy = undefined;
      if (!this.isSearching) piece.colour = "";
    }
  }

  /** @param {number[]} numbers */
  setRoots(numbers) {
    /** @type {Map<number, HeapHolder>} */
    const holders = new Map();
    for (const [id, name, label, target] of inGroupsOf(numbers, 4)) {
      const holder = holders.get(id) ?? { name: this.text(name), parts: [] };
      holder.parts.push({ label: this.text(label), text: "", target });
      holders.set(id, holder);
    }
    this.holders = [...holders.values()];
    const waiting = holders.get(0)?.parts.map((part) => part.target) ?? [];
    for (const piece of this.pieces.values()) piece.isWaiting = waiting.includes(piece.serial);
  }

  /** @param {HeapPiece} piece @param {number[]} numbers */
  setParts(piece, [fate, distance, storage, content, rest, ...parts]) {
    piece.fate = fate === 0 ? "live" : "garbage";
    piece.column = distance || piece.column;
    Object.assign(piece, { storage, rest, content: this.text(content), isCleared: false });
    piece.parts = inGroupsOf(parts, 3).map(([label, text, target]) => ({
      label: this.text(label),
      text: this.text(text),
      target,
    }));
  }

  /** @param {HeapPiece} piece @param {HeapRecord["kind"]} kind @param {number[]} numbers */
  change(piece, kind, numbers) {
    if (kind === "object") this.setParts(piece, numbers);
    else if (kind === "move" || kind === "promote")
      Object.assign(piece, { oldPlace: piece.place, place: this.place(numbers), colour: "grey" });
    else if ((kind === "grey" || kind === "black") && this.isSearching) piece.colour = kind;
    else if (kind === "root" && piece.isRemembered && !piece.colour) piece.colour = "grey";
    else if (kind === "count" || kind === "pool") piece.notes[kind] = numbers[0];
    else if (kind === "subtract") piece.notes.copy = numbers[0];
    else if (kind === "resize") piece.size = numbers[0];
    else if (kind === "clear") piece.isCleared = true;
    else if (kind === "finalize") piece.isWaiting = true;
    else if (kind === "free") piece.fate = "freed";
    else if (kind === "tombstone") Object.assign(piece, { fate: "tombstone", parts: [], rest: 0 });
    if (kind === "remember" || kind === "black") piece.isRemembered = kind === "remember";
  }

  /** @param {number[]} numbers */
  allocate([serial, space, region, offset, number, origin, size]) {
    const place = this.place([space, region, offset]);
    this.forgetFreed();
    this.pieces.set(serial, new HeapPiece(serial, place, number, this.origins[origin], size));
  }

  /** @param {HeapRecord} record */
  play({ kind, numbers }) {
    const [first, ...rest] = numbers;
    const piece = this.pieces.get(first);
    if (kind === "begin" || kind === "stop") {
      this.forgetFreed();
      this.phase = "";
    } else if (kind === "phase") this.startPhase(this.text(first));
    else if (kind === "end") this.endCollection();
    else if (kind === "allocate") this.allocate(numbers);
    else if (kind === "roots") this.setRoots(numbers);
    else if (kind === "site")
      this.sites.set(this.origins[first], { objects: rest[0], bytes: rest[1] });
    else if (kind === "details")
      Object.assign(this, { hasDetails: first === 1, isSearching: false, pieces: new Map() });
    else if (piece) this.change(piece, kind, rest);
  }
}

class HeapReplay {
  /** @param {HeapData} data @param {string[]} texts */
  constructor(data, texts) {
    this.start = () => new HeapState(data.origins, texts);
    this.state = this.start();
    /** @type {HeapRecord[]} */ this.records = [];
    /** The stops at which anything is new, and how many records lead up to each. */
    this.stops = [-1];
    this.positions = [0];
    for (let numbers = new PackedNumbers(data.packed), stop = 0; numbers.hasMore();) {
      const kind = RECORD_KINDS[numbers.next()];
      const record = {
        kind,
        numbers: Array.from({ length: numbers.next() }, () => numbers.next()),
      };
      this.records.push(record);
      if (kind !== "stop") continue;
      this.stops.push((stop += record.numbers[0]));
      this.positions.push(this.records.length);
    }
  }

  /** @param {number} stop */
  positionOf(stop) {
    return this.positions[countUpTo(this.stops, stop) - 1];
  }

  /** Valid until the next call. @param {number} position */
  stateAt(position) {
    if (position < this.state.position) this.state = this.start();
    while (this.state.position < position) this.state.play(this.records[this.state.position++]);
    return this.state;
  }
}
