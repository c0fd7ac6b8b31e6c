// Predict mode: each stop is a question until someone points at what it is about, or Forward gives
// the answer away.
"use strict";

const MOST_CHOICES = 4;

/** @param {SourceRange} a @param {SourceRange} b */
function compareRanges(a, b) {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3];
}

/**
 * Answers to choose from, in the order of the text. The wrong ones are terms of the same expression
 * that still wait, and then whatever lies nearest among the stops around.
 * @param {Run} run @param {number} stop
 */
function choicesAt(run, stop) {
  const right = run.point(stop).range;
  const evaluation = run.evaluation(stop);
  const waiting = (evaluation?.terms ?? []).filter(
    (term, index) => !term.isConstant && !evaluation?.finished.has(index),
  );
  const distance = (/** @type {Point} */ point) => Math.abs(point.range[0] - right[0]);
  const near = run.points
    .filter((point) => point.kind !== "end")
    .sort((a, b) => distance(a) - distance(b));

  const choices = new Map([[run.source?.quote(right), right]]);
  for (const { range } of [...waiting.slice(-MOST_CHOICES).reverse(), ...near]) {
    if (choices.size === MOST_CHOICES) break;
    if (!choices.has(run.source?.quote(range))) choices.set(run.source?.quote(range), range);
  }
  return [...choices.values()].sort(compareRanges).map((range) => ({
    text: run.source?.quote(range, 28) ?? "",
    line: range[0],
    isRight: range === right,
  }));
}

class Quiz {
  constructor() {
    this.isOn = false;
    /** @type {"asking" | "wrong" | "right" | "shown"} */ this.state = "shown";
    this.asked = 0;
    this.rightAtOnce = 0;
  }

  get isHiding() {
    return this.isOn && (this.state === "asking" || this.state === "wrong");
  }

  /** The end of the run, and what nobody wrote, make no question. @param {Point} point */
  ask(point) {
    const isImplicit = point.action === "return" && point.range[3] - point.range[1] <= 1;
    this.state = point.kind === "end" || isImplicit ? "shown" : "asking";
  }

  /** @param {boolean} isRight */
  answer(isRight) {
    if (this.state === "asking") {
      this.asked++;
      this.rightAtOnce += Number(isRight);
    }
    this.state = isRight ? "right" : "wrong";
  }

  reveal() {
    this.state = "shown";
  }
}
