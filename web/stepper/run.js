// One recorded run. A stop is a number, from 0. Between two stops lie further ticks, such as one for
// each instruction, and whatever a pane shows is a function of the stop and the tick.
// tools/stepper/html/record_stops.c describes the data.
"use strict";

/**
 * What is the same at every visit of a stop.
 * @typedef {object} Point
 * @property {"step" | "read" | "place" | "store" | "jump" | "end"} kind
 * @property {string} action
 * @property {SourceRange} range
 * @property {number} function
 * @property {number} block
 * @property {string} blockName
 * @property {number} operation
 * @property {number} [edge] The CFG's edge along which the call has just come.
 * @property {number} [tree]
 * @property {number} [term] An index into the tree.
 */

/**
 * A tree is an array of terms, each before its operands.
 * @typedef {object} Term
 * @property {string} label
 * @property {SourceRange} range
 * @property {SourceRange} [outer] With its parentheses.
 * @property {number} size
 * @property {boolean} [isConstant]
 * @property {"place" | "both"} [wanted]
 * @property {number[]} turns Its operands, in the order of evaluation.
 */

/** @typedef {{state: "value" | "place" | "skipped", text: string}} FinishedTerm */

/**
 * Each recorder adds a member, whose type the script that reads it gives.
 * @typedef {{order: string | null, functions: string[]} & Record<string, unknown>} RunData
 * @typedef {{count: number, ending: "finished" | "failed" | "cut", points: Point[],
 *   trees: Record<number, Term[]>, packed: string}} StopsData
 */

const STOP_FLAGS = {
  startsEvaluation: 1,
  changesCall: 2,
  hasResult: 4,
  entersLine: 8,
  newsUnit: 16,
};
const FOUND_PLACE = 1;
const MOST_FRAMES = 12;

class Run {
  /** @param {RunData} data @param {string[]} texts @param {SourceText | null} source */
  constructor(data, texts, source) {
    const { count, ending, points, trees, packed } = /** @type {StopsData} */ (data.stops);
    this.data = data;
    this.texts = texts;
    this.source = source;
    this.ending = ending;
    this.points = points;
    this.trees = trees;
    this.lastStop = count - 1;

    this.pointIds = new Uint32Array(count);
    this.depths = new Uint32Array(count);
    this.results = new Uint32Array(count);
    /** Only where it is not that of the stop before. @type {Map<number, SourceRange>} */
    this.resultRanges = new Map();
    /** The stop before in the same call, or -1. */
    this.previousInCall = new Int32Array(count);
    this.startsEvaluation = new Uint8Array(count);
    /** From another line, or by going round a loop. */
    this.entersLine = new Uint8Array(count);
    /** Pairs of a term and its value. @type {number[]} */
    this.news = [];
    this.newsStarts = new Uint32Array(count + 1);
    /** The stop of step 1, 2, ... @type {number[]} */
    this.stepStops = [];
    this.readStops(new PackedNumbers(packed));
    this.stepCount = this.stepStops.length;

    const memory = /** @type {MemoryData} */ (data.memory);
    this.memory = new RunMemory(memory, texts);
    this.heap = memory.heap;

    /** @type {number[]} */ this.outputTicks = [];
    /** @type {string[]} */ this.outputPieces = [];
    this.readOutput(new PackedNumbers(/** @type {{packed: string}} */ (data.output).packed));
  }

  /** @param {PackedNumbers} numbers */
  readStops(numbers) {
    /** @type {number[]} */
    const latestOfCall = [];
    for (let stop = 0, call = 0, depth = 0; stop <= this.lastStop; stop++) {
      this.pointIds[stop] = numbers.next();
      const flags = numbers.next();
      if (flags & STOP_FLAGS.changesCall) {
        call += numbers.nextDifference();
        depth = numbers.next();
      }
      if (flags & STOP_FLAGS.hasResult) this.readResult(numbers, stop);
      for (let left = Math.floor(flags / STOP_FLAGS.newsUnit); left > 0; left--)
        this.news.push(numbers.next(), numbers.next());
      this.newsStarts[stop + 1] = this.news.length;
      this.startsEvaluation[stop] = flags & STOP_FLAGS.startsEvaluation;
      this.entersLine[stop] = flags & STOP_FLAGS.entersLine;
      this.depths[stop] = depth;
      this.previousInCall[stop] = latestOfCall[call] ?? -1;
      latestOfCall[call] = stop;
      if (this.point(stop).kind === "step") this.stepStops.push(stop);
    }
  }

  /** @param {PackedNumbers} numbers @param {number} stop */
  readResult(numbers, stop) {
    this.results[stop] = numbers.next();
    const line = numbers.next() - 1;
    if (line >= 0)
      this.resultRanges.set(stop, [
        line,
        numbers.next(),
        line + numbers.nextDifference(),
        numbers.next(),
      ]);
  }

