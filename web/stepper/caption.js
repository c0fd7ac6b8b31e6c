// The line under a run's panes that says, in words, what is about to happen.
"use strict";

/** @param {Run} run @param {Point} point */
function endingInWords(run, point) {
  const steps = `${withCommas(run.stepCount)} ${run.stepCount === 1 ? "step" : "steps"}`;
  if (run.ending === "finished") return `The program has finished after ${steps}.`;
  if (run.ending === "cut") return `The run goes on, but the page holds only its first ${steps}.`;
  return `Line ${point.range[0]}: ${point.action}`;
}

/** @param {Run} run @param {number} stop */
function describeStop(run, stop) {
  const point = run.point(stop);
  if (point.kind === "end") {
    const hasFailed = run.ending === "failed";
    const badge = make("span", `badge ${hasFailed ? "end" : ""}`, hasFailed ? "Error" : "End");
    return [badge, make("span", "ending", endingInWords(run, point))];
  }
  const step = withCommas(run.stepOf(stop));
  return [
    make("span", `badge ${point.kind}`, point.kind === "step" ? `Step ${step}` : `Before ${step}`),
    make("code", "action", point.action),
    make("span", "where", `${run.data.functions[point.function]} ${point.blockName}`),
  ];
}

/** @param {Run} run @param {number} stop */
function describeResult(run, stop) {
  const result = run.result(stop);
  if (!result) return [];
  const what = run.source ? make("code", "", run.source.quote(result.range, 24)) : "the last step";
  return [make("span", "last", what, " gave ", make("span", "value", result.text))];
}

/** @param {Run} run @param {number} stop @param {Quiz} quiz @param {(isRight: boolean) => void} guess */
function describeQuestion(run, stop, quiz, guess) {
  const isWrong = quiz.state === "wrong";
  const buttons = choicesAt(run, /** @type {SourceText} */ (run.source), stop).map(
    ({ text, line, isRight }) => {
      const button = make(
        "button",
        "choice",
        make("small", "", String(line)),
        make("code", "", text),
      );
      button.addEventListener("click", () => guess(isRight));
      return button;
    },
  );
  const badge = make(
    "span",
    `badge ${isWrong ? "end" : "read"}`,
    isWrong ? "Try again" : "What is next?",
  );
  return [badge, ...buttons];
}

/** @param {Quiz} quiz */
function describeScore(quiz) {
  const score = `${quiz.rightAtOnce} of ${quiz.asked} at the first try`;
  return [make("span", "last score", quiz.state === "right" ? `✓ Right · ${score}` : "")];
}
