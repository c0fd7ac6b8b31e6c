// The object graph, with the roots at the left and objects in columns by their distance from them.
// Sizes are worked out from the number of characters, so the picture can be scaled to the pane.
"use strict";

const HEAP_BOX = { character: 8.5, head: 38, row: 20, pad: 8, gapX: 46, gapY: 22, longest: 16 };
const LONGEST_HEAP_COLUMN = 4;

/**
 * @typedef {object} HeapBox
 * @property {HeapPiece} [piece] None for the holder of roots.
 * @property {string} title
 * @property {string} detail
 * @property {{label: string, text: string, targets: number[]}[]} rows
 * @property {number} column
 * @property {{left: number, right: number}} [lane] Its column's edges, beside which arrows run.
 * @property {number} x @property {number} y @property {number} width @property {number} height
 */

/** The classes that colour a piece, in the graph and on the strip. @param {HeapState} state @param {HeapPiece} piece */
function pieceStyle(state, piece) {
  if (piece.fate === "freed" || piece.fate === "tombstone") return piece.fate;
  return state.isSearching && piece.colour ? piece.colour : piece.fate;
}

/** @param {HeapPiece} piece @param {boolean} hasGenerations */
function pieceDetail(piece, hasGenerations) {
  const { count, copy, pool } = piece.notes;
  if (piece.fate === "freed" || piece.fate === "tombstone") return "freed";
  if (piece.isWaiting) return "to be finalized";
  if (copy !== undefined) return `count ${count}, copy ${copy}`;
  if (count !== undefined) return `count ${count}`;
  if (pool !== undefined) return `pool ${pool}`;
  if (piece.isRemembered) return "remembered";
  if (hasGenerations) return piece.place.space === "nursery" ? "young" : "old";
  return piece.oldPlace ? "copied" : `line ${piece.origin.line}`;
}

/** @param {string} text */
function shortened(text) {
  const characters = [...text];
  return characters.length > HEAP_BOX.longest
    ? `${characters.slice(0, HEAP_BOX.longest - 1).join("")}…`
    : text;
}

/** @param {string} title @param {string} detail @param {HeapPart[]} parts @param {HeapPiece} [piece] @returns {HeapBox} */
function makeHeapBox(title, detail, parts, piece) {
  const rows = parts
    .filter((part) => part.label)
    .map(({ label, text, target }) => ({
      label: shortened(label),
      text: shortened(text),
      targets: target ? [target] : [],
    }));
  if (piece?.content) rows.unshift({ label: shortened(piece.content), text: "", targets: [] });
  const hidden = parts.filter((part) => !part.label).map((part) => part.target);
  if (piece?.rest)
    rows.push({ label: `${withCommas(piece.rest)} more`, text: "", targets: [...new Set(hidden)] });
  const characters = Math.max(
    11,
    title.length,
    ...rows.map((row) => row.label.length + Math.max(row.text.length, 3) + 1),
  );
  const width = characters * HEAP_BOX.character + 2 * HEAP_BOX.pad;
  const height = HEAP_BOX.head + rows.length * HEAP_BOX.row + (rows.length > 0 ? 4 : 0);
  return { piece, title, detail, rows, column: piece?.column ?? 0, x: 0, y: 0, width, height };
}

/** @param {HeapBox} box @param {number} row */
function rowMiddle(box, row) {
  return box.y + HEAP_BOX.head + (row + 0.5) * HEAP_BOX.row + 2;
}

/**
 * A long column of objects that lead nowhere is laid like bricks, which halves its height. Every
 * other box stands behind the gap between two, so that its arrows pass through.
 * @param {HeapBox[]} members @param {number} x @param {number} width
 */
function layLikeBricks(members, x, width) {
  const { gapY, head } = HEAP_BOX;
  const tallest = Math.max(...members.map((box) => box.height));
  members.forEach((box, index) => {
    const y = Math.floor(index / 2) * (tallest + gapY);
    const behind = { x: x + width + gapY, y: y + tallest + (gapY - head) / 2 };
    Object.assign(box, index % 2 ? behind : { x, y });
  });
}

