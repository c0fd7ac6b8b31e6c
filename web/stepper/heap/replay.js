// Replays the event log that tools/stepper/html/event_log.h describes. To go back, it replays
// from the start.
"use strict";

// In the order of HeapEventKind, and then of the log's own kinds.
const ENTRY_KINDS = /** @type {const} */ ([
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
  "storage",
  "site",
  "details",
  "tick",
]);

/**
 * @typedef {{kind: (typeof ENTRY_KINDS)[number], numbers: number[]}} HeapEntry
 * @typedef {{type: string, line: number, quote: string}} HeapOrigin
 * @typedef {{collector: string, opensPane: boolean, endTick: number, origins: HeapOrigin[],
 *   packed: string}} HeapData
 * @typedef {{space: string, region: number, offset: number}} HeapPlace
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
    this.storage = 0;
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

// A phase whose caption starts like this begins a search, for which objects turn white.
const STARTS_SEARCH = /^(Roots|Major|Minor|A cycle begins|Copy):? /;

/** The heap after some number of entries. */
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

  /** The colours stay from one slice of a cycle to the next. @param {boolean} cycleGoesOn */
  endCollection(cycleGoesOn) {
    this.phase = "";
    this.isSearching &&= cycleGoesOn;
    for (const piece of this.pieces.values()) {
      piece.oldPlace = piece.notes.copy = undefined;
      if (!this.isSearching) piece.colour = "";
    }
  }

  endTick() {
    this.phase = "";
    this.forgetFreed();
    for (const piece of this.pieces.values()) piece.isWaiting = false;
  }

  /** @param {HeapPiece} piece @param {HeapEntry["kind"]} kind @param {number[]} numbers */
  change(piece, kind, numbers) {
    if (kind === "storage") piece.storage = numbers[0];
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
    else if (kind === "tombstone") piece.fate = "tombstone";
    if (kind === "remember" || kind === "black") piece.isRemembered = kind === "remember";
  }

  /** @param {number[]} numbers */
  allocate([serial, space, region, offset, number, origin, size]) {
    const place = this.place([space, region, offset]);
    this.forgetFreed();
    this.pieces.set(serial, new HeapPiece(serial, place, number, this.origins[origin], size));
  }

  /** @param {HeapEntry} entry */
  play({ kind, numbers }) {
    const [first, ...rest] = numbers;
    const piece = this.pieces.get(first);
    if (kind === "tick") this.endTick();
    else if (kind === "phase") this.startPhase(this.text(first));
    else if (kind === "end") this.endCollection(rest[0] === 1);
    else if (kind === "allocate") this.allocate(numbers);
    else if (kind === "site")
      this.sites.set(this.origins[first], { objects: rest[0], bytes: rest[1] });
    else if (kind === "details")
      Object.assign(this, { hasDetails: first === 1, isSearching: false, pieces: new Map() });
    else if (piece && kind !== "begin") this.change(piece, kind, rest);
  }
}

class HeapReplay {
  /** @param {HeapData} data @param {string[]} texts */
  constructor(data, texts) {
    this.start = () => new HeapState(data.origins, texts);
    this.state = this.start();
    /** @type {HeapEntry[]} */ this.entries = [];
    /** The ticks at which anything is new, and how many entries lead up to each. */
    this.ticks = [-1];
    this.positions = [0];
    for (let numbers = new PackedNumbers(data.packed), tick = 0; numbers.hasMore();) {
      const kind = ENTRY_KINDS[numbers.next()];
      const entry = {
        kind,
        numbers: Array.from({ length: numbers.next() }, () => numbers.next()),
      };
      this.entries.push(entry);
      if (kind !== "tick") continue;
      this.ticks.push((tick += entry.numbers[0]));
      this.positions.push(this.entries.length);
    }
  }

  /** @param {number} tick */
  positionOf(tick) {
    return this.positions[countUpTo(this.ticks, tick) - 1];
  }

  /** Valid until the next call. @param {number} position */
  stateAt(position) {
    if (position < this.state.position) this.state = this.start();
    while (this.state.position < position) this.state.play(this.entries[this.state.position++]);
    return this.state;
  }
}
