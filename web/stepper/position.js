// Where the page stands, in one run or in two at once. A position is a step, and a part: the number
// of stops that have been passed on the way to that step. Two runs stay at the same step, and the
// one with fewer stops before it waits there. The panes that are shown may add pauses after a stop.
"use strict";

class Playhead {
  /** @param {Stage[]} stages */
  constructor(stages) {
    this.stages = stages;
    this.step = 1;
    this.part = 0;
    /** How many of the pauses after the stop have been reached. */
    this.pause = 0;
  }

  get runs() {
    return this.stages.map((stage) => stage.run);
  }

  /** One past the last step: the end has a position too. */
  get endStep() {
    return Math.max(...this.runs.map((run) => run.stepCount)) + 1;
  }

  get lastPart() {
    const stops = this.runs.map((run) => run.stopsOfStep(this.step));
    return Math.max(...stops.map(({ first, last }) => last - first));
  }

  get lastPause() {
    return Math.max(...this.stages.map((stage) => this.pausesIn(stage).length));
  }

  get isAtStart() {
    return this.step === 1 && this.part === 0 && this.pause === 0;
  }

  get isAtEnd() {
    return this.step === this.endStep && this.part === this.lastPart;
  }

  /** @param {Run} run */
  stopIn(run) {
    const { first, last } = run.stopsOfStep(this.step);
    return Math.min(first + this.part, last);
  }

  /** Whether the run waits for the other one to reach the step. @param {Run} run */
  waits(run) {
    return this.part < this.lastPart && this.stopIn(run) === run.stopsOfStep(this.step).last;
  }

  /** @param {Stage} stage */
  pausesIn(stage) {
    return this.waits(stage.run) ? [] : stage.pausesAfter(this.stopIn(stage.run));
  }

  /** Without a part, to the step's own stop. @param {number} step */
  goToStep(step, part = Infinity, pause = 0) {
    this.step = Math.max(1, Math.min(step, this.endStep));
    this.part = Math.max(0, Math.min(part, this.lastPart));
    this.pause = Math.max(0, Math.min(pause, this.lastPause));
  }

  /** @param {Run} run @param {number} stop */
  goToStop(run, stop) {
    const step = run.stepOf(stop);
    this.goToStep(step, stop - run.stopsOfStep(step).first);
  }

  /** To the very next position. @param {1 | -1} direction */
  move(direction) {
    const [part, pause] = [this.part + direction, this.pause + direction];
    const [firstPart, firstPause] = direction > 0 ? [0, 0] : [Infinity, Infinity];
    if (pause >= 0 && pause <= this.lastPause) this.pause = pause;
    else if (part >= 0 && part <= this.lastPart) this.goToStep(this.step, part, firstPause);
    else if (direction > 0 ? !this.isAtEnd : !this.isAtStart)
      this.goToStep(this.step + direction, firstPart, firstPause);
  }

  /** The same, but over the stops that a pane skips. @param {1 | -1} direction */
  advance(direction) {
    const skip = () => {
      const isSkipped = (/** @type {Stage} */ stage) =>
        this.waits(stage.run) || stage.skips(this.stopIn(stage.run));
      const canMove = () => (direction > 0 ? !this.isAtEnd : !this.isAtStart);
      while (this.lastPause === 0 && this.stages.every(isSkipped) && canMove())
        this.move(direction);
    };
    if (direction > 0) skip();
    this.move(direction);
    skip();
  }

  /** @param {1 | -1} direction */
  moveByStep(direction) {
    const isBefore = this.part < this.lastPart;
    const staysInStep = direction > 0 ? isBefore : !isBefore && this.pause > 0;
    const step = this.step + (staysInStep ? 0 : direction);
    this.goToStep(step, step < 1 ? 0 : Infinity);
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
  parse(text, pause = 0) {
    const match = /^(\d+)(?:\.(\d+))?$/.exec(text.replaceAll(",", "").trim());
    if (match) this.goToStep(Number(match[1]), match[2] ? Number(match[2]) - 1 : Infinity, pause);
    return match !== null;
  }
}
