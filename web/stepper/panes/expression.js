// The expression as it reduces: its text with the values found so far put in, under the forms
// that it had before.
"use strict";

const EARLIER_FORMS = 2;

/**
 * What replaces parts of the text, in the order of the text, and what marks the rest.
 * @param {SourceText} source @param {Evaluation} evaluation
 */
function reductionsOf(source, { terms, finished }) {
  /** @type {(Span & {text: string, className: string})[]} */
  const values = [];
  /** @type {Mark[]} */
  const marks = [];
  for (let index = 0; index < terms.length; index++) {
    const term = terms[index];
    const found = finished.get(index);
    if (!found) continue;
    const span = source.span(term.outer ?? term.range);
    if (found.state !== "value") {
      marks.push({ ...span, className: found.state === "place" ? "found" : "skipped" });
    } else if (term.wanted) {
      marks.push({ ...span, className: "found" });
      values.push({
        from: span.to,
        to: span.to,
        text: `read as ${found.text}`,
        className: "value old",
      });
    } else {
      values.push({ ...span, text: found.text, className: "value" });
      index += term.size - 1;
    }
  }
  return { values: values.sort((a, b) => a.to - b.to || a.from - b.from), marks };
}

/** @param {SourceText} source @param {Evaluation} evaluation @param {string} focusClass @param {Mark[]} cuts */
function drawForm(source, evaluation, focusClass, cuts = []) {
  const { terms, current } = evaluation;
  const { values, marks } = reductionsOf(source, evaluation);
  const focus = { ...source.span(terms[current].range), className: focusClass };
  marks.push(focus, ...cuts);
  const whole = source.span(terms[0].outer ?? terms[0].range);
  const form = make("div", "form");
  let from = whole.from;
  for (const value of values) {
    const chip = make("span", "", make("span", value.className, value.text));
    const overlaps = value.from < focus.to && focus.from < value.to;
    chip.className = overlaps ? focusClass : "";
    chip.dataset.offset = String(value.from < value.to ? value.from : value.from - 1);
    form.append(source.paint({ from, to: value.from }, marks), chip);
    from = value.to;
  }
  form.append(source.paint({ from, to: whole.to }, marks));
  return form;
}

/** @param {Run} run @param {SourceText} source @param {number} stop @param {string} latest */
function earlierForms(run, source, stop, latest) {
  const forms = [];
  for (const earlier of run.evaluationStops(stop).slice(1, 4 * EARLIER_FORMS)) {
    const evaluation = run.evaluation(earlier);
    const form = evaluation && drawForm(source, evaluation, "");
    if (!form || form.textContent === latest) continue;
    latest = form.textContent;
    form.classList.add("earlier");
    if (forms.unshift(form) === EARLIER_FORMS) break;
  }
  return forms;
}

/** @param {PaneContext} context @returns {PaneView} */
function createExpressionPane({ run, body, guess }) {
  const source = /** @type {SourceText} */ (run.source);
  let shown = 0;
  body.addEventListener("click", (event) => {
    const offset = clickedNumber(event, "offset");
    if (offset !== undefined) guess(answerAt(run, source, shown).isRight(offset));
  });
  return {
    show({ stop, isHidden }) {
      shown = stop;
      const evaluation = run.evaluation(stop);
      if (!evaluation || (isHidden && run.startsEvaluation[stop])) {
        body.replaceChildren(remark("No expression is under way."));
        return;
      }
      const form = isHidden
        ? drawForm(source, evaluation, "", answerAt(run, source, stop).marks)
        : drawForm(source, evaluation, `focus ${run.point(stop).kind}`);
      body.replaceChildren(...earlierForms(run, source, stop, form.textContent), form);
      body.scrollTop = body.scrollHeight;
      if (form.offsetHeight > body.clientHeight)
        keepInView(body, form.querySelector(".focus") ?? form);
    },
  };
}

PANES.push({
  id: "expression",
  title: "Expression",
  area: "main",
  isAvailable: (run) => run.source !== null,
  isShownInComparison: true,
  create: createExpressionPane,
});
