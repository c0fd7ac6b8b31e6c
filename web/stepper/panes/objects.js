// The objects that can be reached, in columns by their distance from a frame, with an arrow for
// each reference. The browser lays out the boxes, and the arrows are drawn over them afterwards.
"use strict";

const MOST_BOXES = 40;
const MOST_ROWS = 12;

/** @implements {PaneView} */
class ObjectsPane {
  /** @param {PaneContext} context */
  constructor({ run, body }) {
    this.run = run;
    this.body = body;
    /** @type {Map<number, HTMLElement>} */ this.boxes = new Map();
    /** @type {{from: HTMLElement, to: number, isWeak: boolean}[]} */ this.references = [];
  }

  /** @param {RunMemory} memory @param {Part} part @param {boolean} isWeak */
  drawPart(memory, { label, value }, isWeak) {
    const target = memory.recordOf(value);
    const isDrawn = target !== undefined && this.boxes.has(target);
    const cell = make("dd", isDrawn ? "pointer" : "", isDrawn ? "" : memory.describe(value, 12));
    if (isDrawn) this.references.push({ from: cell, to: target, isWeak });
    return [make("dt", "", label), cell];
  }

  /** A frame shows only what leads to an object. @param {RunMemory} memory @param {number} record @param {boolean} isFrame */
  fillBox(memory, record, isFrame) {
    const { kind, title, roles } = memory.shapes[record];
    const all = memory.parts(record);
    const parts = isFrame ? all.filter(({ value }) => packedKind(value) === PACKED.record) : all;
    const shown = parts.slice(0, isFrame ? MOST_BOXES : MOST_ROWS);
    const rest =
      (kind === "list" || kind === "map" ? memory.measure(record) : parts.length) - shown.length;
    const name =
      roles || kind === "frame" ? title : kind === "box" ? "variable" : title.slice(1, -1);
    const state = kind === "generator" && !isFrame ? memory.generatorState(record) : "";
    const list = make(
      "dl",
      "",
      ...shown.flatMap((part) => this.drawPart(memory, part, kind === "weak")),
    );
    const box = this.boxes.get(record);
    box?.classList.add(isFrame ? "root" : kind);
    box?.append(make("h3", "", make("code", "", name || kind), make("span", "", state)), list);
    if (rest > 0) box?.append(remark(`${withCommas(rest)} more`));
  }

  /** An arrow enters a box from the left, or from the right where it has to lead back. @param {HTMLElement} sheet */
  drawArrows(sheet) {
    const origin = sheet.getBoundingClientRect();
    const svg = makeSvg("svg", { width: origin.width, height: origin.height });
    for (const { from, to, isWeak } of this.references) {
      const start = from.getBoundingClientRect();
      const end = (this.boxes.get(to)?.firstElementChild ?? from).getBoundingClientRect();
      const side = end.left > start.right ? -1 : 1;
      const [x1, y1] = [start.right - origin.left - 10, start.top + start.height / 2 - origin.top];
      const x2 = (side < 0 ? end.left : end.right) - origin.left + side;
      const y2 = end.top + end.height / 2 - origin.top;
      const tail = x2 + 7 * side;
      const curve = `M${x1} ${y1}C${x1 + 32} ${y1} ${tail + 22 * side} ${y2} ${tail} ${y2}`;
      svg.append(
        makeSvg("circle", { cx: x1, cy: y1, r: 3.5 }),
        makeSvg("path", { class: isWeak ? "arrow weak" : "arrow", d: curve }),
        makeSvg("path", { d: `M${x2} ${y2}L${tail} ${y2 - 4}v8z` }),
      );
    }
    sheet.append(svg);
  }

  /** @param {number} stop */
  show(stop) {
    const memory = memoryAt(this.run, stop);
    const objects = [...memory.objects()];
    if (objects.length === 0) {
      this.body.replaceChildren(remark("No object can be reached."));
      return;
    }
    const holdsObject = (/** @type {number} */ frame) =>
      memory.parts(frame).some(({ value }) => packedKind(value) === PACKED.record);
    const frames = memory
      .frames()
      .filter(holdsObject)
      .map((frame) => [frame, 0]);
    const placed = [...frames, ...objects.slice(0, MOST_BOXES)];
    this.boxes = new Map(placed.map(([record]) => [record, make("div", "frame")]));
    this.references = [];
    /** @type {HTMLElement[]} */
    const columns = [];
    for (const [record, distance] of placed) {
      this.fillBox(memory, record, distance === 0);
      (columns[distance] ??= make("div", "column")).append(this.boxes.get(record) ?? "");
    }
    const sheet = make("div", "sheet", ...columns);
    const note = objects.length > MOST_BOXES ? [remark(`The nearest ${MOST_BOXES} objects.`)] : [];
    this.body.replaceChildren(...note, sheet);
    this.drawArrows(sheet);
  }
}

PANES.push({
  id: "objects",
  title: "Objects",
  area: "side",
  create: (context) => new ObjectsPane(context),
});
