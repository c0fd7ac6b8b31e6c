// Memory as strips, one for each region, and the table that stands in for a large heap.
"use strict";

/** @typedef {{place: HeapPlace, size: number, element: HTMLElement}} StripCell */

/** The class that colours a piece, on the strip and in the drawing. @param {HeapState} state @param {HeapPiece} piece */
function pieceStyle(state, piece) {
  if (piece.fate === "freed" || piece.fate === "tombstone") return piece.fate;
  return state.isSearching && piece.colour ? piece.colour : piece.fate;
}

/** A cell is as wide as its size, up to a point. @param {string} style @param {number} size @param {string} first @param {string} second */
function makeStripCell(style, size, first, second = "") {
  const cell = make("span", `cell ${style}`, make("b", "", first), make("small", "", second));
  cell.style.width = `${clamp(size / 18, 3.8, 5.5)}em`;
  return cell;
}

/** A piece has a cell, and another where it left a forwarding pointer. @param {HeapState} state @param {HeapPiece} piece @returns {StripCell[]} */
function cellsOfPiece(state, piece) {
  const { place, oldPlace, size } = piece;
  const owner = piece.number
    ? piece
    : [...state.pieces.values()].find((other) => other.storage === piece.serial);
  const isOutgrown = !owner && piece.fate === "live" && !piece.colour;
  const style = isOutgrown
    ? "garbage"
    : pieceStyle(state, piece.fate === "live" && !piece.colour && owner ? owner : piece);
  const [first, second] = piece.number
    ? [`#${piece.number}`, piece.origin.type]
    : [owner ? `[#${owner.number}]` : "old", "storage"];
  const cells = [
    { place, size, element: makeStripCell(style, size, first, style === "freed" ? style : second) },
  ];
  if (oldPlace)
    cells.push({
      place: oldPlace,
      size,
      element: makeStripCell(
        "forwarding",
        size,
        first,
        `→ ${place.space === oldPlace.space ? place.offset : "old"}`,
      ),
    });
  for (const cell of cells) {
    cell.element.dataset.number = String(piece.number);
    cell.element.title = `${piece.name}: ${size} bytes at offset ${cell.place.offset}`;
  }
  return cells;
}

/** In a page, what lies between and after the cells is its free list. @param {string} name @param {StripCell[]} cells */
function drawRegion(name, cells) {
  cells.sort((a, b) => a.place.offset - b.place.offset);
  const row = make("div", "cells");
  let end = 0;
  for (const { place, size, element } of cells) {
    const holes = place.space === "page" ? (place.offset - end) / size : 0;
    if (holes > 12) row.append(makeStripCell("hole", size * 2, "", `${holes} holes`));
    else
      row.append(...Array.from({ length: holes }, () => makeStripCell("hole", size, "", "hole")));
    row.append(element);
    end = place.offset + size;
  }
  if (!name.startsWith("large"))
    row.append(makeStripCell("hole rest", 36, "", cells.length ? "free" : "empty"));
  return make(
    "div",
    /^(page|large)/.test(name) ? "region" : "region twin",
    make("span", "name", name),
    row,
  );
}

/** @param {HeapState} state @param {string} collector */
function drawHeapStrips(state, collector) {
  const twin = { copying: "semispace", generational: "nursery" }[collector];
  /** @type {Map<string, StripCell[]>} */
  const regions = new Map(
    twin
      ? [
          [`${twin} 0`, []],
          [`${twin} 1`, []],
        ]
      : [],
  );
  for (const cell of [...state.pieces.values()].flatMap((piece) => cellsOfPiece(state, piece))) {
    const name = `${cell.place.space} ${cell.place.region}`;
    regions.set(name, [...(regions.get(name) ?? []), cell]);
  }
  const names = [...regions.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  return names.map((name) => drawRegion(name, regions.get(name) ?? []));
}

/** @param {HeapState} state */
function drawHeapSites(state) {
  const sites = [...state.sites]
    .filter(([, { bytes }]) => bytes > 0)
    .sort(([, a], [, b]) => b.bytes - a.bytes);
  const rows = sites.slice(0, 20).map(([{ type, line, quote }, { objects, bytes }]) => {
    const bar = make("span", "bar");
    bar.style.width = `${(100 * bytes) / sites[0][1].bytes}%`;
    const count = type.endsWith(" storage") ? "" : withCommas(objects);
    const cells = [type, String(line), make("code", "", quote), count, withCommas(bytes), bar];
    return make("tr", "", ...cells.map((cell) => make("td", "", cell)));
  });
  const head = ["", "line", "made by", "objects", "bytes", ""].map((title) =>
    make("th", "", title),
  );
  const caption = make("caption", "", "Too much to draw, so the heap is summarised by site.");
  return make("table", "sites", caption, make("tr", "", ...head), ...rows);
}
