// Finds each box a place that it keeps for as long as it lasts. The run is recorded, so we can look
// ahead: a box gets room for the largest size that it will have, beside the box that will point to
// it longest. Two boxes may share a place if they are never seen together.
//
// All lengths are in units of half a row, so that arrows can run on the lines of one grid.
"use strict";

const GRID = { unit: 10, font: 15, character: 9.05, row: 2, margin: 2, gapX: 4, gapY: 3 };

/** @typedef {{x: number, y: number, width: number, height: number}} Rectangle */
/** @typedef {{x1: number, y1: number, x2: number, y2: number}} Line */
/** @typedef {{from: Rectangle, to: Rectangle, drop: number}} Ends Those of an arrow. */
/** @typedef {{first: number, last: number}} Lifetime Counted in the scenes that were looked at. */
/** @typedef {Rectangle & Lifetime & {isRoot: boolean, isPlaced: boolean, links: Link[], beside: Lot[]}} Lot */

/**
 * @typedef {object} Link An arrow, over all the scenes.
 * @property {Lot} from
 * @property {Lot} to
 * @property {number} drop From the top of its box down to its row.
 * @property {number} first
 * @property {number} count
 * @property {number} weight
 */

// What a place costs beyond the lengths of its arrows.
const PLACE_COST = {
  bend: 3,
  backwards: 4,
  crossing: 10,
  blocked: 6,
  underRoots: 6,
  outOfSight: 60,
  sprawl: 0.05,
};

// An arrow lasts if its weight is at least this.
const LASTING = 0.25;

// Past so many boxes the first places have to do.
const MOST_ANNEALED = 50;
const MOST_TRIES = 8000;
const FIRST_TEMPERATURE = 12;

/** @param {HeapBox} box */
function boxSize({ title, rows, note }) {
  const length = (/** @type {string} */ text) => [...text].length;
  const characters = Math.max(
    length(title) + 0.5,
    length(note) * 0.9,
    ...rows.map(({ label, text, target }) => length(label) + (text ? length(text) + 1 : +!!target)),
  );
  const width = Math.ceil(((characters + 1.8) * GRID.character) / GRID.unit);
  return { width: Math.max(7, width), height: GRID.row * (1 + rows.length + (note ? 1 : 0)) };
}

/** From the top of a box to the middle of a row. @param {number} row */
function rowDrop(row) {
  return GRID.row * (row + 1.5);
}

/** @param {Lifetime} a @param {Lifetime} b */
function areSeenTogether(a, b) {
  return a.first <= b.last && b.first <= a.last;
}

/** @param {string} key @param {BoxRow} row */
function linkName(key, { label, target }) {
  return `${key} ${label} ${target}`;
}

/** @param {Iterable<HeapBox[]>} scenes @param {Map<string, Link>} links It fills them in. @returns {Map<string, Lot>} in order of first appearance */
function surveyScenes(scenes, links) {
  /** @type {Map<string, Lot>} */ const lots = new Map();
  let time = 0;
  for (const boxes of scenes) {
    for (const box of boxes) {
      const size = boxSize(box);
      const fresh = { ...size, x: 0, y: 0, first: time, last: time, links: [], isPlaced: false };
      const lot = lots.get(box.key) ?? { ...fresh, isRoot: !box.number, beside: [] };
      lot.width = Math.max(lot.width, size.width);
      lot.height = Math.max(lot.height, size.height);
      lot.last = time;
      lots.set(box.key, lot);
    }
    for (const { key, rows } of boxes)
      rows.forEach(({ target = "" }, row) => {
        const [from, to] = [lots.get(key), lots.get(target)];
        if (!from || !to || from === to) return;
        const name = linkName(key, rows[row]);
        const link = links.get(name) ?? { from, to, drop: 0, first: time, count: 0, weight: 0 };
        links.set(name, Object.assign(link, { drop: rowDrop(row), count: link.count + 1 }));
      });
    time++;
  }
  // An arrow matters as far as it stays. Those between objects give the picture its shape.
  for (const link of links.values()) {
    const share = link.count / (link.to.last - link.first + 1);
    link.weight = Math.min(share, 1) * (link.from.isRoot ? 0.5 : 1);
    for (const lot of [link.from, link.to]) lot.links.push(link);
  }
  const all = [...lots.values()];
  for (const lot of all) lot.beside = all.filter((one) => one !== lot && areSeenTogether(lot, one));
  return lots;
}

/** @param {Link} link */
function lasts(link) {
  return link.weight >= LASTING;
}

/** The straight line from a link's row to the nearest side of its target. @param {Ends} link */
function lineOf({ from, to, drop }) {
  const x = to.x + to.width < from.x ? from.x : from.x + from.width;
  const y = from.y + drop;
  return {
    x1: x,
    y1: y,
    x2: clamp(x, to.x, to.x + to.width),
    y2: clamp(y, to.y + 1, to.y + to.height - 1),
  };
}

