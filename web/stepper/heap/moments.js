// A moment is a place to pause between two stops: one action of the collector, with words for it.
"use strict";

/**
 * @typedef {object} HeapMoment
 * @property {number} position How many entries have been played.
 * @property {number} tick At which memory looks as it does now.
 * @property {HeapEntry} entry
 * @property {boolean} isInCollection
 * @property {boolean} isFromRoot
 */

// These say what the program did, so a moment ends before them.
const PROGRAM_ENTRIES = ["allocate", "storage", "details", "tick"];

/**
 * Whether an entry deserves a pause, given the state before it. Storage never does, nor do the
 * counts that change with every step.
 * @param {HeapState} state @param {HeapEntry} entry
 */
function isMoment(state, { kind, numbers }) {
  if (kind === "begin" || kind === "phase" || kind === "end") return true;
  const piece = state.pieces.get(numbers[0]);
  if (!piece?.number || PROGRAM_ENTRIES.includes(kind) || kind === "site") return false;
  if (kind === "root") return piece.isRemembered && !piece.colour;
  if (kind === "black") return piece.colour === "grey";
  if (kind === "count") return state.phase !== "" && piece.notes.count !== numbers[1];
  if (kind === "subtract") return piece.notes.copy !== undefined;
  if (kind === "pool") return piece.notes.pool !== undefined;
  if (kind === "free") return piece.fate !== "tombstone";
  if (kind === "tombstone") return state.phase !== "";
  return true;
}

/**
 * For each stop that has any, the moments that follow it. A collection has a tick at its start. What
 * happens outside one is the effect of an instruction, and is shown with the tick after that.
 * @param {Run} run @param {HeapReplay} replay
 */
function findMoments(run, replay) {
  /** @type {Map<number, HeapMoment[]>} */
  const byStop = new Map();
  let isInCollection = false;
  for (let i = 1; i < replay.ticks.length; i++) {
    const stop = run.stopAt(replay.ticks[i] - 1);
    const moments = byStop.get(stop) ?? [];
    for (let at = replay.positions[i - 1]; at < replay.positions[i]; at++) {
      const [entry, before] = [replay.entries[at], replay.entries[at - 1]];
      const isFromRoot = before?.kind === "root" && before.numbers[0] === entry.numbers[0];
      const last = moments.at(-1);
      isInCollection ||= entry.kind === "begin";
      const tick = replay.ticks[i] - Number(isInCollection);
      if (isMoment(replay.stateAt(at), entry))
        moments.push({ position: at + 1, tick, entry, isInCollection, isFromRoot });
      else if (last?.position === at && !PROGRAM_ENTRIES.includes(entry.kind)) last.position++;
      isInCollection &&= entry.kind !== "end";
    }
    if (moments.length > 0) byStop.set(stop, moments);
  }
  return byStop;
}

/** @param {HeapPiece} piece @param {HeapState} state @returns {Record<string, string>} by kind of entry */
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

/**
 * @param {HeapState} state @param {HeapMoment} moment @param {HeapBox[]} boxes
 * @returns {{words: string, piece?: HeapPiece}}
 */
function describeMoment(state, { entry: { kind, numbers }, isFromRoot }, boxes) {
  if (kind === "begin") return { words: `Collection ${numbers[1]}: ${state.text(numbers[0])}.` };
  if (kind === "end")
    return {
      words: `The program goes on, after ${withCommas(numbers[0])} unit${numbers[0] === 1 ? "" : "s"} of work.`,
    };
  const piece = kind === "phase" ? undefined : state.pieces.get(numbers[0]);
  if (!piece) return { words: "" };
  const roots = boxes.flatMap((box) => (box.number ? [] : box.rows));
  const row = roots.find(({ target }) => target === objectKey(piece.number));
  const root = isFromRoot && kind !== "root" && row?.label;
  return {
    words: (root ? `From the root ${root}: ` : "") + actionsInWords(piece, state)[kind],
    piece,
  };
}
