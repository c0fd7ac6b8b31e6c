// The one drawing of frames and objects, which the Objects pane and the Heap pane both use.
"use strict";

// Places are planned for so many ticks at a time, since a long run has too many to look at.
const TICKS_OF_A_PLAN = 1500;
const MOST_REMEMBERED = 200;

// The size of the text, in rem. Where the smallest does not fit, the pane scrolls.
const DRAWING_FONT = { smallest: 0.87, roomy: 1.1, largest: 1.35 };

/** @param {HeapBox} box @param {Rectangle} place */
function drawBox({ number, title, rows, style, note }, place) {
  const { unit } = GRID;
  const [width, height, head] = [place.width * unit, place.height * unit, GRID.row * unit];
  /** @param {string} className @param {number} x @param {number} row @param {string} text */
  const write = (className, x, row, text) =>
    makeSvg("text", { class: className, x, y: rowDrop(row) * unit + 5 }, text);
  const transform = `translate(${place.x * unit} ${place.y * unit})`;
  return makeSvg(
    "g",
    { class: `object ${style}`, "data-number": number, transform },
    makeSvg("rect", { class: "inside", width, height, rx: 5 }),
    makeSvg("path", { class: "head", d: `M0 ${head}V5q0-5 5-5H${width - 5}q5 0 5 5V${head}z` }),
    makeSvg("rect", { class: "outline", width, height, rx: 5 }),
    write("title", 7, -1, title),
    ...rows.flatMap(({ label, text, target }, row) => [
      write(text || target ? "label" : "", 9, row, label),
      ...(text ? [write("part", width - 8, row, text)] : []),
    ]),
    ...(note ? [write("note", 9, rows.length, note)] : []),
  );
}

/** With round corners, so that a corner is not taken for a crossing. @param {number[][]} corners @param {string} style @param {string} name */
function drawArrow(corners, style, name) {
  const points = corners.map(([x, y]) => [x * GRID.unit, y * GRID.unit]);
  /** @param {number[]} from @param {number[]} to @param {number} length */
  const towards = (from, to, length) => from.map((at, i) => at + Math.sign(to[i] - at) * length);
  const [start, tip] = [points[0], points[points.length - 1]];
  const neck = towards(tip, points[points.length - 2], 8);
  const bends = points.slice(1, -1).map((corner, i) => {
    const after = i === points.length - 3 ? 2 : 5;
    return `L${towards(corner, points[i], 5)}Q${corner} ${towards(corner, points[i + 2], after)}`;
  });
  const [dx, dy] = [(tip[1] - neck[1]) * 0.55, (tip[0] - neck[0]) * 0.55];
  const head = `M${tip}L${neck[0] + dx} ${neck[1] + dy}L${neck[0] - dx} ${neck[1] - dy}z`;
  const d = `M${start}${bends.join("")}L${neck}`;
  return makeSvg(
    "g",
    { class: `reference ${style}`, "data-corners": corners.join(" ") },
    makeSvg("title", {}, name),
    makeSvg("path", { class: "halo", d }),
    makeSvg("path", { class: "shaft", d }),
    makeSvg("path", { d: head }),
    makeSvg("circle", { cx: start[0], cy: start[1], r: 4 }),
  );
}

/**
 * Lasting arrows go first, so that those which come and go do not disturb them. Then short ones go
 * first, since they have the fewest good ways.
 * @param {(HeapBox & Rectangle)[]} boxes @param {Plan} plan
 */
function leadArrows(boxes, plan) {
  const byKey = new Map(boxes.map((box) => [box.key, box]));
  const arrows = boxes.flatMap((from) =>
    from.rows.flatMap((row, index) => {
      const to = byKey.get(row.target ?? "");
      if (!to) return [];
      const end = to.number ? -1 : to.rows.findIndex((other) => other.index === row.global);
      const [drop, endDrop] = [rowDrop(index), end < 0 ? undefined : rowDrop(end)];
      const link = plan.links.get(linkName(from.key, row));
      const length = lengthCost({ from, to, drop });
      const name = `${from.title}.${row.label} → ${to.rows[end]?.label ?? to.title}`;
      return {
        from,
        to,
        row,
        drop,
        endDrop,
        length,
        name,
        isLasting: !link || lasts(link),
        way: [],
      };
    }),
  );
  const grid = new ArrowGrid(plan.width, plan.height, arrows.length);
  for (const box of boxes) grid.addBox(box);
  arrows.sort((a, b) => a.length - b.length);
  for (const isLasting of [true, false]) {
    const group = arrows.filter((arrow) => arrow.isLasting === isLasting);
    for (const arrow of group) grid.lead(arrow);
    grid.untangle(group);
  }
  return arrows.map((arrow) => ({ ...arrow, corners: grid.cornersOf(arrow) }));
}