/** Each box stands as near as it can to the first arrow that reaches it. @param {HeapBox[]} boxes */
function placeInColumns(boxes) {
  /** @type {Map<number | undefined, number>} */
  const wished = new Map();
  const wish = (/** @type {HeapBox} */ box) => wished.get(box.piece?.serial);
  const columns = [...new Set(boxes.map((box) => box.column))].sort((a, b) => a - b);
  let x = 0;
  for (const column of columns) {
    const members = boxes.filter((box) => box.column === column);
    members.sort((a, b) => (wish(a) ?? 1e9) - (wish(b) ?? 1e9));
    let y = 0;
    for (const box of members) {
      Object.assign(box, { x, y: Math.max(y, wish(box) ?? 0) });
      y = box.y + box.height + HEAP_BOX.gapY;
      box.rows.forEach(({ targets }, row) => {
        for (const target of targets)
          if (!wished.has(target)) wished.set(target, box.y + row * HEAP_BOX.row);
      });
    }
    const leadsNowhere = members.every((box) => box.rows.every((row) => row.targets.length === 0));
    if (members.length > LONGEST_HEAP_COLUMN && leadsNowhere && column === columns.at(-1))
      layLikeBricks(members, x, Math.max(...members.map((box) => box.width)));
    const lane = { left: x, right: extentOf(members).width };
    for (const box of members) box.lane = lane;
    x = lane.right + HEAP_BOX.gapX;
  }
}

/** @param {HeapBox[]} boxes */
function extentOf(boxes) {
  return {
    width: Math.max(0, ...boxes.map((box) => box.x + box.width)),
    height: Math.max(0, ...boxes.map((box) => box.y + box.height)),
  };
}

/** Garbage without arrows fills rows under the rest. @param {HeapBox[]} boxes */
function placeHeapBoxes(boxes) {
  const targets = new Set(boxes.flatMap((box) => box.rows.flatMap((row) => row.targets)));
  const isLoose = (/** @type {HeapBox} */ box) =>
    box.piece &&
    !targets.has(box.piece.serial) &&
    box.rows.every((row) => row.targets.length === 0);
  const linked = boxes.filter((box) => !isLoose(box));
  placeInColumns(linked);
  const { width, height } = extentOf(linked);
  let [x, y, bottom] = [0, height + HEAP_BOX.gapY, 0];
  for (const box of boxes.filter(isLoose)) {
    if (x + box.width > Math.max(width, 620)) [x, y] = [0, bottom + HEAP_BOX.gapY];
    Object.assign(box, { x, y });
    x += box.width + HEAP_BOX.gapY;
    bottom = Math.max(bottom, y + box.height);
  }
}

/** @param {HeapBox} box @param {string} style */
function drawHeapBox(box, style) {
  const { x, y, width, height } = box;
  const { pad, head } = HEAP_BOX;
  const group = makeSvg(
    "g",
    { class: `object ${style}`, "data-number": box.piece?.number ?? 0 },
    makeSvg("rect", { class: "frame-of", x, y, width, height, rx: 5 }),
    makeSvg("rect", { class: "head", x, y, width, height: head, rx: 5 }),
    makeSvg("text", { class: "title", x: x + pad, y: y + 17 }, box.title),
    makeSvg("text", { class: "detail", x: x + pad, y: y + 32 }, box.detail),
  );
  box.rows.forEach(({ label, text }, row) => {
    const baseline = rowMiddle(box, row) + 5;
    group.append(
      makeSvg("text", { x: x + pad, y: baseline }, label),
      makeSvg(
        "text",
        { class: "part", x: x + width - pad, y: baseline },
        box.piece?.isCleared ? "nil" : text,
      ),
    );
  });
  return group;
}

/** The first height under `from` at which no box stands between the two. @param {HeapBox} from @param {HeapBox} to @param {HeapBox[]} boxes */
function clearWayBack(from, to, boxes) {
  const margin = HEAP_BOX.gapY / 2;
  const between = boxes.filter((box) => to.x < box.x && box.x <= from.x).sort((a, b) => a.y - b.y);
  let y = from.y + from.height + margin;
  for (const box of between) if (box.y - 4 < y) y = Math.max(y, box.y + box.height + margin);
  return y;
}