/** Above 0 where the point is on one side of the line, and below on the other. @param {Line} line @param {number} x @param {number} y */
function sideOf({ x1, y1, x2, y2 }, x, y) {
  return (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1);
}

/** @param {Line} a @param {Line} b */
function linesCross(a, b) {
  return (
    sideOf(a, b.x1, b.y1) * sideOf(a, b.x2, b.y2) < 0 &&
    sideOf(b, a.x1, a.y1) * sideOf(b, a.x2, a.y2) < 0
  );
}

/** @param {Line} line @param {Rectangle} rectangle */
function lineMeets(line, { x, y, width, height }) {
  return (
    linesCross(line, { x1: x, y1: y, x2: x + width, y2: y + height }) ||
    linesCross(line, { x1: x, y1: y + height, x2: x + width, y2: y })
  );
}

/** A reader follows an arrow most easily to the right and down. @param {Ends} link */
function lengthCost(link) {
  const { x1, y1, x2, y2 } = lineOf(link);
  const bends = x1 === x2 ? 2 : y1 === y2 ? 0 : 1;
  const length = Math.max(Math.abs(x2 - x1), GRID.gapX) + Math.abs(y2 - y1);
  const backwards = Number(x2 < x1) + Number(link.to.y < link.from.y);
  return length + bends * PLACE_COST.bend + backwards * PLACE_COST.backwards;
}

/** Depth first from the roots, then from what nothing points to, then the rest. @param {Lot[]} lots */
function inOrderOfArrows(lots) {
  /** @type {Set<Lot>} */ const order = new Set();
  /** @param {Lot} lot */
  const visit = (lot) => {
    if (order.has(lot)) return;
    order.add(lot);
    const out = lot.links.filter((link) => lasts(link) && link.from === lot);
    for (const link of out.sort((a, b) => a.drop - b.drop)) visit(link.to);
  };
  const heads = lots.filter((lot) => lot.links.filter(lasts).every((link) => link.from === lot));
  [...lots.filter((lot) => lot.isRoot), ...heads, ...lots].forEach(visit);
  return [...order];
}

/** Whether it keeps its distance from all that are placed. @param {Lot} lot */
function isFree({ x, y, width, height, beside }) {
  return beside.every(
    (other) =>
      !other.isPlaced ||
      other.x >= x + width + GRID.gapX ||
      x >= other.x + other.width + GRID.gapX ||
      other.y >= y + height + GRID.gapY ||
      y >= other.y + other.height + GRID.gapY,
  );
}

/** For arrows that would cross, or have a box in their way. @param {Lot} lot */
function tangleCost(lot) {
  const isDrawn = (/** @type {Link} */ link) =>
    lasts(link) && link.from.isPlaced && link.to.isPlaced;
  const lines = [];
  let cost = 0;
  for (const other of lot.beside)
    for (const link of other.links) {
      if (link.from !== other || link.to === lot || !isDrawn(link)) continue;
      lines.push(lineOf(link));
      if (lineMeets(lines[lines.length - 1], lot)) cost += PLACE_COST.blocked;
    }
  for (const link of lot.links) {
    if (!isDrawn(link)) continue;
    const line = lineOf(link);
    for (const other of lot.beside)
      if (other.isPlaced && other !== link.from && other !== link.to && lineMeets(line, other))
        cost += PLACE_COST.blocked;
    for (const other of lines) if (linesCross(line, other)) cost += PLACE_COST.crossing;
    lines.push(line);
  }
  return cost;
}

class Plan {
  /**
   * @param {Iterable<HeapBox[]>} scenes @param {{width: number, height: number}} room
   * @param {Plan} [neighbour] That of the scenes before or after. Its boxes stay where they are.
   */
  constructor(scenes, room, neighbour) {
    this.room = room;
    /** @type {Map<string, Link>} */ this.links = new Map();
    /** @type {Map<string, Lot>} */ this.lots = surveyScenes(scenes, this.links);
    const all = [...this.lots.values()];
    this.left = this.stackRoots();

    // Boxes of one width stand in straight columns, but a few wide ones do not widen the rest.
    const widths = all.flatMap((lot) => (lot.isRoot ? [] : lot.width)).sort((a, b) => a - b);
    const typical = widths[Math.floor(0.7 * (widths.length - 1))];
    const usualWidth = widths.findLast((width) => width <= typical + 2) ?? 0;
    for (const [key, lot] of this.lots) {
      if (lot.isRoot) continue;
      const known = neighbour?.lots.get(key);
      lot.width = Math.max(lot.width, known?.width ?? usualWidth);
      if (known) lot.isPlaced = isFree(Object.assign(lot, { x: known.x, y: known.y }));
    }

    const movable = inOrderOfArrows(all).filter((lot) => !lot.isPlaced);
    for (const lot of movable) this.place(lot);
    if (all.length <= MOST_ANNEALED) this.anneal(movable);
    this.width = Math.max(0, ...all.map((lot) => lot.x + lot.width)) + GRID.margin;
    this.height = Math.max(0, ...all.map((lot) => lot.y + lot.height)) + GRID.margin;
  }

