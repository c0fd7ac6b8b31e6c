// Predict mode: each stop is a question until someone points at what it is about, or Forward gives
// the answer away.
"use strict";

const MOST_CHOICES = 4;
const LONGEST_CHOICE = 60;

/**
 * Where a click is right: on the term itself, such as the `+` of a sum, and not on its operands. The
 * name of the function in a call belongs to the call.
 * @param {Run} run @param {SourceText} source @param {number} stop
 */
function answerAt(run, source, stop) {
  const evaluation = run.evaluation(stop);
  const term = evaluation?.terms[evaluation.current];
  const spanOf = (/** @type {Term} */ one) => source.span(one.outer ?? one.range);
  const whole = term ? spanOf(term) : source.span(run.point(stop).range);
  const isOpen = term && evaluation.finished.get(evaluation.current)?.state !== "value";
  const operands = isOpen
    ? term.turns
        .filter((operand) => ownerOf(evaluation.terms, operand) === operand)
        .map((operand) => spanOf(evaluation.terms[operand]))
    : [];
  /** @param {number} offset @returns {(span: Span) => boolean} */
  const holds = (offset) => (span) => span.from <= offset && offset < span.to;
  return {
    /** Unseen, they cut the text where a right click starts and ends. @type {Mark[]} */
    marks: [whole, ...operands].map((span) => ({ ...span, className: "" })),
    isRight: (/** @type {number} */ offset) =>
      holds(offset)(whole) && !operands.some(holds(offset)),
  };
}

/** The term that a click on this one means. @param {Term[]} terms @param {number} index */
function ownerOf(terms, index) {
  const call = terms[index - 1];
  return terms[index].isConstant && call?.label === "call" && call.size > 1 ? index - 1 : index;
}

/**
 * Answers to choose from, shuffled. The wrong ones are terms of the same expression that still wait,
 * and then whatever lies nearest among the stops around.
 * @param {Run} run @param {SourceText} source @param {number} stop
 */
function choicesAt(run, source, stop) {
  const right = run.point(stop).range;
  const evaluation = run.evaluation(stop);
  const waiting = (evaluation?.terms ?? []).filter(
    (term, index) => !term.isConstant && !evaluation?.finished.has(index),
  );
  const distance = (/** @type {Point} */ point) => Math.abs(point.range[0] - right[0]);
  const near = run.points
    .filter((point) => point.kind !== "end" && !isUnwritten(point))
    .sort((a, b) => distance(a) - distance(b));

  /** @type {Map<string, SourceRange>} */
  const choices = new Map();
  for (const { range } of [{ range: right }, ...waiting.slice(-MOST_CHOICES).reverse(), ...near]) {
    if (choices.size === MOST_CHOICES) break;
    const text = source.quote(range, LONGEST_CHOICE);
    if (!choices.has(text)) choices.set(text, range);
  }
  const shuffled = [...choices].map(([text, range], index) => ({
    text,
    line: range[0],
    isRight: range === right,
    rank: scrambled(MOST_CHOICES * stop + index + 1),
  }));
  return shuffled.sort((a, b) => a.rank - b.rank);
}

/** The `return` at the end of a function. @param {Point} point */
function isUnwritten({ action, range }) {
  return action === "return" && range[3] - range[1] <= 1;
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
    this.state = point.kind === "end" || isUnwritten(point) ? "shown" : "asking";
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