/**
 * An arrow enters a later column from the left, and any other from the right. On the way back it
 * passes under its own box, and then runs between two columns.
 * @param {HeapBox} from @param {number} row @param {HeapBox} to @param {HeapBox[]} boxes
 * @param {number} turn Among the arrows that lead back, each of which keeps a little apart.
 */
function arrowPath(from, row, to, boxes, turn) {
  const [right, y] = [from.x + from.width, rowMiddle(from, row)];
  const start = `M${right - 14} ${y}H${right}`;
  const [headY, door] = [to.y + HEAP_BOX.head / 2, to.x + to.width + 8];
  const lane = to.lane ?? { left: to.x, right: to.x + to.width };
  if (to.x > from.x)
    return `${start}C${right + 24} ${y} ${lane.left - 32} ${headY} ${lane.left - 8} ${headY}H${to.x - 7}`;
  if (to.x === from.x) {
    const side = Math.max(right, to.x + to.width) + 36;
    return `${start}C${side} ${y} ${side} ${headY} ${door} ${headY}h-1`;
  }
  const apart = turn % 3;
  const [below, side] = [
    clearWayBack(from, to, boxes) + 5 * (apart - 1),
    lane.right + 15 + 8 * apart,
  ];
  return `${start}C${right + 22} ${y} ${right + 22} ${below} ${right - 10} ${below}H${side}V${headY}H${door - 1}`;
}

/** @param {HeapBox[]} boxes @param {(box: HeapBox) => string} styleOf */
function drawHeapArrows(boxes, styleOf) {
  const bySerial = new Map(boxes.map((box) => [box.piece?.serial, box]));
  const sources = boxes.filter(({ piece }) => !piece?.isCleared && piece?.fate !== "freed");
  let backwards = 0;
  return sources.flatMap((from) =>
    from.rows.flatMap(({ targets }, row) =>
      targets.flatMap((target) => {
        const to = bySerial.get(target);
        if (!to) return [];
        const dangling = styleOf(to) === "tombstone" ? "dangling" : "";
        const kind = from.piece?.origin.type === "weak" ? "weak" : dangling;
        const dot = makeSvg("circle", {
          cx: from.x + from.width - 14,
          cy: rowMiddle(from, row),
          r: 3.5,
        });
        const line = makeSvg("path", {
          d: arrowPath(from, row, to, boxes, to.x < from.x ? backwards++ : 0),
          "marker-end": "url(#heap-tip)",
        });
        return [makeSvg("g", { class: `reference ${kind} from-${styleOf(from)}` }, dot, line)];
      }),
    ),
  );
}

/** @param {HeapState} state @param {boolean} hasGenerations */
function drawHeapGraph(state, hasGenerations) {
  const objects = [...state.pieces.values()].filter((piece) => piece.number);
  const boxes = [
    ...state.holders.map(({ name, parts }) => makeHeapBox(shortened(name), "roots", parts)),
    ...objects.map((piece) =>
      makeHeapBox(shortened(piece.name), pieceDetail(piece, hasGenerations), piece.parts, piece),
    ),
  ];
  placeHeapBoxes(boxes);
  const styleOf = (/** @type {HeapBox} */ box) =>
    box.piece ? pieceStyle(state, box.piece) : "roots";
  const extent = extentOf(boxes);
  const [width, height] = [extent.width + 44, extent.height + 36];
  const tip = makeSvg(
    "marker",
    { id: "heap-tip", orient: "auto", overflow: "visible", markerUnits: "userSpaceOnUse" },
    makeSvg("path", { d: "M-2 -4.5L7 0L-2 4.5z" }),
  );
  const svg = makeSvg(
    "svg",
    { viewBox: `-8 -8 ${width} ${height}` },
    tip,
    ...drawHeapArrows(boxes, styleOf),
  );
  tip.after(...boxes.map((box) => drawHeapBox(box, styleOf(box))));
  return { svg, width, height };
}
