// The source, with what is about to be evaluated, and the value that was found last on the line
// that it belongs to.
"use strict";

// A long file is drawn only around the current line.
const LINES_DRAWN = 600;

/** @implements {PaneView} */
class SourcePane {
  /** @param {PaneContext} context */
  constructor(context) {
    this.context = context;
    this.source = /** @type {SourceText} */ (context.run.source);
    /** @type {Map<number, HTMLElement>} */ this.rows = new Map();
    /** @type {number[]} */ this.markedLines = [];
    /** While the class predicts. @type {ReturnType<answerAt> | undefined} */
    this.answer = undefined;
    const { lineCount, longestLine } = this.source;
    const sizes = { digits: String(lineCount).length, lines: lineCount, columns: longestLine };
    for (const [name, size] of Object.entries(sizes))
      context.body.style.setProperty(`--${name}`, String(size));
    context.body.addEventListener("click", (event) => this.click(event));
    chooseWithKeys(context.body, ".line");
  }

  /** @param {Event} event */
  click(event) {
    const { run, guess, goToNext } = this.context;
    const offset = clickedNumber(event, "offset");
    const line = clickedNumber(event, "line");
    if (this.answer && offset !== undefined) guess(this.answer.isRight(offset));
    else if (!this.answer && line !== undefined && getSelection()?.isCollapsed)
      goToNext((stop) => run.point(stop).range[0] === line && run.entersLine[stop] > 0);
  }

  /** @param {number} line @param {Mark[]} marks */
  drawLine(line, marks) {
    const code = make("code", "", this.source.paint(this.source.lineSpan(line), marks));
    this.rows.get(line)?.replaceChildren(make("span", "number", String(line)), code);
  }

  /** @param {number} centre */
  drawLinesAround(centre) {
    const first = Math.max(
      1,
      Math.min(centre - LINES_DRAWN / 2, this.source.lineCount - LINES_DRAWN),
    );
    const last = Math.min(this.source.lineCount, first + LINES_DRAWN);
    this.rows.clear();
    for (let line = first; line <= last; line++) {
      const row = make("div", "line");
      row.dataset.line = String(line);
      this.rows.set(line, row);
      this.drawLine(line, []);
    }
    const above = first > 1 ? [remark(`${withCommas(first - 1)} lines above`)] : [];
    const rest = this.source.lineCount - last;
    const below = rest > 0 ? [remark(`${withCommas(rest)} lines below`)] : [];
    this.context.body.replaceChildren(...above, ...this.rows.values(), ...below);
  }

  /** @param {[SourceRange, string][]} ranges */
  drawMarks(ranges) {
    const marks = ranges.map(([range, className]) => ({ ...this.source.span(range), className }));
    marks.push(...(this.answer?.marks ?? []));
    const lines = [...this.rows.keys()].filter((line) => {
      const { from, to } = this.source.lineSpan(line);
      return marks.some((mark) => mark.from <= to && from <= mark.to);
    });
    for (const line of new Set([...this.markedLines, ...lines])) this.drawLine(line, marks);
    this.markedLines = lines;
  }

  /** @param {{range: SourceRange, text: string}} result */
  drawResult({ range, text }) {
    const words = `${this.source.quote(range, 16)} ⇒ `;
    const result = make("span", "result", words, make("b", "", text));
    this.rows.get(range[0])?.lastElementChild?.append(" ", result);
  }

  /** @param {Now} now */
  show({ stop, isHidden }) {
    const { run, body } = this.context;
    const point = run.point(stop);
    const result = run.result(stop);
    const line = run.point(isHidden ? Math.max(0, stop - 1) : stop).range[0];
    const hasFocus = !isHidden && (point.kind !== "end" || run.ending === "failed");
    this.answer = isHidden ? answerAt(run, this.source, stop) : undefined;
    if (!this.rows.has(line)) this.drawLinesAround(line);

    /** @type {[SourceRange, string][]} */
    const ranges = result ? [[result.range, "evaluated"]] : [];
    if (hasFocus) ranges.push([point.range, `focus ${point.kind}`]);
    this.drawMarks(ranges);
    if (result) this.drawResult(result);

    clearClasses(body, "current");
    const row = this.rows.get(line);
    row?.classList.toggle("current", hasFocus);
    if (row) keepInView(body, row.querySelector(".focus") ?? row);
  }
}

PANES.push({
  id: "source",
  title: "Source",
  area: "main",
  isAvailable: (run) => run.source !== null,
  opensShown: () => true,
  isShownInComparison: true,
  create: (context) => new SourcePane(context),
});
