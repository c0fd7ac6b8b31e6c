// Leads each arrow along the lines of the grid, round the boxes, by the cheapest way (A* search).
// A line that another arrow has taken is so dear that arrows only ever cross, at right angles.
"use strict";

const WAY_COST = {
  step: 4,
  bend: 12,
  besideBox: 2,
  bendAtTip: 14, // it leaves no room for the arrowhead
  leftwards: 6,
  belowTitle: 10, // an arrow is clearest where it ends at the title
};

// What it costs to meet another arrow. In a crowd there are too few lines for all, and the search for a
// free one would be slow, so there the arrows run in bundles.
const MEETING_COST = { usual: { crossing: 50, sharing: 800 }, crowd: { crossing: 2, sharing: 0 } };
const MOST_ARROWS_APART = 60;

/**
 * @typedef {object} Arrow
 * @property {Rectangle} from @property {number} drop Down to its row.
 * @property {Rectangle} to @property {number} [endDrop] Where it must end at a row.
 * @property {number[]} way The states of the search, from its start to its end.
 */

// Right, down, left, up.
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

const TURNS = [0, 1, 3]; // none, to the right, to the left
const MOST_UNTANGLED = 16;

/** The two ends count as corners. @param {number[]} way @param {number} index */
function isCorner(way, index) {
  return index === 0 || index === way.length - 1 || way[index + 1] % 4 !== way[index] % 4;
}

class ArrowGrid {
  /** @param {number} width @param {number} height @param {number} arrowCount */
  constructor(width, height, arrowCount) {
    this.isCrowded = arrowCount > MOST_ARROWS_APART;
    this.meeting = this.isCrowded ? MEETING_COST.crowd : MEETING_COST.usual;
    this.columns = width + 1;
    this.rows = height + 1;
    const size = this.columns * this.rows;
    this.isInBox = new Uint8Array(size);
    this.toll = new Uint8Array(size);
    /** For each point, how many arrows pass it across, and how many up or down. */
    this.taken = new Uint8Array(2 * size);
    // A state of the search is a point and the direction in which the arrow reached it.
    this.costs = new Uint32Array(4 * size);
    this.before = new Int32Array(4 * size);
  }

  /** @param {number} x @param {number} y */
  point(x, y) {
    return y * this.columns + x;
  }

  /** @param {Rectangle} box */
  addBox({ x, y, width, height }) {
    for (let row = y - 1; row <= y + height + 1; row++) {
      this.toll.fill(WAY_COST.besideBox, this.point(x - 1, row), this.point(x + width + 2, row));
      if (row >= y && row <= y + height)
        this.isInBox.fill(1, this.point(x, row), this.point(x + width + 1, row));
    }
  }

  /** Where an arrow may end, and what that costs. @param {Rectangle} box @param {number} [drop] */
  doors({ x, y, width, height }, drop) {
    /** @type {Map<number, number>} */
    const doors = new Map();
    // In a crowd, an arrow that ended beside a row could hide under the one that starts there.
    for (let down = 1; down < (this.isCrowded && drop === undefined ? 2 : height); down++)
      for (const side of drop === undefined || down === drop ? [x, x + width] : [])
        doors.set(this.point(side, y + down), down === 1 ? 0 : WAY_COST.belowTitle);
    for (let across = 2; drop === undefined && across < width - 1; across++) {
      doors.set(this.point(x + across, y), 0);
      doors.set(this.point(x + across, y + height), WAY_COST.belowTitle);
    }
    return doors;
  }

  /** @param {number} point @param {number} direction */
  costOfEntering(point, direction) {
    const sharing = this.taken[2 * point + (direction % 2)] * this.meeting.sharing;
    const crossing = this.taken[2 * point + 1 - (direction % 2)] * this.meeting.crossing;
    return WAY_COST.step + this.toll[point] + sharing + crossing;
  }

