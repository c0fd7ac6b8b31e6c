// Where the page stands, in one run or in two at once. A position is a step, and a part: the number
// of stops that have been passed on the way to that step. Two runs stay at the same step, and the
// one with fewer stops before it waits there.
"use strict";

class Playhead {
  /** @param {Run[]} runs */
  constructor(runs) {
    this.runs = runs;
    this.step = 1;
    this.part = 0;
  }

  /** One past the last step: the end has a position too. */
  get endStep() {
    return Math.max(...this.runs.map((run) => run.stepCount)) + 1;
  }

  get lastPart() {
    const stops = this.runs.map((run) => run.stopsOfStep(this.step));
    return Math.max(...stops.map(({ first, last }) => last - first));
  }

  get isAtStart() {
    return this.step === 1 && this.part === 0;
  }

  get isAtEnd() {
    return this.step === this.endStep && this.part === this.lastPart;
  }

  /** @param {Run} run */
  stopIn(run) {
    const { first, last } = run.stopsOfStep(this.step);
    return Math.min(first + this.part, last);
  }

  /** Without a part, to the step's own stop. @param {number} step */
  goToStep(step, part = Infinity) {
    this.step = Math.max(1, Math.min(step, this.endStep));
    this.part = Math.max(0, Math.min(part, this.lastPart));
  }

  /** @param {Run} run @param {number} stop */
  goToStop(run, stop) {
    const step = run.stepOf(stop);
    this.goToStep(step, stop - run.stopsOfStep(step).first);
  }

  /** @param {1 | -1} direction */
  move(direction) {
    const part = this.part + direction;
    if (part >= 0 && part <= this.lastPart) this.part = part;
    else if (direction > 0 ? !this.isAtEnd : !this.isAtStart)
      this.goToStep(this.step + direction, direction > 0 ? 0 : Infinity);
  }

  /** @param {1 | -1} direction */
  moveByStep(direction) {
    if (direction < 0 && this.step === 1) this.part = 0;
    else this.goToStep(this.step + (direction > 0 && this.part < this.lastPart ? 0 : direction));
  }

  /** To the first run's next stop that is at least so many calls further out. @param {number} calls */
  moveOut(calls) {
    const [run] = this.runs;
    const stop = this.stopIn(run);
    if (stop === run.lastStop) this.move(1);
    else
      this.goToStop(
        run,
        run.findAfter(stop, (later) => run.depths[later] <= run.depths[stop] - calls),
      );
  }

  /** `12` is step 12, and `12.1` the first of the stops on the way to it. */
  toString() {
    return this.part === this.lastPart ? String(this.step) : `${this.step}.${this.part + 1}`;
  }

  /** Gives whether the text is a position. @param {string} text */
  parse(text) {
    const match = /^(\d+)(?:\.(\d+))?$/.exec(text.replaceAll(",", "").trim());
    if (match) this.goToStep(Number(match[1]), match[2] ? Number(match[2]) - 1 : Infinity);
    return match !== null;
  }
}