class HeapDrawing {
  /**
   * @param {HTMLElement} sheet It scrolls, and the drawing fills it.
   * @param {(first: number, last: number) => Iterable<HeapBox[]>} scenes All that can be shown at
   *   these ticks.
   * @param {number} tickCount
   */
  constructor(sheet, scenes, tickCount) {
    this.isShortRun = tickCount <= TICKS_OF_A_PLAN;
    this.sheet = sheet;
    this.scenes = scenes;
    /** @type {Map<string, Plan>} */ this.plans = new Map();
    this.shown = "";
    /** By the shapes that they join, which mostly stay as they were. @type {Map<string, ReturnType<leadArrows>>} */
    this.arrows = new Map();
  }

  /** @param {(HeapBox & Rectangle)[]} boxes @param {Plan} plan */
  drawArrows(boxes, plan) {
    const shapes = boxes.map(({ key, x, y, width, height, rows }) => [
      key,
      x,
      y,
      width,
      height,
      rows.map((row) => row.target && [linkName(key, row), row.global]),
    ]);
    const name = JSON.stringify([plan.width, plan.height, shapes]);
    const arrows = this.arrows.get(name) ?? leadArrows(boxes, plan);
    if (this.arrows.size >= MOST_REMEMBERED) this.arrows.clear();
    this.arrows.set(name, arrows);
    const styles = new Map(boxes.map(({ key, style }) => [key, style]));
    const bundled = arrows.length > MOST_ARROWS_APART ? "bundled" : "";
    return arrows.map(({ from, to, row, corners, name }) => {
      const style = `from-${styles.get(from.key)} to-${styles.get(to.key)} ${bundled}`;
      return drawArrow(corners, row.isWeak ? `${style} weak` : style, name);
    });
  }

  /** @param {number} tick @param {{width: number, height: number}} room */
  planFor(tick, room) {
    const index = Math.floor(tick / TICKS_OF_A_PLAN);
    const key = (offset = 0) => `${index + offset} ${room.width} ${room.height}`;
    const first = index * TICKS_OF_A_PLAN;
    const neighbour = this.plans.get(key(-1)) ?? this.plans.get(key(1));
    const plan =
      this.plans.get(key()) ??
      new Plan(this.scenes(first, first + TICKS_OF_A_PLAN - 1), room, neighbour);
    this.plans.set(key(), plan);
    return plan;
  }

  /** @param {Node} instead */
  clear(instead) {
    this.shown = "";
    this.sheet.replaceChildren(instead);
  }

  /** @param {number} tick @param {HeapBox[]} boxes */
  show(tick, boxes) {
    const { sheet } = this;
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const unitAt = (/** @type {number} */ font) => (font * rem * GRID.unit) / GRID.font;
    const [across, down] = [sheet.offsetWidth - 10, sheet.offsetHeight - 6];
    const smallest = unitAt(DRAWING_FONT.smallest);
    const roomAt = (/** @type {number} */ unit) => ({
      width: Math.floor(across / unit),
      height: Math.floor(down / unit),
    });
    let plan = this.planFor(tick, roomAt(smallest));
    // A flat picture leaves half of the pane empty, and may do better with fewer columns of larger
    // text. That is tried only where one plan covers the run, since all must have the same columns.
    const roomy = roomAt(unitAt(DRAWING_FONT.roomy));
    if (plan.width > roomy.width && plan.height < 0.75 * roomy.height && this.isShortRun) {
      const narrower = this.planFor(tick, roomy);
      if (narrower.height <= roomy.height) plan = narrower;
    }
    const fitting = Math.min(across / plan.width, down / plan.height);
    const unit = clamp(fitting, smallest, unitAt(DRAWING_FONT.largest));

    const placed = boxes.map((box) => {
      const { x, y, width } = /** @type {Lot} */ (plan.lots.get(box.key));
      return { ...box, x, y, width, height: boxSize(box).height };
    });
    const shown = JSON.stringify([unit, placed]);
    if (shown === this.shown) return;
    this.shown = shown;
    const svg = makeSvg(
      "svg",
      {
        class: "drawing",
        viewBox: `0 0 ${plan.width * GRID.unit} ${plan.height * GRID.unit}`,
        width: plan.width * unit,
      },
      ...placed.map((box) => drawBox(box, box)),
      ...this.drawArrows(placed, plan),
    );
    const isNew = (/** @type {HeapBox} */ { number }) =>
      !sheet.querySelector(`[data-number="${number}"]`);
    const newest = placed.findLastIndex(isNew);
    const hadDrawing = sheet.querySelector(".drawing");
    sheet.replaceChildren(svg);
    if (hadDrawing && newest >= 0) keepInView(sheet, svg.children[newest]);
  }
}