  /** @param {PackedNumbers} numbers */
  readOutput(numbers) {
    for (let tick = 0; numbers.hasMore();) {
      this.outputTicks.push((tick += numbers.next()));
      this.outputPieces.push(this.text(numbers.next()));
    }
  }

  /** @param {number} value */
  text(value) {
    return packedText(value, this.texts);
  }

  /** @param {number} stop */
  point(stop) {
    return this.points[this.pointIds[stop]];
  }

  /** @param {number} stop */
  tickOf(stop) {
    return this.memory.stopTicks[stop] ?? -1;
  }

  /** The last stop up to a tick. @param {number} tick */
  stopAt(tick) {
    return countUpTo(this.memory.stopTicks, tick) - 1;
  }

  /** How many active calls the page does not hold. @param {number} tick @param {number} seen */
  unseenCalls(tick, seen) {
    return seen < MOST_FRAMES ? 0 : this.depths[this.stopAt(tick)] + 1 - seen;
  }

  /** The step that the stop is, or comes before. @param {number} stop */
  stepOf(stop) {
    return countUpTo(this.stepStops, stop - 1) + 1;
  }

  /** The stops that lead up to a step, and last its own. @param {number} step */
  stopsOfStep(step) {
    const last = this.stepStops[step - 1] ?? this.lastStop;
    const first = step === 1 ? 0 : (this.stepStops[step - 2] ?? this.lastStop - 1) + 1;
    return { first, last };
  }

  /** The value that was found just before the stop, and where. @param {number} stop */
  result(stop) {
    if (!this.results[stop]) return undefined;
    const range = this.resultRanges.get(stop) ?? this.point(stop - 1).range;
    return { text: this.text(this.results[stop]), range };
  }

  /** What was printed between two ticks. @param {number} from @param {number} to */
  printed(from, to) {
    const first = countUpTo(this.outputTicks, from);
    return this.outputPieces.slice(first, countUpTo(this.outputTicks, to)).join("");
  }

  /** The stops so far of the evaluation that this one is in, latest first. @param {number} stop */
  evaluationStops(stop) {
    const stops = [stop];
    while (!this.startsEvaluation[stop] && (stop = this.previousInCall[stop]) >= 0)
      stops.push(stop);
    return stops;
  }

  /** The stop's expression, and those of its terms that wait no longer. @param {number} stop */
  evaluation(stop) {
    const { tree, term } = this.point(stop);
    if (tree === undefined || term === undefined) return undefined;
    /** @type {Map<number, FinishedTerm>} */
    const finished = new Map();
    for (const earlier of this.evaluationStops(stop))
      for (let i = this.newsStarts[earlier]; i < this.newsStarts[earlier + 1]; i += 2) {
        const value = this.news[i + 1];
        const valueless = packedPayload(value) === FOUND_PLACE ? "place" : "skipped";
        const state = packedKind(value) === PACKED.nothing ? valueless : "value";
        // The latest news of a list or map that has changed comes first.
        if (!finished.has(this.news[i]))
          finished.set(this.news[i], { state, text: this.text(value) });
      }
    return { terms: this.trees[tree], current: term, finished };
  }

  /** The first later stop that passes, or else the last. @param {number} stop @param {StopTest} test */
  findAfter(stop, test) {
    while (stop < this.lastStop && !test(++stop));
    return stop;
  }
}

/** @typedef {(stop: number) => boolean} StopTest */
/** @typedef {NonNullable<ReturnType<Run["evaluation"]>>} Evaluation */

/**
 * The first step at which two runs evaluate something else, or get or print something else.
 * @param {Run} one @param {Run} other
 */
function firstDifference(one, other) {
  // The last step of a run that was cut short may be incomplete.
  const known = (/** @type {Run} */ run) => run.stepCount - Number(run.ending === "cut");
  /** @param {Run} run @param {number} stop */
  const printedBy = (run, stop) => run.printed(run.tickOf(stop), run.tickOf(stop + 1));
  const shared = Math.min(known(one), known(other));
  for (let step = 1; step <= shared; step++) {
    const [a, b] = [one.stepStops[step - 1], other.stepStops[step - 1]];
    const isSame =
      one.point(a).range.every((number, i) => number === other.point(b).range[i]) &&
      one.results[a + 1] === other.results[b + 1] &&
      printedBy(one, a) === printedBy(other, b);
    if (!isSame) return step;
  }
  const shorter = one.stepCount < other.stepCount ? one : other;
  return one.stepCount === other.stepCount || shorter.ending === "cut" ? undefined : shared + 1;
}
