// A moment is a place to pause between two stops: one action of the collector, with words for it.
"use strict";

/**
 * @typedef {object} HeapMoment
 * @property {number} position How many records have been played.
 * @property {HeapRecord} record
 * @property {boolean} isFromRoot
 */

// These say what the program did, so a moment ends before them.
const PROGRAM_RECORDS = ["allocate", "object", "roots", "details", "stop"];

/**
 * Whether a record deserves a pause, given the state before it. Storage never does, nor do the
 * counts that change with every step.
 * @param {HeapState} state @param {HeapRecord} record
 */
function isMoment(state, { kind, numbers }) {
  if (kind === "begin" || kind === "phase" || kind === "end") return true;
  const piece = state.pieces.get(numbers[0]);
  if (!piece?.number || PROGRAM_RECORDS.includes(kind) || kind === "site") return false;
  if (kind === "root") return piece.isRemembered && !piece.colour;
  if (kind === "black") return piece.colour === "grey";
  if (kind === "count") return state.phase !== "" && piece.notes.count !== numbers[1];
  if (kind === "subtract") return piece.notes.copy !== undefined;
  if (kind === "pool") return piece.notes.pool !== undefined;
  if (kind === "free") return piece.fate !== "tombstone";
  if (kind === "tombstone") return state.phase !== "";
  return true;
}

/** For each stop that has any, the moments that follow it. @param {HeapReplay} replay */
function findMoments(replay) {
  /** @type {Map<number, HeapMoment[]>} */
  const byStop = new Map();
  for (let i = 1; i < replay.stops.length; i++) {
    /** @type {HeapMoment[]} */
    const moments = [];
    for (let at = replay.positions[i - 1]; at < replay.positions[i]; at++) {
      const [record, before] = [replay.records[at], replay.records[at - 1]];
      const isFromRoot = before?.kind === "root" && before.numbers[0] === record.numbers[0];
      const last = moments.at(-1);
      if (isMoment(replay.stateAt(at), record))
        moments.push({ position: at + 1, record, isFromRoot });
      else if (last?.position === at && !PROGRAM_RECORDS.includes(record.kind)) last.position++;
    }
    if (moments.length > 0) byStop.set(replay.stops[i] - 1, moments);
  }
  return byStop;
}

/** @param {HeapState} state @param {HeapPiece} piece */
function rootOf(state, piece) {
  const parts = state.holders.flatMap((holder) => holder.parts);
  return parts.find((part) => part.target === piece.serial)?.label;
}

/** @param {HeapPiece} piece @param {HeapState} state @returns {Record<string, string>} by kind of record */
function actionsInWords({ name, place, notes }, state) {
  const barrier = state.phase ? "" : "The write barrier: ";
  return {
    root: `${name} is in the remembered set, so it counts as a root.`,
    grey: `${barrier}${name} ${barrier ? "is stored into a black object, and " : ""}turns grey.`,
    black: `${name} turns black: all that it holds has been reached.`,
    move: `${name} is copied to offset ${place.offset} of ${place.space} ${place.region}.`,
    promote: `${name} is promoted to the old generation.`,
    remember: `${barrier}${name} is old and holds a young object, so it is remembered.`,
    count: `The count of ${name} is now ${notes.count}.`,
    subtract: `Another object refers to ${name}: its copy goes down to ${notes.copy}.`,
    pool: `${name} moves to the older pool ${notes.pool}, which can now reach it.`,
    clear: `${name} is cleared, since its target is dead.`,
    finalize: `${name} waits for its finalizer.`,
    free: `${name} is freed.`,
    tombstone: `${name} is ended.`,
  };
}

/** @param {HeapState} state @param {HeapMoment} moment @returns {{words: string, piece?: HeapPiece}} */
function describeMoment(state, { record: { kind, numbers }, isFromRoot }) {
  if (kind === "begin") return { words: `Collection ${numbers[1]}: ${state.text(numbers[0])}.` };
  if (kind === "end")
    return {
      words: `The program goes on, after ${withCommas(numbers[0])} unit${numbers[0] === 1 ? "" : "s"} of work.`,
    };
  const piece = kind === "phase" ? undefined : state.pieces.get(numbers[0]);
  if (!piece) return { words: "" };
  const root = isFromRoot && kind !== "root" && rootOf(state, piece);
  return {
    words: (root ? `From the root ${root}: ` : "") + actionsInWords(piece, state)[kind],
    piece,
  };
}
