// The expression's syntax tree. Each node is numbered by when it gets its value: after its
// operands, and those in their turns. A constant has its value from the start.
"use strict";

// In the units of the drawing, whose font size is 14.
const TREE = { character: 8.5, padding: 18, gap: 14, height: 26, level: 62, mostTerms: 200 };

/** @param {string} text */
function shortLabel(text) {
  const characters = Array.from(text);
  return characters.length > 14 ? `${characters.slice(0, 13).join("")}…` : text;
}

/** @param {string} text */
function labelWidth(text) {
  return Array.from(shortLabel(text)).length * TREE.character + TREE.padding;
}

/** Gives each subtree a strip of its own, and centres a node over its operands. @param {Term[]} terms */
function layOutTree(terms) {
  const places = terms.map(() => ({ x: 0, y: 0, number: 0 }));
  /** @param {number} index @param {number} left @param {number} y @returns {number} the right edge */
  const place = (index, left, y) => {
    const operands = [...terms[index].turns].sort((a, b) => a - b);
    const width = Math.max(labelWidth(terms[index].label), 2 * TREE.padding) + TREE.gap;
    const right = operands.reduce((edge, operand) => place(operand, edge, y + TREE.level), left);
    const middle = operands.length
      ? (places[operands[0]].x + places[Math.max(...operands)].x) / 2
      : 0;
    Object.assign(places[index], { x: Math.max(middle, left + width / 2), y });
    return Math.max(right, places[index].x + width / 2);
  };
  let count = 0;
  /** @param {number} index */
  const number = (index) => {
    terms[index].turns.forEach(number);
    if (!terms[index].isConstant) places[index].number = ++count;
  };
  number(0);
  const width = place(0, TREE.gap, TREE.height) + TREE.gap;
  return { places, width, height: Math.max(...places.map(({ y }) => y)) + 1.6 * TREE.height };
}

/** @param {Term} term @param {{x: number, y: number, number: number}} place @param {string} value */
function drawNode(term, { x, y, number }, value) {
  const width = labelWidth(term.label);
  const [left, top] = [-width / 2, -TREE.height / 2];
  const node = makeSvg(
    "g",
    { transform: `translate(${x} ${y})` },
    makeSvg("rect", { x: left, y: top, width, height: TREE.height, rx: 6 }),
    makeSvg("text", { y: 5 }, shortLabel(term.label)),
    makeSvg("text", { class: "outcome", y: 28 }, shortLabel(value)),
  );
  if (number)
    node.append(
      makeSvg("circle", { cx: left, cy: top, r: 8.5 }),
      makeSvg("text", { class: "turn", x: left, y: top + 3.7 }, String(number)),
    );
  return node;
}

/** @param {Evaluation} evaluation @param {string} focusClass Empty while the class predicts. */
function drawTree({ terms, current, finished }, focusClass) {
  const { places, width, height } = layOutTree(terms);
  const svg = makeSvg("svg", { viewBox: `0 0 ${width} ${height}` });
  svg.style.setProperty("--width", String(width));
  svg.style.setProperty("--height", String(height));
  let skippedUntil = 0;
  terms.forEach((term, index) => {
    const found = finished.get(index);
    if (found?.state === "skipped") skippedUntil = Math.max(skippedUntil, index + term.size);
    for (const { x, y } of term.turns.map((operand) => places[operand]))
      svg.prepend(makeSvg("line", { x1: places[index].x, y1: places[index].y, x2: x, y2: y }));

    const value = found?.state === "value" ? found.text : (found?.state ?? "");
    const node = drawNode(term, places[index], value);
    const state = index < skippedUntil ? "left-out" : found ? "finished" : "";
    const classNames = [state, term.wanted ? "as-place" : "", index === current ? focusClass : ""];
    node.setAttribute("class", classNames.join(" "));
    node.dataset.term = String(index);
    svg.append(node);
  });
  return svg;
}

/** @param {PaneContext} context @returns {PaneView} */
function createTreePane({ run, body, guess }) {
  let shown = 0;
  body.addEventListener("click", (event) => {
    const term = clickedNumber(event, "term");
    const { terms, current } = run.evaluation(shown) ?? {};
    if (terms && term !== undefined) guess(term === current || ownerOf(terms, term) === current);
  });
  return {
    show({ stop, isHidden }) {
      shown = stop;
      const evaluation = run.evaluation(stop);
      if (!evaluation || (isHidden && run.startsEvaluation[stop]))
        body.replaceChildren(remark("No expression is under way."));
      else if (evaluation.terms.length > TREE.mostTerms)
        body.replaceChildren(remark(`This tree has more than ${TREE.mostTerms} nodes.`));
      else
        body.replaceChildren(drawTree(evaluation, isHidden ? "" : `focus ${run.point(stop).kind}`));
      const focus = body.querySelector(".focus");
      if (focus) keepInView(body, focus);
    },
  };
}

PANES.push({
  id: "tree",
  title: "Tree",
  area: "side",
  isAvailable: (run) => run.source !== null,
  create: createTreePane,
});