  /** Finds the cheapest way, which leaves the row on either side. Gives its cost. @param {Arrow} arrow */
  lead(arrow) {
    const { from, drop, to, endDrop } = arrow;
    const { columns, costs, before } = this;
    const doors = this.doors(to, endDrop);
    /** The states that wait, by the least that a way through them can cost. @type {number[][]} */
    const queue = [];
    /** @param {number} state @param {number} cost @param {number} previous */
    const offer = (state, cost, previous) => {
      if (cost >= costs[state]) return;
      const x = (state >> 2) % columns;
      const y = Math.floor((state >> 2) / columns);
      const across = Math.abs(x - clamp(x, to.x, to.x + to.width));
      const down = Math.abs(y - clamp(y, to.y, to.y + to.height));
      costs[state] = cost;
      before[state] = previous;
      (queue[cost + WAY_COST.step * (across + down)] ??= []).push(state);
    };
    costs.fill(2 ** 32 - 1);
    for (const [x, direction] of [
      [from.x + from.width, 0],
      [from.x, 2],
    ]) {
      const start = this.point(x, from.y + drop);
      doors.delete(start);
      const cost = this.costOfEntering(start, direction) + (direction && WAY_COST.leftwards);
      offer(4 * start + direction, cost, -1);
    }

    for (let least = 0; least < queue.length; least++)
      for (const state of queue[least] ?? []) {
        const point = state >> 2;
        if (doors.has(point)) {
          arrow.way = [];
          for (let at = state; at >= 0; at = before[at]) arrow.way.unshift(at);
          this.take(arrow, 1);
          return costs[state];
        }
        for (const turn of TURNS) {
          if (turn && before[state] < 0) continue;
          const direction = (state + turn) % 4;
          const x = (point % columns) + DIRECTIONS[direction][0];
          const y = Math.floor(point / columns) + DIRECTIONS[direction][1];
          const next = this.point(x, y);
          const door = this.isInBox[next] ? doors.get(next) : 0;
          if (x < 0 || y < 0 || x >= columns || y >= this.rows || door === undefined) continue;
          // Turning early leaves the outer lanes to the arrows that come later.
          const lateness = Math.min(8, Math.abs(x - clamp(x, from.x, from.x + from.width)));
          const sharing = this.taken[2 * point + (direction % 2)] * this.meeting.sharing;
          const bend =
            turn && WAY_COST.bend + lateness + sharing + this.isInBox[next] * WAY_COST.bendAtTip;
          const cost = costs[state] + this.costOfEntering(next, direction) + bend + door;
          offer(4 * next + direction, cost, state);
        }
      }
    throw new Error("Boxes keep a gap, so there is always a way between two.");
  }

  /** A corner takes both lines through its point, and so does the arrowhead. @param {Arrow} arrow @param {1 | -1} count */
  take({ way }, count) {
    way.forEach((state, i) => {
      this.taken[2 * (state >> 2) + (state % 2)] += count;
      if (isCorner(way, i) || i === way.length - 2)
        this.taken[2 * (state >> 2) + 1 - (state % 2)] += count;
    });
  }

  /** Where two arrows meet, leads them again in either order, and keeps the better. @param {Arrow[]} arrows */
  untangle(arrows) {
    const points = (/** @type {Arrow} */ { way }) => way.map((state) => state >> 2);
    let triesLeft = this.isCrowded ? 0 : MOST_UNTANGLED;
    for (const [index, one] of arrows.entries())
      for (const other of arrows.slice(index + 1)) {
        if (triesLeft === 0) return;
        const own = points(one);
        if (!points(other).some((point) => own.includes(point))) continue;
        triesLeft--;
        const leadBoth = (/** @type {Arrow[]} */ pair) => {
          for (const arrow of pair) this.take(arrow, -1);
          return this.lead(pair[0]) + this.lead(pair[1]);
        };
        const [cost, ...ways] = [leadBoth([one, other]), one.way, other.way];
        if (leadBoth([other, one]) <= cost) continue;
        for (const [i, arrow] of [one, other].entries()) {
          this.take(arrow, -1);
          this.take(Object.assign(arrow, { way: ways[i] }), 1);
        }
      }
  }

  /** @param {Arrow} arrow */
  cornersOf({ way }) {
    const corners = way.filter((_, i) => isCorner(way, i)).map((state) => state >> 2);
    return corners.map((point) => [point % this.columns, Math.floor(point / this.columns)]);
  }
}