  /** Frames stand in one column, each under its caller. Gives where the objects' columns start. */
  stackRoots() {
    const roots = [...this.lots].filter(([, lot]) => lot.isRoot);
    roots.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    const width = Math.max(0, ...roots.map(([, lot]) => lot.width));
    for (const [, lot] of roots) {
      const above = lot.beside.filter((other) => other.isPlaced);
      const y = Math.max(GRID.margin, ...above.map((other) => other.y + other.height + GRID.row));
      Object.assign(lot, { x: GRID.margin, y, width, isPlaced: true });
    }
    // The roots' arrows need lanes in which to fan out.
    const arrows = Math.max(0, ...roots.map(([, lot]) => lot.links.filter(lasts).length));
    return GRID.margin + width + clamp(arrows, GRID.gapX, 10);
  }

  /** Where a box lines up with another. @param {Lot} lot */
  placesFor(lot) {
    const objects = lot.beside.filter((other) => other.isPlaced && !other.isRoot);
    const xs = [
      this.left,
      GRID.margin,
      ...objects.flatMap((o) => [o.x, o.x + o.width + GRID.gapX]),
    ];
    const ys = [GRID.margin, ...objects.flatMap((o) => [o.y, o.y + o.height + GRID.gapY])];
    const inColumn = (/** @type {number} */ x) => x === GRID.margin || x >= this.left;
    return { xs: [...new Set(xs.filter(inColumn))], ys: [...new Set(ys)] };
  }

  /** A pane may scroll down, but sideways only if one column is too wide. @param {Lot} lot */
  roomCost({ x, y, width, height }) {
    if (x > this.left && x + width + GRID.margin > this.room.width) return Infinity;
    const below = y + height + GRID.margin - this.room.height;
    return (
      (below > 0 ? PLACE_COST.outOfSight + below / 4 : 0) +
      (x < this.left ? PLACE_COST.underRoots : 0) +
      (x + y) * PLACE_COST.sprawl
    );
  }

  /** Infinite where it cannot stand, or would cost more than `limit`. @param {Lot} lot */
  costOf(lot, limit = Infinity) {
    let cost = this.roomCost(lot);
    for (const link of lot.links)
      if ((link.from === lot ? link.to : link.from).isPlaced)
        cost += link.weight * lengthCost(link);
    return cost < limit && isFree(lot) ? cost + tangleCost(lot) : Infinity;
  }

  /** Puts it in the cheapest place, given those placed before. @param {Lot} lot */
  place(lot) {
    const { xs, ys } = this.placesFor(lot);
    lot.isPlaced = true;
    let best = { x: 0, y: 0, cost: Infinity };
    for (const x of xs)
      for (const y of ys) {
        const cost = this.costOf(Object.assign(lot, { x, y }), best.cost);
        if (cost < best.cost) best = { x, y, cost };
      }
    Object.assign(lot, { x: best.x, y: best.y });
  }

  /**
   * Simulated annealing: it moves or swaps boxes at random, and at first also keeps changes for the
   * worse, which lets a knot come undone. The dice are seeded, so the picture is always the same.
   * @param {Lot[]} lots
   */
  anneal(lots) {
    let throws = 0;
    const chance = () => scrambled(++throws) / 2 ** 24;
    /** @template T @param {T[]} items */
    const pick = (items) => items[Math.floor(chance() * items.length)];
    const places = (/** @type {Lot[]} */ some) => some.map(({ x, y }) => ({ x, y }));
    const cost = (/** @type {Lot[]} */ some) =>
      some.reduce((sum, lot) => sum + this.costOf(lot), 0);
    /** @param {Lot[]} some @param {{x: number, y: number}[]} to */
    const move = (some, to) => some.forEach((lot, i) => Object.assign(lot, to[i]));

    const start = { places: places(lots), cost: cost(lots) };
    const tries = Math.min(MOST_TRIES, 50 * lots.length * (lots.length - 1));
    for (let left = tries; left > 0; left--) {
      const [one, other] = [pick(lots), pick(lots)];
      const moved = one !== other && left % 2 ? [one, other] : [one];
      const before = places(moved);
      const { xs = [], ys = [] } = moved.length > 1 ? {} : this.placesFor(one);
      const after = moved.length > 1 ? [before[1], before[0]] : [{ x: pick(xs), y: pick(ys) }];
      move(moved, after);
      const costAfter = moved.every(isFree) ? cost(moved) : Infinity;
      move(moved, before);
      const tolerance = -Math.log(1 - chance()) * FIRST_TEMPERATURE * (left / tries) ** 2;
      if (costAfter < Infinity && costAfter < cost(moved) + tolerance) move(moved, after);
    }
    for (const lot of lots) this.place(lot);
    // The first places follow the order of reading, which is worth a few longer arrows.
    if (cost(lots) >= 0.85 * start.cost) move(lots, start.places);
  }
}
